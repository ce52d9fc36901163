//! What a bot has learnt of one map, as it is stored. Everything is in the map's coordinates, so
//! notes outlast a rebuilt mesh. docs/scripter/formats.md describes the format.

use racc_base::envelope::{Envelope, EnvelopeError};
use racc_base::limits::weighing;
use racc_nav::mesh::Footprint;
use serde::{Deserialize, Deserializer, Serialize};

const ENVELOPE: Envelope = Envelope {
    magic: *b"RACCMEMO",
    version: 3,
    former: Some(2),
};
/// Of each kind of note. The oldest that have no place on the mesh go first.
const MOST_NOTES: usize = 20_000;
const MOST_TRAILS: usize = 128;
const MOST_ALARMS: usize = 32;

type Point = [f32; 3];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// The centres of the areas that a newcomer has seen.
    pub(super) areas: Vec<Point>,
    /// Where it has found pickups.
    pub(super) pickups: Vec<Point>,
    pub(super) moves: Vec<MoveNote>,
    #[serde(deserialize_with = "few_trails")]
    pub(super) trails: Vec<Vec<PrintNote>>,
    /// Where it has met enemies, with the seconds for which it has seen them there.
    pub(super) enemy_places: Vec<(Point, f32)>,
    pub(super) deaths: Vec<DeathNote>,
    /// Where a newcomer has appeared.
    pub(super) spawns: Vec<Point>,
    pub(super) alarms: Vec<AlarmNote>,
}

/// A trail has under a hundred footprints.
fn few_trails<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Vec<PrintNote>>, D::Error> {
    weighing(source, 256 * MOST_TRAILS, |trail: &Vec<_>| 1 + trail.len())
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct DeathNote {
    pub at: Point,
    pub by_players: u8,
    pub by_map: u8,
}

/// A sound that a strike has followed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct AlarmNote {
    pub sound: u32,
    /// The longest that the strike has followed it by.
    pub warning: f32,
    /// It is acted on from 2.
    pub trust: u8,
    pub deadly: Vec<Point>,
    pub safe: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MoveNote {
    pub from: Point,
    pub to: Point,
    pub proven: bool,
    pub failures: u8,
}

/// A footprint, apart from the live type so that the stored form cannot change by accident.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PrintNote(Point, f32, bool, bool);

impl From<&Footprint> for PrintNote {
    fn from(print: &Footprint) -> PrintNote {
        PrintNote(print.at.into(), print.speed, print.ducked, print.jumped)
    }
}

impl From<&PrintNote> for Footprint {
    fn from(&PrintNote(at, speed, ducked, jumped): &PrintNote) -> Footprint {
        Footprint {
            at: at.into(),
            speed,
            ducked,
            jumped,
        }
    }
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        *self == Notes::default()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Notes, EnvelopeError> {
        let notes: Notes = ENVELOPE.open(bytes)?;
        let struck = notes
            .alarms
            .iter()
            .flat_map(|alarm_entry| alarm_entry.deadly.iter().chain(&alarm_entry.safe));
        let amounts = notes
            .enemy_places
            .iter()
            .map(|haunt| haunt.1)
            .chain(notes.alarms.iter().map(|alarm_entry| alarm_entry.warning));
        let ends = notes.moves.iter().flat_map(|note| [&note.from, &note.to]);
        let prints = || notes.trails.iter().flatten();
        let points = notes
            .areas
            .iter()
            .chain(&notes.pickups)
            .chain(ends)
            .chain(&notes.spawns)
            .chain(notes.enemy_places.iter().map(|haunt| &haunt.0))
            .chain(notes.deaths.iter().map(|death| &death.at))
            .chain(struck)
            .chain(prints().map(|print| &print.0));
        if !points
            .flatten()
            .chain(prints().map(|print| &print.1))
            .all(|number| number.abs() < 1.0e6)
            || !{ amounts }.all(|amount| (0.0..1.0e6).contains(&amount))
        {
            return Err(EnvelopeError::Damaged("it holds a place that is on no map"));
        }
        Ok(notes.bounded())
    }

    pub(super) fn bounded(mut self) -> Notes {
        fn keep_last<T>(list: &mut Vec<T>, most: usize) {
            list.drain(..list.len().saturating_sub(most));
        }
        keep_last(&mut self.areas, MOST_NOTES);
        keep_last(&mut self.pickups, MOST_NOTES);
        keep_last(&mut self.moves, MOST_NOTES);
        keep_last(&mut self.trails, MOST_TRAILS);
        keep_last(&mut self.enemy_places, MOST_NOTES);
        keep_last(&mut self.deaths, MOST_NOTES);
        keep_last(&mut self.spawns, MOST_NOTES);
        keep_last(&mut self.alarms, MOST_ALARMS);
        for alarm_entry in &mut self.alarms {
            keep_last(&mut alarm_entry.deadly, MOST_ALARMS);
            keep_last(&mut alarm_entry.safe, MOST_ALARMS);
            alarm_entry.trust = alarm_entry.trust.min(6);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of versions 2 and 3.
    const SAMPLES: [&[u8]; 2] = [
        include_bytes!("../../../../tests/samples/memory-v2.racc"),
        include_bytes!("../../../../tests/samples/memory-v3.racc"),
    ];

    fn sample() -> Notes {
        Notes {
            areas: vec![[1.0, 2.0, 3.0]],
            pickups: vec![[-4.0, 5.5, 6.0]],
            moves: vec![MoveNote {
                from: [7.0, 8.0, 9.0],
                to: [10.0, 11.0, 12.0],
                proven: true,
                failures: 2,
            }],
            trails: vec![vec![
                PrintNote([0.0, 0.0, 0.0], 270.0, false, true),
                PrintNote([128.0, 0.0, 0.0], 90.0, true, false),
            ]],
            ..Notes::default()
        }
    }

    #[test]
    fn a_file_of_each_version_opens_whole() {
        let notes = Notes {
            enemy_places: vec![([1.0, 1.0, 2.0], 3.5)],
            deaths: vec![DeathNote {
                at: [5.0, 8.0, 13.0],
                by_players: 2,
                by_map: 1,
            }],
            spawns: vec![[21.0, 34.0, 55.0]],
            alarms: vec![AlarmNote {
                sound: 0xdead_beef,
                warning: 52.0,
                trust: 2,
                deadly: vec![[1.0; 3]],
                safe: vec![[2.0; 3]],
            }],
            ..sample()
        };
        for file in SAMPLES {
            assert_eq!(Notes::from_bytes(file).unwrap(), notes);
        }
        assert_eq!(notes.to_bytes(), SAMPLES[1]);
    }

    #[test]
    fn every_cut_and_every_changed_bit_is_taken_for_damage() {
        let is_damaged =
            |file: &[u8]| matches!(Notes::from_bytes(file), Err(EnvelopeError::Damaged(_)));
        for file in SAMPLES {
            for (index, bit) in (0..8 * file.len()).map(|bit| (bit / 8, bit % 8)) {
                let mut changed = file.to_vec();
                changed[index] ^= 1 << bit;
                assert!(
                    is_damaged(&changed) && is_damaged(&file[..index]),
                    "byte {index}"
                );
            }
        }
    }

    #[test]
    fn a_place_that_is_not_a_number_is_refused() {
        let notes = Notes {
            areas: vec![[f32::NAN; 3]],
            ..sample()
        };
        assert!(matches!(
            Notes::from_bytes(&notes.to_bytes()),
            Err(EnvelopeError::Damaged(_))
        ));
    }
}
