//! The guide.

use racc_ffi::{IN_DUCK, IN_FORWARD};
use racc_harness::{Arg, Input, LoggedCall};
use racc_libraries::scene;

use crate::support::*;

/// The last direction that the human was shown since the last call, without its distance.
fn shown(room: &AtlasRoom) -> Option<String> {
    let console = room.take_console();
    let mut lines = console
        .lines()
        .filter_map(|line| line.split_once("to Human: "));
    Some(lines.next_back()?.1.split(" (").next()?.into())
}

fn said_in_chat(room: &AtlasRoom, human: usize, line: &str) -> String {
    room.take_log();
    room.client_command(human, &format!("say {line}"));
    room.run(1.2);
    let texts = room
        .take_log()
        .into_iter()
        .filter_map(|entry| match entry.call {
            LoggedCall::Message(message) => match &message.args[..] {
                [Arg::Byte(0), Arg::Text(text)] => Some(text.clone()),
                _ => None,
            },
            _ => None,
        });
    texts.collect()
}

fn led_to_the_goal(name: &str) -> (AtlasRoom, usize) {
    let room = room(name);
    room.give_hints(&format!(
        "[[place]]\nname = 'The End'\n{}",
        box_around(room.marker("goal"), 40.0)
    ));
    let human = room.human("start");
    room.client_command(human, "racc guide the end");
    (room, human)
}

/// Does as he is told and knows nothing else. Returns what he was told, without repeats.
fn obey(room: &AtlasRoom, human: usize, seconds: f64) -> Vec<String> {
    let (mut told, mut yaw) = (Vec::<String>::new(), 0.0);
    room.run_until(seconds, || {
        told.extend(shown(room));
        let words = told.last().map_or("", String::as_str);
        let turn = match words {
            "turn left" | "turn around" => 1.0,
            "turn right" => -1.0,
            _ => 0.0,
        };
        yaw += turn;
        let forward = if turn == 0.0 && !words.is_empty() {
            150.0
        } else {
            0.0
        };
        let pitch = if words == "up the ladder" { -45.0 } else { 0.0 };
        let buttons = if words == "crouch" { IN_DUCK } else { 0 }
            | if forward > 0.0 { IN_FORWARD } else { 0 };
        room.hold(
            human,
            Input {
                pitch,
                yaw,
                forward,
                buttons,
                ..Input::default()
            },
        );
        ["you have arrived", "press the button"].contains(&words)
    });
    told.dedup();
    println!("{told:?}");
    told
}

#[test]
fn a_player_who_only_obeys_gets_there() {
    for (name, words) in [
        ("maze", "turn left"),
        ("ladder", "up the ladder"),
        ("stairs", "up the stairs"),
        ("vent", "crouch"),
        ("drop", "drop down"),
        ("door_touch", "through the door"),
        ("teleport", "into the teleporter"),
    ] {
        let (room, human) = led_to_the_goal(name);
        let told = obey(&room, human, 90.0);
        assert!(told.iter().any(|it| it == words), "in {name}");
        assert_eq!(told.last().unwrap(), "you have arrived", "in {name}");
        assert_near(room.origin(human), room.marker("goal"), 90.0);
    }
}

/// The goal of `flat` is 896 units, or 23 metres, due east.
#[test]
fn turns_are_from_where_he_faces() {
    let (room, human) = led_to_the_goal("flat");
    room.run(0.5);
    assert_says(&room.console(), "straight on (23 m)\nThe End");
    for (yaw, words) in [
        (90.0, "turn right"),
        (-90.0, "turn left"),
        (180.0, "turn around"),
    ] {
        room.face(human, 0.0, yaw);
        room.run(0.5);
        assert_eq!(shown(&room).unwrap(), words);
    }
}

#[test]
fn he_is_led_by_way_of_a_doors_button() {
    let (room, human) = led_to_the_goal("door_remote");
    assert_eq!(obey(&room, human, 25.0).last().unwrap(), "press the button");
    assert_near(room.origin(human), room.marker("button"), 80.0);
}

#[test]
fn items_are_asked_for_in_chat_by_any_usual_name() {
    let room = room("maze");
    let human = room.human("start");
    for (asked, reply) in [
        ("!guide", "MP5, battery, buckshot, health kit, shotgun"),
        ("!guide %s%n", "knows the way to"),
        ("/GUIDE 9mmar", "Leading you to MP5"),
        ("!guide health", "Leading you to health kit"),
        ("!guide armor", "Leading you to battery"),
        ("!guide shot", "Which one? buckshot, shotgun"),
        ("!guide buckshot ammo", "Leading you to buckshot"),
        ("!guide weapon_shotgun", "Leading you to shotgun"),
    ] {
        assert_says(&said_in_chat(&room, human, asked), reply);
    }
    assert_eq!(obey(&room, human, 90.0).last().unwrap(), "you have arrived");
    assert_near(
        room.origin(human),
        room.origin(room.find("weapon_shotgun")[0]),
        100.0,
    );
}

#[test]
fn he_is_told_when_there_is_no_way() {
    let (room, _) = led_to_the_goal("sealed");
    room.run(1.0);
    assert_eq!(shown(&room).unwrap(), "there is no way from here");
}

#[test]
fn it_stops_when_he_or_the_admin_says_so_or_he_leaves() {
    let stops: [fn(&AtlasRoom, usize); 3] = [
        |room, human| room.client_command(human, "racc guide off"),
        |room, _| _ = room.command("racc set guide off"),
        |room, human| {
            room.kick(human);
            room.human("start");
        },
    ];
    for stop in stops {
        let (room, human) = led_to_the_goal("flat");
        room.run(1.0);
        assert_eq!(shown(&room).unwrap(), "straight on");
        stop(&room, human);
        room.run(0.5);
        room.take_console();
        room.run(3.0);
        assert_eq!(shown(&room), None);
    }
    let room = AtlasRoom::of(scene("maze").set("guide", "off"));
    let human = room.human("start");
    assert_eq!(said_in_chat(&room, human, "!guide shotgun"), "");
    room.client_command(human, "racc guide shotgun");
    room.run(1.0);
    assert_eq!(
        shown(&room).unwrap(),
        "the guide is switched off on this server"
    );
}

#[test]
fn a_long_list_is_cut_between_its_names() {
    let room = room("maze");
    let names = Vec::from_iter((10..60).map(|number| format!("Upper hall {number}")));
    let place = |name| {
        format!(
            "[[place]]\nname = \"{name}\"\n{}\n",
            box_around(room.feet("goal"), 32.0)
        )
    };
    room.give_hints(&String::from_iter(names.iter().map(place)));
    let list = said_in_chat(&room, room.human("start"), "!guide");
    assert!(
        list.lines().count() > 5 && names.iter().all(|name| list.contains(name)),
        "{list}"
    );
}
