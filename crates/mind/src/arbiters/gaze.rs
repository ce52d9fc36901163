//! Who has the gaze. A bid is a direction for the mouse to turn to.

use glam::Vec3;
use racc_nav::motion::Gaze;

use super::Arbiter;

pub type GazeArbiter = Arbiter<GazePriority, Vec3>;

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GazePriority {
    /// An outside mind tracks an enemy, and the bot is on the ground.
    OutsideAttack,
    /// It is hit while it aims at where someone is only expected.
    Hit,
    /// The aim of whatever has the trigger.
    Weapon,
    /// The same, at where someone is only expected.
    Expected,
    /// A jump, a ladder or a switch depends on it.
    Move,
    OutsideMind,
    /// An air strafe.
    Sweep,
    /// A noise, or a hit.
    Startle,
    /// Keeping track of a human teammate.
    Teammate,
    /// The way that the mapper's hints say to face at a spot.
    Hint,
    /// What the present goal has an eye on.
    Goal,
    /// Someone in view who is no target.
    Stranger,
    /// The ways that an enemy could come by.
    LookAround,
    /// The way that the legs are going.
    Ahead,
}

impl GazeArbiter {
    /// The legs' own bid.
    pub fn bid_for_stride(&mut self, gaze: Gaze) {
        match gaze {
            Gaze::Needed(direction) => self.bid(GazePriority::Move, Some(direction)),
            Gaze::Sweep(direction, _) => self.bid(GazePriority::Sweep, Some(direction)),
            Gaze::Ahead(direction) => self.bid(GazePriority::Ahead, Some(direction)),
            Gaze::Free => {}
        }
    }
}
