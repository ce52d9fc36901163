//! Plays a search's trials.

use std::num::NonZero;
use std::ops::ControlFlow;

use anyhow::Result;

use super::journal::Trial;
use super::objective::score;
use super::plan::{SearchPlan, trial_seed};
use super::spsa::Spsa;
use crate::rounds::{Side, SideCounts, Venue, parallel};

/// Three bots of each rival, and two from the pool. Rivals that only met each other would learn to
/// beat themselves, and rivals that only met the pool would take four times as long to tell apart.
const LINEUP: [usize; 8] = [0, 1, 0, 1, 0, 1, 2, 2];

pub struct Search<'a> {
    pub plan: &'a SearchPlan,
    pub venue: &'a Venue,
    pub pool: &'a [Side],
    pub seed: u64,
    pub jobs: Option<NonZero<usize>>,
}

impl Search<'_> {
    /// The next so many trials, all from where the search stands, so that they can be played at once.
    pub fn play_batch(
        &self,
        spsa: &Spsa,
        trials: usize,
        mut on_trial: impl FnMut(),
    ) -> Result<Vec<Trial>> {
        let (numbers, mut batch) = (spsa.trials()..spsa.trials() + trials, Vec::new());
        let play = |number| self.play_trial(spsa, number);
        parallel::in_order(numbers, self.jobs, play, |trial| {
            batch.push(trial);
            on_trial();
            ControlFlow::Continue(())
        })?;
        Ok(batch)
    }

    fn play_trial(&self, spsa: &Spsa, number: usize) -> Result<Trial> {
        let seed = trial_seed(self.seed, number);
        let [up, down] = (spsa.rivals(seed))
            .map(|places| Side::tuned("", &self.plan.tuning_at(places.into_iter().map(Some))));
        let opponent = &self.pool[number / self.venue.maps.len() % self.pool.len()];
        let [mut counts, second] =
            self.venue
                .play_pair(number, seed, [&up, &down, opponent], &LINEUP)?;
        (counts.iter_mut().zip(second)).for_each(|(sum, more)| *sum += more);
        let score = |counts: &SideCounts| score(counts, &self.plan.penalties);
        Ok(Trial {
            // Four decimals read back from the journal exactly.
            advantage: ((score(&counts[0]) - score(&counts[1])) * 1e4).round() / 1e4,
            against_pool: [counts[2].enemy_deaths, counts[2].enemy_kills],
        })
    }
}
