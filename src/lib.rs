//! A workbench for readability research. `docs/architecture.md` explains how the modules fit together.

pub mod annotate;
pub mod commands;
pub mod corpus;
pub mod distinct;
pub mod error;
pub mod experiment;
pub mod features;
pub mod fingerprint;
pub mod interrupt;
pub mod language;
pub mod learn;
pub mod lexicon;
pub mod matrix;
pub mod neural;
pub mod panics;
pub mod progress;
pub mod render;
pub mod resources;
pub mod saved;
pub mod scratch;
pub mod settings;
pub mod shell;
pub mod stats;
pub mod store;
pub mod text;

pub use error::{Error, Result};
