//! The C API's manners: bad arguments, old handles, other threads, re-entry, and finding it.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::path::Path;
use std::process::Command;
use std::{env, fs, ptr, thread};

use glam::Vec3;
use racc_ffi::api::*;
use racc_ffi::{
    ENGINE_SLOTS_LEAST, GiveFnptrsToDllFn, TraceResult, edict_t, enginefuncs_t, globalvars_t,
    vec3_t,
};
use racc_harness::{Library, Mode, our_map};
use racc_libraries::{scene, setup};

use crate::support::*;

#[test]
fn a_null_pointer_or_a_bad_number_is_refused_by_every_query() {
    let room = room("flat");
    let (api, here) = (room.api, room.marker("start"));
    let (at, area, path) = (raw(&here), room.area(here), room.way(0).unwrap().handle);
    let mut space = [0_u32; 64];
    let out = space.as_mut_ptr();
    fn null<T>() -> *mut T {
        ptr::null_mut()
    }
    let points = [f32::NAN, f32::INFINITY, -1e30].map(|number| here.with_y(number));
    // SAFETY: each pointer is null, or has room for any answer.
    let statuses = room.engine(|_| unsafe {
        let mut statuses = vec![
            (api.area_at)(at, null()),
            (api.area_info)(area, null()),
            (api.find_path)(at, at, 0, null()),
            (api.find_path)(at, at, 1 << 31, out),
            (api.find_path)(at, at, RACC_PATH_FASTEST | RACC_PATH_SHORTEST, out),
            (api.find_path)(at, at, RACC_PATH_NARROW_SPACES | RACC_PATH_OPEN_SPACES, out),
            (api.path_cost)(path, null()),
            (api.path_length)(path, 0, null()),
            (api.path_length)(path, 1 << 31, out.cast()),
            (api.ambush)(at, at, null()),
            (api.area_kills)(area, null()),
            (api.area_activity)(area, null()),
        ];
        for (list, count) in [(null(), out), (out, null())] {
            statuses.extend([
                (api.area_points)(area, list.cast(), 1, count),
                (api.adjacent_areas)(area, list, 1, count),
                (api.place_name)(at, list.cast(), 1, count),
                (api.path_waypoints)(path, list.cast(), 1, count),
                (api.area_entities)(area, list.cast(), 1, count),
                (api.area_items)(area, list.cast(), 1, count),
                (api.safe_spots)(list.cast(), 1, count),
                (api.dangerous_spots)(list.cast(), 1, count),
            ]);
        }
        for bad in points.iter().map(raw).chain([ptr::null()]) {
            statuses.extend([
                (api.area_at)(bad, out),
                (api.place_name)(bad, out.cast(), 1, out),
                (api.find_path)(bad, at, 0, out),
                (api.find_path)(at, bad, 0, out),
                (api.ambush)(bad, at, out.cast()),
                (api.ambush)(at, bad, out.cast()),
            ]);
        }
        statuses
    });
    assert_eq!(statuses, vec![RACC_BAD_ARGUMENT; statuses.len()]);
    assert_eq!(space, [0; 64]);
}

#[test]
fn a_short_buffer_is_filled_and_not_overrun() {
    let room = room("corner");
    let way = room.way(0).unwrap();
    let (mut buffer, mut count) = ([racc_waypoint::default(); 3], 0);
    for (list, capacity) in [(ptr::null_mut(), 0), (buffer.as_mut_ptr(), 2)] {
        // SAFETY: the buffer is longer than is said.
        let status = room.engine(|_| unsafe {
            (room.api.path_waypoints)(way.handle, list, capacity, &mut count)
        });
        assert_eq!(
            (status, count as usize),
            (RACC_TRUNCATED, way.waypoints.len())
        );
    }
    assert_eq!(
        [buffer[1].at, buffer[2].at],
        [way.waypoints[1].at, [0.0; 3]]
    );
}

/// What each query that takes a handle makes of these.
fn with_handles(room: &AtlasRoom, area: racc_area, path: racc_path) -> [Option<racc_status>; 10] {
    [
        ask!(room, area_info(area)).err(),
        list!(room, area_points(area)).err(),
        list!(room, adjacent_areas(area)).err(),
        ask!(room, area_kills(area)).err(),
        list!(room, area_entities(area)).err(),
        list!(room, area_items(area)).err(),
        ask!(room, area_activity(area)).err(),
        ask!(room, path_cost(path)).err(),
        list!(room, path_waypoints(path)).err(),
        ask!(room, path_length(path, 0)).err(),
    ]
}

