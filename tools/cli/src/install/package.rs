//! What there is to install: a library for the server's platform, and the files that came with it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use racc_admin::server_files::Binary;
use racc_harness::Library;

use super::game::GameFolder;
use super::{Target, amxx};

/// The rest of an archive, besides the samples. An unpacked one may be in use, and hold an admin's files.
const PACKED: [&str; 11] = [
    amxx::PACKED,
    "racc",
    "racc.exe",
    "racc.h",
    "README.md",
    "CHANGELOG.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "LICENSE-THIRD-PARTY",
    "docs",
    "examples",
];

pub struct Package {
    pub target: Target,
    pub library: Vec<u8>,
    /// By their paths in RACC's folder.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Package {
    /// The first that suits: the named file alone, else the archive that this tool came in, the
    /// library that it carries, or one that has been unpacked in the server.
    pub fn find(game: &GameFolder, targets: &[Target], named: Option<&Path>) -> Result<Package> {
        let needed = targets[0];
        if let Some(path) = named {
            let package = Package::read(path)?;
            ensure!(
                targets.contains(&package.target),
                "{}: it is for {}, and this server is for {}",
                path.display(),
                package.target.platform(),
                needed.platform()
            );
            return Ok(package);
        }
        let tool = env::current_exe().context("cannot tell where this program is")?;
        let beside = tool.with_file_name("");
        if let Some(mut package) = Package::in_folder(&beside, targets)? {
            let is_packed = |name: &str| PACKED.contains(&name) || name.contains(".sample.");
            package.files = files_in(&beside, &is_packed)?;
            return Ok(package);
        }
        if let Library::Image(image) = racc_libraries::plugin()
            && let Ok(package) = Package::new(image.into())
            && targets.contains(&package.target)
        {
            return Ok(package);
        }
        Package::in_folder(&game.home(), targets)?.with_context(|| {
            format!(
                "{}: this server is for {}, and there is no {} in {}. Use the archive for {}, or \
                 name the library with --library",
                game.folder.display(),
                needed.platform(),
                needed.library(),
                beside.display(),
                needed.name()
            )
        })
    }

    fn in_folder(folder: &Path, targets: &[Target]) -> Result<Option<Package>> {
        let place =
            |target: &Target| -> (Target, PathBuf) { (*target, folder.join(target.library())) };
        let Some((target, path)) = targets.iter().map(place).find(|(_, path)| path.is_file())
        else {
            return Ok(None);
        };
        let package = Package::read(&path)?;
        ensure!(
            package.target == target,
            "{}: it is for {}, though its name is that for {}",
            path.display(),
            package.target.platform(),
            target.platform()
        );
        Ok(Some(package))
    }

    fn read(path: &Path) -> Result<Package> {
        let name = || path.display().to_string();
        ensure!(
            fs::metadata(path).with_context(name)?.is_file(),
            "{}: it is not a file",
            name()
        );
        Package::new(fs::read(path).with_context(name)?).with_context(name)
    }

    fn new(library: Vec<u8>) -> Result<Package> {
        let binary = Binary::parse(&library)?;
        let (Some(target), true) = (Target::of(binary.platform), binary.is_racc()) else {
            bail!("it is not RACC's library");
        };
        Ok(Package {
            target,
            library,
            files: Vec::new(),
        })
    }
}

/// `is_wanted` judges the names in `folder` itself.
fn files_in(folder: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let entry = entry?;
        let Some(name) = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| is_wanted(name))
        else {
            continue;
        };
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            let inner = files_in(&path, &|_| true)?.into_iter();
            files.extend(inner.map(|(file, content)| (format!("{name}/{file}"), content)));
        } else if path.is_file() {
            files.push((
                name,
                fs::read(&path).with_context(|| path.display().to_string())?,
            ));
        }
    }
    files.sort();
    Ok(files)
}
