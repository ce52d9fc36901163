//! Seeded runs of everything going wrong at once. The harness fails a run in which a real server
//! would have died; this file checks the rest.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use racc_harness::{Flavour, LoggedCall, Mode, Quirks, Server, our_map};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::chaos_steps::{ACTIONS, CVARS};
use crate::kills;

const ARENA: &str = "racc_arena";
const ROOMS: [&str; 3] = ["rooms_doors", "rooms_rides", "rooms_hazards"];
const SLOTS: usize = 12;
const STEPS: usize = 200;
/// Seconds for which a bot may send nothing: as it joins, or while lost kicks are repeated.
const LONGEST_SILENCE: f64 = 5.0;

pub struct Chaos {
    pub server: Server,
    pub mode: Mode,
    pub maps: Vec<String>,
    random: Pcg32,
    /// The user ids of the humans and the foreign bots, whom the plugin must leave alone.
    pub guests: Vec<i32>,
    /// By user id: the seconds since a bot's last command.
    silences: BTreeMap<i32, f64>,
    commands: usize,
    faults: usize,
}

impl Chaos {
    fn start(seed: u64) -> Chaos {
        let mode = [Mode::Proxy, Mode::Metamod][seed as usize % 2];
        let flavour = [Flavour::GoldSrc, Flavour::Xash][seed as usize / 2 % 2];
        // Without waiting, a run meets the races with the workers, and cannot be replayed exactly.
        let waits = if seed.is_multiple_of(5) { "off" } else { "on" };
        let settings = format!(
            "set quota 8; set seed {seed}; set wait_for_mesh {waits}; set admins STEAM_ID_LAN"
        );
        let first = env::var_os("RACC_CHAOS_MAP").map_or(our_map(ARENA), Into::into);
        let name = |map: &Path| map.file_stem().unwrap().to_str().unwrap().to_owned();
        let maps = [
            first.clone(),
            first.clone(),
            our_map(ROOMS[seed as usize % 3]),
        ];
        let setup = racc_libraries::setup(mode)
            .map(&first)
            .extra_map(&maps[2])
            .extra_map(our_map(ARENA))
            .file("mapcycle.txt", name(&first))
            .file("addons/racc/racc.cfg", settings)
            .quirks(Quirks {
                uneven_frames: true,
                ..Quirks::default()
            });
        let setup = setup
            .flavour(flavour)
            .seed(seed)
            .slots(SLOTS)
            .frame_msec(20.0);
        Chaos {
            server: setup.start().unwrap(),
            mode,
            maps: maps.map(|map| name(&map)).into(),
            random: Pcg32::seed_from_u64(seed),
            guests: Vec::new(),
            silences: BTreeMap::new(),
            commands: 0,
            faults: 0,
        }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.random_range(0..end)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn pick_player(&mut self, is_fit: fn(&Chaos, usize) -> bool) -> Option<usize> {
        let mut players = self.server.players();
        players.retain(|&player| is_fit(self, player));
        (!players.is_empty()).then(|| self.pick(&players))
    }

    pub fn anyone(&mut self) -> Option<usize> {
        self.pick_player(|chaos, player| chaos.server.has_private_data(player))
    }

    pub fn guest(&mut self) -> Option<usize> {
        self.pick_player(Chaos::is_guest)
    }

    fn is_guest(&self, player: usize) -> bool {
        self.guests.contains(&self.server.user_id(player))
    }

    pub fn has_room(&self) -> bool {
        self.server.players().len() < SLOTS
    }

    /// After something that may drop guests by right.
    pub fn recount(&mut self) {
        let present = self.user_ids();
        self.guests.retain(|guest| present.contains(guest));
    }

    fn user_ids(&self) -> Vec<i32> {
        let players = self.server.players().into_iter();
        players.map(|it| self.server.user_id(it)).collect()
    }

    fn run(&mut self, seconds: f64) {
        self.server.run(seconds);
        for entry in self.server.take_log() {
            match entry.call {
                LoggedCall::Move { player, input, .. } if !self.is_guest(player) => {
                    assert!(input.pitch.abs() <= 90.0 && input.yaw.abs() <= 360.0);
                    self.silences.remove(&self.server.user_id(player));
                    self.commands += 1;
                }
                // The map's end drops foreign bots.
                LoggedCall::ChangeLevel(_) => {
                    self.server.frame();
                    self.recount();
                }
                _ => {}
            }
        }
        let present = self.user_ids();
        assert!(
            self.guests.iter().all(|guest| present.contains(guest)),
            "a guest was kicked"
        );
        for bot in present.into_iter().filter(|it| !self.guests.contains(it)) {
            let silence = self.silences.entry(bot).or_default();
            assert!(
                *silence < LONGEST_SILENCE,
                "bot #{bot} stands like a statue"
            );
            *silence += seconds;
        }
        let console = self.server.take_console();
        for fault in console
            .lines()
            .filter(|line| line.contains("a fault in RACC"))
        {
            assert!(fault.contains("this is a drill"), "{fault}");
            self.faults += 1;
        }
        for sign in ["damaged", "cannot be written", "internal error"] {
            assert!(!console.contains(sign), "{console}");
        }
    }

    /// Puts everything right, after which a match must be as good as any.
    fn calm_down(&mut self) {
        while let Some(guest) = self.guest() {
            self.server.kick(guest);
        }
        self.recount();
        for (name, values) in CVARS {
            self.server.command(&format!("{name} {}", values[0]));
        }
        self.server
            .command("racc kick all; racc reset all; racc set wait_for_mesh on");
        // A drill that was ordered may have yet to strike.
        for map in [self.maps[2].clone(), ARENA.into()] {
            self.server.command(&format!("changelevel {map}"));
            self.run(2.5);
        }
        assert_eq!(self.server.players().len(), 8);
        let mut scored = 0;
        let scores = self.server.run_until(60.0, || {
            scored += kills(&self.server.take_log());
            scored >= 3
        });
        assert!(scores, "the bots have made {scored} kills in a minute");
        self.server.command(&format!("changelevel {ARENA}"));
        self.run(0.0);
    }
}

fn play(seed: u64) {
    println!("RACC_CHAOS={seed} replays this run:");
    let mut chaos = Chaos::start(seed);
    let shares = ACTIONS.iter().flat_map(|it| std::iter::repeat_n(it, it.1));
    let shares: Vec<_> = shares.collect();
    let mut latest = Trail(Vec::new());
    chaos.run(2.0);
    for _ in 0..STEPS {
        let (name, _, act) = chaos.pick(&shares);
        latest.0.push(name);
        act(&mut chaos);
        let seconds = chaos.pick(&[0.0, 0.01, 0.1, 0.3, 0.6]);
        chaos.run(seconds);
    }
    let commands = chaos.commands;
    assert!(commands > 300, "the bots sat the chaos out");
    chaos.calm_down();
    println!(
        "  {commands} commands in the chaos, {} drills survived",
        chaos.faults
    );
    chaos.server.stop().unwrap();
}

/// Shows the last steps of a run that fails.
struct Trail(Vec<&'static str>);

impl Drop for Trail {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let last = &self.0[self.0.len().saturating_sub(12)..];
            println!("  step {}, after: {}", self.0.len(), last.join(", "));
        }
    }
}

/// `RACC_CHAOS` is a seed, or a range such as `5-100`. Any four in a row cover both ways of
/// loading on both engines.
#[test]
fn the_server_carries_on_through_chaos_and_the_bots_still_play() {
    let seeds = env::var("RACC_CHAOS").unwrap_or("1-4".into());
    let (first, last) = seeds.split_once('-').unwrap_or((&seeds, &seeds));
    let [first, last] = [first, last].map(|seed| seed.parse().expect("RACC_CHAOS is N or N-M"));
    assert!(first <= last, "RACC_CHAOS names no seed");
    (first..=last).for_each(play);
}
