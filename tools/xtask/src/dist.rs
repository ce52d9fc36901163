//! The folder `addons/racc/` as an admin gets it: the library, the module, the tool, samples and documents.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::toolchain::{GLIBC, Toolchain};
use crate::training::optimised_library;
use crate::{archive, inspect, licences, root, run, target_folder};

/// Named in every build, so that cargo picks the same features each time and compiles nothing twice.
const PACKAGES: [&str; 4] = ["-pracc", "-pracc-amxx", "-pracc-game", "-pracc-cli"];
const FILES: [&str; 5] = [
    "README.md",
    "CHANGELOG.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "ffi/racc.h",
];
/// The endings of the files in `examples/` that RACC itself reads.
const SETTINGS: [&str; 3] = ["cfg", "toml", "txt"];

pub struct Libraries {
    pub plugin: PathBuf,
    pub game: PathBuf,
}

/// Returns copies, which later builds leave alone.
pub fn build_libraries(toolchain: &Toolchain, untrained: bool) -> Result<Libraries> {
    // Each keeps one core busy. The tool needs the plain build, trained or not.
    let (plain, trained) = thread::scope(|scope| {
        let plain = scope.spawn(|| run(toolchain.cargo("build").args(PACKAGES).arg("--lib")));
        let trained = (!untrained).then(|| optimised_library(toolchain));
        (plain.join().expect("it only runs cargo"), trained)
    });
    plain?;
    let plugin = trained.unwrap_or_else(|| Ok(toolchain.library("racc")))?;
    let keep = |built: PathBuf, name: &str| -> Result<PathBuf> {
        let kept = toolchain.built(&format!("{name}.image"));
        // A newer time would have the tool built again.
        if fs::read(&kept).ok() != Some(fs::read(&built)?) {
            copy(&built, &kept)?;
        }
        Ok(kept)
    };
    Ok(Libraries {
        plugin: keep(plugin, "racc")?,
        game: keep(toolchain.library("racc_game"), "racc_game")?,
    })
}

pub fn dist(platform: Platform, untrained: bool) -> Result<()> {
    let toolchain = Toolchain::for_shipping(platform)?;
    let libraries = build_libraries(&toolchain, untrained)?;
    run(toolchain
        .cargo("build")
        .args(PACKAGES)
        .args(["--bin", "racc"])
        .env("RACC_EMBED_PLUGIN", &libraries.plugin)
        .env("RACC_EMBED_FAKE_GAME", &libraries.game))?;

    let top = target_folder().join("dist").join(platform.name());
    let home = top.join("addons/racc");
    if top.exists() {
        fs::remove_dir_all(&top).with_context(|| format!("cannot clear {}", top.display()))?;
    }
    let (library, tool) = (
        home.join(platform.library_name()),
        home.join(platform.tool_name()),
    );
    copy(&libraries.plugin, &library)?;
    copy(&toolchain.built(platform.tool_name()), &tool)?;
    inspect::library(platform, &library, toolchain.is_portable())?;
    inspect::tool(platform, &tool, toolchain.is_portable())?;
    if let Some(name) = platform.module_name() {
        let module = home.join("amxmodx").join(name);
        copy(&toolchain.library("racc_amxx"), &module)?;
        inspect::module(platform, &module, toolchain.is_portable())?;
        copy(
            &root().join("amxx/racc.inc"),
            &home.join("amxmodx/racc.inc"),
        )?;
    }
    copy_texts(&home)?;
    fs::write(
        home.join("LICENSE-THIRD-PARTY"),
        licences::notices(platform)?,
    )?;

    archive::pack(platform, &top)?;
    println!("{}\n{}", library.display(), platform.archive().display());
    if !toolchain.is_portable() {
        eprintln!(
            "warning: this archive needs libgcc_s and a glibc as new as this machine's. For one \
             that needs only glibc {GLIBC}, run `pip install cargo-zigbuild` and build it again."
        );
    }
    Ok(())
}

fn copy_texts(home: &Path) -> Result<()> {
    for file in FILES {
        let name = file.rsplit('/').next().unwrap_or(file);
        copy(&root().join(file), &home.join(name))?;
    }
    for folder in ["docs", "examples"] {
        for file in files_in(&root().join(folder))? {
            let place = packed_name(&format!("{folder}/{file}"));
            copy(&root().join(folder).join(file), &home.join(place))?;
        }
    }
    Ok(())
}

/// Settings are packed as samples, so that unpacking a new version keeps the admin's own.
fn packed_name(path: &str) -> String {
    let name = path
        .strip_prefix("examples/")
        .filter(|name| !name.contains('/'));
    match name.and_then(|name| name.rsplit_once('.')) {
        Some((stem, ending)) if SETTINGS.contains(&ending) => format!("{stem}.sample.{ending}"),
        _ => path.into(),
    }
}

/// Sorted paths from `folder`, with `/` between their parts. Hidden files and caches are left out.
pub fn files_in(folder: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name == "__pycache__" {
            continue;
        }
        if entry.path().is_dir() {
            let inner = files_in(&entry.path())?;
            files.extend(inner.iter().map(|file| format!("{name}/{file}")));
        } else {
            files.push(name);
        }
    }
    files.sort();
    Ok(files)
}

fn copy(source: &Path, target: &Path) -> Result<()> {
    let copied = (target.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::copy(source, target));
    copied
        .map(drop)
        .with_context(|| format!("cannot copy {} to {}", source.display(), target.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_packed_under_names_that_racc_does_not_read() {
        assert_eq!(packed_name("examples/racc.cfg"), "racc.sample.cfg");
        assert_eq!(packed_name("examples/levels.toml"), "levels.sample.toml");
        for kept in [
            "examples/agent.py",
            "examples/soar/needs.txt",
            "docs/admin/install.md",
        ] {
            assert_eq!(packed_name(kept), kept);
        }
    }
}
