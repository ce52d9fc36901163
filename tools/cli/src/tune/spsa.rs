//! Simultaneous perturbation stochastic approximation.
//!
//! Each trial moves every key a little, up or down by the toss of a coin, and plays that against
//! its mirror image. Every key then takes a step toward the winner. One trial says next to nothing
//! about any key, but it says that much about all of them at once, and the noise cancels.
//!
//! A key's place is from 0 to 1, across its range.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub struct StepSizes {
    /// How far a trial moves each key. Twice as far takes a quarter of the trials to show, but
    /// misses a narrow optimum.
    pub perturbation: f64,
    /// The step after a trial that is won by 1, as a share of that.
    pub rate: f64,
}

pub struct Spsa {
    sizes: StepSizes,
    /// Where it started, and where it was after each trial.
    path: Vec<Vec<f64>>,
    /// For each key, how much better it did when it was up than down, summed over the trials.
    advantages: Vec<f64>,
    squares: f64,
}

/// 1 or -1 for each key.
fn directions(seed: u64) -> impl Iterator<Item = f64> {
    let mut random = Pcg32::seed_from_u64(seed);
    std::iter::repeat_with(move || if random.random() { 1.0 } else { -1.0 })
}

impl Spsa {
    pub fn new(start: Vec<f64>, sizes: StepSizes) -> Spsa {
        Spsa {
            sizes,
            advantages: vec![0.0; start.len()],
            path: vec![start],
            squares: 0.0,
        }
    }

    pub fn trials(&self) -> usize {
        self.path.len() - 1
    }

    pub fn path(&self) -> &[Vec<f64>] {
        &self.path
    }

    /// The two places that the trial with this seed compares.
    pub fn rivals(&self, seed: u64) -> [Vec<f64>; 2] {
        [1.0, -1.0].map(|sign| self.moved(seed, sign * self.sizes.perturbation))
    }

    /// `advantage` is that of the first of the [`Spsa::rivals`] over the second.
    pub fn learn(&mut self, seed: u64, advantage: f64) {
        self.path
            .push(self.moved(seed, self.sizes.rate * self.sizes.perturbation * advantage));
        for (sum, direction) in self.advantages.iter_mut().zip(directions(seed)) {
            *sum += advantage * direction;
        }
        self.squares += advantage * advantage;
    }

    fn moved(&self, seed: u64, step: f64) -> Vec<f64> {
        (self.path[self.trials()].iter().zip(directions(seed)))
            .map(|(place, direction)| (place + step * direction).clamp(0.0, 1.0))
            .collect()
    }
}

/// What one or more searches have found out about a key.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub place: f64,
    /// In standard errors, how sure it is that the key has moved the right way.
    pub evidence: f64,
}

/// Pools searches from one start. The steps never shrink, so that a search can go on for as long as
/// one likes, and the answer is the mean of the last quarter of each path.
pub fn findings(searches: &[&Spsa]) -> Vec<Finding> {
    let recent = || {
        let tails = searches
            .iter()
            .map(|search| &search.path[3 * search.path.len() / 4..]);
        tails.flatten()
    };
    let error = searches
        .iter()
        .map(|search| search.squares)
        .sum::<f64>()
        .sqrt();
    let keys = searches.first().map_or(0, |search| search.advantages.len());
    let finding = |key: usize| {
        let place = recent().map(|places| places[key]).sum::<f64>() / recent().count() as f64;
        let for_more = searches.iter().map(|it| it.advantages[key]).sum::<f64>() / error.max(1e-9);
        // One that presses against the end of its range can only be seen to move away from it.
        Finding {
            place,
            evidence: for_more * (place - searches[0].path[0][key]).signum(),
        }
    };
    (0..keys).map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first two keys are best at 0.8 and 0.2, and the other eight do not matter.
    fn search(seed: u64, trials: u64) -> Spsa {
        let strength = |at: &[f64]| -(at[0] - 0.8).powi(2) - (at[1] - 0.2).powi(2);
        let (mut spsa, mut random) = (
            Spsa::new(
                vec![0.5; 10],
                StepSizes {
                    perturbation: 0.125,
                    rate: 0.05,
                },
            ),
            Pcg32::seed_from_u64(seed),
        );
        for _ in 0..trials {
            let seed = random.random();
            let [up, down] = spsa.rivals(seed);
            spsa.learn(
                seed,
                strength(&up) - strength(&down) + random.random_range(-0.4..0.4),
            );
        }
        spsa
    }

    #[test]
    fn it_finds_the_best_place_through_noise_and_tells_which_keys_matter() {
        let found = findings(&[&search(1, 1500)]);
        assert!(
            (found[0].place - 0.8).abs() < 0.06 && (found[1].place - 0.2).abs() < 0.06,
            "{found:?}"
        );
        assert!(
            found[0].evidence > 3.0 && found[1].evidence > 3.0,
            "{found:?}"
        );
        assert!(
            found[2..].iter().all(|it| it.evidence.abs() < 3.0),
            "{found:?}"
        );
    }

    #[test]
    fn pooled_searches_stray_less_and_do_not_overshoot() {
        let searches: Vec<_> = (0..8).map(|seed| search(seed, 1500)).collect();
        let straying = |found: &[Finding]| {
            found[2..]
                .iter()
                .map(|it| (it.place - 0.5).abs())
                .sum::<f64>()
        };
        let pooled = findings(&searches.iter().collect::<Vec<_>>());
        assert!((pooled[0].place - 0.8).abs() < 0.03, "{pooled:?}");
        assert!(straying(&pooled) < 0.6 * straying(&findings(&[&searches[0]])));
    }
}
