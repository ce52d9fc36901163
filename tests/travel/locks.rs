//! Locks of several switches, some of which stay on only for a while.

use racc_ffi::IN_USE;
use racc_harness::{EditedMap, our_map};
use racc_libraries::scene;
use racc_map::Map;

use crate::{cross, edited, is_reachable};

/// The room's own button is 450 units from its door. Others are moved in from other rooms: one to
/// beside the door, and one to half way.
fn with_buttons(waits: &[i32]) -> EditedMap {
    let places = [
        ("*10", "0 0 0"),
        ("*5", "-1792 512 0"),
        ("*8", "576 -200 0"),
    ];
    let buttons = places.iter().zip(waits);
    buttons.fold(
        EditedMap::new("rooms_doors"),
        |map, ((model, origin), wait)| {
            map.edit(
                model,
                &format!("origin={origin}; wait={wait}; target=door_locked_master"),
            )
        },
    )
}

/// The lock opens the door, where otherwise it only lets it be opened.
fn opening(map: EditedMap) -> EditedMap {
    map.edit("*9", "master=; targetname=gate")
        .edit("multisource", "target=gate")
}

#[scene]
fn the_buttons_of_a_lock_are_pressed_in_an_order_that_keeps_all_on() {
    for waits in [&[6, 3][..], &[3, 12], &[8, 2, 5], &[-1, 2, 4]] {
        for map in [with_buttons(waits), opening(with_buttons(waits))] {
            assert!(is_reachable(&map, "door_locked.goal"), "{waits:?}");
            cross(edited("door_locked", &map), 16.0);
        }
    }
}

#[test]
fn buttons_that_come_out_too_soon_open_nothing() {
    let map = with_buttons(&[1, 1]);
    assert!(!is_reachable(&map, "door_locked.goal"));
    assert!(!is_reachable(&opening(map), "door_locked.goal"));
}

#[scene]
fn a_bot_that_is_held_up_between_two_buttons_begins_again() {
    let scene = edited("door_locked", &with_buttons(&[5, 6])).start();
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    assert!(scene.run_until(8.0, || scene.pressed(bot, IN_USE)));
    scene.run(0.3);
    scene.send(bot, "start");
    scene.run(4.0);
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 20.0));
}

#[scene]
fn a_button_that_is_locked_itself_is_unlocked_first() {
    let map = EditedMap::new("rooms_doors")
        .edit("*9", "master=; targetname=gate")
        .edit(
            "*5",
            "origin=-1792 512 0; target=gate; master=door_locked_master",
        );
    cross(edited("door_locked", &map), 12.0);
    let keyless = map.edit("*10", "origin=0 0 2000");
    assert!(!is_reachable(&keyless, "door_locked.goal"));
}

#[scene]
fn one_press_serves_for_all_the_doors_that_it_opens() {
    // Four doors from other rooms, side by side across the room behind the first.
    let row = [
        ("*1", "96 416"),
        ("*3", "-1696 480"),
        ("*4", "-2592 544"),
        ("*13", "-2520 160"),
    ];
    let map = row
        .iter()
        .fold(EditedMap::new("rooms_doors"), |map, (model, at)| {
            map.edit(
                model,
                &format!("origin={at} 0; targetname=door_remote_door; spawnflags=; wait=10"),
            )
        });
    let (scene, bot) = cross(edited("door_remote", &map), 9.0);
    let track = scene.track(bot);
    let presses = track.chunk_by(|a, b| a.buttons & IN_USE == b.buttons & IN_USE);
    assert_eq!(
        presses.filter(|run| run[0].buttons & IN_USE != 0).count(),
        1
    );
}

#[scene]
fn a_locked_teleporter_has_to_be_entered_while_its_buttons_are_on() {
    // Buttons from two lifts, on the wall behind the start, which is 200 units from the teleporter.
    let with_wait = |wait: f32| {
        let keys = format!("target=lock; wait={wait}");
        EditedMap::new("rooms_rides")
            .with("multisource", "targetname=lock")
            .edit("trigger_teleport", "master=lock")
            .edit("*7", &format!("origin=-1600 850 0; {keys}"))
            .edit("*8", &format!("origin=-1724 950 -192; {keys}"))
    };
    cross(edited("teleport", &with_wait(4.0)), 8.0);
    assert!(!is_reachable(&with_wait(1.2), "teleport.goal"));
}

#[scene]
fn a_teleporter_that_a_trigger_in_it_unlocks_for_a_moment_is_as_good_as_open() {
    let teleporter = Map::read(&our_map("rooms_rides"))
        .unwrap()
        .entities
        .into_iter()
        .find(|it| it.class() == "trigger_teleport");
    let model = teleporter.as_ref().and_then(|it| it.text("model")).unwrap();
    let map = EditedMap::new("rooms_rides")
        .with("multisource", "targetname=lock")
        .edit("trigger_teleport", "master=lock")
        .with("multi_manager", "targetname=pulse; lock=0; lock#1=0.05");
    assert!(!is_reachable(&map, "teleport.goal"));
    let map = map.with(
        "trigger_multiple",
        &format!("model={model}; origin=0 0 -8; target=pulse; wait=0.5"),
    );
    assert!(is_reachable(&map, "teleport.goal"));
    cross(edited("teleport", &map), 8.0);
}
