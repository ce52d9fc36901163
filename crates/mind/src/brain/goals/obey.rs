//! Obey: go where `racc goto` says, and wait there.

use glam::Vec3;
use racc_nav::mesh::Travel;
use racc_nav::routes::Traveller;

use super::{Detours, Goal, GoalSpec, Next, Task, When};
use crate::arbiters::MoveIntent;
use crate::brain::Beliefs;
use crate::legs::LegsStatus;
use crate::memory::PickupBelief;
use crate::profile::SkillLimits;

pub(super) const OBEY: GoalSpec = GoalSpec {
    considered: When::Ordered,
    propose: |review, context, _| review.offer(context.order.map(propose)),
    step: |progress, _, context, beliefs| {
        step(
            progress.task,
            progress.was_asked,
            context.status,
            beliefs,
            context.persona.skill_limits,
        )
    },
    detours: Detours::None,
    ..GoalSpec::named("obey")
};

fn propose(order: Vec3) -> Task {
    Task::new(Goal::Obey, order, "it has an order").scoring(f32::MAX)
}

/// An order is carried out whatever it takes, the fetching of equipment included.
fn step(
    order: &Task,
    was_asked: bool,
    status: LegsStatus,
    beliefs: &Beliefs,
    skill_limits: &SkillLimits,
) -> Next {
    let (feet, now, equipment) = (beliefs.feet(), beliefs.now, beliefs.equipment(skill_limits));
    if let (LegsStatus::Lacks(lacking), true) = (status, was_asked) {
        let remoteness = |belief: &PickupBelief| {
            belief.at.distance(feet) + 250.0 * (belief.back_at - now).max(0.0) as f32
        };
        let sources = beliefs.memory.pickups.iter().filter(|belief| {
            belief
                .equipment
                .is_some_and(|needs| equipment.contains(needs))
                && lacking.intersects(Travel::enabled_by(belief.item_kind))
        });
        if let Some(source) = sources.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))) {
            return Next::Subgoal(
                Task::new(Goal::Collect, source.at, "the way takes it").lasting(60.0, now),
            );
        }
    }
    Next::Do(
        MoveIntent::Go(
            order.at,
            Traveller {
                retries_failed_links: true,
                obtainable: skill_limits.travel(),
                ..beliefs.traveller(skill_limits)
            },
        )
        .into(),
    )
}
