//! `racc match`: bots play each other on the harness, and the scores are printed.

mod lobby;
mod recorder;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use racc_ffi::MAX_CLIENTS;
use racc_harness::{Arg, Flavour, LoggedCall, Mode, Server, Setup};
use racc_map::Map;
use racc_mind::profile::SkillLevels;
use racc_nav::Hints;
use serde::Serialize;

use crate::interruption;
use crate::mesh::shown;
use crate::report::check_writable;
use crate::report::replay::Recording;
use recorder::ReplayRecorder;

pub const ARENA: &[u8] = include_bytes!("../../../maps/racc_arena.bsp");
const ARENA_FILE: &str = "racc_arena.bsp";
/// A day. The engine's 32-bit clock is too coarse for 100 frames a second not long after.
const MOST_MINUTES: f64 = 1440.0;
const JOIN_SECONDS: f64 = 30.0;

#[derive(clap::Args)]
pub struct MatchArgs {
    /// A Half-Life map [default: the built-in arena]
    #[arg(value_name = "MAP.bsp")]
    map: Option<PathBuf>,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=MAX_CLIENTS as i64))]
    bots: u8,
    /// How well they play
    #[arg(long, value_name = "LEVEL", default_value = "normal", value_parser = SkillLevels::NAMES)]
    skill: String,
    /// The length of the match, in game time
    #[arg(long, value_name = "M", default_value_t = 5.0, value_parser = minutes)]
    minutes: f64,
    /// The same seed plays the same match
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    /// Read and save meshes and memories in this folder
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Write an HTML page on the match, with a replay
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Wait for so many outside programs to take over bots, and play in lockstep with them; they need the secret in RACC_SECRET
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_CLIENTS as i64))]
    outside: Option<u8>,
    /// Where they connect; a port alone is on loopback, and 0 is any free one
    #[arg(long, value_name = "[ADDRESS:]PORT", default_value = "27200", requires = "outside", value_parser = lobby::address)]
    listen: SocketAddr,
    /// Type a line into the console before the map loads; may be repeated, and implies --verbose
    #[arg(long, value_name = "LINE")]
    cfg: Vec<String>,
    /// Show the server's console on stderr
    #[arg(long, short)]
    verbose: bool,
}

fn minutes(text: &str) -> Result<f64, String> {
    let valid = text
        .parse()
        .ok()
        .filter(|&minutes| minutes > 0.0 && minutes <= MOST_MINUTES);
    valid.ok_or_else(|| format!("expected a number over 0 and at most {MOST_MINUTES}"))
}

/// As the referee counts: `deaths` has all of them, and a death by the map is no suicide.
#[derive(Default, Serialize)]
struct Score {
    name: String,
    kills: u32,
    deaths: u32,
    suicides: u32,
    world_deaths: u32,
    /// An outside mind had it as the match began.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    outside: bool,
}

struct Obituary {
    /// The killer, if he earned a kill by it.
    scorer: Option<String>,
    victim: String,
    weapon: String,
}

#[derive(Serialize)]
struct Outcome {
    map: String,
    seed: u64,
    skill: String,
    minutes: f64,
    kills_per_bot_minute: f64,
    kills_by_weapon: BTreeMap<String, u32>,
    /// The best first.
    bots: Vec<Score>,
}

impl Outcome {
    fn score(&mut self, name: String) -> &mut Score {
        let known = self.bots.iter().position(|score| score.name == name);
        let index = known.unwrap_or(self.bots.len());
        if known.is_none() {
            self.bots.push(Score {
                name,
                ..Score::default()
            });
        }
        &mut self.bots[index]
    }

    /// Counts the deaths in the server's log, and empties it.
    fn count(&mut self, server: &Server) -> Vec<Obituary> {
        let mut obituaries = Vec::new();
        for entry in server.take_log() {
            if let LoggedCall::Message(message) = entry.call
                && message.name.as_deref() == Some("DeathMsg")
                && let [Arg::Byte(killer), Arg::Byte(victim), Arg::Text(weapon)] = &message.args[..]
            {
                let score = self.score(server.name(*victim as usize));
                score.deaths += 1;
                score.suicides += u32::from(killer == victim);
                score.world_deaths += u32::from(*killer == 0);
                let scores = *killer != 0 && killer != victim && weapon != "teammate";
                let scorer = scores.then(|| server.name(*killer as usize));
                if let Some(scorer) = &scorer {
                    self.score(scorer.clone()).kills += 1;
                    *self.kills_by_weapon.entry(weapon.clone()).or_default() += 1;
                }
                obituaries.push(Obituary {
                    scorer,
                    victim: server.name(*victim as usize),
                    weapon: weapon.clone(),
                });
            }
        }
        obituaries
    }

