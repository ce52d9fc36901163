//! An atlas as a file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use racc_base::envelope::{Envelope, EnvelopeError, decode};
use racc_base::limits::InputLimit;
use racc_base::storage;
use racc_base::storage::{file_name, write_whole};

use crate::{Atlas, Visit};

pub(super) const ENVELOPE: Envelope = Envelope {
    magic: *b"RACCATLS",
    version: 2,
    former: Some(1),
};

/// In bytes.
const LONGEST_NAME: usize = 1024;

/// Its text follows the file's name in a sentence.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error(transparent)]
    Unopened(#[from] EnvelopeError),
}

/// Where a map's atlas is, under the folder of the `data` setting.
pub fn path_in(data: &Path, map: &str) -> PathBuf {
    data.join("atlas")
        .join(file_name(&map.to_lowercase(), ".atlas"))
}

/// Keeps servers from saving to an atlas, until the file is dropped.
pub fn lock(atlas: &Path) -> Result<File, TryLockError> {
    storage::lock(atlas, Duration::from_secs(3))
}

/// For the weapons that themselves count as what did the harm, version 1 has the place where the
/// weapon was picked up as the killer's. Those kills stay, with their killers' places unknown.
pub(super) fn migrate(visit: &mut Visit, version: u32) {
    const MISPLACED: [&str; 3] = ["crossbow", "gauss", "egon"];
    for kill in visit.record.kills.iter_mut().filter(|_| version == 1) {
        kill.killer.take_if(|_| MISPLACED.contains(&&*kill.weapon));
    }
}

pub(super) fn admit_name(map: &str) -> Result<(), EnvelopeError> {
    match map.len() {
        ..=LONGEST_NAME => Ok(()),
        _ => Err(EnvelopeError::Damaged(
            "its map's name is too long for a file's",
        )),
    }
}

impl Atlas {
    pub fn read(path: &Path) -> Result<Atlas, FileError> {
        let bytes = InputLimit::ATLAS
            .read(path)
            .map_err(FileError::Unreadable)?;
        Ok(Atlas::from_bytes(&bytes)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Atlas, EnvelopeError> {
        let (version, body) = ENVELOPE.body(bytes)?;
        let mut atlas: Atlas = decode(body)?;
        atlas.visits.iter_mut().for_each(|it| migrate(it, version));
        admit_name(atlas.map())?;
        atlas.tidy(Atlas::MOST_ENTRIES);
        Ok(atlas)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal(self)
    }

    /// Atomically. The error names the file.
    pub fn write(&self, path: &Path) -> Result<(), String> {
        write_whole(path, &self.to_bytes()).map_err(|complaint| complaint.to_string())
    }
}
