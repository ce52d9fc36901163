//! What the hooks overhear, as `racc set log trace` shows it.

use racc_ffi::IN_ATTACK;
use racc_harness::{Input, LoggedCall, MessageRoute, Mode, Quirks, Server};

use crate::support::{add, assert_says, every_way, setup};

/// A human picks something up, runs, shoots and dies. Returns the events, one a line.
fn overheard(server: &Server) -> String {
    server.command("racc set log trace; racc set hold_fire on");
    let human = server.join_human("Human");
    add(server, "One");
    server.run(1.5);
    server.give(human, "item_battery");
    // Back and forth, since footsteps need speed and the room is small.
    for yaw in [0.0, 180.0, 90.0, 270.0] {
        server.hold(
            human,
            Input {
                yaw,
                forward: 400.0,
                buttons: IN_ATTACK,
                ..Input::default()
            },
        );
        server.run(0.7);
    }
    server.kill(human);
    server.run(0.1);
    server.console()
}

#[track_caller]
fn assert_heard(events: &str, route: &str, name: &str) {
    let sound = format!("origin: {route}, name: \"{name}");
    let heard = events
        .lines()
        .any(|line| line.contains(&sound) && line.contains("by: Some(Slot(1))"));
    assert!(heard, "no {sound:?} in:\n{events}");
}

#[test]
fn messages_and_every_route_of_sound_arrive_whatever_their_ids() {
    for setup in every_way() {
        let quirks = Quirks {
            first_message_id: Some(131),
            ..Quirks::default()
        };
        let server = setup.quirks(quirks).start().unwrap();
        let events = overheard(&server);
        assert_heard(&events, "Entity", "items/gunpickup2.wav");
        assert_heard(&events, "Weapon", "events/glock");
        assert_heard(&events, "Movement", "player/pl_");
        assert_says(
            &events,
            "Hud(Slot(2), Weapon(WeaponListing { class: \"weapon_9mmhandgun\", id: 2",
        );
        assert_says(&events, "victim: Slot(1) }");
        assert!(
            !events.contains("Hud(Slot(1)"),
            "a human's display was read"
        );

        let played = server.take_log().into_iter().filter(|entry| {
            matches!(&entry.call, LoggedCall::Sound(sound) if sound.route == MessageRoute::Movement && sound.ent == 1)
        });
        let heard = events
            .lines()
            .filter(|line| line.contains("Movement") && line.contains("Slot(1)"));
        assert_eq!(
            played.count(),
            heard.count(),
            "footsteps must still reach the engine"
        );
    }
}

#[test]
fn ids_are_known_when_another_plugin_has_answered_in_the_engines_place() {
    let quirks = Quirks {
        superseded: true,
        ..Quirks::default()
    };
    let events = overheard(&setup(Mode::Metamod).quirks(quirks).start().unwrap());
    assert_heard(&events, "Weapon", "events/glock");
    assert_says(&events, "Hud(Slot(2), Clip { weapon: 2");
}

#[test]
fn after_a_late_load_messages_are_known_and_gunfire_is_nameless() {
    let server = setup(Mode::MetamodLate).start().unwrap();
    server.run(1.0);
    server.load_plugin().unwrap();
    let events = overheard(&server);
    assert_says(&events, "Hud(Slot(2), Clip { weapon: 2");
    assert_heard(&events, "Weapon", "\"");
}
