//! The folder and the archive that an admin unpacks in a game's folder.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::{root, run, target_folder};

/// What goes beside the library. The settings are a sample, so that an upgrade keeps the admin's own.
const FILES: [(&str, &str); 6] = [
    ("examples/racc.cfg", "racc.sample.cfg"),
    ("examples/levels.toml", "levels.sample.toml"),
    ("docs/install.md", "install.md"),
    ("docs/commands.md", "commands.md"),
    ("LICENSE-MIT", "LICENSE-MIT"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
];

pub fn dist(platform: Platform) -> Result<()> {
    let library = platform.build_library("racc")?;
    let dist = target_folder().join("dist");
    let top = dist.join(platform.name());
    let home = top.join("addons/racc");
    if top.exists() {
        fs::remove_dir_all(&top).with_context(|| format!("cannot clear {}", top.display()))?;
    }
    fs::create_dir_all(&home).with_context(|| format!("cannot make {}", home.display()))?;
    let files = FILES.map(|(source, name)| (root().join(source), name));
    for (source, name) in files
        .into_iter()
        .chain([(library, platform.library_name())])
    {
        fs::copy(&source, home.join(name))
            .with_context(|| format!("cannot copy {}", source.display()))?;
    }

    let archive = dist.join(format!(
        "racc-{}-{}.tar.gz",
        env!("CARGO_PKG_VERSION"),
        platform.name()
    ));
    run(Command::new("tar")
        .current_dir(&top)
        .arg("-czf")
        .arg(&archive)
        .arg("addons"))?;
    println!(
        "{}\n{}",
        home.join(platform.library_name()).display(),
        archive.display()
    );
    Ok(())
}
