//! An atlas whose visits stay encoded, which is how a server holds it. Only one visit is decoded at
//! a time, so a full atlas takes about the size of its file, and all of it in one block that goes
//! back to the system afterwards.

use std::cmp::Reverse;
use std::mem;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use racc_base::envelope::{EnvelopeError, encode};
use racc_base::limits::InputLimit;
use racc_base::storage::{StorageError, write_parts};
use serde::Deserialize;

use crate::file::{ENVELOPE, admit_name, migrate};
use crate::visits::{MOST_STORED, forget_oldest};
use crate::{Atlas, Visit};

pub struct EncodedRecord {
    map: String,
    /// The newest first.
    pages: Vec<Page>,
}

/// One visit.
struct Page {
    key: (u64, u64),
    weight: usize,
    /// The bytes that it is among, and its place there.
    block: Rc<Vec<u8>>,
    place: Range<usize>,
}

impl Page {
    fn of(visit: &Visit, block: Rc<Vec<u8>>, place: Range<usize>) -> Page {
        Page {
            key: visit.key(),
            weight: visit.weight(),
            block,
            place,
        }
    }

    fn encoding(visit: &Visit) -> Page {
        let bytes = encode(visit);
        let place = 0..bytes.len();
        Page::of(visit, Rc::new(bytes), place)
    }

    fn bytes(&self) -> &[u8] {
        &self.block[self.place.clone()]
    }

    fn visit(&self) -> Visit {
        postcard::from_bytes(self.bytes()).expect("a page is made from its visit")
    }
}

impl EncodedRecord {
    pub fn blank(map: &str) -> EncodedRecord {
        EncodedRecord {
            map: map.to_owned(),
            pages: Vec::new(),
        }
    }

    /// Takes and refuses the same files as [`Atlas::from_bytes`].
    pub fn open(bytes: Vec<u8>) -> Result<EncodedRecord, EnvelopeError> {
        let bytes = Rc::new(bytes);
        let (version, mut rest) = ENVELOPE.body(&bytes)?;
        let (map, count): (String, usize) = take(&mut rest)?;
        admit_name(&map)?;
        let (mut pages, mut total) = (Vec::new(), 0);
        for _ in 0..count {
            let start = bytes.len() - rest.len();
            let mut visit: Visit = take(&mut rest)?;
            total += visit.stored_weight();
            if total > MOST_STORED {
                return Err(EnvelopeError::UNDECODABLE);
            }
            pages.push(if version == ENVELOPE.version {
                Page::of(&visit, Rc::clone(&bytes), start..bytes.len() - rest.len())
            } else {
                migrate(&mut visit, version);
                Page::encoding(&visit)
            });
        }
        let mut encoded_record = EncodedRecord { map, pages };
        encoded_record.tidy();
        Ok(encoded_record)
    }

    pub fn map(&self) -> &str {
        &self.map
    }

    /// When the newest visit began.
    pub fn latest(&self) -> Option<u64> {
        self.pages.first().map(|page| page.key.0)
    }

    /// Like [`Atlas::merge`].
    pub fn enter<'a>(&mut self, visits: impl IntoIterator<Item = &'a Visit>) {
        self.pages.extend(visits.into_iter().map(Page::encoding));
        self.tidy();
    }

    /// Of another file for the same map.
    pub fn merge(&mut self, other: EncodedRecord) {
        self.pages.extend(other.pages);
        self.tidy();
    }

    /// The oldest first.
    pub fn visits(&self) -> impl Iterator<Item = Visit> {
        self.pages.iter().rev().map(Page::visit)
    }

    /// Atomically. The error names the file.
    pub fn write(&self, path: &Path) -> Result<(), StorageError> {
        let head = encode(&(&self.map, self.pages.len()));
        let mut parts = vec![&head[..]];
        parts.extend(self.pages.iter().map(Page::bytes));
        let heading = ENVELOPE.heading(&parts);
        parts.insert(0, &heading);
        write_parts(path, InputLimit::ATLAS, &parts)
    }

    fn tidy(&mut self) {
        (self.pages).sort_by_key(|page| Reverse((page.key, page.weight)));
        self.pages.dedup_by(|copy, kept| {
            let is_same = copy.key == kept.key;
            if is_same && copy.weight == kept.weight {
                let (one, other) = (copy.visit(), kept.visit());
                if one.progress() > other.progress() {
                    mem::swap(copy, kept);
                }
            }
            is_same
        });
        forget_oldest(&mut self.pages, |page| page.weight, Atlas::MOST_ENTRIES);
    }
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, EnvelopeError> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|_| EnvelopeError::UNDECODABLE)?;
    *bytes = rest;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::{DeathCause, Kill, PlayRecord, Point, name};

    fn visit(began: u64, seconds: u32, kills: usize) -> Visit {
        let kill = Kill {
            victim: Point([1, 2, 3]),
            killer: None,
            cause: DeathCause::World,
            weapon: name("door"),
            gibbed: false,
            of_monster: false,
        };
        Visit {
            began,
            record: PlayRecord {
                seconds,
                kills: vec![kill; kills],
                ..PlayRecord::default()
            },
            ..Visit::default()
        }
    }

    /// The visits go into the file as they are: out of order, and with copies of each other.
    fn file_of(visits: &[Visit]) -> Vec<u8> {
        ENVELOPE.seal(&("map", visits))
    }

    fn assert_saves_as_an_atlas_would(stored: &[Visit], own: &[Visit]) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.atlas");
        let mut encoded_record = EncodedRecord::open(file_of(stored)).unwrap();
        encoded_record.enter(own);
        encoded_record.write(&path).unwrap();
        let mut atlas = Atlas::from_bytes(&file_of(stored)).unwrap();
        atlas.merge(Atlas::new("map", own.to_vec())).unwrap();
        assert!(fs::read(&path).unwrap() == atlas.to_bytes());
        assert!(
            encoded_record
                .visits()
                .eq(atlas.visits().iter().rev().cloned())
        );
    }

    fn visits() -> impl Strategy<Value = Vec<Visit>> {
        let any = (0..3_u64, 0..3_u32, 0..2_usize);
        vec(any.prop_map(|(a, b, c)| visit(a, b, c)), 0..6)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_merges_as_an_atlas_does(stored in visits(), own in visits()) {
            assert_saves_as_an_atlas_would(&stored, &own);
        }
    }

    #[test]
    fn a_full_one_forgets_its_oldest_visit() {
        let half = |began| visit(began, 0, Atlas::MOST_ENTRIES / 2);
        assert_saves_as_an_atlas_would(&[half(2), half(1)], &[half(3)]);
    }

    #[test]
    fn it_refuses_what_an_atlas_refuses() {
        let full = |began| visit(began, 0, Atlas::MOST_ENTRIES);
        for file in [
            file_of(&[full(1), full(2)]),
            ENVELOPE.seal(&("map", usize::MAX)),
            ENVELOPE.seal(&("m".repeat(2000), 0_usize)),
        ] {
            let refusal = Atlas::from_bytes(&file).unwrap_err().to_string();
            assert_eq!(
                EncodedRecord::open(file).err().unwrap().to_string(),
                refusal
            );
        }
    }
}
