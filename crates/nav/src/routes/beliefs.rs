//! What a traveller believes of a map beyond its mesh, as far as that bears on a route.

use glam::Vec3;

use crate::geography::PostId;
use crate::mesh::{AreaId, Drive, Link, LinkId, Mesh, MoverStop};

/// What has come of a traveller's tries at a link.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkBelief {
    /// The seconds that its past adds to its cost.
    pub doubt: f32,
    pub failures: f32,
    /// It has been done, or seen done.
    pub is_proven: bool,
    pub is_given_up: bool,
    /// It is shut for now.
    pub is_barred: bool,
}

/// The defaults are those of someone who knows the map, and has only just joined.
pub trait RouteBeliefs {
    /// The mesh's links out of an area, and any that the traveller has learnt.
    fn links_from<'a>(
        &'a self,
        mesh: &'a Mesh,
        area: AreaId,
    ) -> impl Iterator<Item = (LinkId, &'a Link)> {
        mesh.links_from(area)
    }

    fn knows(&self, _area: AreaId) -> bool {
        true
    }

    /// Whether it knows enough of the map to picture the ways across it.
    fn knows_most(&self) -> bool {
        true
    }

    fn of_link(&self, _link: LinkId) -> LinkBelief {
        LinkBelief::default()
    }

    /// Whether a mine's beam lies across a walk.
    fn is_mined(&self, _from: Vec3, _to: Vec3) -> bool {
        false
    }

    /// What each second about a post costs, for the deaths there.
    fn dread(&self, _post: PostId) -> f32 {
        0.0
    }

    /// The wait for a mover, `eta` seconds from now. `None` if it has to be sent for.
    fn wait_for(&self, mesh: &Mesh, stop: MoverStop, _eta: f32) -> Option<f32> {
        let mover = mesh.mover(stop.mover);
        match mover.drive {
            Drive::Cycles { .. } => Some(mover.round_trip() / 2.0),
            _ => (stop.index == 0).then_some(0.0),
        }
    }
}

/// Someone who knows the map, and has seen nothing happen on it.
pub(super) struct JustJoined;

impl RouteBeliefs for JustJoined {}
