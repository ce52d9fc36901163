//! A player's body as lines see it: a few boxes that turn with the player's yaw.
//!
//! They are fitted to the recorded outlines of an idle player at `sv_clienttrace 3.5`.

use glam::Vec3;
use racc_ffi::*;

use crate::BspTrace;
use crate::border::EngineEdict;
use crate::bsp::{Placement, Retreat, Tree, box_nodes};
use crate::geometry::Extents;

/// A hit group, and two corners as forward, left and up from the origin.
type Part = (i32, [f32; 3], [f32; 3]);

const STANDING: &[Part] = &[
    (HITGROUP_HEAD, [-2.0, -8.0, 28.5], [10.0, 4.0, 38.0]),
    (HITGROUP_CHEST, [-12.0, -10.0, 14.0], [0.0, 8.0, 30.0]),
    (HITGROUP_STOMACH, [-9.5, -8.0, -2.0], [8.0, 8.0, 14.0]),
    (HITGROUP_LEFTARM, [0.0, -10.0, 12.0], [17.5, 14.0, 28.5]),
    // The hands, where the recorded shots from the front stopped.
    (HITGROUP_LEFTARM, [12.0, -5.0, 10.0], [22.0, 8.0, 20.0]),
    (HITGROUP_RIGHTARM, [-8.0, -14.0, 12.0], [12.0, -10.0, 28.5]),
    (HITGROUP_LEFTLEG, [-6.0, 0.0, -36.0], [6.0, 8.0, -2.0]),
    (HITGROUP_RIGHTLEG, [-6.0, -8.0, -36.0], [6.0, 0.0, -2.0]),
];

/// The head is above the player's box, where level lines do not look.
const DUCKED: &[Part] = &[
    (HITGROUP_HEAD, [2.0, -8.0, 21.0], [14.0, 4.0, 31.0]),
    (HITGROUP_CHEST, [-2.0, -10.0, 10.0], [6.0, 10.0, 26.0]),
    (HITGROUP_STOMACH, [-10.0, -8.0, -2.0], [-2.0, 8.0, 18.0]),
    (HITGROUP_LEFTARM, [6.0, -6.0, 8.0], [18.0, 15.5, 20.0]),
    (HITGROUP_RIGHTARM, [-2.0, -15.5, 8.0], [16.0, -6.0, 20.0]),
    (HITGROUP_LEFTLEG, [-6.0, 0.0, -18.0], [18.0, 13.5, 8.0]),
    (HITGROUP_RIGHTLEG, [-8.0, -13.5, -18.0], [14.0, 0.0, 8.0]),
];

pub fn trace(player: EngineEdict, from: Vec3, to: Vec3) -> BspTrace {
    let placement = Placement::new(player.origin(), Vec3::Y * player.angles().y);
    let mut nearest = BspTrace {
        in_open: true,
        ..BspTrace::unhindered(to)
    };
    for &(hit_group, min, max) in if player.has(FL_DUCKING) {
        DUCKED
    } else {
        STANDING
    } {
        let nodes = box_nodes(Extents::new(min, max));
        nearest.merge(BspTrace {
            hit_group,
            ..Tree::new(&nodes, 0).trace(&placement, from, to, Retreat::SERVER)
        });
    }
    nearest
}
