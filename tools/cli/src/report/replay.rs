//! A match as samples of each bot, and the compact form in which the page gets them.

use glam::Vec3;
use racc_mind::percepts::{FAN_RAYS, Fan};
use serde::Serialize;

use super::floors::{Floors, Pin};

/// For all bots together. So many make a page of a few megabytes.
const MOST_SAMPLES: usize = 120_000;
/// The seconds between samples are a multiple of the first, up to the second.
const STEPS: [f64; 2] = [0.1, 0.5];
/// The units to which a ray of a fan is rounded.
const FAN_GRAIN: f32 = 8.0;

pub struct Recording {
    /// A line on the match.
    pub title: String,
    /// The time in the match of the first sample, and the seconds between samples.
    pub start: f64,
    pub step: f64,
    pub tracks: Vec<ReplayTrack>,
    pub deaths: Vec<Death>,
}

pub struct ReplayTrack {
    pub name: String,
    /// `None` while the bot is dead or away.
    pub samples: Vec<Option<ReplaySample>>,
    /// Its kills and deaths before the first sample.
    pub earlier: [u32; 2],
}

pub struct ReplaySample {
    pub feet: Vec3,
    pub yaw: f32,
    pub health: f32,
    pub fires: bool,
    pub weapon: String,
    pub goal: String,
    pub fan: [f32; FAN_RAYS],
    /// The corners ahead, and the place that they lead to.
    pub path: Vec<[i32; 3]>,
    pub to: Option<[i32; 3]>,
    pub knowledge: Knowledge,
}

/// What a bot knows of its enemies, and why it does what it does.
#[derive(Default)]
pub struct Knowledge {
    pub reason: String,
    /// The tracks of those whom it sees.
    pub sees: Vec<usize>,
    /// In tenths.
    pub odds: Option<i32>,
    /// Each has its source, its x and y, and the whole second of the match that it is from.
    pub leads: Vec<(String, i32, i32, i32)>,
    pub expects: Option<[i32; 2]>,
}

#[derive(Serialize)]
pub struct Death {
    pub time: f64,
    /// Indices of tracks. There is no killer unless he earned a kill by it.
    pub killer: Option<usize>,
    pub victim: usize,
    pub weapon: String,
}

#[derive(Serialize)]
pub struct Replay<'a> {
    title: &'a str,
    start: f64,
    step: f64,
    samples: usize,
    /// Each ray's degrees from the facing.
    rays: [f32; FAN_RAYS],
    fan_grain: f32,
    bots: Vec<Columns<'a>>,
    deaths: &'a [Death],
}

/// A value for each sample, or for each sample at which it changes. Either packs well.
#[derive(Default, Serialize)]
struct Columns<'a> {
    name: &'a str,
    earlier: [u32; 2],
    /// These three are steps from the sample before.
    x: Vec<i32>,
    y: Vec<i32>,
    yaw: Vec<i32>,
    floor: Vec<usize>,
    /// 0 while dead.
    health: Vec<i32>,
    fires: Vec<u8>,
    fan: Vec<u8>,
    weapon: Changes<&'a str>,
    goal: Changes<&'a str>,
    to: Changes<Option<[i32; 3]>>,
    path: Changes<Vec<i32>>,
    reason: Changes<&'a str>,
    sees: Changes<&'a [usize]>,
    odds: Changes<Option<i32>>,
    leads: Changes<&'a [(String, i32, i32, i32)]>,
    expects: Changes<Option<[i32; 2]>>,
}

#[derive(Default, Serialize)]
struct Changes<T>(Vec<(usize, T)>);

impl<T: PartialEq> Changes<T> {
    fn note(&mut self, sample: usize, value: T) {
        if self.0.last().is_none_or(|last| last.1 != value) {
            self.0.push((sample, value));
        }
    }
}

impl Recording {
    /// A long match is sampled less often, and of a very long one only the end is kept.
    pub fn new(title: String, seconds: f64, bots: usize) -> Recording {
        let each = (MOST_SAMPLES / bots.max(1)) as f64;
        let step = ((seconds / each / STEPS[0]).ceil() * STEPS[0]).clamp(STEPS[0], STEPS[1]);
        Recording {
            title,
            start: (seconds - each * step).max(0.0).ceil(),
            step,
            tracks: Vec::new(),
            deaths: Vec::new(),
        }
    }

    pub fn samples(&self) -> usize {
        self.tracks.first().map_or(0, |track| track.samples.len())
    }

    /// The index of a bot's track, which is made if need be.
    pub fn track(&mut self, name: &str) -> usize {
        let known = self.tracks.iter().position(|track| track.name == name);
        known.unwrap_or_else(|| {
            self.tracks.push(ReplayTrack {
                name: name.into(),
                samples: (0..self.samples()).map(|_| None).collect(),
                earlier: [0; 2],
            });
            self.tracks.len() - 1
        })
    }

    pub fn add_death(&mut self, death: Death) {
        if death.time >= self.start {
            return self.deaths.push(death);
        }
        self.tracks[death.victim].earlier[1] += 1;
        if let Some(killer) = death.killer {
            self.tracks[killer].earlier[0] += 1;
        }
    }

    pub(super) fn lay_out(&self, floors: &Floors) -> Replay<'_> {
        Replay {
            title: &self.title,
            start: self.start,
            step: self.step,
            samples: self.samples(),
            rays: std::array::from_fn(|ray| level_fan(0.0).direction(ray).yaw),
            fan_grain: FAN_GRAIN,
            bots: self.tracks.iter().map(|it| it.columns(floors)).collect(),
            deaths: &self.deaths,
        }
    }
}

/// One that has yet to be measured.
pub fn level_fan(yaw: f32) -> Fan {
    Fan {
        yaw,
        distances: [0.0; FAN_RAYS],
        drop_ahead: 0.0,
    }
}

impl ReplayTrack {
    fn columns(&self, floors: &Floors) -> Columns<'_> {
        let mut columns = Columns {
            name: &self.name,
            earlier: self.earlier,
            ..Columns::default()
        };
        let (mut pin, mut yaw) = (Pin(0, 0, 0, 0), 0);
        for (index, sample) in self.samples.iter().enumerate() {
            let (before, sample) = ((pin, yaw), sample.as_ref());
            if let Some(sample) = sample {
                (pin, yaw) = (floors.pin(sample.feet), sample.yaw.round() as i32);
                columns.weapon.note(index, &sample.weapon);
                columns.goal.note(index, &sample.goal);
                columns.to.note(index, sample.to);
                let corners = sample.path.iter().flat_map(|&[x, y, _]| [x, y]);
                columns.path.note(index, corners.collect());
                let knowledge = &sample.knowledge;
                columns.reason.note(index, &knowledge.reason);
                columns.sees.note(index, &knowledge.sees);
                columns.odds.note(index, knowledge.odds);
                columns.leads.note(index, &knowledge.leads);
                columns.expects.note(index, knowledge.expects);
            }
            columns.x.push(pin.0 - before.0.0);
            columns.y.push(pin.1 - before.0.1);
            columns.yaw.push(yaw - before.1);
            columns.floor.push(pin.3);
            let health = sample.map_or(0.0, |sample| sample.health.max(1.0));
            columns.health.push(health as i32);
            columns.fires.push(sample.is_some_and(|it| it.fires).into());
            let fan = sample.map_or([0.0; FAN_RAYS], |sample| sample.fan);
            (columns.fan).extend(fan.map(|distance| (distance / FAN_GRAIN).round() as u8));
        }
        columns
    }
}
