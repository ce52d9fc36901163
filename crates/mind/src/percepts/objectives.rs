//! What a player's eyes and display tell him of a mode's objective.

use glam::Vec3;
use racc_games::{FlagState, Slot};
use serde::{Deserialize, Serialize};

/// Which team's flag. It indexes pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    Own,
    Enemy,
}

impl Whose {
    pub const BOTH: [Whose; 2] = [Whose::Own, Whose::Enemy];
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FlagSign {
    /// Its colour.
    pub team: &'static str,
    pub state: FlagState,
    pub carrier: Option<Slot>,
    /// Set if it stands or lies in view.
    pub at: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ObjectiveSigns {
    /// By [`Whose`]. `None` where the display has no flags.
    pub flags: Option<[FlagSign; 2]>,
    /// The bot carries a flag, or is the Buster.
    pub is_marked: bool,
    /// The Buster's gun, if it lies in view.
    pub gun: Option<Vec3>,
    /// Where a death is final: how many of its side are left, itself included, and how many enemies.
    pub survivors: Option<[u8; 2]>,
}
