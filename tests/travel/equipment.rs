//! Equipment that a map hands out, where none lies about.

use racc_games::Physics;
use racc_harness::{EditedMap, test_data};
use racc_libraries::scene;
use racc_map::Map;
use racc_nav::build;
use racc_nav::mesh::{Access, Link, Travel};

use crate::{edited, is_reachable, mesh_of};

fn bare() -> EditedMap {
    EditedMap::new("rooms_jump")
        .without("item_longjump")
        .without("weapon_gauss")
}

fn with_kit(keys: &str) -> EditedMap {
    bare().with(
        "game_player_equip",
        &format!("item_longjump=1; weapon_gauss#1=1; {keys}"),
    )
}

/// Whether the mesh counts on the long jump, and on the gauss gun.
fn counted(map: &EditedMap) -> [bool; 2] {
    let ledge = is_reachable(map, "gauss_jump.goal");
    let has_link = |link: &Link| link.travel.contains(Travel::LONG_JUMP);
    [
        mesh_of(map).links.iter().any(has_link) && is_reachable(map, "long_jump.goal"),
        ledge,
    ]
}

#[test]
fn a_kit_counts_if_the_game_gives_it_to_a_player_who_spawns() {
    assert_eq!(counted(&bare()), [false; 2]);
    assert_eq!(counted(&with_kit("origin=0 0 0")), [true; 2]);
    assert_eq!(
        counted(&with_kit("spawnflags=1; targetname=game_playerspawn")),
        [true; 2]
    );
    let unused = with_kit("spawnflags=1; targetname=kit");
    assert_eq!(counted(&unused), [false; 2]);
    let managed = unused
        .clone()
        .with("multi_manager", "targetname=game_playerspawn; kit=0.5");
    assert_eq!(counted(&managed), [true; 2]);
    let relayed = unused.with("trigger_relay", "targetname=game_playerspawn; target=kit");
    assert_eq!(counted(&relayed), [false; 2]);
    let locked = with_kit("master=lock")
        .with("multisource", "targetname=lock")
        .with("trigger_relay", "target=lock");
    assert_eq!(counted(&locked), [false; 2]);
}

#[test]
fn a_strip_takes_the_weapons_that_were_given_before_it() {
    let strip = |map: EditedMap| map.with("player_weaponstrip", "targetname=game_playerspawn");
    assert_eq!(counted(&strip(with_kit("origin=0 0 0"))), [true, false]);
    let after = strip(bare()).with(
        "game_player_equip",
        "weapon_gauss=1; targetname=game_playerspawn",
    );
    assert!(is_reachable(&after, "gauss_jump.goal"));
}

#[scene]
fn a_bot_that_is_sent_over_a_wide_gap_goes_to_the_button_that_gives_the_long_jump() {
    // The span of another room's bridge, as a button overhead.
    let keys = "classname=func_button; spawnflags=1; target=kit; origin=400 -1088 88";
    let map = bare()
        .with(
            "game_player_equip",
            "item_longjump=1; spawnflags=1; targetname=kit",
        )
        .edit("hidden_bridge_span", keys);
    assert!(is_reachable(&map, "long_jump.goal"));
    let scene = edited("long_jump", &map).start();
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 8.0));
    assert!(scene.reaches(bot, "goal", 12.0));
}

#[test]
fn everything_on_a_map_that_is_played_with_its_kit_is_reachable() {
    let Some(data) = test_data() else { return };
    let map = Map::read(&data.join("maps/hard/boot.bsp")).unwrap();
    let mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
    let open = (mesh.pickups.iter()).filter(|it| matches!(it.access, Access::Open { .. }));
    assert_eq!(open.count(), 36);
    assert!(mesh.spawns.iter().all(|spawn| spawn.obstacle.is_none()));
}
