//! Keeps what each bot has learnt of this map, in a file under the bot's name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::worker::Worker;
use crate::envelope::Unopened;
use crate::map::digest;
use crate::memory::Notes;

const LARGEST_FILE: u64 = 64 << 20;
/// Bots that have left, whose notes are kept at hand while their files are being written.
const MOST_AT_HAND: usize = 64;

pub struct Shelf {
    map: String,
    data: Option<PathBuf>,
    at_hand: BTreeMap<String, Notes>,
    /// The files that were read, or found absent, for the bots that now own them. No other is
    /// written, so a file that could not be read is never lost.
    owned: BTreeSet<PathBuf>,
}

impl Shelf {
    pub fn new(map: &str, data: Option<PathBuf>) -> Shelf {
        Shelf {
            map: map.into(),
            data,
            at_hand: BTreeMap::new(),
            owned: BTreeSet::new(),
        }
    }

    pub fn move_to(&mut self, data: Option<&Path>) {
        if self.data.as_deref().map(Path::as_os_str) != data.map(Path::as_os_str) {
            self.data = data.map(Path::to_owned);
            self.at_hand.clear();
        }
    }

    fn path(&self, bot: &str) -> Option<PathBuf> {
        Some(
            self.data
                .as_ref()?
                .join("memory")
                .join(file_name(&self.map.to_lowercase(), ""))
                .join(file_name(bot, ".racc")),
        )
    }

    pub fn fetch(&mut self, bot: &str) -> Notes {
        let Some(path) = self.path(bot) else {
            return Notes::default();
        };
        let read = self
            .at_hand
            .remove(bot)
            .map_or_else(|| read_notes(&path), Ok);
        if read.is_ok() {
            self.owned.insert(path);
        }
        read.unwrap_or_else(|cause| {
            log::warn!("{cause}; it is left alone, and what {bot} learns on this map is not saved");
            Notes::default()
        })
    }

    pub fn put(&mut self, bot: &str, notes: Notes, worker: &Worker) {
        let Some(path) = self
            .path(bot)
            .filter(|path| !notes.is_empty() && (self.owned.contains(path) || !path.exists()))
        else {
            return;
        };
        if self.at_hand.len() == MOST_AT_HAND {
            self.at_hand.pop_first();
        }
        self.at_hand.insert(bot.into(), notes.clone());
        self.owned.insert(path.clone());
        worker.give(move || write_whole(&path, &notes.to_bytes()));
    }
}

/// A damaged file is set aside, and counts as absent.
fn read_notes(path: &Path) -> Result<Notes, String> {
    let shown = path.display();
    let bytes = match read_bounded(path) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(Notes::default());
        }
        bytes => bytes.map_err(|error| format!("{shown} cannot be read: {error}"))?,
    };
    match Notes::from_bytes(&bytes) {
        Err(cause @ Unopened::Damaged(_)) => {
            set_aside(path, &bytes, &cause).map(|()| Notes::default())
        }
        notes => notes.map_err(|cause| format!("{shown} {cause}")),
    }
}

/// Renames a damaged file, which holds `bytes`, and logs that.
pub fn set_aside(path: &Path, bytes: &[u8], cause: &Unopened) -> Result<(), String> {
    let shown = path.display();
    let aside = path.with_extension(format!("{:08x}.damaged", digest(0, bytes) as u32));
    fs::rename(path, &aside)
        .map_err(|error| format!("{shown} {cause}, and cannot be set aside: {error}"))?;
    log::warn!("{shown} {cause}; it is kept as {}", aside.display());
    Ok(())
}

/// A name that is safe in any file system and that no other name gives, even where case is ignored.
pub fn file_name(name: &str, extension: &str) -> String {
    let plain =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
    let mut file: String = name
        .bytes()
        .take(40)
        .map(|byte| byte.to_ascii_lowercase())
        .map(|byte| if plain(byte) { byte.into() } else { '_' })
        .collect();
    // Windows keeps names such as `con` and `lpt1` for devices.
    if file != name || name.len() <= 4 {
        _ = write!(file, "+{:08x}", digest(0, name.as_bytes()) as u32);
    }
    file + extension
}

pub fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST_FILE)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whoever reads the file finds the old content or the new, whenever the server is stopped.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new()
            .prefix(".draft")
            .make_in(folder, |path| File::create_new(path))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error: io::Error| format!("{} cannot be written: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &[u8] = include_bytes!("../../tests/samples/memory-v2.racc");

    /// What a bot finds in a file with this content, and the folder's files after it has saved.
    fn after_a_visit(content: &[u8]) -> (Notes, Vec<Vec<u8>>) {
        let data = tempfile::tempdir().unwrap();
        let mut shelf = Shelf::new("arena", Some(data.path().into()));
        let path = shelf.path("Ada").unwrap();
        write_whole(&path, content).unwrap();
        let found = shelf.fetch("Ada");
        shelf.put("Ada", Notes::from_bytes(SAMPLE).unwrap(), &Worker::start());
        let mut files: Vec<_> = fs::read_dir(path.parent().unwrap())
            .unwrap()
            .map(|file| fs::read(file.unwrap().path()).unwrap())
            .collect();
        files.sort();
        (found, files)
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_new_one_begun() {
        assert_eq!(
            after_a_visit(&SAMPLE[..30]),
            (
                Notes::default(),
                vec![SAMPLE[..30].to_vec(), SAMPLE.to_vec()]
            )
        );
    }

    #[test]
    fn a_file_from_a_later_release_is_left_alone() {
        let mut later = SAMPLE.to_vec();
        later[8] += 1;
        assert_eq!(after_a_visit(&later), (Notes::default(), vec![later]));
    }

    #[test]
    fn names_stay_inside_the_folder_and_apart() {
        let names = ["../../x", "a/b", "a\\b", "Gordon", "gordon", "con", ""]
            .map(|name| file_name(name, ""));
        assert!(
            names
                .iter()
                .all(|name| !name.is_empty() && !name.contains(['/', '\\', '.'])),
            "{names:?}"
        );
        assert_eq!(BTreeSet::from(names.clone()).len(), names.len());
        assert_eq!(names[4], "gordon");
    }
}
