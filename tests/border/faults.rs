//! Whatever goes wrong, the server plays on.

use std::fs;

use racc_ffi::IN_JUMP;
use racc_harness::{Input, Mode, our_map};

use crate::support::{MAP, add, assert_plays, assert_says, every_way, joined, names, setup};

#[test]
fn after_a_panic_the_bots_sit_the_map_out_and_the_game_goes_on() {
    let places = [
        "command", "frame", "hook", "join", "hook", "join", "command", "frame",
    ];
    for (place, setup) in places.into_iter().zip(every_way().chain(every_way())) {
        let server = setup.start().unwrap();
        let human = server.join_human("Human");
        add(&server, "One");
        server.command(&format!("racc add name=Two; racc drill {place}"));
        server.run(1.0);
        assert_eq!(names(&server), ["Human"]);
        assert_eq!(
            server
                .console()
                .matches("a fault in RACC: this is a drill")
                .count(),
            1
        );
        assert_says(&server.command("racc status"), "after a fault");

        let floor = server.origin(human).z;
        server.hold(
            human,
            Input {
                buttons: IN_JUMP,
                ..Input::default()
            },
        );
        assert!(server.run_until(1.0, || server.origin(human).z > floor + 20.0));

        server.command(&format!("changelevel {MAP}"));
        assert_plays(&server, joined(&server, "One"));
    }
}

#[test]
fn a_panic_in_the_background_or_as_a_map_ends_costs_the_bots_nothing() {
    for place in ["background", "map_end"] {
        let server = setup(Mode::Metamod).start().unwrap();
        let bot = add(&server, "One");
        server.command(&format!("racc drill {place}"));
        assert_plays(&server, bot);
        server.command(&format!("changelevel {MAP}"));
        assert_plays(&server, joined(&server, "One"));
        assert_eq!(server.console().matches("this is a drill").count(), 1);
    }
}

#[test]
fn a_map_that_cannot_be_read_is_named_and_the_bots_still_play() {
    let whole = fs::read(our_map(MAP)).unwrap();
    let text = b"this is not a map, however long it goes on ".repeat(20);
    for content in [
        None,
        Some(&[][..]),
        Some(&whole[..whole.len() / 2]),
        Some(&text),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("broken.bsp");
        fs::write(&path, &whole).unwrap();
        let server = setup(Mode::Proxy)
            .map(&path)
            .command("racc set wait_for_mesh on")
            .start()
            .unwrap();
        // The engine has the map by now, and the plugin has yet to ask for it.
        content
            .map_or_else(
                || fs::remove_file(&path),
                |content| fs::write(&path, content),
            )
            .unwrap();
        assert_plays(&server, add(&server, "One"));
        assert_says(&server.console(), "broken.bsp");
    }
}

#[test]
fn numbers_that_are_not_numbers_do_no_harm() {
    let server = racc_libraries::setup(Mode::Proxy).start().unwrap();
    let (human, bot) = (server.join_human("Human"), add(&server, "One"));
    server.release(human);
    for entity in [human, server.find("item_healthkit")[0]] {
        server.edit(entity, |vars| {
            (vars.punchangle, vars.gravity) = ([f32::NAN; 3], f32::INFINITY);
            vars.frame = f32::NAN;
        });
    }
    assert_plays(&server, bot);
    // The game itself would trip over this as the player leaves.
    server.edit(human, |vars| {
        (vars.punchangle, vars.gravity) = ([0.0; 3], 1.0)
    });
}
