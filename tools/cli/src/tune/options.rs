//! The options of `racc tune`.

use std::num::NonZero;
use std::path::PathBuf;

use racc_admin::suggestion;
use racc_mind::profile::SkillLevels;
use racc_tuning::TuningKey;

use super::objective::Penalty;
use crate::bad_usage;
use crate::game_mode::GameMode;
use crate::mesh::shown;
use crate::offline_server::{built_in_map, minutes};
use crate::rounds::{Conditions, Side};

/// Without `--check`, one map in so many is kept for it.
const CHECKED_ONE_IN: usize = 4;

#[derive(clap::Args)]
pub struct TuneArgs {
    /// The maps to search on [default: the built-in arena, with no check]
    #[arg(value_name = "MAP.bsp")]
    maps: Vec<PathBuf>,
    /// The keys to search, or whole sections, such as aim,footwork.standoff [default: all]
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    keys: Vec<String>,
    /// The folder for the journal, the pictures and tuned.toml; a search that is there goes on
    #[arg(long, value_name = "DIR", default_value = "tuning-search")]
    pub(super) out: PathBuf,
    /// How many rounds this seed is to have played in all
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(0..=1_000_000))]
    pub(super) rounds: u32,
    /// Searches with different seeds play different rounds, and are pooled when their journals are in one folder
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(super) seed: u64,
    /// The tuning to start from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    pub(super) from: Option<PathBuf>,
    /// An opponent's words; may be repeated. One without tuning= has that of the start
    #[arg(long, value_name = "WORDS", default_values = ["", "mind=bare", "skill=hard", "personality=griefer"])]
    pub(super) pool: Vec<Side>,
    /// A penalty for going over a bound, such as draws=8; may be repeated
    #[arg(long, value_name = "MEASURE=BOUND[:WEIGHT]", value_parser = Penalty::at_most)]
    pub(super) at_most: Vec<Penalty>,
    /// A penalty for going under a bound, such as kills=4; may be repeated
    #[arg(long, value_name = "MEASURE=BOUND[:WEIGHT]", value_parser = Penalty::at_least)]
    pub(super) at_least: Vec<Penalty>,
    /// The maps to check the result on [default: every fourth of the others, which the search then leaves out]
    #[arg(long, value_name = "MAP.bsp", num_args = 1..)]
    check: Vec<PathBuf>,
    /// The rounds of that check; 0 for none
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(0..=1_000_000))]
    pub(super) check_rounds: u32,
    /// The level of the bots
    #[arg(long, value_name = "LEVEL", default_value = "expert", value_parser = SkillLevels::NAMES)]
    skill: String,
    /// The length of a round, in game time
    #[arg(long, value_name = "M", default_value_t = 2.0, value_parser = minutes)]
    minutes: f64,
    /// Each side is a team
    #[arg(long)]
    teams: bool,
    /// Two teams play this in place of deathmatch
    #[arg(long)]
    mode: Option<GameMode>,
    /// The share of its range by which a trial moves each key; less finds a narrower optimum, more slowly
    #[arg(long, value_name = "SHARE", default_value_t = 0.25, value_parser = share)]
    pub(super) perturbation: f64,
    /// How far one pair of rounds moves the keys; more is quicker, and noisier
    #[arg(long, value_name = "R", default_value_t = 0.05, value_parser = share)]
    pub(super) rate: f64,
    /// A key keeps its start unless it has moved with so many standard errors of evidence; less keeps more of the gain, and more noise
    #[arg(long, value_name = "E", default_value_t = 1.5, value_parser = standard_errors)]
    pub(super) evidence: f64,
    /// How many rounds are played at once [default: one on each core]
    #[arg(long, value_name = "N")]
    pub(super) jobs: Option<NonZero<usize>>,
    /// Type a line into the console before each map loads; may be repeated
    #[arg(long, value_name = "LINE")]
    cfg: Vec<String>,
}

fn share(text: &str) -> Result<f64, String> {
    let valid = text
        .parse()
        .ok()
        .filter(|&share| share > 0.0 && share <= 1.0);
    valid.ok_or_else(|| "expected a number over 0 and at most 1".into())
}

fn standard_errors(text: &str) -> Result<f64, String> {
    let valid = text.parse().ok().filter(|it| (0.0..=10.0).contains(it));
    valid.ok_or_else(|| "expected a number from 0 to 10".into())
}

impl TuneArgs {
    pub(super) fn conditions(&self) -> Conditions {
        Conditions {
            skill: self.skill.clone(),
            minutes: self.minutes,
            teams: self.teams || self.mode.is_some(),
            mode: self.mode,
            cfg: self.cfg.clone(),
        }
    }

    pub(super) fn keys(&self) -> Vec<TuningKey> {
        let is_meant =
            |key: TuningKey, word: &str| word == key.section() || word == key.to_string();
        let words = || self.keys.iter().map(|word| word.trim());
        if let Some(word) = words().find(|word| !TuningKey::all().any(|key| is_meant(key, word))) {
            let known = TuningKey::all().flat_map(|key| [key.section().into(), key.to_string()]);
            bad_usage(format!(
                "there is no key or section {word:?}{}",
                suggestion(word, known)
            ));
        }
        let is_chosen =
            |key: &TuningKey| self.keys.is_empty() || words().any(|word| is_meant(*key, word));
        TuningKey::all().filter(is_chosen).collect()
    }

    /// With no map named, there is only the built-in one, and nothing unseen to check on.
    pub(super) fn has_check(&self) -> bool {
        self.check_rounds > 0 && !(self.maps.is_empty() && self.check.is_empty())
    }

    /// Those to search on and those to check on, in the order of their names. With none, it is the built-in one.
    pub(super) fn maps(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let (mut searched, mut checked) = (self.maps.clone(), self.check.clone());
        searched.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
        if checked.is_empty() && searched.len() > 1 {
            let kept = (0..searched.len()).rev().step_by(CHECKED_ONE_IN);
            checked = kept.map(|index| searched.remove(index)).collect();
            checked.reverse();
        }
        let names = |maps: &[PathBuf]| match maps {
            [] => vec![PathBuf::from(built_in_map(self.mode).0)],
            _ => maps
                .iter()
                .filter_map(|map| Some(map.file_name()?.into()))
                .collect(),
        };
        let twice = names(&checked)
            .into_iter()
            .find(|name| names(&searched).contains(name));
        if let Some(name) = twice.filter(|_| self.has_check()) {
            bad_usage(format!(
                "{} would be both searched and checked on: give more maps, others to --check, or --check-rounds 0",
                shown(&name)
            ));
        }
        (searched, checked)
    }
}
