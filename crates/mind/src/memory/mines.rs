//! The tripmines that a bot has seen, and keeping its routes and its steps out of their beams.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::nearest_share;
use racc_games::player::CENTRE;
use racc_nav::motion::{Posture, Stride, Vault};

use crate::percepts::{Attention, Percepts, SeenMine};

/// By this many seconds, someone else has probably set it off.
const FORGOTTEN: f64 = 120.0;
/// A beam this near to a player's middle, seen from above, may touch him.
const TOUCH_RADIUS: f32 = 26.0;
/// Seconds for which a mine that has stopped the bot counts as being in its way.
const BARS_FOR: f64 = 4.0;
/// Stopped again and again for this many seconds, it has found no way round and no shot. It waits
/// for the second figure if the beam does not lie level across its way, since it will hardly get past.
const BLOCKED_AFTER: [f64; 2] = [2.0, 7.0];

#[derive(Clone, Copy)]
struct Barring {
    mine: Vec3,
    /// When its beam first stopped the bot, and last.
    since: f64,
    last: f64,
}

#[derive(Default)]
pub struct Mines {
    /// Each with when it was last seen.
    known: ArrayVec<(SeenMine, f64), 12>,
    barring: Option<Barring>,
    vault: Option<Vault>,
    surprises: u8,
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
        self.barring = self.barring.filter(|barring| is_known(barring.mine));
    }

    /// Asks the next look whether the nearest is still there.
    pub fn direct_attention(&self, body: &Posture, attention: &mut Attention) {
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
        self.stopped_by(now).map(|barring| barring.mine)
    }

    /// Changes whenever a beam first stops the bot, whose route is then worth planning again.
    pub(crate) fn surprises(&self) -> u8 {
        self.surprises
    }

    fn stopped_by(&self, now: f64) -> Option<Barring> {
        self.barring.filter(|barring| now < barring.last + BARS_FOR)
    }

    /// The stride, or one that backs off if that one would soon break a beam. Once the bot is
    /// penned in, it is one that goes over the beam or under it.
    pub fn stop_short(&mut self, stride: Stride, body: &Posture, now: f64) -> Stride {
        /// Seconds that it takes to stop, with some to spare.
        const BRAKING: f32 = 0.2;
        if self.known.is_empty() {
            return stride;
        }
        if let Some(vault) = &mut self.vault {
            match vault.step(stride, body, now) {
                Some(step) => return step,
                None => (self.vault, self.barring) = (None, None),
            }
        }
        let way = stride.velocity.with_z(0.0).normalize_or_zero();
        let ahead = body.feet + way * 16.0 + body.velocity.with_z(0.0) * BRAKING;
        for (mine, _) in &self.known {
            let point = mine.nearest(body.feet + CENTRE);
            let away = (body.feet - point).with_z(0.0);
            let closes = away.dot(ahead - body.feet) < 0.0 && away.length() > TOUCH_RADIUS / 2.0;
            if closes && is_broken(mine, body.feet, ahead) {
                let before = self.stopped_by(now).filter(|it| it.mine == mine.at);
                let since = before.map_or(now, |it| it.since);
                self.barring = Some(Barring {
                    mine: mine.at,
                    since,
                    last: now,
                });
                self.surprises = self.surprises.wrapping_add(before.is_none().into());
                let beam = (mine.end - mine.at).normalize_or_zero();
                let is_awry = beam.z.abs() > 0.3 || beam.dot(away).abs() > 0.2 * away.length();
                if now > since + BLOCKED_AFTER[usize::from(is_awry)]
                    && body.on_ground
                    && way.dot(away) < -0.5 * away.length()
                {
                    self.vault = Some(Vault::new(point, body, now));
                }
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
        .map(|share| from.lerp(to, share) + CENTRE)
        .map(|middle| mine.nearest(middle) - middle)
        .any(|offset| offset.z.abs() < 40.0 && offset.truncate().length() < TOUCH_RADIUS)
}
