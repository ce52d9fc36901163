//! Keeps bots from filling the map with more entities than the engine survives. Where spawn points
//! are too few, each who comes back kills another, and every such death leaves gibs for half a minute.

use racc_games::{MAX_CLIENTS, Slot};

use crate::engine::EntityRoom;

/// ReHLDS writes past the end of a list when more than 600 solid entities are near a player. Some of
/// those are players and brushes.
const MOST_SOLIDS: usize = 550;
/// With room for fewer entities no bot comes back, and with room for under twice as many they take turns.
const RESERVE: usize = 128;
const TURNS_A_SECOND: f64 = 10.0;

#[derive(Default)]
pub struct RespawnLimit {
    free: usize,
    most_free: usize,
    has_warned: bool,
}

impl RespawnLimit {
    pub fn count(&mut self, room: EntityRoom) {
        let free = room
            .free_edicts
            .min(MOST_SOLIDS.saturating_sub(room.solids));
        (self.free, self.most_free) = (free, self.most_free.max(free));
        if self.free < self.reserve() && !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "the engine has room for only {free} more entities, so dead bots wait to come back; \
                 this map needs fewer bots"
            );
        }
    }

    /// Less on a map that leaves few to begin with.
    fn reserve(&self) -> usize {
        RESERVE.min(self.most_free / 3)
    }

    /// Whether a dead bot may send a command. The game may bring it back at any, keys or no keys.
    pub fn admits(&self, slot: Slot, now: f64) -> bool {
        let turn = (now * TURNS_A_SECOND) as usize % MAX_CLIENTS;
        self.free >= 2 * self.reserve() || self.free >= self.reserve() && turn == slot.index()
    }
}
