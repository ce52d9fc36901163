//! The places from which a switch can be worked.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_games::physics::{self, JUMP_SPEED, USE_RANGE};
use racc_map::Hull;

use super::draft::Draft;
use crate::mesh::{Action, Area, Spot, Switch, Traits};
use crate::terrain::Poses;

/// With something to spare.
const USE_REACH: f32 = USE_RANGE - 10.0;
const SHOOTING_RANGE: f32 = 700.0;

/// The best point of each area from which a switch can be worked, with a jump if it must be.
pub fn stances(draft: &Draft, switch: &Switch) -> Vec<Spot> {
    let standing = stances_with(draft, switch, 0.0);
    if standing.is_empty() && switch.action != Action::Shoot {
        let height = JUMP_SPEED * JUMP_SPEED / (2.0 * draft.terrain.physics.gravity);
        stances_with(draft, switch, 0.8 * height)
    } else {
        standing
    }
}

/// Those for a player who can get `lift` off the ground.
fn stances_with(draft: &Draft, switch: &Switch, lift: f32) -> Vec<Spot> {
    let (bounds, middle) = (switch.bounds, switch.bounds.centre());
    let reach = match switch.action {
        Action::Touch => 17.0,
        Action::Use => USE_REACH,
        Action::Shoot => SHOOTING_RANGE,
    };
    let (mut in_sight, mut hidden) = (Vec::new(), Vec::new());
    draft.areas.each(
        bounds.reaching(reach, reach + Hull::Standing.height() + lift, reach),
        |id, area| {
            let margin = if switch.action == Action::Touch {
                0.0
            } else {
                6.0
            };
            let at = area.well_inside(middle.truncate(), margin);
            let hull = Hull::of_player(area.is(Traits::CROUCH));
            let top = match lift > 0.0 && !area.is(Traits::CROUCH | Traits::WATER | Traits::LADDER)
            {
                true => {
                    draft
                        .terrain
                        .sweep(hull, at + Vec3::Z, at + Vec3::Z * lift, &Poses::default())
                        .end
                }
                false => at,
            };
            let works = match switch.action {
                Action::Touch => {
                    Bounds::around(hull.centre(top), hull.half_size()).touches(&bounds)
                }
                _ => bounds.distance(hull.centre(top)) <= reach,
            };
            if works && draft.is_reached(id) && !area.is(Traits::TELEPORTER) {
                let spot = Spot { area: id, at };
                if switch.action == Action::Touch || can_see(draft, area, at, bounds) {
                    in_sight.push(spot)
                } else {
                    hidden.push(spot)
                }
            }
        },
    );
    // The game lets a player use what he cannot see, and some maps sink their buttons in the wall.
    if in_sight.is_empty() && switch.action == Action::Use {
        hidden
    } else {
        in_sight
    }
}

fn can_see(draft: &Draft, area: &Area, feet: Vec3, switch: Bounds) -> bool {
    let eyes = physics::eyes(feet, area.is(Traits::CROUCH));
    let sight = draft.terrain.sweep(
        Hull::Point,
        eyes,
        switch.centre(),
        &Poses::default().with(area.ground.needs()),
    );
    switch.distance(sight.end) < 2.0
}
