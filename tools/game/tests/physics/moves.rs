//! Replays of the recorded runs of one player.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;
use racc_ffi::*;
use racc_harness::{Input, LoggedCall, MessageRoute, Mode, Server};
use serde::Deserialize;

/// For origins, velocities and angles, from the recordings' README.
const TOLERANCE: f32 = 0.05;
/// The recorded player had joined this long before being placed, which outlasts the engine's freeze.
const SETTLING: f64 = 2.1;

#[derive(Deserialize)]
struct Header {
    name: String,
    map: String,
    msec: u8,
    cvars: BTreeMap<String, f32>,
    given: Vec<String>,
    placed: Placed,
    start: Start,
}

#[derive(Deserialize)]
struct Placed {
    origin: Vec3,
    yaw: f32,
    idle_commands: u32,
}

#[derive(Deserialize)]
struct Start {
    t: f64,
    #[serde(rename = "flTimeStepSound")]
    next_step: i32,
    #[serde(rename = "iStepLeft")]
    left_foot: i32,
    #[serde(flatten)]
    state: State,
}

#[derive(Deserialize)]
struct Command {
    #[serde(rename = "in")]
    input: (f32, f32, f32, f32, f32, i32, u8),
    ground_model: Option<String>,
    #[serde(default)]
    ground_origin: Vec3,
    #[serde(default)]
    sounds: Vec<(String, String, Option<f32>)>,
    #[serde(flatten)]
    state: State,
}

#[derive(Deserialize)]
struct State {
    origin: Vec3,
    velocity: Vec3,
    ground: Option<usize>,
    ducked: i32,
    water: i32,
    movetype: i32,
    health: f32,
    #[serde(default)]
    basevelocity: Vec3,
    #[serde(default)]
    punchangle: Vec3,
    #[serde(default)]
    fixangle: i32,
    angles: Option<Vec3>,
}

/// What differs from the recording after one command.
#[derive(Default)]
struct Differences(Vec<String>);

impl Differences {
    fn near(&mut self, what: &str, ours: impl Into<Vec3>, theirs: Vec3) {
        let ours = ours.into();
        if !ours.abs_diff_eq(theirs, TOLERANCE) {
            self.0.push(format!("{what} {ours}, recorded {theirs}"));
        }
    }

    fn same<T: PartialEq + std::fmt::Debug>(&mut self, what: &str, ours: T, theirs: T) {
        if ours != theirs {
            self.0.push(format!("{what} {ours:?}, recorded {theirs:?}"));
        }
    }

    fn of(ours: &entvars_t, theirs: &State) -> Self {
        let flag = |bit| ours.flags & bit != 0;
        let mut all = Self::default();
        all.near("origin", ours.origin, theirs.origin);
        all.near("velocity", ours.velocity, theirs.velocity);
        all.near("base velocity", ours.basevelocity, theirs.basevelocity);
        all.near("punch", ours.punchangle, theirs.punchangle);
        all.same("grounded", flag(FL_ONGROUND), theirs.ground.is_some());
        all.same("ducked", flag(FL_DUCKING), theirs.ducked != 0);
        all.same("water level", ours.waterlevel, theirs.water);
        all.same("movetype", ours.movetype, theirs.movetype);
        all.same("health", ours.health, theirs.health);
        all.same("fixangle", ours.fixangle, theirs.fixangle);
        if let Some(angles) = theirs.angles {
            all.near("angles", ours.angles, angles);
        }
        all
    }
}

/// A movement sound without the variant, which is chance, and its volume in thousandths.
fn footfall(sample: &str, volume: f32) -> (String, i32) {
    let family = sample.trim_end_matches(".wav");
    let family = family.trim_end_matches(|c: char| c.is_ascii_digit());
    (family.into(), (volume * 1000.0).round() as i32)
}

struct Replay {
    server: Server,
    player: usize,
}

impl Replay {
    /// Brings a player to the start of a run in the way that its header describes.
    fn start(data: &Path, run: &Header) -> (Self, Differences) {
        let setup = racc_libraries::setup(Mode::GameAlone)
            .map(data.join(format!("maps/{}.bsp", run.map)))
            .frame_msec(run.msec.into())
            .file(
                "sound/materials.txt",
                std::fs::read(data.join("sound/materials.txt")).unwrap(),
            );
        let server = setup.start().unwrap();
        for (name, value) in &run.cvars {
            server.set_cvar(name, value);
        }
        let frame = f64::from(run.msec) / 1000.0;
        let placed_at = run.start.t - frame * (f64::from(run.placed.idle_commands) + 0.5);
        while server.time() < placed_at - SETTLING {
            server.frame();
        }
        let player = server.join_bot("runner");
        let idle = Input {
            yaw: run.placed.yaw,
            ..Input::default()
        };
        // It waits out of the world's reach, so that the spawn point plays no part.
        server.place(player, run.placed.origin);
        server.edit(player, |vars| vars.movetype = MOVETYPE_NOCLIP);
        server.hold(player, idle);
        while server.time() < placed_at {
            server.frame();
        }
        server.edit(player, |vars| vars.movetype = MOVETYPE_WALK);
        for item in &run.given {
            server.give(player, item);
        }
        server.place(player, run.placed.origin);
        (0..run.placed.idle_commands).for_each(|_| server.frame());
        server.release(player);

        let differences = Differences::of(&server.vars(player), &run.start.state);
        server.edit(player, |vars| {
            vars.flTimeStepSound = run.start.next_step;
            vars.iStepLeft = run.start.left_foot;
        });
        server.take_log();
        (Self { server, player }, differences)
    }

