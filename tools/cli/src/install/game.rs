//! Finds the game's folder in a server, and the platform that the server runs on.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use racc_admin::server_files::{Binary, BinaryPlatform, game, liblist};

use super::list::PluginList;
use super::{HOME, Target, metamod};

const GOLDSRC: [&str; 7] = [
    "hlds_linux",
    "engine_i486.so",
    "engine_i686.so",
    "hl_linux",
    "hlds.exe",
    "swds.dll",
    "hl.exe",
];
const XASH: [&str; 6] = [
    "xash",
    "xash3d",
    "libxash.so",
    "xash.exe",
    "xash3d.exe",
    "xash.dll",
];

#[derive(Debug, thiserror::Error)]
#[error("{} has several games: choose one with --game {}", .server.display(), .names.join(" or --game "))]
pub struct Ambiguous {
    server: PathBuf,
    names: Vec<String>,
}

pub struct GameFolder {
    pub folder: PathBuf,
}

impl GameFolder {
    pub fn find(server: &Path, name: Option<&str>) -> Result<GameFolder> {
        let entries = fs::read_dir(server).with_context(|| server.display().to_string())?;
        // The proxy tells Opposing Force by its folder's name, which `.` hides.
        let whole = match server.file_name() {
            Some(_) => std::path::absolute(server)?.components().collect(),
            None => dunce::canonicalize(server)?,
        };
        let is_wanted = |game: &GameFolder| {
            game.is_game() && name.is_none_or(|name| game.name().eq_ignore_ascii_case(name))
        };
        let itself = GameFolder { folder: whole };
        if is_wanted(&itself) {
            return Ok(itself);
        }
        let inside = |entry: fs::DirEntry| GameFolder {
            folder: itself.folder.join(entry.file_name()),
        };
        let mut games: Vec<_> = entries.flatten().map(inside).filter(is_wanted).collect();
        // Every server has valve, and the usual download of HLDS has cstrike too.
        let preferences: [fn(&GameFolder) -> bool; 3] = [
            GameFolder::has_racc,
            |game| game.unsupported().is_none(),
            |game| game.has_line(metamod::is_metamod),
        ];
        for prefers in preferences {
            if games.iter().any(prefers) {
                games.retain(prefers);
            }
        }
        if games.len() > 1 {
            let mut names: Vec<_> = games.iter().map(GameFolder::name).collect();
            names.sort();
            bail!(Ambiguous {
                server: server.into(),
                names
            });
        }
        games.pop().with_context(|| match name {
            Some(name) => format!("{}: no liblist.gam here", server.join(name).display()),
            None => format!(
                "{}: no liblist.gam here or one folder down. Name the folder that holds valve",
                server.display()
            ),
        })
    }

    pub fn name(&self) -> String {
        self.folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    pub fn is_game(&self) -> bool {
        !self.list_names().is_empty() || self.path(metamod::PLUGINS).is_file()
    }

    fn has_line(&self, wanted: fn(&liblist::LiblistEntry) -> bool) -> bool {
        let mut entries = self
            .list()
            .into_iter()
            .flatten()
            .flat_map(|list| list.entries());
        entries.any(|entry| entry.key.starts_with("gamedll") && wanted(&entry))
    }

    fn has_racc(&self) -> bool {
        let has_library = |target: &Target| self.path(&target.plugin()).is_file();
        self.has_line(liblist::LiblistEntry::is_racc) || Target::ALL.iter().any(has_library)
    }

    /// The name of the game, if it is one that the bots cannot play.
    pub fn unsupported(&self) -> Option<&'static str> {
        racc_games::Unsupported::by_folder(&self.name()).map(|game| game.name)
    }

    /// Those of `liblist.gam` and `gameinfo.txt` that exist, in the letter case that they have.
    pub fn list_names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let present: Vec<_> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        let spelt = |name: &str| {
            let alike = present
                .iter()
                .filter(|present| present.eq_ignore_ascii_case(name));
            alike.max().cloned()
        };
        liblist::NAMES.into_iter().filter_map(spelt).collect()
    }

    /// The list that the engine goes by. Only Xash reads the second, unless the first is newer.
    pub fn list(&self) -> Result<Option<PluginList>> {
        let names = self.list_names();
        let time = |name: &str| {
            self.path(name)
                .metadata()
                .and_then(|file| file.modified())
                .ok()
        };
        let name = match &names[..] {
            [] => return Ok(None),
            [first, second] if self.engines(&GOLDSRC).is_empty() && time(first) <= time(second) => {
                second
            }
            [first, ..] => first,
        };
        PluginList::read(self, name).map(Some)
    }

    fn engines(&self, names: &[&str]) -> Vec<(PathBuf, BinaryPlatform)> {
        let paths = names.iter().map(|name| self.folder.with_file_name(name));
        let read = |path: PathBuf| {
            Some((
                path.clone(),
                Binary::parse(&fs::read(path).ok()?).ok()?.platform,
            ))
        };
        paths.filter_map(read).collect()
    }

    /// What the server may run on, the likeliest first: by its engine, else by the game's
    /// libraries, else by an earlier install. With no sign at all, it may be any.
    pub fn targets(&self, named: Option<Target>) -> Result<Vec<Target>> {
        let engines = [self.engines(&GOLDSRC), self.engines(&XASH)].concat();
        let mut targets = match (named, engines.first()) {
            (Some(target), _) => vec![target],
            (None, Some((path, platform))) => {
                let targets =
                    those(|target| engines.iter().any(|engine| engine.1 == target.platform()));
                ensure!(
                    !targets.is_empty(),
                    "{}: RACC is not built for {platform}",
                    path.display()
                );
                targets
            }
            (None, None) => {
                let has_game = |target: Target| {
                    let path = game::usual(&self.folder, target.platform());
                    path.is_ok_and(|path| Binary::read(&path, target.platform()).is_ok())
                };
                let has_racc = |target: Target| self.path(&target.plugin()).is_file();
                let signs = [those(has_game), those(has_racc)];
                let sign = signs.into_iter().find(|targets| !targets.is_empty());
                sign.unwrap_or(Target::ALL.into())
            }
        };
        targets.sort_by_key(|&target| {
            let is_installed = [target.plugin(), target.proxy()]
                .iter()
                .any(|path| self.path(path).is_file());
            (!is_installed, target.platform().is_linux() == cfg!(windows))
        });
        Ok(targets)
    }

    pub fn home(&self) -> PathBuf {
        self.path(HOME)
    }

    /// `None` if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path(path);
        // A device or a pipe may never end.
        ensure!(
            !path.exists() || path.is_file(),
            "{}: it is not a file",
            path.display()
        );
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read
                .map(Some)
                .with_context(|| format!("cannot read {}", path.display())),
        }
    }
}

fn those(wanted: impl Fn(Target) -> bool) -> Vec<Target> {
    Target::ALL
        .into_iter()
        .filter(|&target| wanted(target))
        .collect()
}
