//! The module for AMX Mod X. It takes the first RACC in its process, so each test has a process of its own.

use glam::Vec3;
use racc_ffi::amxx::cell;
use racc_ffi::api::*;
use racc_harness::{Mode, Server, our_map};
use racc_libraries::{scene, setup};

use crate::amxx_host::{HOST, Plugin, heard};
use crate::support::{EXACT_HEAP, MAP, alone, assert_says, heap_bytes, joined};

const INCLUDE: &str = include_str!("../../amxx/racc.inc");

fn point(cells: &[cell]) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| f32::from_bits(cells[axis] as u32)))
}

/// Each with its number of parameters.
fn declared(kind: &str) -> Vec<(String, usize)> {
    let declaration = |line: &str| {
        let (start, parameters) = line.strip_prefix(kind)?.split_once('(')?;
        let count = parameters.split(',').filter(|it| *it != ");").count();
        Some((start.rsplit([' ', ':']).next()?.into(), count))
    };
    INCLUDE.lines().filter_map(declaration).collect()
}

fn ready(mode: Mode) -> Server {
    let server = setup(mode)
        .map(our_map(MAP))
        .command("racc set wait_for_mesh on")
        .start()
        .unwrap();
    server.run(0.3);
    server
}

#[test]
fn the_include_declares_what_the_module_has_with_the_numbers_of_the_c_header() {
    if !alone(&[]) {
        return;
    }
    Plugin::start();
    assert_says(&heard().concat(), "RACC's library is not loaded");
    let mut natives =
        HOST.with_borrow(|host| Vec::from_iter(host.natives.iter().map(|it| it.0.clone())));
    let mut expected = Vec::from_iter(declared("native").into_iter().map(|it| it.0));
    [&mut natives, &mut expected]
        .into_iter()
        .for_each(|names| names.sort());
    assert_eq!(natives, expected);
    assert_eq!(
        HOST.with_borrow(|host| host.forwards.clone()),
        declared("forward")
    );

    let constants = include_str!("../../ffi/racc.h")
        .lines()
        .filter_map(|it| it.strip_prefix("#define RACC_")?.split_once(' '));
    let shared = constants.filter(|it| {
        ["PATH_", "LEG_", "AREA_", "FROM_", "LEVEL_"]
            .iter()
            .any(|kind| it.0.starts_with(kind))
    });
    let include = INCLUDE.replace("(1 << 0)", "1");
    let lines = Vec::from_iter(
        include
            .lines()
            .filter_map(|it| it.strip_prefix("\tRACC_")?.split([',', '/']).next())
            .map(str::trim),
    );
    assert_eq!(
        lines,
        Vec::from_iter(shared.map(|(name, value)| format!("{name} = {value}")))
    );

    let cells = |name: &str| {
        let fields = INCLUDE
            .split_once(&format!("enum {name}\n{{\n"))
            .unwrap()
            .1
            .split_once('}')
            .unwrap()
            .0;
        4 * (fields.lines().count() + 2 * fields.matches("[3]").count())
    };
    assert_eq!(
        ["RaccAreaInfo", "RaccSpot", "RaccKills", "RaccActivity"].map(cells),
        [
            size_of::<racc_area_info>(),
            size_of::<racc_spot>(),
            size_of::<racc_kills>(),
            size_of::<racc_activity>()
        ]
    );
}

#[scene(once)]
fn a_plugin_asks_about_the_map_steers_a_bot_and_hears_of_it() {
    if !alone(&[]) {
        return;
    }
    let room = scene("corner").mode(Mode::Metamod).start();
    let mut plugin = Plugin::start();
    room.run(0.3);
    let [start, goal] = ["start", "goal"].map(|marker| plugin.point(room.marker(marker)));
    let [out, spots, name, empty] = [
        plugin.array(&[0; 64]),
        plugin.table(2, 6),
        plugin.string("Ёж; quit"),
        plugin.string(""),
    ];
    let call = |plugin: &mut Plugin, name, parameters: &[cell]| {
        plugin.call(&room, name, parameters).unwrap()
    };

    let area = call(&mut plugin, "racc_area_at", &[start]);
    call(&mut plugin, "racc_area_info", &[area, out]);
    assert_eq!(
        point(&plugin.cells(out)[2..]).z.round(),
        room.marker("start").z - 36.0
    );
    assert_eq!(call(&mut plugin, "racc_in_sight", &[start, goal]), 0);
    let path = call(&mut plugin, "racc_find_path", &[start, goal, 0]);
    let last = call(&mut plugin, "racc_path_size", &[path]) - 1;
    assert_eq!(
        call(&mut plugin, "racc_path_waypoint", &[path, last, out]),
        RACC_LEG_WALK as cell
    );
    assert!(point(plugin.cells(out)).distance(room.marker("goal")) < 40.0);
    let length = f32::from_bits(call(&mut plugin, "racc_path_length", &[path, 0]) as u32);
    assert!(length > room.marker("start").distance(room.marker("goal")));
    assert_eq!(call(&mut plugin, "racc_safe_spots", &[spots, 2]), 2);
    assert_eq!(
        [5, 11].map(|at| f32::from_bits(plugin.cells(spots)[at] as u32)),
        [0.5; 2]
    );

    assert_eq!(
        call(
            &mut plugin,
            "racc_add_bot",
            &[name, RACC_LEVEL_EXPERT, empty]
        ),
        1
    );
    assert_eq!(
        call(
            &mut plugin,
            "racc_add_bot",
            &[name, RACC_LEVEL_EXPERT, empty]
        ),
        0
    );
    let length = call(&mut plugin, "racc_last_error", &[out, 63]) as usize;
    assert_says(
        &String::from_iter(
            plugin.cells(out)[..length]
                .iter()
                .map(|&it| it as u8 as char),
        ),
        "refused",
    );
    let bot = joined(&room, "Ёж; quit");
    room.run(0.5);
    room.put(bot, "start");
    assert_eq!(
        [1, 2].map(|id| call(&mut plugin, "racc_is_bot", &[id])),
        [1, 0]
    );
    assert_eq!(call(&mut plugin, "racc_get_level", &[1]), RACC_LEVEL_EXPERT);
    call(&mut plugin, "racc_send", &[1, goal]);
    room.run(8.0);
    assert_eq!(call(&mut plugin, "racc_get_goal", &[1, out, 4]), 4);
    call(&mut plugin, "racc_kick_bot", &[1]);
    room.run(1.0);
    let mut forwards = heard();
    forwards.retain(|it| !it.starts_with("racc_goal_changed") || it.ends_with("obey"));
    assert_eq!(
        forwards,
        [
            "racc_mesh_ready",
            "racc_bot_added 1",
            "racc_goal_changed 1 obey",
            "racc_goal_reached 1",
            "racc_bot_removed 1"
        ]
    );
}

