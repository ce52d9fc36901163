//! Who is on the server besides our bots, as the quota and the teams count them.

#![forbid(unsafe_code)]

use arrayvec::ArrayVec;
use racc_ffi::{FL_SPECTATOR, MAX_CLIENTS};

use super::edict::Edict;
use super::engine;
use super::seats::{self, Kind};
use crate::admin::Census;
use crate::sensing::Slot;

/// Seconds for which a spectator keeps his place. Some mods make one of a player at each death.
const SHORT_BREAK: f64 = 8.0;

#[derive(Default)]
pub struct Count {
    pub census: Census,
    /// Everyone who is not a watcher, our bots included.
    pub players: ArrayVec<Slot, MAX_CLIENTS>,
    watching_since: [Option<f64>; MAX_CLIENTS],
}

impl Count {
    /// Those who are still connecting count, or bots would take their slots at each map change.
    pub fn take(&mut self, now: f64) {
        let slots = engine::max_clients();
        self.census = Census {
            slots,
            ..Census::default()
        };
        self.players.clear();
        for slot in (1..=slots as u8).map(Slot) {
            let since = self.watching_since[slot.index()].take();
            let Some(player) = Edict::player(slot) else {
                continue;
            };
            let (kind, spectates) = match seats::get(slot) {
                Some(seat) if seat.ours => {
                    self.players.push(slot);
                    continue;
                }
                Some(seat) => (seat.kind, spectates(player)),
                None if player.info(c"name").is_empty() => continue,
                None => (Kind::of_newcomer(player), false),
            };
            let since = spectates.then(|| since.unwrap_or(now));
            self.watching_since[slot.index()] = since;
            self.census.humans += usize::from(kind == Kind::Human);
            if kind == Kind::Relay || since.is_some_and(|since| now - since >= SHORT_BREAK) {
                self.census.watchers += 1;
            } else {
                self.census.players += 1;
                self.players.push(slot);
            }
        }
    }
}

fn spectates(player: Edict) -> bool {
    player.read(|player| player.v.flags & FL_SPECTATOR != 0 || player.v.iuser1 != 0)
}
