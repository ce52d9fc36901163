//! The enemy that a bot has its mind on, and the last sign of any other.

use glam::Vec3;

use crate::sensing::{Percepts, SeenPlayer};

/// After this long out of sight, he has to be noticed anew.
const STILL_EXPECTED: f64 = 1.5;
/// Another enemy takes the bot's mind off this one if he is this much nearer.
const NEARER: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Enemy {
    pub last: SeenPlayer,
    pub first_seen: f64,
    pub last_seen: f64,
    pub in_view: bool,
}

#[derive(Default)]
pub struct Enemies {
    pub foremost: Option<Enemy>,
    /// Where a hit came from or a noise was, and when.
    pub sign: Option<(Vec3, f64)>,
}

impl Enemies {
    pub(super) fn absorb(&mut self, percepts: &Percepts, now: f64) {
        let feet = percepts.body.feet;
        // A fall or a trap reports the world's origin or the victim's own place.
        let attacker = percepts
            .hurt_from
            .filter(|from| from.distance(feet) > 48.0 && from.length() > 1.0);
        if let Some(at) = attacker.or(percepts.noise.map(|noise| noise.at)) {
            self.sign = Some((at, now));
        }
        if !percepts.looked {
            return;
        }
        let known = self
            .foremost
            .filter(|known| now - known.last_seen < STILL_EXPECTED);
        let is_known = |seen: &SeenPlayer| known.filter(|known| known.last.who == seen.who);
        let remoteness = |seen: &SeenPlayer| {
            let glazed = if seen.in_the_clear { 1.0 } else { 100.0 };
            seen.feet.distance(feet)
                * glazed
                * if is_known(seen).is_some() {
                    NEARER
                } else {
                    1.0
                }
        };
        match percepts
            .players
            .iter()
            .filter(|seen| !seen.friend)
            .min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))
        {
            Some(seen) => {
                let first_seen = is_known(seen).map_or(now, |known| known.first_seen);
                self.foremost = Some(Enemy {
                    last: *seen,
                    first_seen,
                    last_seen: now,
                    in_view: true,
                });
            }
            None => {
                self.foremost = self.foremost.map(|enemy| Enemy {
                    in_view: false,
                    ..enemy
                })
            }
        }
    }
}
