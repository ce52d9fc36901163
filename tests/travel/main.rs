//! Bots go wherever a player can: one scene for each way of travelling, in our test rooms.

mod doors;
mod hazards;
mod learning;
mod legs;
mod manners;
mod play;
mod rides;

use racc_harness::{Sample, Scene, Stage};

/// A room in which bots leave other players alone.
fn peaceful(room: &str) -> Stage {
    racc_libraries::scene(room).set("hold_fire", "on")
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

fn ever(scene: &Scene, player: usize, test: impl Fn(&Sample) -> bool) -> bool {
    scene.track(player).iter().any(test)
}

fn passed(scene: &Scene, player: usize, marker: &str) -> bool {
    ever(scene, player, |sample| {
        sample.origin.distance(scene.marker(marker)) < 100.0
    })
}
