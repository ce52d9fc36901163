//! Weapon handling's bids for the trigger.

use racc_games::Keys;
use racc_nav::motion::Hand;
use rand_pcg::Pcg32;

use super::{Shooter, WeaponHandling, WeaponIntent};
use crate::arbiters::{TriggerArbiter, TriggerIntent, TriggerPriority};
use crate::memory::Memory;
use crate::percepts::Attention;

impl WeaponHandling {
    /// Call it for every command. `hand` is what the legs or a goal need a hand for.
    pub fn bid(
        &mut self,
        trigger: &mut TriggerArbiter,
        (intent, hand): (WeaponIntent, Hand),
        shooter: &Shooter,
        memory: &Memory,
        attention: &mut Attention,
        random: &mut Pcg32,
    ) {
        self.take_in(shooter);
        let fight = match intent {
            WeaponIntent::Fight(enemy) => self.watch(&enemy, shooter).map(|target| (enemy, target)),
            _ => None,
        };
        let target = fight.as_ref().map(|fight| &fight.1);
        if self.throwing.is_some_and(|it| it.pulled.is_some()) {
            trigger.bid_with(TriggerPriority::LiveGrenade, || {
                self.continue_throw(target, shooter, attention, random)
            });
        }
        let is_jumping = matches!(hand, Hand::Gauss { .. });
        let is_charged = self.firing.charging.is_some();
        if !is_jumping && !is_charged {
            trigger.bid_with(TriggerPriority::Satchel, || {
                self.watch_satchel(intent, target, shooter)
            });
        }
        if let Some((enemy, target)) = fight.as_ref().filter(|_| !is_jumping) {
            trigger.bid_with(TriggerPriority::Duel, || {
                self.duel(enemy, target, &memory.enemies, shooter, attention, random)
            });
        }
        if !(is_charged && hand == Hand::Use) {
            trigger.bid_with(TriggerPriority::Legs, || {
                self.help_legs(hand, shooter)
                    .inspect(|_| self.throwing = None)
            });
        }
        if self.firing.charging.is_some() {
            trigger.bid_with(TriggerPriority::Charge, || {
                let mut hands = self.make_ready(intent, shooter, attention);
                hands.keys.set(Keys::USE, hand == Hand::Use);
                Some(hands)
            });
        }
        if trigger.is_open_to(TriggerPriority::Throw) {
            self.plan_throw(intent, shooter, random);
        }
        trigger.bid_with(TriggerPriority::Missile, || {
            self.steer_missile(shooter.percepts)
        });
        trigger.bid_with(TriggerPriority::Throw, || {
            self.continue_throw(None, shooter, attention, random)
        });
        trigger.bid_with(TriggerPriority::Pest, || {
            self.shoot_pest(shooter, attention, random)
        });
        if let WeaponIntent::Monster { seen, seen_at } = intent {
            trigger.bid_with(TriggerPriority::Monster, || {
                self.shoot_monster(&seen, seen_at, shooter, attention, random)
            });
        }
        trigger.bid_with(TriggerPriority::Mine, || {
            let barring = memory
                .layout
                .as_ref()
                .and_then(|it| it.mines.barring(shooter.now));
            self.clear_mine(barring, shooter, attention, random)
        });
        trigger.bid_with(TriggerPriority::Ready, || {
            Some(self.make_ready(intent, shooter, attention))
        });

        let hands = trigger.intent().unwrap_or_default();
        if trigger.winner() != Some(TriggerPriority::Ready) {
            // What suited before a fight or a throw may not suit after it.
            (self.readied, self.best_at_last_review) = (None, None);
        }
        self.drawing.note_keys(hands.keys);
        if self.drawing.must_let_go(shooter.known_weapons) {
            let keys = hands.keys - Keys::ATTACK - Keys::ATTACK2;
            trigger.bid(
                TriggerPriority::LetGo,
                Some(TriggerIntent { keys, ..hands }),
            );
        }
        attention.ranges |= self.feels_for_walls;
    }
}
