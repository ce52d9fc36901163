//! Cooperate: do its part with its teammates. The squad or an assignment says what that is, and what it scores.

use super::{GoalSpec, When};

pub(super) const COOPERATE: GoalSpec = GoalSpec {
    considered: When::Free,
    propose: |review, context, _| review.offer(context.duty),
    is_over: |_, context, _| context.duty.is_none(),
    ..GoalSpec::objective("cooperate")
};
