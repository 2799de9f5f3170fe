//! Ctrl-C. Long loops call [`check`] several times a second.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Asks the running command to stop, and tells whether that had been asked already.
pub fn request() -> bool {
    REQUESTED.swap(true, Ordering::Relaxed)
}

pub fn clear() {
    REQUESTED.store(false, Ordering::Relaxed);
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if requested() { Err(Error::Interrupted) } else { Ok(()) }
}

/// A writer that fails once Ctrl-C has been pressed.
pub struct Interruptible<W>(pub W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const BYTES_BETWEEN_CHECKS: usize = 1 << 22;
        check().map_err(io::Error::other)?;
        self.0.write(&bytes[..bytes.len().min(BYTES_BETWEEN_CHECKS)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Runs a library call that cannot be stopped, and on Ctrl-C leaves it to finish unheard.
pub fn abandonable<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (done, finished) = std::sync::mpsc::channel::<()>();
    let thread = std::thread::spawn(move || (work(), drop(done)).0);
    while finished.recv_timeout(std::time::Duration::from_millis(50))
        == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
    {
        check()?;
    }
    Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
