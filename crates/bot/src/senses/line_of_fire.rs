//! What a player checks before he fires: the room along a line, and the dot of his laser.

use glam::Vec3;
use racc_base::geometry::View;
use racc_mind::percepts::Depth;

use super::sight::Eyes;
use super::{EntityClass, TraceFilter};

impl Eyes<'_> {
    pub(super) fn depth(&self, line: Vec3) -> Depth {
        let from = self.own.eyes;
        if !self.picture.spans(line) {
            return Depth {
                share: 0.0,
                end: from,
            };
        }
        let trace = self
            .world
            .trace(from, from + line, TraceFilter::Walls, self.own.slot);
        Depth {
            share: trace.fraction,
            end: trace.end,
        }
    }

    /// Whether a laser's dot is under the crosshair.
    pub(super) fn dot(&self) -> bool {
        let crosshair = View {
            pitch: self.own.view.x,
            yaw: self.own.view.y,
        };
        let mut is_on = false;
        self.world.each(EntityClass::Dot, &mut |dot| {
            let offset = dot.origin - self.own.eyes;
            is_on |= crosshair.degrees_from(offset) < 8.0
                && self
                    .line_to(dot.origin - offset.normalize_or_zero() * 8.0)
                    .is_some();
        });
        is_on
    }
}
