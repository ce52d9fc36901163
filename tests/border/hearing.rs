//! What the hooks overhear, as `racc set log trace` shows it.

use racc_ffi::IN_ATTACK;
use racc_games::{Event, Hud, Slot, SoundOrigin};
use racc_harness::{Input, LoggedCall, MessageRoute, Mode, Quirks, Server};

use crate::support::{add, every_way, setup};

/// A human picks something up, runs, shoots and dies. Returns the events.
fn overheard(server: &Server) -> Vec<Event> {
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
    let console = server.console();
    let lines = console
        .lines()
        .filter_map(|line| line.split_once("overheard "));
    lines
        .map(|(_, json)| serde_json::from_str(json).unwrap())
        .collect()
}

const HUMAN: Slot = Slot(1);
const BOT: Slot = Slot(2);
const PISTOL: u8 = 2;

/// The names of the human's sounds that came by one route.
fn sounds(events: &[Event], route: SoundOrigin) -> Vec<&str> {
    let names = events.iter().filter_map(|event| match event {
        Event::Sound(sound) if sound.origin == route && sound.by == Some(HUMAN) => {
            Some(sound.name.as_str())
        }
        _ => None,
    });
    names.collect()
}

#[track_caller]
fn assert_heard(events: &[Event], route: SoundOrigin, start: &str) {
    let names = sounds(events, route);
    assert!(
        names.iter().any(|name| name.starts_with(start)),
        "no {start} in {names:?}"
    );
}

fn tells_of_the_bots_clip(event: &Event) -> bool {
    matches!(event, Event::Hud(BOT, Hud::Clip { weapon: PISTOL, .. }))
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
        assert_heard(&events, SoundOrigin::Entity, "items/gunpickup2.wav");
        assert_heard(&events, SoundOrigin::Weapon, "events/glock");
        assert_heard(&events, SoundOrigin::Movement, "player/pl_");
        assert!(events.iter().any(|event| match event {
            Event::Hud(BOT, Hud::Weapon(it)) =>
                (it.class.as_str(), it.id) == ("weapon_9mmhandgun", PISTOL),
            _ => false,
        }));
        assert!(
            events
                .iter()
                .any(|event| matches!(event, Event::Death { victim: HUMAN, .. }))
        );
        assert!(
            !events
                .iter()
                .any(|event| matches!(event, Event::Hud(HUMAN, _))),
            "a human's display was read"
        );

        let played = server.take_log().into_iter().filter(|entry| {
            matches!(&entry.call, LoggedCall::Sound(sound) if sound.route == MessageRoute::Movement && sound.ent == 1)
        });

        assert_eq!(
            played.count(),
            sounds(&events, SoundOrigin::Movement).len(),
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
    assert_heard(&events, SoundOrigin::Weapon, "events/glock");
    assert!(events.iter().any(tells_of_the_bots_clip));
}

#[test]
fn after_a_late_load_messages_are_known_and_gunfire_is_nameless() {
    let server = setup(Mode::MetamodLate).start().unwrap();
    server.run(1.0);
    server.load_plugin().unwrap();
    let events = overheard(&server);
    assert!(events.iter().any(tells_of_the_bots_clip));
    assert!(sounds(&events, SoundOrigin::Weapon).contains(&""));
}
