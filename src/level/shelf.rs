//! Keeps what each bot has learnt of this map, in a file under the bot's name.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use parking_lot::Mutex;

use super::worker::{Worker, collect};
use crate::intake::Intake;
use crate::map::digest;
use crate::memory::Notes;
use crate::storage::Kind;

const MEMORY: Kind<Notes> = Kind {
    intake: Intake::MEMORY,
    open: Notes::from_bytes,
};

/// The worker reads and writes in order, so a bot that rejoins gets what it left with.
pub struct Shelf {
    map: String,
    data: Option<PathBuf>,
}

/// One bot's dealings with the shelf, from joining to leaving.
pub struct Loan {
    bot: String,
    /// Until its notes have come.
    awaited: Option<Receiver<Notes>>,
    /// For the worker: the files whose content this bot has been given, or that it began. No other
    /// is replaced, so that nothing learnt is lost.
    owned: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Loan {
    /// What the bot's file held, once, if that was anything.
    pub fn arrival(&mut self, waits: bool) -> Option<Notes> {
        let answer = collect(self.awaited.as_ref()?, waits);
        if !matches!(answer, Err(TryRecvError::Empty)) {
            self.awaited = None;
        }
        answer.ok().filter(|notes| !notes.is_empty())
    }
}

impl Shelf {
    pub fn new(map: &str, data: Option<PathBuf>) -> Shelf {
        Shelf {
            map: map.into(),
            data,
        }
    }

    pub fn move_to(&mut self, data: Option<&Path>) {
        if self.data.as_deref().map(Path::as_os_str) != data.map(Path::as_os_str) {
            self.data = data.map(Path::to_owned);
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

    pub fn fetch(&self, bot: &str, worker: &Worker) -> Loan {
        let owned = Arc::<Mutex<BTreeSet<_>>>::default();
        let awaited = self.path(bot).map(|path| {
            let (bot, owned) = (bot.to_owned(), Arc::clone(&owned));
            worker.ask(move || {
                let found = MEMORY.load(&path);
                match &found {
                    Ok(_) => _ = owned.lock().insert(path),
                    Err(cause) => log::warn!("{}", left_alone(cause, &bot)),
                }
                found.ok().flatten().unwrap_or_default()
            })
        });
        Loan {
            bot: bot.into(),
            awaited,
            owned,
        }
    }

    pub fn put(&self, loan: &Loan, notes: Notes, worker: &Worker) {
        let has_news = loan.awaited.is_none() && !notes.is_empty();
        let Some(path) = self.path(&loan.bot).filter(|_| has_news) else {
            return;
        };
        let (bot, owned) = (loan.bot.clone(), Arc::clone(&loan.owned));
        worker.give(move || {
            let mut owned = owned.lock();
            // Another server, perhaps of a later release, may have written it since it was read.
            match (MEMORY.load(&path), owned.remove(&path)) {
                (Err(cause), true) => Err(left_alone(&cause, &bot)),
                (Err(_) | Ok(Some(_)), false) => Ok(()),
                (Ok(_), _) => {
                    owned.insert(path.clone());
                    MEMORY.save(&path, &notes.to_bytes())
                }
            }
        });
    }
}

fn left_alone(cause: &str, bot: &str) -> String {
    format!("{cause}; it is left alone, and what {bot} learns on this map is not saved")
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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::storage::write_whole;

    const OLD: &[u8] = include_bytes!("../../tests/samples/memory-v1.racc");
    const NEW: &[u8] = include_bytes!("../../tests/samples/memory-v2.racc");

    /// What Ada's file holds after `visit`, if it held `OLD` before.
    fn after(visit: impl FnOnce(&mut Shelf, &Worker)) -> Vec<u8> {
        let data = tempfile::tempdir().unwrap();
        let mut shelf = Shelf::new("arena", Some(data.path().into()));
        let path = shelf.path("Ada").unwrap();
        write_whole(&path, OLD).unwrap();
        visit(&mut shelf, &Worker::start());
        fs::read(path).unwrap()
    }

    fn notes(bytes: &[u8]) -> Notes {
        Notes::from_bytes(bytes).unwrap()
    }

    #[test]
    fn a_bot_that_rejoins_at_once_gets_what_it_left_with() {
        let saved = after(|shelf, worker| {
            let mut loan = shelf.fetch("Ada", worker);
            assert_eq!(loan.arrival(true), Some(notes(OLD)));
            shelf.put(&loan, notes(NEW), worker);
            assert_eq!(shelf.fetch("Ada", worker).arrival(true), Some(notes(NEW)));
        });
        assert_eq!(saved, NEW);
    }

    #[test]
    fn a_bot_that_leaves_before_its_notes_have_come_replaces_nothing() {
        let saved =
            after(|shelf, worker| shelf.put(&shelf.fetch("Ada", worker), notes(NEW), worker));
        assert_eq!(saved, OLD);
    }

    #[test]
    fn a_bot_that_joined_while_the_data_was_off_replaces_nothing() {
        let saved = after(|shelf, worker| {
            shelf.fetch("Ada", worker).arrival(true);
            let data = shelf.data.take();
            let loan = shelf.fetch("Ada", worker);
            shelf.move_to(data.as_deref());
            shelf.put(&loan, notes(NEW), worker);
        });
        assert_eq!(saved, OLD);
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
