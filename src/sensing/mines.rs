//! Tripmines and their beams.

use glam::Vec3;

use super::sight::Eyes;
use super::{Slot, Stops, Thing, World};
use crate::navigation::View;

/// A beam is faint, and a mine is small.
const RANGE: f32 = 900.0;
const LONGEST_BEAM: f32 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeenMine {
    pub at: Vec3,
    /// Where its beam ends.
    pub end: Vec3,
    /// The mine itself shows, and not only its beam.
    pub is_exposed: bool,
}

impl SeenMine {
    /// Of its blast.
    pub const RADIUS: f32 = 375.0;

    pub(super) fn of(thing: &Thing, world: &dyn World) -> SeenMine {
        // A model's pitch runs the other way from a view's.
        let facing = View {
            pitch: -thing.angles.x,
            yaw: thing.angles.y,
        };
        let far = thing.origin + facing.forward() * LONGEST_BEAM;
        SeenMine {
            at: thing.origin,
            end: world.trace(thing.origin, far, Stops::Walls, Slot(1)).end,
            is_exposed: false,
        }
    }

    /// The point of its beam that is nearest to another.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let beam = self.end - self.at;
        let share = (point - self.at).dot(beam) / beam.length_squared().max(1.0);
        self.at + beam * share.clamp(0.0, 1.0)
    }

    /// Whether a mine that is not hidden would be made out from here.
    pub fn is_within_sight(at: Vec3, eyes: Vec3) -> bool {
        at.distance_squared(eyes) < RANGE * RANGE
    }
}

impl Eyes<'_> {
    pub(super) fn mine(&self, mine: &SeenMine) -> Option<SeenMine> {
        let eyes = self.own.eyes;
        let shows = |point: Vec3| {
            SeenMine::is_within_sight(point, eyes)
                && self.picture.spans(point - eyes)
                && self.line_to(point).is_some()
        };
        let is_exposed = shows(mine.at);
        let ahead = eyes + self.view.forward() * 96.0;
        (is_exposed || shows(mine.nearest(ahead).lerp(mine.at, 0.01))).then_some(SeenMine {
            is_exposed,
            ..*mine
        })
    }
}
