//! This server's visit, and the file that it shares with other visits and other servers.
//! Everything here runs on the worker thread.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, mem, process};

use racc_base::limits::InputLimit;
use racc_base::storage;
use racc_base::storage::{FileLock, StorageError, left_beside};

use crate::encoded::EncodedRecord;
use crate::observing::Observation;
use crate::{Atlas, OtherMap, Visit};

/// A long stay is cut into visits of this size, so that the oldest can be forgotten one by one.
const LARGEST_VISIT: usize = Atlas::MOST_ENTRIES / 16;

pub struct AtlasSaver {
    pub build: u64,
    path: Option<PathBuf>,
    /// Its `began` is 0 until the file has been looked at.
    visit: Visit,
    /// Earlier parts of this stay that may not be in the file.
    unsaved: Atlas,
    has_changes: bool,
    /// Where the news was last left, because another program held the lock.
    beside: Option<PathBuf>,
}

impl AtlasSaver {
    pub fn new(map: &str, path: Option<PathBuf>) -> AtlasSaver {
        AtlasSaver {
            build: 0,
            path,
            visit: Visit::default(),
            unsaved: Atlas::new(map, Vec::new()),
            has_changes: false,
            beside: None,
        }
    }

    pub fn note(&mut self, observations: &[Observation]) {
        self.has_changes |= !observations.is_empty();
        for observation in observations {
            self.visit.record.note(observation);
        }
        if self.visit.record.entries() >= LARGEST_VISIT {
            self.stamp(None);
            self.unsaved.add(mem::take(&mut self.visit));
        }
    }

    /// What has been seen so far goes to the old place.
    pub fn move_to(&mut self, path: Option<PathBuf>) -> Result<(), StorageError> {
        let saved = self.save();
        *self = AtlasSaver {
            build: self.build,
            ..AtlasSaver::new(self.unsaved.map(), path)
        };
        saved
    }

    /// All that is known, and a complaint if that leaves the file out.
    pub fn everything(&mut self) -> (EncodedRecord, Result<(), StorageError>) {
        let stored = (self.path.as_deref()).map(|path| self.read_all(path, &left_beside(path)));
        match stored.unwrap_or(Ok(self.blank())) {
            Ok(stored) => (self.with_own(stored), Ok(())),
            Err(cause) => (self.with_own(self.blank()), Err(cause.into())),
        }
    }

    /// Reads the file again under a lock, so that what another server has saved meanwhile is kept.
    pub fn save(&mut self) -> Result<(), StorageError> {
        let Some(path) = self.path.clone().filter(|_| self.has_changes) else {
            return Ok(());
        };
        match FileLock::take(&path, &path)? {
            FileLock::Missed(beside) => {
                self.with_own(self.blank()).write(&beside)?;
                // The new file holds all that the last did.
                self.beside.replace(beside).map(fs::remove_file);
            }
            FileLock::Taken(holder) => {
                let stored = self.read_all(&path, &holder.beside)?;
                self.with_own(stored).write(&path)?;
                holder.remove_beside();
                self.unsaved = Atlas::new(self.unsaved.map(), Vec::new());
                self.has_changes = false;
            }
        }
        Ok(())
    }

    fn read_all(&self, path: &Path, beside: &[PathBuf]) -> Result<EncodedRecord, String> {
        let mut all = self.read(path)?;
        for path in beside {
            all.merge(self.read(path)?);
        }
        Ok(all)
    }

    fn blank(&self) -> EncodedRecord {
        EncodedRecord::blank(self.unsaved.map())
    }

    /// A damaged file is set aside, and counts as absent.
    fn read(&self, path: &Path) -> Result<EncodedRecord, String> {
        let refusal = |cause| format!("{cause}; it is left alone, and the atlas is not saved");
        let stored =
            storage::load(path, InputLimit::ATLAS, EncodedRecord::open).map_err(refusal)?;
        let stored = stored.unwrap_or_else(|| self.blank());
        if stored.map() != self.unsaved.map() {
            let other = OtherMap {
                ours: self.unsaved.map().into(),
                theirs: stored.map().into(),
            };
            return Err(refusal(format!("{} {other}", path.display())));
        }
        Ok(stored)
    }

    fn with_own(&mut self, mut stored: EncodedRecord) -> EncodedRecord {
        self.stamp(stored.latest());
        let own = Some(&self.visit).filter(|visit| visit.record.entries() > 0);
        stored.enter(self.unsaved.visits().iter().chain(own));
        stored
    }

    /// Gives the visit its identity, once. It begins after the `latest` in the file, since with a slow
    /// clock a full atlas would forget each new visit at once.
    fn stamp(&mut self, latest: Option<u64>) {
        if self.visit.began == 0 {
            let clock = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let latest = latest.max(self.unsaved.visits().first().map(|visit| visit.began));
            let after = latest.unwrap_or(0).saturating_add(1);
            self.visit.began = clock.as_secs().max(after);
            self.visit.id = RandomState::new().hash_one((clock, process::id()));
        }
        self.visit.build = self.build;
    }
}
