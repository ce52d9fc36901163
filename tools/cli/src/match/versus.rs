//! `racc match --versus`: which of two sides is stronger, and by how much.

use std::io::{self, Write};
use std::num::NonZero;

use anyhow::Result;

use super::MatchArgs;
use crate::rounds::{Conditions, Side, Venue, Versus};
use crate::{bad_usage, interruption};

/// Enough to tell a ratio of 1.15 from 1, at the default length.
const ROUNDS: u32 = 20;
/// A sequential test seldom needs more.
const ROUNDS_UNTIL_CLEAR: u32 = 1000;

#[derive(clap::Args)]
#[command(next_help_heading = "Two sides")]
pub struct VersusArgs {
    /// Half the bots are added with these words, such as skill=hard or tuning=FILE, and play the rest
    #[arg(long, value_name = "WORDS", conflicts_with_all = ["data", "report", "outside", "verbose"])]
    versus: Option<Side>,
    /// The words of the first side, whose kills of the other are divided by the reverse
    #[arg(long, value_name = "WORDS", requires = "versus")]
    with: Option<Side>,
    /// They come in pairs, on one seed with the sides swapped [default: 20, or 1000 with --until-clear]
    #[arg(long, value_name = "N", requires = "versus", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    rounds: Option<u32>,
    /// Stop once it is clear whether the first side is better by this ratio, or not at all
    #[arg(long, value_name = "RATIO", requires = "versus", num_args = 0..=1, require_equals = true, default_missing_value = "1.1", value_parser = gain)]
    until_clear: Option<f64>,
    /// Each side is a team; words with squad= imply it
    #[arg(long, requires = "versus")]
    teams: bool,
    /// How many rounds are played at once [default: one on each core]
    #[arg(long, value_name = "N", requires = "versus")]
    jobs: Option<NonZero<usize>>,
}

impl VersusArgs {
    pub fn is_asked_for(&self) -> bool {
        self.versus.is_some()
    }
}

fn gain(text: &str) -> Result<f64, String> {
    let valid = text
        .parse()
        .ok()
        .filter(|&gain| gain > 1.0 && gain <= 100.0);
    valid.ok_or_else(|| "expected a ratio over 1 and at most 100, such as 1.1".into())
}

pub fn run(options: &MatchArgs) -> Result<()> {
    let VersusArgs {
        versus,
        with,
        rounds,
        until_clear,
        teams,
        jobs,
    } = &options.versus;
    if !options.bots.is_multiple_of(2) {
        bad_usage("--versus needs an even number of --bots");
    }
    let [first, second] =
        [with, versus].map(|side| side.clone().unwrap_or_default().with_tuning(None));
    let sides = [&first?, &second?];
    interruption::catch()?;
    let conditions = Conditions {
        skill: options.skill.clone(),
        minutes: options.minutes,
        mode: options.mode,
        teams: *teams || options.mode.is_some() || sides.iter().any(|side| side.needs_teams()),
        cfg: options.cfg.clone(),
    };
    let usual_rounds = until_clear.map_or(ROUNDS, |_| ROUNDS_UNTIL_CLEAR);
    let versus = Versus {
        sides,
        bots: usize::from(options.bots) / 2,
        pairs: rounds.unwrap_or(usual_rounds).div_ceil(2) as usize,
        seed: options.seed,
        until_clear: *until_clear,
        jobs: *jobs,
    };
    let result = versus.play(&Venue::new(&options.maps, conditions)?)?;
    let mut out = io::stdout().lock();
    match options.json {
        true => writeln!(out, "{}", serde_json::to_string(&result)?)?,
        false => result.print(&mut out)?,
    }
    Ok(())
}
