//! Cooperate: do its part with its teammates. The squad says what that is, and what it scores.

use super::{GoalSpec, When, travel};

pub(super) const COOPERATE: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, context, _| review.offer(context.duty),
    is_over: |_, context, _| context.duty.is_none(),
    step: |progress, _, _, beliefs| travel::go_and_wait(progress, beliefs),
    lapses: |_, _| true,
    keeps_detour: true,
    ..GoalSpec::named("cooperate")
};