#[test]
fn no_handle_outlasts_its_map_or_its_mesh() {
    let room = room("flat");
    let fresh = || (room.area(room.marker("start")), room.way(0).unwrap().handle);
    let changes: [&dyn Fn(); 2] = [&|| room.reload(), &|| {
        room.set_cvar("sv_gravity", 400);
        room.run(2.0);
    }];
    for change in changes {
        let (area, path) = fresh();
        assert_eq!(with_handles(&room, area, path), [None; 10]);
        change();
        fresh();
        assert_eq!(with_handles(&room, area, path), [Some(RACC_BAD_HANDLE); 10]);
    }
    assert_eq!(with_handles(&room, 0, 0), [Some(RACC_BAD_HANDLE); 10]);
    assert_eq!(
        with_handles(&room, fresh().0 + 50_000, 0),
        [Some(RACC_BAD_HANDLE); 10]
    );
}

#[test]
fn a_path_lasts_until_it_is_released_or_long_unused() {
    let room = room("flat");
    let (from, to) = (room.marker("start"), room.marker("goal"));
    let find = || -> racc_path { ask!(room, find_path(raw(&from), raw(&to), 0)).unwrap() };
    let is_kept = |path| ask!(room, path_cost(path)).is_ok();
    let (used, unused) = (find(), find());
    for _ in 0..RACC_MAX_PATHS {
        find();
        assert!(is_kept(used));
    }
    // SAFETY: no pointers.
    let release = || room.engine(|_| unsafe { (room.api.release_path)(used) });
    assert_eq!([release(), release()], [RACC_OK, RACC_BAD_HANDLE]);
    assert!(!is_kept(used) && !is_kept(unused));
}

fn probe(api: &racc_api) -> racc_status {
    // SAFETY: an empty list may be null.
    unsafe { (api.dangerous_spots)(ptr::null_mut(), 0, &mut 0) }
}

#[test]
fn it_says_when_it_cannot_answer() {
    let room = AtlasRoom::of(scene("flat").mode(Mode::Metamod));
    let (api, ask) = (room.api, || room.engine(|_| probe(room.api)));
    assert!(api_of(&room, 0).is_none() && api_of(&room, RACC_API_VERSION + 1).is_none());
    assert_eq!(
        thread::spawn(move || probe(api)).join().unwrap(),
        RACC_WRONG_THREAD
    );
    room.command("racc drill");
    assert_eq!(ask(), RACC_NOT_READY);
    room.reload();
    assert_eq!(ask(), RACC_OK);
    // SAFETY: the text is static.
    let text = |status| unsafe { CStr::from_ptr((api.status_text)(status)) };
    let mut texts: Vec<_> = (RACC_FAULT - 1..=RACC_TRUNCATED).map(text).collect();
    texts.sort();
    assert!(texts.windows(2).all(|pair| pair[0] != pair[1]));
}

type TraceLine =
    unsafe extern "C" fn(*const vec3_t, *const vec3_t, i32, *mut edict_t, *mut TraceResult);

thread_local! {
    static REAL: Cell<(Option<GiveFnptrsToDllFn>, Option<TraceLine>)> = const { Cell::new((None, None)) };
    static API: Cell<Option<&'static racc_api>> = const { Cell::new(None) };
    static ANSWERS: RefCell<Vec<racc_status>> = const { RefCell::new(Vec::new()) };
}

fn ask_from_inside() {
    ANSWERS.with_borrow_mut(|answers| answers.extend(API.get().map(probe)));
}

/// Stands for a game whose `ShouldCollide` asks something during a bot's trace.
unsafe extern "C" fn trace_line(
    from: *const vec3_t,
    to: *const vec3_t,
    flags: i32,
    skip: *mut edict_t,
    result: *mut TraceResult,
) {
    ask_from_inside();
    // SAFETY: the caller's own arguments.
    unsafe { REAL.get().1.unwrap()(from, to, flags, skip, result) }
}

