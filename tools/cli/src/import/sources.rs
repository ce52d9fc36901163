//! Where the old bots keep their files, and what each file is.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use racc_admin::find;
use racc_base::limits::InputLimit;
use racc_base::text::decode;

/// Seen from a game folder, from its `addons`, or from the bot's own folder.
const FOLDERS: [&str; 6] = [
    ".",
    "maps",
    "jk_botti",
    "HPB_bot",
    "addons/jk_botti",
    "addons/HPB_bot",
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ImportKind {
    Main,
    Map(String),
    Names,
    Chat,
    Logos,
}

impl ImportKind {
    fn of(path: &Path) -> Option<ImportKind> {
        let name = path.file_name()?.to_str()?.to_lowercase();
        let name = name.replace(".cfg.txt", ".cfg");
        let own = name
            .strip_prefix("jk_botti")
            .or(name.strip_prefix("hpb_bot"));
        Some(match own {
            Some(".cfg") => ImportKind::Main,
            Some("_names.txt") => ImportKind::Names,
            Some("_chat.txt") => ImportKind::Chat,
            _ if name.ends_with("jk_botti_logo.cfg") || name.ends_with("hpb_bot_logo.cfg") => {
                ImportKind::Logos
            }
            Some(rest) => ImportKind::Map(rest.strip_prefix('_')?.strip_suffix(".cfg")?.into()),
            None => ImportKind::Map(name.strip_suffix("_hpb_bot.cfg")?.into()),
        })
    }

    /// For a file that was named on the command line, and has been renamed.
    fn guess(path: &Path, content: &[u8]) -> Option<ImportKind> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let is_section = |line: &str| line.trim_start().starts_with("[bot_");
        if name.contains(".cfg") {
            Some(ImportKind::Main)
        } else if decode(content).to_lowercase().lines().any(is_section) {
            Some(ImportKind::Chat)
        } else {
            name.contains("name").then_some(ImportKind::Names)
        }
    }

    /// The file of ours that it becomes.
    pub fn target(&self) -> Option<String> {
        match self {
            ImportKind::Main => Some("racc.cfg".into()),
            ImportKind::Map(map) => Some(format!("maps/{map}.cfg")),
            ImportKind::Names => Some("names.txt".into()),
            ImportKind::Chat => Some("chat.txt".into()),
            ImportKind::Logos => None,
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ImportSource {
    pub kind: ImportKind,
    pub path: PathBuf,
}

/// At least one file, and no two that would become the same.
pub fn gather(paths: &[PathBuf]) -> Result<Vec<ImportSource>> {
    let mut sources = Vec::new();
    for path in paths {
        let shown = path.display();
        if path.is_dir() {
            let mut found = in_folder(path);
            if found.is_empty() {
                // It may be the server's folder, with the game's inside.
                found.extend(children(path).flat_map(|game| in_folder(&game)));
            }
            ensure!(
                !found.is_empty(),
                "{shown} holds no file of jk_botti or HPB_bot, such as \
                 addons/jk_botti/jk_botti.cfg or HPB_bot.cfg"
            );
            sources.extend(found);
        } else {
            let content = InputLimit::SETTINGS
                .read(path)
                .with_context(|| format!("cannot read {shown}"))?;
            let kind = ImportKind::of(path).or_else(|| ImportKind::guess(path, &content));
            let kind = kind.with_context(|| {
                format!("{shown} is neither settings (.cfg), nor names (NAME_names.txt), nor chat")
            })?;
            let path = path.clone();
            sources.push(ImportSource { kind, path });
        }
    }
    sources.sort();
    sources.dedup();
    for [one, other] in sources.array_windows() {
        if let Some(target) = one.kind.target().filter(|_| one.kind == other.kind) {
            bail!(
                "{} and {} would both become {target}: name the folder or the files of one bot",
                one.path.display(),
                other.path.display()
            );
        }
    }
    Ok(sources)
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn in_folder(folder: &Path) -> Vec<ImportSource> {
    let folders = FOLDERS.iter().filter_map(|name| find(folder, name));
    let files = folders.flat_map(|folder| children(&folder.components().collect::<PathBuf>()));
    let source = |path: PathBuf| {
        Some(ImportSource {
            kind: ImportKind::of(&path)?,
            path,
        })
    };
    files
        .filter(|path| path.is_file())
        .filter_map(source)
        .collect()
}

/// That of one of the old bot's files. With no sign of a game, it is the file's own folder.
pub fn game_folder(file: &Path) -> PathBuf {
    let file = path::absolute(file).unwrap_or_else(|_| file.into());
    let folder = file.parent().unwrap_or(&file);
    let is_named = |path: &Path, name: &str| {
        path.file_name()
            .is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    let inner = (folder.ancestors().take(2).find(|it| is_named(it, "addons")))
        .or(Some(folder).filter(|it| is_named(it, "maps")));
    inner.and_then(Path::parent).unwrap_or(folder).into()
}
