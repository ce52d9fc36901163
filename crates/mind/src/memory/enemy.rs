//! The enemy that a bot has its mind on, and how hurt each seems.

use racc_base::geometry::{View, heading};
use racc_games::Slot;
use racc_games::physics::FULL_HEALTH;
use racc_tuning::beliefs::TargetTuning;

use super::protection::Protection;
use crate::percepts::{Percepts, SeenPlayer};

#[derive(Clone, Copy, Debug)]
pub struct Enemy {
    pub last: SeenPlayer,
    pub last_seen: f64,
    pub in_view: bool,
}

#[derive(Default)]
pub struct Enemies {
    pub foremost: Option<Enemy>,
    /// By slot: the damage that his blood has shown, and when he was last seen.
    wounds: [(f32, f64); 32],
    protection: [Protection; 32],
    pub(super) tuning: TargetTuning,
}

impl Enemies {
    /// An estimate: everyone starts with 100, and nothing shows his armour or what he has picked up.
    pub fn health(&self, of: Slot, now: f64) -> f32 {
        let (damage, when) = self.wounds[of.index()];
        (FULL_HEALTH - damage + self.tuning.healing * (now - when) as f32).clamp(1.0, FULL_HEALTH)
    }

    pub(super) fn start_round(&mut self) {
        self.wounds = Default::default();
    }

    /// The bot has pulled the trigger.
    pub fn note_shot(&mut self, now: f64) {
        if let Some(enemy) = self.foremost.filter(|enemy| enemy.in_view) {
            self.protection[enemy.last.who.index()].note_shot(now);
        }
    }

    pub(super) fn absorb(&mut self, percepts: &Percepts, now: f64) {
        let feet = percepts.body.feet;
        for seen in percepts.players.iter().filter(|_| percepts.looked) {
            self.wounds[seen.who.index()] =
                (FULL_HEALTH - self.health(seen.who, now) + seen.bled, now);
            self.protection[seen.who.index()].see(seen, now);
        }
        if percepts.died != 0 {
            let has_died = |index: usize| percepts.died & 1 << index != 0;
            (0..32).filter(|&index| has_died(index)).for_each(|index| {
                (self.wounds[index].0, self.protection[index]) = Default::default()
            });
            self.foremost = self
                .foremost
                .filter(|enemy| !has_died(enemy.last.who.index()));
        }
        if !percepts.looked {
            return;
        }
        let is_protected = |who: Slot| self.protection[who.index()].holds(now);
        self.foremost = self.foremost.filter(|it| !is_protected(it.last.who));
        let known = self
            .foremost
            .filter(|known| now - known.last_seen < self.tuning.still_expected);
        let is_known = |seen: &SeenPlayer| known.filter(|known| known.last.who == seen.who);
        let remoteness = |seen: &SeenPlayer| {
            let glazed = if seen.in_the_clear { 1.0 } else { 100.0 };
            let facing = View {
                pitch: 0.0,
                yaw: seen.yaw,
            }
            .level()
            .dot(heading(seen.feet, feet));
            // One who is hurt is soon finished, and one who faces the bot is about to shoot.
            seen.feet.distance(feet)
                * (self.tuning.health_base + self.health(seen.who, now))
                * (self.tuning.facing_base - facing)
                * glazed
                * if seen.is_marked {
                    self.tuning.marked
                } else {
                    1.0
                }
                * if is_known(seen).is_some() {
                    self.tuning.loyalty
                } else {
                    1.0
                }
        };
        let is_named =
            |seen: &SeenPlayer| seen.in_the_clear && percepts.named_enemy == Some(seen.who);
        match percepts
            .players
            .iter()
            .filter(|seen| !seen.friend && !is_protected(seen.who))
            .min_by(|a, b| {
                is_named(b)
                    .cmp(&is_named(a))
                    .then(remoteness(a).total_cmp(&remoteness(b)))
            }) {
            Some(seen) => {
                self.foremost = Some(Enemy {
                    last: *seen,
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
