//! `racc match`: bots play each other on the harness, and the scores are printed.

mod lobby;
mod recorder;
mod versus;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use racc_ffi::MAX_CLIENTS;
use racc_harness::{Server, Setup};
use racc_mind::profile::SkillLevels;
use serde::Serialize;

use crate::game_mode::GameMode;
use crate::offline_server::{self, Happening, MatchMap, built_in_map, minutes};
use crate::report::check_writable;
use crate::report::replay::Recording;
use crate::{bad_usage, interruption};
use recorder::ReplayRecorder;

#[derive(clap::Args)]
pub struct MatchArgs {
    /// A Half-Life map, or with --versus several [default: the built-in arena]
    #[arg(value_name = "MAP.bsp")]
    maps: Vec<PathBuf>,
    /// Two teams play this in place of deathmatch; ctf has a built-in map of its own
    #[arg(long)]
    mode: Option<GameMode>,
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
    /// Type a line into the console before the map loads; may be repeated, and in a single match implies --verbose
    #[arg(long, value_name = "LINE")]
    cfg: Vec<String>,
    /// Show the server's console on stderr
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    versus: versus::VersusArgs,
}

impl MatchArgs {
    fn map(&self) -> Option<&Path> {
        self.maps.first().map(PathBuf::as_path)
    }
}

/// As the referee counts: `deaths` has all of them, and a death by the map is no suicide.
#[derive(Default, Serialize)]
struct Score {
    name: String,
    kills: u32,
    deaths: u32,
    suicides: u32,
    world_deaths: u32,
    /// In a mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<String>,
    /// In capture the flag.
    #[serde(skip_serializing_if = "Option::is_none")]
    captures: Option<u32>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<GameMode>,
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
                captures: (self.mode == Some(GameMode::Ctf)).then_some(0),
                ..Score::default()
            });
        }
        &mut self.bots[index]
    }

    /// Counts the deaths and captures in the server's log, and empties it.
    fn count(&mut self, server: &Server) -> Vec<Obituary> {
        let mut obituaries = Vec::new();
        for happening in offline_server::take_happenings(server) {
            let death = match happening {
                Happening::Death(death) => death,
                Happening::Capture(name) => {
                    *self.score(name).captures.get_or_insert(0) += 1;
                    continue;
                }
            };
            let score = self.score(server.name(death.victim));
            score.deaths += 1;
            score.suicides += u32::from(death.killer == Some(death.victim));
            score.world_deaths += u32::from(death.killer.is_none());
            let scorer = death.scorer().map(|killer| server.name(killer));
            if let Some(scorer) = &scorer {
                self.score(scorer.clone()).kills += 1;
                *self
                    .kills_by_weapon
                    .entry(death.weapon.clone())
                    .or_default() += 1;
            }
            obituaries.push(Obituary {
                scorer,
                victim: server.name(death.victim),
                weapon: death.weapon,
            });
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
        let more = match self.mode {
            Some(GameMode::Ctf) => "  team  captures",
            Some(GameMode::Lts) => "  team",
            None => "",
        };
        writeln!(out, "{:width$}  kills  deaths  suicides{more}", "name")?;
        for Score {
            name,
            kills,
            deaths,
            suicides,
            team,
            captures,
            outside,
            ..
        } in &self.bots
        {
            let mind = if *outside { "  outside mind" } else { "" };
            write!(out, "{name:width$}  {kills:5}  {deaths:6}  {suicides:8}")?;
            team.iter()
                .try_for_each(|team| write!(out, "  {team:>4}"))?;
            captures
                .iter()
                .try_for_each(|count| write!(out, "  {count:8}"))?;
            writeln!(out, "{mind}")?;
        }
        writeln!(out, "\n{} kills, {rate:.2} per bot-minute", self.kills())
    }
}

fn describe_server(options: &MatchArgs, data: Option<&Path>) -> Result<Setup> {
    let map = MatchMap::read(options.map(), options.mode)?;
    // A line of --cfg may add a bot.
    let setup = offline_server::describe(&map, data, options.seed)?
        .slots((usize::from(options.bots) + options.cfg.len()).clamp(2, MAX_CLIENTS));
    let setup = match options.outside {
        Some(_) => lobby::open(setup, options.listen)?,
        None => setup,
    };
    Ok((options.cfg.iter()).fold(setup, |setup, line| setup.command(line)))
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
        mode: options.mode,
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
        for bot in server.players() {
            outcome.score(server.name(bot)).team = options.mode.map(|_| server.info(bot, "model"));
        }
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
    let (file, content) = built_in_map(options.mode);
    let built_in = scratch.join(file);
    if options.maps.is_empty() {
        fs::write(&built_in, content)?;
    }
    let (bots, MatchArgs { skill, seed, .. }) = (server.players().len(), options);
    let noun = if bots == 1 { "bot" } else { "bots" };
    let title = format!("{bots} {noun}, skill {skill}, seed {seed}");
    let recording = Recording::new(title, options.minutes * 60.0, bots);
    ReplayRecorder::start(server, recording, options.map().unwrap_or(&built_in), data)
}

pub fn run(options: &MatchArgs) -> Result<()> {
    if options.versus.is_asked_for() {
        return versus::run(options);
    }
    if options.maps.len() > 1 {
        bad_usage("only --versus plays more than one map");
    }
    if options
        .outside
        .is_some_and(|clients| usize::from(clients) > usize::from(options.bots) + options.cfg.len())
    {
        bad_usage("--outside cannot be more than --bots");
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
    let name = options.map().unwrap_or(Path::new("the built-in map"));
    let failure = || {
        format!(
            "{}: the match with seed {} failed",
            name.display(),
            options.seed
        )
    };
    let mut recorder = None;
    let bots = Vec::from_iter(
        (0..usize::from(options.bots)).map(|place| match options.mode {
            Some(_) => format!(
                "skill={} team={}",
                options.skill,
                GameMode::TEAMS[place % 2]
            ),
            None => format!("skill={}", options.skill),
        }),
    );
    let outcome = offline_server::add_bots(&server, &bots).and_then(|()| {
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
