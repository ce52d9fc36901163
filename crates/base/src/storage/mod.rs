//! The rules for every file that we save: a damaged one is set aside, one that cannot be understood
//! is left alone, and a save replaces a file whole or not at all. This is for worker threads.

mod names;
mod shared;

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use crate::envelope::EnvelopeError;
use crate::limits::InputLimit;
pub use names::file_name;
pub use shared::{FileLock, left_beside, lock};

/// Seconds between saves of what is learnt, so that a server that is killed loses under a minute.
pub const SAVE_EVERY: f64 = 50.0;
const DRAFT: &str = ".racc-draft-";
/// A draft of this age was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Why a file was not saved or not read, as a warning for the log.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct StorageError {
    text: String,
    /// The same for every file that one fault, such as a full disk, keeps from being written.
    pub cause: String,
}

impl StorageError {
    fn unwritable(path: &Path, error: &io::Error) -> StorageError {
        StorageError {
            text: format!("{} cannot be written: {error}", path.display()),
            cause: error.kind().to_string(),
        }
    }
}

impl From<String> for StorageError {
    fn from(text: String) -> StorageError {
        StorageError {
            cause: text.clone(),
            text,
        }
    }
}

/// A kind of stored file.
pub struct StoredKind<T> {
    pub intake: InputLimit,
    pub open: fn(&[u8]) -> Result<T, EnvelopeError>,
}

impl<T> StoredKind<T> {
    /// See [`load`].
    pub fn load(&self, path: &Path) -> Result<Option<T>, String> {
        load(path, self.intake, |bytes| (self.open)(&bytes))
    }

    /// Refuses content that [`StoredKind::load`] would refuse, so that a good file is not lost to a bad one.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
        let shown = path.display();
        (self.open)(bytes)
            .map_err(|why| format!("{shown} is not replaced, since its new content {why}"))?;
        write_parts(path, self.intake, &[bytes])
    }
}

/// `None` if there is no file, or if it was damaged and has been set aside. After an error, which
/// names the file, nothing may be saved over it.
pub fn load<T>(
    path: &Path,
    intake: InputLimit,
    open: impl FnOnce(Vec<u8>) -> Result<T, EnvelopeError>,
) -> Result<Option<T>, String> {
    let shown = path.display();
    let bytes = match intake.read(path) {
        Err(error) if is_absence(&error) => return Ok(None),
        bytes => bytes.map_err(|error| format!("{shown} cannot be read: {error}"))?,
    };
    match open(bytes) {
        Err(cause @ EnvelopeError::Damaged(_)) => set_aside(path, &cause).map(|()| None),
        content => content.map(Some).map_err(|why| format!("{shown} {why}")),
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn set_aside(path: &Path, cause: &EnvelopeError) -> Result<(), String> {
    let shown = path.display();
    let mark = RandomState::new().hash_one(path) as u32;
    let aside = path.with_extension(format!("{mark:08x}.damaged"));
    match fs::rename(path, &aside) {
        Ok(()) => log::warn!("{shown} {cause}; it is kept as {}", aside.display()),
        // Another server has just done it.
        Err(error) if is_absence(&error) => {}
        Err(error) => return Err(format!("{shown} {cause}, and cannot be set aside: {error}")),
    }
    Ok(())
}

/// Whoever reads the file finds the old content or the new, whenever the server is stopped.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
    replace(path, &[bytes])
}

/// Like [`write_whole`], for content in parts. It is refused if it would be too large to load.
pub fn write_parts(path: &Path, intake: InputLimit, parts: &[&[u8]]) -> Result<(), StorageError> {
    (intake.admit(parts.iter().map(|part| part.len()).sum()))
        .map_err(|why| format!("{} cannot be written: {why}", path.display()))?;
    replace(path, parts)
}

fn replace(path: &Path, parts: &[&[u8]]) -> Result<(), StorageError> {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        sweep(folder);
        let draft = tempfile::Builder::new()
            .prefix(DRAFT)
            .make_in(folder, |path| File::create_new(path))?;
        // An admin may have kept the old one from other eyes.
        if let Ok(old) = fs::metadata(path) {
            _ = draft.as_file().set_permissions(old.permissions());
        }
        // Through the file itself, whose errors do not name the draft.
        let mut out = BufWriter::new(draft.as_file());
        parts.iter().try_for_each(|part| out.write_all(part))?;
        out.into_inner()?.sync_all()?;

        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| StorageError::unwritable(path, &error))
}

fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(DRAFT) && age() > Some(ABANDONED_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn content_that_could_not_be_read_back_replaces_nothing() {
        let even = StoredKind {
            intake: InputLimit::SETTINGS,
            open: |bytes| match bytes.len() % 2 {
                0 => Ok(bytes.len()),
                _ => Err(EnvelopeError::Damaged("it is odd")),
            },
        };
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        even.save(&path, b"good").unwrap();
        assert!(
            even.save(&path, b"bad")
                .unwrap_err()
                .text
                .contains("it is odd")
        );
        assert!(even.save(&path, &vec![0; 1 << 20]).is_err());
        assert_eq!(even.load(&path), Ok(Some(4)));
    }

    #[test]
    fn a_save_clears_away_old_drafts_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let files = [(".racc-draft-a", 2), (".racc-draft-b", 0), (".draft", 2)];
        let paths = files.map(|(name, hours)| {
            let path = folder.path().join(name);
            let time = SystemTime::now() - Duration::from_secs(hours * 3600);
            File::create(&path).unwrap().set_modified(time).unwrap();
            path
        });
        write_whole(&folder.path().join("file"), b"").unwrap();
        assert_eq!(paths.map(|path| path.exists()), [false, true, true]);
    }
}
