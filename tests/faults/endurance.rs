//! The short form of a long run: a full server stays as it began.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

use racc_atlas::{Atlas, DeathCause, Kill, PlayRecord, Point, Visit};
use racc_ffi::{MOVETYPE_NONE, SOLID_NOT, SOLID_SLIDEBOX};
use racc_harness::{LogEntry, LoggedCall, Mode, Server, Setup, our_map};

use crate::kills;
use crate::support::{EXACT_HEAP, MAP, add, alone, assert_says, count, heap_bytes, setup};

const ARENA: &str = "racc_arena";
const BOTS: usize = 31;

fn crowded() -> Setup {
    let settings = format!("set quota {BOTS}; set wait_for_mesh on");
    (racc_libraries::setup(Mode::Metamod).slots(32)).file("addons/racc/racc.cfg", settings)
}

/// Waits for the bots, and returns the log of their play.
fn play(server: &Server, seconds: f64) -> Vec<LogEntry> {
    assert!(server.run_until(5.0, || server.players().len() == BOTS));
    server.take_log();
    server.run(seconds);
    assert!(
        !server.console().contains("WARN") && !server.console().contains("ERROR"),
        "{}",
        server.console()
    );
    server.take_log()
}

#[test]
fn over_many_maps_memory_threads_files_and_the_kill_rate_stay_level() {
    if !alone(&[EXACT_HEAP]) {
        return;
    }
    let server = crowded()
        .extra_map(our_map(MAP))
        .frame_msec(33.0)
        .start()
        .unwrap();
    let round = |_| {
        let kills = kills(&play(&server, 8.0));
        let (threads, in_play) = (count("/proc/self/task"), heap_bytes(&server));
        // Brief visits end while bots are joining, and before the first frame.
        for seconds in [1.0, 0.0, 0.3, 0.01] {
            server.command(&format!("changelevel {MAP}"));
            server.run(seconds);
        }
        server.command(&format!("map {ARENA}"));
        [
            kills,
            threads,
            count("/proc/self/fd"),
            in_play,
            heap_bytes(&server),
        ]
    };
    let rounds: Vec<_> = (0..6).map(round).collect();
    let [kills, threads, files, in_play, between] =
        std::array::from_fn(|figure| Vec::from_iter(rounds.iter().map(|it| it[figure])));
    println!("kills {kills:?}\nthreads {threads:?}\nfiles {files:?}");
    println!("heap in play {in_play:?}\nheap between maps {between:?}");
    let total = |rounds: &[usize]| rounds.iter().sum::<usize>();
    assert!(total(&kills[..3]) > 12 && 10 * total(&kills[3..]) > 6 * total(&kills[..3]));
    assert!(threads.iter().all(|&it| it == threads[0]) && files.iter().all(|&it| it == files[0]));
    // What has been learnt is in memory during a map, and nothing is between maps.
    assert!(in_play[5] < in_play[1] + 1_000_000 && between[5] < between[1] + 10_000);
}

/// After three days, the engine's clock moves in steps of 16 ms: four of these frames.
#[test]
fn when_the_clock_has_grown_coarse_bots_play_and_cost_as_before() {
    if !alone(&[EXACT_HEAP]) {
        return;
    }
    const SECONDS: f64 = 12.0;
    let setup = crowded().frame_msec(4.0).command("racc set skill hard");
    let server = setup.start().unwrap();
    play(&server, 3.0);
    let [fresh, old] = [0.0, 259_200.0].map(|age| {
        server.age(age);
        server.run(1.0);
        let (mut scored, mut busiest, mut sent) = (0, 0, BTreeMap::<_, [u32; 2]>::new());
        // A dead bot sends none while it has to wait for a free place to come back at.
        let mut has_died = BTreeSet::new();
        server.take_log();
        server.run_until(SECONDS, || {
            let (log, mut commands) = (server.take_log(), 0);
            scored += kills(&log);
            for entry in log {
                if let LoggedCall::Move { player, msec, .. } = entry.call {
                    let [count, total] = sent.entry(player).or_default();
                    (*count, *total, commands) =
                        (*count + 1, *total + u32::from(msec), commands + 1);
                }
            }
            busiest = busiest.max(commands);
            has_died.extend((1..=BOTS).filter(|&bot| server.health(bot) <= 0.0));
            false
        });
        assert_eq!(sent.len(), BOTS);
        sent.retain(|bot, _| !has_died.contains(bot));
        assert!(sent.len() >= 2);
        for [count, msec] in sent.into_values() {
            assert!(f64::from(count) >= 30.0 * SECONDS - 1.0, "{count} commands");
            assert!(
                f64::from(count) * 34.0 > f64::from(msec),
                "{count} in {msec} ms"
            );
            assert!(
                (-0.05..0.05).contains(&(f64::from(msec) / 1000.0 - SECONDS)),
                "{msec} ms"
            );
        }
        let figures = (scored, busiest, heap_bytes(&server));
        println!("kills, most commands in a frame, and heap after {age} s: {figures:?}");
        figures
    });
    assert!(fresh.0 > 12 && 2 * old.0 > fresh.0);
    assert!(old.1 <= fresh.1 + 3 && old.2 < fresh.2 + 2_000_000);
}

