//! Who has the legs, the gaze and the trigger for one command.
//!
//! Whatever wants one of them bids for it: goals, reflexes, weapon handling, the legs themselves
//! and outside minds. Each arbiter's priorities are one enum, the most pressing first.

mod gaze;
mod legs;
mod trigger;

pub use gaze::{GazeArbiter, GazePriority};
pub use legs::{LegsArbiter, LegsPriority, MoveIntent};
pub use trigger::{TriggerArbiter, TriggerIntent, TriggerPriority};

/// Keeps the most pressing bid, and of two with one priority the first.
pub struct Arbiter<Priority, Intent>(Option<(Priority, Intent)>);

impl<Priority, Intent> Default for Arbiter<Priority, Intent> {
    fn default() -> Self {
        Arbiter(None)
    }
}

impl<Priority: Copy + Ord, Intent: Copy> Arbiter<Priority, Intent> {
    /// Whether a bid at this priority would lead.
    pub fn is_open_to(&self, priority: Priority) -> bool {
        self.0.as_ref().is_none_or(|best| priority < best.0)
    }

    /// `None` is no bid.
    pub fn bid(&mut self, priority: Priority, intent: Option<Intent>) {
        self.bid_with(priority, || intent);
    }

    /// Works out a bid only if it would lead. Make those that are dear, or that change their
    /// bidder's state, in the order of their priorities.
    pub fn bid_with(&mut self, priority: Priority, intent: impl FnOnce() -> Option<Intent>) {
        if self.is_open_to(priority)
            && let Some(intent) = intent()
        {
            self.0 = Some((priority, intent));
        }
    }

    pub fn winner(&self) -> Option<Priority> {
        self.0.as_ref().map(|best| best.0)
    }

    pub fn intent(&self) -> Option<Intent> {
        self.0.as_ref().map(|best| best.1)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use racc_nav::motion::Gaze;

    use super::*;

    #[test]
    fn a_jump_has_the_gaze_before_a_noise_and_a_noise_before_the_way_ahead() {
        for (legs, look) in [
            (Gaze::Needed(Vec3::X), Vec3::X),
            (Gaze::Ahead(Vec3::X), Vec3::Y),
        ] {
            let (mut early, mut late) = (GazeArbiter::default(), GazeArbiter::default());
            early.bid(GazePriority::Startle, Some(Vec3::Y));
            early.bid_for_stride(legs);
            late.bid_for_stride(legs);
            late.bid(GazePriority::Startle, Some(Vec3::Y));
            assert_eq!([early.intent(), late.intent()], [Some(look); 2]);
        }
    }

    #[test]
    fn a_bid_that_cannot_win_is_not_worked_out() {
        let (mut legs, mut asked) = (LegsArbiter::default(), false);
        legs.bid(LegsPriority::Order, None);
        legs.bid(LegsPriority::Dodge, Some(MoveIntent::Wander));
        legs.bid_with(LegsPriority::Flee, || {
            asked = true;
            Some(MoveIntent::Wander)
        });
        assert_eq!((legs.winner(), asked), (Some(LegsPriority::Dodge), false));
    }
}
