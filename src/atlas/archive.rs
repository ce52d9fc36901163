//! This server's visit, and the file that it shares with other visits and other servers.
//! Everything here runs on the worker thread.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{io, mem, process, thread};

use super::ledger::Ledger;
use super::witness::Observation;
use super::{Atlas, OtherMap, Visit};
use crate::intake::Intake;
use crate::storage;

/// A long stay is cut into visits of this size, so that the oldest can be forgotten one by one.
const LARGEST_VISIT: usize = Atlas::MOST_ENTRIES / 16;
/// How long another server may hold the file. A save takes well under a second.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Archive {
    pub build: u64,
    path: Option<PathBuf>,
    /// Its `began` is 0 until the file has been looked at.
    visit: Visit,
    /// Earlier parts of this stay that may not be in the file.
    unsaved: Atlas,
    has_news: bool,
    /// So that a fault which lasts is reported once.
    last_complaint: Option<String>,
}

impl Archive {
    pub fn new(map: &str, path: Option<PathBuf>) -> Archive {
        Archive {
            build: 0,
            path,
            visit: Visit::default(),
            unsaved: Atlas::new(map, Vec::new()),
            has_news: false,
            last_complaint: None,
        }
    }

    pub fn note(&mut self, observations: &[Observation]) {
        self.has_news |= !observations.is_empty();
        for observation in observations {
            self.visit.record.note(observation);
        }
        if self.visit.record.entries() >= LARGEST_VISIT {
            self.stamp(None);
            self.unsaved.add(mem::take(&mut self.visit));
        }
    }

    /// What has been seen so far goes to the old place.
    pub fn move_to(&mut self, path: Option<PathBuf>) -> Result<(), String> {
        let saved = self.save();
        *self = Archive {
            build: self.build,
            ..Archive::new(self.unsaved.map(), path)
        };
        saved
    }

    /// All that is known, and a complaint if that leaves the file out.
    pub fn everything(&mut self) -> (Ledger, Result<(), String>) {
        let stored = self.path.as_deref().map(|path| self.read(path));
        match stored.unwrap_or(Ok(self.blank())) {
            Ok(stored) => (self.with_own(stored), Ok(())),
            Err(cause) => (self.with_own(self.blank()), self.once(Err(cause))),
        }
    }

    pub fn save(&mut self) -> Result<(), String> {
        let Some(path) = self.path.clone().filter(|_| self.has_news) else {
            return Ok(());
        };
        let outcome = self.save_to(&path);
        self.once(outcome)
    }

    /// Reads the file again under a lock, so that what another server has saved meanwhile is kept.
    fn save_to(&mut self, path: &Path) -> Result<(), String> {
        let shown = path.display();
        let _lock = match lock(path) {
            Ok(lock) => lock,
            Err(TryLockError::Error(error)) => {
                return Err(format!("{shown} cannot be written: {error}"));
            }
            Err(TryLockError::WouldBlock) => {
                let own = self.with_own(self.blank());
                let beside = path.with_extension(format!("{:016x}.atlas", self.visit.id));
                own.write(&beside)?;
                return Err(format!(
                    "{shown} is locked by another program, so the news is in {}; `racc merge` joins them",
                    beside.display()
                ));
            }
        };
        let stored = self.read(path)?;
        self.with_own(stored).write(path)?;
        self.unsaved = Atlas::new(self.unsaved.map(), Vec::new());
        self.has_news = false;
        Ok(())
    }

    fn blank(&self) -> Ledger {
        Ledger::blank(self.unsaved.map())
    }

    /// A damaged file is set aside, and counts as absent.
    fn read(&self, path: &Path) -> Result<Ledger, String> {
        let refusal = |cause| format!("{cause}; it is left alone, and the atlas is not saved");
        let stored = storage::load(path, Intake::ATLAS, Ledger::open).map_err(refusal)?;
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

    fn with_own(&mut self, mut stored: Ledger) -> Ledger {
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

    fn once(&mut self, outcome: Result<(), String>) -> Result<(), String> {
        let before = mem::replace(&mut self.last_complaint, outcome.clone().err());
        if before == self.last_complaint {
            Ok(())
        } else {
            outcome
        }
    }
}

/// Held until the file is dropped, or the process ends. Where the file system has no locks, the
/// save goes ahead without one.
pub fn lock(atlas: &Path) -> Result<File, TryLockError> {
    const PAUSE: Duration = Duration::from_millis(10);
    let open = || -> io::Result<File> {
        fs::create_dir_all(atlas.parent().unwrap_or(Path::new(".")))?;
        let path = atlas.with_added_extension("lock");
        // Another user's lock file can still be locked.
        let opened = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        opened.or_else(|error| File::open(&path).map_err(|_| error))
    };
    let file = open().map_err(TryLockError::Error)?;
    for _ in 0..PATIENCE.div_duration_f32(PAUSE) as u32 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(file),
        }
    }
    Err(TryLockError::WouldBlock)
}
