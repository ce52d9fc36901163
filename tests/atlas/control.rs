//! The C API's control of bots, and its events.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::ptr;

use racc_ffi::api::*;
use racc_ffi::{FL_GODMODE, IN_ATTACK, IN_ATTACK2};
use racc_harness::Stage;
use racc_libraries::scene;

use crate::support::*;

/// Calls a function that has no answer but its status.
macro_rules! tell {
    ($room:expr, $function:ident($($argument:expr),*)) => {{
        let api = $room.api;
        // SAFETY: the arguments are those of the header.
        $room.engine(|_| unsafe { (api.$function)($($argument as _),*) })
    }};
}

thread_local!(static EVENTS: RefCell<Vec<(u32, usize, String)>> = RefCell::default());

unsafe extern "C" fn note(event: *const racc_event, _: *mut c_void) {
    // SAFETY: an event, whose goal is a C string.
    let (event, goal) = unsafe { (*event, CStr::from_ptr((*event).goal)) };
    EVENTS.with_borrow_mut(|all| {
        all.push((
            event.kind,
            event.bot as usize,
            goal.to_str().unwrap().into(),
        ))
    });
}

fn listening(stage: Stage) -> AtlasRoom {
    let room = AtlasRoom::of(stage);
    EVENTS.take();
    assert_eq!(
        tell!(
            room,
            listen(
                Some(note as unsafe extern "C" fn(_, _)),
                ptr::null_mut::<c_void>()
            )
        ),
        RACC_OK
    );
    room
}

/// Those since the last call, but for changes of goal.
fn events() -> Vec<(u32, usize)> {
    let all = EVENTS.take().into_iter().map(|it| (it.0, it.1));
    all.filter(|it| it.0 != RACC_EVENT_GOAL_CHANGED).collect()
}

fn fires_within(room: &AtlasRoom, bot: usize, seconds: f64) -> bool {
    room.run_until(seconds, || {
        room.vars(bot).button & (IN_ATTACK | IN_ATTACK2) != 0
    })
}

#[scene(once)]
fn a_plugins_bot_comes_with_its_level_is_told_of_and_leaves_with_the_map() {
    let room = listening(scene("flat"));
    let add = |name: &CStr, level| tell!(room, add_bot(name.as_ptr(), level, ptr::null::<u8>()));
    assert_eq!(
        [
            add(c"A tuning=x;quit", RACC_LEVEL_HARD),
            add(c"", RACC_LEVEL_DEFAULT)
        ],
        [RACC_OK; 2]
    );
    assert_eq!(
        [add(c"a tuning=x;quit", 0), add(c"B", 5), add(c"\xff", 0)],
        [RACC_REFUSED, RACC_BAD_ARGUMENT, RACC_BAD_ARGUMENT]
    );
    room.run(1.0);
    assert_says(
        &room.console(),
        "a plugin's bot is refused: there is a bot called",
    );
    let (bot, human) = (
        room.player("A tuning=x;quit").unwrap(),
        room.join_human("Human"),
    );
    assert_eq!(
        events(),
        [
            (RACC_EVENT_MESH_READY, 0),
            (RACC_EVENT_BOT_ADDED, 1),
            (RACC_EVENT_BOT_ADDED, 2)
        ]
    );
    assert_eq!(ask!(room, bot_level(bot as i32)), Ok(RACC_LEVEL_HARD));
    tell!(room, set_bot_level(bot, RACC_LEVEL_NOVICE));
    assert_says(&room.command("racc list"), " novice ");
    for other in [human as i32, 0, -1, 33, 257, i32::MIN] {
        assert_eq!(
            [
                tell!(room, is_bot(other)),
                tell!(room, kick_bot(other)),
                tell!(room, release_bot(other))
            ],
            [RACC_NO_BOT; 3]
        );
    }
    assert_eq!(
        [bot, 9].map(|other| tell!(room, follow(bot, other))),
        [RACC_NO_PLAYER; 2]
    );
    assert_eq!(
        [tell!(room, kick_bot(bot)), tell!(room, is_bot(bot))],
        [RACC_OK; 2]
    );
    room.run(1.0);
    assert_eq!(
        (events(), room.players().len()),
        (vec![(RACC_EVENT_BOT_REMOVED, bot)], 2)
    );

    room.command(&format!("changelevel {}", room.map_name()));
    room.run(1.0);
    assert_eq!(events(), [(RACC_EVENT_MESH_READY, 0)]);
    tell!(
        room,
        stop_listening(
            Some(note as unsafe extern "C" fn(_, _)),
            ptr::null_mut::<c_void>()
        )
    );
    room.bot("start");
    assert_eq!(events(), []);
}

#[scene]
fn a_bot_that_is_sent_reports_once_that_it_is_there_or_that_there_is_no_way() {
    for (name, outcome) in [
        ("corner", RACC_EVENT_GOAL_REACHED),
        ("sealed", RACC_EVENT_GOAL_UNREACHABLE),
    ] {
        let room = listening(scene(name));
        let (bot, goal) = (room.bot("start"), room.marker("goal"));
        EVENTS.take();
        tell!(room, send_bot(bot, raw(&goal)));
        room.run(10.0);
        assert!(EVENTS.with_borrow(|all| all.contains(&(
            RACC_EVENT_GOAL_CHANGED,
            bot,
            "obey".into()
        ))));
        assert_eq!(events(), [(outcome, bot)]);
        assert_eq!(room.is_at(bot, "goal"), outcome == RACC_EVENT_GOAL_REACHED);
        assert_eq!(
            list!(room, bot_goal(bot as i32)),
            Ok(b"obey\0".map(|it| it as _).to_vec())
        );
    }
}

