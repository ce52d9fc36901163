//! What all the rounds of a run have in common: the maps and the rules.

use std::path::PathBuf;

use anyhow::{Result, bail};
use racc_admin::Admin;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Pair, Side, SideCounts};
use crate::game_mode::GameMode;
use crate::offline_server::MatchMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// The level of bots whose words give none.
    pub skill: String,
    /// Of a round, in game time.
    pub minutes: f64,
    /// Each side is a team, with friendly fire. If not, bots also fight their own side.
    pub teams: bool,
    /// `None` for deathmatch.
    pub mode: Option<GameMode>,
    /// Console lines, typed before the map loads.
    pub cfg: Vec<String>,
}

impl Conditions {
    /// Nobody sees a round's console, so a setting that it refused would spoil a measurement unnoticed.
    fn check_settings(&self) -> Result<()> {
        let mut trial = Admin::default();
        for line in
            (self.cfg.iter()).filter(|line| line.split_whitespace().take(2).eq(["racc", "set"]))
        {
            if let Some((_, refusal)) = trial.configure(line.as_bytes()).pop() {
                bail!("--cfg {line:?}: {refusal}");
            }
            // A round would look for it in a folder of its own.
            if trial
                .settings
                .tuning
                .as_ref()
                .is_some_and(|path| path.is_relative())
            {
                bail!("--cfg {line:?}: give the tuning's whole path");
            }
        }
        Ok(())
    }
}

pub struct Venue {
    pub conditions: Conditions,
    pub maps: Vec<MatchMap>,
    /// Rounds share their meshes here, as building one takes longer than playing on it.
    data: TempDir,
}

impl Venue {
    /// With no maps, it has the built-in one.
    pub fn new(maps: &[PathBuf], conditions: Conditions) -> Result<Venue> {
        conditions.check_settings()?;
        let given = maps.iter().map(|path| Some(path.as_path()));
        let maps = given.chain(maps.is_empty().then_some(None));
        Ok(Venue {
            maps: maps
                .map(|path| MatchMap::read(path, conditions.mode))
                .collect::<Result<_>>()?,
            conditions,
            data: tempfile::tempdir()?,
        })
    }

    /// Pairs of rounds take the maps in turn.
    pub fn map_of(&self, pair: usize) -> &MatchMap {
        &self.maps[pair % self.maps.len()]
    }

    /// `lineup` has each bot's side, in the order of their slots. Returns each side's counts in either round.
    pub fn play_pair<const SIDES: usize>(
        &self,
        pair: usize,
        seed: u64,
        sides: [&Side; SIDES],
        lineup: &[usize],
    ) -> Result<[[SideCounts; SIDES]; 2]> {
        let pair = Pair {
            map: self.map_of(pair).clone(),
            conditions: self.conditions.clone(),
            data: self.data.path().into(),
            seed,
            sides: sides.map(Side::clone).into(),
            lineup: lineup.into(),
        };
        Ok(pair
            .play_in_child()?
            .map(|counts| std::array::from_fn(|side| counts[side])))
    }
}
