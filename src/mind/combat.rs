//! A fight: whom to shoot at, where to aim, when to fire, and how to move meanwhile.

use glam::{Vec2, Vec3};
use rand::RngExt;

use super::weapons::{self, Armoury};
use super::{Handiwork, Situation};
use crate::actuation::Keys;
use crate::memory::Enemy;
use crate::navigation::motion::Stride;
use crate::navigation::{View, heading};

/// The aim stays on a corner for this long after an enemy has gone round it.
const LINGER: f64 = 0.4;
/// Farther off than this, a bot shoots as it goes about its business.
const DUEL_RANGE: f32 = 900.0;

#[derive(Default)]
pub struct Combat {
    target: Option<Enemy>,
    /// The aim's error in yaw and pitch, and when it next changes.
    tremor: (Vec2, f64),
    /// The way that the bot is stepping, which side it is circling to, and until when.
    step: Vec2,
    side: f32,
    side_until: f64,
    /// Where the bot has been dancing about, and since when.
    pitch: Option<(Vec3, f64)>,
    /// It keeps to its errand until this, and shoots as it goes.
    travels_until: Option<f64>,
}

impl Combat {
    pub fn target(&self) -> Option<&Enemy> {
        self.target.as_ref()
    }

    pub fn pick_target(&mut self, situation: &Situation) {
        let now = situation.now;
        self.target = situation.memory.enemies.foremost.filter(|enemy| {
            !situation.hold_fire && enemy.last.in_the_clear && now - enemy.last_seen < LINGER
        });
    }

    /// `None` when the legs are better used for getting somewhere.
    pub fn footwork(&mut self, situation: &mut Situation) -> Option<Stride> {
        /// Whoever dodges on one spot for this long is an easy mark, and moves on.
        const CORNERED: f64 = 2.0;
        /// A player who lingers at a spawn point is killed by the next to appear there.
        const LEAVING_SPAWN: f64 = 1.5;
        let (percepts, body, now) = (situation.percepts, &situation.percepts.body, situation.now);
        let pitch = self
            .pitch
            .filter(|pitch| pitch.0.distance(body.feet) < 96.0)
            .unwrap_or((body.feet, now));
        self.pitch = Some(pitch);
        if now - pitch.1 > CORNERED {
            self.travels_until = Some(now + 1.0);
        }
        let is_free = now >= *self.travels_until.get_or_insert(now + LEAVING_SPAWN)
            && !body.on_ladder
            && !body.swims();
        let enemy = self.target.filter(|_| is_free)?;
        let distance = enemy.last.feet.distance(body.feet);
        let ideal = weapons::best(percepts, distance)
            .filter(|_| distance < DUEL_RANGE)?
            .1
            .range[0];
        if now >= self.side_until {
            self.side = if situation.random.random_bool(0.5) {
                1.0
            } else {
                -1.0
            };
            self.side_until = now + situation.random.random_range(0.6..1.6);
        }
        situation.attention.ranges |= situation.mesh.is_none();
        if percepts.looked || self.step == Vec2::ZERO {
            let toward = heading(body.feet, enemy.last.feet);
            let closing = ((distance - ideal) / 120.0).clamp(-0.7, 1.5);
            let ways = [
                (self.side, closing),
                (-self.side, closing),
                (self.side, 0.0),
                (-self.side, 0.0),
                (0.0, 1.0),
            ];
            let mut ways = ways.into_iter().map(|(side, closing)| {
                (
                    side,
                    (toward.perp() * side + toward * closing).normalize_or_zero(),
                )
            });
            self.step = Vec2::ZERO;
            (self.side, self.step) = ways.find(|way| situation.is_open(way.1))?;
        }
        Some(Stride {
            velocity: (self.step * 400.0).extend(0.0),
            ..Stride::default()
        })
    }

    pub fn aim(&mut self, situation: &mut Situation, armoury: &mut Armoury) -> Option<Handiwork> {
        let (enemy, percepts, now) = (self.target?, situation.percepts, situation.now);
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
            typed: armoury.draw(&owned, now),
        })
    }
}
