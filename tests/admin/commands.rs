//! Adding, kicking and killing several bots, or those of a team.

use racc_harness::Server;

use crate::support::{OTHER_MAP, assert_says, bots, change_level, names, setup, started};

fn after(server: &Server, line: &str) -> String {
    let reply = server.command(&format!("racc {line}"));
    server.run(1.5);
    reply
}

fn teams(settings: &str) -> Server {
    started(
        setup(settings)
            .cvar("mp_teamplay", 1)
            .cvar("mp_teamlist", "blue;red"),
    )
}

fn sizes(server: &Server) -> [usize; 2] {
    let models = Vec::from_iter(
        server
            .players()
            .into_iter()
            .map(|it| server.info(it, "model")),
    );
    ["blue", "red"].map(|team| models.iter().filter(|it| *it == team).count())
}

#[test]
fn a_count_adds_so_many_from_the_console_and_from_a_file() {
    let server = started(setup("add 2 skill=easy"));
    after(&server, "add 3 skill=hard");
    change_level(&server, OTHER_MAP);
    let list = server.command("racc list");
    assert_eq!(
        [" easy ", " hard "].map(|level| list.matches(level).count()),
        [2, 3],
        "{list}"
    );
    assert_eq!(bots(&server), 5);
}

#[test]
fn a_kick_with_no_name_leaves_one_bot_fewer_with_or_without_a_quota() {
    let server = started(setup("set quota 4; add name=Keeper"));
    server.join_human("Human");
    server.run(1.0);
    assert_says(&after(&server, "kick"), "quota is now 3");
    after(&server, "kick");
    server.run(10.0);
    assert_eq!(names(&server), ["Keeper", "Human"]);
    after(&server, "set quota 0");
    assert_says(&after(&server, "kick"), "kicked Keeper");
    assert_says(&after(&server, "kick"), "there are no bots");
}

#[test]
fn a_kick_takes_one_bot_of_a_team_or_all_of_them() {
    let server = teams("set quota 0; set balance off; add 3 team=blue; add 2 team=red");
    assert_eq!(sizes(&server), [3, 2]);
    for (line, left) in [
        ("kick", [2, 2]),
        ("kick team=RED", [2, 1]),
        ("kick blue", [1, 1]),
        ("add 2 team=red", [1, 3]),
        ("kick all team=red", [1, 0]),
    ] {
        after(&server, line);
        assert_eq!(sizes(&server), left, "{line}");
    }
}

#[test]
fn a_kill_takes_a_bot_a_team_or_all_and_never_a_human() {
    let server = teams(
        "set quota 0; set hold_fire on; add name=One team=blue; add name=Two team=blue; add name=Three team=red",
    );
    server.join_human("Human");
    server.run(1.5);
    for (line, expected) in [
        ("One", &["One"][..]),
        ("team=blue", &["One", "Two"]),
        ("", &["One", "Two", "Three"]),
    ] {
        let is_dead = |&player: &usize| server.health(player) <= 0.0;
        assert!(server.run_until(15.0, || !server.players().iter().any(is_dead)));
        server.run(1.5);
        server.command(&format!("racc kill {line}"));
        server.run(0.2);
        let dead = server
            .players()
            .into_iter()
            .filter(is_dead)
            .map(|it| server.name(it));
        assert_eq!(Vec::from_iter(dead), expected);
    }
    assert_says(&server.command("racc kill"), "no living bot to kill");
    assert_says(&server.command("racc kill Human"), "no bot is called");
}

#[test]
fn the_quota_spreads_its_bots_over_a_range_of_levels() {
    let server = started(setup("set quota 6; set skill easy-hard"));
    for _ in 0..2 {
        let list = server.command("racc list");
        assert_eq!(
            [" easy ", " normal ", " hard "].map(|level| list.matches(level).count()),
            [2; 3],
            "{list}"
        );
        change_level(&server, OTHER_MAP);
    }
}
