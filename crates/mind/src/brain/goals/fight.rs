//! The goals of a fight: attack, retreat, and face an attacker who is not in view.

use racc_base::geometry::heading;
use racc_nav::motion::Stride;

use super::{Goal, GoalContext, Next, Task};
use crate::brain::{MoveIntent, Situation, cover};

/// At worse odds than these it breaks off, if there is cover within so many seconds.
const RETREAT_BELOW: f32 = 0.4;
const EXIT_NEAR: f32 = 1.1;
/// The utility of a fight at hopeless odds. At even odds it is 1.
const RELUCTANT: f32 = 0.8;
const FACE_UTILITY: f32 = 0.75;
/// Nearer than this, whoever runs is shot in the back.
const TOO_CLOSE: f32 = 200.0;
/// Cover to reload in has to be this near, in seconds.
const RELOAD_NEAR: f32 = 0.7;

pub fn propose(context: &GoalContext, situation: &Situation) -> impl Iterator<Item = Task> + use<> {
    let (feet, now, threat) = (situation.feet(), situation.now, context.fight_odds.threat);
    let attack = context.target.zip(context.footwork).map(|(enemy, _)| {
        Task::new(Goal::Attack, enemy.last.feet, "an enemy is in range")
            .scoring(RELUCTANT + (1.0 - RELUCTANT) * threat.map_or(1.0, |it| it.odds.min(1.0)))
    });
    let outmatched = threat.filter(|threat| {
        context.target.is_some()
            && threat.odds < RETREAT_BELOW
            && threat.at.distance(feet) > TOO_CLOSE
    });
    let retreat = outmatched
        .and_then(|_| cover::find(context.fight_odds, EXIT_NEAR, None, situation))
        .map(|cover| {
            let why = if situation.percepts.health < 50.0 {
                "it is hurt, and an exit is near"
            } else {
                "it is outgunned, and an exit is near"
            };
            Task::new(Goal::Retreat, cover.at, why)
                .scoring(1.6)
                .lasting(cover.seconds + 0.8, now)
        });
    let wound =
        situation.memory.leads.wound.filter(|wound| {
            now - wound.1 < 0.2 && context.target.is_none() && !situation.hold_fire
        });
    let attacker = wound.map(|wound| wound.0);
    let face = attacker.map(|from| {
        Task::new(
            Goal::Face,
            from,
            "it has been hit by someone whom it does not see",
        )
        .watching(from)
        .scoring(FACE_UTILITY)
        .lasting(1.0, now)
    });
    [attack, retreat, face].into_iter().flatten()
}

pub fn has_faced(task: &Task, context: &GoalContext, situation: &Situation) -> bool {
    let body = &situation.percepts.body;
    // It takes a look or two to make him out.
    let has_looked = task.until - situation.now < 0.4
        && body.view.level().dot(heading(body.feet, task.at)) > 0.9;
    context.target.is_some() || has_looked
}

/// It turns on the move, as whoever hit it is still aiming.
pub fn sidestep(task: &Task, situation: &Situation) -> Next {
    let aside = heading(situation.feet(), task.at).perp();
    let aside = aside
        * aside
            .dot(situation.percepts.body.velocity.truncate())
            .signum();
    let way = [aside, -aside]
        .into_iter()
        .find(|&way| situation.is_open(way))
        .unwrap_or_default();
    let stride = Stride {
        velocity: (way * 400.0).extend(0.0),
        ..Default::default()
    };
    Next::Do(MoveIntent::Step(stride).into())
}

pub fn attack(context: &GoalContext, situation: &Situation) -> Next {
    let (feet, now) = (situation.feet(), situation.now);
    let threat = context.fight_odds.threat.filter(|threat| {
        context.is_unready && situation.percepts.looked && threat.at.distance(feet) > TOO_CLOSE
    });
    let cover = threat
        .filter(|_| context.target.is_some_and(|enemy| enemy.in_view))
        .and_then(|_| cover::find(context.fight_odds, RELOAD_NEAR, None, situation));
    match (cover, context.footwork) {
        (Some(cover), _) => Next::Subgoal(
            Task::new(Goal::TakeCover, cover.at, "it has to reload")
                .lasting(cover.seconds + 0.5, now),
        ),
        (None, Some(stride))
            if context.target.is_some_and(|enemy| enemy.in_view) || !context.is_unready =>
        {
            Next::Do(MoveIntent::Step(stride).into())
        }
        _ if context.is_unready
            && situation.faculties.cover
            && context.target.is_none_or(|enemy| !enemy.in_view) =>
        {
            Next::Subgoal(
                Task::new(Goal::Wait, feet, "it reloads out of his sight").lasting(0.4, now),
            )
        }
        _ => Next::Met,
    }
}
