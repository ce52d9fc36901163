//! `racc install`: copies RACC into a server, and changes the one line that loads it.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use racc_admin::server_files::liblist;

use super::amxx::InstalledAmxx;
use super::doctor::Finding;
use super::game::GameFolder;
use super::list::PluginList;
use super::metamod::{self, InstalledMetamod};
use super::package::Package;
use super::plan::InstallPlan;
use super::record::{self, InstallRecord};
use super::{HOME, Launch, Server, Target, doctor, remove};

#[derive(clap::Args)]
pub struct InstallArgs {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    launch: Launch,
    /// The library to install [default: the one that came with this tool]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(options: &InstallArgs) -> Result<()> {
    let game = options.server.game()?;
    let targets = game.targets(options.launch.platform)?;
    let package = Package::find(&game, &targets, options.library.as_deref())?;
    let mut record = InstallRecord::read(&game)?;
    let mut plan = InstallPlan::new(&game);
    let target = package.target;

    copy_files(&mut plan, &package)?;
    if let Some(amxx) = InstalledAmxx::find(&game, target)? {
        amxx.copy_module(&mut plan, &game, &package)?;
    }
    let list = game.list()?;
    list.iter().try_for_each(|list| list.check(&game))?;
    let lines = list.iter().flat_map(|list| list.games(target));
    let loader = lines.into_iter().find(metamod::is_metamod);
    let plugins = InstalledMetamod::new(&game, loader.as_ref()).plugins()?;
    // The line that loads RACC is changed when all that it needs is in place.
    let way = match list.filter(|_| loader.is_none() && !options.launch.metamod) {
        Some(list) => {
            remove::unlist(&mut plan, plugins, &[target])?;
            put_library(&mut plan, &target.proxy(), &package)?;
            change(&mut plan, &game, &list, with_proxy(&game, &list, target)?)?;
            "a proxy for the game library"
        }
        None => {
            plugins.check(&game)?;
            remove::proxy(&mut plan, &game, &[target])?;
            change(&mut plan, &game, &plugins, with_plugin(&plugins, target))?;
            "a Metamod plugin"
        }
    };
    let is_current = plan.is_empty();
    if !is_current {
        plan.make_way(record::PATH);
        record.created.extend(plan.creations());
        plan.put(record::PATH, &record.to_bytes()?, false)?;
    }

    plan.carry_out(options.dry_run)?;
    let state = match (is_current, options.dry_run) {
        (true, _) => "was already",
        (false, true) => "would be",
        (false, false) => "is",
    };
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "RACC {state} installed in {}, as {way} on {}.",
        game.folder.display(),
        target.platform()
    )?;
    if !options.dry_run {
        let mut can_play = true;
        for finding in doctor::examine(&game, target, options.launch.metamod)? {
            can_play &= !matches!(finding, Finding::Problem(_));
            if !matches!(finding, Finding::Fine(_)) {
                note!("{finding}\n");
            }
        }
        if can_play && !is_current {
            writeln!(
                out,
                "Restart the server, and bots join its deathmatch maps."
            )?;
        }
    }
    Ok(())
}

fn put_library(plan: &mut InstallPlan, path: &str, package: &Package) -> Result<()> {
    if plan.put(path, &package.library, true)? {
        plan.note(format!("{path}: copy the library"));
    }
    Ok(())
}

fn copy_files(plan: &mut InstallPlan, package: &Package) -> Result<()> {
    put_library(plan, &package.target.plugin(), package)?;
    let mut copied = false;
    for (name, content) in &package.files {
        copied |= plan.put(&format!("{HOME}/{name}"), content, name == "racc")?;
    }
    if copied {
        plan.note(format!(
            "{HOME}: copy the tool, the sample settings and the manual"
        ));
    }
    Ok(())
}

/// Plans an edit, and a backup unless there is one from before RACC was in the file.
fn change(
    plan: &mut InstallPlan,
    game: &GameFolder,
    old: &PluginList,
    (new, what): (PluginList, String),
) -> Result<()> {
    if new == *old {
        return Ok(());
    }
    let backup = old.backup_name();
    let is_kept =
        game.path(&backup).exists() && old.entries().iter().any(liblist::LiblistEntry::is_racc);
    if !is_kept && game.path(&old.name).exists() {
        plan.put(&backup, &old.bytes, false)?;
        plan.note(format!("{backup}: keep the file as it was"));
    }
    plan.note(format!("{}: {what}", old.name));
    plan.edit(&new)
}

/// The new file, and the change in words.
fn with_proxy(game: &GameFolder, old: &PluginList, target: Target) -> Result<(PluginList, String)> {
    // 64-bit Xash adds `_amd64` or `_arm64` itself.
    let value = if target.platform().is_linux() {
        "dlls/racc.so"
    } else {
        "dlls\\racc.dll"
    };
    let key = liblist::key(target.platform());
    let line = format!("{key} \"{value}\"");
    let mut new = old.clone();
    let what = match &old.games(target)[..] {
        [] if old.entries().is_empty() => bail!(
            "{}: it is empty, or not a game's list",
            game.path(&old.name).display()
        ),
        [] => {
            new.append(&line, target);
            format!("add the line {line}")
        }
        [only] if only.value == value.replace('\\', "/") => String::new(),
        [only] => {
            new.set_value(only, value.as_bytes());
            format!("change line {} to {line}", only.number)
        }
        [first, second, ..] => bail!(
            "{}: lines {} and {} both have {key}, and engines differ on which they take. Put // \
             before all but one",
            game.path(&old.name).display(),
            first.number,
            second.number
        ),
    };
    Ok((new, what))
}

/// As [`with_proxy`]. Other lines for RACC, such as one with a wrong path, are taken out.
fn with_plugin(old: &PluginList, target: Target) -> (PluginList, String) {
    let line = metamod::line(target);
    let listed = metamod::racc_lines(old, target);
    let is_right = |entry: &&liblist::LiblistEntry| {
        let words = String::from_utf8_lossy(&old.bytes[entry.line.clone()]);
        !metamod::is_hidden(entry) && words.split_whitespace().take(2).eq(line.split(' '))
    };
    let kept = listed.iter().find(is_right).map(|entry| entry.number);
    let (mut new, mut what) = (old.clone(), Vec::new());
    for entry in listed
        .iter()
        .rev()
        .filter(|entry| Some(entry.number) != kept)
    {
        new.remove(entry);
        what.push(format!("remove line {}", entry.number));
    }
    if kept.is_none() {
        new.append(&line, target);
        what.push(format!("add the line {line}"));
    }
    (new, what.join(", "))
}
