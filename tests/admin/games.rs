//! Games with classes or rounds.

use std::fs;

use racc_harness::{Mode, Server, test_data};

use crate::support::{MAP, assert_says, bots, change_level, names, setup, started};

#[track_caller]
fn assert_stays_out(server: &Server, game: &str) {
    let human = server.join_human("Human");
    assert_says(
        &server.command("racc add"),
        &format!("{game} is not supported"),
    );
    change_level(server, MAP);
    assert_says(&server.command("racc status"), "this game is not supported");
    assert_eq!(names(server), ["Human"]);
    assert_eq!(
        server
            .console()
            .matches(&format!("{game}: this game is not supported"))
            .count(),
        1
    );
    server.client_command(human, "say still here");
    assert_says(&server.console(), "Human: still here");
}

#[test]
fn they_are_known_by_folder_or_title_and_get_no_bots() {
    let wanting = || setup("set quota 4; add name=One");
    assert_stays_out(&started(wanting().game_name("tfc")), "Team Fortress");
    let titled = wanting()
        .mode(Mode::Proxy)
        .file("liblist.gam", "GAME\t\"Day of Defeat\"\r\n");
    assert_stays_out(&started(titled), "Day of Defeat");
}

#[test]
fn a_renamed_one_is_known_by_its_messages() {
    let server = started(setup("set quota 0").mode(Mode::Proxy));
    // SAFETY: every engine has this slot, and the name is static.
    server.engine(|table| unsafe { (*table).pfnRegUserMsg.unwrap()(c"RoundTime".as_ptr(), 2) });
    server.command("racc set quota 4");
    change_level(&server, MAP);
    assert_stays_out(&server, "A game with classes or rounds");
}

#[test]
fn real_servers_files_tell_the_games_apart() {
    let Some(data) = test_data() else { return };
    let with = |game: &str| {
        let liblist = fs::read(data.join("server-files").join(game).join("liblist.gam"));
        started(setup("set quota 2").file("liblist.gam", liblist.unwrap()))
    };
    assert_stays_out(&with("cstrike"), "Counter-Strike");
    assert_eq!(["valve", "op4-mod"].map(|game| bots(&with(game))), [2, 2]);
}
