//! Face: turn to an attacker who is not in view.

use racc_base::geometry::heading;
use racc_nav::motion::Stride;

use super::{Detours, Goal, GoalContext, GoalSpec, Next, Renewal, Task, When};
use crate::arbiters::MoveIntent;
use crate::brain::Beliefs;
use crate::brain::Reason;
use crate::memory::Leads;
use crate::percepts::Percepts;

pub(super) const FACE: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, context, beliefs| {
        if !review.is_dashing() {
            review.offer(propose(context, &beliefs.memory.leads, beliefs.now));
        }
    },
    is_over: |progress, context, beliefs| {
        has_faced(progress.task, context, beliefs.percepts, beliefs.now)
    },
    step: |progress, _, _, beliefs| sidestep(progress.task, beliefs),
    renewal: Renewal::AnyPlace,
    detours: Detours::None,
    ..GoalSpec::named("face")
};

fn propose(context: &GoalContext, leads: &Leads, now: f64) -> Option<Task> {
    let (from, _) = leads.wound.filter(|wound| {
        now - wound.1 < 0.2 && context.target.is_none() && !context.game.hold_fire
    })?;
    let face = Task::new(Goal::Face, from, Reason::HitUnseen);
    Some(
        face.watching(from)
            .scoring(context.tuning.attack.face_utility)
            .lasting(1.0, now),
    )
}

fn has_faced(task: &Task, context: &GoalContext, percepts: &Percepts, now: f64) -> bool {
    let body = &percepts.body;
    // It takes a look or two to make him out.
    let has_looked =
        task.until - now < 0.4 && body.view.level().dot(heading(body.feet, task.at)) > 0.9;
    context.target.is_some() || has_looked
}

/// It turns on the move, as whoever hit it is still aiming.
fn sidestep(task: &Task, beliefs: &Beliefs) -> Next {
    let aside = heading(beliefs.feet(), task.at).perp();
    let aside = aside
        * aside
            .dot(beliefs.percepts.body.velocity.truncate())
            .signum();
    let way = [aside, -aside]
        .into_iter()
        .find(|&way| beliefs.is_open(way))
        .unwrap_or_default();
    Next::Do(MoveIntent::Step(Stride::running(way)).into())
}
