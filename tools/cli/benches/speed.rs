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

/// The time of this process and of its finished children. Waiting for a core is not counted.
fn cpu_seconds() -> f64 {
    // SAFETY: `times` fills a record of plain numbers.
    let (used, ticks_per_second) = unsafe {
        let mut used = std::mem::zeroed();
        libc::times(&mut used);
        (used, libc::sysconf(libc::_SC_CLK_TCK))
    };
    (used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) as f64
        / ticks_per_second as f64
}

fn main() {
    let map = test_data().map_or(our_map("racc_arena"), |data| {
        data.join("maps/crossfire.bsp")
    });
    for (name, play) in [
        ("racc match", bots as fn(&Path)),
        ("engine and game alone", scripted_players),
    ] {
        let runs = [(); RUNS].map(|()| {
            let (wall, cpu) = (Instant::now(), cpu_seconds());
            play(&map);
            [wall.elapsed().as_secs_f64(), cpu_seconds() - cpu]
        });
        let [wall, cpu] = [0, 1].map(|clock| {
            let mut seconds = runs.map(|run| run[clock]);
            seconds.sort_by(f64::total_cmp);
            f64::from(MINUTES * 60) / seconds[RUNS / 2]
        });
        let map = map.file_stem().unwrap_or_default().display();
        println!(
            "{name}, on {map}: {cpu:.0} times real speed by CPU time, {wall:.0} by the wall clock"
        );
    }
}
