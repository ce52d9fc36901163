//! A pair of rounds: the same seed and map twice, with the first two sides in each other's slots.
//!
//! Each pair is played by a process of its own. Rust's standard library keeps a thread-local key for
//! each time that a library is loaded, and a process has only about a thousand.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Conditions, Side, SideCounts};
use crate::interruption;
use crate::offline_server::MatchMap;

#[derive(Serialize, Deserialize)]
pub struct Pair {
    pub(super) map: MatchMap,
    pub(super) conditions: Conditions,
    /// The folder in which rounds share their meshes.
    pub(super) data: OsString,
    pub(super) seed: u64,
    pub(super) sides: Vec<Side>,
    /// Each bot's side, in the order of their slots in the first round.
    pub(super) lineup: Vec<usize>,
}

impl Pair {
    /// Each side's counts in either round.
    pub(super) fn play_in_child(&self) -> Result<[Vec<SideCounts>; 2]> {
        let mut child = Command::new(env::current_exe()?)
            .arg("play-pair")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut input = child.stdin.take().context("it has no input")?;
        // If it has ended early, its own message says why.
        _ = input.write_all(&serde_json::to_vec(self)?);
        drop(input);
        let output = child.wait_with_output()?;
        interruption::check()?;
        ensure!(
            output.status.success(),
            "{}: the rounds with seed {} failed ({})\n{}",
            self.map.name(),
            self.seed,
            output.status,
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// `racc play-pair`, which is that process.
    pub fn play_from_input() -> Result<()> {
        interruption::catch()?;
        let pair: Pair = serde_json::from_reader(io::stdin().lock())?;
        let swapped: Vec<_> = (pair.lineup.iter())
            .map(|&side| if side < 2 { 1 - side } else { side })
            .collect();
        let counts = [pair.play_round(&pair.lineup)?, pair.play_round(&swapped)?];
        Ok(serde_json::to_writer(io::stdout().lock(), &counts)?)
    }
}
