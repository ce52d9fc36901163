//! What a search makes the most of: strength, less penalties.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::rounds::{Measure, SideCounts};

/// Added to a side's kills and deaths, so that a pair with few of either says little.
const DOUBT: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Penalty {
    measure: Measure,
    bound: f64,
    /// Negative for a bound from below. At 1, being a tenth past the bound costs a tenth of the ratio.
    weight: f64,
}

impl Penalty {
    /// From `MEASURE=BOUND[:WEIGHT]`.
    pub fn at_most(text: &str) -> Result<Penalty, String> {
        let read = || {
            let (measure, numbers) = text.split_once('=')?;
            let (bound, weight) = numbers.split_once(':').unwrap_or((numbers, "1"));
            let positive = |word: &str| {
                word.parse()
                    .ok()
                    .filter(|it: &f64| it.is_finite() && *it > 0.0)
            };
            Some(Penalty {
                measure: Measure::from_str(measure, true).ok()?,
                bound: positive(bound)?,
                weight: positive(weight)?,
            })
        };
        read().ok_or_else(|| {
            let names: Vec<_> = Measure::value_variants()
                .iter()
                .map(|it| it.name())
                .collect();
            format!(
                "expected MEASURE=BOUND[:WEIGHT], with numbers over 0 and one of {}",
                names.join(", ")
            )
        })
    }

    pub fn at_least(text: &str) -> Result<Penalty, String> {
        Penalty::at_most(text).map(|penalty| Penalty {
            weight: -penalty.weight,
            ..penalty
        })
    }

    fn of(&self, counts: &SideCounts) -> f64 {
        (self.weight * (self.measure.of(counts) / self.bound - 1.0)).max(0.0)
    }
}

/// About the logarithm of a side's kills of others over its deaths, suicides included. A capture
/// outweighs the fights that it takes.
pub fn strength(counts: &SideCounts) -> f64 {
    const KILLS_A_CAPTURE: u32 = 30;
    let (won, lost) = (
        f64::from(counts.enemy_kills + KILLS_A_CAPTURE * counts.captures),
        f64::from(counts.enemy_deaths + counts.suicides + KILLS_A_CAPTURE * counts.enemy_captures),
    );
    2.0 * (won - lost) / (won + lost + DOUBT)
}

pub fn score(counts: &SideCounts, penalties: &[Penalty]) -> f64 {
    strength(counts)
        - penalties
            .iter()
            .map(|penalty| penalty.of(counts))
            .sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_past_a_bound_is_penalised() {
        let counts = SideCounts {
            bot_minutes: 10.0,
            draws: 120,
            kills: 30,
            ..SideCounts::default()
        };
        let score = |penalty: Result<Penalty, String>| score(&counts, &[penalty.unwrap()]);
        assert_eq!(score(Penalty::at_most("draws=8")), -0.5);
        assert_eq!(score(Penalty::at_most("draws=8:3")), -1.5);
        assert_eq!(score(Penalty::at_most("draws=13")), 0.0);
        assert_eq!(score(Penalty::at_least("kills=4")), -0.25);
        assert_eq!(score(Penalty::at_least("kills=2")), 0.0);
        for bad in ["draws", "draws=0", "draws=8:-1", "luck=1", "draws=nan"] {
            assert!(Penalty::at_most(bad).is_err(), "{bad}");
        }
    }
}
