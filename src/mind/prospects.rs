//! The scorer of pickups: which is most worth the way, for the bot or for someone that it imagines.

use arrayvec::ArrayVec;

use super::Situation;
use super::wants::Means;
use crate::map::Goods;
use crate::memory::PickupBelief;

/// Setting out at all costs about this many seconds of attention.
const OVERHEAD: f32 = 2.0;
/// The chance that what was there long ago, or should have come back long ago, still is.
const UNWATCHED_CHANCE: f32 = 0.6;
/// A second of waiting, in the open where everyone comes, counts for this many of running.
const WAITING: f32 = 1.3;
const WAITING_ON_A_GUESS: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Prospect<'a> {
    pub belief: &'a PickupBelief,
    pub worth: f32,
    /// For the way.
    pub seconds: f32,
    /// The worth to be expected for each second that it takes.
    pub appeal: f32,
}

/// Every pickup that someone wants and `seconds_to` has a way to. His way starts at `from_when`.
pub fn prospects<'a>(
    situation: &'a Situation,
    means: Means<'a>,
    from_when: f64,
    seconds_to: impl Fn(&PickupBelief) -> Option<f32> + 'a,
) -> impl Iterator<Item = Prospect<'a>> {
    // A map has many of each kind, and their worth is dear to work out.
    let mut known = ArrayVec::<(Goods, f32), 32>::new();
    situation.memory.pickups.iter().filter_map(move |belief| {
        let seconds = seconds_to(belief)
            .filter(|seconds| seconds.is_finite() && belief.back_at.is_finite())?;
        let worth = match known.iter().find(|known| known.0 == belief.goods) {
            Some(known) => known.1,
            None => {
                let worth = means.worth(belief, situation);
                if matches!(belief.goods, Goods::Weapon(_) | Goods::Ammo(_)) {
                    _ = known.try_push((belief.goods, worth));
                }
                worth
            }
        };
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
            8.0 / (8.0 + unwatched.max(0.0))
        };
        let chance = UNWATCHED_CHANCE + (1.0 - UNWATCHED_CHANCE) * freshness;
        let wait = early.max(0.0)
            * if is_guess {
                WAITING_ON_A_GUESS
            } else {
                WAITING
            };
        (worth > 0.0).then_some(Prospect {
            belief,
            worth,
            seconds,
            appeal: worth * chance / (OVERHEAD + seconds + wait),
        })
    })
}

pub fn best<'a>(prospects: impl Iterator<Item = Prospect<'a>>) -> Option<Prospect<'a>> {
    prospects.max_by(|a, b| a.appeal.total_cmp(&b.appeal))
}
