//! An atlas as a file.

use std::io;
use std::path::{Path, PathBuf};

use super::Atlas;
use crate::envelope::{Envelope, Unopened};
use crate::intake::Intake;
use crate::level::shelf::file_name;
use crate::storage::write_whole;

pub(super) const ENVELOPE: Envelope = Envelope {
    magic: *b"RACCATLS",
    version: 1,
};

/// In bytes.
const LONGEST_NAME: usize = 1024;

/// Its text follows the file's name in a sentence.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error(transparent)]
    Unopened(#[from] Unopened),
}

/// Where a map's atlas is, under the folder of the `data` setting.
pub fn path_in(data: &Path, map: &str) -> PathBuf {
    data.join("atlas")
        .join(file_name(&map.to_lowercase(), ".atlas"))
}

pub(super) fn admit_name(map: &str) -> Result<(), Unopened> {
    match map.len() {
        ..=LONGEST_NAME => Ok(()),
        _ => Err(Unopened::Damaged("its map's name is too long for a file's")),
    }
}

impl Atlas {
    pub fn read(path: &Path) -> Result<Atlas, FileError> {
        let bytes = Intake::ATLAS.read(path).map_err(FileError::Unreadable)?;
        Ok(Atlas::from_bytes(&bytes)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Atlas, Unopened> {
        let mut atlas: Atlas = ENVELOPE.open(bytes)?;
        admit_name(atlas.map())?;
        atlas.tidy(Atlas::MOST_ENTRIES);
        Ok(atlas)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal(self)
    }

    /// Atomically. The error names the file.
    pub fn write(&self, path: &Path) -> Result<(), String> {
        write_whole(path, &self.to_bytes())
    }
}
