//! What a bot learns from its own moves and from those that it sees, and what it keeps of that.

use std::fs;

use racc_ffi::{FL_FROZEN, IN_JUMP, IN_MOVELEFT};
use racc_harness::{Scene, our_map};
use racc_libraries::scene;
use tempfile::TempDir;

use crate::{ever, has_given_up_a_way, passed, peaceful};

/// Puts a wall that the mesh knows nothing of across the short corridor.
fn wall_off(scene: &Scene) {
    let wall = scene.spawn("info_target", &[]).unwrap();
    scene.edit(wall, |vars| {
        (vars.solid, vars.mins, vars.maxs) = (
            racc_ffi::SOLID_BBOX,
            [-40.0, -40.0, -36.0],
            [40.0, 40.0, 120.0],
        )
    });
    scene.place(wall, scene.marker("block"));
}

/// At 100 frames a second.
fn seconds_at_the_wall(scene: &Scene, bot: usize) -> f64 {
    let near =
        |sample: &&racc_harness::Sample| sample.origin.distance(scene.marker("block")) < 100.0;
    scene.track(bot).iter().filter(near).count() as f64 / 100.0
}

#[scene]
fn a_way_that_has_become_impossible_is_given_up_logged_and_remembered() {
    let mut scene = peaceful("two_ways").start();
    wall_off(&scene);
    let bot = scene.bot_with("start", "name=Ada");
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", 30.0) && passed(&scene, bot, "detour"));
    assert!(
        (2.0..10.0).contains(&seconds_at_the_wall(&scene, bot)),
        "{} s at the wall",
        seconds_at_the_wall(&scene, bot)
    );
    assert!(has_given_up_a_way(&scene));

    scene = scene.restart();
    for (name, remembers) in [("Ada", true), ("Bob", false)] {
        let bot = scene.bot_with("start", &format!("name={name}"));
        scene.send(bot, "goal");
        assert!(scene.reaches(bot, "goal", 15.0));
        assert_eq!(passed(&scene, bot, "detour"), remembers, "{name}");
        scene.command("racc kick all");
        scene.run(0.5);
    }
}

#[scene]
fn a_shoulder_caught_on_something_unmapped_is_freed_by_a_sidestep() {
    let scene = peaceful("flat").start();
    let post = scene.spawn("info_target", &[]).unwrap();
    let (start, goal) = (scene.marker("start"), scene.marker("goal"));
    let aside = (goal - start).normalize().cross(glam::Vec3::Z);
    scene.edit(post, |vars| {
        (vars.solid, vars.mins, vars.maxs) =
            (racc_ffi::SOLID_BBOX, [-8.0, -8.0, -36.0], [8.0, 8.0, 120.0])
    });
    scene.place(post, start.midpoint(goal) + aside * 16.0);
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    assert!(scene.reaches(bot, "goal", f64::from(start.distance(goal) / 270.0) + 1.4));
    assert!(scene.pressed(bot, IN_MOVELEFT));
}

/// The room with its bridge made of something that the mesh builder does not take for a floor.
fn hidden_bridge() -> (Scene, TempDir) {
    let mut map = fs::read(our_map("rooms_jump")).unwrap();
    let find = |map: &[u8], text: &[u8], from: usize| {
        from + map[from..]
            .windows(text.len())
            .position(|window| window == text)
            .unwrap()
    };
    let class = find(&map, b"\"func_wall\"", 0);
    assert!(find(&map, b"\"targetname\" \"hidden_bridge_span\"", 0).abs_diff(class) < 200);
    map[class..class + 11].copy_from_slice(b"\"info_null\"");
    let model = find(
        &map,
        b"\"model\" \"*",
        map[..class].iter().rposition(|&byte| byte == b'{').unwrap(),
    ) + 9;
    let model = String::from_utf8_lossy(&map[model..find(&map, b"\"", model)]).into_owned();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rooms_jump.bsp");
    fs::write(&path, map).unwrap();
    let scene = peaceful("hidden_bridge")
        .setup(|setup| setup.map(&path))
        .start();
    scene.run(1.0);
    scene.spawn("func_wall", &[("model", &model)]).unwrap();
    (scene, folder)
}

