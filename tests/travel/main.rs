//! Bots go wherever a player can: one scene for each way of travelling, in our test rooms.

mod doors;
mod equipment;
mod giving_way;
mod harm;
mod hazards;
mod hopping;
mod learning;
mod legs;
mod locks;
mod play;
mod rides;

use racc_games::Physics;
use racc_harness::{EditedMap, Sample, Scene, Stage};
use racc_map::Map;
use racc_nav::build;
use racc_nav::mesh::{Access, Mesh};

/// A room in which bots leave other players alone.
fn peaceful(room: &str) -> Stage {
    racc_libraries::scene(room).set("hold_fire", "on")
}

/// The same, on an edited copy of the room's map.
fn edited(room: &str, map: &EditedMap) -> Stage {
    peaceful(room).setup(|setup| setup.embedded_map("edited.bsp", map.bytes().leak()))
}

fn mesh_of(map: &EditedMap) -> Mesh {
    let map = Map::parse(&map.bytes()).unwrap();
    build(&map, Physics::STOCK, &Default::default()).unwrap()
}

/// Whether the mesh has a way to a pickup that is put at a marker.
fn is_reachable(map: &EditedMap, marker: &str) -> bool {
    let mesh = mesh_of(&map.clone().edit(marker, "classname=item_marker"));
    let pickup = mesh.pickups.iter().find(|it| it.class == "item_marker");
    matches!(pickup.unwrap().access, Access::Open { .. })
}

/// Sends a bot from a room's start to its goal, and fails unless it gets there in time, unhurt.
fn cross(stage: Stage, seconds: f64) -> (Scene, usize) {
    let scene = stage.start();
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", seconds));
    assert!(
        scene.track(bot).iter().all(|sample| sample.health >= 100.0),
        "it was hurt"
    );
    (scene, bot)
}

/// Whether the admin has been told so. One scene expects it, so that a change of wording is noticed.
fn has_given_up_a_way(scene: &Scene) -> bool {
    scene.console().contains(" gives up on the way at ")
}

fn ever(scene: &Scene, player: usize, test: impl Fn(&Sample) -> bool) -> bool {
    scene.track(player).iter().any(test)
}

fn passed(scene: &Scene, player: usize, marker: &str) -> bool {
    ever(scene, player, |sample| {
        sample.origin.distance(scene.marker(marker)) < 100.0
    })
}
