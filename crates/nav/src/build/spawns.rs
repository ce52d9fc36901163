//! Finds where players appear, and whether they can move off from there.

use glam::Vec3;
use racc_games::physics::TUCK;
use racc_map::{Entity, Hull, Map};

use super::BuildError;
use super::draft::Draft;
use crate::mesh::{Obstacle, Spawn};
use crate::terrain::{Poses, Terrain};

const DEATHMATCH: &str = "info_player_deathmatch";
/// Adrenaline Gamer takes all of these in capture the flag, and Opposing Force the last.
const TEAM: [&str; 7] = [
    "info_player_team1",
    "info_player_team2",
    "ctf_bluespawn",
    "ctf_redspawn",
    "info_player_ctf_blue",
    "info_player_ctf_red",
    "info_ctfspawn",
];
/// The game puts a player's middle one unit over the entity.
const FEET_BELOW: f32 = 35.0;

/// Also starts the draft's flood from each.
pub fn find(draft: &mut Draft) -> Result<Vec<Spawn>, BuildError> {
    let spawns = points(draft.terrain.map).map(|entity| {
        let feet = entity.origin() - Vec3::Z * FEET_BELOW;
        let landing = can_get_free(draft.terrain, feet)
            .then(|| draft.put_down(feet, 1.0))
            .flatten();
        landing.inspect(|&(spot, gravity)| draft.reach(spot.area, gravity));
        draft.check().map(|()| Spawn {
            origin: entity.origin(),
            spot: landing.map(|landing| landing.0),
            obstacle: stuck(draft.terrain, feet)
                .or(landing.is_none().then_some(Obstacle::NoFooting)),
        })
    });
    spawns.collect()
}

/// Those of every mode, since one mesh serves them all. A deathmatch on a map that has no spawn
/// point for it puts everybody at the first `info_player_start`.
fn points(map: &Map) -> impl Iterator<Item = &Entity> {
    let present = || map.entities.iter().filter(|entity| entity.in_deathmatch());
    let start = present()
        .find(|entity| entity.class() == "info_player_start")
        .filter(|_| !present().any(|entity| entity.class() == DEATHMATCH));
    present()
        .filter(|entity| entity.class() == DEATHMATCH || TEAM.contains(&entity.class()))
        .chain(start)
}

/// Most games let a stuck player duck, which draws up his feet, and nudge him a little.
fn can_get_free(terrain: &Terrain, feet: Vec3) -> bool {
    let aside = [0.0, -2.0, 2.0];
    let mut nudges = [0.125, 6.0].into_iter().flat_map(|z| {
        aside
            .into_iter()
            .flat_map(move |y| aside.map(|x| Vec3::new(x, y, z + TUCK)))
    });
    nudges.any(|nudge| terrain.fits(Hull::Ducked, feet + nudge, &Poses::default()))
}

/// A player appears standing, and cannot walk while any of him is in solid.
fn stuck(terrain: &Terrain, feet: Vec3) -> Option<Obstacle> {
    let fits = |lift: &u8| {
        let lifted = feet + Vec3::Z * (f32::from(*lift) + 0.125);
        terrain.fits(Hull::Standing, lifted, &Poses::default())
    };
    match (0..=72).find(fits) {
        Some(0) => None,
        Some(depth) => Some(Obstacle::Sunk { depth }),
        None => Some(Obstacle::InSolid),
    }
}
