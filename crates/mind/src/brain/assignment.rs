//! A plugin's order to guard a place or to follow a player, as a duty that is weighed among the goals.

use glam::Vec3;

use super::goals::{Goal, Task};
use super::squad::station_by;
use super::{Beliefs, Reason};

/// Several may guard one place, so each stops once it is this near.
const GUARDS_WITHIN: f32 = 80.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assignment {
    Guard(Vec3),
    /// The leader's feet.
    Follow(Vec3),
}

impl Assignment {
    /// `kept` is the place of its last duty.
    pub(super) fn duty(self, kept: Option<Vec3>, beliefs: &Beliefs) -> Option<Task> {
        let (at, why) = match self {
            Assignment::Guard(place)
                if beliefs.is_within(GUARDS_WITHIN, place) && beliefs.percepts.body.on_ground =>
            {
                (beliefs.feet(), Reason::ToldToHold)
            }
            Assignment::Guard(place) => (place, Reason::ToldToHold),
            Assignment::Follow(leader) => {
                (station_by(leader, kept, beliefs)?, Reason::ToldToFollow)
            }
        };
        Some(Task::new(Goal::Cooperate, at, why).scoring(beliefs.tuning.escort.order_utility))
    }
}
