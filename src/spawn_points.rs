//! Holds a bot back from spawning while that would kill somebody. The game looks for a spawn point
//! with nobody near it, and where there is none, it kills all who stand near the one that it takes.

#![forbid(unsafe_code)]

use glam::Vec3;
use racc_ffi::{DEAD_NO, MAX_CLIENTS};
use racc_games::Slot;

use crate::edict::Edict;
use crate::world::{in_use, vector};
use crate::{engine, slots};

/// The game takes the first of these classes that the map has.
const CLASSES: [&[u8]; 2] = [b"info_player_deathmatch", b"info_player_start"];
/// From a point to the nearest part of a player: the game's 128, and a command's worth of running.
const REACH: f32 = 128.0 + 16.0;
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
    pub fn find() -> SpawnPoints {
        let of_class = |class: &[u8]| {
            let is_it = |entity: &Edict| {
                let name = entity.read(|it| in_use(it).then_some(it.v.classname));
                name.is_some_and(|name| engine::with_string(name, |it| it.to_bytes() == class))
            };
            let entities = Edict::others().filter(is_it);
            Vec::from_iter(entities.map(|entity| entity.read(|it| vector(it.v.origin))))
        };
        let points = CLASSES.into_iter().map(of_class).find(|it| !it.is_empty());
        SpawnPoints {
            points: points.unwrap_or_default(),
            ..SpawnPoints::default()
        }
    }

    /// Whether a dead bot may send a command. The game may bring it back at any, keys or no keys.
    pub fn admit(&mut self, bot: Slot, now: f64) -> bool {
        self.waits[bot.index()].is_over(PATIENCE, now) || self.are_safe_for(Some(bot))
    }

    pub fn admit_newcomer(&mut self, now: f64) -> bool {
        let is_admitted = self.newcomer.is_over(NEWCOMERS_PATIENCE, now) || self.are_safe_for(None);
        if is_admitted {
            self.newcomer.since = now;
        }
        is_admitted
    }

    /// The dead make the game pass a point over too, though they come to no harm.
    fn are_safe_for(&self, spawner: Option<Slot>) -> bool {
        let near = |&point: &Vec3| {
            let others = slots::taken().filter(move |it| Some(it.0) != spawner);
            others
                .filter_map(|it| Edict::player(it.0))
                .filter(move |player| {
                    let [min, max] = player.read(|it| [it.v.absmin, it.v.absmax].map(vector));
                    point.distance(point.max(min).min(max)) <= REACH
                })
        };
        let is_alive = |it: Edict| it.read(|it| it.v.deadflag == DEAD_NO) && !it.spectates();
        self.points.iter().any(|point| near(point).next().is_none())
            || !self.points.iter().flat_map(near).any(is_alive)
    }
}
