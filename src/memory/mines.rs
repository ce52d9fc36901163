//! The tripmines that a bot has seen, and keeping its routes and its steps out of their beams.

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::navigation::motion::{Posture, Stride};
use crate::navigation::nearest_share;
use crate::sensing::{Attention, Percepts, SeenMine};

/// By this many seconds, someone else has probably set it off.
const FORGOTTEN: f64 = 120.0;
/// A beam this near to a player's middle, seen from above, may touch him.
const GIRTH: f32 = 26.0;

#[derive(Default)]
pub struct Mines {
    /// Each with when it was last seen.
    known: ArrayVec<(SeenMine, f64), 12>,
    /// The mine whose beam last stopped the bot, and when.
    barring: Option<(Vec3, f64)>,
}

impl Mines {
    pub fn absorb(&mut self, percepts: &Percepts, now: f64) {
        if self.known.is_empty() && percepts.mines.is_empty() {
            return;
        }
        let is_same = |one: Vec3, other: Vec3| one.distance_squared(other) < 4.0;
        self.known.retain(|(mine, seen_at)| {
            let was_looked_at = percepts
                .glimpses
                .iter()
                .any(|it| is_same(it.at, foot(mine)));
            now < *seen_at + FORGOTTEN
                && (!was_looked_at || percepts.mines.is_full())
                && !percepts.mines.iter().any(|seen| is_same(seen.at, mine.at))
        });
        for &seen in &percepts.mines {
            if self.known.is_full() {
                self.known.remove(0);
            }
            self.known.push((seen, now));
        }
        let is_known = |at: Vec3| self.known.iter().any(|known| is_same(known.0.at, at));
        self.barring = self.barring.filter(|barring| is_known(barring.0));
    }

    /// Asks the next look whether the nearest is still there.
    pub fn wonder(&self, body: &Posture, attention: &mut Attention) {
        let distance = |mine: &&SeenMine| mine.at.distance_squared(body.feet) as u32;
        let nearest = self.known.iter().map(|known| &known.0).min_by_key(distance);
        if let Some(mine) = nearest.filter(|mine| SeenMine::is_within_sight(mine.at, body.eyes())) {
            // With no room, it is asked about another time.
            _ = attention.places.try_push((foot(mine), false));
        }
    }

    /// Whether walking straight between two places breaks a beam.
    pub fn bar(&self, from: Vec3, to: Vec3) -> bool {
        self.known.iter().any(|known| is_broken(&known.0, from, to))
    }

    /// The mine that has stood in the bot's way within the last few seconds.
    pub fn barring(&self, now: f64) -> Option<Vec3> {
        let (at, _) = self.barring.filter(|barring| now < barring.1 + 4.0)?;
        Some(at)
    }

    /// The stride, or one that backs off if that one would soon break a beam.
    pub fn curb(&mut self, stride: Stride, body: &Posture, now: f64) -> Stride {
        /// Seconds that it takes to stop, with some to spare.
        const BRAKING: f32 = 0.2;
        if self.known.is_empty() {
            return stride;
        }
        let way = stride.velocity.with_z(0.0).normalize_or_zero();
        let ahead = body.feet + way * 16.0 + body.velocity.with_z(0.0) * BRAKING;
        for (mine, _) in &self.known {
            let away = (body.feet - mine.nearest(body.feet + Vec3::Z * 36.0)).with_z(0.0);
            let closes = away.dot(ahead - body.feet) < 0.0 && away.length() > GIRTH / 2.0;
            if closes && is_broken(mine, body.feet, ahead) {
                self.barring = Some((mine.at, now));
                return Stride {
                    velocity: away.normalize_or_zero() * 200.0,
                    jump: false,
                    ..stride
                };
            }
        }
        stride
    }
}

/// A glimpse is of a point a little above the one that is asked for.
fn foot(mine: &SeenMine) -> Vec3 {
    mine.at - Vec3::Z * 8.0
}

/// Whether a walk comes near enough to a mine's beam to break it.
fn is_broken(mine: &SeenMine, from: Vec3, to: Vec3) -> bool {
    let (walk, beam) = ((to - from).truncate(), (mine.end - mine.at).truncate());
    let start = (mine.at - from).truncate();
    let crossing = (start.perp_dot(beam) / walk.perp_dot(beam)).clamp(0.0, 1.0);
    let abreast = |point: Vec3| nearest_share(from.truncate(), to.truncate(), point.truncate());
    [crossing, 0.0, 1.0, abreast(mine.at), abreast(mine.end)]
        .into_iter()
        .filter(|share| share.is_finite())
        .map(|share| from.lerp(to, share) + Vec3::Z * 36.0)
        .map(|middle| mine.nearest(middle) - middle)
        .any(|offset| offset.z.abs() < 40.0 && offset.truncate().length() < GIRTH)
}
