//! Evade: get out of the reach of a monster that it cannot beat, or that it can beat from farther off.

use racc_nav::geography::PostId;

use super::{Detours, Goal, GoalContext, GoalSpec, RouteStyle, Task, When};
use crate::brain::monsters::can_beat;
use crate::brain::{Beliefs, Reason};

pub(super) const EVADE: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, context, beliefs| {
        if !review.is_busy_with(Goal::Evade) {
            review.offer(propose(context, beliefs));
        }
    },
    is_over: |progress, _, beliefs| progress.is_within(32.0, beliefs),
    route: RouteStyle::Hurried,
    detours: Detours::None,
    ..GoalSpec::named("evade")
};

/// Whatever reaches farther than this shoots, and is hidden from rather than outrun.
const LONGEST_LEAP: f32 = 400.0;
/// Beyond a monster's reach.
const MARGIN: f32 = 120.0;

fn propose(context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    let (monster, judgement) = (context.monster?, beliefs.judgement()?);
    let (reach, geography) = (monster.kind.reach, judgement.geography);
    let fights = can_beat(monster.kind, beliefs);
    let safe = if fights { reach + MARGIN } else { 2.0 * reach };
    if fights && reach > LONGEST_LEAP || monster.centre.distance(beliefs.feet()) > safe {
        return None;
    }
    let its = judgement.mesh.post_at(monster.centre);
    let merit = |post: PostId| {
        let is_hidden = !fights && its.is_some_and(|its| !geography.sees(its, post));
        // The way there must not lead past it.
        let lead = its.map_or(0.0, |its| geography.seconds(its, post).min(6.0));
        judgement
            .at(post)
            .distance(monster.centre)
            .min(safe + MARGIN)
            / 100.0
            + 6.0 * f32::from(is_hidden)
            + 2.0 * (lead - judgement.seconds(post)).min(0.0)
            - judgement.seconds(post)
    };
    let near = (geography.ids())
        .filter(|&post| judgement.seconds(post) < 4.0 && judgement.can_stand(post));
    let refuge = near.max_by(|&a, &b| merit(a).total_cmp(&merit(b)))?;
    let why = if fights {
        Reason::KeepsOutOfReach
    } else {
        Reason::MonsterIsTooStrong
    };
    let evade = Task::new(Goal::Evade, judgement.at(refuge), why);
    Some(
        evade
            .scoring(context.tuning.monsters.evade_utility)
            .lasting(judgement.seconds(refuge) + 1.0, beliefs.now),
    )
}
