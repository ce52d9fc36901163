//! Keeping together. Every bot says where it is, where it is going, and whether it is fit to fight.
//! From that each works out the same groups for itself: the fit, in the scoreboard's order. The first
//! of a group goes his own way once the rest are with him, and they go where he goes.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::Slot;
use racc_games::player::CHEST;
use racc_tuning::squads::GroupTuning;

use crate::brain::goals::{Goal, Task};
use crate::brain::{Beliefs, Reason};
use crate::memory::Mate;

/// One who has not been heard of for longer is left out.
const HEARD_WITHIN: f64 = 6.0;

/// The bots that are known to be fit.
pub fn fit_mates<'a>(beliefs: &'a Beliefs) -> impl Iterator<Item = &'a Mate> {
    (beliefs.memory.mates.iter()).filter(|mate| {
        beliefs.now - mate.when < HEARD_WITHIN && mate.plan.is_some_and(|it| it.is_fit)
    })
}

/// Where a teammate will be in so many seconds, if he goes where he has said.
pub fn expected(mate: &Mate, seconds: f32, beliefs: &Beliefs) -> Vec3 {
    let run = (beliefs.now - mate.when) as f32 + seconds;
    let way = beliefs.mesh.zip(mate.plan);
    (way.and_then(|(mesh, plan)| mesh.along(mate.feet, plan.bound, run))).unwrap_or(mate.feet)
}

/// For a bot that is fit.
pub fn duty(own: Slot, tuning: &GroupTuning, beliefs: &Beliefs) -> Option<Task> {
    let mut mates = ArrayVec::<&Mate, 32>::from_iter(fit_mates(beliefs));
    mates.sort_unstable_by_key(|mate| mate.who);
    let (size, rank) = (
        tuning.size.round() as usize,
        mates.partition_point(|mate| mate.who < own),
    );
    match rank % size {
        0 => gather(
            mates[rank..].iter().copied().take(size - 1),
            tuning,
            beliefs,
        ),
        place => follow(mates[rank - place], place, tuning, beliefs),
    }
}

/// A leader goes to meet the farthest of those who are worth waiting for.
fn gather<'a>(
    followers: impl Iterator<Item = &'a Mate>,
    tuning: &GroupTuning,
    beliefs: &Beliefs,
) -> Option<Task> {
    let away = followers.map(|mate| {
        let at = expected(mate, 0.0, beliefs);
        (beliefs.seconds_to_place(at), at)
    });
    let (seconds, at) = (away
        .filter(|it| (tuning.waits_beyond..tuning.joins_within).contains(&it.0)))
    .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let halfway = beliefs
        .mesh?
        .along(beliefs.feet(), at, tuning.meets * seconds);
    let at = beliefs.standing_room(halfway.unwrap_or(beliefs.feet()))?;
    Some(Task::new(Goal::Cooperate, at, Reason::GathersGroup).scoring(tuning.gather_utility))
}

/// `place` counts from 1. Each keeps to a post of its own beside the leader's, and watches outward.
fn follow(leader: &Mate, place: usize, tuning: &GroupTuning, beliefs: &Beliefs) -> Option<Task> {
    let judgement = beliefs.judgement()?;
    let apart = beliefs.seconds_to_place(expected(leader, 0.0, beliefs));
    if apart > tuning.joins_within {
        return None;
    }
    let ahead = expected(leader, tuning.runs_ahead + 0.5 * apart, beliefs);
    let post = judgement.mesh.post_at(ahead)?;
    let steps = judgement.geography.post(post).steps.iter();
    let beside = steps.filter(|step| step.is_walk && judgement.can_stand(step.to));
    let at = match beside.cycle().nth(place - 1) {
        Some(step) => judgement.at(step.to),
        None => beliefs.standing_room(ahead)?,
    };
    let score =
        tuning.follow_utility + tuning.straggler_utility * (apart / tuning.waits_beyond).min(1.0);
    let has_halted = leader
        .plan
        .is_some_and(|plan| plan.bound.distance(leader.feet) < 150.0);
    Some(Task {
        watch: has_halted.then(|| at + (at - ahead).with_z(0.0) * 2.0 + CHEST),
        ..Task::new(Goal::Cooperate, at, Reason::KeepsWithGroup).scoring(score)
    })
}
