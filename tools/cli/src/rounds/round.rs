//! One round: a server is started, the sides join, and their play is counted.

use anyhow::{Context, Result, anyhow, ensure};
use glam::{Vec2, Vec3, Vec3Swizzles};
use racc_base::geometry::wrap_degrees;
use racc_ffi::{DEAD_NO, FL_ONGROUND};
use racc_harness::Server;
use racc_mind::profile::Personality;

use super::measures::BETWEEN_SAMPLES;
use super::{Conditions, Pair, SideCounts};
use crate::game_mode::GameMode;
use crate::interruption;
use crate::offline_server::{self, Happening};

/// A bot that is slower than this stands still.
const STILL: f32 = 30.0;
/// One that is faster than this, with its course 110 degrees or more from its view, runs backwards.
const RUNNING: f32 = 100.0;
const BEHIND: f32 = -0.34;
const TEAMS: [&str; 3] = ["hgrunt", "scientist", "barney"];

struct Player {
    side: usize,
    /// `None` while it is dead, or holds nothing.
    weapon: Option<String>,
    yaw: Option<f32>,
}

/// A mistyped variable would spoil a measurement unnoticed.
fn check_commands(console: &str) -> Result<()> {
    let unknown = console
        .lines()
        .find(|line| line.starts_with("Unknown command"));
    unknown.map_or(Ok(()), |line| Err(anyhow!("--cfg: {line}")))
}

impl Pair {
    pub(super) fn play_round(&self, lineup: &[usize]) -> Result<Vec<SideCounts>> {
        let Conditions {
            teams, mode, cfg, ..
        } = &self.conditions;
        ensure!(
            self.sides.len() <= self.teams().len(),
            "a mode has two sides"
        );
        let setup = offline_server::describe(&self.map, Some(self.data.as_ref()), self.seed)?
            .slots(lineup.len())
            .command("racc set atlas off")
            .command("racc set chat off")
            .command("racc set balance off");
        let setup = match mode {
            Some(_) => setup,
            None => setup
                .cvar("mp_teamlist", TEAMS[..self.sides.len()].join(";"))
                .cvar("mp_teamplay", u8::from(*teams))
                .cvar("mp_friendlyfire", u8::from(*teams)),
        };
        let mut setup = cfg.iter().fold(setup, |setup, line| setup.command(line));
        for (index, side) in self.sides.iter().enumerate() {
            if let Some(tuning) = &side.tuning {
                setup = setup.file(format!("addons/racc/side{index}.toml"), tuning.as_str());
            }
        }
        let server = setup.start()?;
        let bots = lineup.iter().enumerate();
        // In a mode the sides change bases as they change slots, since a map may favour one.
        let team = |side: usize| self.teams()[mode.map_or(side, |_| side ^ lineup[0])];
        let bots: Vec<_> = bots
            .map(|(place, &side)| self.bot(place, side, team(side)))
            .collect();
        // The mesh has been read by then, and bots must start blank.
        let counts = server
            .attempt(|| {
                server.frame();
                let console = server.take_console();
                server.command("racc set data off");
                console
            })
            .map_err(Into::into)
            .and_then(|console| check_commands(&console))
            .and_then(|()| offline_server::add_bots(&server, &bots))
            .and_then(|()| self.count(&server, lineup));
        let stopped = server.stop();
        let counts = counts?;
        stopped?;
        Ok(counts)
    }

    fn teams(&self) -> &'static [&'static str] {
        self.conditions.mode.map_or(&TEAMS, |_| &GameMode::TEAMS)
    }

    /// The options of the bot at a place in the lineup.
    fn bot(&self, place: usize, index: usize, team: &str) -> String {
        let (side, seed) = (&self.sides[index], self.seed);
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
        options.extend(self.conditions.teams.then(|| format!("team={team}")));
        options.extend(
            side.tuning
                .is_some()
                .then(|| format!("tuning=side{index}.toml")),
        );
        options.extend(side.options.iter().cloned());
        options.join(" ")
    }

    fn count(&self, server: &Server, lineup: &[usize]) -> Result<Vec<SideCounts>> {
        let mut counts = vec![SideCounts::default(); self.sides.len()];
        let mut players: Vec<_> = (lineup.iter())
            .map(|&side| Player {
                side,
                weapon: None,
                yaw: None,
            })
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
            for happening in offline_server::take_happenings(server) {
                let death = match happening {
                    Happening::Death(death) => death,
                    Happening::Capture(name) => {
                        let slot = server
                            .players()
                            .into_iter()
                            .find(|&it| server.name(it) == name);
                        let scorer = side_of(slot.context("a stranger has scored")?)?;
                        counts[scorer].captures += 1;
                        counts[1 - scorer].enemy_captures += 1;
                        continue;
                    }
                };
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
            (self.weapon, self.yaw) = (None, None);
            return;
        }
        let (course, speed) = Vec3::from(vars.velocity).xy().normalize_and_length();
        let yaw = vars.v_angle[1];
        counts.samples += 1;
        counts.speed_sum += f64::from(speed);
        counts.still += u32::from(speed < STILL);
        counts.airborne += u32::from(vars.flags & FL_ONGROUND == 0);
        counts.backwards +=
            u32::from(speed > RUNNING && course.dot(Vec2::from_angle(yaw.to_radians())) < BEHIND);
        counts.turned += self
            .yaw
            .replace(yaw)
            .map_or(0.0, |last| f64::from(wrap_degrees(yaw - last).abs()));
        let weapon = server.string(vars.weaponmodel);
        if !weapon.is_empty() {
            counts.draws += u32::from(self.weapon.as_ref().is_some_and(|old| *old != weapon));
            self.weapon = Some(weapon);
        }
    }
}
