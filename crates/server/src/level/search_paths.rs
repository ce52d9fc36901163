//! The folders in which the engine might find a file. It takes milliseconds of the server's frame
//! to find that one is missing, so a worker looks first.

use std::fs;
use std::path::{Path, PathBuf};

const ARCHIVES: [&str; 3] = ["pak", "pk3", "pk3dir"];

/// The game's folder and all those beside it. `None` if the engine may have files elsewhere.
pub struct SearchPaths(Option<Vec<PathBuf>>);

impl SearchPaths {
    /// `known_file` is a file that the engine has found.
    pub fn list(game: &Path, known_file: &str) -> SearchPaths {
        let folders =
            Vec::from_iter(contents(game.parent().unwrap_or(game)).filter(|it| it.is_dir()));
        let is_archive = |path: PathBuf| {
            let extension = path.extension().unwrap_or_default();
            ARCHIVES.iter().any(|it| extension.eq_ignore_ascii_case(it))
        };
        let is_plain = folders.iter().any(|folder| holds(folder, known_file))
            && !folders.iter().flat_map(|it| contents(it)).any(is_archive);
        SearchPaths(is_plain.then_some(folders))
    }

    pub fn may_hold(&self, file: &str) -> bool {
        (self.0.as_ref()).is_none_or(|folders| folders.iter().any(|folder| holds(folder, file)))
    }
}

fn contents(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// In any case of letters, as the engines have it.
fn holds(folder: &Path, file: &str) -> bool {
    let (first, rest) = file.split_once(['/', '\\']).unwrap_or((file, ""));
    let is_it = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|it| it.eq_ignore_ascii_case(first))
    };
    contents(folder)
        .filter(is_it)
        .any(|path| rest.is_empty() || holds(&path, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(files: &[&str]) -> (tempfile::TempDir, SearchPaths) {
        let root = tempfile::tempdir().unwrap();
        for file in files {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        let search_paths = SearchPaths::list(&root.path().join("mod"), "maps/arena.bsp");
        (root, search_paths)
    }

    #[test]
    fn a_file_is_looked_for_beside_the_game_and_in_any_case() {
        let (_root, search_paths) = server(&["mod/maps/arena.bsp", "valve/sound/Doors/Creak.WAV"]);
        assert!(search_paths.may_hold("sound/doors/creak.wav"));
        assert!(!search_paths.may_hold("sound/doors/slam.wav"));
    }

    #[test]
    fn any_file_may_be_in_an_archive_or_where_the_map_is() {
        for files in [
            &["mod/maps/arena.bsp", "valve/PAK0.PAK"][..],
            &["mod/liblist.gam"],
        ] {
            assert!(
                server(files).1.may_hold("sound/doors/slam.wav"),
                "{files:?}"
            );
        }
    }
}