/// In bytes.
fn peak_memory() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let mut words = status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:");
    1024 * words.nth(1).unwrap().parse::<u64>().unwrap()
}

fn full_atlas() -> Atlas {
    let kill = Kill {
        victim: Point([100, 100, 0]),
        killer: Some(Point([200, 100, 0])),
        cause: DeathCause::Enemy,
        weapon: racc_atlas::name("shotgun"),
        gibbed: false,
        of_monster: false,
    };
    let visit = |began| Visit {
        began,
        record: PlayRecord {
            kills: vec![kill; Atlas::MOST_ENTRIES / 16],
            ..PlayRecord::default()
        },
        ..Visit::default()
    };
    Atlas::new(MAP, (1..=16).map(visit).collect())
}

#[test]
fn a_full_atlas_is_read_and_saved_in_little_more_memory_than_its_file() {
    // It is made in another process than the one that is measured.
    let Some(full) = env::var_os("RACC_TEST_ATLAS") else {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, full_atlas().to_bytes()).unwrap();
        alone(&[("RACC_TEST_ATLAS", file.path().to_str().unwrap())]);
        return;
    };
    let server = setup(Mode::Metamod)
        .command("racc set wait_for_mesh on")
        .start()
        .unwrap();
    let visit = || {
        add(&server, "One");
        server.run(2.0);
        server.command("racc kick all");
        server.command(&format!("map {MAP}"));
    };
    visit();
    let path = (server.game_dir()).join(format!("addons/racc/data/atlas/{MAP}.atlas"));
    let (before, size) = (peak_memory(), fs::copy(full, &path).unwrap());
    visit();
    visit();
    let added = peak_memory() - before;
    println!("{added} bytes added, for a file of {size}");
    assert!(added < size + 6_000_000);
    let saved = Atlas::read(&path).unwrap();
    assert_eq!(
        (saved.visits().len(), saved.total().kills.len()),
        (18, Atlas::MOST_ENTRIES)
    );
}

/// Reads and writes that this thread has asked of the system. Counting takes some itself.
fn transfers() -> u64 {
    let counters = fs::read_to_string("/proc/thread-self/io").unwrap();
    let calls = counters.lines().filter(|line| line.starts_with("sysc"));
    calls.map(|line| line[7..].parse::<u64>().unwrap()).sum()
}

#[test]
fn while_a_map_runs_the_servers_thread_leaves_the_disk_to_others() {
    let settings = "set quota 0; set wait_for_mesh on; set knowledge newcomer; set log debug";
    let setup = crate::support::setup(Mode::Proxy).file("addons/racc/racc.cfg", settings);
    let server = setup.start().unwrap();
    server.run(0.1);
    let [first, before] = [transfers(), transfers()];
    for line in [
        "racc add name=Ada",
        "racc kick Ada",
        "racc add name=Ada",
        "sv_gravity 400",
    ] {
        server.command(line);
        server.age(301.0);
        server.run(2.0);
    }
    // The size of the counters' own text may cost one more.
    assert!(transfers() - before <= before - first + 1);
    let home = server.game_dir().join("addons/racc");
    assert_eq!(count(home.join("data/memory").join(MAP)), 1);
    assert!(home.join(format!("data/atlas/{MAP}.atlas")).exists());
}

#[test]
fn dead_bots_wait_while_the_engine_has_no_room_for_more_gibs() {
    for is_solid in [true, false] {
        let server = setup(Mode::Metamod).start().unwrap();
        let bot = add(&server, "One");
        server.run(2.0);
        let free = || server.globals().maxEntities as usize - server.entities().len();
        let mut litter = Vec::new();
        while free() > 100 && (!is_solid || litter.len() < 450) {
            let piece = server
                .spawn("item_battery", &[("origin", "0 0 3000")])
                .unwrap();
            server.edit(piece, |vars| {
                (vars.movetype, vars.nextthink) = (MOVETYPE_NONE, 0.0);
                vars.solid = if is_solid { SOLID_SLIDEBOX } else { SOLID_NOT };
            });
            litter.push(piece);
        }
        server.kill(bot);
        // The game would force it back after five seconds.
        assert!(!server.run_until(10.0, || server.health(bot) > 0.0));
        assert_says(&server.console(), "dead bots wait to come back");
        litter.into_iter().for_each(|piece| server.remove(piece));
        assert!(server.run_until(1.0, || server.health(bot) > 0.0));
    }
}
