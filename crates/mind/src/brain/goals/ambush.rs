//! Ambush: wait out of sight by the way that an enemy is expected to come.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::player::CHEST;
use racc_nav::geography::PostId;
use racc_nav::mesh::LandmarkKind;

use super::{Detours, Goal, GoalContext, GoalSpec, Next, Task, When, travel};
use crate::brain::Beliefs;
use crate::brain::Reason;
use crate::brain::anticipation::Forecast;
use crate::brain::judgement::Judgement;
use crate::brain::needs::Needs;
use crate::profile::Leaning;

pub(super) const AMBUSH: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, context, beliefs| {
        let lies_in_wait = review.is_busy_with(Goal::Ambush);
        let may_camp = review.state.camping.allows(lies_in_wait, beliefs);
        if context.footwork.is_none() && (!lies_in_wait || context.fight_odds.threat.is_some()) {
            let chase = review
                .proposals
                .iter()
                .find(|task| task.goal == Goal::Chase);
            review.offer(propose(chase, may_camp, context, beliefs));
        }
    },
    step: |progress, _, _, beliefs| {
        let stalk = || progress.task.step(Goal::Stalk, Reason::MustBeQuiet);
        Next::Subgoal(travel::wait_in_place(progress, beliefs).unwrap_or_else(stalk))
    },
    detours: Detours::Short,
    ..GoalSpec::named("ambush")
};

#[derive(Default)]
pub struct Camping {
    from: f64,
}

impl Camping {
    fn allows(&mut self, lies_in_wait: bool, beliefs: &Beliefs) -> bool {
        let now = beliefs.now;
        if lies_in_wait {
            self.from = now + beliefs.tuning.ambush.between_camps;
        }
        now >= self.from
    }
}

/// `chase` is what else it could do about the enemy.
fn propose(
    chase: Option<&Task>,
    may_camp: bool,
    context: &GoalContext,
    beliefs: &Beliefs,
) -> Option<Task> {
    let judgement = beliefs
        .judgement()
        .filter(|it| it.knows_the_map() && !context.game.hold_fire && context.target.is_none())?;
    let taste = 0.8 + context.persona.personality.share(Leaning::Griefer);
    let tasks = [
        context.fight_odds.forecast.as_ref().and_then(|forecast| {
            let task = intercept(forecast, &judgement, context, beliefs)?;
            // Nobody catches a runner from behind.
            let chase = chase.filter(|chase| {
                chase.at.distance(forecast.lead.at) < 200.0
                    && forecast.lead.velocity.length() > 200.0
            });
            Some(task.scoring(task.score.max(chase.map_or(0.0, |chase| {
                context.tuning.ambush.heading_off * chase.score / taste
            }))))
        }),
        at_the_doorway(&judgement, context, beliefs.now),
        may_camp
            .then(|| camp(&judgement, context, beliefs.now))
            .flatten(),
    ];
    let best = tasks
        .into_iter()
        .flatten()
        .max_by(|a, b| a.score.total_cmp(&b.score))?;
    Some(best.scoring((best.score * taste).min(context.tuning.ambush.most)))
}

/// A place that sees `watched` from about `range` and cannot be seen from `unseen_from`, with the
/// seconds that it takes to get to. Hiding places and the mapper's marks come first.
pub fn ambush_spot(
    watched: PostId,
    unseen_from: PostId,
    within: f32,
    range: f32,
    judgement: &Judgement,
) -> Option<(Vec3, f32)> {
    let (geography, target) = (judgement.geography, judgement.at(watched));
    let marked = [
        LandmarkKind::Ambush,
        LandmarkKind::Hide,
        LandmarkKind::Snipe,
    ]
    .into_iter()
    .flat_map(|kind| judgement.mesh.landmarks.marked(kind))
    // It would face the way that the mark says, and has to see the target then.
    .filter(|mark| {
        mark.facing()
            .is_none_or(|way| way.dot(heading(mark.spot.at, target)) > 0.7)
    });
    let nooks = geography
        .room_of(watched)
        .hiding_places
        .iter()
        .copied()
        .chain(marked.map(|mark| mark.spot.at));
    let nooks = nooks
        .filter(|at| at.distance(target) < 4.0 * range)
        .filter_map(|at| Some((at, judgement.mesh.post_at(at)?, 0.7)));
    let is_fit = |post: &PostId| {
        !geography.sees(unseen_from, *post)
            && !judgement.place_stats.is_spawn(*post)
            && judgement.can_stand(*post)
    };
    let posts = geography
        .in_sight(watched)
        .filter(|&post| geography.seconds(judgement.here, post) < within)
        .filter(is_fit);
    let mut found = ArrayVec::<(f32, Vec3, f32), 24>::new();
    for (at, post, merit) in nooks.chain(posts.map(|post| (judgement.at(post), post, 0.0))) {
        let (seconds, distance) = (judgement.seconds_to(at, post), at.distance(target));
        let exposure = f32::from(geography.post(post).exposure) / 40.0
            + judgement.place_stats.traffic(judgement.mesh, post);
        if seconds < within && distance > 128.0 && judgement.knows(post) {
            _ = found.try_push((
                0.4 * seconds + (distance / range).ln().abs() + 0.5 * exposure - merit,
                at,
                seconds,
            ));
        }
    }
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let works = |at: Vec3| {
        judgement.in_sight(at, target) && !judgement.in_sight(at, judgement.at(unseen_from))
    };
    found
        .into_iter()
        .take(6)
        .find(|found| works(found.1))
        .map(|found| (found.1, found.2))
}

