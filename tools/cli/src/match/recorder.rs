//! `racc match --report`: samples the bots between frames, and writes the page.
//!
//! Bodies come from the engine, and the rest from `racc plans` and `racc beliefs`. None of it changes the match.

use std::path::Path;

use anyhow::{Context, Result};
use glam::Vec3;
use racc_atlas::{Atlas, PlayRecord, Visit};
use racc_ffi::{DEAD_NO, IN_ATTACK, IN_ATTACK2, MOVE_NOMONSTERS};
use racc_games::{Falls, Physics};
use racc_harness::{BspHull, Server};
use racc_mind::percepts::Fan;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Obituary;
use crate::report::Subject;
use crate::report::replay::{Death, Knowledge, Recording, ReplaySample, level_fan};

pub struct ReplayRecorder {
    recording: Recording,
    subject: Subject,
    /// The visits that the atlas had before the match.
    earlier: Vec<u64>,
    /// The server's uptime as the match began.
    began: f64,
}

#[derive(Deserialize)]
struct Plan {
    slot: usize,
    goal: String,
    to: Option<[i32; 3]>,
    path: Vec<[i32; 3]>,
}

#[derive(Deserialize)]
struct Beliefs {
    reason: Option<String>,
    sees: Vec<usize>,
    odds: Option<f32>,
    leads: Vec<Lead>,
    expects: Option<[i32; 3]>,
}

#[derive(Deserialize)]
struct Lead {
    by: String,
    at: [i32; 3],
    age: f64,
}

/// Places and times are rounded, so that they seldom change from one sample to the next.
fn knowledge(beliefs: Beliefs, time: f64, track_of: impl FnMut(usize) -> usize) -> Knowledge {
    let rough = |axis: i32| (axis + 16).div_euclid(32) * 32;
    let lead = |Lead {
                    by,
                    at: [x, y, _],
                    age,
                }| (by, rough(x), rough(y), (time - age).round() as i32);
    Knowledge {
        reason: beliefs.reason.unwrap_or_default(),
        sees: beliefs.sees.into_iter().map(track_of).collect(),
        odds: beliefs.odds.map(|odds| (10.0 * odds).round() as i32),
        leads: beliefs.leads.into_iter().map(lead).collect(),
        expects: beliefs.expects.map(|[x, y, _]| [x, y].map(rough)),
    }
}

/// A line for each bot, in one order whatever the command.
fn ask<T: DeserializeOwned>(server: &Server, command: &str) -> Vec<T> {
    let console = server.command(command);
    console
        .lines()
        .filter_map(plan_in)
        .flat_map(serde_json::from_str)
        .collect()
}

/// The JSON in a line that `racc plans` or `racc beliefs` printed.
pub fn plan_in(line: &str) -> Option<&str> {
    (line.strip_prefix("[RACC] ")).filter(|json| json.starts_with("{\"slot\":"))
}

/// There are none if the atlas is switched off or has nothing yet.
fn visits(data: &Path, map: &str) -> Vec<Visit> {
    let atlas = Atlas::read(&racc_atlas::path_in(data, map));
    atlas.map_or(Vec::new(), |atlas| atlas.visits().into())
}

fn physics(server: &Server) -> Physics {
    let cvar = |name, stock| server.cvar(name).trim().parse().unwrap_or(stock);
    let physics = Physics {
        gravity: cvar("sv_gravity", Physics::STOCK.gravity),
        max_speed: cvar("sv_maxspeed", Physics::STOCK.max_speed),
        step_height: cvar("sv_stepsize", Physics::STOCK.step_height),
        falls: match cvar("mp_falldamage", 0.0) {
            0.0 => Falls::Flat,
            _ => Falls::BySpeed,
        },
    };
    physics.workable()
}

fn sample(server: &Server, bot: usize, plan: Plan, knowledge: Knowledge) -> Option<ReplaySample> {
    let vars = Some(server.vars(bot)).filter(|vars| vars.deadflag == DEAD_NO)?;
    let (origin, yaw) = (Vec3::from(vars.origin), vars.v_angle[1]);
    let eyes = origin + Vec3::from(vars.view_ofs);
    let reach = |ray| {
        let end = eyes + level_fan(yaw).direction(ray).forward() * Fan::FARTHEST;
        let trace = server.trace(BspHull::Point, eyes, end, MOVE_NOMONSTERS, Some(bot));
        trace.fraction * Fan::FARTHEST
    };
    let model = server.string(vars.weaponmodel);
    let weapon = model.trim_start_matches("models/p_");
    Some(ReplaySample {
        feet: origin + Vec3::Z * vars.mins[2],
        yaw,
        health: vars.health,
        fires: vars.button & (IN_ATTACK | IN_ATTACK2) != 0,
        weapon: weapon.trim_end_matches(".mdl").into(),
        goal: plan.goal,
        fan: std::array::from_fn(reach),
        path: plan.path,
        to: plan.to,
        knowledge,
    })
}

impl ReplayRecorder {
    pub fn start(server: &Server, recording: Recording, map: &Path, data: &Path) -> Result<Self> {
        let subject = Subject::read(map, &physics(server).into());
        let subject = subject.context("no report can be made of it")?;
        let earlier = visits(data, &subject.name);
        Ok(ReplayRecorder {
            recording,
            subject,
            earlier: earlier.iter().map(|visit| visit.id).collect(),
            began: server.uptime(),
        })
    }

    /// Call between any two frames.
    pub fn watch(&mut self, server: &Server, obituaries: &[Obituary]) {
        let (recording, time) = (&mut self.recording, server.uptime() - self.began);
        for obituary in obituaries {
            let death = Death {
                time: (time * 100.0).round() / 100.0,
                killer: obituary.scorer.as_ref().map(|name| recording.track(name)),
                victim: recording.track(&obituary.victim),
                weapon: obituary.weapon.clone(),
            };
            recording.add_death(death);
        }
        let taken = recording.samples();
        if time + 1e-4 < recording.start + taken as f64 * recording.step {
            return;
        }
        let plans = ask::<Plan>(server, "racc plans").into_iter();
        let samples: Vec<_> = (plans.zip(ask(server, "racc beliefs")))
            .map(|(plan, beliefs)| {
                let mut track_of = |slot| recording.track(&server.name(slot));
                let track = track_of(plan.slot);
                (
                    track,
                    sample(server, plan.slot, plan, knowledge(beliefs, time, track_of)),
                )
            })
            .collect();
        for track in &mut recording.tracks {
            track.samples.push(None);
        }
        for (track, sample) in samples {
            recording.tracks[track].samples[taken] = sample;
        }
    }

    /// Call once the server has stopped, and so has saved its atlas.
    pub fn write_page(&self, data: &Path, to: &Path) -> Result<()> {
        let mut record = PlayRecord::default();
        for visit in visits(data, &self.subject.name).iter().rev() {
            if !self.earlier.contains(&visit.id) {
                record.add(&visit.record);
            }
        }
        self.subject.write_page(&record, Some(&self.recording), to)
    }
}
