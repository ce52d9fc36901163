//! From the kills of rounds to a ratio, its interval, and a verdict.
//!
//! Kills are no independent coin tosses: who has the good gun kills several times in a row. So the
//! scatter between rounds is measured, and the kills are counted as so many fewer.

use std::fmt;

use serde::Serialize;

/// The first side's kills of the second, and the reverse.
pub type Kills = [u32; 2];

/// The chance of each wrong verdict.
const RISK: f64 = 0.05;
/// The scatter of fewer pairs is too uncertain to stop on.
const LEAST_PAIRS: usize = 8;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ratio {
    /// `None` if the second side never scored.
    pub ratio: Option<f64>,
    /// The upper end is `None` in that case too.
    pub ratio_ci95: (f64, Option<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Stronger,
    NotStronger,
    Undecided,
}

/// The first side's share of the kills, and the number of independent kills that it is as good as.
/// `least_scatter` guards against samples that happen to agree.
fn share(samples: &[Kills], least_scatter: f64) -> Option<(f64, f64)> {
    let samples = samples.iter().map(|kills| kills.map(f64::from));
    let [won, lost] = samples
        .clone()
        .fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
    let (kills, count) = (won + lost, samples.len() as f64);
    let share = Some(won / kills).filter(|_| kills > 0.0)?;
    let squares: f64 = samples
        .map(|[won, lost]| (won - share * (won + lost)).powi(2))
        .sum();
    // As a multiple of that of coin tosses. With a side that never scored, nothing tells.
    let scatter = squares * count / (count - 1.0) / (kills * share * (1.0 - share));
    let scatter = if scatter.is_finite() { scatter } else { 1.0 };
    Some((share, kills / scatter.max(least_scatter)))
}

fn summed(pairs: &[[Kills; 2]]) -> Vec<Kills> {
    (pairs.iter())
        .map(|[one, other]| [one[0] + other[0], one[1] + other[1]])
        .collect()
}

/// The 97.5th percentile of Student's distribution.
fn student(freedom: usize) -> f64 {
    match freedom {
        0 | 1 => 12.706,
        2 => 4.303,
        3 => 3.182,
        // Within 0.3% from here on.
        _ => 1.96 + 2.37 / freedom as f64 + 3.5 / (freedom as f64).powi(2),
    }
}

impl Ratio {
    /// Wilson's interval, over pairs, or over the rounds of a single pair.
    pub fn of(pairs: &[[Kills; 2]]) -> Ratio {
        let samples = match pairs {
            [rounds] => rounds.to_vec(),
            _ => summed(pairs),
        };
        let Some((share, kills)) = share(&samples, 0.25) else {
            return Ratio {
                ratio: None,
                ratio_ci95: (0.0, None),
            };
        };
        let weight = student(samples.len() - 1).powi(2) / kills;
        let half = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
        let odds = |share: f64| (share / (1.0 - share)).max(0.0);
        let [least, most] =
            [-half, half].map(|half| odds((share + weight / 2.0 + half) / (1.0 + weight)));
        let has_lost = share < 1.0;
        Ratio {
            ratio: has_lost.then(|| odds(share)),
            ratio_ci95: (least, has_lost.then_some(most)),
        }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.ratio, self.ratio_ci95) {
            (Some(ratio), (least, Some(most))) => {
                write!(out, "{ratio:.2} ({least:.2} to {most:.2})")
            }
            (_, (least, _)) => write!(out, "unknown (at least {least:.2})"),
        }
    }
}

impl Verdict {
    /// Wald's sequential test of a ratio of 1 against one of `gain`. It may be asked after every pair.
    pub fn of(pairs: &[[Kills; 2]], gain: f64) -> Verdict {
        let Some((share, kills)) =
            share(&summed(pairs), 1.0).filter(|_| pairs.len() >= LEAST_PAIRS)
        else {
            return Verdict::Undecided;
        };
        // The scatter of a few pairs may seem smaller than it is.
        let kills = kills * (1.96 / student(pairs.len() - 1)).powi(2);
        let hoped = gain / (1.0 + gain);
        let evidence =
            kills * (share * (2.0 * hoped).ln() + (1.0 - share) * (2.0 * (1.0 - hoped)).ln());
        let enough = ((1.0 - RISK) / RISK).ln();
        match evidence {
            _ if evidence > enough => Verdict::Stronger,
            _ if evidence < -enough => Verdict::NotStronger,
            _ => Verdict::Undecided,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    /// Kills come in streaks of one to five, which triples their scatter.
    fn pair(ratio: f64, random: &mut Pcg32) -> [Kills; 2] {
        [(); 2].map(|()| {
            let mut kills = [0; 2];
            for _ in 0..random.random_range(10..30) {
                kills[usize::from(random.random_bool(1.0 / (1.0 + ratio)))] +=
                    random.random_range(1..=5);
            }
            kills
        })
    }

    #[test]
    fn the_interval_holds_the_true_ratio_19_times_in_20() {
        let mut random = Pcg32::seed_from_u64(1);
        for (truth, pairs) in [(1.0, 5), (1.0, 40), (3.0, 10)] {
            let holds = (0..2000).filter(|_| {
                let pairs: Vec<_> = (0..pairs).map(|_| pair(truth, &mut random)).collect();
                let (least, most) = Ratio::of(&pairs).ratio_ci95;
                (least..most.unwrap()).contains(&truth)
            });
            let holds = holds.count();
            assert!(
                (1870..1990).contains(&holds),
                "{holds} of 2000, at {truth} over {pairs} pairs"
            );
        }
    }

    #[test]
    fn the_sequential_test_is_wrong_about_once_in_20() {
        let mut random = Pcg32::seed_from_u64(2);
        for (truth, wrong) in [(1.0, Verdict::Stronger), (1.2, Verdict::NotStronger)] {
            let mistakes = (0..500).filter(|_| {
                let mut pairs = Vec::new();
                while Verdict::of(&pairs, 1.2) == Verdict::Undecided {
                    pairs.push(pair(truth, &mut random));
                }
                Verdict::of(&pairs, 1.2) == wrong
            });
            let mistakes = mistakes.count();
            assert!((5..40).contains(&mistakes), "{mistakes} of 500 at {truth}");
        }
    }

    #[test]
    fn a_side_that_never_scores_leaves_the_ratio_open() {
        let shut_out = Ratio::of(&[[[30, 0], [25, 0]]; 4]);
        assert_eq!((shut_out.ratio, shut_out.ratio_ci95.1), (None, None));
        assert!(shut_out.ratio_ci95.0 > 10.0);
        assert_eq!(Ratio::of(&[[[0, 30], [0, 25]]; 4]).ratio, Some(0.0));
        assert_eq!(Ratio::of(&[[[0; 2]; 2]]).ratio_ci95, (0.0, None));
    }
}
