//! Keeps what each bot has learnt of this map, in a file under the bot's name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use parking_lot::Mutex;
use racc_base::limits::InputLimit;
use racc_base::storage::{FileLock, StorageError, StoredKind, file_name, left_beside};
use racc_base::worker::{Worker, collect};
use racc_mind::memory::{Notes, Revision};

const MEMORY: StoredKind<Notes> = StoredKind {
    intake: InputLimit::MEMORY,
    open: Notes::from_bytes,
};
/// What is left beside a memory while another program holds the lock.
const REVISION: StoredKind<Revision> = StoredKind {
    intake: InputLimit::MEMORY,
    open: Revision::from_bytes,
};

/// The worker reads and writes in order, so a bot that rejoins gets what it left with.
pub struct MemoryStore {
    map: String,
    data: Option<PathBuf>,
}

/// One bot's dealings with the store, from joining to leaving.
pub struct MemoryLoad {
    bot: String,
    /// Until its notes have come.
    awaited: Option<Receiver<Notes>>,
    /// For the worker: the bot's notes as they were when it last read or saved each file. Whatever
    /// else is in the file by the next save is another server's, and stays.
    last: Arc<Mutex<BTreeMap<PathBuf, Notes>>>,
}

impl MemoryLoad {
    /// What the bot's file held, once, if that was anything.
    pub fn arrival(&mut self, waits: bool) -> Option<Notes> {
        let answer = collect(self.awaited.as_ref()?, waits);
        if !matches!(answer, Err(TryRecvError::Empty)) {
            self.awaited = None;
        }
        answer.ok().filter(|notes| !notes.is_empty())
    }
}

impl MemoryStore {
    pub fn new(map: &str, data: Option<PathBuf>) -> MemoryStore {
        MemoryStore {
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

    pub fn fetch(&self, bot: &str, worker: &Worker) -> MemoryLoad {
        let last = Arc::<Mutex<BTreeMap<_, _>>>::default();
        let awaited = self.path(bot).map(|path| {
            let (last, (deliver, deliveries)) = (Arc::clone(&last), channel());
            worker.give(move || {
                let notes = read(&path, &left_beside(&path))?;
                last.lock().insert(path, notes.clone());
                _ = deliver.send(notes);
                Ok(())
            });
            deliveries
        });
        MemoryLoad {
            bot: bot.into(),
            awaited,
            last,
        }
    }

    pub fn put(&self, load: &MemoryLoad, notes: Notes, worker: &Worker) {
        let has_news = load.awaited.is_none() && !notes.is_empty();
        let Some(path) = self.path(&load.bot).filter(|_| has_news) else {
            return;
        };
        let last = Arc::clone(&load.last);
        worker.give(move || {
            let mut last = last.lock();
            let revision = Revision {
                before: last.get(&path).cloned().unwrap_or_default(),
                after: notes,
            };
            if revision.before != revision.after || !path.exists() {
                save(&path, &revision)?;
                last.insert(path, revision.after);
            }
            Ok(())
        });
    }
}

/// A memory, with the revisions that wait `beside` it.
fn read(path: &Path, beside: &[PathBuf]) -> Result<Notes, String> {
    let left_alone =
        |cause| format!("{cause}; it is left alone, and what that bot learns here is not saved");
    let mut notes = MEMORY.load(path).map_err(left_alone)?.unwrap_or_default();
    for path in beside {
        if let Some(revision) = REVISION.load(path).map_err(left_alone)? {
            notes = revision.apply_to(&notes);
        }
    }
    Ok(notes)
}

/// One lock serves all the memories of a map.
fn save(path: &Path, revision: &Revision) -> Result<(), StorageError> {
    match FileLock::take(path, path.parent().unwrap_or(path))? {
        FileLock::Missed(beside) => REVISION.save(&beside, &revision.to_bytes()),
        FileLock::Taken(holder) => {
            let notes = revision.apply_to(&read(path, &holder.beside)?);
            MEMORY.save(path, &notes.to_bytes())?;
            holder.remove_beside();
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;
    use std::time::Duration;

    use racc_base::envelope::Envelope;
    use racc_base::storage::lock;

    use super::*;

    /// Notes of nothing but these areas.
    fn notes(areas: &[f32]) -> Notes {
        let envelope = Envelope {
            magic: *b"RACCMEMO",
            version: 3,
            former: None,
        };
        let areas = Vec::from_iter(areas.iter().map(|&at| [at; 3]));
        Notes::from_bytes(&envelope.seal(&(areas, [0_usize; 7]))).unwrap()
    }

    /// What Ada's file holds after `visit`, if it held the area 1 before. No other file is left.
    fn after(visit: impl FnOnce(&mut MemoryStore, &Worker)) -> Notes {
        let data = tempfile::tempdir().unwrap();
        let mut memory_store = MemoryStore::new("arena", Some(data.path().into()));
        let path = memory_store.path("Ada").unwrap();
        MEMORY.save(&path, &notes(&[1.0]).to_bytes()).unwrap();
        visit(&mut memory_store, &Worker::start());
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
        MEMORY.load(&path).unwrap().unwrap()
    }

    fn joined(memory_store: &MemoryStore, worker: &Worker) -> (MemoryLoad, Notes) {
        let mut load = memory_store.fetch("Ada", worker);
        let notes = load.arrival(true).unwrap();
        (load, notes)
    }

    #[test]
    fn a_bot_that_rejoins_at_once_gets_what_it_left_with() {
        let saved = after(|memory_store, worker| {
            let (load, known) = joined(memory_store, worker);
            assert_eq!(known, notes(&[1.0]));
            memory_store.put(&load, notes(&[2.0]), worker);
            assert_eq!(joined(memory_store, worker).1, notes(&[2.0]));
        });
        assert_eq!(saved, notes(&[2.0]));
    }

    #[test]
    fn a_bot_that_leaves_before_its_notes_have_come_replaces_nothing() {
        let saved = after(|memory_store, worker| {
            memory_store.put(&memory_store.fetch("Ada", worker), notes(&[2.0]), worker)
        });
        assert_eq!(saved, notes(&[1.0]));
    }

    #[test]
    fn a_bot_that_joined_while_the_data_was_off_adds_to_its_file() {
        let saved = after(|memory_store, worker| {
            let data = memory_store.data.take();
            let load = memory_store.fetch("Ada", worker);
            memory_store.move_to(data.as_deref());
            memory_store.put(&load, notes(&[2.0]), worker);
        });
        assert_eq!(saved, notes(&[1.0, 2.0]));
    }

    #[test]
    fn what_is_saved_while_another_holds_the_lock_is_read_and_then_joined() {
        let saved = after(|memory_store, worker| {
            let [(one, _), (other, _)] = [(); 2].map(|()| joined(memory_store, worker));
            let path = memory_store.path("Ada").unwrap();
            let held = lock(path.parent().unwrap(), Duration::from_secs(1)).unwrap();
            memory_store.put(&one, notes(&[1.0, 2.0]), worker);
            assert_eq!(joined(memory_store, worker).1, notes(&[1.0, 2.0]));
            assert_eq!(MEMORY.load(&path), Ok(Some(notes(&[1.0]))));
            drop(held);
            memory_store.put(&other, notes(&[1.0, 3.0]), worker);
        });
        assert_eq!(saved, notes(&[2.0, 1.0, 3.0]));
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
