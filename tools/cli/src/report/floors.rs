//! The map's floors, and which of them a place is on.

use std::ops::Range;

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_nav::mesh::{Area, Mesh};
use serde::Serialize;

use crate::mesh::picture::{extent, storeys};

pub struct Floors<'a> {
    pub mesh: &'a Mesh,
    /// Where the map is played.
    pub ground: Vec<&'a Area>,
    pub frame: Bounds,
    /// From the lowest.
    pub heights: Vec<Range<f32>>,
}

/// A place on the page: x, y and z in whole units, and its floor.
#[derive(Clone, Copy, Serialize)]
pub struct Pin(pub i32, pub i32, pub i32, pub usize);

impl Floors<'_> {
    pub fn of(mesh: &Mesh) -> Floors<'_> {
        let ground = extent::main_ground(mesh);
        let frame = extent::frame(mesh, &ground);
        Floors {
            mesh,
            heights: storeys::storeys(&ground, frame),
            ground,
            frame,
        }
    }

    pub fn at_height(&self, height: f32) -> usize {
        self.heights.partition_point(|floor| floor.end <= height)
    }

    /// It goes with the area underfoot, so that a ramp or a jump does not part the two.
    pub fn pin(&self, feet: Vec3) -> Pin {
        let areas = &self.mesh.areas;
        let under = areas.nearest(feet, [32.0, 72.0, 24.0], |_| true);
        let height = under.map_or(feet.z, |spot| areas[spot.area].centre.z);
        Pin::new(feet, self.at_height(height))
    }
}

impl Pin {
    pub fn new(at: Vec3, floor: usize) -> Pin {
        let [x, y, z] = at.to_array().map(|axis| axis.round() as i32);
        Pin(x, y, z, floor)
    }
}
