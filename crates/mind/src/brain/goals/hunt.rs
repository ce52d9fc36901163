//! Hunt: a bot that is fit and knows of nobody goes where enemies are likely to be.

use racc_games::player::CHEST;
use racc_nav::geography::PostId;

use super::{Goal, GoalContext, GoalSpec, Task, When};
use crate::brain::Beliefs;
use crate::brain::Reason;
use crate::percepts::{DeathRole, Percepts};
use crate::profile::Leaning;

pub(super) const HUNT: GoalSpec = GoalSpec {
    considered: When::OutOfDuel,
    propose: |review, context, beliefs| {
        let tuning = &context.tuning.hunt;
        let best =
            KEENEST * context.fight_odds.restlessness * tuning.utility.max(tuning.spawn_utility);
        let could_take_over = |top: &Task| {
            top.goal != Goal::Hunt && context.tuning.review.hysteresis * top.score < best
        };
        if context.duty.is_none() && review.top().is_none_or(could_take_over) {
            let least = review.score_to_beat(Goal::Hunt);
            review.offer(review.state.hunt.propose(least, context, beliefs));
        }
    },
    is_over: |progress, _, beliefs| progress.is_within(64.0, beliefs),
    keeps_detour: true,
    ..GoalSpec::named("hunt")
};

/// No personality and no strength multiply a hunt's score by more.
const KEENEST: f32 = 1.8;

#[derive(Default)]
pub struct Hunt {
    killed_at: Option<f64>,
}

impl Hunt {
    pub fn take_in(&mut self, percepts: &Percepts, now: f64) {
        if percepts
            .obituaries
            .iter()
            .any(|obituary| obituary.part == DeathRole::Killer)
        {
            self.killed_at = Some(now);
        }
    }

    /// It may leave out a hunt that scores less than `least`.
    fn propose(&self, least: f32, context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
        let tuning = &context.tuning.hunt;
        let (restlessness, now) = (context.fight_odds.restlessness, beliefs.now);
        let strength = restlessness * context.fight_odds.strength;
        let judgement = beliefs
            .judgement()
            .filter(|_| strength > tuning.above && !context.game.hold_fire)?;
        let (geography, place_stats) = (judgement.geography, judgement.place_stats);
        let keenness = (0.6 + context.persona.personality.share(Leaning::Achiever))
            * strength.min(1.1 * restlessness);
        // The game does not let a player appear right beside another.
        let is_elsewhere =
            |post: &PostId| judgement.can_stand(*post) && !geography.sees(judgement.here, *post);
        if self
            .killed_at
            .is_some_and(|when| now - when < tuning.still_at_spawn)
        {
            let spawns = geography
                .ids()
                .filter(|&post| place_stats.is_spawn(post))
                .filter(is_elsewhere);
            if let Some(spawn) =
                spawns.min_by(|&a, &b| judgement.seconds(a).total_cmp(&judgement.seconds(b)))
            {
                // It stops short, or he would appear inside it.
                let near = geography
                    .route(judgement.here, spawn)
                    .map(|step| step.to)
                    .find(|&post| geography.sees(post, spawn))?;
                let task = Task::new(Goal::Hunt, judgement.at(near), Reason::VictimMayRespawn)
                    .watching(judgement.at(spawn) + CHEST);
                return Some(
                    task.scoring(
                        tuning.spawn_utility * keenness / (1.0 + judgement.seconds(near) / 4.0),
                    )
                    .lasting(8.0, now),
                );
            }
        }
        // A newcomer would go round and round the few rooms that it knows, and never explore.
        if tuning.utility * keenness < least || !judgement.knows_the_map() {
            return None;
        }
        let promise = |&post: &PostId| {
            let draw = ((context.jitter + post.index() as f32 * 0.618) * 256.0) as i32 as u8;
            let jitter = 0.7 + 0.6 * f32::from(draw) / 256.0;
            let staleness =
                (place_stats.seconds_since_visit(post, now) / tuning.stale_after).min(1.0);
            place_stats.traffic(judgement.mesh, post) * jitter * staleness
                / (tuning.overhead + geography.seconds(judgement.here, post))
        };
        let in_rooms = geography
            .ids()
            .filter(|&post| !geography.room_of(post).is_hall)
            .filter(is_elsewhere);
        let (_, busiest) = in_rooms
            .map(|post| (promise(&post), post))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|best| best.0 > 0.0)?;
        let task = Task::new(Goal::Hunt, judgement.at(busiest), Reason::BusyRoom);
        Some(
            task.scoring(tuning.utility * keenness)
                .lasting(8.0 + 1.5 * judgement.seconds(busiest), now),
        )
    }
}
