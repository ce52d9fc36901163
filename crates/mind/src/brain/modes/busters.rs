//! Busters: one player has the gluon gun, and scores by every kill. The rest score only by killing
//! him, and whoever then picks up the gun is the next.

use super::{Mode, Sides};
use crate::brain::goals::{Detours, Goal, GoalContext, GoalSpec, Review, Task};
use crate::brain::{Beliefs, Reason};

pub(super) const MODE: Mode = Mode {
    name: "Busters",
    is_on: |variables| {
        variables.number(c"sv_busters") == Some(1.0)
            && variables.number(c"mp_teamplay") <= Some(0.0)
    },
    begins_with_map: true,
    sides: Sides::OneAgainstAll,
    propose,
    ..Mode::DEATHMATCH
};

pub(in crate::brain) const FETCH_GUN: GoalSpec = GoalSpec {
    detours: Detours::None,
    ..GoalSpec::objective("gun")
};
pub(in crate::brain) const HUNT_BUSTER: GoalSpec = GoalSpec::objective("buster");

/// The Buster himself hunts and heals as anyone does who is that strong.
fn propose(review: &mut Review, context: &GoalContext, beliefs: &Beliefs) {
    if beliefs.percepts.objectives.is_marked {
        return;
    }
    let (buster, tuning) = (&beliefs.memory.buster, &context.tuning.busters);
    let may_use_it = context.game.weapon_table.limit.allows("egon");
    review.offer(buster.gun.filter(|_| may_use_it).map(|(at, _)| {
        Task::new(Goal::FetchGun, at, Reason::GunMakesBuster).scoring(tuning.gun_utility)
    }));
    let hunt = buster.trace.and_then(|(_, at, when)| {
        let freshness = 1.0 - (beliefs.now - when) as f32 / tuning.goes_cold;
        let place = beliefs.standing_room(at)?;
        let score = tuning.hunt_utility * freshness * context.fight_odds.strength.min(1.0);
        (score > 0.0 && context.target.is_none() && !beliefs.is_within(96.0, place))
            .then(|| Task::new(Goal::HuntBuster, place, Reason::BusterWasThere).scoring(score))
    });
    review.offer(hunt);
}
