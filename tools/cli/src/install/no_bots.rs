//! For `racc doctor`: why a server that loads RACC may have no bots, or not those that were meant.

use std::fs;
use std::path::{Path, PathBuf};

use racc_admin::{FileCheck, find, numbered, split};
use racc_base::limits::InputLimit;
use racc_base::text::decode;

use super::HOME;
use super::game::GameFolder;

/// Each file that RACC reads, with its sample as the archive has it.
#[rustfmt::skip]
const SAMPLES: [(&str, &str); 5] = [
    ("racc.cfg", include_str!("../../../../examples/racc.cfg")),
    ("names.txt", include_str!("../../../../examples/names.txt")),
    ("chat.txt", include_str!("../../../../examples/chat.txt")),
    ("levels.toml", include_str!("../../../../examples/levels.toml")),
    ("weapons.toml", include_str!("../../../../examples/weapons.toml")),
];
/// How far under `addons` a stray file is looked for.
const DEEPEST: usize = 3;

/// Each is a sentence.
pub fn warnings(game: &GameFolder, review: &FileCheck) -> Vec<String> {
    let server_file = find(&game.folder, "server.cfg").map_or(String::new(), |it| read(&it));
    let commands = numbered(&server_file).filter_map(|(_, line)| split(&line.to_lowercase()).ok());
    let commands = Vec::from_iter(commands);
    let mut all = Vec::from_iter(no_bots(review, &commands));
    all.extend(
        SAMPLES
            .iter()
            .filter_map(|it| edited_sample(game, it.0, it.1)),
    );
    let is_run = commands.iter().flatten().any(|it| it.ends_with("racc.cfg"));
    all.extend(stray_settings(game).iter().filter(|_| !is_run).map(|path| {
        format!(
            "{} is never read. Move it to {HOME}/racc.cfg",
            path.display()
        )
    }));
    all
}

fn read(path: &Path) -> String {
    decode(&InputLimit::SETTINGS.read(path).unwrap_or_default())
}

/// `commands` are those of `server.cfg`, in lower case.
fn no_bots(review: &FileCheck, commands: &[Vec<String>]) -> Option<String> {
    let (mut quota, mut source) = (review.settings.quota, review.quota.clone());
    let mut adds = review.bots > 0;
    for words in commands {
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            ["racc_quota", value] | ["racc", "quota", value] | ["racc", "set", "quota", value] => {
                quota = value.parse().unwrap_or(quota);
                source = format!("quota is {quota}, from server.cfg");
            }
            ["racc", "add" | "addbot", ..] => adds = true,
            _ => {}
        }
    }
    match quota {
        _ if adds => None,
        0 => Some(format!(
            "no bots join by themselves: {source}. Raise it, or type `racc add`"
        )),
        _ => (review.settings.wait_for_human)
            .then(|| "no bots join until a person does: wait_for_human is on".into()),
    }
}

fn edited_sample(game: &GameFolder, name: &str, original: &str) -> Option<String> {
    let sample = name.replace('.', ".sample.");
    let text = read(&find(&game.home(), &sample)?);
    let is_edited = (numbered(&text).map(|it| it.1)).ne(numbered(original).map(|it| it.1));
    (is_edited && find(&game.home(), name).is_none()).then(|| {
        format!("{HOME}/{sample} has been edited, but RACC reads only {name}. Copy it to that name")
    })
}

fn stray_settings(game: &GameFolder) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(game.folder.ancestors().take(2).map(Path::to_owned));
    let mut level = Vec::from_iter(find(&game.folder, "addons"));
    for _ in 0..DEEPEST {
        folders.extend_from_slice(&level);
        let entries = level.iter().flat_map(fs::read_dir).flatten().flatten();
        level = (entries.map(|it| it.path()).filter(|it| it.is_dir())).collect();
    }
    let home = fs::canonicalize(game.home()).ok();
    folders.retain(|folder| fs::canonicalize(folder).ok() != home);
    let found = |folder: &PathBuf| find(folder, "racc.cfg").or(find(folder, "racc.cfg.txt"));
    folders.iter().filter_map(found).collect()
}
