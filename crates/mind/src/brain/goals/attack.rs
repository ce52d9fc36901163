//! Attack: keep up the footwork of a duel, and reload behind cover.

use super::{Detours, Goal, GoalContext, GoalSpec, Next, Renewal, Task, When};
use crate::arbiters::MoveIntent;
use crate::brain::Reason;
use crate::brain::{Beliefs, cover};

pub(super) const ATTACK: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, context, beliefs| {
        if !review.is_dashing() {
            review.offer(propose(context, beliefs));
        }
    },
    is_over: |_, context, _| context.footwork.is_none() && !context.is_unready,
    step: |_, _, context, beliefs| step(context, beliefs),
    renewal: Renewal::Replace,
    detours: Detours::Short,
    ..GoalSpec::named("attack")
};

fn propose(context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    let enemy = (context.target)
        .filter(|_| context.footwork.is_some() || cover_to_reload(context, beliefs).is_some())?;
    let odds = context.fight_odds.threat.map_or(1.0, |it| it.odds.min(1.0));
    let attack = Task::new(Goal::Attack, enemy.last.feet, Reason::EnemyInRange);
    let reluctant = context.tuning.attack.reluctant;
    Some(attack.scoring(reluctant + (1.0 - reluctant) * odds))
}

fn cover_to_reload(context: &GoalContext, beliefs: &Beliefs) -> Option<cover::Cover> {
    let threat = context.fight_odds.threat?;
    let is_called_for = context.is_unready
        && context.target.is_some_and(|enemy| enemy.in_view)
        && threat.at.distance(beliefs.feet()) > context.tuning.retreat.too_close;
    is_called_for.then(|| {
        cover::find(
            context.fight_odds,
            context.tuning.attack.reload_cover,
            None,
            beliefs,
            context.persona.faculties,
            context.game.physics,
        )
    })?
}

fn step(context: &GoalContext, beliefs: &Beliefs) -> Next {
    let (feet, now) = (beliefs.feet(), beliefs.now);
    // A duel keeps the legs busy until the next look.
    let cover = (beliefs.percepts.looked || context.footwork.is_none())
        .then(|| cover_to_reload(context, beliefs))
        .flatten();
    match (cover, context.footwork) {
        (Some(cover), _) => Next::Subgoal(
            Task::new(Goal::TakeCover, cover.at, Reason::MustReload)
                .lasting(cover.seconds + 0.5, now),
        ),
        (None, Some(stride))
            if context.target.is_some_and(|enemy| enemy.in_view) || !context.is_unready =>
        {
            Next::Do(MoveIntent::Step(stride).into())
        }
        _ if context.is_unready
            && context.persona.faculties.cover
            && context.target.is_none_or(|enemy| !enemy.in_view) =>
        {
            Next::Subgoal(Task::new(Goal::Wait, feet, Reason::ReloadsInCover).lasting(0.4, now))
        }
        _ => Next::Met,
    }
}
