//! Recharge: stand at a health or suit charger and hold the use key, until it gives no more.

use racc_games::physics::FULL_HEALTH;
use racc_games::player::{FULL_ARMOUR, HEALTH_CHARGER, SUIT_CHARGER};
use racc_nav::geography::ChargeKind;
use racc_nav::motion::Stride;

use super::{Detours, Goal, GoalContext, GoalSpec, GoalStep, Next, Task, When};
use crate::arbiters::MoveIntent;
use crate::brain::Beliefs;
use crate::brain::Reason;
use crate::percepts::Percepts;

pub(super) const RECHARGE: GoalSpec = GoalSpec {
    considered: When::OutOfDuel,
    propose: |review, context, beliefs| {
        let least = review.score_to_beat(Goal::Recharge);
        if context.game.rules.chargers {
            review.offer(propose(review.top(), least, context, beliefs));
        }
    },
    step: |progress, state, context, beliefs| {
        state.charging.step(
            progress.task,
            progress.has_arrived,
            context.seconds,
            beliefs,
        )
    },
    ..GoalSpec::named("recharge")
};

/// Hold the use key at the charger.
pub(super) const USE: GoalSpec = GoalSpec {
    step: RECHARGE.step,
    detours: Detours::None,
    ..GoalSpec::named("use")
};

/// Points a second.
const RATE: f32 = 9.0;

/// What a charger holds under the stock rules, and the seconds that it takes to fill again.
fn stock(charge: ChargeKind) -> (f32, f64) {
    match charge {
        ChargeKind::Health => HEALTH_CHARGER,
        ChargeKind::Armour => SUIT_CHARGER,
    }
}

fn full(of: ChargeKind) -> f32 {
    match of {
        ChargeKind::Health => FULL_HEALTH,
        ChargeKind::Armour => FULL_ARMOUR,
    }
}

fn level(of: ChargeKind, percepts: &Percepts) -> f32 {
    match of {
        ChargeKind::Health => percepts.health,
        ChargeKind::Armour => percepts.armour,
    }
}

/// The best charger, if it scores more than `least`.
fn propose(
    top: Option<&Task>,
    mut least: f32,
    context: &GoalContext,
    beliefs: &Beliefs,
) -> Option<Task> {
    let (judgement, now, tuning) = (beliefs.judgement()?, beliefs.now, context.tuning);
    let (needs, fight_odds) = (beliefs.own_needs(), context.fight_odds);
    let mut best = None;
    for (charger, &full_at) in judgement
        .geography
        .chargers
        .iter()
        .zip(&judgement.place_stats.chargers)
    {
        let points = stock(charger.gives)
            .0
            .min(full(charger.gives) - level(charger.gives, beliefs.percepts));
        let worth = needs.worth_of_charge(charger.gives, points);
        let is_present = top.is_some_and(|top| top.at == charger.stance);
        let seconds = judgement.seconds_to(charger.stance, charger.post);
        let appeal = tuning.recharge.stocked * worth
            / (tuning.collect.overhead + seconds + tuning.recharge.exposed * points / RATE);
        let at_best = tuning.collect.utility
            * appeal
            * if is_present {
                tuning.recharge.loyalty
            } else {
                1.0
            };
        let is_stocked = judgement.knows(charger.post) && full_at < now + f64::from(seconds);
        if at_best <= least || !is_stocked || worth <= tuning.needs.needed && !is_present {
            continue;
        }
        let score = at_best
            / (1.0
                + tuning.collect.danger_on_way
                    * fight_odds.danger_on_way(charger.post, &judgement));
        let is_watched = || {
            fight_odds
                .threat
                .is_some_and(|threat| judgement.in_sight(threat.at, charger.stance))
        };
        if score > least && !is_watched() {
            let why = match charger.gives {
                ChargeKind::Health => Reason::NeedsHealth,
                ChargeKind::Armour => Reason::NeedsArmour,
            };
            let task = Task::new(Goal::Recharge, charger.stance, why).watching(charger.face);
            (best, least) = (
                Some(task.scoring(score).lasting(15.0 + 2.0 * seconds, now)),
                score,
            );
        }
    }
    best
}

#[derive(Default)]
pub struct Charging {
    /// Its health or armour at the last command, and the seconds that it has pressed for nothing.
    level: f32,
    fruitless: f32,
}

impl Charging {
    fn step(
        &mut self,
        task: &Task,
        has_arrived: bool,
        seconds: f32,
        beliefs: &mut Beliefs,
    ) -> Next {
        /// The game ignores the key while a weapon is drawn or reloaded.
        const GIVES_UP: f32 = 0.9;
        let chargers = beliefs
            .mesh
            .map_or(&[][..], |mesh| &mesh.geography.chargers);
        let Some((index, charger)) = chargers
            .iter()
            .enumerate()
            .find(|charger| charger.1.stance == task.at)
        else {
            return Next::Met;
        };
        let (level, body, now) = (
            level(charger.gives, beliefs.percepts),
            &beliefs.percepts.body,
            beliefs.now,
        );
        let is_there = beliefs.is_within(14.0, task.at) || has_arrived;
        let Some(full_at) = beliefs
            .memory
            .layout
            .as_mut()
            .map(|layout| &mut layout.place_stats.chargers[index])
        else {
            return Next::Met;
        };
        if level >= full(charger.gives) || task.goal == Goal::Recharge && *full_at > now && is_there
        {
            return Next::Met;
        }
        if task.goal == Goal::Recharge {
            *self = Charging {
                level,
                fruitless: 0.0,
            };
            return Next::Subgoal(if is_there {
                task.step(Goal::Use, Reason::AtCharger)
            } else {
                task.step(Goal::GoTo, Reason::NotThereYet)
            });
        }
        let is_aimed = body.view.degrees_from(charger.face - body.eyes()) < 20.0;
        self.fruitless = if level > std::mem::replace(&mut self.level, level) {
            0.0
        } else {
            self.fruitless + seconds
        };
        if self.fruitless > GIVES_UP {
            *full_at = now + stock(charger.gives).1;
            return Next::Met;
        }
        let stride = Stride::stopping_at(body.feet, task.at, 100.0);
        Next::Do(GoalStep {
            movement: MoveIntent::Step(stride),
            watch: Some(charger.face),
            uses: is_aimed,
        })
    }
}
