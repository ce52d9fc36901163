//! Why a finding is so, and which entities have to do with it.

use std::collections::VecDeque;

use glam::Vec3;
use racc_nav::mesh::{AreaId, Link, Mesh, Obstacle, Traits, Travel};
use serde::Serialize;

use super::entities::CitedEntities;

/// The classes that hurt a player who is in or at them.
#[rustfmt::skip]
const HARMFUL: [&str; 12] = [
    "trigger_hurt", "env_laser", "env_beam", "env_explosion", "func_door", "func_door_rotating", "func_plat",
    "func_train", "func_tracktrain", "func_rotating", "func_pendulum", "func_water",
];

#[derive(Default, Serialize)]
pub struct Cause {
    pub cause: Option<String>,
    /// The likeliest to need editing comes first.
    pub entities: Vec<usize>,
}

impl Cause {
    fn new(cause: impl Into<String>, entity: Option<usize>) -> Cause {
        Cause {
            cause: Some(cause.into()),
            entities: entity.into_iter().collect(),
        }
    }

    /// What keeps a player from a site, or in it. The obstacle has its own words.
    pub fn of_obstacle(
        obstacle: Obstacle,
        at: Vec3,
        mesh: &Mesh,
        cited: &mut CitedEntities,
    ) -> Cause {
        let entity = match obstacle {
            Obstacle::Mover { model } => cited.with_model(model),
            Obstacle::Harm => cited.nearest(at, 512.0, |class| class == "trigger_hurt"),
            Obstacle::NoFooting => cited.nearest(at, 64.0, |class| class == "trigger_hurt"),
            Obstacle::Drift => cited.nearest(at, 512.0, |class| {
                ["trigger_push", "func_conveyor"].contains(&class)
            }),
            Obstacle::NoWayOut => return Cause::of_trap(at, mesh, cited),
            Obstacle::InSolid | Obstacle::Sunk { .. } => {
                cited.nearest(at, 0.0, |class| class.starts_with("func_"))
            }
            Obstacle::Gap { .. } => None,
        };
        Cause {
            cause: None,
            entities: entity.into_iter().collect(),
        }
    }

    pub fn of_trap(at: Vec3, mesh: &Mesh, cited: &mut CitedEntities) -> Cause {
        let start = mesh
            .areas
            .nearest(at, [32.0, 72.0, 24.0], |area| area.is(Traits::TRAP));
        let Some(way) = start.and_then(|start| way_out(start.area, mesh)) else {
            return Cause::new("no jump, ladder, door or teleporter leads out", None);
        };
        let shut = way.iter().find_map(|link| {
            let need = link
                .need
                .as_ref()
                .filter(|it| it.switch.is_none() && it.stop.index != 0)?;
            Some(mesh.mover(need.stop.mover)).filter(|it| !it.arrives_by_itself(need.stop.index))
        });
        match shut {
            Some(mover) => Cause::new(
                format!("the way out needs {}", mover.lack()),
                cited.with_model(mover.model),
            ),
            None if way
                .iter()
                .any(|link| link.travel.intersects(Travel::EQUIPPED)) =>
            {
                Cause::new("the way out takes a long jump or a gauss gun", None)
            }
            None => Cause::new(
                "the way out costs more health than a player has",
                cited.nearest(at, 512.0, |class| class == "trigger_hurt"),
            ),
        }
    }

    pub fn of_getting_stuck(at: Vec3, cited: &mut CitedEntities) -> Cause {
        let is_physical = |class: &str| {
            class.starts_with("func_") && class != "func_illusionary"
                || ["trigger_push", "trigger_gravity"].contains(&class)
        };
        match cited.nearest(at, 64.0, is_physical) {
            None => Cause::new(
                "players pressed on and did not move, and only the world's own brushes are near",
                None,
            ),
            near => Cause::new(
                "players pressed on and did not move, beside this entity",
                near,
            ),
        }
    }

    /// `from` is where most of them left the ground.
    pub fn of_falls(at: Vec3, from: Vec3, cited: &mut CitedEntities) -> Cause {
        let Vec3 { x, y, z } = from.round() + 0.0;
        Cause::new(
            format!(
                "players came from {x} {y} {z}, {:.0} units higher",
                (from.z - at.z).max(0.0)
            ),
            cited.nearest(from, 64.0, |class| {
                ["trigger_push", "trigger_teleport"].contains(&class)
            }),
        )
    }

    /// `killer` is the commonest word in their obituaries.
    pub fn of_deaths(at: Vec3, killer: &str, cited: &mut CitedEntities) -> Cause {
        let by_name =
            |class: &str| !killer.is_empty() && class != "worldspawn" && class.ends_with(killer);
        let entity = cited
            .nearest(at, 256.0, by_name)
            .or_else(|| cited.nearest(at, 48.0, |class| HARMFUL.contains(&class)));
        match killer {
            "world" | "worldspawn" | "" => {
                Cause::new("most died of a fall, of drowning or in a liquid", entity)
            }
            _ => Cause::new(format!("most were killed by {killer}"), entity),
        }
    }
}

/// The fewest links to ground that is no trap, whether or not they can be taken.
fn way_out(start: AreaId, mesh: &Mesh) -> Option<Vec<&Link>> {
    let (mut came_by, mut open) = (
        vec![None::<&Link>; mesh.areas.len()],
        VecDeque::from([start]),
    );
    while let Some(area) = open.pop_front() {
        if !mesh.areas[area].is(Traits::TRAP) {
            let back =
                std::iter::successors(came_by[area.index()], |link| came_by[link.from.index()]);
            return Some(Vec::from_iter(back).into_iter().rev().collect());
        }
        for (_, link) in mesh.links_from(area) {
            if link.to != start && came_by[link.to.index()].is_none() {
                came_by[link.to.index()] = Some(link);
                open.push_back(link.to);
            }
        }
    }
    None
}
