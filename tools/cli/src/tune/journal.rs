//! A search's journal: a line of JSON for its plan, and one for each batch of trials. It is all that
//! is needed to go on with the search, or to pool it with another.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::plan::SearchPlan;
use crate::mesh::shown;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Head {
    version: u32,
    seed: u64,
    plan: Value,
}

/// The outcome of a pair of rounds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Trial {
    /// The first rival's score less the second's.
    pub advantage: f64,
    /// The two rivals' kills of the opponent from the pool, and the reverse.
    pub against_pool: [u32; 2],
}

pub struct Journal {
    pub seed: u64,
    pub trials: Vec<Trial>,
}

/// The journal that this run adds to. It is locked meanwhile.
pub struct JournalFile {
    file: File,
    path: PathBuf,
}

/// As it reads back, so that it can be compared with what has been read.
fn stored(plan: &SearchPlan) -> Result<Value> {
    Ok(serde_json::from_str(&serde_json::to_string(plan)?)?)
}

/// A last line with no end was cut off as it was written.
fn whole_lines(text: &str) -> &str {
    text.rfind('\n').map_or("", |end| &text[..=end])
}

impl Journal {
    /// `None` if it is empty.
    fn parse(text: &str, plan: &SearchPlan) -> Result<Option<Journal>> {
        let mut lines = whole_lines(text).lines();
        let Some(head) = lines.next() else {
            return Ok(None);
        };
        let head: Head = serde_json::from_str(head).context("line 1 is no plan of a search")?;
        ensure!(
            head.version == VERSION,
            "it is of version {}, and this racc reads {VERSION}",
            head.version
        );
        let plan = stored(plan)?;
        let mut parts = plan.as_object().into_iter().flatten();
        if let Some((part, _)) = parts.find(|(part, value)| head.plan.get(part) != Some(value)) {
            return Err(anyhow!(
                "it is of a search that differs in its {part}: give the same options, or another --out"
            ));
        }
        let mut trials = Vec::new();
        for (number, line) in (2..).zip(lines) {
            let batch: Vec<Trial> =
                serde_json::from_str(line).with_context(|| format!("line {number} is damaged"))?;
            trials.extend(batch);
        }
        Ok(Some(Journal {
            seed: head.seed,
            trials,
        }))
    }

    /// All in a folder but that of one seed. Of two with the same seed, the longer holds the other.
    pub fn others(folder: &Path, plan: &SearchPlan, own_seed: u64) -> Result<Vec<Journal>> {
        let mut journals = Vec::new();
        for entry in fs::read_dir(folder).with_context(|| shown(folder))? {
            let path = entry?.path();
            if path.extension().is_some_and(|ending| ending == "jsonl")
                && path != path_of(folder, own_seed)
            {
                let read = || Journal::parse(&fs::read_to_string(&path)?, plan);
                let journal = read().with_context(|| shown(&path))?;
                let is_own = journal.as_ref().is_some_and(|it| it.seed == own_seed);
                ensure!(
                    !is_own,
                    "{}: it has this run's seed, and so the same rounds: give another --seed",
                    shown(&path)
                );
                journals.extend(journal);
            }
        }
        journals.sort_by_key(|journal| (journal.seed, std::cmp::Reverse(journal.trials.len())));
        journals.dedup_by_key(|journal| journal.seed);
        Ok(journals)
    }
}

fn path_of(folder: &Path, seed: u64) -> PathBuf {
    folder.join(format!("seed-{seed}.jsonl"))
}

impl JournalFile {
    /// Opens it or starts it, and gives what it holds.
    pub fn open(folder: &Path, plan: &SearchPlan, seed: u64) -> Result<(JournalFile, Journal)> {
        let path = path_of(folder, seed);
        let open = || {
            let mut file = File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path)?;
            file.try_lock()
                .context("another search is adding to it: give another --seed")?;
            let mut text = String::new();
            file.read_to_string(&mut text)?;
            let journal = Journal::parse(&text, plan)?;
            ensure!(
                journal.as_ref().is_none_or(|it| it.seed == seed),
                "it is of another seed than its name says"
            );
            // Windows does not let a file that is open for appending be cut.
            File::options()
                .write(true)
                .open(&path)?
                .set_len(whole_lines(&text).len() as u64)?;
            if journal.is_none() {
                let head = Head {
                    version: VERSION,
                    seed,
                    plan: stored(plan)?,
                };
                file.write_all(format!("{}\n", serde_json::to_string(&head)?).as_bytes())?;
            }
            Ok((
                file,
                journal.unwrap_or(Journal {
                    seed,
                    trials: Vec::new(),
                }),
            ))
        };
        let opened: Result<_> = open();
        let (file, journal) = opened.with_context(|| shown(&path))?;
        Ok((JournalFile { file, path }, journal))
    }

    pub fn add(&mut self, batch: &[Trial]) -> Result<()> {
        let line = format!("{}\n", serde_json::to_string(batch)?);
        self.file
            .write_all(line.as_bytes())
            .with_context(|| shown(&self.path))
    }
}
