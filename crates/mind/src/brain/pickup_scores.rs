//! The scorer of pickups: which is most worth the way, for the bot or for someone that it imagines.

use std::cell::Cell;

use super::needs::Needs;
use super::{Beliefs, GameFacts, Persona};
use crate::memory::{MOST_KINDS, PickupBelief};

#[derive(Clone, Copy)]
pub struct PickupScore<'a> {
    pub belief: &'a PickupBelief,
    /// In the stock of beliefs.
    pub index: usize,
    pub worth: f32,
    /// For the way.
    pub seconds: f32,
    /// The worth to be expected for each second that it takes.
    pub appeal: f32,
}

/// What each kind of weapon and ammunition has been found to be worth to someone. A map has many
/// of each kind, and their worth is dear to work out.
pub struct PickupValues([Cell<f32>; MOST_KINDS]);

impl Default for PickupValues {
    fn default() -> PickupValues {
        PickupValues([const { Cell::new(f32::NAN) }; MOST_KINDS])
    }
}

/// Of the beliefs with some indices, each that is worth more than `least` to someone, and that
/// `seconds_to` has a way to. His way starts at `from_when`.
pub fn score_pickups<'a>(
    beliefs: &'a Beliefs,
    persona: &'a Persona,
    game: &'a GameFacts,
    (among, least): (impl Iterator<Item = usize>, f32),
    (needs, PickupValues(known)): (Needs<'a>, &'a PickupValues),
    from_when: f64,
    seconds_to: impl Fn(&PickupBelief) -> Option<f32>,
) -> impl Iterator<Item = PickupScore<'a>> {
    let (stock, tuning) = (beliefs.memory.pickups.stock(), &beliefs.tuning.collect);

    among.filter_map(move |index| {
        let (belief, kind) = (&stock[index], stock.kind(index));
        let worth = kind
            .map(|kind| known[kind].get())
            .filter(|worth| !worth.is_nan());
        let worth = worth.unwrap_or_else(|| needs.worth(belief, beliefs.percepts, persona, game));
        kind.inspect(|&kind| known[kind].set(worth));
        if worth <= least || belief.back_at.is_infinite() {
            return None;
        }
        let seconds = seconds_to(belief).filter(|seconds| seconds.is_finite())?;
        let early = (belief.back_at - from_when) as f32 - seconds;
        let unwatched = (from_when
            - belief
                .last_seen
                .unwrap_or(f64::NEG_INFINITY)
                .max(belief.back_at)) as f32
            + seconds;
        let is_guess = belief.taken_at.is_none() && belief.back_at > from_when;
        let freshness = if is_guess {
            0.0
        } else {
            tuning.freshness / (tuning.freshness + unwatched.max(0.0))
        };
        let chance = tuning.unwatched_chance + (1.0 - tuning.unwatched_chance) * freshness;
        let wait = early.max(0.0)
            * if is_guess {
                tuning.waiting_on_a_guess
            } else {
                tuning.waiting
            };
        Some(PickupScore {
            belief,
            index,
            worth,
            seconds,
            appeal: worth * chance / (tuning.overhead + seconds + wait),
        })
    })
}

pub fn best<'a>(score_pickups: impl Iterator<Item = PickupScore<'a>>) -> Option<PickupScore<'a>> {
    score_pickups.max_by(|a, b| a.appeal.total_cmp(&b.appeal))
}
