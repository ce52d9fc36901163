//! The panic factor: it rises with what the body goes through, and fades with time.

use crate::percepts::{Feeling, Percepts};

/// Seconds in which panic halves.
const HALF_LIFE: f32 = 2.5;
/// Flight ends when panic has fallen to this share of the bot's nerve, and panic stops rising at the other.
const RECOVERED: f32 = 0.5;
const WORST: f32 = 1.5;

#[derive(Default)]
pub struct PanicLevel {
    factor: f32,
    /// When it passed the bot's nerve, until it recovers.
    broke_at: Option<f64>,
}

impl PanicLevel {
    pub fn factor(&self) -> f32 {
        self.factor
    }

    pub fn broke_at(&self) -> Option<f64> {
        self.broke_at
    }

    pub fn update(&mut self, percepts: &Percepts, nerve: f32, now: f64, seconds: f32) {
        if !percepts.feeling.reeling {
            self.factor *= (-seconds / HALF_LIFE).exp2();
        }
        self.factor = (self.factor + fright(&percepts.feeling, percepts.health)).min(WORST * nerve);
        let threshold = nerve
            * if self.broke_at.is_some() {
                RECOVERED
            } else {
                1.0
            };
        self.broke_at = (self.factor > threshold).then(|| self.broke_at.unwrap_or(now));
    }
}

/// The weights are a matter of taste.
fn fright(felt: &Feeling, health: f32) -> f32 {
    let heard = 0.02 * f32::from(felt.steps) + 0.05 * f32::from(felt.hits) + 0.3 * felt.landing;
    // A wound counts by the share that it takes of what was left.
    let seen =
        0.01 * felt.flinch + 0.002 * felt.blood + felt.damage / (health + felt.damage).max(1.0);
    // What comes through the speakers is worse when the screen agrees.
    seen + heard * if seen > 0.0 { 2.0 } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(feelings: &[Feeling]) -> PanicLevel {
        let mut panic = PanicLevel::default();
        for &feeling in feelings {
            panic.update(
                &Percepts {
                    feeling,
                    health: 50.0,
                    ..Percepts::default()
                },
                1.0,
                0.0,
                2.5,
            );
        }
        panic
    }

    #[test]
    fn each_feeling_adds_to_panic_which_fades_once_the_view_has_settled() {
        let calm = Feeling::default();
        for felt in [
            Feeling { steps: 1, ..calm },
            Feeling { hits: 1, ..calm },
            Feeling {
                landing: 0.5,
                ..calm
            },
            Feeling {
                flinch: 2.0,
                ..calm
            },
            Feeling {
                damage: 12.0,
                ..calm
            },
            Feeling {
                blood: 15.0,
                ..calm
            },
        ] {
            let peak = after(&[felt]).factor;
            assert!(peak > 0.0, "{felt:?}");
            assert_eq!(after(&[felt, calm]).factor, peak / 2.0);
            assert_eq!(
                after(&[
                    felt,
                    Feeling {
                        reeling: true,
                        ..calm
                    }
                ])
                .factor,
                peak
            );
        }
    }
}