fn copies_the_crossing(scene: &Scene, bot: usize) -> bool {
    scene.put(bot, "start");
    scene.send(bot, "goal");
    scene.run_until(10.0, || scene.is_at(bot, "goal"))
}

fn watch_a_crossing(scene: &Scene, watches: bool) -> usize {
    let bot = scene.bot_with("watch", "name=Ada");
    scene.send(bot, "watch");
    let human = scene.human("start");
    // A bot cannot learn from a player whom it cannot see.
    scene.edit(human, |vars| {
        vars.effects = if watches { 0 } else { racc_ffi::EF_NODRAW }
    });
    scene.look_at(bot, scene.origin(human));
    scene.run(1.0);
    assert!(scene.walk(human, "goal", 0, 8.0) && passed(scene, human, "bridge"));
    scene.run(0.5);
    scene.kick(human);
    bot
}

#[scene]
fn a_move_that_the_mesh_lacks_is_learnt_by_watching_a_human() {
    for watches in [false, true] {
        let (scene, _map) = hidden_bridge();
        let bot = watch_a_crossing(&scene, watches);
        assert_eq!(copies_the_crossing(&scene, bot), watches);
    }
}

#[scene]
fn a_watched_jump_is_made_where_the_human_made_it() {
    let (scene, _map) = hidden_bridge();
    let (bot, human) = (scene.bot("watch"), scene.human("start"));
    scene.send(bot, "watch");
    scene.look_at(bot, scene.origin(human));
    scene.run(1.0);
    assert!(scene.walk(human, "bridge", 0, 8.0) && scene.walk(human, "goal", IN_JUMP, 8.0));
    scene.run(0.5);
    let takeoff = |player| {
        scene
            .track(player)
            .iter()
            .find(|sample| sample.velocity.z > 200.0)
            .map(|sample| sample.origin)
    };
    let his = takeoff(human).unwrap();
    scene.kick(human);
    assert!(copies_the_crossing(&scene, bot));
    assert!(
        takeoff(bot).is_some_and(|its| its.distance(his) < 32.0),
        "{:?} for {his}",
        takeoff(bot)
    );
}

#[scene]
fn a_watched_move_survives_a_map_change() {
    let (scene, _map) = hidden_bridge();
    watch_a_crossing(&scene, true);
    let bridge = scene.model(scene.find("func_wall")[0]);
    scene.change_level();
    assert!(scene.run_until(10.0, || {
        scene.player("Ada").is_some_and(|bot| scene.is_alive(bot))
    }));
    scene.spawn("func_wall", &[("model", &bridge)]).unwrap();
    assert!(copies_the_crossing(&scene, scene.player("Ada").unwrap()));
}

fn seconds_through_the_maze(scene: &Scene, options: &str) -> f64 {
    let bot = scene.bot_with("start", options);
    // The straight way to this cell leads into a dead end.
    let goal = scene.marker("goal") - glam::Vec3::X * 320.0;
    let began = scene.time();
    scene.command(&format!(
        "racc goto {} {} {} {}",
        scene.name(bot),
        goal.x,
        goal.y,
        goal.z
    ));
    assert!(scene.run_until(90.0, || scene.origin(bot).distance(goal) < 32.0));
    let seconds = scene.time() - began;
    scene.command("racc kick all");
    scene.run(0.5);
    seconds
}

#[scene]
fn a_newcomer_has_to_find_its_way_once_and_knows_it_after_a_restart() {
    let mut scene = peaceful("maze").start();
    let veteran = seconds_through_the_maze(&scene, "name=Old");
    let mut tries = Vec::new();
    for _ in 0..4 {
        tries.push(seconds_through_the_maze(
            &scene,
            "name=New knowledge=newcomer",
        ));
        scene = scene.restart();
    }
    // With luck it passes the dead end the first time, and tries it for a short cut the next.
    assert!(
        tries[0].max(tries[1]) > 1.3 * veteran && tries[3] < 1.15 * veteran,
        "{veteran} {tries:?}"
    );
}

