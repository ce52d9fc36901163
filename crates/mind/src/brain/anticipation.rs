//! Puts the bot in a lost enemy's place: what he would go for, by which way, and where he would
//! first come into view.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::ItemKind;
use racc_games::player::CHEST;
use racc_map::LineOfSight;
use racc_nav::geography::{PostId, SHOULDERS};

use super::judgement::Judgement;
use super::needs::Needs;
use super::pickup_scores::{PickupValues, best, score_pickups};
use super::{Beliefs, GameFacts, Persona};
use crate::memory::{Lead, LeadSource};

/// What an enemy is expected to do next.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub lead: Lead,
    pub wants: (ItemKind, Vec3),
    /// The posts on his way, each with when he should pass it.
    pub route: ArrayVec<(PostId, f64), 32>,
}

impl Forecast {
    pub fn of(
        lead: &Lead,
        beliefs: &Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) -> Option<Forecast> {
        let (judgement, from) = (beliefs.judgement()?, lead.post?);
        let geography = judgement.geography;
        // A runner seldom turns on his heel.
        let course = lead.velocity.truncate().normalize_or_zero();
        let along = |post: PostId| heading(lead.at, judgement.at(post)).dot(course);
        let ahead = geography
            .post(from)
            .steps
            .iter()
            .map(|step| step.to)
            .filter(|&post| along(post) > 0.3);
        let next = ahead
            .max_by(|&a, &b| along(a).total_cmp(&along(b)))
            .unwrap_or(from);
        let seconds_to = |belief: &crate::memory::PickupBelief| {
            let post = belief
                .post
                .filter(|_| belief.equipment.is_some_and(|needs| needs.is_empty()))?;
            let direct = geography.seconds(from, post);
            // What he has just passed, he has taken or does not want.
            (direct > 0.0).then(|| {
                direct
                    + beliefs.tuning.anticipation.turning_back
                        * (geography.seconds(from, next) + geography.seconds(next, post) - direct)
            })
        };
        let values = PickupValues::default();
        let choice = best(score_pickups(
            beliefs,
            persona,
            game,
            (0..beliefs.memory.pickups.stock().len(), 0.0),
            (Needs::of(lead, beliefs, game.weapon_table), &values),
            lead.when,
            seconds_to,
        ))?
        .belief;
        let mut passes_at = lead.when;
        let steps = geography.route(from, choice.post?).map(|step| {
            passes_at += f64::from(step.seconds);
            (step.to, passes_at)
        });
        Some(Forecast {
            lead: *lead,
            wants: (choice.item_kind, choice.at),
            route: [(from, lead.when)]
                .into_iter()
                .chain(steps)
                .take(32)
                .collect(),
        })
    }

    /// Where he should be at some time.
    pub fn post_at(&self, time: f64) -> PostId {
        let next = self.route.iter().find(|passage| passage.1 >= time);
        next.unwrap_or(&self.route[self.route.len() - 1]).0
    }
}

/// Where an enemy is most likely to appear next.
#[derive(Clone, Copy, Debug)]
pub struct Expectation {
    /// His centre, at a point that is in view.
    pub at: Vec3,
    /// The soonest that he can be there.
    pub from: f64,
}

impl Expectation {
    pub fn of(lies_in_wait: bool, beliefs: &Beliefs) -> Option<Expectation> {
        let tuning = &beliefs.tuning.anticipation;
        let horizon = if lies_in_wait {
            tuning.horizon_in_ambush
        } else {
            tuning.horizon
        };
        let (judgement, now) = (beliefs.judgement()?, beliefs.now);
        let least_doubt = |lead: &Lead| {
            tuning.staleness * lead.age(now) + lead.at.distance(beliefs.feet()) / 800.0
        };
        let approach = |lead: &Lead| {
            let from = lead.post.filter(|_| !lead.is_spent)?;
            let is_faced = beliefs
                .percepts
                .body
                .view
                .level()
                .dot(heading(beliefs.feet(), lead.at))
                > 0.8;
            if lead.source != LeadSource::Sight
                && lead.age(now) > tuning.plainly_empty
                && is_faced
                && judgement.in_sight(beliefs.feet(), lead.at)
            {
                return None;
            }
            let geography = judgement.geography;
            // Times are never negative, so their bits order as they do.
            let seconds = |post: &PostId| geography.seconds(from, *post);
            let first = geography
                .in_sight(judgement.here)
                .min_by_key(|post| seconds(post).to_bits())?;
            let wait = seconds(&first) - lead.age(now);
            let leaves = lead
                .velocity
                .truncate()
                .dot(heading(lead.at, beliefs.feet()))
                < -100.0;
            let doubt =
                least_doubt(lead) + wait.max(0.0) + if leaves { tuning.leaving } else { 0.0 };
            (-tuning.overdue..horizon)
                .contains(&wait)
                .then_some((doubt, *lead, from, first, wait))
        };
        let mut leads: ArrayVec<&Lead, 6> = beliefs.memory.leads.iter().collect();
        leads.sort_unstable_by(|a, b| least_doubt(a).total_cmp(&least_doubt(b)));
        let mut best: Option<(f32, Lead, PostId, PostId, f32)> = None;
        for lead in leads {
            let beats = |doubt: f32| best.is_none_or(|best| doubt < best.0);
            if beats(least_doubt(lead)) {
                best = approach(lead).filter(|it| beats(it.0)).or(best);
            }
        }
        let (_, lead, from, first, wait) = best?;
        let at = first_in_view(&lead, from, first, &judgement, beliefs)?;
        Some(Expectation {
            at: at + CHEST,
            from: now + f64::from(wait),
        })
    }
}

/// The place on his way to the post `first` where he stops being hidden.
fn first_in_view(
    lead: &Lead,
    from: PostId,
    first: PostId,
    judgement: &Judgement,
    beliefs: &Beliefs,
) -> Option<Vec3> {
    let feet = beliefs.feet();
    let is_seen = |at: Vec3| judgement.in_sight(feet, at);
    if is_seen(lead.at) {
        // One who ran out of view has gone on the way that he was going.
        let onward = lead.at + lead.velocity.with_z(0.0) * beliefs.tuning.anticipation.runs_on;
        let is_gone = lead.source == LeadSource::Sight && !is_seen(onward);
        return Some(if is_gone {
            edge(onward, lead.at, is_seen)
        } else {
            lead.at
        });
    }
    let route = judgement
        .geography
        .route(from, first)
        .chain(judgement.geography.route(first, judgement.here).take(2));
    let mut hidden = lead.at;
    for at in route
        .flat_map(|step| [step.via, judgement.at(step.to)])
        .take(24)
    {
        if is_seen(at) {
            return Some(edge(hidden, at, is_seen));
        }
        hidden = at;
    }
    let toward = feet + SHOULDERS;
    let reach = judgement.geography.walls.reach(toward, lead.at + SHOULDERS);
    (from == first).then(|| feet.lerp(lead.at, reach))
}

fn edge(mut hidden: Vec3, mut seen: Vec3, is_seen: impl Fn(Vec3) -> bool) -> Vec3 {
    for _ in 0..3 {
        let between = hidden.midpoint(seen);
        *if is_seen(between) {
            &mut seen
        } else {
            &mut hidden
        } = between;
    }
    seen
}
