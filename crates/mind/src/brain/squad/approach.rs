//! Arriving from two sides: of attackers who are level with each other, every second one goes round.
//! None waits for another, which costs more captures than it brings.

use super::group::HEARD_WITHIN;
use crate::brain::goals::{GoalContext, Task};
use crate::brain::{Beliefs, Reason};
use crate::memory::Mate;
use crate::percepts::Role;

/// The ways part this many seconds short of the target, or more.
const FRONT: f32 = 3.0;

/// What becomes of a task that teammates are on their way to as well.
pub fn choose_approach(task: Task, context: &GoalContext, beliefs: &Beliefs) -> Task {
    let flanking = context
        .persona
        .has_squad
        .then(|| flank(task, context, beliefs));
    flanking.flatten().unwrap_or(task)
}

fn flank(task: Task, context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    let (judgement, tuning) = (beliefs.judgement()?, &context.tuning.squad);
    let (mesh, geography) = (judgement.mesh, judgement.geography);
    let target = mesh.post_at(task.at)?;
    let own = geography.seconds(judgement.here, target);
    let is_level = |mate: &&Mate| {
        let age = (beliefs.now - mate.when) as f32;
        let is_attacker = mate.plan.is_some_and(|it| it.role == Role::Attack);
        let his = mesh
            .post_at(mate.feet)
            .map(|post| geography.seconds(post, target) - age);
        is_attacker
            && age < HEARD_WITHIN as f32
            && his.is_some_and(|his| (his - own).abs() < tuning.together)
    };
    let seniors = (beliefs.memory.mates.iter()).filter(|mate| mate.who < context.persona.slot);
    let mut way = geography.route(judgement.here, target).map(|step| step.to);
    (seniors.filter(is_level).count() % 2 == 1 && own > FRONT + 1.0).then(|| Task {
        round: way.find(|&post| geography.seconds(post, target) < FRONT),
        why: Reason::Flanks,
        ..task
    })
}
