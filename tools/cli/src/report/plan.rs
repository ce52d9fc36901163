//! The ground as the page draws it, and what the hints file adds.

use racc_base::geometry::Bounds;
use racc_nav::mesh::{Area, LandmarkKind, Traits};
use serde::Serialize;

use super::causes::Cause;
use super::entities::CitedEntities;
use super::floors::{Floors, Pin};
use super::spots::{Hotspot, explained, hotspots};
use crate::mesh::picture::symbols::Surface;
use crate::mesh::picture::{caption, extent};

#[derive(Serialize)]
pub struct FloorPlan<'a> {
    frame: [i32; 4],
    /// Their heights, in words.
    floors: Vec<String>,
    /// Each has its floor, its height, its kind of ground, and x and y for each corner.
    areas: Vec<(usize, i32, &'static str, Vec<i32>)>,
    /// Ground that can be reached and never left, by its size.
    traps: Vec<Hotspot>,
    teleports: Vec<[Pin; 2]>,
    places: Vec<Region<'a>>,
    blocks: Vec<Region<'a>>,
    marks: Vec<Mark>,
    misfits: &'a [String],
}

#[derive(Serialize)]
struct Region<'a> {
    name: &'a str,
    sides: [i32; 4],
    /// The lowest and the highest that it is on.
    floors: [usize; 2],
    heights: [f32; 2],
}

#[derive(Serialize)]
struct Mark {
    kind: LandmarkKind,
    at: Pin,
    yaw: Option<f32>,
}

pub fn sides(Bounds { min, max }: Bounds) -> [i32; 4] {
    [min.x, min.y, max.x, max.y].map(|side| side.round() as i32)
}

fn is_trap(area: &Area) -> bool {
    area.is(Traits::REACHABLE) && area.is(Traits::TRAP) && area.ground.harm <= 0.0
}

impl<'a> FloorPlan<'a> {
    pub fn new(floors: &Floors<'a>, cited: &mut CitedEntities) -> FloorPlan<'a> {
        let (mesh, landmarks) = (floors.mesh, &floors.mesh.landmarks);
        let draw = |area: &Area| {
            let kind = match Surface::of(area) {
                _ if is_trap(area) => "no way back",
                surface => surface.map_or("", |surface| surface.name),
            };
            let corners = area.corners.iter().flat_map(|corner| corner.to_array());
            let corners = corners.map(|axis| axis.round() as i32).collect();
            let height = area.centre.z;
            (floors.at_height(height), height as i32, kind, corners)
        };
        let region = |name, bounds: Bounds| Region {
            name,
            sides: sides(bounds),
            floors: floors_within(bounds, floors),
            heights: [bounds.min.z, bounds.max.z],
        };
        let drawn = extent::areas_to_draw(mesh, &floors.ground, floors.frame);
        let traps = mesh.areas.iter().filter(|area| is_trap(area));
        let (places, marks) = (landmarks.places.iter(), landmarks.marks.iter());
        FloorPlan {
            frame: sides(floors.frame),
            floors: floors.heights.iter().map(caption).collect(),
            areas: drawn.into_iter().map(draw).collect(),
            traps: explained(
                hotspots(traps.map(|it| (it.centre, it.size())), 512.0, 30, floors),
                |at| Cause::of_trap(at, mesh, cited),
            ),
            teleports: (mesh.teleports.iter())
                .map(|&(from, to)| [floors.pin(from), floors.pin(to)])
                .collect(),
            places: places.map(|it| region(&it.name, it.underfoot())).collect(),
            blocks: landmarks.blocks.iter().map(|&it| region("", it)).collect(),
            marks: marks
                .map(|mark| Mark {
                    kind: mark.kind,
                    at: floors.pin(mark.spot.at),
                    yaw: mark.yaw,
                })
                .collect(),
            misfits: &landmarks.misfits,
        }
    }
}

/// Those of the ground in a box, or of the box itself if it holds none.
fn floors_within(bounds: Bounds, floors: &Floors) -> [usize; 2] {
    let inside = (floors.ground.iter()).filter(|area| bounds.distance(area.centre) == 0.0);
    let centres: Vec<_> = inside.map(|area| area.centre).collect();
    let span = if centres.is_empty() {
        bounds
    } else {
        Bounds::of(centres)
    };
    [span.min.z, span.max.z].map(|height| floors.at_height(height))
}
