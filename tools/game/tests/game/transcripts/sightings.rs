//! The state that the recorder polled. Each sighting must hold at some moment close to its own.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_ffi::{DEAD_NO, EF_LIGHT, EF_NODRAW};
use racc_harness::Server;

use super::leeway::{Leeway, Phases};
use super::transcript::{Transcript, TranscriptLine};

/// Where these are is a matter of looks, or of how a body was tossed.
const PLACED_FREELY: [&str; 2] = ["beam", "bodyque"];

struct Sighting<'a> {
    line: &'a TranscriptLine,
    leeway: Leeway,
    /// What was amiss when its own time came.
    complaint: String,
}

pub struct Sightings<'a> {
    /// The latest first.
    ahead: Vec<Sighting<'a>>,
    due: Vec<Sighting<'a>>,
    missed: Vec<Sighting<'a>>,
    /// Our slot and serial number for each recorded entity that has appeared.
    twins: BTreeMap<usize, (usize, i32)>,
    /// Each player's health when the phase began.
    health_before: BTreeMap<usize, f32>,
}

impl<'a> Sightings<'a> {
    pub fn new(transcript: &'a Transcript, phases: &Phases) -> Self {
        let sight = |line: &'a TranscriptLine| {
            let leeway = phases.at(line.time - if line.has("summary") { 0.001 } else { -0.001 });
            let is_compared = match line.text("see") {
                "player" => !leeway.hits_by_chance || line.has("weaponmodel"),
                "change" | "gone" => !leeway.hits_by_chance,
                "appear" | "edict" => true,
                _ => line.has("note") || line.has("summary"),
            };
            is_compared.then(|| Sighting {
                line,
                leeway,
                complaint: "never looked at".into(),
            })
        };
        let mut ahead: Vec<_> = transcript.lines.iter().filter_map(sight).collect();
        ahead.sort_by(|one, other| one.opens().total_cmp(&other.opens()));
        ahead.reverse();
        Self {
            ahead,
            due: Vec::new(),
            missed: Vec::new(),
            twins: BTreeMap::new(),
            health_before: BTreeMap::new(),
        }
    }

    pub fn look(&mut self, server: &Server, now: f64) {
        while let Some(sighting) = self.ahead.pop_if(|sighting| sighting.opens() <= now) {
            self.due.push(sighting);
        }
        for mut sighting in std::mem::take(&mut self.due) {
            if now > sighting.line.time + sighting.leeway.seconds {
                self.missed.push(sighting);
            } else if let Err(complaint) = self.check(server, &sighting) {
                if now <= sighting.line.time + 0.001 {
                    sighting.complaint = complaint;
                }
                self.due.push(sighting);
            }
        }
    }

    pub fn misses(self) -> impl Iterator<Item = (f64, String)> {
        let all = self.missed.into_iter().chain(self.due).chain(self.ahead);
        all.map(|sighting| {
            (
                sighting.line.time,
                format!("{}, against {}", sighting.complaint, sighting.line.fields),
            )
        })
    }

    fn check(&mut self, server: &Server, sighting: &Sighting) -> Result<(), String> {
        let line = sighting.line;
        if line.has("note") {
            self.health_before = server
                .players()
                .into_iter()
                .map(|player| (player, server.health(player)))
                .collect();
            return Ok(());
        }
        if line.has("summary") {
            return self.check_losses(server, sighting);
        }
        let twin = self
            .twins
            .get(&line.ent())
            .filter(|&&(slot, serial)| server.serial(slot) == serial);
        let candidates = match (line.text("see"), twin) {
            ("player" | "edict", _) => vec![line.ent()],
            ("gone", Some(_)) => return Err("it is still there".into()),
            ("gone", None) => return Ok(()),
            ("change", Some(&(slot, _))) => vec![slot],
            ("change", None) => server.find(line.text("class")),
            _ => {
                let is_free = |&slot: &usize| {
                    !self
                        .twins
                        .values()
                        .any(|&twin| twin == (slot, server.serial(slot)))
                };
                server
                    .find(line.text("class"))
                    .into_iter()
                    .filter(is_free)
                    .collect()
            }
        };
        let closest = candidates
            .into_iter()
            .map(|slot| (slot, sighting.faults(server, slot)))
            .min_by_key(|(_, faults)| faults.len());
        match closest.ok_or("there is none")? {
            (slot, faults) if faults.is_empty() => {
                if line["see"] == "appear" {
                    self.twins.insert(line.ent(), (slot, server.serial(slot)));
                }
                Ok(())
            }
            (_, faults) => Err(faults.join(", ")),
        }
    }

    /// The total of a phase in which each single hit is left to chance.
    fn check_losses(&self, server: &Server, sighting: &Sighting) -> Result<(), String> {
        if !sighting.leeway.hits_by_chance {
            return Ok(());
        }
        for (player, before) in &self.health_before {
            let recorded = sighting.line["health_lost"][player.to_string()]
                .as_f64()
                .unwrap_or_default() as f32;
            let lost = before - server.health(*player);
            if (lost - recorded).abs() > 20.0 + recorded / 3.0 {
                return Err(format!("player {player} lost {lost}"));
            }
        }
        Ok(())
    }
}

