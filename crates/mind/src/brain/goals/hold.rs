//! Hold: where a death is final, stay behind the corner until the gun is charged.

use super::{Detours, Goal, GoalContext, GoalSpec, Review, Task, When, travel};
use crate::brain::{Beliefs, Reason};

pub(super) const HOLD: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, context, beliefs| review.offer(propose(review, context, beliefs)),
    step: |progress, _, _, beliefs| travel::go_and_wait(progress, beliefs),
    lapses: |_, _| true,
    detours: Detours::None,
    ..GoalSpec::named("hold")
};

fn propose(review: &Review, context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    /// It takes this long to step out and take aim.
    const STEPPING_OUT: f32 = 0.2;
    let waits = context.charge_wait > STEPPING_OUT && context.target.is_none() && context.fight_odds.expectation.is_some();
    let held = review.top().filter(|top| top.goal == Goal::Hold);
    let hold = Task::new(Goal::Hold, held.map_or(beliefs.feet(), |top| top.at), Reason::ChargesInCover);
    waits.then(|| hold.scoring(context.tuning.cover.hold_utility))
}
