//! The files in `addons/racc`: finding them, reading them at the right times, and logging their faults.

pub mod config;
mod saving;
pub mod text;
pub mod toml_lines;
pub mod tuning;

use std::path::{Path, PathBuf};
use std::{fs, io};

use racc_base::limits::{InputLimit, stays_inside};
use racc_base::text::decode;
use racc_games::{Edition, WeaponTable};
use racc_mind::profile::{SkillLevels, SkillLevelsError};

use crate::bots::entry::AddedBy;
use crate::bots::name_list::BotNames;
use crate::settings::Setting;
use crate::settings::layers::Layer;
use crate::{Admin, ChatLines, Complaints, Refusal, ServerFacts, SettingSource, Settings};

/// More of one file's faults would bury the rest of the log.
const MOST_COMPLAINTS: usize = 20;

#[derive(Default)]
pub struct SettingsFiles {
    /// `None` where there are no files.
    home: Option<PathBuf>,
    /// While one is being played.
    map: Option<String>,
    /// `names.txt` and `chat.txt` as last read, so that their faults are told once.
    seen: [Option<Result<Vec<u8>, io::ErrorKind>>; 2],
}

impl SettingsFiles {
    pub fn of_map(&self) -> String {
        format!("maps/{}.cfg", self.map.as_deref().unwrap_or_default())
    }

    fn open(&self, name: &str) -> Option<File> {
        File::open(self.home.as_ref()?, name)
    }
}

/// A path under a folder, in whatever letter case it has there. Exact spellings come first.
/// A name that would lead out of the folder finds nothing.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    if !stays_inside(name) {
        return None;
    }
    name.split('/').try_fold(folder.to_owned(), |folder, part| {
        Some(folder.join(part))
            .filter(|path| path.exists())
            .or_else(|| {
                let entries = fs::read_dir(&folder).ok()?.flatten();
                let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part));
                alike.map(|entry| entry.path()).min()
            })
    })
}

/// Notepad adds `.txt`, and Explorer hides it.
fn find_saved(folder: &Path, name: &str) -> Option<PathBuf> {
    find(folder, name).or_else(|| find(folder, &format!("{name}.txt")))
}

struct File {
    path: PathBuf,
    /// Empty if there was an error.
    content: Vec<u8>,
    error: Option<io::Error>,
}

impl File {
    fn open(home: &Path, name: &str) -> Option<File> {
        let path = find_saved(home, name)?;
        let (content, error) = match InputLimit::SETTINGS.read(&path) {
            Ok(content) => (content, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        Some(File {
            path,
            content,
            error,
        })
    }

    fn faults(&self, complaints: &Complaints) -> Vec<String> {
        let path = self.path.display();
        let unread = self
            .error
            .iter()
            .map(|error| format!("cannot read {path}: {error}"));
        let lines = complaints
            .iter()
            .map(|(line, refusal)| format!("{path}, line {line}: {refusal}"));
        unread.chain(lines).collect()
    }

    /// Returns the number of faults.
    fn report(&self, complaints: &Complaints) -> usize {
        let (path, faults) = (self.path.display(), self.faults(complaints));
        for fault in faults.iter().take(MOST_COMPLAINTS) {
            log::warn!("{fault}");
        }
        if let Some(more @ 1..) = faults.len().checked_sub(MOST_COMPLAINTS) {
            log::warn!("{path} has {more} more bad lines");
        }
        faults.len()
    }
}

/// What a server would make of its files.
pub struct FileCheck {
    /// By `racc.cfg` alone.
    pub settings: Settings,
    /// Where the quota comes from, in a sentence, and how many bots `racc.cfg` adds.
    pub quota: String,
    pub bots: usize,
    /// Each names its file and its line.
    pub faults: Vec<String>,
}

/// Reads every file in `addons/racc`, and each map's, with no server.
pub fn review(home: &Path) -> FileCheck {
    let (mut admin, facts) = (Admin::default(), ServerFacts::default());
    admin.files.home = Some(home.into());
    let mut read = Vec::from(admin.read_lists());
    read.push(admin.read_commands("racc.cfg", SettingSource::Main, &facts));
    read.push(File::open(home, "levels.toml").map(|file| {
        let (_, complaints) = amended_levels(&decode(&file.content));
        (file, complaints)
    }));
    read.push(File::open(home, "weapons.toml").map(|file| {
        let (_, complaints) = amended_weapons(&file, Edition::Anniversary, &[]);
        (file, complaints)
    }));
    let (settings, bots) = (admin.settings.clone(), admin.bot_list.entries().len());
    let quota = Setting::find("quota").map(|it| admin.provenance(it));
    let maps = find(home, "maps").and_then(|folder| fs::read_dir(folder).ok());
    let mut maps: Vec<_> = maps
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.file_name())
        .collect();
    maps.sort();
    for name in maps.iter().map(|name| name.to_string_lossy()) {
        if name
            .to_lowercase()
            .trim_end_matches(".txt")
            .ends_with(".cfg")
        {
            read.push(admin.read_commands(&format!("maps/{name}"), SettingSource::Map, &facts));
            admin.end_map();
        }
    }
    let faults = (read.iter().flatten()).flat_map(|(file, complaints)| file.faults(complaints));
    FileCheck {
        settings,
        quota: quota.unwrap_or_default(),
        bots,
        faults: faults.collect(),
    }
}

/// The built-in levels, with whatever `levels.toml` changes.
pub fn read_levels(home: &Path) -> SkillLevels {
    let Some(file) = File::open(home, "levels.toml") else {
        return SkillLevels::default();
    };
    let (levels, complaints) = amended_levels(&decode(&file.content));
    file.report(&complaints);
    levels
}

/// The built-in weapons, with the server's `changes` and whatever `weapons.toml` changes.
pub fn read_weapons(home: &Path, edition: Edition, changes: &[String]) -> WeaponTable {
    let own = File::open(home, "weapons.toml").and_then(|file| {
        let (weapon_table, complaints) = amended_weapons(&file, edition, changes);
        file.report(&complaints);
        weapon_table
    });
    own.unwrap_or_else(|| WeaponTable::built_in(edition).changed(changes))
}

/// Half of a weapon's facts could be worse than none, so a file with a fault is left out whole.
fn amended_weapons(
    file: &File,
    edition: Edition,
    changes: &[String],
) -> (Option<WeaponTable>, Complaints) {
    match WeaponTable::with_file(&decode(&file.content), edition, changes) {
        Ok(weapon_table) => (Some(weapon_table), Vec::new()),
        Err(_) if file.error.is_some() => (None, Vec::new()),
        Err(error) => {
            let refusal = format!("{}; the built-in weapons are used", error.cause);
            (None, vec![(error.line, Refusal(refusal))])
        }
    }
}

pub(crate) fn amended_levels(text: &str) -> (SkillLevels, Complaints) {
    toml_lines::amended(SkillLevels::default(), text, |levels, file| {
        levels.amended(file).map_err(|error| match error {
            SkillLevelsError::Syntax { .. } => "it is neither `[level]` nor `key = value`".into(),
            error => error.to_string(),
        })
    })
}

impl Admin {
    /// Reads the files as the library loads. `ready` runs before anything is logged about
    /// `racc.cfg`, which says where and how much to log.
    pub fn load(&mut self, home: PathBuf, ready: impl FnOnce(&Admin)) {
        self.files.home = Some(home);
        let lists = self.read_lists();
        let main = self.read_commands("racc.cfg", SettingSource::Main, &ServerFacts::default());
        ready(self);
        report(lists.into_iter().chain([main]));
    }

