//! Links say nothing of the way across an area, which a drift that cannot be outrun may forbid.

use racc_games::physics::FULL_HEALTH;

use super::BuildError;
use super::cancel::Cancel;
use crate::mesh::{Access, Mesh, Spawn, Traits, Travel};
use crate::routes::{Planner, Traveller};

/// Several times what any real map takes. Past it, pickups are taken on trust.
const MOST_SEARCHES: usize = 4096;

/// The indices of the pickups that links lead to, and that the bots' own search finds no way to.
pub fn swept_past(mesh: &Mesh, spawns: &[Spawn], cancel: Cancel) -> Result<Vec<usize>, BuildError> {
    let mut missed = Vec::new();
    let mut reachable = mesh.areas.iter().filter(|area| area.is(Traits::REACHABLE));
    if !reachable.any(|area| area.ground.drift.length() >= area.pace(&mesh.physics)) {
        return Ok(missed);
    }
    let traveller = Traveller {
        health: FULL_HEALTH,
        equipment: Travel::EQUIPPED,
        obtainable: Travel::EQUIPPED,
        retries_failed_links: true,
        ..Traveller::default()
    };
    let (mut planner, mut searches) = (Planner::new(mesh), 0);
    for (index, pickup) in mesh.pickups.iter().enumerate() {
        let mut starts = spawns.iter().filter_map(|spawn| spawn.spot);
        let has_way = |start| {
            searches += 1;
            searches > MOST_SEARCHES || planner.plan_for(traveller, start, pickup.at).is_some()
        };
        if matches!(pickup.access, Access::Open { .. }) && !starts.any(has_way) {
            missed.push(index);
        }
        cancel.check()?;
    }
    Ok(missed)
}
