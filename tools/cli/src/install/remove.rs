//! `racc uninstall`: takes back the line that loads RACC, and removes what installing made.
//!
//! Only RACC's own lines are touched, so what an admin has changed since then stays.

use std::io::{self, Write};
use std::{env, fs};

use anyhow::{Context, Result};
use racc_admin::server_files::liblist::LiblistEntry;
use racc_admin::server_files::{Binary, game as game_file, liblist};

use super::game::GameFolder;
use super::list::PluginList;
use super::metamod::{self, InstalledMetamod};
use super::plan::InstallPlan;
use super::record::{self, InstallRecord};
use super::{HOME, Server, Target};

#[derive(clap::Args)]
pub struct UninstallArgs {
    #[command(flatten)]
    server: Server,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(options: &UninstallArgs) -> Result<()> {
    let game = options.server.game()?;
    let mut record = InstallRecord::read(&game)?;
    let mut plan = InstallPlan::new(&game);
    proxy(&mut plan, &game, &Target::ALL)?;

    let loader = game
        .list()?
        .and_then(|list| list.entries().into_iter().find(metamod::is_metamod));
    let plugins = unlist(
        &mut plan,
        InstalledMetamod::new(&game, loader.as_ref()).plugins()?,
        &Target::ALL,
    )?;
    if !plugins.bytes.is_empty() {
        record.created.remove(&plugins.name);
    }
    // Windows does not let a running program remove itself.
    let tool = env::current_exe()
        .and_then(fs::canonicalize)
        .ok()
        .filter(|_| cfg!(windows));
    record
        .created
        .retain(|path| tool.is_none() || fs::canonicalize(game.path(path)).ok() != tool);

    if plan.remove(record::PATH)? {
        plan.note(format!("{HOME}: remove the files that were installed"));
    }
    // What is in a folder sorts after it.
    for path in record.created.iter().rev() {
        plan.remove(path)?;
    }

    plan.carry_out(options.dry_run)?;
    let (mut out, folder) = (io::stdout().lock(), game.folder.display());
    match (plan.is_empty(), options.dry_run) {
        (true, _) => writeln!(out, "RACC is not installed in {folder}.")?,
        (false, true) => writeln!(out, "RACC would be removed from {folder}.")?,
        (false, false) => writeln!(out, "RACC is removed from {folder}. Restart the server.")?,
    }
    if game.home().exists() && !options.dry_run {
        writeln!(
            out,
            "{HOME} is kept, with your settings and what the bots have learnt."
        )?;
    }
    Ok(())
}

/// Plans to take RACC out of Metamod's list, and returns what is left of that.
pub fn unlist(
    plan: &mut InstallPlan,
    mut plugins: PluginList,
    targets: &[Target],
) -> Result<PluginList> {
    let is_ours = |entry: &LiblistEntry| {
        entry.is_racc()
            && targets
                .iter()
                .any(|&target| metamod::applies(entry, target))
    };
    let ours: Vec<_> = plugins.entries().into_iter().filter(is_ours).collect();
    for entry in ours.iter().rev() {
        plan.note(format!("{}: remove line {}", plugins.name, entry.number));
        plugins.remove(entry);
    }
    if !ours.is_empty() {
        plan.edit(&plugins)?;
    }
    drop_backup(plan, &plugins)?;
    Ok(plugins)
}

fn drop_backup(plan: &mut InstallPlan, list: &PluginList) -> Result<()> {
    if !list.entries().iter().any(LiblistEntry::is_racc) && plan.remove(&list.backup_name())? {
        plan.note(format!("{}: remove it", list.backup_name()));
    }
    Ok(())
}

/// Plans to have the engine load the real game again, and to remove the proxy's file.
pub fn proxy(plan: &mut InstallPlan, game: &GameFolder, targets: &[Target]) -> Result<()> {
    let lists: Vec<_> = game
        .list_names()
        .iter()
        .map(|name| PluginList::read(game, name))
        .collect::<Result<_>>()?;
    // Xash copies our line from one list to the other, which then has no backup of its own.
    let mut backups = Vec::new();
    for list in &lists {
        backups.push(PluginList::read(game, &list.backup_name())?);
    }
    backups.retain(|backup| !backup.bytes.is_empty());
    for mut list in lists {
        backups.sort_by_key(|backup| backup.name != list.backup_name());
        for &target in targets {
            while let Some(ours) = list.games(target).into_iter().find(LiblistEntry::is_racc) {
                plan.note(format!("{}: restore line {}", list.name, ours.number));
                restore(game, &mut list, &ours, backups.first(), target)?;
            }
        }
        plan.edit(&list)?;
        drop_backup(plan, &list)?;
    }
    for path in targets.iter().map(|target| target.proxy()) {
        let is_racc = |file: Vec<u8>| Binary::parse(&file).is_ok_and(|binary| binary.is_racc());
        if game.read(&path)?.is_some_and(is_racc) && plan.remove(&path)? {
            plan.note(format!("{path}: remove it"));
        }
    }
    Ok(())
}

/// Replaces `ours` with what the backup has. An install by hand has none, and there the real game
/// is on another line, in a comment, or in its usual place.
fn restore(
    game: &GameFolder,
    list: &mut PluginList,
    ours: &LiblistEntry,
    backup: Option<&PluginList>,
    target: Target,
) -> Result<()> {
    let is_game = |entry: &LiblistEntry| entry.key == ours.key && !entry.is_racc();
    let before = backup.map(|backup| (backup, backup.games(target)));
    let comment = liblist::entries(&list.bytes).into_iter().filter(is_game);
    let comment = comment.min_by_key(|entry| entry.number.abs_diff(ours.number));
    match (before, comment) {
        _ if list.games(target).len() > 1 => list.remove(ours),
        (Some((_, lines)), _) if lines.is_empty() => list.remove(ours),
        (Some((backup, lines)), _) if is_game(&lines[0]) => {
            list.set_value(ours, &backup.bytes[lines[0].value_at.clone()]);
        }
        // The next round finds two lines, and removes ours.
        (_, Some(comment)) => drop(list.bytes.drain(comment.line.start..comment.key_at)),
        (_, None) => {
            let linux = [Target::LinuxI386, Target::LinuxAmd64, Target::LinuxArm64]
                .into_iter()
                .filter(|_| target.platform().is_linux());
            let mut found = linux
                .chain([target])
                .map(|target| game_file::usual(&game.folder, target.platform()));
            let path = found.find_map(Result::ok).with_context(|| {
                format!(
                    "{}: line {} loads RACC, and there is no backup or game library to go by. Name \
                     the game's own library on that line",
                    game.path(&list.name).display(),
                    ours.number
                )
            })?;
            let path = path
                .strip_prefix(&game.folder)
                .unwrap_or(&path)
                .to_string_lossy();
            list.set_value(
                ours,
                path.replace("_amd64.so", ".so")
                    .replace("_arm64.so", ".so")
                    .as_bytes(),
            );
        }
    }
    Ok(())
}
