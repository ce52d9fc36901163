//! The hints file, on a server.

use std::ffi::CStr;

use glam::Vec3;
use racc_ffi::api::*;
use racc_libraries::scene;
use racc_nav::Hints;

use crate::support::*;

fn block(room: &AtlasRoom, marker: &str) -> String {
    format!("[[block]]\n{}", box_around(room.marker(marker), 72.0))
}

#[test]
fn a_file_of_version_1_opens_whole() {
    let hints = Hints::parse(include_bytes!("../samples/hints-v1.toml")).unwrap();
    assert_eq!(
        [hints.blocks.len(), hints.links.len(), hints.spots.len()],
        [1; 3]
    );
    assert_eq!(hints.places[0].name, "pump hall");
}

#[scene]
fn a_block_turns_paths_and_bots_aside_and_is_not_hidden_by_the_cache() {
    let room = room("two_ways");
    room.give_hints(&block(&room, "block"));
    assert_says(&room.console(), "mesh built");
    assert!(room.detours(0) && room.detours(RACC_PATH_FLYER));
    let blocked = room.marker("block");
    assert_eq!(ask!(room, area_at(raw(&blocked))), Err(RACC_NO_AREA));
    let bot = room.bot("start");
    room.send(bot, "goal");
    assert!(room.reaches(bot, "goal", 20.0));
    assert!(
        room.track(bot)
            .iter()
            .all(|it| it.origin.distance(blocked) > 72.0)
    );

    room.give_hints(&format!("# A comment.\n{}", block(&room, "block")));
    assert_says(&room.console(), "read from the cache");
    room.give_hints("");
    assert!(!room.detours(0));
}

#[scene]
fn a_link_is_taken_by_bots_and_goes_one_way_unless_told() {
    let room = room("two_ways");
    let blocks = block(&room, "block") + &block(&room, "detour");
    room.give_hints(&blocks);
    assert_eq!(room.way(0).err(), Some(RACC_NO_PATH));
    let [from, to] = [-100.0, 100.0].map(|x| toml(room.marker("block") + Vec3::X * x));
    let hints = format!("{blocks}[[link]]\nfrom = {from}\nto = {to}\n");
    let has_way_back = || {
        room.way_between(room.marker("goal"), room.marker("start"), 0)
            .is_ok()
    };
    room.give_hints(&format!("{hints}both_ways = true"));
    assert!(has_way_back());
    room.give_hints(&hints);
    assert!(!room.detours(0) && !has_way_back());
    let bot = room.bot("start");
    room.send(bot, "goal");
    assert!(room.reaches(bot, "goal", 10.0));
}

#[test]
fn a_link_makes_what_it_leads_to_reachable() {
    let room = room("sealed");
    let [from, to] = ["start", "goal"].map(|marker| toml(room.marker(marker)));
    room.give_hints(&format!(
        "[[link]]\nfrom = {from}\nto = {to}\nby = 'teleport'"
    ));
    assert!(room.way(0).unwrap().involves(RACC_LEG_TELEPORT));
    assert_eq!(room.info("goal").flags, RACC_AREA_REACHABLE);
}

#[test]
fn marked_spots_are_offered_and_avoided() {
    let room = room("two_ways");
    let (perch, shunned) = (room.feet("goal") + Vec3::Y * 300.0, room.feet("block"));
    let spot = |kind, at| format!("[[spot]]\nkind = '{kind}'\nat = {}\n", toml(at));
    room.give_hints(
        &(spot("snipe", perch) + &spot("avoid", shunned) + &spot("hide", Vec3::Z * 3000.0)),
    );
    assert_says(&room.console(), "spot 3 has no floor at 0 0 3000");
    let (me, target) = (room.marker("start"), room.marker("goal"));
    let ambush: racc_spot = ask!(room, ambush(raw(&me), raw(&target))).unwrap();
    assert_eq!(ambush.source, RACC_FROM_HINTS);
    assert_near(ambush.at, perch, 1.0);
    assert!(room.detours(RACC_PATH_SAFEST) && !room.detours(0));
    let dangerous: Vec<racc_spot> = list!(room, dangerous_spots()).unwrap();
    assert_near(dangerous[0].at, shunned, 1.0);
}

