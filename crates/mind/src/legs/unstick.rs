//! What a body does when it is caught on something: sidestep, hop, and back off.

use glam::{Vec2, Vec3};
use racc_nav::mesh::{Areas, Traits};
use racc_nav::motion::Stride;

use crate::percepts::Percepts;

/// Pushing without moving for this long is being caught.
const NOTICED_AFTER: f32 = 0.12;
/// After this long in the clear, the next catch starts again with a sidestep.
const FORGOTTEN_AFTER: f32 = 1.0;

#[derive(Clone, Copy)]
enum Wriggle {
    /// To the left, or to the right if negative.
    Sidestep(f32),
    Hop,
    BackOff(f32),
}

#[derive(Default)]
pub struct Unstick {
    last_feet: Vec3,
    caught: f32,
    clear: f32,
    tries: u32,
    side: f32,
    wriggle: Option<(Wriggle, f32)>,
}

impl Unstick {
    /// Whether a sidestep has not been enough.
    pub fn is_struggling(&self) -> bool {
        self.tries > 1
    }

    pub fn tries(&self) -> u32 {
        self.tries
    }

    /// With `floors`, it never wriggles over an edge.
    pub fn dislodge(
        &mut self,
        stride: &mut Stride,
        percepts: &Percepts,
        floors: Option<&Areas>,
        seconds: f32,
    ) {
        let body = &percepts.body;
        let moved =
            (body.feet - std::mem::replace(&mut self.last_feet, body.feet)).truncate() / seconds;
        let (way, speed) = stride.velocity.truncate().normalize_and_length();
        let has_floor = |way: Vec2| {
            floors.is_none_or(|floors| {
                let spot = floors.underfoot(body.feet + (way * 12.0).extend(0.0));
                spot.is_some_and(|spot| !floors[spot.area].is(Traits::PIT | Traits::TELEPORTER))
            })
        };
        if let Some((wriggle, left)) = self.wriggle.take().filter(|wriggle| wriggle.1 > 0.0) {
            self.wriggle = Some((wriggle, left - seconds));
            let turned = match wriggle {
                Wriggle::Sidestep(side) => (way.perp() * side + way * 0.3).normalize_or_zero(),
                Wriggle::BackOff(side) => (way.perp() * side * 0.5 - way).normalize_or_zero(),
                Wriggle::Hop => {
                    stride.jump = body.on_ground || body.on_ladder || body.swims();
                    stride.duck |= body.is_airborne() || left < 0.2;
                    return;
                }
            };
            if has_floor(turned) || !body.on_ground {
                stride.velocity = (turned * speed).extend(stride.velocity.z);
            }
            return;
        }
        let expected = speed * if body.ducked { 0.33 } else { 1.0 };
        let is_caught = speed > 40.0
            && (!body.is_airborne() || body.velocity.length() < 45.0)
            && moved.dot(way) < 0.15 * expected
            && moved.length() < 0.5 * expected;
        (self.caught, self.clear) = if is_caught {
            (self.caught + seconds, 0.0)
        } else {
            (0.0, self.clear + seconds)
        };
        self.tries = if self.clear > FORGOTTEN_AFTER {
            0
        } else {
            self.tries
        };
        if self.caught > NOTICED_AFTER {
            if self.tries == 0 {
                // The way that the body already slides is the way past the frame.
                let sliding = if moved.dot(way.perp()) < 0.0 {
                    -1.0
                } else {
                    1.0
                };
                self.side = if has_floor(way.perp() * sliding) {
                    sliding
                } else {
                    -sliding
                };
            }
            self.wriggle = Some(match self.tries % 4 {
                0 => (Wriggle::Sidestep(self.side), 0.12),
                1 => (Wriggle::Sidestep(-self.side), 0.25),
                // Whoever hops in a crowd ends up on somebody's head.
                2 if percepts.touching.is_none() => (Wriggle::Hop, 0.6),
                _ => (Wriggle::BackOff(self.side), 0.3),
            });
            (self.tries, self.caught) = (self.tries + 1, 0.0);
        }
    }
}