    fn kills(&self) -> u32 {
        self.bots.iter().map(|score| score.kills).sum()
    }

    fn print_scoreboard(&self, out: &mut impl Write) -> io::Result<()> {
        let Self {
            map,
            seed,
            skill,
            minutes,
            kills_per_bot_minute: rate,
            ..
        } = self;
        let width = self
            .bots
            .iter()
            .map(|score| score.name.chars().count())
            .fold(4, usize::max);
        writeln!(
            out,
            "{}, {minutes} min, skill {skill}, seed {seed}\n",
            map.escape_debug()
        )?;
        writeln!(out, "{:width$}  kills  deaths  suicides", "name")?;
        for Score {
            name,
            kills,
            deaths,
            suicides,
            outside,
            ..
        } in &self.bots
        {
            let mind = if *outside { "  outside mind" } else { "" };
            writeln!(
                out,
                "{name:width$}  {kills:5}  {deaths:6}  {suicides:8}{mind}"
            )?;
        }
        writeln!(out, "\n{} kills, {rate:.2} per bot-minute", self.kills())
    }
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

fn describe_server(options: &MatchArgs, data: Option<&Path>) -> Result<Setup> {
    let data = match data {
        Some(folder) => data_word(folder).with_context(|| folder.display().to_string())?,
        None => "off".into(),
    };
    // On GoldSrc every bullet of a bot strays the same way. A line of --cfg may add a bot.
    let setup = racc_libraries::setup(Mode::Proxy)
        .flavour(Flavour::Xash)
        .seed(options.seed)
        .slots((usize::from(options.bots) + options.cfg.len()).clamp(2, MAX_CLIENTS))
        .command("racc set wait_for_mesh on")
        .command("racc set quota 0")
        .command(&format!("racc set seed {}", options.seed))
        .command(&format!("racc set data {data}"));
    let setup = match options.outside {
        Some(_) => lobby::open(setup, options.listen)?,
        None => setup,
    };
    let setup = options
        .cfg
        .iter()
        .fold(setup, |setup, line| setup.command(line));
    Ok(match &options.map {
        Some(path) => {
            // The built-in server has no limits of its own.
            Map::read(path).with_context(|| shown(path))?;
            with_hints(setup.map(path), path)?
        }
        None => setup.embedded_map(ARENA_FILE, ARENA),
    })
}

/// Gives the server the hints file that lies beside the map, if there is one.
fn with_hints(setup: Setup, map: &Path) -> Result<Setup> {
    let beside = map.with_extension(Hints::SUFFIX.trim_start_matches('.'));
    let Some(name) = beside.file_name().filter(|_| beside.exists()) else {
        return Ok(setup);
    };
    // The plugin would only log a fault in it, and play on.
    crate::hints::for_map(map, None)?;
    let hints = fs::read(&beside).with_context(|| shown(&beside))?;
    Ok(setup.file(Path::new("maps").join(name), hints))
}

fn add_bots(server: &Server, options: &MatchArgs) -> Result<()> {
    let wanted = usize::from(options.bots);
    let have_joined = server.attempt(|| {
        (0..wanted).for_each(|_| server.queue(&format!("racc add skill={}", options.skill)));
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

/// What the user is to see of the server's console.
fn news(console: &str, options: &MatchArgs) -> String {
    let is_verbose = options.verbose || !options.cfg.is_empty();
    let lines = console.split_inclusive('\n');
    lines
        .filter(|line| recorder::plan_in(line).is_none() && (is_verbose || lobby::is_news(line)))
        .collect()
}

fn play(
    server: &Server,
    options: &MatchArgs,
    mut recorder: Option<&mut ReplayRecorder>,
) -> Result<Outcome> {
    let mut outcome = Outcome {
        map: server.map_name(),
        seed: options.seed,
        skill: options.skill.clone(),
        minutes: options.minutes,
        kills_per_bot_minute: 0.0,
        kills_by_weapon: BTreeMap::new(),
        bots: Vec::new(),
    };
    if let Some(clients) = options.outside {
        note!("{}", news(&server.take_console(), options));
        for name in lobby::wait(server, clients.into())? {
            outcome.score(name).outside = true;
        }
    }
    let (start, seconds) = (server.uptime(), options.minutes * 60.0);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s of play, {msg} kills")?;
    let bar = ProgressBar::new(seconds.ceil() as u64)
        .with_style(style)
        .with_message("0");
    for second in 1..=seconds.ceil() as u64 {
        server
            .players()
            .into_iter()
            .for_each(|bot| _ = outcome.score(server.name(bot)));
        let left = start + seconds.min(second as f64) - server.uptime();
        let played = server.attempt(|| {
            server.run_until(left, || {
                let obituaries = outcome.count(server);
                if let Some(recorder) = &mut recorder {
                    recorder.watch(server, &obituaries);
                }
                false
            })
        });
        let console = news(&server.take_console(), options);
        if !console.is_empty() {
            bar.suspend(|| note!("{console}"));
        }
        played?;
        interruption::check()?;
        bar.set_message(outcome.kills().to_string());
        bar.inc(1);
    }
    bar.finish_and_clear();
    outcome
        .bots
        .sort_by_key(|score| (Reverse(score.kills), score.deaths));
    outcome.kills_per_bot_minute =
        f64::from(outcome.kills()) / outcome.bots.len() as f64 / options.minutes;
    Ok(outcome)
}

/// `scratch` is a folder for the built-in map.
fn start_recorder(
    server: &Server,
    options: &MatchArgs,
    data: &Path,
    scratch: &Path,
) -> Result<ReplayRecorder> {
    let arena = scratch.join(ARENA_FILE);
    if options.map.is_none() {
        fs::write(&arena, ARENA)?;
    }
    let (bots, MatchArgs { skill, seed, .. }) = (server.players().len(), options);
    let noun = if bots == 1 { "bot" } else { "bots" };
    let title = format!("{bots} {noun}, skill {skill}, seed {seed}");
    let recording = Recording::new(title, options.minutes * 60.0, bots);
    ReplayRecorder::start(
        server,
        recording,
        options.map.as_ref().unwrap_or(&arena),
        data,
    )
}

pub fn run(options: &MatchArgs) -> Result<()> {
    if options
        .outside
        .is_some_and(|clients| usize::from(clients) > usize::from(options.bots) + options.cfg.len())
    {
        let conflict = clap::error::ErrorKind::ArgumentConflict;
        clap::Error::raw(conflict, "--outside cannot be more than --bots\n").exit();
    }
    options.report.as_deref().map(check_writable).transpose()?;
    interruption::catch()?;
    // A report's heat maps come from the atlas, which needs a folder.
    let scratch = options
        .report
        .as_ref()
        .map(|_| tempfile::tempdir())
        .transpose()?;
    let scratch = scratch.as_ref().map(|folder| folder.path());
    let data = options.data.as_deref().or(scratch);
    let server = describe_server(options, data)?.start()?;
    let name = options.map.as_deref().unwrap_or(Path::new("the arena"));
    let failure = || {
        format!(
            "{}: the match with seed {} failed",
            name.display(),
            options.seed
        )
    };
    let mut recorder = None;
    let outcome = add_bots(&server, options).and_then(|()| {
        if let Some((data, scratch)) = data.zip(scratch) {
            recorder = Some(start_recorder(&server, options, data, scratch)?);
        }
        play(&server, options, recorder.as_mut())
    });
    let stopped = server.stop();
    let outcome = outcome.with_context(failure)?;
    stopped.with_context(failure)?;
    if let (Some(recorder), Some(data), Some(page)) = (recorder, data, &options.report) {
        recorder.write_page(data, page)?;
    }

    let mut out = io::stdout().lock();
    match options.json {
        true => writeln!(out, "{}", serde_json::to_string(&outcome)?)?,
        false => outcome.print_scoreboard(&mut out)?,
    }
    Ok(())
}
