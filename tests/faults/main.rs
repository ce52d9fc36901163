//! What must never bring a server down or lose its data: chaos, long runs, kills and full disks.
//! docs/contributor/faults.md describes these tests.

mod chaos;
mod chaos_steps;
mod endurance;
mod files;
mod killing;
mod reports;
mod sharing;
#[allow(dead_code, reason = "it is shared with the border's tests")]
#[path = "../border/support.rs"]
mod support;

use racc_harness::{LogEntry, LoggedCall};

/// Deaths at the hands of another player.
fn kills(log: &[LogEntry]) -> usize {
    let is_kill = |entry: &&LogEntry| matches!(&entry.call, LoggedCall::Log(line) if line.contains("\" killed \""));
    log.iter().filter(is_kill).count()
}
