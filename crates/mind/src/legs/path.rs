//! The way that the legs mean to take, as a line to draw.

use glam::Vec3;
use racc_nav::funnel::first_corner;
use racc_nav::mesh::{Mesh, Way};

use super::{Legs, Phase};
use crate::memory::Layout;

impl Legs {
    /// The corners that are still ahead of `feet`. There are none while no route is followed.
    pub fn path(&self, feet: Vec3, mesh: &Mesh, layout: &Layout) -> Vec<Vec3> {
        let (mut corners, mut portals) = (Vec::new(), Vec::new());
        if self.destination.is_none() || self.phase != Phase::Following {
            return corners;
        }
        let walk = |corners: &mut Vec<Vec3>, portals: &mut Vec<_>, to: Vec3| {
            portals.push((to, to));
            while !portals.is_empty() {
                let from = corners.last().unwrap_or(&feet);
                let (corner, index) = first_corner(from.truncate(), portals);
                corners.push(corner);
                portals.drain(..=index);
            }
        };
        for link in self.route.ahead().map(|id| layout.link(mesh, id)) {
            if let Way::Portal { left, right } = link.way {
                portals.push((left, right));
            } else {
                let (start, end) = link.ends();
                walk(&mut corners, &mut portals, start);
                corners.push(end);
            }
        }
        let last_portal = portals.last().map(|portal| portal.0.midpoint(portal.1));
        if let Some(end) = self.route.end.map(|end| end.spot.at).or(last_portal) {
            walk(&mut corners, &mut portals, end);
        }
        corners.dedup();
        corners
    }
}