#[scene]
fn a_newcomer_left_alone_explores() {
    let scene = peaceful("maze").set("knowledge", "newcomer").start();
    let bot = scene.bot("start");
    scene.run(90.0);
    let cell = |sample: &racc_harness::Sample| {
        ((sample.origin - scene.marker("start")) / 160.0)
            .to_array()
            .map(|cells| cells.round() as i32)
    };
    let visited: std::collections::BTreeSet<_> = scene.track(bot).iter().map(cell).collect();
    assert!(
        visited.len() >= 22,
        "{} of the maze's 30 cells",
        visited.len()
    );
}

#[scene]
fn by_instinct_a_bot_follows_the_longest_view_round_a_corner() {
    let scene = peaceful("corner").set("instinct", "on").start();
    let bot = scene.bot("start");
    assert!(
        scene.run_until(10.0, || scene.origin(bot).distance(scene.marker("goal"))
            < 100.0)
    );
}

#[scene]
fn by_instinct_a_bot_glances_into_side_openings_as_it_walks() {
    let scene = peaceful("maze").set("instinct", "on").start();
    let bot = scene.bot("start");
    scene.run(30.0);
    let looks_aside = |sample: &racc_harness::Sample| {
        let facing = glam::Vec2::from_angle(sample.view.y.to_radians());
        sample.velocity.length() > 240.0 && facing.angle_to(sample.velocity.truncate()).abs() > 0.9
    };
    assert!(ever(&scene, bot, looks_aside));
    assert!(ever(&scene, bot, |sample| sample
        .origin
        .distance(scene.marker("start"))
        > 500.0));
}

#[test]
fn the_mesh_is_cached_and_a_spoilt_cache_is_rebuilt() {
    let mut scene = peaceful("flat").start();
    let status = |scene: &Scene| {
        scene.run(1.0);
        scene.command("racc status")
    };
    assert!(status(&scene).contains("mesh built in"));
    scene = scene.restart();
    assert!(status(&scene).contains("read from the cache"));
    scene.set_cvar("sv_gravity", 400);
    scene.run(1.0);
    assert!(status(&scene).contains("mesh built in"));
    scene = scene.restart();
    assert!(status(&scene).contains("mesh built in"));
    scene.change_level();
    assert!(status(&scene).contains("read from the cache"));
    let cache = scene
        .game_dir()
        .join("addons/racc/data/cache/rooms_walk.mesh");
    let whole = fs::read(&cache).unwrap();
    fs::write(&cache, &whole[..whole.len() / 2]).unwrap();
    scene.change_level();
    assert!(status(&scene).contains("mesh built in"));
}

#[scene]
fn by_instinct_a_bot_that_is_sent_somewhere_in_sight_goes_there_and_waits() {
    let (scene, bot) = crate::cross(peaceful("flat").set("instinct", "on"), 8.0);
    scene.run(2.0);
    let rested = scene.origin(bot);
    scene.run(20.0);
    assert!(scene.is_at(bot, "goal") && scene.origin(bot) == rested);
}

#[scene]
fn an_order_that_cannot_be_obeyed_is_logged_once() {
    let scene = peaceful("sealed").start();
    let bot = scene.bot("start");
    scene.send(bot, "goal");
    scene.run(10.0);
    assert_eq!(scene.console().matches("knows no way to").count(), 1);
}

#[scene]
fn a_bot_that_is_held_still_waits_and_blames_nothing() {
    for by_the_server in [true, false] {
        let scene = peaceful("corner").start();
        let bot = scene.bot("start");
        let hold = |held: bool| match by_the_server {
            true => scene.set_cvar("sv_maxspeed", if held { 0 } else { 270 }),
            false => scene.edit(bot, |vars| {
                vars.flags = vars.flags & !FL_FROZEN | if held { FL_FROZEN } else { 0 }
            }),
        };
        hold(true);
        scene.send(bot, "goal");
        assert!(!scene.run_until(20.0, || !scene.is_alive(bot) || scene.is_at(bot, "goal")));
        hold(false);
        assert!(scene.reaches(bot, "goal", 8.0) && !has_given_up_a_way(&scene));
    }
}