#[scene]
fn a_bot_that_waits_at_a_spot_faces_its_yaw() {
    for yaw in [90.0, 200.0, -45.0] {
        let room = room("flat");
        let at = toml(room.marker("goal"));
        room.give_hints(&format!(
            "[[spot]]\nkind = 'ambush'\nat = {at}\nyaw = {yaw}\n"
        ));
        let bot = room.bot("start");
        room.send(bot, "goal");
        assert!(room.reaches(bot, "goal", 10.0));
        room.run(2.5);
        let off = racc_base::geometry::wrap_degrees(room.vars(bot).v_angle[1] - yaw);
        assert!(off.abs() < 5.0, "{off} from {yaw}");
    }
}

#[test]
fn a_point_has_the_name_of_the_smallest_place_around_it() {
    let room = room("flat");
    let place = |name, half| {
        format!(
            "[[place]]\nname = '{name}'\n{}",
            box_around(room.marker("start"), half)
        )
    };
    room.give_hints(&(place("The Hall", 400.0) + &place("Café", 64.0)));
    let name = |x: f32, capacity| {
        let (at, mut name, mut count) = (room.marker("start") + Vec3::X * x, [1; 64], 0);
        // SAFETY: the buffer is longer than is said, and holds a C string afterwards.
        room.engine(|_| unsafe {
            let status = (room.api.place_name)(raw(&at), name.as_mut_ptr(), capacity, &mut count);
            (
                status,
                CStr::from_ptr(name.as_ptr()).to_str().unwrap().to_owned(),
                count,
            )
        })
    };
    assert_eq!(name(0.0, 64), (RACC_OK, "Café".into(), 6));
    assert_eq!(name(0.0, 5), (RACC_TRUNCATED, "Caf".into(), 6));
    assert_eq!(name(200.0, 64), (RACC_OK, "The Hall".into(), 9));
    assert_eq!(name(600.0, 64), (RACC_OK, String::new(), 1));
}

#[test]
fn the_admins_file_wins_and_a_faulty_one_is_named_and_left_out() {
    let faulty = "\u{feff}[[block]]\nmin = [0, 0, 0]\nmaxx = [9, 9, 9]\n";
    let stage = scene("two_ways")
        .setup(|setup| setup.file("addons/racc/hints/Rooms_Walk.hints.toml", faulty));
    let room = AtlasRoom::of(stage);
    room.give_hints(&block(&room, "block"));
    assert_says(
        &room.console(),
        "Rooms_Walk.hints.toml: line 3: unknown field `maxx`",
    );
    assert!(!room.detours(0));
}

#[test]
fn each_fault_is_named_with_its_place() {
    let place =
        |name: &str| format!("[[place]]\nname = '{name}'\nmin = [0, 0, 0]\nmax = [9, 9, 9]\n");
    for (text, cause) in [
        ("version = 2\n[[novelty]]".into(), "is in version 2"),
        ("\n[[block]\n".into(), "line 2:"),
        ("[[block]]\nmin = [0, 0]\nmax = [1, 1, 1]".into(), "line 2:"),
        (
            "[[block]]\nmin = [0, 0, nan]\nmax = [1, 1, 1]".into(),
            "block 1: a coordinate",
        ),
        (
            "[[block]]\nmin = [5, 0, 0]\nmax = [5, 9, 9]".into(),
            "block 1: its box has no width",
        ),
        (
            "[[spot]]\nkind = 'camp'\nat = [0, 0, 0]".into(),
            "expected one of `ambush`",
        ),
        (
            place("fine") + &place("100%s; quit"),
            "place 2: its name may hold only",
        ),
        (place(" "), "place 1: its name must have"),
        (place("a").repeat(1025), "place 1025: there may be 1024"),
    ] {
        assert_says(
            &Hints::parse(text.as_bytes()).unwrap_err().to_string(),
            cause,
        );
    }
}

#[test]
fn the_arenas_hints_all_fit() {
    let map = racc_map::Map::read(&racc_harness::our_map("racc_arena")).unwrap();
    let hints = Hints::parse(include_bytes!("../../maps/racc_arena.hints.toml")).unwrap();
    let mesh = racc_nav::build_with(
        &map,
        &hints,
        racc_games::Physics::STOCK,
        &Default::default(),
    )
    .unwrap();
    assert_eq!(mesh.landmarks.misfits, [""; 0]);
    for place in &hints.places {
        let named =
            |area: &&racc_nav::mesh::Area| mesh.landmarks.name_at(area.centre) == Some(&place.name);
        assert!(mesh.areas.iter().any(|area| named(&area)), "{}", place.name);
    }
}
