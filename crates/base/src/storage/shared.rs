//! Files that several servers save to. Whoever holds the lock reads the file again, adds his news,
//! and writes it. Whoever cannot get the lock leaves his news beside the file, for the next holder.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{io, thread};

use super::StorageError;

/// How long a server waits for a lock. A save seldom takes longer.
const PATIENCE: Duration = Duration::from_millis(250);
/// Of the mark in the name of a file that is left beside another.
const MARK_DIGITS: usize = 16;

pub enum FileLock {
    /// The lock is held until this is dropped.
    Taken(HeldLock),
    /// Another has it. The news may be left in this new file.
    Missed(PathBuf),
}

pub struct HeldLock {
    _lock: File,
    /// The files whose news is to be added, the oldest first.
    pub beside: Vec<PathBuf>,
}

impl FileLock {
    /// Tries for the lock that guards `path`, which is named after `guarded`.
    pub fn take(path: &Path, guarded: &Path) -> Result<FileLock, StorageError> {
        match lock(guarded, PATIENCE) {
            Ok(lock) => Ok(FileLock::Taken(HeldLock {
                _lock: lock,
                beside: left_beside(path),
            })),
            Err(TryLockError::WouldBlock) => Ok(FileLock::Missed(new_beside(path))),
            Err(TryLockError::Error(error)) => Err(StorageError::unwritable(path, &error)),
        }
    }
}

impl HeldLock {
    /// Call once their news is in the file.
    pub fn remove_beside(self) {
        self.beside.iter().for_each(|it| _ = fs::remove_file(it));
    }
}

/// `NAME.MARK.EXTENSION`. The marks sort by time, and their last digits are random.
fn new_beside(path: &Path) -> PathBuf {
    let clock = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mark = (clock.as_millis() as u64) << 20 | RandomState::new().hash_one(path) >> 44;
    let extension = path.extension().unwrap_or_default().display();
    path.with_extension(format!("{mark:0MARK_DIGITS$x}.{extension}"))
}

/// The files of news that wait beside a file, the oldest first.
pub fn left_beside(path: &Path) -> Vec<PathBuf> {
    let is_marked = |other: &PathBuf| {
        let stem = other.with_extension("");
        let mark = stem.extension().unwrap_or_default().as_encoded_bytes();
        mark.len() == MARK_DIGITS
            && mark.iter().all(u8::is_ascii_hexdigit)
            && (stem.file_stem(), other.extension()) == (path.file_stem(), path.extension())
    };
    let entries = path.parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|it| it.path());
    let mut found = Vec::from_iter(paths.filter(is_marked));
    found.sort();
    found
}

/// Locks `GUARDED.lock` until the file is dropped, or the process ends. Where the file system has
/// no locks, the save goes ahead without one.
pub fn lock(guarded: &Path, patience: Duration) -> Result<File, TryLockError> {
    const PAUSE: Duration = Duration::from_millis(10);
    let open = || -> io::Result<File> {
        fs::create_dir_all(guarded.parent().unwrap_or(Path::new(".")))?;
        let path = guarded.with_added_extension("lock");
        // For reading too, since a pipe would keep a mere writer waiting.
        let opened = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        // Another user's lock file can still be locked.
        match opened {
            Err(_) if path.is_file() => File::open(&path),
            opened => opened,
        }
    };
    let file = open().map_err(TryLockError::Error)?;
    for _ in 0..patience.div_duration_f32(PAUSE) as u32 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(file),
        }
    }
    Err(TryLockError::WouldBlock)
}