    /// Runs one command in a frame of its own. If `corrected`, the next starts from the recorded
    /// place and speed.
    fn command(&self, command: &Command, corrected: bool) -> Differences {
        let (pitch, yaw, forward, side, up, buttons, msec) = command.input;
        let input = Input {
            pitch,
            yaw,
            forward,
            side,
            up,
            buttons,
            impulse: 0,
        };
        let mut differences = Differences::default();
        self.server.frame_with(|| {
            self.server.run_move(self.player, input, msec);
            differences = self.compare(command);
            self.server.edit(self.player, |vars| {
                vars.fixangle = 0;
                if corrected {
                    vars.origin = command.state.origin.into();
                    vars.velocity = command.state.velocity.into();
                }
            });
        });
        differences
    }

    fn compare(&self, command: &Command) -> Differences {
        let (server, vars) = (&self.server, self.server.vars(self.player));
        let mut all = Differences::of(&vars, &command.state);
        let ground = server.index(vars.groundentity);
        let mover = ground.filter(|&ent| ent != 0 && vars.flags & FL_ONGROUND != 0);
        let model = mover.map(|ent| server.model(ent));
        all.same("ground", &model, &command.ground_model);
        let place = mover.map_or(Vec3::ZERO, |ent| server.origin(ent));
        all.near("ground's origin", place, command.ground_origin);

        let heard = server.take_log().into_iter();
        let heard = heard.filter_map(|entry| match entry.call {
            LoggedCall::Sound(it) if it.route == MessageRoute::Movement => {
                Some(footfall(&it.sample, it.volume))
            }
            _ => None,
        });
        let recorded = command.sounds.iter().filter(|it| it.0 == "PM_PlaySound");
        let recorded = recorded.map(|it| footfall(&it.1, it.2.unwrap_or(0.0)));
        all.same("sounds", Vec::from_iter(heard), recorded.collect());
        all
    }
}

fn read(file: &Path) -> (Header, Vec<Command>) {
    fn parse<'a, T: Deserialize<'a>>(file: &Path, line: &'a str) -> T {
        serde_json::from_str(line).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
    }
    let text = std::fs::read_to_string(file).unwrap();
    let (header, commands) = text.split_once('\n').unwrap_or((&text, ""));
    let commands: Vec<_> = commands.lines().map(|line| parse(file, line)).collect();
    assert!(!commands.is_empty(), "{} has no commands", file.display());
    (parse(file, header), commands)
}

#[test]
fn recordings_of_moves_agree_command_by_command() {
    let Some(data) = racc_harness::test_data() else {
        return;
    };
    let (files, mut total, mut faults) = (
        crate::files(&data.join("recordings/moves"), "jsonl"),
        0,
        Vec::new(),
    );
    for file in &files {
        let (run, commands) = read(file);
        let (replay, at_start) = Replay::start(&data, &run);
        let after = commands.iter().map(|command| replay.command(command, true));
        let mut lines = (1..).zip([at_start].into_iter().chain(after));
        if let Some((line, first)) = lines.find(|(_, it)| !it.0.is_empty()) {
            let more = lines.filter(|(_, it)| !it.0.is_empty()).count();
            let (file, first) = (file.display(), first.0.join("; "));
            faults.push(format!("{file}:{line}: {first} (and {more} more lines)"));
        }
        total += commands.len();
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{total} commands of {} runs agree", files.len());
}

#[test]
fn recordings_of_scripted_moves_end_in_the_same_state_when_replayed_freely() {
    let Some(data) = racc_harness::test_data() else {
        return;
    };
    let mut faults = Vec::new();
    for file in crate::files(&data.join("recordings/moves"), "jsonl") {
        let (run, commands) = read(&file);
        let (replay, mut last) = Replay::start(&data, &run);
        for command in &commands {
            last = replay.command(command, false);
        }
        let end = commands[commands.len() - 1].state.origin;
        let drift = replay.server.origin(replay.player).distance(end);
        println!("{}: ends {drift:.4} from the recording", run.name);
        // Random input may turn a rounding error into another side of a corner.
        if !last.0.is_empty() && !run.name.starts_with("random_") {
            faults.push(format!("{}: {}", file.display(), last.0.join("; ")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
