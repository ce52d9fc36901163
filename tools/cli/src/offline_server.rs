//! The built-in server that matches are played on.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use racc_games::FlagState;
use racc_harness::{Arg, Flavour, LoggedCall, Mode, Server, Setup};
use racc_map::Map;
use racc_nav::Hints;
use serde::{Deserialize, Serialize};

use crate::game_mode::GameMode;
use crate::mesh::shown;

/// The maps that are built in, each as its file's name and content.
const ARENA: (&str, &[u8]) = (
    "racc_arena.bsp",
    include_bytes!("../../../maps/racc_arena.bsp"),
);
const BASES: (&str, &[u8]) = (
    "racc_bases.bsp",
    include_bytes!("../../../maps/racc_bases.bsp"),
);
/// A day. The engine's 32-bit clock is too coarse for 100 frames a second not long after.
const MOST_MINUTES: f64 = 1440.0;
const JOIN_SECONDS: f64 = 30.0;

/// A match's length, as it was typed.
pub fn minutes(text: &str) -> Result<f64, String> {
    let valid = text
        .parse()
        .ok()
        .filter(|&minutes| minutes > 0.0 && minutes <= MOST_MINUTES);
    valid.ok_or_else(|| format!("expected a number over 0 and at most {MOST_MINUTES}"))
}

/// A map that is known to be playable.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchMap {
    /// `None` for the built-in one.
    path: Option<OsString>,
    mode: Option<GameMode>,
    /// The name and the content of the hints file that lies beside it.
    hints: Option<(OsString, Vec<u8>)>,
}

impl MatchMap {
    pub fn read(path: Option<&Path>, mode: Option<GameMode>) -> Result<MatchMap> {
        if let Some(path) = path {
            // The built-in server has no limits of its own.
            let map = Map::read(path).with_context(|| shown(path))?;
            let has = |flag| {
                (map.entities.iter()).any(|it| FlagState::index_of_class(it.class()) == Some(flag))
            };
            ensure!(
                mode != Some(GameMode::Ctf) || has(0) && has(1),
                "{}: capture the flag needs an item_flag_team1 and an item_flag_team2",
                shown(path)
            );
        }
        Ok(MatchMap {
            path: path.map(OsString::from),
            mode,
            hints: path.map_or(Ok(None), hints_beside)?,
        })
    }

    /// Its file's, without the ending.
    pub fn name(&self) -> String {
        let path = Path::new(
            self.path
                .as_deref()
                .unwrap_or(built_in_map(self.mode).0.as_ref()),
        );
        path.file_stem().unwrap_or_default().display().to_string()
    }
}

pub fn built_in_map(mode: Option<GameMode>) -> (&'static str, &'static [u8]) {
    if mode == Some(GameMode::Ctf) {
        BASES
    } else {
        ARENA
    }
}

fn hints_beside(map: &Path) -> Result<Option<(OsString, Vec<u8>)>> {
    let beside = map.with_extension(Hints::SUFFIX.trim_start_matches('.'));
    let Some(name) = beside.file_name().filter(|_| beside.exists()) else {
        return Ok(None);
    };
    // The plugin would only log a fault in it, and play on.
    crate::hints::for_map(map, None)?;
    let hints = fs::read(&beside).with_context(|| shown(&beside))?;
    Ok(Some((name.into(), hints)))
}

/// A server with no bots. Without `data`, it stores nothing.
pub fn describe(map: &MatchMap, data: Option<&Path>, seed: u64) -> Result<Setup> {
    // An atlas that is not stored would learn for nothing.
    let atlas = if data.is_some() { "on" } else { "off" };
    let data = match data {
        Some(folder) => data_word(folder).with_context(|| folder.display().to_string())?,
        None => "off".into(),
    };
    // On GoldSrc every bullet of a bot strays the same way.
    let setup = racc_libraries::setup(Mode::Proxy)
        .flavour(Flavour::Xash)
        .seed(seed)
        .command("racc set wait_for_mesh on")
        .command("racc set quota 0")
        .command(&format!("racc set seed {seed}"))
        .command(&format!("racc set atlas {atlas}"))
        .command(&format!("racc set data {data}"));
    let setup = match map.mode {
        Some(mode) => mode.set_up(setup),
        None => setup,
    };
    let (file, content) = built_in_map(map.mode);
    let setup = match &map.path {
        Some(path) => setup.map(path),
        None => setup.embedded_map(file, content),
    };
    Ok(match &map.hints {
        Some((name, hints)) => setup.file(Path::new("maps").join(name), hints.clone()),
        None => setup,
    })
}

/// Makes the folder, and gives its path as one word of a console line.
fn data_word(folder: &Path) -> Result<String> {
    let whole = path::absolute(folder)?;
    let is_typable = |text: &String| {
        !text.contains(|character: char| "\"\\".contains(character) || character.is_control())
    };
    let text = whole
        .to_str()
        .map(|text| text.replace(path::MAIN_SEPARATOR, "/"))
        .filter(is_typable);
    let text = text.context(
        "the server's console takes only UTF-8 without quotes, backslashes or control characters",
    )?;
    fs::create_dir_all(&whole)?;
    Ok(format!("\"{text}\""))
}

/// Adds a bot with each of these options, and waits for them to join.
pub fn add_bots(server: &Server, options: &[String]) -> Result<()> {
    let wanted = options.len();
    let have_joined = server.attempt(|| {
        (options.iter()).for_each(|options| server.queue(&format!("racc add {options}")));
        server.frame();
        server.run_until(JOIN_SECONDS, || server.players().len() >= wanted)
    })?;
    ensure!(
        have_joined,
        "only {} of {wanted} bots joined:\n{}",
        server.players().len(),
        server.console().trim_end()
    );
    Ok(())
}

pub struct Death {
    /// `None` for the map.
    pub killer: Option<usize>,
    pub victim: usize,
    pub weapon: String,
}

impl Death {
    /// The killer, if he earned a kill by it.
    pub fn scorer(&self) -> Option<usize> {
        (self.killer).filter(|&killer| killer != self.victim && self.weapon != "teammate")
    }
}

pub enum Happening {
    Death(Death),
    /// By the player of this name.
    Capture(String),
}

/// What counts in the server's log, which this empties.
pub fn take_happenings(server: &Server) -> impl Iterator<Item = Happening> + use<> {
    server
        .take_log()
        .into_iter()
        .filter_map(|entry| match entry.call {
            LoggedCall::Message(message) => match (message.name.as_deref(), &message.args[..]) {
                (Some("DeathMsg"), [Arg::Byte(killer), Arg::Byte(victim), Arg::Text(weapon)]) => {
                    Some(Happening::Death(Death {
                        killer: Some(*killer as usize).filter(|&killer| killer != 0),
                        victim: *victim as usize,
                        weapon: weapon.clone(),
                    }))
                }
                _ => None,
            },
            LoggedCall::Log(line) => {
                // A player is written as "NAME<ID><AUTH><TEAM>".
                let player = line
                    .trim_end()
                    .strip_suffix("\" triggered \"Capture\"")?
                    .strip_prefix('"')?;
                Some(Happening::Capture(player.rsplitn(4, '<').last()?.into()))
            }
            _ => None,
        })
}
