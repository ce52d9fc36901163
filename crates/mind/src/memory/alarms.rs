//! Sounds that a strike follows, and where the strike kills. A veteran knows those that the map's
//! wiring shows, and every bot learns them from being caught out.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::SoundSignature;
use racc_map::LineOfSight;
use racc_nav::geography::{PostId, Strike};
use racc_nav::mesh::Mesh;

use super::notes::AlarmNote;
use crate::percepts::{DeathRole, Percepts};

/// The longest that a strike is taken to follow its sound by, and the shortest that is of any use.
const WARNINGS: [f32; 2] = [2.0, 90.0];
/// The seconds in which an accident comes to count half.
const ACCIDENTS_FADE: f64 = 45.0;
const MOST_ALARMS: usize = 8;
const MOST_PLACES: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Alarm {
    /// The latest that the strike can come: the sound may have begun before it was heard.
    pub strikes_by: f64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    /// An index into the geography's strikes.
    Known(usize),
    Learnt(SoundSignature),
}

#[derive(Default)]
pub struct Alarms {
    /// The sounds of the last while: when each was first heard, and last.
    heard: ArrayVec<(SoundSignature, f64, f64), 16>,
    pub(super) learnt: Vec<AlarmNote>,
    alarm: Option<Alarm>,
    /// How many the map has killed in a row, and when the last.
    toll: (u32, f64),
    struck_at: Option<f64>,
    /// How many the map has killed of late with no strike, as by a fall, and when the last.
    accidents: (f32, f64),
}

impl Alarms {
    pub fn alarm(&self) -> Option<Alarm> {
        self.alarm
    }

    /// How safe a post is from the strike that is coming: 1 if it is known to be, 0 if it is known
    /// not to be, and between them for a guess.
    pub(crate) fn safety(&self, mesh: &Mesh, post: PostId) -> f32 {
        let place = mesh.geography.post(post);
        match self.alarm.map(|alarm| alarm.kind) {
            None => 1.0,
            Some(Kind::Known(strike)) => {
                f32::from(!mesh.geography.strikes[strike].is_deadly[post.index()])
            }
            Some(Kind::Learnt(sound)) => {
                let Some(alarm_entry) = self
                    .learnt
                    .iter()
                    .find(|alarm_entry| alarm_entry.sound == sound.0)
                else {
                    return 1.0;
                };
                let nearest = |places: &[[f32; 3]]| {
                    places
                        .iter()
                        .map(|&at| place.at.distance(at.into()))
                        .fold(f32::INFINITY, f32::min)
                };
                // Failing better knowledge, it hides far from where it was caught, and under a roof.
                let is_roofed = || {
                    !mesh.geography.walls.is_clear(
                        racc_games::physics::eyes(place.at, false),
                        place.at + Vec3::Z * 256.0,
                    )
                };
                match (nearest(&alarm_entry.safe), nearest(&alarm_entry.deadly)) {
                    (safe, deadly) if safe < 96.0 && safe < deadly => 1.0,
                    (_, deadly) => {
                        0.9 * deadly.min(1e5) / (deadly.min(1e5) + 500.0)
                            * if is_roofed() { 1.0 } else { 0.5 }
                    }
                }
            }
        }
    }

