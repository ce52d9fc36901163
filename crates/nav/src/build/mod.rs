//! Builds the mesh from a map, in stages with plain data between them.

mod borders;
mod cancel;
mod draft;
mod drifts;
mod faces;
mod floors;
mod harm;
mod hinted;
mod ladders;
mod leaps;
mod polygon;
mod portals;
mod reach;
mod rides;
mod spawns;
mod stances;
mod switch_ways;
mod switches;
mod trial_runs;
mod trigger_links;

use std::sync::atomic::AtomicBool;

use racc_games::Physics;
use racc_map::Map;

use crate::Hints;
use crate::mesh::{Access, Area, AreaId, Areas, Mesh};
use crate::terrain::Terrain;
use cancel::Cancel;
use draft::Draft;

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("is too intricate to work out routes for: it takes over {most} {what}")]
    TooIntricate { what: &'static str, most: usize },
    #[error("is too intricate to work out routes for: it takes over {0} seconds")]
    TooSlow(u64),
    #[error("has no floor to stand on")]
    NoFloor,
    #[error("was left before its routes were ready")]
    Cancelled,
}

/// `cancel` lets another thread end the work early.
pub fn build(map: &Map, physics: Physics, cancel: &AtomicBool) -> Result<Mesh, BuildError> {
    build_with(map, &Hints::default(), physics, cancel)
}

pub fn build_with(
    map: &Map,
    hints: &Hints,
    physics: Physics,
    cancel: &AtomicBool,
) -> Result<Mesh, BuildError> {
    let cancel = Cancel::new(cancel);
    let terrain = Terrain::new(map, physics.workable());
    let floors = floors::find(&terrain, &faces::FaceFinder::new(&map.hulls, cancel))?;
    let (deadly, mut areas): (Vec<_>, _) =
        floors.into_iter().partition(|area| area.ground.is_deadly());
    areas.extend(ladders::holds(&terrain, cancel)?);
    if deadly.is_empty() {
        return connect(&terrain, areas, hints, cancel);
    }
    // Deadly ground is only worth having where it leads to a pickup that cannot be had otherwise.
    let safe = connect(&terrain, areas.clone(), hints, cancel)?;
    let wanted = harm::near_barred_pickups(deadly, &safe, cancel)?;
    if wanted.is_empty() {
        return Ok(safe);
    }
    areas.extend(wanted);
    let reachable = |mesh: &Mesh| {
        mesh.pickups
            .iter()
            .filter(|it| matches!(it.access, Access::Open { .. }))
            .count()
    };
    match connect(&terrain, areas, hints, cancel) {
        Ok(wider) if reachable(&wider) > reachable(&safe) => Ok(wider),
        Err(BuildError::Cancelled) => Err(BuildError::Cancelled),
        _ => Ok(safe),
    }
}

/// Makes a mesh of some areas.
fn connect<'t>(
    terrain: &'t Terrain,
    mut areas: Vec<Area>,
    hints: &Hints,
    cancel: Cancel<'t>,
) -> Result<Mesh, BuildError> {
    let landmarks = hinted::block(&mut areas, hints, cancel)?;
    cancel.check_areas(areas.len())?;
    if areas.is_empty() {
        return Err(BuildError::NoFloor);
    }
    let mut areas = Areas::new(areas);
    let borders = borders::find(terrain, &mut areas, cancel)?;
    let mut draft = Draft::new(terrain, areas, landmarks, cancel);
    portals::link(&mut draft, &borders)?;
    rides::link(&mut draft)?;
    let spawns = spawns::find(&mut draft)?;
    hinted::link_and_mark(&mut draft, hints);
    explore(&mut draft, &leaps::Ledges::new(borders.ledges))?;
    switches::assign(&mut draft)?;
    reach::finish(draft, spawns)
}

/// Proposes and tries one group of moves from an area.
type Stage<'a> = &'a mut dyn FnMut(&mut Draft, AreaId);

/// Spreads from the spawn points. A harder kind of move is only tried from an area once every
/// easier kind has been tried everywhere, so that it is known which of them save time.
fn explore(draft: &mut Draft, ledges: &leaps::Ledges) -> Result<(), BuildError> {
    let mut tried = trigger_links::Tried::default();
    let stages: &mut [Stage] = &mut [
        &mut |draft, area| {
            ladders::link(draft, area);
            rides::teleport(draft, area);
            ledges.drop_from(draft, area);
            ledges.climb_from(draft, area);
        },
        &mut leaps::swim_from,
        &mut |draft, area| trigger_links::link(draft, area, &mut tried),
        &mut |draft, area| ledges.leap_from(draft, area, false),
        &mut |draft, area| ledges.leap_from(draft, area, true),
        &mut |draft, area| ledges.gauss_jump_from(draft, area),
    ];
    let mut done = vec![0; stages.len()];
    let mut spread = |draft: &mut Draft| {
        while let Some(stage) = done.iter().position(|&done| done < draft.reached.len()) {
            stages[stage](draft, draft.reached[done[stage]]);
            draft.check()?;
            done[stage] += 1;
        }
        Ok(())
    };
    spread(draft)?;
    for spot in harm::deadly_footings(draft)? {
        ledges.plunge_to(draft, spot);
        draft.check()?;
    }
    spread(draft)
}
