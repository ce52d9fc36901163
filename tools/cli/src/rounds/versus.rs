//! Two sides over many pairs of rounds.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZero;
use std::ops::ControlFlow;

use anyhow::Result;
use clap::ValueEnum;
use racc_base::digest;
use serde::Serialize;

use super::ratio::Kills;
use super::{Conditions, Measure, Ratio, Side, SideCounts, Venue, Verdict, parallel};
use crate::game_mode::GameMode;

pub struct Versus<'a> {
    pub sides: [&'a Side; 2],
    /// On each side.
    pub bots: usize,
    pub pairs: usize,
    pub seed: u64,
    /// It stops once it is clear whether the first side is better by this ratio, or not at all.
    pub until_clear: Option<f64>,
    pub jobs: Option<NonZero<usize>>,
}

#[derive(Serialize)]
pub struct VersusResult {
    #[serde(flatten)]
    ratio: Ratio,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    rounds: usize,
    seed: u64,
    #[serde(flatten)]
    conditions: Conditions,
    sides: [SideResult; 2],
    maps: Vec<MapResult>,
}

#[derive(Serialize)]
struct SideResult {
    words: String,
    enemy_kills: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    captures: Option<u32>,
    measures: BTreeMap<Measure, f64>,
}

#[derive(Serialize)]
struct MapResult {
    map: String,
    #[serde(flatten)]
    ratio: Ratio,
    /// The sides' kills of each other, or their captures, in each round of each pair.
    pairs: Vec<[Kills; 2]>,
}

impl Versus<'_> {
    pub fn play(&self, venue: &Venue) -> Result<VersusResult> {
        let lineup = [0, 1].repeat(self.bots);
        let (mut pairs, mut totals) = (Vec::new(), [SideCounts::default(); 2]);
        let has_flags = venue.conditions.mode == Some(GameMode::Ctf);
        let verdict = |pairs: &[_]| self.until_clear.map(|gain| Verdict::of(pairs, gain));
        let bar = parallel::progress_bar(2 * self.pairs)?;
        // Runs with neighbouring seeds share no round.
        let play = |pair| {
            venue.play_pair(
                pair,
                digest(self.seed, &(pair as u64).to_le_bytes()),
                self.sides,
                &lineup,
            )
        };
        let played = parallel::in_order(0..self.pairs, self.jobs, play, |rounds| {
            for round in rounds {
                totals[0] += round[0];
                totals[1] += round[1];
            }
            pairs.push(rounds.map(|sides| {
                sides.map(|side| {
                    if has_flags {
                        side.captures
                    } else {
                        side.enemy_kills
                    }
                })
            }));
            bar.set_message(format!("ratio {}", Ratio::of(&pairs)));
            bar.inc(2);
            match verdict(&pairs) {
                None | Some(Verdict::Undecided) => ControlFlow::Continue(()),
                Some(_) => ControlFlow::Break(()),
            }
        });
        bar.finish_and_clear();
        played?;
        let maps = (0..pairs.len().min(venue.maps.len())).map(|first| {
            let pairs: Vec<_> = pairs[first..]
                .iter()
                .step_by(venue.maps.len())
                .copied()
                .collect();
            MapResult {
                map: venue.map_of(first).name(),
                ratio: Ratio::of(&pairs),
                pairs,
            }
        });
        Ok(VersusResult {
            ratio: Ratio::of(&pairs),
            verdict: verdict(&pairs),
            rounds: 2 * pairs.len(),
            seed: self.seed,
            conditions: venue.conditions.clone(),
            sides: [0, 1].map(|side| SideResult {
                words: self.sides[side].words.clone(),
                enemy_kills: totals[side].enemy_kills,
                captures: has_flags.then_some(totals[side].captures),
                measures: (Measure::value_variants().iter())
                    .map(|&measure| (measure, measure.of(&totals[side])))
                    .collect(),
            }),
            maps: maps.collect(),
        })
    }
}

impl VersusResult {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Conditions {
            skill,
            minutes,
            teams,
            ..
        } = &self.conditions;
        let mode = match (self.conditions.mode, teams) {
            (Some(mode), _) => mode.name(),
            (None, true) => "in teams",
            (None, false) => "all against all",
        };
        writeln!(
            out,
            "{} rounds of {minutes} min, {mode}, skill {skill}, seed {}\n",
            self.rounds, self.seed
        )?;
        write!(out, "enemy kills")?;
        for measure in Measure::value_variants() {
            write!(out, "{:>10}", measure.name())?;
        }
        writeln!(out, "  side")?;
        for side in &self.sides {
            write!(out, "{:11}", side.enemy_kills)?;
            (side.measures.values()).try_for_each(|value| write!(out, "{value:10.2}"))?;
            let words = Some(side.words.trim()).filter(|words| !words.is_empty());
            writeln!(out, "  {}", words.unwrap_or("as usual").escape_debug())?;
        }
        writeln!(out)?;
        if let [Some(first), Some(second)] = self.sides.each_ref().map(|side| side.captures) {
            writeln!(out, "{:20} {first} to {second}", "captures")?;
        }
        for map in self.maps.iter().filter(|_| self.maps.len() > 1) {
            writeln!(
                out,
                "{:20} {}",
                map.map.escape_debug().to_string(),
                map.ratio
            )?;
        }
        writeln!(out, "{:20} {}", "ratio (95% interval)", self.ratio)?;
        match self.verdict {
            Some(Verdict::Stronger) => writeln!(out, "The first side is stronger."),
            Some(Verdict::NotStronger) => {
                writeln!(out, "The first side is not stronger by that much.")
            }
            Some(Verdict::Undecided) => writeln!(out, "It is not clear yet: play more rounds."),
            None => Ok(()),
        }
    }
}
