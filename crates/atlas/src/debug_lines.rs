//! The lines that show the mesh and a bot's path to somebody in the game.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_nav::mesh::{Area, Mesh, Traits, Way};

/// How far from the viewer the mesh is drawn: sideways, and up or down.
const RANGE: [f32; 2] = [512.0, 160.0];
/// Lines on a floor would be hidden in it.
const LIFT: Vec3 = Vec3::new(0.0, 0.0, 2.0);

#[derive(Clone, Copy, Debug)]
pub struct DebugLine {
    pub ends: [Vec3; 2],
    pub colour: [u8; 3],
}

impl DebugLine {
    fn distance(&self, point: Vec3) -> f32 {
        Bounds::between(self.ends[0], self.ends[1]).distance(point)
    }
}

fn colour(area: &Area) -> [u8; 3] {
    match area {
        _ if area.ground.harm > 0.0 || area.is(Traits::PIT) => [255, 0, 0],
        _ if !area.is(Traits::REACHABLE) => [110, 110, 110],
        _ if area.is(Traits::WATER | Traits::SURFACE) => [0, 90, 255],
        _ if area.is(Traits::CROUCH) => [170, 0, 255],
        _ => [0, 200, 0],
    }
}

/// Adds the outlines of the areas around a viewer, and the links that are more than a walk.
pub fn mesh(mesh: &Mesh, viewer: Vec3, lines: &mut Vec<DebugLine>) {
    const LINK: [u8; 3] = [255, 160, 0];
    let around = Bounds::from(viewer).reaching(RANGE[0], RANGE[1], RANGE[1]);
    mesh.areas.each(around, |id, area| {
        let edges = area.edges().filter(|_| !area.is(Traits::LADDER));
        lines.extend(edges.map(|(a, b)| DebugLine {
            ends: [a, b].map(|end| area.lift(end) + LIFT),
            colour: colour(area),
        }));
        let links = mesh
            .links_from(id)
            .filter(|(_, link)| !matches!(link.way, Way::Portal { .. }));
        lines.extend(links.map(|(_, link)| DebugLine {
            ends: <[Vec3; 2]>::from(link.ends()).map(|end| end + 4.0 * LIFT),
            colour: LINK,
        }));
    });
}

pub fn path(points: &[Vec3], lines: &mut Vec<DebugLine>) {
    lines.extend(points.windows(2).map(|leg| DebugLine {
        ends: [leg[0], leg[1]].map(|end| end + 9.0 * LIFT),
        colour: [255, 255, 255],
    }));
}

/// Keeps, of the lines from `first` on, the nearest that bring the list to `most`, each once.
pub fn keep_nearest(lines: &mut Vec<DebugLine>, first: usize, viewer: Vec3, most: usize) {
    lines[first..].sort_by_cached_key(|line| line.distance(viewer) as u32);
    let mut kept = first;
    for index in first..lines.len() {
        let line @ DebugLine { ends: [a, b], .. } = lines[index];
        let is_twin =
            |other: &DebugLine| other.ends[0].distance(b) + other.ends[1].distance(a) < 1.0;
        if kept < most && a.distance(b) >= 2.0 && !lines[first..kept].iter().any(is_twin) {
            lines[kept] = line;
            kept += 1;
        }
    }
    lines.truncate(kept);
}
