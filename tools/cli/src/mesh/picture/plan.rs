//! One view of the mesh from above: the whole of it, or one storey.

use std::collections::HashSet;
use std::ops::Range;

use glam::{Vec2, Vec3};
use racc_base::geometry::Bounds;
use racc_games::ItemKind;
use racc_nav::mesh::{Area, Link, Mesh, Traits, Way};
use svg::node::element::path::Data;
use svg::node::element::{Group, Path, Title};

use super::symbols::{
    ALARM, INK, PENS, Pen, Shades, Surface, Symbol, arrow, label, polygon, polyline,
};
use crate::mesh::report::{Site, Standing};

/// Of the links of one kind whose ends are within squares of this many pixels, one is drawn.
const ARROW_SPACING: f32 = 28.0;
/// Of unreachable places closer together than this, only the first shows its number.
const NUMBER_SPACING: f32 = 30.0;

pub struct MeshPicture<'a> {
    pub mesh: &'a Mesh,
    pub areas: Vec<&'a Area>,
    pub shades: Shades,
    /// The part of the map that is shown.
    pub frame: Bounds,
    /// Pixels for each unit of the map.
    pub scale: f32,
}

impl MeshPicture<'_> {
    pub fn size(&self) -> Vec2 {
        (self.frame.size().truncate() * self.scale).ceil()
    }

    /// North is up.
    fn project(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.x - self.frame.min.x, self.frame.max.y - point.y) * self.scale
    }

    fn outline(&self, area: &Area) -> impl Iterator<Item = Vec2> {
        area.corners.iter().map(|&corner| self.project(corner))
    }

    /// All the reachable ground as one faint shape, by which to find one's way in a storey.
    pub fn silhouette(&self) -> Path {
        let reachable = self
            .mesh
            .areas
            .iter()
            .filter(|area| area.is(Traits::REACHABLE));
        let data = reachable.fold(Data::new(), |data, area| {
            polyline(data, self.outline(area)).close()
        });
        Path::new().set("d", data).set("fill", "#eceef0")
    }

    pub fn ground(&self, heights: &Range<f32>) -> Group {
        let areas = self
            .areas
            .iter()
            .filter(|area| heights.contains(&area.centre.z));
        let group = Group::new()
            .set("class", "areas")
            .set("stroke", INK)
            .set("stroke-opacity", 0.22)
            .set("stroke-width", 0.4);
        areas.fold(group, |group, area| group.add(self.area(area)))
    }

    fn area(&self, area: &Area) -> Path {
        let shape = polygon(self.outline(area));
        match Surface::of(area) {
            // A hold is too small to see without a thick edge.
            Some(surface) if area.is(Traits::LADDER) => shape
                .set("fill", surface.colour)
                .set("stroke", surface.colour)
                .set("stroke-opacity", 1)
                .set("stroke-width", 4),
            Some(surface) => shape.set("fill", surface.colour),
            None => shape.set("fill", self.shades.at(area.centre.z)),
        }
    }

    /// The links that leave reachable ground at these heights, the rarer kinds on top.
    pub fn links(&self, heights: &Range<f32>) -> Group {
        let mut strokes = vec![Data::new(); PENS.len()];
        let mut drawn = HashSet::new();
        for link in &self.mesh.links {
            let from = &self.mesh.areas[link.from];
            if !(from.is(Traits::REACHABLE) && heights.contains(&from.centre.z)) {
                continue;
            }
            let pen = Pen::index_for(link.travel);
            let [start, end] = self.ends(link);
            let squares = [start, end].map(|end| {
                (end / ARROW_SPACING)
                    .to_array()
                    .map(|part| part.floor() as i32)
            });
            let is_rising = self.mesh.areas[link.to].centre.z > from.centre.z;
            let data = std::mem::take(&mut strokes[pen]);
            strokes[pen] = if pen == PENS.len() - 1 && self.is_two_way(link) {
                // The link back draws the other half.
                polyline(
                    data,
                    [self.project(from.centre.truncate()), start.midpoint(end)],
                )
            } else if drawn.insert((pen, squares, is_rising)) {
                arrow(data, start, end)
            } else {
                data
            };
        }
        let used = PENS
            .iter()
            .zip(strokes)
            .filter(|(_, data)| !data.is_empty());
        used.rev()
            .fold(Group::new().set("class", "links"), |group, (pen, data)| {
                group.add(pen.draw(data).add(Title::new(pen.name)))
            })
    }

    fn is_two_way(&self, link: &Link) -> bool {
        let is_portal = |link: &Link| matches!(link.way, Way::Portal { .. });
        let mut back = self.mesh.links_from(link.to);
        is_portal(link) && back.any(|(_, back)| back.to == link.from && is_portal(back))
    }

    /// A crossing of a shared edge has no length, and is given a little.
    fn ends(&self, link: &Link) -> [Vec2; 2] {
        let project = |point: Vec3| self.project(point.truncate());
        let [start, end] = <[Vec3; 2]>::from(link.ends()).map(project);
        let forward = match link.way {
            Way::Portal { left, right } => (project(left) - project(right)).perp(),
            _ => Vec2::ZERO,
        };
        let stretch = forward.normalize_or_zero() * 4.5;
        [start - stretch, end + stretch]
    }

    /// Pickups and spawns. The unreachable are numbered in the order of the report.
    pub fn sites(&self, heights: &Range<f32>) -> Group {
        let pickups = self
            .mesh
            .pickups
            .iter()
            .map(|pickup| match pickup.item_kind {
                ItemKind::Weapon(_) => (
                    Site::of_pickup(pickup, self.mesh),
                    Symbol::Weapon,
                    pickup.at.z,
                ),
                _ => (
                    Site::of_pickup(pickup, self.mesh),
                    Symbol::Supply,
                    pickup.at.z,
                ),
            });
        let spawns = self.mesh.spawns.iter().map(|spawn| {
            let feet = spawn.spot.map_or(spawn.origin, |spot| spot.at);
            (Site::of_spawn(spawn, self.mesh), Symbol::Spawn, feet.z)
        });
        let (mut group, mut numbers) = (Group::new().set("class", "sites"), Group::new());
        let (mut barred, mut labelled) = (0, Vec::<Vec2>::new());
        for (site, mark, height) in pickups.chain(spawns) {
            barred += usize::from(site.is_barred());
            if !heights.contains(&height) {
                continue;
            }
            // One that is far outside the map is shown at the edge.
            let at = self.project(site.at.truncate());
            let at = at.max(Vec2::splat(10.0)).min(self.size() - 10.0);
            let symbol = Group::new()
                .add(Title::new(site.to_string()))
                .add(mark.draw(at));
            group = group.add(match site.standing {
                Standing::Open => symbol,
                Standing::Equipped { .. } => symbol.add(Symbol::Equipped.draw(at)),
                Standing::Barred { .. } => symbol.add(Symbol::Barred.draw(at)),
            });
            if site.is_barred()
                && labelled
                    .iter()
                    .all(|other| other.distance(at) > NUMBER_SPACING)
            {
                labelled.push(at);
                numbers = numbers.add(label(barred.to_string(), at + Vec2::new(8.0, -7.0)));
            }
        }
        group.add(numbers.set("fill", ALARM).set("font-weight", "bold"))
    }
}
