//! Ctrl-C, for the commands that have temporary folders to remove.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal to stop only makes [`check`] fail. A second one ends the program at once.
pub fn catch() -> Result<()> {
    for &signal in TERM_SIGNALS {
        flag::register_conditional_shutdown(signal, 1, Arc::clone(&HAS_COME))?;
        flag::register(signal, Arc::clone(&HAS_COME))?;
    }
    Ok(())
}

pub fn check() -> Result<()> {
    ensure!(!HAS_COME.load(Ordering::Relaxed), "it was interrupted");
    Ok(())
}
