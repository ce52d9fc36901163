//! Retreat: break off a fight that it is losing, if cover is near.

use super::{Detours, Goal, GoalContext, GoalSpec, Renewal, RouteStyle, Task, When};
use crate::brain::Reason;
use crate::brain::{Beliefs, cover};

pub(super) const RETREAT: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, context, beliefs| {
        if !review.is_dashing() {
            review.offer(propose(context, beliefs));
        }
    },
    is_over: |progress, _, beliefs| progress.is_within(12.0, beliefs),
    renewal: Renewal::AnyPlace,
    route: RouteStyle::Hurried,
    detours: Detours::Short,
    ..GoalSpec::named("retreat")
};

fn propose(context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    let tuning = &context.tuning.retreat;
    let threat = context.target.and(context.fight_odds.threat)?;
    let is_outmatched = threat.odds < tuning.below * context.wariness()
        && threat.at.distance(beliefs.feet()) > tuning.too_close;
    let cover = is_outmatched.then(|| {
        cover::find(
            context.fight_odds,
            tuning.exit_near,
            None,
            beliefs,
            context.persona.faculties,
            context.game.physics,
        )
    })??;
    let why = if beliefs.percepts.health < 50.0 {
        Reason::HurtNearExit
    } else {
        Reason::OutgunnedNearExit
    };
    let retreat = Task::new(Goal::Retreat, cover.at, why).scoring(tuning.utility);
    Some(retreat.lasting(cover.seconds + 0.8, beliefs.now))
}
