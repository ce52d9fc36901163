//! Slow, dead and babbling clients: the frames go on, and the built-in mind takes over.

use racc_harness::Scene;
use racc_libraries::scene;
use serde_json::{Value, json};

use crate::{Client, hello, open, played};

#[track_caller]
fn assert_plays_by_itself(scene: &Scene, bot: usize) {
    let from = scene.origin(bot);
    assert!(scene.run_until(20.0, || scene.origin(bot).distance(from) > 150.0));
}

#[track_caller]
fn assert_dropped(client: &mut Client, scene: &Scene, reason: &str) {
    let bye = client.next(scene, "bye");
    assert!(bye["reason"].as_str().unwrap().contains(reason), "{bye}");
    assert_eq!(scene.command("racc outside").lines().count(), 1);
}

#[scene(once)]
fn a_slow_client_loses_its_bot_for_the_while_and_nothing_piles_up() {
    let (scene, bot, mut client) = played(open("flat").set("outside_timeout", 3600));
    assert_plays_by_itself(&scene, bot);
    scene.run(5.0);
    assert_eq!(client.poll(), None, "percepts have queued up");

    let last = client.hold(&scene, &json!({}), 2.0);
    assert_eq!(last["feedback"]["control"], "outside");
    assert!(last["feedback"]["builtin_seconds"].as_f64().unwrap() > 5.0);
    assert_eq!(last["self"]["velocity"], json!([0.0, 0.0, 0.0]));
}

#[scene(once)]
fn an_act_stands_for_as_long_as_it_asks() {
    let (scene, bot, mut client) = played(open("flat").set("outside_timeout", 3600));
    client.say(&json!({"seconds": 8}));
    scene.run(7.9);
    assert!(scene.is_at(bot, "start"));
    assert_plays_by_itself(&scene, bot);
}

#[scene(once)]
fn a_client_that_hangs_up_leaves_its_bot_to_the_built_in_mind() {
    let (scene, bot, mut client) = played(open("flat"));
    client.send(b"{\"go_to\":[0,");
    drop(client);
    assert_plays_by_itself(&scene, bot);
    assert!(
        scene
            .console()
            .contains("has left: the connection was closed")
    );
}

#[scene(once)]
fn a_silent_client_is_dropped_even_in_lockstep() {
    for lockstep in ["off", "on"] {
        let (scene, bot, mut client) = played(open("flat"));
        scene.command("racc set outside_timeout 0.1");
        scene.command(&format!("racc set outside_lockstep {lockstep}"));
        assert_dropped(&mut client, &scene, "outside_timeout");
        assert_plays_by_itself(&scene, bot);

        let mut mute = Client::connect(&scene);
        assert_dropped(&mut mute, &scene, "outside_timeout");
    }
}

#[scene(once)]
fn a_babbling_client_is_dropped() {
    let (scene, bot, client) = played(open("flat"));
    drop(client);
    for (babble, reason) in [
        (vec![b' '; 20_000], "longer than 4096 bytes"),
        (b"{}\n".repeat(5000), "out of turn"),
        ((0..=255).cycle().take(3000).collect(), "out of turn"),
    ] {
        let mut client = Client::seated(&scene);
        client.send(&babble);
        assert_dropped(&mut client, &scene, reason);
    }
    assert_plays_by_itself(&scene, bot);
}

#[scene(once)]
fn a_bad_line_is_explained_and_ten_in_a_row_are_the_end() {
    let (scene, _, mut client) = played(open("flat"));
    let error = |percept: Value| percept["feedback"]["error"].as_str().map(String::from);
    let nested = [&b"{\"keys\":"[..], &[b'['; 4000], b"\n"].concat();
    let bad: [&[u8]; 3] = [b"\xff\x00\n", b"{\"fly\":true}\n", &nested];
    for round in 0..2 {
        for line in bad.repeat(3) {
            client.send(line);
            assert!(error(client.next(&scene, "percept")).is_some());
        }
        if round == 0 {
            // A line may come in pieces, and end as on Windows.
            client.send(b"{\"wan");
            scene.run(0.2);
            client.send(b"der\":true}\r\n");
            assert_eq!(error(client.next(&scene, "percept")), None);
        }
    }
    client.send(b"\n");
    assert_dropped(&mut client, &scene, "too many lines");
}

#[scene(once)]
fn connections_are_bounded_and_idlers_lock_nobody_out() {
    let scene = open("flat").set("outside_timeout", 3600).start();
    scene.bot("start");
    let mut idlers: Vec<_> = (0..40).map(|_| Client::connect(&scene)).collect();
    let mut clients = vec![Client::seated(&scene)];
    // The server keeps 16 that have not said hello, and the client was one of them for a moment.
    let kept = idlers
        .iter_mut()
        .filter_map(|idler| idler.poll().is_none().then_some(()));
    assert_eq!(kept.count(), 15);

    clients.extend((1..32).map(|_| Client::greeting(&scene, &hello())));
    let mut last = Client::connect(&scene);
    last.say(&hello());
    assert_eq!(
        last.at_the_door(&scene)["reason"],
        "there are too many clients"
    );
}
