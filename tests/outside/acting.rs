//! The output link: intents and keys move the bot, within the limits of its own hands.

use std::thread;
use std::time::Duration;

use racc_ffi::IN_ATTACK;
use racc_harness::Scene;
use racc_libraries::scene;
use serde_json::{Value, json};

use crate::{Client, hello, open, played};

/// Since this was last asked.
fn fired(scene: &Scene, bot: usize) -> bool {
    let commands = scene.commands(bot);
    scene.take_log();
    assert!(!commands.is_empty());
    commands.iter().any(|it| it.0.buttons & IN_ATTACK != 0)
}

#[scene]
fn go_to_takes_ladders_doors_and_crates_in_its_stride() {
    for room in ["ladder", "gap", "door_use", "door_button", "breakable"] {
        let (scene, bot, mut client) = played(open(room));
        let act = json!({"go_to": scene.marker("goal")});
        let arrived = |percept: &Value| percept["feedback"]["go_to"] == "arrived";
        let last = client.repeat(&scene, &act, 40.0, arrived).pop().unwrap();
        assert!(arrived(&last) && scene.is_at(bot, "goal"), "{room}: {last}");
        assert_eq!(last["feedback"]["builtin_seconds"], 0.0, "{room}");
    }
}

#[scene(once)]
fn go_to_says_when_there_is_no_way() {
    let (scene, _, mut client) = played(open("sealed"));
    let last = client.hold(&scene, &json!({"go_to": scene.marker("goal")}), 1.0);
    assert_eq!(last["feedback"]["go_to"], "no_route");
}

#[scene]
fn keys_and_steps_move_the_body_as_a_players_would() {
    let (scene, bot, mut client) = played(open("flat"));
    let (start, goal) = (scene.marker("start"), scene.marker("goal"));
    let way = (goal - start).normalize();
    client.hold(&scene, &json!({"face": goal}), 1.5);
    assert!(scene.origin(bot).distance(start) < 4.0, "it moved unasked");

    client.hold(&scene, &json!({"face": goal, "keys": ["forward"]}), 1.0);
    let velocity = glam::Vec3::from(scene.vars(bot).velocity);
    assert!((velocity.dot(way) - 270.0).abs() < 5.0, "{velocity}");

    let back = json!({"face": goal, "step": (-9999.0 * way).truncate()});
    client.hold(&scene, &back, 0.8);
    let velocity = glam::Vec3::from(scene.vars(bot).velocity);
    assert!((velocity.dot(way) + 270.0).abs() < 30.0, "{velocity}");

    let last = client.hold(&scene, &json!({"keys": ["duck"]}), 1.0);
    assert_eq!(last["self"]["ducked"], true);
}

#[scene]
fn the_view_turns_no_faster_than_the_level_allows() {
    let (scene, bot, mut client) = played(open("flat"));
    scene.take_log();
    for yaw in [170.0, 0.0, -170.0, 20.0] {
        let last = client.hold(&scene, &json!({"look": {"yaw": yaw, "pitch": 10}}), 1.2);
        let seen = ["yaw", "pitch"].map(|axis| last["self"][axis].as_f64().unwrap());
        assert!((seen[0] - yaw).abs() < 3.0 && (seen[1] - 10.0).abs() < 3.0);
    }
    let commands = scene.commands(bot);
    let rates = commands
        .array_windows()
        .map(|[(before, _), (after, msec)]| {
            racc_base::geometry::wrap_degrees(after.yaw - before.yaw).abs() * 1000.0
                / f32::from(*msec)
        });
    // An expert's `fastest_turn` is 1,200 degrees a second.
    let fastest = rates.fold(0.0, f32::max);
    assert!((400.0..=1200.0).contains(&fastest), "{fastest}");
}

