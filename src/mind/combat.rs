//! A fight: whom to shoot at, where to aim, when to fire, and how to move meanwhile.

use glam::{Vec2, Vec3};
use rand::RngExt;

use super::Situation;
use super::arms::Arms;
use crate::memory::Enemy;
use crate::navigation::heading;
use crate::navigation::motion::Stride;

/// The aim stays on a corner for this long after an enemy has gone round it.
const LINGER: f64 = 0.4;
/// Farther off than this, a bot shoots as it goes about its business.
const DUEL_RANGE: f32 = 900.0;

#[derive(Default)]
pub struct Combat {
    target: Option<Enemy>,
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
    pub fn footwork(&mut self, arms: &Arms, situation: &mut Situation) -> Option<Stride> {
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
        let ideal = arms
            .best_range(situation, distance)
            .filter(|_| distance < DUEL_RANGE)?;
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
}
