//! How many times faster than real time 8 players run on crossfire, or without it on our arena.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use racc_ffi::{IN_ATTACK, IN_FORWARD};
use racc_harness::{Input, Mode, our_map, test_data};

const MINUTES: u32 = 5;
const RUNS: usize = 3;

/// The whole of `racc match`, including the load and the mesh.
fn bots(map: &Path) {
    let mut racc = Command::new(env!("CARGO_BIN_EXE_racc"));
    let output = racc
        .arg("match")
        .arg(map)
        .args(["--minutes", &MINUTES.to_string()])
        .output()
        .expect("racc runs");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// The engine and the game alone. Each player runs and fires, with a command in every frame.
fn scripted_players(map: &Path) {
    let server = racc_libraries::setup(Mode::GameAlone)
        .map(map)
        .start()
        .expect("the server starts");
    let players: Vec<_> = (0..8).map(|_| server.join_bot("Runner")).collect();
    for second in 0..MINUTES * 60 {
        for &player in &players {
            let yaw = (second as usize * player * 37 % 360) as f32;
            let buttons = if second % 2 == 0 {
                IN_FORWARD | IN_ATTACK
            } else {
                0
            };
            server.hold(
                player,
                Input {
                    yaw,
                    forward: 400.0,
                    buttons,
                    ..Input::default()
                },
            );
        }
        server.run(1.0);
        server.take_log();
    }
}

fn main() {
    let map = test_data().map_or(our_map("racc_arena"), |data| {
        data.join("maps/crossfire.bsp")
    });
    for (name, play) in [
        ("racc match", bots as fn(&Path)),
        ("engine and game alone", scripted_players),
    ] {
        let mut times = [(); RUNS].map(|()| {
            let start = Instant::now();
            play(&map);
            start.elapsed()
        });
        times.sort();
        let [best, median] =
            [0, RUNS / 2].map(|run| f64::from(MINUTES * 60) / times[run].as_secs_f64());
        let map = map.file_stem().unwrap_or_default().display();
        println!(
            "{name}, 8 players on {map}: {median:.0} times real speed (best of {RUNS}: {best:.0})"
        );
    }
}