#[scene]
fn it_shoots_only_when_told_and_never_under_hold_fire() {
    let (scene, bot, mut client) = played(open("flat"));
    let human = scene.human("goal");
    let (watch, attack) = (
        json!({"face": scene.marker("goal")}),
        json!({"attack": human, "select": "9mmhandgun"}),
    );
    let last = client.hold(&scene, &watch, 3.0);
    assert_eq!(last["players"][0]["id"], human);
    assert!(!fired(&scene, bot));

    scene.command("racc set hold_fire on");
    let last = client.hold(&scene, &attack, 2.0);
    assert_eq!(last["feedback"]["attack"], "hold_fire");
    client.hold(&scene, &json!({"keys": ["attack"]}), 1.0);
    assert!(!fired(&scene, bot));

    scene.command("racc set hold_fire off");
    let scored = |percept: &Value| percept["self"]["kills"] == 1;
    let last = client.repeat(&scene, &attack, 20.0, scored).pop().unwrap();
    let obituaries = json!([{"killer": bot, "victim": human}]);
    assert_eq!(last["game"]["obituaries"], obituaries);
    assert!(!scene.is_alive(human));
}

#[scene(once)]
fn select_draws_only_what_is_owned_and_types_nothing_else() {
    let (scene, bot, mut client) = played(open("flat"));
    scene.give(bot, "weapon_shotgun");
    for name in ["crowbar", "shotgun"] {
        let last = client.hold(&scene, &json!({"select": name}), 2.0);
        assert_eq!(last["feedback"]["select"], "held");
        let model = scene.string(scene.vars(bot).weaponmodel);
        assert_eq!(model, format!("models/p_{name}.mdl"));
    }
    for name in ["egon", "crowbar;kill", "kill"] {
        let last = client.hold(&scene, &json!({"select": name}), 1.0);
        assert_eq!(last["feedback"]["select"], "not_owned");
        assert_eq!(last["self"]["weapon"], "shotgun");
        assert_eq!(last["self"]["deaths"], 0);
    }
}

#[scene(once)]
fn a_death_is_a_pause_and_the_client_gets_the_next_life() {
    let (scene, _, mut client) = played(open("flat"));
    client.say(&json!({"kill": true}));
    let mut message = client.wait(|| scene.frame());
    while message["type"] == "percept" {
        client.say(&json!({}));
        message = client.wait(|| scene.frame());
    }
    assert_eq!(message, json!({"type": "pause", "reason": "dead"}));
    let reborn = client.next(&scene, "percept");
    assert_eq!(reborn["self"]["deaths"], 1);
    assert_eq!(reborn["self"]["health"], 100.0);
    assert_eq!(reborn["feedback"]["builtin_seconds"], 0.0);
}

#[scene(once)]
fn an_admins_order_comes_first_and_a_client_may_let_go() {
    let (scene, bot, mut client) = played(open("flat"));
    scene.send(bot, "goal");
    let last = client.hold(&scene, &json!({}), 6.0);
    assert_eq!(last["feedback"]["control"], "admin");
    assert!(scene.is_at(bot, "goal"));

    scene.command("racc goto Ada");
    let last = client.hold(&scene, &json!({}), 2.0);
    assert_eq!(last["feedback"]["control"], "outside");
    assert!(scene.is_at(bot, "goal"));

    let has_left = |_: &Value| !scene.is_at(bot, "goal");
    let percepts = client.repeat(&scene, &json!({"builtin": true}), 20.0, has_left);
    assert_eq!(percepts.last().unwrap()["feedback"]["control"], "builtin");
    assert!(!scene.is_at(bot, "goal"));
}

#[scene(once)]
fn in_lockstep_a_slow_client_plays_the_same_game_as_a_quick_one() {
    let play = |lockstep: &str, thinking: Duration| {
        let scene = open("flat").set("outside_lockstep", lockstep).start();
        let bot = scene.bot("start");
        let mut client = Client::greeting(&scene, &hello());
        let mind = thread::spawn(move || {
            loop {
                let message = client.wait(|| thread::sleep(Duration::from_micros(200)));
                if message["type"] == "closed" {
                    return;
                } else if let Some(tick) = message["tick"].as_u64() {
                    thread::sleep(thinking);
                    client.say(&json!({"look": {"yaw": 7 * tick}, "keys": ["forward"]}));
                }
            }
        });
        scene.run(3.0);
        let commands = scene.commands(bot);
        drop(scene);
        mind.join().unwrap();
        commands
    };
    let quick = play("on", Duration::ZERO);
    assert!(quick.iter().filter(|it| it.0.forward > 0.0).count() > 60);
    assert!(quick == play("on", Duration::from_millis(20)));
    assert!(quick != play("off", Duration::from_millis(500)));
}
