//! Cuts the areas into patches of a few steps, sets posts among them, and gives each patch to a post.

use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};

use super::{Post, PostId, RoomId, Step};
use crate::mesh::{Area, AreaId, Link, Mesh, Traits, Travel, Way};
use crate::routes::Queued;

/// The tables grow with the square of this.
const MOST_POSTS: usize = 800;
/// The walk from a post to the edge of its ground, on a map that needs no coarser grain.
const FINEST: f32 = 128.0;
/// Less floor than this, such as the top of a crate, goes to a post nearby.
const LEAST_GROUND: f32 = 1500.0;
/// Ways through patches zigzag, and a runner cuts the corners.
const STRAIGHTENED: f32 = 0.85;

#[derive(Default)]
pub struct Patches {
    /// In the order of their areas.
    list: Vec<Patch>,
    firsts: Vec<u32>,
    /// For each area, the post that has all of it. Most are that small, and route searches ask often.
    sole_owners: Vec<Option<PostId>>,
}

struct Patch {
    at: Vec3,
    area: AreaId,
    size: f32,
    owner: Option<PostId>,
    /// From its post.
    seconds: f32,
}

impl Patches {
    pub fn owner(&self, area: AreaId, point: Vec3) -> Option<PostId> {
        let sole_owner = self.sole_owners.get(area.index()).copied().flatten();
        sole_owner.or_else(|| self.list[self.nearest(area, point)?].owner)
    }

    fn sole_owner(&self, area: AreaId) -> Option<PostId> {
        let (first, others) = self.list[self.of(area)].split_first()?;
        first
            .owner
            .filter(|_| others.iter().all(|other| other.owner == first.owner))
    }

    fn of(&self, area: AreaId) -> std::ops::Range<usize> {
        match self.firsts.get(area.index()..area.index() + 2) {
            Some(&[first, end]) => first as usize..end as usize,
            _ => 0..0,
        }
    }

