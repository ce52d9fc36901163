//! Which player is meant.

/// A player's place on the server, from 1 to 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u8);

impl Slot {
    /// From 0 to 31.
    pub fn index(self) -> usize {
        usize::from(self.0.wrapping_sub(1) % 32)
    }
}
