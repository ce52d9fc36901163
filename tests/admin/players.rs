//! Commands from players, and the menu.

use racc_harness::{Arg, Mode, Quirks, Server, Setup};

use crate::support::{MAP, assert_says, bots, change_level, messages, names, setup, started, text};

/// What a player's console shows in answer.
fn typed(server: &Server, player: usize, line: &str) -> String {
    server.take_console();
    server.client_command(player, line);
    server.run(0.5);
    server
        .console()
        .replace(&format!("to {}: ", server.name(player)), "")
}

fn listen(settings: &str) -> Setup {
    setup(settings).quirks(Quirks {
        listen_server: true,
        ..Quirks::default()
    })
}

#[test]
fn only_a_listed_player_is_obeyed_and_not_in_everything() {
    for mode in [Mode::Proxy, Mode::Metamod] {
        let server =
            started(setup("set quota 0; set log warn; set admins STEAM_0:1:234").mode(mode));
        let human = server.join_human("Human");
        assert_says(
            &typed(&server, human, "racc add"),
            "whom the setting `admins` lists",
        );
        assert_eq!(bots(&server), 0);

        server.command("racc set admins STEAM_0:1:234,steam_id_lan");
        assert_eq!(
            typed(&server, human, "RACC add name=\"Old Bandit\"")
                .lines()
                .next(),
            Some("added Old Bandit")
        );
        assert_eq!(names(&server), ["Human", "Old Bandit"]);
        for line in [
            "set admins none",
            "admins=none",
            "reset admins",
            "set data /tmp",
            "drill",
        ] {
            assert_says(
                &typed(&server, human, &format!("racc {line}")),
                "the server's own console",
            );
        }
        typed(&server, human, "racc reset all");
        assert_says(
            &server.command("racc get admins"),
            "steam_id_lan, from the console",
        );
    }
}

#[test]
fn a_long_reply_comes_whole_at_a_modems_pace_and_never_to_the_slots_next_holder() {
    let server = started(setup("set quota 0; set log warn; set admins STEAM_ID_LAN"));
    let (human, whole) = (
        server.join_human("Human"),
        server.command("racc set").replace("[RACC] ", ""),
    );
    let early = typed(&server, human, "racc set").len();
    assert!(
        (500..1200).contains(&early) && whole.len() > 2000,
        "{early} bytes in 0.5 s"
    );
    server.run(3.0);
    assert_eq!(server.console().replace("to Human: ", ""), whole);

    typed(&server, human, "racc set");
    server.kick(human);
    assert_eq!(server.join_human("Next"), human);
    server.run(3.0);
    assert!(!server.console().contains("to Next"));
}

#[test]
fn the_host_of_a_listen_server_runs_the_bots_from_a_menu() {
    for mode in [Mode::Proxy, Mode::Metamod] {
        let server = listen("set quota 3").mode(mode).start().unwrap();
        let [host, guest] = ["Host", "Guest"].map(|name| server.join_human(name));
        server.run(0.5);
        let shown = || {
            server.run(0.8);
            let menus = messages(&server, "ShowMenu");
            assert!(menus.iter().all(|(_, message)| message.ent == Some(host)));
            let ends = menus
                .iter()
                .filter(|(_, message)| message.args[2] == Arg::Byte(0));
            assert_eq!(ends.count(), usize::from(!menus.is_empty()));
            menus
                .iter()
                .map(|(_, message)| text(message))
                .collect::<String>()
        };
        let press = |key: u8| {
            server.client_command(host, &format!("menuselect {key}"));
            shown()
        };
        assert_says(&typed(&server, guest, "racc menu"), "`admins` lists");
        server.command("racc menu");
        server.client_command(guest, "menuselect 4");
        assert_says(&shown(), "RACC: 1 bot\n\n1. Add a bot\n2. Remove a bot\n");

        // A stock client has no other keys than these.
        for (keys, count) in [
            (&[1][..], 2),
            (&[2], 1),
            (&[4, 1, 3], 4),
            (&[4, 1, 1], 5),
            (&[4, 1, 2, 2, 5, 5], 5),
            (&[4, 1, 2, 1], 0),
            (&[2], 0),
            (&[1], 1),
            (&[1], 2),
            (&[2], 1),
        ] {
            let pages = Vec::from_iter(keys.iter().copied().map(press));
            assert!(pages.iter().all(|page| !page.contains("6. ")));
            assert_says(pages.last().unwrap(), &format!("RACC: {count} bot"));
            assert_eq!(bots(&server), count, "after {keys:?}");
        }
        assert_says(&[3, 4].map(press)[1], "1. hard");
        assert_says(&press(1), "3. Level: hard");
        assert_says(&server.command("racc list"), " hard ");
        assert_says(&[3, 4, 4, 2].map(press)[3], "3. Level: easy-hard");
        assert_says(&[4, 2, 3].map(press)[1], "3. Shotgun and crowbar");
        assert_says(&[4, 4, 2].map(press)[1], "2. Save");
        let saved = std::fs::read_to_string(server.game_dir().join("addons/racc/racc.cfg"));
        assert_says(
            &saved.unwrap(),
            "set skill easy-hard\nset weapons shotgun,crowbar",
        );
        assert_says(&[4, 4].map(press)[1], "1. Kill all bots");
        server.client_command(host, "menuselect 1");
        assert!(server.run_until(0.3, || server.health(guest + 1) <= 0.0));
        shown();
        assert_says(&[4, 3, 1].map(press)[2], "1. Chat: off");
        assert_says(&press(4), "4. Answer people: off");
        assert_eq!([5, 5, 5].map(press)[2], "");
        assert_eq!((press(1), bots(&server)), (String::new(), 1));
    }
}

#[test]
fn the_host_is_told_of_the_menu_once() {
    let server = listen("set quota 0").start().unwrap();
    server.join_human("Host");
    server.run(20.0);
    change_level(&server, MAP);
    server.run(20.0);
    let lines = messages(&server, "SayText");
    assert_eq!(
        lines
            .iter()
            .filter(|it| text(&it.1).contains("racc menu"))
            .count(),
        1
    );
}

#[test]
fn bots_leave_the_first_slot_to_the_host_and_a_guest_in_it_is_no_host() {
    let server = started(listen("set quota 3"));
    let first = server.join_human("First");
    server.run(0.5);
    assert_eq!(names(&server), ["First", "Bandit", "Rummage"]);
    for (address, reply) in [
        (c"192.0.2.1:27005", "`admins` lists"),
        (c"loopback", "quota is 3"),
    ] {
        let mut refusal = [0; 128];
        // SAFETY: the engine's own call, with a player's edict, two strings and a buffer.
        server.game(|table| unsafe {
            let (player, name) = (server.edict(first), c"First".as_ptr());
            (*table).pfnClientConnect.unwrap()(player, name, address.as_ptr(), refusal.as_mut_ptr())
        });
        assert_says(&typed(&server, first, "racc get quota"), reply);
    }
}

#[test]
fn a_dedicated_server_has_no_host() {
    let server = started(setup("set quota 0"));
    assert_eq!(server.join_human("First"), 1);
    assert_says(&server.command("racc menu"), "this needs a player");
}