    fn nearest(&self, area: AreaId, point: Vec3) -> Option<usize> {
        let off = |index: &usize| self.list[*index].at.distance_squared(point);
        self.of(area).min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    fn cut(mesh: &Mesh, grain: f32) -> Patches {
        let mut patches = Patches {
            firsts: vec![0],
            ..Patches::default()
        };
        for (id, area) in mesh.areas.ids().zip(mesh.areas.iter()) {
            if area.is(Traits::REACHABLE) {
                let points = points_in(area, grain);
                let size = area.size() / points.len() as f32;
                let patch = |at| Patch {
                    at,
                    area: id,
                    size,
                    owner: None,
                    seconds: f32::INFINITY,
                };
                patches.list.extend(points.into_iter().map(patch));
            }
            patches.firsts.push(patches.list.len() as u32);
        }
        patches
    }

    /// For each patch, the ways to its neighbours.
    fn paths(&self, mesh: &Mesh, grain: f32) -> Vec<Vec<Path>> {
        let walk = |area: AreaId, from, to| mesh.areas[area].seconds(from, to, &mesh.physics);
        let mut paths: Vec<Vec<Path>> = self.list.iter().map(|_| Vec::new()).collect();
        for (index, patch) in self.list.iter().enumerate() {
            for to in self.of(patch.area).filter(|&to| to != index) {
                let at = self.list[to].at;
                if at.distance(patch.at) < 1.8 * grain {
                    let seconds = walk(patch.area, patch.at, at);
                    paths[index].push(Path {
                        to,
                        seconds,
                        via: at.midpoint(patch.at),
                        is_walk: true,
                    });
                }
            }
        }
        for link in &mesh.links {
            // A wide portal is crossed from each patch along it.
            let nearest = self.nearest(link.from, link.ends().0);
            for index in self.of(link.from) {
                let from = self.list[index].at;
                let (entry, exit) = link.passage(from);
                if let Some(to) = self.nearest(link.to, exit)
                    && (Some(index) == nearest || entry.distance(from) < 0.7 * grain)
                {
                    let seconds = walk(link.from, from, entry)
                        + link_cost(link, mesh)
                        + walk(link.to, exit, self.list[to].at);
                    let is_walk = matches!(link.way, Way::Portal { .. }) && link.need.is_none();
                    paths[index].push(Path {
                        to,
                        seconds,
                        via: entry,
                        is_walk,
                    });
                }
            }
        }
        paths
    }

    /// Spreads the claims of some patches' posts, and returns each patch that changed hands as it was.
    fn claim(
        &mut self,
        from: &[usize],
        paths: &[Vec<Path>],
        allows: impl Fn(&Path, &Patch, f32) -> bool,
    ) -> Vec<(usize, Option<PostId>, f32)> {
        let mut open: BinaryHeap<_> = from
            .iter()
            .map(|&item| Queued {
                cost: self.list[item].seconds,
                item,
            })
            .collect();
        let mut taken = Vec::new();
        while let Some(Queued { cost, item }) = open.pop() {
            let owner = self.list[item].owner;
            for path in paths[item]
                .iter()
                .filter(|_| cost <= self.list[item].seconds)
                .collect::<Vec<_>>()
            {
                let (patch, cost) = (&mut self.list[path.to], cost + path.seconds);
                if cost < patch.seconds && allows(path, patch, cost) {
                    taken.push((path.to, patch.owner, patch.seconds));
                    (patch.owner, patch.seconds) = (owner, cost);
                    open.push(Queued {
                        cost,
                        item: path.to,
                    });
                }
            }
        }
        taken
    }

    /// The patches that get a post, the roomiest first.
    fn set_posts(&mut self, mesh: &Mesh, paths: &[Vec<Path>], grain: f32) -> Vec<usize> {
        let is_fair = |patch: &Patch| {
            let area = &mesh.areas[patch.area];
            area.ground.harm == 0.0
                && area.ground.on.is_none()
                && !area.is(Traits::LADDER | Traits::TELEPORTER | Traits::PIT)
        };
        let mut order: Vec<usize> = (0..self.list.len())
            .filter(|&index| is_fair(&self.list[index]))
            .collect();
        order.sort_by(|&a, &b| self.list[b].size.total_cmp(&self.list[a].size));
        let (mut posts, mut refused, reach) = (
            Vec::new(),
            vec![false; self.list.len()],
            1.3 * grain / mesh.physics.max_speed,
        );
        for index in order {
            if self.list[index].owner.is_some() || refused[index] || posts.len() > MOST_POSTS {
                continue;
            }
            (self.list[index].owner, self.list[index].seconds) =
                (Some(PostId(posts.len() as u16)), 0.0);
            let mut taken = self.claim(&[index], paths, |path, _, seconds| {
                path.is_walk && seconds < reach
            });
            taken.insert(0, (index, None, f32::INFINITY));
            let gained = taken.iter().filter(|was| was.1.is_none());
            if gained.map(|was| self.list[was.0].size).sum::<f32>()
                >= LEAST_GROUND * (grain / FINEST).powi(2)
            {
                posts.push(index);
                continue;
            }
            for (index, owner, seconds) in taken.into_iter().rev() {
                (
                    self.list[index].owner,
                    self.list[index].seconds,
                    refused[index],
                ) = (owner, seconds, true);
            }
        }
        posts
    }
}

struct Path {
    to: usize,
    seconds: f32,
    via: Vec3,
    is_walk: bool,
}

/// A link's time, with what puts a player off it.
fn link_cost(link: &Link, mesh: &Mesh) -> f32 {
    let harm = link.stunt_damage() + mesh.areas[link.to].ground.harm;
    link.seconds
        + link
            .need
            .as_ref()
            .map_or(0.0, |need| need.seconds.min(20.0))
        + harm * 0.15
        + if link.travel.intersects(Travel::EQUIPPED) {
            15.0
        } else {
            0.0
        }
        + if link.is_shaky() {
            4.0
        } else {
            link.stunt().map_or(0.0, |_| 0.4)
        }
}

/// At least one, and none far from the next.
fn points_in(area: &Area, grain: f32) -> Vec<Vec3> {
    let bounds = area.bounds();
    let cells = (bounds.size().truncate() / grain)
        .ceil()
        .clamp(Vec2::ONE, Vec2::splat(24.0));
    let cell = bounds.size().truncate() / cells;
    let middles = (0..cells.element_product() as u32).map(|index| {
        let place = Vec2::new(
            (index % cells.x as u32) as f32,
            (index / cells.x as u32) as f32,
        );
        bounds.min.truncate() + (place + 0.5) * cell
    });
    let points: Vec<Vec3> = middles
        .filter(|&middle| area.nearest(middle).truncate().distance(middle) < 0.5 * grain)
        .map(|middle| area.well_inside(middle, 16.0))
        .collect();
    if points.len() > 1 {
        points
    } else {
        vec![area.centre]
    }
}

pub fn lay_out(mesh: &Mesh) -> (Patches, Vec<Post>) {
    let ground: f32 = mesh
        .areas
        .iter()
        .filter(|area| area.is(Traits::REACHABLE))
        .map(Area::size)
        .sum();
    let mut grain = FINEST.max(0.7 * (ground / MOST_POSTS as f32).sqrt());
    let (mut patches, paths, sites) = loop {
        let mut patches = Patches::cut(mesh, grain);
        let paths = patches.paths(mesh, grain);
        let sites = patches.set_posts(mesh, &paths, grain);
        if sites.len() <= MOST_POSTS {
            break (patches, paths, sites);
        }
        grain *= 1.3;
    };
    // What is left goes first to whoever can walk there, and then to whoever can get there at all.
    for walks_only in [true, false] {
        let owned: Vec<usize> = (0..patches.list.len())
            .filter(|&index| patches.list[index].owner.is_some())
            .collect();
        patches.claim(&owned, &paths, |path, patch, _| {
            if walks_only {
                path.is_walk
            } else {
                patch.owner.is_none()
            }
        });
    }
    patches.sole_owners = mesh.areas.ids().map(|id| patches.sole_owner(id)).collect();
    let mut posts: Vec<Post> = sites
        .iter()
        .map(|&site| post_on(&patches.list[site], mesh))
        .collect();
    for (patch, paths) in patches.list.iter().zip(&paths) {
        for path in paths {
            let beyond = &patches.list[path.to];
            let Some((from, to)) = patch
                .owner
                .zip(beyond.owner)
                .filter(|(from, to)| from != to)
            else {
                continue;
            };
            let straight =
                posts[from.index()].at.distance(posts[to.index()].at) / mesh.physics.max_speed;
            let seconds = patch.seconds + path.seconds + beyond.seconds;
            let seconds = if path.is_walk {
                (STRAIGHTENED * seconds).max(straight)
            } else {
                seconds
            };
            let step = Step {
                to,
                seconds,
                via: path.via,
                is_walk: path.is_walk,
            };
            let steps = &mut posts[from.index()].steps;
            match steps.iter_mut().find(|known| known.to == to) {
                Some(known) if known.seconds > seconds => *known = step,
                Some(_) => {}
                None => steps.push(step),
            }
        }
    }
    (patches, posts)
}

fn post_on(patch: &Patch, mesh: &Mesh) -> Post {
    Post {
        at: patch.at,
        area: patch.area,
        room: RoomId::default(),
        is_firm: is_firm(&mesh.areas[patch.area]),
        traffic: 0.0,
        exposure: 0,
        steps: Vec::new(),
    }
}

/// Whether a player can stand about there.
pub fn is_firm(area: &Area) -> bool {
    let unfit = Traits::CROUCH
        | Traits::WATER
        | Traits::SURFACE
        | Traits::LADDER
        | Traits::TELEPORTER
        | Traits::UPDRAFT
        | Traits::TRAP
        | Traits::PIT
        | Traits::SNAG;
    area.is(Traits::REACHABLE)
        && !area.is(unfit)
        && area.ground.harm == 0.0
        && area.ground.drift == Vec2::ZERO
        && area.ground.needs().next().is_none()
}
