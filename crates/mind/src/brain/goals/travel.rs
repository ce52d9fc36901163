//! The subgoals that the rest are made of: going somewhere, with more or less care, and waiting there.

use racc_base::geometry::heading;
use racc_nav::motion::Stride;
use racc_nav::routes::{Preference, Traveller};

use super::{Goal, GoalContext, GoalStep, Next, Task};
use crate::brain::{MoveIntent, Situation, cover};

/// Below this health, a bot takes the safest way.
const FRAIL: f32 = 35.0;
/// At worse odds than these, it goes from cover to cover.
const HOPS_BELOW: f32 = 0.4;
/// It walks the last this many units to where it means not to be heard.
const STALKING_DISTANCE: f32 = 320.0;
/// How much a place where someone has died puts it off, at a stranger's strength.
const CAUTION: f32 = 1.5;

pub fn toward(task: &Task, context: &GoalContext, situation: &Situation) -> GoalStep {
    let faculties = situation.faculties;
    let preference = match task.goal {
        Goal::TakeCover | Goal::Retreat => Preference::Fastest,
        _ if situation.percepts.health < FRAIL => Preference::Safest,
        Goal::Explore => Preference::Shortest,
        _ => Preference::Fastest,
    };
    let traveller = Traveller {
        preference,
        caution: if faculties.mind {
            CAUTION / context.fight_odds.strength.clamp(0.5, 1.5)
        } else {
            0.0
        },
        route_dangers: context.fight_odds.route_dangers,
        is_quiet: task.goal == Goal::Stalk
            && situation.rules.footsteps
            && context.target.is_none()
            && situation.is_within(STALKING_DISTANCE, task.at),
        ..situation.traveller()
    };
    GoalStep {
        watch: task.watch.filter(|&watch| {
            // What lies the way that it is going can be watched from farther off.
            let is_ahead =
                heading(situation.feet(), watch).dot(heading(situation.feet(), task.at)) > 0.3;
            situation.is_within(if is_ahead { 450.0 } else { 128.0 }, task.at)
        }),
        ..MoveIntent::Go(task.at, traveller).into()
    }
}

pub fn go_and_wait(task: &Task, has_arrived: bool, situation: &Situation) -> Next {
    Next::Subgoal(match task.goal {
        _ if situation.is_within(80.0, task.at) && has_arrived
            || situation.is_within(16.0, task.at) =>
        {
            task.step(Goal::Wait, "it is in place")
        }
        Goal::Ambush => task.step(Goal::Stalk, "it must not be heard"),
        _ => task.step(Goal::GoTo, "it is not there yet"),
    })
}

/// Whoever stands still is hit, so it sways from foot to foot when an enemy is about to appear.
pub fn stay(task: &Task, context: &GoalContext, situation: &Situation) -> GoalStep {
    const SWAY: f32 = 190.0;
    let (feet, now) = (situation.feet(), situation.now);
    let imminent = context
        .fight_odds
        .expectation
        .filter(|it| it.from < now + 0.7 && situation.skill_limits.dodges && !context.is_unready);
    let sway = imminent
        .map(|it| heading(feet, it.at).perp() * if (now * 1.2).fract() < 0.5 { 1.0 } else { -1.0 });
    let velocity = sway
        .filter(|&way| situation.is_open(0.5 * way))
        .unwrap_or_default()
        * SWAY;
    let stride = context.footwork.unwrap_or(Stride {
        velocity: velocity.extend(0.0),
        ..Stride::default()
    });
    GoalStep {
        watch: task.watch,
        ..MoveIntent::Step(stride).into()
    }
}

/// The next cover on the way to a goal, if the bot is exposed to a threat that it should avoid.
pub fn next_cover(task: &Task, context: &GoalContext, situation: &Situation) -> Option<Task> {
    const LONGEST_DASH: f32 = 1.5;
    let (threat, judgement) = (
        context
            .fight_odds
            .threat
            .filter(|threat| threat.odds < HOPS_BELOW)?,
        situation.judgement()?,
    );
    if !situation.faculties.cover || !judgement.in_sight(situation.feet(), threat.at) {
        return None;
    }
    let objective = judgement
        .mesh
        .post_at(task.at)
        .filter(|&post| judgement.seconds(post) > LONGEST_DASH)?;
    let cover = cover::find(context.fight_odds, LONGEST_DASH, Some(objective), situation)?;
    Some(
        Task::new(Goal::TakeCover, cover.at, "it is exposed on its way")
            .lasting(cover.seconds + 1.0, situation.now),
    )
}
