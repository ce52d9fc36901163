//! Which player is meant.

use serde::{Deserialize, Serialize};

/// No server has more slots.
pub const MAX_CLIENTS: usize = 32;

/// A player's place on the server, from 1 to 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot(pub u8);

impl Slot {
    /// The slots of a server that has `count` of them, in order.
    pub fn up_to(count: usize) -> impl Iterator<Item = Slot> + Clone {
        (1..count as u8 + 1).map(Slot)
    }

    /// From 0 to 31.
    pub fn index(self) -> usize {
        usize::from(self.0.wrapping_sub(1)) % MAX_CLIENTS
    }
}
