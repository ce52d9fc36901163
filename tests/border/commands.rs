//! The console and `racc.cfg`, as an admin meets them.

use std::fs;

use racc_harness::Mode;

use crate::support::{add, assert_plays, assert_says, every_way, joined, names, setup};

#[test]
fn commands_from_before_the_map_take_effect_when_it_is_ready() {
    for setup in every_way() {
        let server = setup
            .command("racc add name=One skill=hard; racc add name=Gone; racc kick Gone")
            .command("racc goto One 0 0 0")
            .start()
            .unwrap();
        assert_says(
            &server.console(),
            "added One, who must wait: no map is ready; if none is loaded, `map NAME`",
        );
        assert_eq!(
            server.players(),
            [0_usize; 0],
            "a bot joined while the map settled"
        );
        server.run(1.0);
        assert_eq!(names(&server), ["One"]);
        assert_says(&server.command("racc list"), "slot 1   hard   veteran");
    }
}

#[test]
fn a_bot_kicked_and_added_in_one_breath_keeps_its_name() {
    let server = setup(Mode::Proxy).start().unwrap();
    let before = server.user_id(add(&server, "One"));
    server.run(0.5);
    server.command("racc kick one; racc add name=One");
    server.run(0.5);
    assert_eq!(names(&server), ["One"]);
    assert_ne!(server.user_id(joined(&server, "One")), before);
}

#[test]
fn kick_all_spares_humans_and_other_bots() {
    let server = setup(Mode::Metamod).start().unwrap();
    server.join_human("Bandit");
    server.join_bot("Foreign");
    server.run(0.1);
    assert_says(&server.command("racc add"), "added Rummage");
    assert_says(&server.command("racc kick Foreign"), "no bot is called");
    joined(&server, "Rummage");
    server.command("racc kick all");
    server.run(0.1);
    assert_eq!(names(&server), ["Bandit", "Foreign"]);
}

#[test]
fn a_name_stays_text_from_joining_to_leaving() {
    for setup in every_way() {
        let server = setup.start().unwrap();
        let human = server.join_human("Human");
        for name in [
            "a;sv_gravity 1",
            "x;kick Human",
            "<script>",
            "=1+1",
            "O'Neil (2): {}",
            "Ёжик",
        ] {
            add(&server, name);
            assert_says(&server.command("racc list"), name);
            server.command(&format!("racc kick \"{name}\""));
            server.run(0.1);
            assert_eq!(server.players(), [human]);
        }
        assert_eq!(server.cvar("sv_gravity"), "800");
    }
}

#[test]
fn a_name_that_is_not_utf_8_is_said_as_far_as_it_can_be_read() {
    let server = setup(Mode::Proxy)
        .file("addons/racc/chat.txt", "[hello]\nhi {them}")
        .command("racc set chat_hello 100; racc set chat_idle 0; racc set hold_fire on")
        .start()
        .unwrap();
    add(&server, "One");
    // Those who come as a map starts are not greeted.
    server.age(30.0);
    let human = server.join_human("Human");
    // SAFETY: every engine has this slot, and it takes a C string.
    let name = server
        .engine(|table| unsafe { (*table).pfnAllocString.unwrap()(c"Ren\xe9e caf\xe9".as_ptr()) });
    server.disguise(human, move |vars| vars.netname = name);
    server.run(5.0);
    assert_says(&server.console(), "One: hi Ren\u{fffd}e caf\u{fffd}");
}

#[test]
fn a_name_that_the_engine_alters_is_reported_and_still_answers() {
    let server = setup(Mode::Proxy).start().unwrap();
    assert_says(&server.command("racc add name=a%s%nb"), "added a%s%nb");
    joined(&server, "a s nb");
    assert_says(
        &server.console(),
        "the engine shows \"a%s%nb\" as \"a s nb\"",
    );
    server.command("racc kick a%s%nb");
    server.run(0.1);
    assert_eq!(server.players(), [0_usize; 0]);
}

#[test]
fn rubbish_in_mid_play_is_refused_and_extremes_are_applied() {
    let server = setup(Mode::Metamod).start().unwrap();
    let bot = add(&server, "One");
    let long = format!("racc {}", "é".repeat(3000));
    for (line, reply) in [
        ("racc", "racc add [COUNT] [name=NAME]"),
        (&long, "there is no command"),
        ("racc %s%s%n", "\"%s%s%n\""),
        ("racc add name=\"open", "quote is not closed"),
        ("racc add name=\u{1b}[2J", "\\u{1b}[2J"),
        ("racc goto One inf 0 0", "X cannot be"),
        ("racc goto One -1000000 1000000 1000000", "One goes to"),
        ("racc goto One", "One plays again"),
        ("racc set quota 4294967296", "from 0 to 32"),
        (
            "racc set seed 18446744073709551615",
            "seed is 18446744073709551615",
        ),
        ("racc set instinct on", "instinct is on"),
        ("racc set data dlls/hl.so/x", "data is dlls/hl.so/x"),
        (
            "racc status",
            "1 of our bots and 0 other players in 8 slots; 0 events lost",
        ),
    ] {
        assert_says(&server.command(line), reply);
        server.run(0.2);
    }
    for value in ["0", "-5", "1e6", "18"] {
        server.set_cvar("sv_stepsize", value);
        server.run(0.2);
    }
    assert_plays(&server, bot);
    assert!(server.console().lines().all(|line| line.len() < 1000));
}

#[test]
fn the_settings_file_is_read_once_and_its_bad_lines_are_named() {
    for setup in every_way() {
        let file = "\u{feff}racc add name=One\r\nset skill godlike\r\nadd name=Two\r\n";
        let server = setup.file("addons/racc/racc.cfg", file).start().unwrap();
        server.run(0.5);
        server.command(&format!("changelevel {}", server.map_name()));
        server.run(1.0);
        assert_eq!(names(&server), ["One", "Two"]);
        let log = fs::read_to_string(server.game_dir().join("addons/racc/racc.log")).unwrap();
        for text in [server.console(), log] {
            assert_eq!(
                text.matches("racc.cfg, line 2: skill cannot be \"godlike\"")
                    .count(),
                1
            );
        }
    }
}

#[test]
fn with_data_off_nothing_is_written() {
    let settings = "set data off; set wait_for_mesh on; add name=One";
    let server = setup(Mode::Proxy)
        .file("addons/racc/racc.cfg", settings)
        .start()
        .unwrap();
    assert_plays(&server, joined(&server, "One"));
    server.command(&format!("changelevel {}", server.map_name()));
    assert_eq!(
        fs::read_dir(server.game_dir().join("addons/racc"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_log_that_cannot_be_written_is_mentioned_once() {
    let server = setup(Mode::Proxy)
        .file("addons/racc/racc.log/in the way", "")
        .start()
        .unwrap();
    server.command("racc set log trace");
    assert_plays(&server, add(&server, "One"));
    assert_eq!(server.console().matches("cannot write").count(), 1);
}
