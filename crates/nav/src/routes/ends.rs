//! Where a route to a point may end.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::{Bounds, across};

use crate::mesh::{Mesh, Pickup, Spot, Traits};

/// One of the places at which a route may end.
#[derive(Clone, Copy, Debug)]
pub struct RouteEnd {
    pub spot: Spot,
    /// Added to the cost of ending here.
    pub handicap: f32,
    /// What is sought is overhead.
    pub jump: bool,
}

pub(super) const MOST_ENDS: usize = 12;

/// No two are in one area.
pub type RouteEnds = ArrayVec<RouteEnd, MOST_ENDS>;

/// The places from which a player is at a point, or as near to it as he can get.
pub fn ends_for(mesh: &Mesh, point: Vec3) -> RouteEnds {
    let mut ends = RouteEnds::new();
    let mut offer = |end: RouteEnd| {
        let place = ends.partition_point(|other| other.handicap <= end.handicap);
        if place < ends.capacity() {
            ends.truncate(ends.capacity() - 1);
            ends.insert(place, end);
        }
    };
    let mut any_reachable = false;
    mesh.areas
        .each_within_reach(point, Pickup::REACHES[0], |spot, jump| {
            let area = &mesh.areas[spot.area];
            let offset = point - spot.at;
            let handicap = offset.truncate().length() / 40.0
                + (offset.z - 18.0).abs() / 100.0
                + if jump { 3.0 } else { 0.0 };
            let handicap = handicap
                + if offset.truncate().abs().max_element() > Pickup::REACHES[1] {
                    20.0
                } else {
                    0.0
                };
            any_reachable |= area.is(Traits::REACHABLE);
            offer(RouteEnd {
                spot,
                handicap: handicap + if area.is(Traits::REACHABLE) { 0.0 } else { 5.0 },
                jump,
            });
        });
    if !any_reachable {
        // The nearest ground will have to do.
        mesh.areas.each(
            Bounds::from(point).reaching(160.0, 110.0, 120.0),
            |id, area| {
                let at = area.nearest(point.truncate());
                if area.is(Traits::REACHABLE) && across(at, point) < 160.0 {
                    offer(RouteEnd {
                        spot: Spot { area: id, at },
                        handicap: 10.0 + at.distance(point) / 8.0,
                        jump: false,
                    });
                }
            },
        );
    }
    ends
}