unsafe extern "system" fn give_doctored_table(
    table: *mut enginefuncs_t,
    globals: *mut globalvars_t,
) {
    let (own, give) = (Box::leak(Box::new(enginefuncs_t::ZERO)), REAL.get().0);
    // SAFETY: both tables are arrays of pointers, at least this long.
    unsafe {
        ptr::from_mut(own)
            .cast::<usize>()
            .copy_from(table.cast(), ENGINE_SLOTS_LEAST);
        REAL.set((give, own.pfnTraceLine.replace(trace_line)));
        give.unwrap()(own, globals);
    }
}

#[scene(once)]
fn a_query_from_inside_a_bots_trace_is_busy_and_one_from_inside_its_move_is_answered() {
    unsafe extern "C" fn post_think(_: *mut edict_t) {
        ask_from_inside();
    }
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("racc.so");
    match racc_libraries::plugin() {
        Library::File(built) => _ = fs::copy(built, &copy).unwrap(),
        Library::Image(image) => fs::write(&copy, image).unwrap(),
        Library::Linked(_) => unreachable!("the plugin is built on its own"),
    }
    // SAFETY: our own library, whose exports have the types that Metamod gives them.
    let (_library, exports) = unsafe {
        let library = libloading::Library::new(&copy).unwrap();
        REAL.set((Some(*library.get(b"GiveFnptrsToDll").unwrap()), None));
        let names = ["Meta_Init", "Meta_Query", "Meta_Attach", "Meta_Detach"];
        let mut exports = names
            .map(|name| (name, *library.get(name.as_bytes()).unwrap()))
            .to_vec();
        exports.push(("GiveFnptrsToDll", give_doctored_table as *const ()));
        (library, exports)
    };
    let stage = scene("flat").mode(Mode::Metamod);
    let room = AtlasRoom::of(stage.setup(|setup| setup.plugin(Library::Linked(exports))));
    let bot = room.bot("start");
    API.set(Some(room.api));
    // SAFETY: Metamod's own table.
    room.game(|table| unsafe { (*table).pfnPlayerPostThink = Some(post_think) });
    room.human("goal");
    room.send(bot, "goal");
    room.run(3.0);
    let mut answers = ANSWERS.take();
    answers.sort();
    answers.dedup();
    assert_eq!(answers, [RACC_BUSY, RACC_OK]);
    API.take();
}

#[test]
fn the_example_plugin_builds_and_finds_the_api_either_way() {
    let (home, folder) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        tempfile::tempdir().unwrap(),
    );
    // The second is the header as it was released.
    for (mode, header) in [
        (Mode::Proxy, "ffi"),
        (Mode::Metamod, "tests/samples/api-v1"),
    ] {
        let built = folder.path().join(format!("{mode:?}.so"));
        let status = Command::new(env::var_os("CC").unwrap_or("cc".into()))
            .current_dir(home)
            .args(cfg!(target_arch = "x86").then_some("-m32"))
            .args("-std=c99 -pedantic -Wall -Wextra -Werror -shared -fPIC".split(' '))
            .args(["-I", header])
            .args(["examples/c-plugin/survey.c", "-ldl", "-o"])
            .arg(&built)
            .status();
        assert!(status.unwrap().success());
        // SAFETY: the example has no initialisers.
        let plugin = unsafe { libloading::Library::new(&built) }.unwrap();
        let setup = setup(mode)
            .map(our_map("racc_arena"))
            .command("racc set wait_for_mesh on");
        let server = setup.start().unwrap();
        // SAFETY: the types are those in its source, and it outlasts the server.
        server.engine(|table| unsafe {
            type Attach = unsafe extern "C" fn(i32, *mut c_void, *mut c_void, *mut c_void) -> i32;
            let null = ptr::null_mut::<c_void>();
            plugin.get::<GiveFnptrsToDllFn>(b"GiveFnptrsToDll").unwrap()(table, null.cast());
            plugin.get::<Attach>(b"Meta_Attach").unwrap()(0, null, null, null);
        });
        server.run(0.3);
        let human = server.join_human("Human");
        server.run(1.0);
        let Vec3 { x, y, .. } = server.origin(human);
        server.kill(human);
        server.frame();
        let said = server.command("survey");
        for words in [
            "safe spots",
            "fastest: cost",
            "safest: cost",
            "flying: cost",
            "ambush it from",
        ] {
            assert_says(&said, words);
        }
        assert_says(&said, &format!("the worst spot is {x:.0} {y:.0}"));
        if mode == Mode::Metamod {
            server.unload_plugin();
            assert_says(&server.command("survey"), "no map is ready");
        }
    }
}