    pub fn start_map(&mut self, map: &str, facts: &ServerFacts) {
        self.maps += 1;
        self.files.map = Some(map.into());
        self.reload_tunings();
        report(self.read_lists());
        report([self.read_commands(&self.files.of_map(), SettingSource::Map, facts)]);
    }

    pub fn end_map(&mut self) {
        self.files.map = None;
        self.bot_list.end_map();
        self.forget(Layer::Map, None);
    }

    /// Reads the files again, and returns the number of bad lines. A bot whose name they still hold
    /// stays on the server.
    pub(crate) fn reload(&mut self, facts: &ServerFacts) -> usize {
        let is_from_file = |added_by| matches!(added_by, AddedBy::Main | AddedBy::Map);
        let entries = &mut self.bot_list.entries;
        let old: Vec<_> = entries
            .extract_if(.., |it| is_from_file(it.added_by))
            .collect();
        self.bot_list.undo_map_file();
        self.forget(Layer::Main, None);
        self.forget(Layer::Map, None);
        self.files.seen = Default::default();
        let mut read = Vec::from(self.read_lists());
        read.push(self.read_commands("racc.cfg", SettingSource::Main, facts));
        if self.files.map.is_some() {
            read.push(self.read_commands(&self.files.of_map(), SettingSource::Map, facts));
        }
        for entry in &mut self.bot_list.entries {
            if let Some(same) = old.iter().find(|it| it.shown == entry.shown) {
                entry.id = same.id;
            }
        }
        report(read) + self.reload_tunings()
    }

    fn read_commands(
        &mut self,
        name: &str,
        source: fn(usize) -> SettingSource,
        facts: &ServerFacts,
    ) -> Reading {
        let file = self.files.open(name)?;
        let complaints = self.run_file(&file.content, source, facts);
        Some((file, complaints))
    }

    fn read_lists(&mut self) -> [Reading; 2] {
        let names = self.read_list(0, "names.txt", |admin, text| {
            BotNames::read(text, |file| admin.load_tuning(file))
        });
        let names = names.and_then(|(bot_names, reading)| {
            self.bot_list.bot_names = bot_names;
            // The quota starts again from the top of the new list.
            self.bot_list.former.clear();
            reading
        });
        let chat = self.read_list(1, "chat.txt", |_, text| ChatLines::read(text));
        let chat = chat.and_then(|(chat_lines, reading)| {
            self.chat_lines = chat_lines;
            reading
        });
        [names, chat]
    }

    /// `None` if the file is as it was. Without one, the list is the default.
    fn read_list<T: Default>(
        &mut self,
        index: usize,
        name: &str,
        read: fn(&mut Admin, &str) -> (T, Complaints),
    ) -> Option<(T, Reading)> {
        let file = self.files.open(name);
        let content = file
            .as_ref()
            .map_or(Ok(Vec::new()), |file| match &file.error {
                Some(error) => Err(error.kind()),
                None => Ok(file.content.clone()),
            });
        if self.files.seen[index].replace(content) == self.files.seen[index] {
            return None;
        }
        Some(file.map_or_else(Default::default, |file| {
            let (list, complaints) = read(self, &decode(&file.content));
            (list, Some((file, complaints)))
        }))
    }
}

/// `None` if there is no such file.
type Reading = Option<(File, Complaints)>;

/// Returns the number of bad lines.
fn report(readings: impl IntoIterator<Item = Reading>) -> usize {
    let readings = readings.into_iter().flatten();
    readings
        .map(|(file, complaints)| file.report(&complaints))
        .sum()
}
