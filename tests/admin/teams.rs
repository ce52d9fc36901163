//! Joining teams, keeping them even, and knowing friend from foe.

use racc_harness::{Flavour, Server, Setup};
use racc_libraries::scene;

use crate::support::{assert_says, setup, started};

fn teamplay(settings: &str, teams: &str) -> Setup {
    setup(&format!("set hold_fire on; {settings}"))
        .slots(12)
        .frame_msec(25.0)
        .cvar("mp_teamplay", 1)
        .cvar("mp_teamlist", teams)
}

fn sizes<const N: usize>(server: &Server, teams: [&str; N]) -> [usize; N] {
    let is_on = |team| move |&player: &usize| server.info(player, "team") == team;
    teams.map(|team| server.players().into_iter().filter(is_on(team)).count())
}

fn changes(server: &Server) -> usize {
    server.console().matches("to even the teams").count()
}

#[test]
fn bots_join_evenly_and_never_need_to_move() {
    for flavour in [Flavour::GoldSrc, Flavour::Xash] {
        let server = started(
            teamplay("set quota 9; set avoid_teams gina", "robo;gina;blue;red").flavour(flavour),
        );
        server.run(2.0);
        let [robo, gina, blue, red] = sizes(&server, ["robo", "gina", "blue", "red"]);
        assert_eq!((robo, gina, blue, red), (3, 0, 3, 3));
        server.run(15.0);
        assert_eq!(changes(&server), 0);
        assert_eq!(server.command("racc list").matches(" blue ").count(), 3);
    }
}

#[test]
fn where_any_model_makes_a_team_bots_form_two() {
    let server = started(teamplay(
        "add name=A model=robo; add name=B model=robo; set quota 6",
        "",
    ));
    server.run(2.0);
    assert_eq!(sizes(&server, ["robo", "hgrunt"]), [3, 3]);
}

#[test]
fn a_bot_makes_up_for_a_human_who_changes_sides_unless_it_has_a_team() {
    let bots = "add name=Fixed team=red; add name=Free; add name=Other team=blue";
    let server = started(teamplay(bots, "red;blue"));
    server.command("racc team Free red");
    let human = server.join_human_with("Human", &[("model", "blue")]);
    server.run(3.0);
    server.command("racc team Free auto");
    assert_eq!(sizes(&server, ["red", "blue"]), [2, 2]);

    server.set_info(human, "model", "red");
    server.run(1.5);
    assert_eq!(
        sizes(&server, ["red", "blue"]),
        [3, 1],
        "people get time to sort it out"
    );
    server.run(15.0);
    assert_eq!(
        ["Fixed", "Free"].map(|name| server.info(server.player(name).unwrap(), "team")),
        ["red", "blue"]
    );
    assert_eq!(changes(&server), 1);

    server.command("racc team Free red; racc team Other red");
    server.run(20.0);
    assert_eq!(sizes(&server, ["red", "blue"]), [4, 0]);
}

#[test]
fn the_quota_takes_a_bot_from_the_team_that_a_human_joins() {
    for team in ["red", "blue"] {
        let server = started(teamplay("set quota 6", "red;blue"));
        server.run(2.0);
        server.join_human_with("Human", &[("model", team)]);
        server.run(1.0);
        assert_eq!(sizes(&server, ["red", "blue"]), [3, 3]);
    }
}

#[test]
fn with_the_balance_off_nobody_moves() {
    let server = started(teamplay(
        "set balance off; add model=red; add model=red",
        "red;blue",
    ));
    server.run(15.0);
    assert_eq!(sizes(&server, ["red", "blue"]), [2, 0]);
    server.command("racc set balance on");
    server.run(11.0);
    assert_eq!(sizes(&server, ["red", "blue"]), [1, 1]);
}

#[test]
fn a_game_that_refuses_is_not_asked_again() {
    let server = teamplay("add name=Lost team=green; add; add", "red;blue")
        .start()
        .unwrap();
    server.set_cvar("mp_defaultteam", 1);
    server.run(60.0);
    assert_eq!(sizes(&server, ["red", "blue"]), [3, 0]);
    assert_says(
        &server.console(),
        "the game keeps Lost on red, and not on green",
    );
    assert!(changes(&server) <= 2);
}

#[scene]
fn friend_and_foe_go_by_the_games_messages_and_not_by_models() {
    let room = scene("flat")
        .cvar("mp_teamplay", 1)
        .cvar("mp_friendlyfire", 1)
        .cvar("mp_teamlist", "red;blue")
        .start();
    let bot = room.bot_with("start", "team=red skill=expert");
    let human = room.join_human_with("Human", &[("model", "red")]);
    room.run(0.5);
    // As on a mod with several models to a team, the game takes no notice of a new model.
    let mut follow = None;
    // SAFETY: the table by which the engine calls the game, and later the same function.
    room.game(|table| follow = unsafe { (*table).pfnClientUserInfoChanged.take() });
    room.set_info(human, "model", "blue");
    let is_attacked = |seconds| {
        assert!(room.run_until(10.0, || room.is_alive(human)));
        room.put(bot, "start");
        room.put(human, "goal");
        room.look_at(bot, room.origin(human));
        room.edit(human, |vars| vars.health = 1000.0);
        room.run_until(seconds, || room.health(human) < 1000.0)
    };
    assert!(!is_attacked(5.0));

    // SAFETY: as above.
    room.game(|table| unsafe { (*table).pfnClientUserInfoChanged = follow });
    for (team, is_foe) in [("BLUE", true), ("red", false)] {
        room.edit(human, |vars| vars.health = 100.0);
        room.set_info(human, "model", team);
        room.run(0.2);
        assert_eq!(is_attacked(5.0), is_foe, "on {team}");
    }
}

#[test]
fn spectators_who_wait_for_a_round_count_for_their_teams() {
    let server = started(teamplay("set quota 4", "robo;gina"));
    let is_robo = |player: &usize| server.info(*player, "team") == "robo";
    for player in server.players().into_iter().filter(is_robo) {
        server.kill(player);
        server.run(0.3);
        server.edit(player, |vars| vars.iuser1 = 1);
        // SAFETY: every engine has these slots, and they are given the fields of the game's message.
        server.as_game(|table| unsafe {
            let id = (*table).pfnRegUserMsg.unwrap()(c"TeamInfo".as_ptr(), -1);
            let nowhere = std::ptr::null_mut();
            (*table).pfnMessageBegin.unwrap()(racc_ffi::MSG_ALL, id, std::ptr::null(), nowhere);
            (*table).pfnWriteByte.unwrap()(player as i32);
            (*table).pfnWriteString.unwrap()(c"".as_ptr());
            (*table).pfnMessageEnd.unwrap()();
        });
    }
    server.run(15.0);
    assert_eq!(
        (sizes(&server, ["robo", "gina"]), changes(&server)),
        ([2, 2], 0)
    );
}
