//! Obey: go where `racc goto` says, and wait there.

use glam::Vec3;
use racc_games::ItemKind;
use racc_nav::mesh::Travel;
use racc_nav::routes::Traveller;

use super::{Detours, Goal, GoalContext, GoalSpec, Next, Task, TaskProgress, When};
use crate::arbiters::MoveIntent;
use crate::brain::Beliefs;
use crate::brain::Reason;
use crate::legs::{LONG_JUMPS_FROM, LegsStatus};
use crate::memory::PickupBelief;
use crate::profile::SkillLimits;

pub(super) const OBEY: GoalSpec = GoalSpec {
    considered: When::Ordered,
    propose: |review, context, _| review.offer(context.order.map(propose)),
    step: |progress, _, context, beliefs| step(progress, context, beliefs),
    detours: Detours::None,
    ..GoalSpec::named("obey")
};

fn propose(order: Vec3) -> Task {
    Task::new(Goal::Obey, order, Reason::Ordered).scoring(f32::MAX)
}

/// An order is carried out whatever it takes, the fetching of equipment included.
fn step(progress: &TaskProgress, context: &GoalContext, beliefs: &Beliefs) -> Next {
    let (order, skill_limits) = (progress.task, context.persona.skill_limits);
    let (feet, now, equipment) = (beliefs.feet(), beliefs.now, beliefs.equipment(skill_limits));
    if let (LegsStatus::Lacks(lacking), true) = (context.status, progress.was_asked) {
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
                Task::new(Goal::Collect, source.at, Reason::NeededForTheWay).lasting(60.0, now),
            );
        }
    }
    if let Some(at) = long_jump_on_the_way(order.at, beliefs, skill_limits) {
        return Next::Subgoal(
            Task::new(Goal::Collect, at, Reason::QuickerWithLongJump).lasting(6.0, now),
        );
    }
    Next::Do(
        MoveIntent::Go(
            order.at,
            Traveller {
                retries_failed_links: true,
                obtainable: skill_limits.travel(),
                agility: skill_limits.agility,
                may_use_gauss_recoil: context.target.is_none()
                    && beliefs.may_use_gauss_recoil(skill_limits, context.game.rules),
                ..beliefs.traveller(skill_limits)
            },
        )
        .into(),
    )
}

/// One that is near, and costs less time to fetch than it saves.
fn long_jump_on_the_way(to: Vec3, beliefs: &Beliefs, skill_limits: &SkillLimits) -> Option<Vec3> {
    const NEAR_SECONDS: f32 = 4.0;
    /// Of the rest of the way.
    const SAVED_SHARE: f32 = 0.25;
    let (percepts, now) = (beliefs.percepts, beliefs.now);
    if !percepts.surveyed
        || !percepts.looked
        || percepts.inventory.has_long_jump
        || skill_limits.agility < LONG_JUMPS_FROM
    {
        return None;
    }
    let judgement = beliefs.judgement()?;
    let modules = beliefs.memory.pickups.iter().filter(|belief| {
        belief.item_kind == ItemKind::LongJump
            && belief.damage == 0.0
            && belief.back_at.max(belief.shunned_until) <= now
            && belief.equipment.is_some_and(|needs| needs.is_empty())
    });
    let pays = |belief: &PickupBelief| {
        let (post, end) = (belief.post?, judgement.mesh.post_at(to)?);
        let (fetching, onward) = (
            judgement.seconds(post),
            judgement.geography.seconds(post, end),
        );
        (fetching < NEAR_SECONDS
            && fetching + (1.0 - SAVED_SHARE) * onward < judgement.seconds(end))
        .then_some(belief.at)
    };
    modules.into_iter().find_map(pays)
}
