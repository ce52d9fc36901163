//! Tripmines and their beams.

use glam::Vec3;
use racc_base::geometry::View;
use racc_games::Slot;
use racc_mind::percepts::SeenMine;

use super::sight::Eyes;
use super::{TraceFilter, World, WorldEntity};

const LONGEST_BEAM: f32 = 2048.0;

pub(super) fn with_beam(thing: &WorldEntity, world: &dyn World) -> SeenMine {
    // A model's pitch runs the other way from a view's.
    let facing = View {
        pitch: -thing.angles.x,
        yaw: thing.angles.y,
    };
    let far = thing.origin + facing.forward() * LONGEST_BEAM;
    SeenMine {
        at: thing.origin,
        end: world
            .trace(thing.origin, far, TraceFilter::Walls, Slot(1))
            .end,
        is_exposed: false,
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
