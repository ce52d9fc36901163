//! Metamod's side of a server: whether it is loaded, its settings, and its list of plugins.

use anyhow::Result;
use racc_admin::server_files::liblist::LiblistEntry;

use super::Target;
use super::game::GameFolder;
use super::list::PluginList;

const FOLDER: &str = "addons/metamod";
pub const PLUGINS: &str = "addons/metamod/plugins.ini";

/// Whether a `gamedll` line loads it.
pub fn is_metamod(entry: &LiblistEntry) -> bool {
    entry.value.to_ascii_lowercase().contains("metamod") && !entry.is_racc()
}

/// Whether a line of the plugins' list is read on a platform, by one Metamod or another.
pub fn applies(entry: &LiblistEntry, target: Target) -> bool {
    let words: &[&str] = match target {
        Target::LinuxI386 => &["linux", "lin32"],
        Target::LinuxAmd64 | Target::LinuxArm64 => &["linux", "lin64"],
        Target::WindowsI386 => &["win32", "mswin"],
    };
    words.contains(&entry.key.as_str())
}

/// The line that every Metamod takes.
pub fn line(target: Target) -> String {
    let system = if target.platform().is_linux() {
        "linux"
    } else {
        "win32"
    };
    format!("{system} {}", target.plugin())
}

/// The lines that list RACC for a platform.
pub fn racc_lines(plugins: &PluginList, target: Target) -> Vec<LiblistEntry> {
    let mut entries = plugins.entries();
    entries.retain(|entry| entry.is_racc() && applies(entry, target));
    entries
}

pub struct InstalledMetamod<'a> {
    game: &'a GameFolder,
    /// Where it looks for its files. Metamod-R looks beside itself and one folder up.
    folders: Vec<String>,
}

impl InstalledMetamod<'_> {
    /// `loader` is the line that loads it, if there is one.
    pub fn new<'a>(game: &'a GameFolder, loader: Option<&LiblistEntry>) -> InstalledMetamod<'a> {
        let up = |path: &String| Some(path.rsplit_once('/')?.0.to_owned());
        let path = loader.map(|entry| entry.value.trim_start_matches("./").to_owned());
        let mut folders: Vec<_> = std::iter::successors(path, up).skip(1).take(2).collect();
        folders.insert(0, FOLDER.into());
        InstalledMetamod { game, folders }
    }

    fn find(&self, name: &str) -> Option<String> {
        let mut paths = self.folders.iter().map(|folder| format!("{folder}/{name}"));
        paths.find(|path| self.game.path(path).exists())
    }

    /// A line of `config.ini`, with its place.
    pub fn setting(&self, key: &str) -> Result<Option<(String, LiblistEntry)>> {
        let Some(name) = self.find("config.ini") else {
            return Ok(None);
        };
        let config = PluginList::read(self.game, &name)?;
        let entry = config.entries().into_iter().rfind(|entry| entry.key == key);
        Ok(entry.map(|entry| (config.place(&entry), entry)))
    }

    /// Empty if there is no such file yet.
    pub fn plugins(&self) -> Result<PluginList> {
        let named = self.setting("plugins_file")?.map(|(_, entry)| entry.value);
        let choices = [named, self.find("plugins.ini"), Some("metamod.ini".into())];
        let found = choices
            .into_iter()
            .flatten()
            .find(|name| self.game.path(name).exists());
        PluginList::read(self.game, found.as_deref().unwrap_or(PLUGINS))
    }
}

/// Whether a byte order mark stands before the line, which Metamod takes for part of its first word.
pub fn is_hidden(entry: &LiblistEntry) -> bool {
    entry.number == 1 && entry.line.start > 0
}
