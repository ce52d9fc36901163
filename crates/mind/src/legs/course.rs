//! The taut line along the next stretch of a route, and how much of it is left from a place beside it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_nav::funnel::first_corner;

struct Bend {
    at: Vec2,
    /// Positive to the left.
    turn: f32,
    /// The way on from it, and how far the line goes from there.
    onward: Vec2,
    beyond: f32,
}

pub struct Course {
    /// The last is the end.
    bends: ArrayVec<Bend, 8>,
    /// The bot has to be on its feet at the end.
    pub stops: bool,
}

/// How far along a [`Course`] a place is.
#[derive(Clone, Copy, Default)]
pub struct Headway {
    /// The index of the bend that is next.
    next: usize,
    /// The distance to the end. It is negative beyond that.
    pub left: f32,
    /// The way to go from there.
    pub toward: Vec2,
}

impl Course {
    pub fn through(mut portals: &[(Vec3, Vec3)], feet: Vec3, stops: bool) -> Course {
        let (mut bends, mut from) = (ArrayVec::<Bend, 8>::new(), feet.truncate());
        let mut way = Vec2::ZERO;
        while !portals.is_empty() && !bends.is_full() {
            let (corner, index) = first_corner(from, portals);
            portals = &portals[index + 1..];
            let (onward, length) = (corner.truncate() - from).normalize_and_length();
            if length < 1.0 {
                continue;
            }
            if let Some(last) = bends.last_mut() {
                (last.turn, last.onward) = (way.perp_dot(onward), onward);
            }
            bends.iter_mut().for_each(|bend| bend.beyond += length);
            (from, way) = (corner.truncate(), onward);
            bends.push(Bend {
                at: from,
                turn: 0.0,
                onward,
                beyond: 0.0,
            });
        }
        Course {
            bends,
            stops: stops && portals.is_empty(),
        }
    }

    /// Where the bot has to be on its feet, if that is within the course.
    pub fn stop(&self) -> Option<Vec2> {
        self.bends.last().filter(|_| self.stops).map(|end| end.at)
    }

    /// For a place that has been reached from one with the headway `before`.
    pub fn headway(&self, at: Vec2, before: Headway) -> Headway {
        let mut next = before.next;
        // A bend is behind whoever has a straight line to the one after it.
        while let [bend, _, ..] = &self.bends[next.min(self.bends.len())..]
            && ((bend.at - at).perp_dot(bend.onward) * bend.turn <= 0.0
                || (at - bend.at).dot(bend.onward) > 0.0 && bend.turn.abs() < 0.5)
        {
            next += 1;
        }
        let Some(bend) = self.bends.get(next) else {
            return Headway::default();
        };
        let (toward, distance) = (bend.at - at).normalize_and_length();
        let short = (bend.at - at).dot(bend.onward);
        match next + 1 == self.bends.len() && short < 0.0 {
            true => Headway {
                next,
                left: short,
                toward: bend.onward,
            },
            false => Headway {
                next,
                left: distance + bend.beyond,
                toward,
            },
        }
    }
}
