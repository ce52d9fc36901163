//! An atlas is a set of visits. Joining two is taking their union, so it can be done in any order
//! and any number of times, and nothing is ever counted twice.

use racc_base::limits::weighing;
use racc_nav::mesh::Mesh;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Cell, PlayRecord};

/// A visit to another build of the map counts if this share of its traffic is still on a floor.
const STILL_FITS: f64 = 0.75;
/// The most that a file's visits may weigh. The visit that crosses the bound is kept, so as long as
/// none is larger than the bound itself, every merger of files that open will open too.
pub(super) const MOST_STORED: usize = 2 * Atlas::MOST_ENTRIES;

/// One server's stay on the map. Only that server adds to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visit {
    /// In seconds since 1970.
    pub began: u64,
    /// Random.
    pub id: u64,
    /// The digest of the map's file.
    pub build: u64,
    pub record: PlayRecord,
}

impl Visit {
    pub(super) fn key(&self) -> (u64, u64) {
        (self.began, self.id)
    }

    pub(super) fn weight(&self) -> usize {
        self.record.entries() + 1
    }

    /// What it counts for against [`MOST_STORED`]. One that is over the bound alone is too much.
    pub(super) fn stored_weight(&self) -> usize {
        match self.record.entries() {
            ..=Atlas::MOST_ENTRIES => self.weight(),
            _ => MOST_STORED + 1,
        }
    }

    /// Greater for a later copy of the same visit, and equal only for an equal one.
    pub(super) fn progress(&self) -> impl Ord {
        (self.weight(), &self.record, self.build)
    }

    /// Whether it bears on the map as it is now.
    pub(super) fn counts_on(&self, mesh: &Mesh, build: u64) -> bool {
        self.build == build || self.fits(mesh)
    }

    fn fits(&self, mesh: &Mesh) -> bool {
        let (mut fitting, mut all) = (0.0, 0.0);
        for (cell, traffic) in &self.record.ground {
            let floor = mesh.areas.nearest(cell.centre(), [Cell::SIZE; 3], |_| true);
            fitting += floor.map_or(0.0, |_| f64::from(traffic.tenths));
            all += f64::from(traffic.tenths);
        }
        fitting >= STILL_FITS * all
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Atlas {
    map: String,
    /// The newest first.
    #[serde(deserialize_with = "within_twice_the_bound")]
    pub(super) visits: Vec<Visit>,
}

fn within_twice_the_bound<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Visit>, D::Error> {
    weighing(source, MOST_STORED, Visit::stored_weight)
}

/// Of visits with the newest first. The one that crosses the bound is kept. Otherwise a small, older
/// one could take its place in one order of merging and not in another.
pub(super) fn forget_oldest<T>(visits: &mut Vec<T>, weight: fn(&T) -> usize, most_entries: usize) {
    let mut newer = 0;
    visits.retain(|visit| {
        newer += weight(visit);
        newer - weight(visit) < most_entries
    });
}

#[derive(Debug, thiserror::Error)]
#[error("is for the map {theirs:?}, not {ours:?}")]
pub struct OtherMap {
    pub ours: String,
    pub theirs: String,
}

impl Atlas {
    /// A visit is forgotten once those that are newer hold this many entries.
    pub const MOST_ENTRIES: usize = 400_000;

    pub fn new(map: &str, visits: Vec<Visit>) -> Atlas {
        let mut atlas = Atlas {
            map: map.to_lowercase(),
            visits,
        };
        atlas.tidy(Atlas::MOST_ENTRIES);
        atlas
    }

    /// The map's name, in lower case.
    pub fn map(&self) -> &str {
        &self.map
    }

    /// The newest first.
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    pub(super) fn add(&mut self, visit: Visit) {
        self.visits.push(visit);
        self.tidy(Atlas::MOST_ENTRIES);
    }

    pub fn merge(&mut self, other: Atlas) -> Result<(), OtherMap> {
        self.merge_within(other, Atlas::MOST_ENTRIES)
    }

    /// Like [`Atlas::merge`], with another bound on the size.
    pub fn merge_within(&mut self, other: Atlas, most_entries: usize) -> Result<(), OtherMap> {
        if other.map != self.map {
            return Err(OtherMap {
                ours: self.map.clone(),
                theirs: other.map,
            });
        }
        self.visits.extend(other.visits);
        self.tidy(most_entries);
        Ok(())
    }

    pub(super) fn tidy(&mut self, most_entries: usize) {
        self.visits
            .sort_by(|a, b| (b.key(), b.progress()).cmp(&(a.key(), a.progress())));
        self.visits.dedup_by_key(|visit| visit.key());
        forget_oldest(&mut self.visits, Visit::weight, most_entries);
    }

    /// The sum of all visits.
    pub fn total(&self) -> PlayRecord {
        self.sum(|_| true)
    }

    /// The sum of the visits that bear on the map as it is now: those to this `build`, which is
    /// `map::digest(0, file)`, and those to other builds whose traffic still lies on its floors.
    pub fn total_on(&self, mesh: &Mesh, build: u64) -> PlayRecord {
        self.sum(|visit| visit.counts_on(mesh, build))
    }

    fn sum(&self, counts: impl Fn(&Visit) -> bool) -> PlayRecord {
        let mut total = PlayRecord::default();
        for visit in self.visits.iter().rev().filter(|visit| counts(visit)) {
            total.add(&visit.record);
        }
        total
    }
}
