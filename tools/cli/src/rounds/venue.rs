//! What all the rounds of a run have in common: the maps and the rules.

use std::path::PathBuf;

use anyhow::Result;
use racc_harness::Setup;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::offline_server::{self, MatchMap};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// The level of bots whose words give none.
    pub skill: String,
    /// Of a round, in game time.
    pub minutes: f64,
    /// Each side is a team, with friendly fire. If not, bots also fight their own side.
    pub teams: bool,
    /// Console lines, typed before the map loads.
    pub cfg: Vec<String>,
}

pub struct Venue {
    pub conditions: Conditions,
    pub maps: Vec<MatchMap>,
    /// Rounds share their meshes here, as building one takes longer than playing on it.
    data: TempDir,
}

impl Venue {
    /// With no maps, it has the arena.
    pub fn new(maps: &[PathBuf], conditions: Conditions) -> Result<Venue> {
        let given = maps.iter().map(|path| Some(path.as_path()));
        let maps = given.chain(maps.is_empty().then_some(None));
        Ok(Venue {
            maps: maps.map(MatchMap::read).collect::<Result<_>>()?,
            conditions,
            data: tempfile::tempdir()?,
        })
    }

    /// Pairs of rounds take the maps in turn.
    pub fn map_of(&self, pair: usize) -> &MatchMap {
        &self.maps[pair % self.maps.len()]
    }

    pub(super) fn describe_server(&self, map: &MatchMap, seed: u64) -> Result<Setup> {
        let Conditions { teams, cfg, .. } = &self.conditions;
        let setup = offline_server::describe(map, Some(self.data.path()), seed)?
            .command("racc set atlas off")
            .command("racc set chat off")
            .command("racc set balance off")
            .cvar("mp_teamplay", u8::from(*teams))
            .cvar("mp_friendlyfire", u8::from(*teams));
        Ok(cfg.iter().fold(setup, |setup, line| setup.command(line)))
    }
}
