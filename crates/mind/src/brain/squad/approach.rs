//! Arriving together: whoever is ahead waits short of the target, and every second one goes round.

use super::group::{expected, fit_mates};
use crate::brain::goals::{GoalContext, Task};
use crate::brain::{Beliefs, Reason};
use crate::percepts::Role;

/// What becomes of a task that teammates are on their way to as well.
pub fn approach_together(task: Task, context: &GoalContext, beliefs: &Beliefs) -> Task {
    let changed = context
        .persona
        .has_squad
        .then(|| with_others(task, context, beliefs));
    changed.flatten().unwrap_or(task)
}

fn with_others(task: Task, context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    let (judgement, tuning) = (beliefs.judgement()?, &context.tuning.squad);
    let (mesh, geography) = (judgement.mesh, judgement.geography);
    let target = mesh.post_at(task.at)?;
    let own = geography.seconds(judgement.here, target);
    let attackers =
        fit_mates(beliefs).filter(|mate| mate.plan.is_some_and(|it| it.role == Role::Attack));
    let (mut with_it, mut behind, mut rank) = (1.0, false, 0);
    for mate in attackers {
        let post = mesh.post_at(expected(mate, 0.0, beliefs))?;
        let later = geography.seconds(post, target) - own;
        with_it += f32::from(later < tuning.together);
        behind |= (tuning.together..tuning.waits_for).contains(&later);
        rank += usize::from(later.abs() < tuning.together && mate.who < context.persona.slot);
    }
    let is_short = (tuning.strikes_from - 2.0..tuning.strikes_from).contains(&own);
    if is_short && behind && with_it < tuning.strikes_with && judgement.can_stand(judgement.here) {
        let onward = geography.route(judgement.here, target).take(3).last()?;
        return Some(Task {
            at: judgement.at(judgement.here),
            why: Reason::WaitsToStrike,
            ..task.watching(judgement.at(onward.to) + racc_games::player::CHEST)
        });
    }
    let mut way = geography.route(judgement.here, target).map(|step| step.to);
    let front = way.find(|&post| geography.seconds(post, target) < 3.0);
    (rank % 2 == 1 && own > 4.0).then_some(Task {
        round: front,
        why: Reason::Flanks,
        ..task
    })
}