#[test]
fn a_mistake_is_an_error_that_names_it_and_no_parameters_crash_a_native() {
    if !alone(&[]) {
        return;
    }
    let server = ready(Mode::Proxy);
    let (mut plugin, bot) = (Plugin::start(), crate::support::add(&server, "One"));
    server.run(1.0);
    let [here, nowhere] = [server.origin(bot), Vec3::NAN].map(|at| plugin.point(at));
    let [out, rows] = [plugin.array(&[0; 64]), plugin.table(1, 3)];
    let area = plugin.call(&server, "racc_area_at", &[here]).unwrap();
    let path = plugin
        .call(&server, "racc_find_path", &[here, here, 0])
        .unwrap();
    for (name, parameters, mistake) in [
        ("racc_area_at", &[nowhere][..], "a bad coordinate"),
        ("racc_area_at", &[-4], "does not have the 3 cells"),
        ("racc_area_at", &[], "a parameter is missing"),
        (
            "racc_area_info",
            &[0, out],
            "the handle is not valid on this map (0)",
        ),
        (
            "racc_area_points",
            &[area, rows, 1],
            "the array holds 1, and the list has",
        ),
        (
            "racc_area_points",
            &[area, rows, 50],
            "does not have the 50 rows",
        ),
        (
            "racc_area_items",
            &[area, out, 5000],
            "does not have the 5000 cells",
        ),
        ("racc_path_waypoint", &[path, 7, out], "no waypoint 7"),
        ("racc_get_goal", &[1, out, 2], "the buffer holds 2 bytes"),
        ("racc_get_goal", &[1, out, -1], "the size -1 is negative"),
        ("racc_send", &[33, here], "not one of RACC's bots (33)"),
        (
            "racc_follow",
            &[1, 2],
            "not another player on the server (2)",
        ),
        ("racc_set_level", &[1, 9], "a bad level"),
    ] {
        let error = plugin.call(&server, name, parameters).unwrap_err();
        assert!(
            error.starts_with(&format!("[RACC] {name}: ")) && error.contains(mistake),
            "{error}"
        );
    }
    let odd = [
        0,
        1,
        -1,
        2,
        area,
        path,
        here,
        out,
        rows,
        8188,
        16380,
        cell::MAX,
        cell::MIN,
    ];
    for (name, count) in declared("native") {
        for choice in 0..odd.len().pow(count as u32) {
            let parameters =
                (0..count as u32).map(|place| odd[choice / odd.len().pow(place) % odd.len()]);
            let outcome = plugin.call(&server, &name, &Vec::from_iter(parameters));
            assert!(
                !outcome.is_err_and(|error| error.contains("fault")),
                "{name}"
            );
        }
    }
}

#[test]
fn over_a_hundred_maps_handles_go_stale_and_memory_stays_level() {
    if !alone(&[EXACT_HEAP]) {
        return;
    }
    let server = ready(Mode::Metamod);
    let (mut plugin, mut old) = (Plugin::start(), 0);
    let at = server.origin(server.find("info_player_deathmatch")[0]);
    server.command("racc set data off");
    let sizes = Vec::from_iter((0..100).map(|_| {
        server.command(&format!("changelevel {MAP}"));
        plugin = Plugin::load();
        let here = plugin.point(at);
        assert!(plugin.call(&server, "racc_path_size", &[old]).is_err());
        server.run(0.05);
        assert!(plugin.call(&server, "racc_path_size", &[old]).is_err());
        for _ in 0..20 {
            old = plugin
                .call(&server, "racc_find_path", &[here, here, 0])
                .unwrap();
        }
        assert!(plugin.call(&server, "racc_path_size", &[old]).is_ok());
        assert_eq!(heard(), ["racc_mesh_ready"]);
        heap_bytes(&server)
    }));
    let least = |sizes: &[usize]| *sizes.iter().min().unwrap();
    assert!(
        least(&sizes[80..]) < least(&sizes[5..25]) + 8000,
        "{sizes:?}"
    );

    let here = plugin.point(at);
    assert!(server.unload_plugin());
    assert_eq!(plugin.call(&server, "racc_area_at", &[here]), Ok(0));
}
