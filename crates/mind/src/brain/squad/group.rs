//! Keeping together where a death is final. Every bot says where it is, where it is going, and whether
//! it is fit to fight. From that each works out the same groups for itself: the fit, in the
//! scoreboard's order.
//!
//! The first of a group names a station: an open place, where all can shoot at once, as they cannot
//! in a corridor. They hold it for a little, and he names the next.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::Slot;
use racc_nav::geography::PostId;

use crate::brain::goals::{Goal, Task};
use crate::brain::judgement::Judgement;
use crate::brain::{Beliefs, Reason};
use crate::memory::Mate;

/// One who has not been heard of for longer is left out.
pub(super) const HEARD_WITHIN: f64 = 6.0;

/// What a leader keeps in mind.
#[derive(Default)]
pub struct Group {
    pub station: Option<Vec3>,
    moves_on_at: f64,
    /// How many followers the station was chosen for.
    followers: usize,
}

impl Group {
    /// For a bot that is fit. `None` if it has nobody to go with. The more restless, the farther they range.
    pub fn duty(&mut self, own: Slot, restlessness: f32, beliefs: &Beliefs) -> Option<Task> {
        let (judgement, tuning) = (beliefs.judgement()?, &beliefs.tuning.group);
        let is_fit = |mate: &&Mate| {
            beliefs.now - mate.when < HEARD_WITHIN && mate.plan.is_some_and(|it| it.is_fit)
        };
        let mut mates =
            ArrayVec::<&Mate, 32>::from_iter(beliefs.memory.mates.iter().filter(is_fit));
        mates.sort_unstable_by_key(|mate| mate.who);
        let rank = mates.partition_point(|mate| mate.who < own);
        let size = tuning.size.round() as usize;
        let (place, followers) = (rank % size, &mates[rank..mates.len().min(rank + size - 1)]);
        if place > 0 || followers.is_empty() {
            *self = Group::default();
        }
        let (at, why) = match place {
            0 => (
                self.lead(followers, restlessness, &judgement, beliefs)?,
                Reason::LeadsGroup,
            ),
            _ => (
                beside(mates[rank - place].plan?.bound, place, &judgement, beliefs)?,
                Reason::KeepsWithGroup,
            ),
        };
        Some(Task::new(Goal::Cooperate, at, why).scoring(tuning.utility))
    }

    fn lead(
        &mut self,
        followers: &[&Mate],
        restlessness: f32,
        judgement: &Judgement,
        beliefs: &Beliefs,
    ) -> Option<Vec3> {
        let (now, tuning, geography) = (beliefs.now, &beliefs.tuning.group, judgement.geography);
        let is_there = self
            .station
            .is_some_and(|at| beliefs.seconds_to_place(at) < 2.0);
        let mut leads = beliefs.memory.leads.iter();
        if !is_there || leads.any(|lead| lead.who.is_some() && lead.age(now) < 1.0) {
            self.moves_on_at = now + tuning.holds_for;
        }
        let moves_on = now > self.moves_on_at;
        if !moves_on && followers.len() <= self.followers {
            return self.station;
        }
        let members = followers
            .iter()
            .filter_map(|mate| judgement.mesh.post_at(mate.feet));
        let members = ArrayVec::<PostId, 32>::from_iter(members.chain([judgement.here]));
        let overhead = tuning.overhead * restlessness.max(1.0);
        let merit = |post: PostId| {
            let each = members
                .iter()
                .map(|&from| geography.seconds(from, post).min(60.0));
            let seconds = each.sum::<f32>() / members.len() as f32;
            let unsearched = match moves_on {
                true if geography.sees(judgement.here, post) => 0.0,
                true => judgement
                    .place_stats
                    .seconds_since_visit(post, now)
                    .min(180.0),
                false => 1.0,
            };
            f32::from(geography.post(post).exposure).sqrt() * unsearched / (overhead + seconds)
        };
        let posts = geography.ids().filter(|&post| judgement.can_stand(post));
        let best = posts
            .map(|post| (merit(post), post))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        self.station = best.map(|(_, post)| judgement.at(post));
        self.followers = followers.len();
        self.station
    }
}

/// A post of its own in sight of the station, for the follower whose `place` counts from 1.
fn beside(station: Vec3, place: usize, judgement: &Judgement, beliefs: &Beliefs) -> Option<Vec3> {
    let (middle, geography) = (judgement.mesh.post_at(station)?, judgement.geography);
    let is_near = |&post: &PostId| {
        post != middle
            && judgement.can_stand(post)
            && geography.seconds(middle, post) < beliefs.tuning.group.spread
    };
    let own = geography
        .in_sight(middle)
        .filter(is_near)
        .take(place)
        .last();
    Some(judgement.at(own.unwrap_or(middle)))
}
