//! A pair of rounds: the same seed and map twice, with the first two sides in each other's slots.

use std::panic::resume_unwind;
use std::thread;

use anyhow::{Context, Result, ensure};
use glam::{Vec3, Vec3Swizzles};
use racc_ffi::{DEAD_NO, FL_ONGROUND};
use racc_harness::Server;
use racc_mind::profile::Personality;

use super::{Side, SideCounts, Venue};
use crate::interruption;
use crate::offline_server::{self, MatchMap};

/// Seconds between two looks at the bots.
const BETWEEN_SAMPLES: f64 = 0.1;
/// A bot that is slower than this stands still.
const STILL: f32 = 30.0;
const TEAMS: [&str; 3] = ["hgrunt", "scientist", "barney"];

struct Player {
    side: usize,
    /// `None` while it is dead, or holds nothing.
    weapon: Option<String>,
}

impl Venue {
    /// `lineup` has each bot's side, in the order of their slots. Returns each side's counts in
    /// either round.
    pub fn play_pair<const SIDES: usize>(
        &self,
        pair: usize,
        seed: u64,
        sides: [&Side; SIDES],
        lineup: &[usize],
    ) -> Result<[[SideCounts; SIDES]; 2]> {
        let map = self.map_of(pair);
        let swapped: Vec<_> = (lineup.iter())
            .map(|&side| if side < 2 { 1 - side } else { side })
            .collect();
        let play = |lineup| {
            // A library stays loaded for as long as a thread lives that has run it.
            thread::scope(|scope| {
                scope
                    .spawn(|| self.play_round(map, seed, sides, lineup))
                    .join()
            })
            .unwrap_or_else(|panic| resume_unwind(panic))
            .with_context(|| format!("{}: a round with seed {seed} failed", map.name()))
        };
        Ok([play(lineup)?, play(&swapped)?])
    }

    fn play_round<const SIDES: usize>(
        &self,
        map: &MatchMap,
        seed: u64,
        sides: [&Side; SIDES],
        lineup: &[usize],
    ) -> Result<[SideCounts; SIDES]> {
        let mut setup = self
            .describe_server(map, seed)?
            .slots(lineup.len())
            .cvar("mp_teamlist", TEAMS[..SIDES].join(";"));
        for (index, side) in sides.iter().enumerate() {
            if let Some(tuning) = &side.tuning {
                setup = setup.file(format!("addons/racc/side{index}.toml"), tuning.to_toml());
            }
        }
        let server = setup.start()?;
        let bots = lineup.iter().enumerate();
        let bots: Vec<_> = bots
            .map(|(place, &side)| self.bot(place, side, sides[side], seed))
            .collect();
        // The mesh has been read by then, and bots must start blank.
        let counts = server
            .attempt(|| {
                server.frame();
                server.command("racc set data off")
            })
            .map_err(Into::into)
            .and_then(|_| offline_server::add_bots(&server, &bots))
            .and_then(|()| self.count(&server, lineup));
        let stopped = server.stop();
        let counts = counts?;
        stopped?;
        Ok(counts)
    }

    /// The options of the bot at a place in the lineup.
    fn bot(&self, place: usize, index: usize, side: &Side, seed: u64) -> String {
        // A bot's luck goes by its name. With names that went by slot, equal sides would play one
        // round twice, and the two would count as more evidence than they are.
        let mut options = vec![
            format!("name=Side{index}Bot{place}"),
            format!("skill={}", self.conditions.skill),
            // Neighbours are of two sides, which so have the same personalities.
            format!(
                "personality={}",
                Personality::of_name(&format!("{seed} {}", place / 2))
            ),
        ];
        options.extend(
            self.conditions
                .teams
                .then(|| format!("team={}", TEAMS[index])),
        );
        options.extend(
            side.tuning
                .is_some()
                .then(|| format!("tuning=side{index}.toml")),
        );
        options.extend(side.options.iter().cloned());
        options.join(" ")
    }

    fn count<const SIDES: usize>(
        &self,
        server: &Server,
        lineup: &[usize],
    ) -> Result<[SideCounts; SIDES]> {
        let mut counts = [SideCounts::default(); SIDES];
        let mut players: Vec<_> = (lineup.iter())
            .map(|&side| Player { side, weapon: None })
            .collect();
        let side_of = |slot: usize| {
            lineup
                .get(slot - 1)
                .copied()
                .context("a stranger has joined")
        };
        let (start, seconds) = (server.uptime(), 60.0 * self.conditions.minutes);
        // Those who joined first have had a moment alone.
        server.take_log();
        for sample in 1..=(seconds / BETWEEN_SAMPLES).ceil() as u64 {
            let until = start + seconds.min(sample as f64 * BETWEEN_SAMPLES);
            server.attempt(|| server.run(until - server.uptime()))?;
            interruption::check()?;
            for death in offline_server::take_deaths(server) {
                let victim = side_of(death.victim)?;
                counts[victim].suicides +=
                    u32::from(death.killer.is_none_or(|it| it == death.victim));
                if let Some(scorer) = death.scorer().map(side_of).transpose()? {
                    counts[scorer].kills += 1;
                    counts[scorer].enemy_kills += u32::from(scorer != victim);
                    counts[victim].enemy_deaths += u32::from(scorer != victim);
                }
            }
            for (slot, player) in (1..).zip(&mut players) {
                let counts = &mut counts[player.side];
                player.sample(server, slot, counts);
            }
        }
        // After a fault in the plugin its bots leave, and the server plays on.
        ensure!(
            server.players().len() == lineup.len(),
            "the bots are not those that were added:\n{}",
            server.console().trim_end()
        );
        (lineup.iter()).for_each(|&side| counts[side].bot_minutes += self.conditions.minutes);
        Ok(counts)
    }
}

impl Player {
    fn sample(&mut self, server: &Server, slot: usize, counts: &mut SideCounts) {
        let vars = server.vars(slot);
        if vars.deadflag != DEAD_NO {
            self.weapon = None;
            return;
        }
        let speed = Vec3::from(vars.velocity).xy().length();
        counts.samples += 1;
        counts.speed_sum += f64::from(speed);
        counts.still += u32::from(speed < STILL);
        counts.airborne += u32::from(vars.flags & FL_ONGROUND == 0);
        let weapon = server.string(vars.weaponmodel);
        if !weapon.is_empty() {
            counts.draws += u32::from(self.weapon.as_ref().is_some_and(|old| *old != weapon));
            self.weapon = Some(weapon);
        }
    }
}