#[scene]
fn guards_share_a_place_and_go_back_to_it_after_a_death_until_they_are_released() {
    let room = listening(scene("pillars").set("hold_fire", "on"));
    let (bots, goal) = ([room.bot("start"), room.bot("far")], room.marker("goal"));
    let are_there = || {
        bots.iter()
            .all(|&bot| room.is_alive(bot) && room.origin(bot).distance(goal) < 128.0)
    };
    events();
    bots.iter()
        .for_each(|&bot| _ = tell!(room, guard(bot, raw(&goal))));
    assert!(room.run_until(15.0, are_there));
    assert!(!room.run_until(20.0, || !are_there()));
    assert_eq!(events().len(), 2);
    room.kill(bots[0]);
    assert!(room.run_until(10.0, || room.is_alive(bots[0])));
    room.put(bots[0], "start");
    assert!(room.run_until(15.0, are_there));
    bots.iter()
        .for_each(|&bot| _ = tell!(room, release_bot(bot)));
    assert!(room.run_until(10.0, || !are_there()));
}

#[scene]
fn a_follower_keeps_up_and_spares_its_leader_but_not_the_next_to_take_his_slot() {
    let room = room("corner");
    let (bot, leader) = (room.bot("start"), room.human("goal"));
    tell!(room, follow(bot, leader));
    for marker in ["goal", "start", "goal"] {
        room.put(leader, marker);
        assert!(!fires_within(&room, bot, 8.0));
        assert!(room.origin(bot).distance(room.origin(leader)) < 260.0);
    }
    room.kick(leader);
    assert_eq!(room.human("goal"), leader);
    // One who stands still and silent is easily walked past.
    room.look_at(leader, room.origin(leader) + glam::Vec3::Y * 100.0);
    room.press(leader, IN_ATTACK);
    assert!(fires_within(&room, bot, 20.0));
}

#[scene]
fn a_named_enemy_comes_before_a_nearer_one_even_as_a_teammate_unless_the_bot_holds_its_fire() {
    let room = AtlasRoom::of(
        scene("flat")
            .cvar("mp_teamplay", 1)
            .cvar("mp_friendlyfire", 1)
            .cvar("mp_teamlist", "blue;red")
            .set("hold_fire", "on"),
    );
    let bot = room.bot_with("start", "skill=expert team=blue");
    let [near, mate] = [("red", 200.0, 100.0), ("blue", 450.0, -60.0)].map(|(team, x, y)| {
        let human = room.join_human_with(team, &[("model", team)]);
        room.run(0.5);
        room.place(human, room.marker("start") + glam::vec3(x, y, 0.0));
        human
    });
    room.edit(bot, |vars| vars.flags |= FL_GODMODE);
    room.send(bot, "start");
    tell!(room, hold_fire(bot, 1));
    tell!(room, set_enemy(bot, mate));
    room.command("racc set hold_fire off");
    room.look_at(bot, room.origin(mate));
    assert!(!fires_within(&room, bot, 2.0));
    room.look_at(bot, room.origin(mate));
    room.run(1.0);
    tell!(room, hold_fire(bot, 0));
    assert!(room.run_until(10.0, || room.health(mate) < 60.0));
    assert_eq!(room.health(near), 100.0);
}

#[scene(once)]
fn sight_ends_at_a_wall_and_cover_is_out_of_it() {
    let room = room("pillars");
    let (me, threat) = (
        room.marker("start"),
        room.marker("start") + glam::Vec3::Y * 64.0,
    );
    let sees = |at: glam::Vec3| {
        let end = at + glam::Vec3::Z * 64.0;
        let by_engine = room
            .trace(racc_harness::BspHull::Point, threat, end, 1, None)
            .fraction
            == 1.0;
        assert_eq!(
            ask!(room, in_sight(raw(&threat), raw(&end))),
            Ok(by_engine.into())
        );
        by_engine
    };
    assert!(sees(room.feet("start")));
    let cover: racc_spot = ask!(room, cover(raw(&me), raw(&threat))).unwrap();
    assert!(
        !sees(cover.at.into()) && (0.1..3.0).contains(&cover.score),
        "{cover:?}"
    );
    let points = format!(
        "{} {} {} {} {} {}",
        me.x, me.y, me.z, threat.x, threat.y, threat.z
    );
    assert_says(
        &room.command(&format!("racc query sight {points}")),
        "clear",
    );
    assert_says(
        &room.command(&format!("racc query cover {points}")),
        &format!("score {:.2}", cover.score),
    );

    let open = crate::support::room("flat");
    let (me, threat) = (open.marker("start"), open.marker("goal"));
    assert_eq!(
        ask!(open, cover(raw(&me), raw(&threat))).map(|it: racc_spot| it.at),
        Err(RACC_NO_SPOT)
    );
}
