//! What the hints file adds to a mesh besides links: names, marked spots and forbidden ground.

use glam::{Vec2, Vec3};
use racc_base::geometry::Bounds;
use racc_base::limits::at_most;
use racc_map::Hull;
use serde::{Deserialize, Serialize};

use super::Spot;
use crate::Hints;

/// A box holds whoever has any part of a ducked body in it, so it need not reach the floor.
const BODY: f32 = Hull::Ducked.height();

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Landmarks {
    pub places: Vec<NamedPlace>,
    pub marks: Vec<Landmark>,
    /// Where feet may not be.
    pub blocks: Vec<Bounds>,
    /// The hints that do not fit the map, each with the reason.
    #[serde(deserialize_with = "at_most::<{ 4 * Hints::MOST_OF_A_KIND }, _, _>")]
    pub misfits: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedPlace {
    /// Safe to put in chat: it has no quotes, percent signs or semicolons.
    pub name: String,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Landmark {
    pub kind: LandmarkKind,
    pub spot: Spot,
    /// The way to face there, in degrees.
    pub yaw: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LandmarkKind {
    Ambush,
    Snipe,
    Hide,
    Avoid,
}

impl Landmark {
    pub fn facing(&self) -> Option<Vec2> {
        self.yaw.map(|yaw| Vec2::from_angle(yaw.to_radians()))
    }
}

impl NamedPlace {
    /// Where the feet of those who are in it can be.
    pub fn underfoot(&self) -> Bounds {
        Landmarks::underfoot(self.bounds)
    }
}

impl Landmarks {
    /// Where the feet are of those whose body is in a box. Whoever stands on its lid is not.
    pub fn underfoot(bounds: Bounds) -> Bounds {
        bounds.reaching(0.0, BODY, if bounds.size().z > 1.0 { -0.5 } else { 0.5 })
    }

    /// The name of the smallest place that holds someone with his feet here.
    pub fn name_at(&self, feet: Vec3) -> Option<&str> {
        let volume = |place: &NamedPlace| place.underfoot().size().element_product();
        self.places
            .iter()
            .filter(|place| place.underfoot().distance(feet) == 0.0)
            .min_by(|a, b| volume(a).total_cmp(&volume(b)))
            .map(|place| place.name.as_str())
    }

    pub fn marked(&self, kind: LandmarkKind) -> impl Iterator<Item = &Landmark> {
        self.marks.iter().filter(move |mark| mark.kind == kind)
    }

    /// Whether a straight move of the feet goes through a block. It may run along one's side.
    pub fn bars(&self, from: Vec3, to: Vec3) -> bool {
        self.blocks.iter().any(|block| {
            let inner = block.reaching(-0.25, 0.0, 0.0);
            let [near, far] = [inner.min, inner.max].map(|corner| (corner - from) / (to - from));
            // Along an axis with no motion these are infinite, with the signs that tell inside from out.
            near.min(far).max_element().max(0.0) <= near.max(far).min_element().min(1.0)
        })
    }
}