    /// `died_at` is where its last life ended. Returns whether a strike ended it.
    pub(super) fn absorb(
        &mut self,
        percepts: &Percepts,
        strikes: &[Strike],
        died_at: Vec3,
        now: f64,
    ) -> bool {
        let mut by_map = percepts
            .obituaries
            .iter()
            .filter(|obituary| obituary.killer.is_none());
        let own = by_map
            .clone()
            .any(|obituary| obituary.part == DeathRole::Victim);
        // A strike kills each of its victims as he next moves.
        for obituary in by_map.clone() {
            let (others, then) = self.toll;
            self.toll = (
                1 + if obituary.when - then < 1.0 {
                    others
                } else {
                    0
                },
                obituary.when,
            );
        }
        let victims = self.toll.0;
        let is_due = |when: f64| {
            self.alarm
                .is_some_and(|alarm| (alarm.strikes_by - when).abs() < 1.5)
        };
        let death = by_map.next().map(|first| first.when);
        let accidents = |when: f64| {
            self.accidents.0 * ((self.accidents.1 - when) / ACCIDENTS_FADE).exp2() as f32
        };
        // Where players often fall to their deaths, two may do so at once, or just after a sound.
        let strike = death.filter(|&when| match accidents(when) > 1.5 {
            true => victims > 3,
            false => own || victims > 1 || is_due(when),
        });
        let is_certain = strike.is_some_and(|when| victims > 1 || is_due(when));
        if let Some(when) = death {
            let count = accidents(when) + f32::from(!is_certain);
            self.accidents = (count, when);
        }
        if let Some(when) = strike {
            self.learn(
                when,
                if own {
                    Err(died_at)
                } else {
                    Ok(percepts.body.feet)
                },
                is_certain,
            );
            self.alarm = self.alarm.filter(|_| !is_certain);
            self.struck_at = if is_certain {
                Some(when)
            } else {
                self.struck_at
            };
        }
        if let Some(alarm) = self.alarm.take_if(|alarm| now > alarm.strikes_by + 2.0)
            && let Kind::Learnt(sound) = alarm.kind
        {
            // Nobody has died. Everyone may have taken shelter, so one such time is forgiven.
            for alarm_entry in self
                .learnt
                .iter_mut()
                .filter(|alarm_entry| alarm_entry.sound == sound.0)
            {
                alarm_entry.trust = alarm_entry.trust.saturating_sub(1);
            }
        }
        if percepts.looked {
            // What came before a strike does not announce the next.
            let struck_at = self
                .struck_at
                .filter(|&when| now > when + 1.0)
                .unwrap_or(f64::NEG_INFINITY);
            self.heard
                .retain(|heard| now - heard.2 < WARNINGS[1].into() && heard.1 > struck_at);
            for &sound in &percepts.ambience {
                match self.heard.iter_mut().find(|heard| heard.0 == sound) {
                    Some(heard) if now - heard.2 < 5.0 || self.alarm.is_some() => heard.2 = now,
                    known => {
                        match known {
                            Some(heard) => heard.2 = now,
                            None => _ = self.heard.try_push((sound, now, now)),
                        }
                        self.raise_alarm(sound, strikes, now);
                    }
                }
            }
        }
        own && is_certain
    }

    fn raise_alarm(&mut self, sound: SoundSignature, strikes: &[Strike], now: f64) {
        let known = strikes.iter().enumerate().find_map(|(index, strike)| {
            let warnings = strike.alarms.iter().filter(|alarm| alarm.0 == sound);
            Some((
                Kind::Known(index),
                warnings.map(|alarm| alarm.1).reduce(f32::max)?,
            ))
        });
        let learnt = self
            .learnt
            .iter()
            .find(|alarm_entry| alarm_entry.sound == sound.0 && alarm_entry.trust >= 2);
        if let Some((kind, warning)) =
            known.or(learnt.map(|alarm_entry| (Kind::Learnt(sound), alarm_entry.warning)))
        {
            let strikes_by = now + f64::from(warning.min(WARNINGS[1]));
            match &mut self.alarm {
                Some(alarm) => alarm.strikes_by = alarm.strikes_by.min(strikes_by),
                none => *none = Some(Alarm { strikes_by, kind }),
            }
        }
    }

    /// `place` is where it survived, or where it was killed. One lone death proves nothing, as it
    /// may have been a fall.
    fn learn(&mut self, when: f64, place: Result<Vec3, Vec3>, is_certain: bool) {
        for (sound, first, _) in self.heard.clone() {
            let warning = (when - first) as f32;
            if !(WARNINGS[0]..=WARNINGS[1]).contains(&warning) {
                continue;
            }
            let index = self
                .learnt
                .iter()
                .position(|alarm_entry| alarm_entry.sound == sound.0);
            let mut alarm_entry = index.map_or(
                AlarmNote {
                    sound: sound.0,
                    ..AlarmNote::default()
                },
                |index| self.learnt.remove(index),
            );
            alarm_entry.warning = alarm_entry.warning.max(warning);
            alarm_entry.trust = (alarm_entry.trust + if is_certain { 3 } else { 1 }).min(6);
            let (at, places, others) = match place {
                Ok(at) => (at, &mut alarm_entry.safe, &mut alarm_entry.deadly),
                Err(at) => (at, &mut alarm_entry.deadly, &mut alarm_entry.safe),
            };
            others.retain(|&other| at.distance(other.into()) > 128.0);
            places.drain(..places.len().saturating_sub(MOST_PLACES - 1));
            places.push(at.into());
            self.learnt
                .drain(..self.learnt.len().saturating_sub(MOST_ALARMS - 1));
            self.learnt.push(alarm_entry);
        }
    }

    pub(super) fn leave_mesh(&mut self) {
        self.alarm = None;
    }
}