/// Gets ahead of a lost enemy on the way that he is expected to take.
fn intercept(
    forecast: &Forecast,
    judgement: &Judgement,
    context: &GoalContext,
    beliefs: &Beliefs,
) -> Option<Task> {
    let now = beliefs.now;
    let odds = Some(
        context.fight_odds.strength
            / Needs::of(&forecast.lead, beliefs, context.game.weapon_table).strength(),
    )
    .filter(|&odds| odds > context.tuning.ambush.above)?;
    let ahead = forecast
        .route
        .windows(3)
        .filter(|way| judgement.seconds(way[2].0) < (way[2].1 - now) as f32 + 1.0);
    ahead.take(4).find_map(|way| {
        let (before, (watched, when)) = (way[0].0, way[2]);
        let wait = (when - now) as f32;
        let (at, _) = ambush_spot(
            watched,
            before,
            wait - context.tuning.ambush.margin,
            context.range,
            judgement,
        )?;
        let task = Task::new(Goal::Ambush, at, Reason::AheadOfEnemy)
            .watching(judgement.at(way[1].0).midpoint(judgement.at(watched)) + CHEST);
        Some(
            task.scoring(
                context.tuning.ambush.intercept_utility * odds.min(2.0) / (1.0 + wait / 6.0),
            )
            .lasting(wait + 1.5, now),
        )
    })
}

/// An enemy is near, and may come this way.
fn at_the_doorway(judgement: &Judgement, context: &GoalContext, now: f64) -> Option<Task> {
    let (threat, geography) = (
        context
            .fight_odds
            .threat
            .filter(|threat| threat.odds > context.tuning.ambush.above)?,
        judgement.geography,
    );
    let (his, room) = (threat.post?, geography.room_of(judgement.here));
    let coming = |outside: PostId| geography.seconds(his, outside);
    let doorway = room
        .doorways
        .iter()
        .min_by(|a, b| coming(a.outside).total_cmp(&coming(b.outside)))?;
    if geography.post(his).room == geography.post(judgement.here).room
        || coming(doorway.outside) > 2.5
    {
        return None;
    }
    let (at, _) = ambush_spot(
        doorway.inside,
        his,
        1.0 + coming(doorway.inside).min(1.5),
        context.range,
        judgement,
    )?;
    let task = Task::new(Goal::Ambush, at, Reason::EnemyExpected).watching(doorway.at + CHEST);
    Some(
        task.scoring(
            context.tuning.ambush.doorway_utility
                * (0.3 + context.persona.personality.share(Leaning::Griefer)),
        )
        .lasting(2.5 + coming(doorway.inside), now),
    )
}

/// In an unseen corner, by a body that someone will come to loot, or in a room where many pass.
fn camp(judgement: &Judgement, context: &GoalContext, now: f64) -> Option<Task> {
    let (griefer, geography) = (
        context.persona.personality.share(Leaning::Griefer),
        judgement.geography,
    );
    if context.fight_odds.strength < context.tuning.ambush.above
        || context.jitter > 0.1 + griefer
        || context.fight_odds.threat.is_some()
    {
        return None;
    }
    let corpse = judgement
        .place_stats
        .latest_corpse()
        .filter(|corpse| now - corpse.found_at < 6.0);
    let (bait, why) = match corpse.and_then(|corpse| judgement.mesh.post_at(corpse.at)) {
        Some(post) => (post, Reason::BodyAsBait),
        None => (judgement.here, Reason::ManyPass),
    };
    let room = geography.room_of(bait);
    let traffic = |post: PostId| judgement.place_stats.traffic(judgement.mesh, post);
    let doorway = room
        .doorways
        .iter()
        .max_by(|a, b| traffic(a.outside).total_cmp(&traffic(b.outside)))?;
    let lure = if corpse.is_some() {
        1.0
    } else {
        0.6 * traffic(doorway.outside)
    };
    let score = Some(context.tuning.ambush.camp_utility * (0.1 + griefer) * lure)
        .filter(|&score| score > 0.05)?;
    let (at, seconds) = ambush_spot(
        if corpse.is_some() {
            bait
        } else {
            doorway.inside
        },
        doorway.outside,
        2.5,
        context.range,
        judgement,
    )?;
    let task = Task::new(Goal::Ambush, at, why).watching(doorway.at + CHEST);
    Some(task.scoring(score).lasting(
        seconds + context.tuning.ambush.camp_lasts + 10.0 * griefer,
        now,
    ))
}
