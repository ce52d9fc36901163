//! Runs Python for the tests that need a browser or Soar.

use std::env;
use std::process::Command;

/// `RACC_PYTHON`, or `python3`, if it can run `probe`. If not, says that the test is skipped.
///
/// # Panics
/// If it cannot, and `CI` is set.
pub fn with(needs: &str, probe: &str) -> Option<Command> {
    let python = || {
        let mut python = Command::new(env::var_os("RACC_PYTHON").unwrap_or("python3".into()));
        python.arg("-B");
        python
    };
    let probed = python().args(["-c", probe]).output();
    if probed.is_ok_and(|output| output.status.success()) {
        return Some(python());
    }
    racc_harness::skip(&format!(
        "it needs {needs}; RACC_PYTHON may name another Python"
    ));
    None
}
