//! Getting past other players: keeping to one side, and giving way where there is room for one.

use glam::{Vec2, Vec3};
use racc_nav::mesh::Traits;
use racc_nav::motion::Stride;

use super::LegsInput;

/// Between the centres of two players who just pass, with a little to spare.
const PASSING_GAP: f32 = 40.0;
const NOTICED_WITHIN: f32 = 110.0;
/// Where two meet head on, the one who is going more this way has the right of way. Each can
/// work that out alone, as drivers do.
const RIGHT_OF_WAY: Vec2 = Vec2::new(0.8, 0.6);

#[derive(Default)]
pub struct GivingWay {
    /// Seconds for which the bot has been pressed against someone in its way.
    jammed: f32,
    /// While it gives way: until when, the way that it wants to go, and where the other was.
    yielding: Option<(f64, Vec2, Vec3)>,
    crowded_at: Option<f64>,
}

impl GivingWay {
    pub fn was_crowded(&self, now: f64) -> bool {
        self.crowded_at.is_some_and(|then| now - then < 2.0)
    }

    /// Returns whether somebody is in the way.
    pub fn give_way(&mut self, stride: &mut Stride, legs_input: &LegsInput) -> bool {
        let (percepts, feet, now) = (legs_input.percepts, legs_input.body().feet, legs_input.now);
        let (way, speed) = stride.velocity.truncate().normalize_and_length();
        let way = self.yielding.map_or(way, |yielding| yielding.1);
        let ahead = |other: &Vec3| {
            let offset = (*other - feet).truncate();
            (other.z - feet.z).abs() < 64.0
                && (0.0..NOTICED_WITHIN).contains(&offset.dot(way))
                && offset.perp_dot(way).abs() < 2.0 * PASSING_GAP
        };
        // Someone who is running the same way is followed, not passed.
        let oncoming = percepts
            .players
            .iter()
            .filter(|seen| seen.velocity.truncate().dot(way) < 0.7 * speed);
        let seen =
            oncoming.map(|seen| seen.feet + seen.velocity * (now - percepts.looked_at) as f32);
        let other = percepts
            .touching
            .into_iter()
            .chain(seen)
            .filter(ahead)
            .min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)));
        let Some(other) = other.filter(|_| speed > 0.0) else {
            (self.jammed, self.yielding) = (0.0, None);
            return false;
        };
        let left_of_us = way.perp_dot((other - feet).truncate());
        let has_room = |side: f32| {
            let needed = (PASSING_GAP + side * left_of_us).max(8.0);
            legs_input
                .mesh
                .areas
                .is_open_between(feet, feet + (way.perp() * side * needed).extend(0.0))
        };
        // Keep right, unless he is already well over to that side.
        let preferred = if left_of_us < -8.0 { 1.0 } else { -1.0 };
        let side = [preferred, -preferred]
            .into_iter()
            .find(|&side| has_room(side));
        let in_line = left_of_us.abs() < PASSING_GAP;
        let pressed = percepts.touching == Some(other)
            && legs_input.body().velocity.truncate().dot(way) < 40.0;
        self.jammed = if pressed {
            self.jammed + legs_input.seconds
        } else {
            (self.jammed - legs_input.seconds / 2.0).max(0.0)
        };
        if self.jammed
            > if way.dot(RIGHT_OF_WAY) < 0.0 {
                0.3
            } else {
                1.5
            }
        {
            (self.jammed, self.yielding) = (0.0, Some((now + 1.2, way, other)));
        }
        // It gives way for as long as the other keeps coming.
        self.yielding =
            self.yielding
                .filter(|yielding| now < yielding.0)
                .map(|(until, way, was)| {
                    if (was - other).truncate().dot(way) > 16.0 {
                        (now + 0.8, way, other)
                    } else {
                        (until, way, was)
                    }
                });
        let course = match (self.yielding, side.filter(|_| in_line)) {
            (Some(_), Some(side)) => way.perp() * side - way * 0.4,
            (Some(_), None)
                if in_line
                    && legs_input
                        .mesh
                        .areas
                        .is_open_between(feet, feet - (way * 24.0).extend(0.0)) =>
            {
                -way
            }
            (Some(_), None) => Vec2::ZERO,
            (None, Some(side)) => way + way.perp() * side * if pressed { 3.0 } else { 0.8 },
            (None, None) => way,
        };
        // It would rather queue than pass him by way of a lift's shaft.
        let areas = &legs_input.mesh.areas;
        let is_shaft = |way: Vec2| {
            let ahead = feet + (way.normalize_or_zero() * 48.0).extend(0.0);
            (areas.nearest(ahead, [0.5, 24.0, 20.0], |area| area.is(Traits::PIT))).is_some()
        };
        let course = if is_shaft(course) && !is_shaft(way) {
            way
        } else {
            course
        };
        stride.velocity = (course.normalize_or_zero() * speed).extend(stride.velocity.z);
        let crowded = pressed || self.yielding.is_some();
        self.crowded_at = if crowded { Some(now) } else { self.crowded_at };
        crowded
    }
}
