//! `drill GAME PLUGIN`: the play from which `cargo xtask` learns which of the plugin's code is hot.
//! What never runs here is compiled to be small rather than fast.
#![forbid(unsafe_code)]

use std::env;
use std::error::Error;
use std::path::PathBuf;

use racc_harness::{Library, Mode, Setup, our_map};

struct Round {
    map: &'static str,
    mode: Mode,
    teams: bool,
    skill: &'static str,
    bots: usize,
    seconds: u32,
}

const USUAL: Round = Round {
    map: "racc_arena",
    mode: Mode::Metamod,
    teams: false,
    skill: "expert",
    bots: 6,
    seconds: 300,
};

/// These have the kinds of ground and movers that the arena lacks.
const ROOMS: [&str; 5] = [
    "rooms_doors",
    "rooms_hazards",
    "rooms_jump",
    "rooms_rides",
    "rooms_senses",
];

fn rounds() -> impl Iterator<Item = Round> {
    let in_teams = Round {
        mode: Mode::Proxy,
        teams: true,
        skill: "normal",
        bots: 8,
        seconds: 90,
        ..USUAL
    };
    let crowded = Round {
        bots: 24,
        seconds: 20,
        ..USUAL
    };
    let rooms = ROOMS.map(|map| Round {
        map,
        seconds: 20,
        ..USUAL
    });
    [USUAL, in_teams, crowded].into_iter().chain(rooms)
}

fn play(round: &Round, game: Library, plugin: Library) -> Result<(), Box<dyn Error>> {
    let Round { bots, skill, .. } = *round;
    let settings = format!("set wait_for_mesh on; set seed 1; set skill {skill}; set quota {bots}");
    let server = Setup::new(round.mode, game)
        .plugin(plugin)
        .map(our_map(round.map))
        .seed(1)
        .slots(32)
        .cvar("mp_teamplay", u8::from(round.teams))
        .file("addons/racc/racc.cfg", settings)
        .start()?;
    if !server.attempt(|| server.run_until(30.0, || server.players().len() == bots))? {
        return Err(format!("the bots did not join:\n{}", server.console()).into());
    }
    for _ in 0..round.seconds {
        server.attempt(|| server.run(1.0))?;
        server.take_log();
    }
    Ok(server.stop()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let files = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let files: [PathBuf; 2] = files.try_into().or(Err("usage: drill GAME PLUGIN"))?;
    rounds().try_for_each(|round| {
        let [game, plugin] = files.clone().map(Library::File);
        play(&round, game, plugin).map_err(|error| format!("{}: {error}", round.map).into())
    })
}
