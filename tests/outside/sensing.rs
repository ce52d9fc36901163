//! The input link: a client is told what its bot senses, and nothing else.

use std::collections::BTreeSet;

use glam::Vec3;
use racc_ffi::IN_ATTACK;
use racc_libraries::scene;
use serde_json::{Value, json};

use crate::{Client, hello, open, played, vector};

#[scene(once)]
fn the_body_the_ranges_and_the_fan_agree_with_the_engine() {
    let (scene, bot, mut client) = played(open("flat"));
    let last = client.hold(&scene, &json!({"look": {"yaw": 90}}), 1.5);
    let (own, origin) = (&last["self"], scene.origin(bot));
    assert_eq!(last["game"]["map"], "rooms_walk");
    assert_eq!((&own["name"], &own["id"]), (&json!("Ada"), &json!(bot)));
    assert!(vector(&own["at"]).distance(origin - Vec3::Z * 36.0) < 0.1);
    let names: Vec<_> = (own["weapons"].as_array().unwrap().iter())
        .map(|weapon| weapon["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["crowbar", "9mmhandgun"]);

    // The room is 512 wide, and the start is midway between its long walls.
    let fan = |list: &str, ray: usize| last["fan"][list][ray].as_f64().unwrap();
    assert!((fan("yaws", 6) - 90.0).abs() < 2.0);
    assert!((fan("distances", 6) - 256.0).abs() < 2.0, "{}", last["fan"]);
    assert!(last["ranges"]["front"].as_f64().unwrap() > 70.0);
    assert!(last["ranges"]["down"].as_f64().unwrap() < 40.0);
}

#[scene]
fn a_player_out_of_sight_is_neither_told_of_nor_aimed_at() {
    let stalked = |marker: &str| {
        let (scene, _, mut client) = played(open("curtain"));
        let human = scene.human(marker);
        client.hold(&scene, &json!({"face": scene.marker(marker)}), 2.0);
        client.repeat(&scene, &json!({"attack": human}), 1.0, |_| false)
    };
    let hidden = stalked("goal");
    for percept in &hidden {
        assert_eq!(percept["players"], json!([]));
        assert_eq!(percept["feedback"]["attack"], "unseen");
        assert_eq!(percept["self"]["weapons"][1]["clip"], 17);
    }
    assert!(
        stalked("open")
            .iter()
            .any(|it| it["feedback"]["attack"] == "firing")
    );
}

#[scene]
fn a_shot_behind_it_is_heard_roughly_and_the_shooter_is_not_seen() {
    let (scene, bot, mut client) = played(open("flat"));
    let (start, goal) = (scene.marker("start"), scene.marker("goal"));
    let away = json!({"face": 2.0 * start - goal + Vec3::Z * 28.0, "seconds": 5});
    client.hold(&scene, &away, 1.0);
    let human = scene.human("goal");
    scene.look_at(human, goal + Vec3::Z * 500.0 + (goal - start));
    client.hold(&scene, &away, 2.0);
    // What is heard while the client thinks is kept for it.
    scene.press(human, IN_ATTACK);
    scene.run(1.0);
    let percepts = client.repeat(&scene, &away, 0.5, |_| false);
    let mut sounds = percepts
        .iter()
        .flat_map(|it| it["sounds"].as_array().unwrap());
    let shot = sounds.find(|sound| sound["kind"] == "gunfire").unwrap();
    let error = vector(&shot["at"]).distance(goal);
    assert!(error > 1.0 && error < 0.5 * scene.origin(bot).distance(goal));
    assert!(shot["bearing"].as_f64().unwrap().abs() > 135.0);
    assert!(percepts.iter().all(|it| it["players"] == json!([])));
}

#[scene(once)]
fn it_recalls_what_a_veteran_knows_and_a_newcomer_does_not() {
    let recalled = |knowledge: &str| {
        let (scene, _, mut client) = played(open("flat").set("knowledge", knowledge));
        assert!(client.hold(&scene, &json!({}), 0.2)["known_pickups"].is_null());
        client.say(&json!({"recall": true}));
        let percept = client.next(&scene, "percept");
        percept["known_pickups"].as_array().unwrap().len()
    };
    // The maze, on the same map, has five.
    assert!(recalled("veteran") >= 5);
    assert_eq!(recalled("newcomer"), 0);
}

#[scene(once)]
fn percepts_come_with_each_look_or_with_each_command() {
    for (every, rate) in [("look", 11..=13), ("command", 30..=35)] {
        let scene = open("flat").start();
        scene.bot("start");
        let mut hello = hello();
        hello["every"] = every.into();
        let mut client = Client::greeting(&scene, &hello);
        client.next(&scene, "percept");
        let count = client.repeat(&scene, &json!({}), 3.0, |_| false).len();
        assert!(rate.contains(&(count / 3)), "{count} by {every}");
    }
}

/// Each field by its path, with the kind of its value.
fn fields(value: &Value, path: &str, found: &mut BTreeSet<(String, &'static str)>) {
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| fields(item, path, found));
            "list"
        }
        Value::Object(members) => {
            for (key, member) in members {
                fields(member, &format!("{path}.{key}"), found);
            }
            "object"
        }
    };
    found.insert((path.into(), kind));
}

#[scene(once)]
fn every_field_of_the_first_protocol_is_still_sent_and_every_field_is_documented() {
    let (scene, bot, mut client) = played(open("flat"));
    let (start, goal) = (scene.marker("start"), scene.marker("goal"));
    let (human, kit) = (scene.human("goal"), start.lerp(goal, 0.3) + Vec3::Y * 90.0);
    let origin = format!("{} {} {}", kit.x, kit.y, kit.z);
    scene.spawn("weapon_357", &[("origin", &origin)]).unwrap();
    scene.edit(bot, |vars| vars.health = 5000.0);
    scene.give(human, "weapon_rpg");
    scene.client_command(human, "weapon_rpg");
    let watch = json!({"face": goal, "recall": true, "seconds": 10});
    let mut percepts = client.repeat(&scene, &watch, 3.0, |_| false);
    scene.look_at(human, start);
    client.say(&watch);
    scene.press(human, IN_ATTACK);
    client.next(&scene, "percept");
    percepts.extend(client.repeat(&scene, &watch, 3.0, |_| false));
    percepts.extend(client.repeat(&scene, &json!({"dance": true}), 0.01, |_| false));
    let act = json!({"go_to": kit.with_z(0.0), "attack": human, "select": "9mmhandgun"});
    percepts.extend(client.repeat(&scene, &act, 30.0, |it| it["self"]["kills"] == 1));

    let (mut sent, mut promised) = (BTreeSet::new(), BTreeSet::new());
    percepts.iter().for_each(|it| fields(it, "", &mut sent));
    let sample = include_str!("../../examples/outside/percept-v1.json");
    fields(&serde_json::from_str(sample).unwrap(), "", &mut promised);
    let missing: Vec<_> = promised.difference(&sent).collect();
    assert!(missing.is_empty(), "{missing:?}");
    let manual = include_str!("../../docs/scripter/outside-minds.md");
    for name in sent.iter().filter_map(|field| field.0.rsplit_once('.')) {
        assert!(manual.contains(&format!("`{}`", name.1)), "{name:?}");
    }
}
