//! Who is let in, which bot each gets, and what becomes of the socket.

use std::fs;
use std::net::TcpListener;

use racc_harness::Mode;
use racc_libraries::scene;
use serde_json::{Value, json};

use crate::{Client, SECRET, address, hello, open, played};

fn asking_for(bot: &str) -> Value {
    let mut hello = hello();
    hello["bot"] = bot.into();
    hello
}

#[test]
fn the_socket_opens_only_with_a_port_and_a_secret_and_then_on_loopback() {
    let scene = racc_libraries::scene("flat").start();
    scene.run(0.1);
    let status = || scene.command("racc outside");
    assert!(status().contains("outside_listen is off"));
    scene.command("racc set outside_listen 0");
    assert!(status().contains("needs outside_secret"));
    scene.command(&format!("racc set outside_secret {SECRET}"));
    assert!(address(&scene).ip().is_loopback());
}

#[test]
fn a_busy_port_is_reported_and_tried_again() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let busy = other.local_addr().unwrap();
    let scene = open("flat").set("outside_listen", busy.port()).start();
    scene.run(0.1);
    assert!(
        scene
            .console()
            .contains(&format!("cannot listen on {busy}"))
    );
    drop(other);
    scene.command(&format!("racc set outside_listen {}", busy.port()));
    assert_eq!(address(&scene), busy);
}

#[scene(once)]
fn a_bad_hello_is_told_why_and_learns_nothing_else() {
    let scene = open("flat").start();
    scene.bot("start");
    for (hello, reason) in [
        (json!({"protocol": 1, "secret": "tangerine-4712"}), "wrong"),
        (json!({"protocol": 1, "secret": ""}), "wrong"),
        (json!({"protocol": 1}), "must be an object"),
        (json!({"go_to": [0, 0, 0]}), "must be an object"),
        (json!({"protocol": 2, "key": SECRET}), "speaks protocol 1"),
    ] {
        let mut client = Client::connect(&scene);
        client.say(&hello);
        let bye = client.at_the_door(&scene);
        assert!(bye["reason"].as_str().unwrap().contains(reason), "{bye}");
        assert_eq!(client.at_the_door(&scene)["type"], "closed");
    }
}

#[scene(once)]
fn the_secret_is_never_shown_or_logged() {
    let (scene, _, mut client) = played(open("flat").set("log", "debug"));
    client.hold(&scene, &json!({}), 0.3);
    let mut careless = Client::connect(&scene);
    careless.say(&json!({"protocol": 1, "secret": SECRET, "every": SECRET}));
    let bye = careless.at_the_door(&scene).to_string();
    for line in [
        "racc set",
        "racc get",
        "racc set outside_secret",
        "racc get outside_secret",
        "racc_outside_secret",
        "racc status",
        "racc outside",
        "racc set outside_secret tangerine",
        "racc set outside_secret \"tangerine-4711",
        "racc set outside_secret tangerine-4711 tangerine",
        "racc set outside_secret tangerine-0815",
    ] {
        scene.command(line);
    }
    scene.run(0.5);
    let (console, log) = (
        scene.console(),
        scene.game_dir().join("addons/racc/racc.log"),
    );
    // The file is whole once the server has stopped.
    let scene = scene.restart();
    let log = fs::read_to_string(&log)
        .or_else(|_| fs::read_to_string(scene.game_dir().join("addons/racc/racc.log")))
        .unwrap();
    assert!(console.contains("outside_secret") && log.contains("plays Ada"));
    for text in [console, log, bye] {
        assert!(!text.contains("tangerine"), "{text}");
    }
}

#[scene(once)]
fn a_new_secret_drops_those_who_knew_the_old_one() {
    let (scene, _, mut client) = played(open("flat"));
    scene.command("racc set outside_secret something-quite-else");
    let bye = client.next(&scene, "bye");
    assert_eq!(bye["reason"], "the server has shut the socket");
}

#[scene(once)]
fn each_client_gets_a_bot_of_its_own_or_waits_for_one() {
    let scene = open("flat").start();
    scene.run(0.1);
    let mut choosy = Client::greeting(&scene, &asking_for("ada"));
    let waiting = choosy.next(&scene, "waiting");
    assert_eq!(waiting["reason"], "no bot of that name is free");
    let mut easy = Client::greeting(&scene, &hello());
    scene.bot_with("start", "name=Ada");
    assert_eq!(choosy.next(&scene, "seated")["name"], "Ada");
    scene.bot_with("goal", "name=Bo");
    assert_eq!(easy.next(&scene, "seated")["name"], "Bo");

    let mut late = Client::greeting(&scene, &asking_for("Ada"));
    late.next(&scene, "waiting");
    drop(choosy);
    assert_eq!(late.next(&scene, "percept")["self"]["name"], "Ada");
}

#[scene(once)]
fn a_client_keeps_its_bot_through_a_change_of_map() {
    let (scene, _, mut client) = played(open("flat"));
    scene.change_level();
    scene.run(2.0);
    client.say(&json!({"kill": true}));
    assert_eq!(client.next(&scene, "seated")["name"], "Ada");
    assert_eq!(client.next(&scene, "percept")["tick"], 1);
    // The last map's answer did not reach this one.
    assert_eq!(client.hold(&scene, &json!({}), 2.0)["self"]["deaths"], 0);
}

#[scene(once)]
fn unloading_hangs_up_and_frees_the_port() {
    let (scene, _, mut client) = played(open("flat").mode(Mode::Metamod));
    let address = address(&scene);
    assert!(scene.unload_plugin());
    client.next(&scene, "bye");
    assert!(TcpListener::bind(address).is_ok());
}