impl Sighting<'_> {
    /// A phase's start and end are looked at just before the script moves on.
    fn opens(&self) -> f64 {
        self.line.time
            - if self.line.has("see") {
                self.leeway.seconds
            } else {
                0.015
            }
    }

    /// The fields in which an entity is unlike the one that was seen.
    fn faults(&self, server: &Server, slot: usize) -> Vec<String> {
        let (line, vars) = (self.line, server.vars(slot));
        let mut faults = Vec::new();
        for (key, ours) in [
            ("model", vars.model),
            ("weaponmodel", vars.weaponmodel),
            ("class", vars.classname),
        ] {
            if line.has(key) && line.text(key) != server.string(ours) {
                faults.push(format!("{key} is {:?}", server.string(ours)));
            }
        }
        // The other effects last for one frame, and come with animations.
        let lasting = |effects: i64| effects & i64::from(EF_NODRAW | EF_LIGHT);
        let whole = [
            ("solid", vars.solid),
            ("movetype", vars.movetype),
            ("deadflag", vars.deadflag),
            ("weapons", vars.weapons),
            ("waterlevel", vars.waterlevel),
            ("effects", vars.effects),
        ];
        for (key, ours) in whole {
            let reduce = |value| {
                if key == "effects" {
                    lasting(value)
                } else {
                    value
                }
            };
            if line[key]
                .as_i64()
                .is_some_and(|recorded| reduce(recorded) != reduce(ours.into()))
            {
                faults.push(format!("{key} is {ours}"));
            }
        }
        let amounts = [
            ("health", vars.health, self.leeway.health()),
            ("armorvalue", vars.armorvalue, self.leeway.health()),
            ("frags", vars.frags, 0.0),
            ("frame", vars.frame, 0.0),
        ];
        for (key, ours, tolerance) in amounts {
            if line.has(key) && (line.number(key) - ours).abs() > tolerance {
                faults.push(format!("{key} is {ours}"));
            }
        }
        if vars.deadflag == DEAD_NO && !PLACED_FREELY.contains(&line.text("class")) {
            for (key, ours) in [
                ("origin", vars.origin),
                ("velocity", vars.velocity),
                ("angles", vars.angles),
            ] {
                if line.has(key)
                    && !self.is_near(key, ours.into(), server.model(slot).starts_with('*'))
                {
                    faults.push(format!("{key} is {ours:?}"));
                }
            }
        }
        faults
    }

    fn is_near(&self, key: &str, ours: Vec3, is_brush: bool) -> bool {
        let recorded = self.line.vector(key);
        let off = ours.distance(recorded);
        match key {
            _ if is_brush => off < 0.1,
            // Only a player's angles matter to play.
            "angles" => self.line["see"] != "player" || off < 0.1,
            _ if self.line["see"] == "appear" && self.line["class"] != "laser_spot" => off < 1.0,
            "origin" if self.line["see"] == "player" && !self.leeway.has_blast() => off < 1.0,
            "origin" => off <= self.leeway.distance(),
            _ => off <= 5.0 + recorded.length() * if self.leeway.has_blast() { 0.25 } else { 0.05 },
        }
    }
}
