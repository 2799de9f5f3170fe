//! Temporary folders for copies of a database.

use std::path::Path;

use crate::{Error, Result};

/// A folder that goes when this is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        tempfile::tempdir().map(Self).map_err(Error::file(&std::env::temp_dir()))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
