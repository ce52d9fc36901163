//! Holds a bot back from spawning while that would kill somebody. The game looks for a spawn point
//! with nobody near it, and where there is none, it kills all who stand near the one that it takes.

use std::ffi::CStr;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_bot::senses::Life;
use racc_games::physics::SPAWN_CLEARANCE;
use racc_games::{MAX_CLIENTS, Slot};

use crate::engine::{Engine, PlayerState};

/// The game takes the first of these classes that the map has.
const CLASSES: [&CStr; 2] = [c"info_player_deathmatch", c"info_player_start"];
/// From a point to the nearest part of a player: the game's clearance, and a command's worth of running.
const REACH: f32 = SPAWN_CLEARANCE + 16.0;
/// Seconds for which a bot waits at most. Somebody who stands on the only spawn point must not keep
/// the others out for good.
const PATIENCE: f64 = 20.0;
/// A bot joins only once, and an admin is waiting for it.
const NEWCOMERS_PATIENCE: f64 = 4.0;
/// A bot asks with each command, so after this many seconds it is a new wait.
const BETWEEN_WAITS: f64 = 0.5;

#[derive(Clone, Copy, Default)]
struct Wait {
    since: f64,
    last_asked: f64,
}

impl Wait {
    fn is_over(&mut self, patience: f64, now: f64) -> bool {
        if now - std::mem::replace(&mut self.last_asked, now) > BETWEEN_WAITS {
            self.since = now;
        }
        now - self.since > patience
    }
}

#[derive(Default)]
pub struct SpawnPoints {
    points: Vec<Vec3>,
    /// By slot.
    waits: [Wait; MAX_CLIENTS],
    newcomer: Wait,
}

impl SpawnPoints {
    pub fn find(engine: &dyn Engine) -> SpawnPoints {
        let points = CLASSES
            .into_iter()
            .map(|class| engine.origins(class))
            .find(|it| !it.is_empty());
        SpawnPoints {
            points: points.unwrap_or_default(),
            ..SpawnPoints::default()
        }
    }

    /// Whether a dead bot may send a command. The game may bring it back at any, keys or no keys.
    pub fn admit(&mut self, engine: &dyn Engine, bot: Slot, now: f64) -> bool {
        self.waits[bot.index()].is_over(PATIENCE, now) || self.are_safe_for(engine, Some(bot))
    }

    pub fn admit_newcomer(&mut self, engine: &dyn Engine, now: f64) -> bool {
        let is_admitted =
            self.newcomer.is_over(NEWCOMERS_PATIENCE, now) || self.are_safe_for(engine, None);
        if is_admitted {
            self.newcomer.since = now;
        }
        is_admitted
    }

    /// The dead make the game pass a point over too, though they come to no harm.
    fn are_safe_for(&self, engine: &dyn Engine, spawner: Option<Slot>) -> bool {
        let others = engine.slots().taken().filter(|it| Some(it.0) != spawner);
        let others: ArrayVec<_, MAX_CLIENTS> =
            others.filter_map(|it| engine.player(it.0)).collect();
        let near = |&point: &Vec3| {
            others.iter().filter(move |PlayerState { bounds, .. }| {
                point.distance(point.max(bounds.min).min(bounds.max)) <= REACH
            })
        };
        let is_alive = |it: &PlayerState| it.life == Life::Alive && !it.spectates;
        self.points.iter().any(|point| near(point).next().is_none())
            || !self.points.iter().flat_map(near).any(is_alive)
    }
}
