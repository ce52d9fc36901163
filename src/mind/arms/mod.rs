//! Weapons: which to hold, where to aim it, and when to pull which trigger.

mod weapons;

use std::fmt;

use glam::{Vec2, Vec3};
use rand::RngExt;

use super::{Handiwork, Situation};
use crate::actuation::Keys;
use crate::map::Goods;
use crate::memory::Enemy;
use crate::navigation::View;
use crate::navigation::motion::Hand;
use crate::sensing::{Kit, Owned};
pub use weapons::SIDEARM;
use weapons::{Armoury, WEAPONS};

/// What every player knows of the game's weapons.
#[derive(Clone, Debug, Default)]
pub struct Arsenal {}

impl Arsenal {
    /// From 0 to 1, for a weapon seen in someone's hands.
    pub fn power(&self, name: &str) -> f32 {
        weapons::named(name).map_or(SIDEARM, |weapon| weapon.power)
    }

    /// The power of the best weapon that has ammunition.
    pub fn firepower(&self, kit: &Kit) -> f32 {
        weapons::firepower(kit)
    }

    /// How much a weapon or a box of ammunition is wanted, from 0 to about 1.
    pub fn worth(&self, goods: Goods, kit: &Kit) -> f32 {
        let shortage = |owned: Owned| {
            owned.reserve.map_or(0.0, |(spare, most)| {
                (1.0 - 2.0 * f32::from(spare) / f32::from(most.max(1))).max(0.0)
            })
        };
        match goods {
            Goods::Weapon(name) => {
                weapons::named(&name).map_or(0.0, |weapon| match kit.weapon(&name) {
                    Some(owned) if owned.rounds() > 0 => 0.2 * weapon.power * shortage(owned),
                    _ => {
                        0.3 * weapon.power + 2.0 * (weapon.power - weapons::firepower(kit)).max(0.0)
                    }
                })
            }
            Goods::Ammo(name) => {
                let fed = WEAPONS
                    .iter()
                    .filter(|weapon| weapon.boxes.contains(&name.as_str()));
                fed.filter_map(|weapon| {
                    Some(0.4 * weapon.power * shortage(kit.weapon(weapon.name)?))
                })
                .fold(0.0, f32::max)
            }
            _ => 0.0,
        }
    }
}

/// What the rest of the mind wants of the weapons.
#[derive(Clone, Copy, Debug)]
pub enum Intent {
    /// He is in view, or was a moment ago.
    Fight(Enemy),
    /// An unseen enemy's centre should come into view at this visible point, or is just round the
    /// corner from it, within so many seconds.
    Expect {
        at: Vec3,
        within: f32,
    },
    /// The bot is running from a pursuer.
    Withdraw {
        from: Vec3,
    },
    Calm,
}

#[derive(Default)]
pub struct Arms {
    armoury: Armoury,
    /// The aim's error in yaw and pitch, and when it next changes.
    tremor: (Vec2, f64),
}

impl Arms {
    /// What it has learnt of weapons outlasts a death.
    pub fn start_life(&mut self) {
        *self = Arms::default();
    }

    /// Aims and pulls the triggers. Call it for every command. With no `look`, the gaze is free.
    pub fn handle(&mut self, intent: Intent, hand: Hand, situation: &mut Situation) -> Handiwork {
        let (percepts, now) = (situation.percepts, situation.now);
        let fight = match intent {
            Intent::Fight(enemy) if !matches!(hand, Hand::Gauss { .. }) => {
                self.aim(enemy, situation)
            }
            _ => None,
        };
        let mut work = fight.unwrap_or_else(|| self.armoury.serve(hand, percepts, now));
        if let Intent::Expect { at, .. } = intent
            && hand == Hand::Idle
        {
            work.look = Some(at - percepts.body.eyes());
        }
        work
    }

    /// The distance to keep from an enemy who is now at this one. `None` if nothing can hurt him.
    pub fn best_range(&self, situation: &Situation, distance: f32) -> Option<f32> {
        Some(weapons::best(situation.percepts, distance)?.1.range[0])
    }

    /// Whether the hands have something to finish before the legs may have them.
    pub fn is_busy(&self, situation: &Situation) -> bool {
        self.armoury.is_busy(&situation.percepts.kit, situation.now)
    }

    /// Whether it is reloading, or must before it can fight on.
    pub fn is_unready(&self, situation: &Situation) -> bool {
        situation
            .percepts
            .kit
            .weapons()
            .any(|owned| owned.held && owned.clip == Some(0))
    }

    /// The centre and radius of a blast of its own, live or imminent.
    pub fn keep_clear(&self, _now: f64) -> Option<(Vec3, f32)> {
        None
    }

    /// Whether what the hands are doing needs the legs to stop.
    pub fn wants_still(&self) -> bool {
        false
    }

    /// A short sentence on what the hands are doing.
    pub fn why(&self) -> impl fmt::Display {
        "holds the strongest gun for the range"
    }

    fn aim(&mut self, enemy: Enemy, situation: &mut Situation) -> Option<Handiwork> {
        let (percepts, now) = (situation.percepts, situation.now);
        let (seen, body) = (enemy.last, &percepts.body);
        let (feet, velocity) = situation
            .memory
            .enemies
            .belief(situation.talent.tracking_seconds, now)?;
        let offset = feet + (seen.exposed - seen.feet) - body.eyes();
        let distance = offset.length().max(1.0);
        let (owned, weapon) = weapons::best(percepts, distance)?;
        let offset = offset + velocity * distance / weapon.speed;
        if now >= self.tremor.1 {
            // A hand that has to keep moving is less exact, the more so the faster it goes.
            let sweep = (velocity.reject_from(offset).length() / distance)
                .to_degrees()
                .min(90.0);
            let spread = situation.talent.tremor + 2.0 * situation.talent.hand_leak * sweep;
            let mut draw = || situation.random.random_range(-1.0..1.0_f32) * spread;
            self.tremor = (Vec2::new(draw(), draw() * 0.6), now + 0.3);
        }
        let shaken = |direction: Vec3| {
            let view = View::along(direction);
            View {
                yaw: view.yaw + self.tremor.0.x,
                pitch: view.pitch + self.tremor.0.y,
            }
            .forward()
        };
        // A hand that tracks a target leads it by as much as it trails.
        let lead = (velocity - body.velocity).with_z(0.0) * situation.mouse_lag;
        let error = body.view.degrees_from(shaken(offset)).to_radians();
        let friend_in_line = percepts.players.iter().any(|other| {
            other.friend
                && other.exposed.distance(body.eyes()) < distance
                && body
                    .view
                    .degrees_from(other.exposed - body.eyes())
                    .to_radians()
                    * other.exposed.distance(body.eyes())
                    < 40.0
        });
        let fires = enemy.in_view
            && owned.held
            && (weapon.too_close..weapon.range[1]).contains(&distance)
            && error < 20.0 * situation.talent.trigger_slack / distance + weapon.spread
            && !friend_in_line;
        // An empty clip is only reloaded while the trigger is let go.
        let keys = if fires && owned.clip != Some(0) {
            Keys::ATTACK
        } else {
            Keys::empty()
        };
        Some(Handiwork {
            look: Some(shaken(offset + lead)),
            keys,
            typed: self.armoury.draw(&owned, now),
        })
    }
}
