//! Changes to a game's folder that happen all together, or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::game::GameFolder;
use super::list::PluginList;

enum Step {
    MakeFolder,
    /// As a new file, so that a running server keeps the old one.
    Put {
        content: Vec<u8>,
        is_program: bool,
    },
    /// In place, so that it keeps its owner, its permissions and its links.
    Edit(Vec<u8>),
    Remove,
    /// If it is empty by then.
    RemoveFolder,
}

pub struct InstallPlan<'a> {
    game: &'a GameFolder,
    /// With paths from the game's folder, and what was in each file before.
    steps: Vec<(String, Step, Option<Vec<u8>>)>,
    /// What the admin is told.
    notes: Vec<String>,
}

impl<'a> InstallPlan<'a> {
    pub fn new(game: &'a GameFolder) -> InstallPlan<'a> {
        InstallPlan {
            game,
            steps: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Makes the folders that a file needs.
    pub fn make_way(&mut self, path: &str) {
        for (end, _) in path.match_indices('/') {
            let folder = &path[..end];
            let is_planned = self.steps.iter().any(|(planned, ..)| planned == folder);
            if !is_planned && !self.game.path(folder).is_dir() {
                self.steps.push((folder.into(), Step::MakeFolder, None));
            }
        }
    }

    /// False if the file is so already.
    pub fn put(&mut self, path: &str, content: &[u8], is_program: bool) -> Result<bool> {
        let old = self.game.read(path)?;
        if old.as_deref() == Some(content) {
            return Ok(false);
        }
        self.make_way(path);
        let content = content.into();
        self.steps.push((
            path.into(),
            Step::Put {
                content,
                is_program,
            },
            old,
        ));
        Ok(true)
    }

    pub fn edit(&mut self, list: &PluginList) -> Result<()> {
        match self.game.read(&list.name)? {
            None => drop(self.put(&list.name, &list.bytes, false)?),
            Some(old) if old == list.bytes => {}
            old => self
                .steps
                .push((list.name.clone(), Step::Edit(list.bytes.clone()), old)),
        }
        Ok(())
    }

    /// Takes a file or a folder. False if there is none.
    pub fn remove(&mut self, path: &str) -> Result<bool> {
        let is_planned = self
            .steps
            .iter()
            .any(|step| step.0 == path && matches!(step.1, Step::Remove));
        if self.game.path(path).is_dir() {
            self.steps.push((path.into(), Step::RemoveFolder, None));
        } else if let Some(old) = self.game.read(path)?.filter(|_| !is_planned) {
            self.steps.push((path.into(), Step::Remove, Some(old)));
            return Ok(true);
        }
        Ok(false)
    }

    /// The files and folders that do not exist yet.
    pub fn creations(&self) -> impl Iterator<Item = String> {
        let creates = |step: &Step| matches!(step, Step::MakeFolder | Step::Put { .. });
        let steps = self
            .steps
            .iter()
            .filter(move |(_, step, old)| creates(step) && old.is_none());
        steps.map(|(path, ..)| path.clone())
    }

    /// Then prints the notes.
    pub fn carry_out(&self, is_dry_run: bool) -> Result<()> {
        for (done, (path, step, _)) in self.steps.iter().enumerate().filter(|_| !is_dry_run) {
            let path = self.game.path(path);
            if let Err(error) = self.take(&path, step) {
                let outcome = match self.undo(done, matches!(step, Step::Edit(_))) {
                    Ok(()) => "Nothing was changed".into(),
                    Err(error) => format!("Undoing the earlier steps failed too: {error:#}"),
                };
                let hint = match error.kind() {
                    io::ErrorKind::PermissionDenied if cfg!(windows) => {
                        " Stop the server, and check that the file is not read-only."
                    }
                    io::ErrorKind::PermissionDenied => {
                        " Run this as the owner of the server's files, and check that they are not read-only."
                    }
                    _ => "",
                };
                anyhow::bail!("cannot change {}: {error}.{hint} {outcome}", path.display());
            }
        }
        let mut out = io::stdout().lock();
        self.notes
            .iter()
            .try_for_each(|note| writeln!(out, "  {note}"))?;
        Ok(())
    }

    fn take(&self, path: &Path, step: &Step) -> io::Result<()> {
        match step {
            Step::MakeFolder => fs::create_dir(path).map(|()| self.hand_over(path, true)),
            Step::Put {
                content,
                is_program,
            } => {
                let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))
                    .map_err(|error| io::Error::from(error.kind()))?;
                file.as_file_mut().write_all(content)?;
                self.hand_over(file.path(), *is_program);
                file.persist(path).map(drop).map_err(|error| error.error)
            }
            Step::Edit(content) => {
                let mut file = OpenOptions::new().write(true).open(path)?;
                file.write_all(content)?;
                file.set_len(content.len() as u64)?;
                file.sync_all()
            }
            Step::Remove => fs::remove_file(path),
            Step::RemoveFolder => {
                let is_empty = fs::read_dir(path)?.next().is_none();
                if is_empty && !path.is_symlink() {
                    fs::remove_dir(path)
                } else {
                    Ok(())
                }
            }
        }
    }

    /// Takes back the first `done` steps, and the next too if it may be half done.
    fn undo(&self, done: usize, with_next: bool) -> Result<()> {
        for (name, step, old) in self.steps[..done + usize::from(with_next)].iter().rev() {
            let path = self.game.path(name);
            let opposite = match (step, old.clone()) {
                (_, Some(old)) if fs::read(&path).is_ok_and(|now| now == old) => continue,
                (Step::RemoveFolder, _) if path.is_dir() => continue,
                (Step::RemoveFolder, _) => Step::MakeFolder,
                (Step::MakeFolder, _) => Step::RemoveFolder,
                (Step::Edit(_), Some(old)) => Step::Edit(old),
                (_, Some(content)) => Step::Put {
                    is_program: content.starts_with(b"\x7fELF"),
                    content,
                },
                (_, None) => Step::Remove,
            };
            self.take(&path, &opposite)
                .with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    /// Gives a new file the game folder's owner and permissions, so that a server can use what root installed.
    #[cfg(unix)]
    fn hand_over(&self, path: &Path, is_searchable: bool) {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
        let Ok(model) = self.game.folder.metadata() else {
            return;
        };
        let mode = (model.mode() | 0o700) & if is_searchable { 0o775 } else { 0o664 };
        // Only root may give a file away, and some file systems have neither owners nor permissions.
        _ = chown(path, Some(model.uid()), Some(model.gid()));
        _ = fs::set_permissions(path, fs::Permissions::from_mode(mode));
    }

    #[cfg(not(unix))]
    fn hand_over(&self, _path: &Path, _is_searchable: bool) {}
}
