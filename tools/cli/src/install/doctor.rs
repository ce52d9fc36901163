//! `racc doctor`: follows the way by which the engine would load RACC, and says where it breaks.

use std::io::{self, Write};
use std::process::ExitCode;
use std::{fmt, fs};

use anyhow::Result;
use racc_admin::FileCheck;
use racc_admin::server_files::liblist::LiblistEntry;
use racc_admin::server_files::{Binary, game as game_file, liblist};

use super::amxx::InstalledAmxx;
use super::game::GameFolder;
use super::list::PluginList;
use super::metamod::{self, InstalledMetamod};
use super::record::InstallRecord;
use super::{HOME, Launch, Server, Target};

const REINSTALL: &str = "Run `racc install` to mend it";
/// As [`LiblistEntry::library`] gives them.
const OTHER_BOTS: [&str; 6] = ["jk", "hpb", "parabot", "rcbot", "yapb", "podbot"];
const LOGGED_ERRORS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct DoctorArgs {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    launch: Launch,
}

pub enum Finding {
    Fine(String),
    /// RACC loads all the same.
    Warning(String),
    Problem(String),
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (label, text) = match self {
            Finding::Fine(text) => ("ok", text),
            Finding::Warning(text) => ("warning", text),
            Finding::Problem(text) => ("problem", text),
        };
        write!(out, "{label}: {}", text.replace(char::is_control, " "))
    }
}

pub fn run(options: &DoctorArgs) -> Result<ExitCode> {
    let game = options.server.game()?;
    let target = game.targets(options.launch.platform)?[0];
    let mut out = io::stdout().lock();
    writeln!(out, "{}, on {}", game.folder.display(), target.platform())?;
    let mut findings = examine(&game, target, options.launch.metamod)?;
    findings.extend(logged_errors(&game));
    let mut status = ExitCode::SUCCESS;
    for finding in findings {
        if let Finding::Problem(_) = finding {
            note!("{finding}\n");
            status = ExitCode::FAILURE;
        } else {
            writeln!(out, "{finding}")?;
        }
    }
    Ok(status)
}

pub fn examine(game: &GameFolder, target: Target, is_metamod_named: bool) -> Result<Vec<Finding>> {
    let mut doctor = Doctor {
        game,
        target,
        review: racc_admin::review(&game.home()),
        findings: Vec::new(),
    };
    if let Some(name) = game.unsupported() {
        doctor.problem(format!(
            "{} is {name}, and RACC's bots play only Half-Life deathmatch",
            game.name()
        ));
    }
    doctor.loading(is_metamod_named)?;
    if let Some(amxx) = InstalledAmxx::find(game, target)? {
        doctor.findings.push(amxx.examine(game, target)?);
    }
    doctor.own_files();
    Ok(doctor.findings)
}

struct Doctor<'a> {
    game: &'a GameFolder,
    target: Target,
    review: FileCheck,
    findings: Vec<Finding>,
}

impl Doctor<'_> {
    fn fine(&mut self, text: String) {
        self.findings.push(Finding::Fine(text));
    }

    fn warn(&mut self, text: String) {
        self.findings.push(Finding::Warning(text));
    }

    fn problem(&mut self, text: String) {
        self.findings.push(Finding::Problem(text));
    }

    fn is_readable(&mut self, list: &PluginList) -> bool {
        list.check(self.game)
            .map_err(|error| self.problem(error.to_string()))
            .is_ok()
    }

    fn loading(&mut self, is_metamod_named: bool) -> Result<()> {
        let Some(list) = self.game.list()? else {
            self.warn(
                "there is no liblist.gam, so Metamod is taken to be loaded some other way".into(),
            );
            return self.under_metamod(None);
        };
        if !self.is_readable(&list) {
            return Ok(());
        }
        let (lines, key) = (
            list.games(self.target),
            liblist::key(self.target.platform()),
        );
        if let [first, second, ..] = &lines[..] {
            let places = [first, second].map(|entry| list.place(entry)).join(" and ");
            self.problem(format!(
                "{places} both have {key}. Put // before all but one"
            ));
        }
        let loader = lines.iter().find(|entry| metamod::is_metamod(entry));
        if let Some(loader) = loader {
            let path = self.engine_path(loader);
            match Binary::read(&self.game.path(&path), self.target.platform()) {
                Ok(_) => self.fine(format!("{} loads Metamod", list.place(loader))),
                Err(cause) => self.problem(format!(
                    "{} loads {path}: {cause}. Install Metamod there",
                    list.place(loader)
                )),
            }
        }
        if loader.is_some() || is_metamod_named {
            return self.under_metamod(loader);
        }

        let plugins = InstalledMetamod::new(self.game, None).plugins()?;
        let listed = metamod::racc_lines(&plugins, self.target);
        let listed = listed.first().map(|entry| plugins.place(entry));
        match (lines.iter().find(|entry| entry.is_racc()), listed) {
            (Some(ours), listed) => {
                if let Some(listed) = listed {
                    self.twice(&list.place(ours), &listed, REINSTALL);
                }
                self.as_proxy(&list.place(ours), ours);
            }
            (None, Some(listed)) => self.problem(format!(
                "{listed} lists RACC, but {} does not load Metamod. {REINSTALL}, or add --metamod \
                 if the server's command line loads it",
                list.name
            )),
            (None, None) => {
                let was_installed = self.game.path(&list.backup_name()).exists();
                let guess = if was_installed {
                    " any more, as happens when Steam updates a server"
                } else {
                    ""
                };
                self.problem(format!(
                    "{} has no {key} line that loads RACC or Metamod{guess}. {REINSTALL}",
                    list.name
                ));
                if self.game.path(metamod::PLUGINS).exists() {
                    self.warn(format!(
                        "there is a {}: add --metamod if the server's command line loads Metamod",
                        metamod::PLUGINS
                    ));
                }
            }
        }
        Ok(())
    }

    fn twice(&mut self, proxy: &str, plugin: &str, advice: &str) {
        self.problem(format!(
            "RACC is both the game library ({proxy}) and a Metamod plugin ({plugin}). {advice}"
        ));
    }

    /// The file that the engine opens for a line.
    fn engine_path(&self, entry: &LiblistEntry) -> String {
        let usual = format!(
            "{}{}",
            game_file::stem(&entry.value),
            self.target.platform().endings()[0]
        );
        let is_literal = !matches!(self.target, Target::LinuxAmd64 | Target::LinuxArm64)
            && !self.game.path(&usual).exists();
        if is_literal {
            entry.value.clone()
        } else {
            usual
        }
    }

    fn under_metamod(&mut self, loader: Option<&LiblistEntry>) -> Result<()> {
        let metamod = InstalledMetamod::new(self.game, loader);
        let plugins = metamod.plugins()?;
        if !self.is_readable(&plugins) {
            return Ok(());
        }
        let listed = metamod::racc_lines(&plugins, self.target);
        let proxy = metamod
            .setting("gamedll")?
            .filter(|(_, entry)| entry.is_racc());
        match (&listed[..], proxy) {
            ([], Some((place, entry))) => self.as_proxy(&place, &entry),
            ([first, ..], Some((place, _))) => {
                self.twice(
                    &place,
                    &plugins.place(first),
                    "Name the game's own library in the first",
                );
            }
            ([], None) => self.unlisted(&plugins),
            ([only], None) => {
                let place = plugins.place(only);
                let line = &plugins.bytes[only.line.clone()];
                if metamod::is_hidden(only) {
                    self.problem(format!(
                        "{place}: Metamod skips a line that has a byte order mark. {REINSTALL}"
                    ));
                } else if line[..only.value_at.start - only.line.start].contains(&b'"') {
                    self.problem(format!(
                        "{place}: Metamod takes quotes for part of the path. {REINSTALL}"
                    ));
                } else {
                    self.library(&place, &only.value);
                }
            }
            ([first, second, ..], None) => {
                let places = [first, second]
                    .map(|entry| plugins.place(entry))
                    .join(" and ");
                self.problem(format!("{places} both list RACC. {REINSTALL}"));
            }
        }
        for entry in plugins.entries() {
            if metamod::applies(&entry, self.target)
                && OTHER_BOTS.contains(&entry.library().as_str())
            {
                let place = plugins.place(&entry);
                self.warn(format!("{place} loads {}, and two bots that both fill a server get in each other's way", entry.value));
            }
        }
        Ok(())
    }

    fn unlisted(&mut self, plugins: &PluginList) {
        let near_miss = liblist::entries(&plugins.bytes)
            .into_iter()
            .find(LiblistEntry::is_racc);
        let what = match near_miss {
            Some(entry) if entry.is_comment => {
                format!("{} has RACC commented out", plugins.place(&entry))
            }
            Some(entry) => format!(
                "{} lists RACC for {:?}, and this server is for {}",
                plugins.place(&entry),
                entry.key,
                self.target.platform()
            ),
            None if self.game.path(&plugins.name).exists() => {
                format!("{} does not list RACC", plugins.name)
            }
            None => format!("there is no {}", plugins.name),
        };
        self.problem(format!("{what}. {REINSTALL}"));
    }

    /// Checks RACC's library at `path`, which the line at `place` loads.
    fn library(&mut self, place: &str, path: &str) {
        let whole = self.game.path(path);
        let fault = match Binary::read(&whole, self.target.platform()) {
            Ok(binary) if binary.is_racc() => None,
            Ok(_) => Some("it is not RACC".into()),
            Err(cause) => Some(cause.to_string()),
        };
        if let Some(fault) = fault {
            let archive = self.target.name();
            return self.problem(format!(
                "{place} loads {path}: {fault}. {REINSTALL}, from the archive for {archive}"
            ));
        }
        self.fine(format!("{place} loads RACC from {path}"));
        let home = self.target.plugin();
        if fs::read(self.game.path(&home))
            .is_ok_and(|library| fs::read(whole).ok() != Some(library))
        {
            self.warn(format!(
                "{path} is not the same version as {home}. {REINSTALL}"
            ));
        }
    }

    fn as_proxy(&mut self, place: &str, entry: &LiblistEntry) {
        self.library(place, &self.engine_path(entry));
        let (folder, platform) = (&self.game.folder, self.target.platform());
        let named = game_file::named(folder, self.review.settings.gamedll.as_deref()).map(Ok);
        for path in named
            .into_iter()
            .chain([game_file::usual(folder, platform)])
        {
            let checked = path.and_then(|path| match game_file::check(&path, platform) {
                Ok(binary) => Ok((path, binary)),
                Err(cause) => Err(game_file::GameError::Unusable { path, cause }),
            });
            match checked {
                Err(error) => self.problem(format!("{error}. {}", game_file::ADVICE)),
                Ok((path, binary)) => {
                    let path = path.strip_prefix(folder).unwrap_or(&path).display();
                    self.fine(format!("the game library is {path}"));
                    if binary.needs_executable_stack {
                        self.warn(format!(
                            "{path} asks for an executable stack, which glibc refuses from 2.41 on. \
                             Clear its flag with `patchelf --clear-execstack {path}`"
                        ));
                    }
                    return;
                }
            }
        }
    }

    fn own_files(&mut self) {
        for fault in std::mem::take(&mut self.review.faults) {
            self.problem(fault);
        }
        for warning in super::no_bots::warnings(self.game, &self.review) {
            self.warn(warning);
        }
        if let Err(error) = InstallRecord::read(self.game) {
            self.warn(format!("{error:#}"));
        }
        let data = self.review.settings.data.as_ref();
        let Some(data) = data
            .filter(|_| self.game.home().is_dir())
            .map(|data| self.game.folder.join(data))
        else {
            return;
        };
        let nearest = data
            .ancestors()
            .find(|folder| folder.exists())
            .unwrap_or(&data);
        match tempfile::tempfile_in(nearest) {
            Ok(_) => self.fine(format!("bots keep what they learn in {}", data.display())),
            Err(error) => self.warn(format!(
                "cannot write in {} ({}), so bots forget what they learn. Name another folder with \
                 `set data FOLDER` in {HOME}/racc.cfg",
                nearest.display(),
                error.kind()
            )),
        }
    }
}

/// What went wrong since the server last started, which files alone may not show.
fn logged_errors(game: &GameFolder) -> Vec<Finding> {
    let name = format!("{HOME}/racc.log");
    let log = game.read(&name).ok().flatten().unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let last_run = log
        .lines()
        .rev()
        .take_while(|line| !line.contains(", loaded as "));
    let errors = last_run
        .filter(|line| line.contains("[ERROR]"))
        .take(LOGGED_ERRORS_SHOWN);
    errors
        .map(|line| Finding::Warning(format!("{name} says: {line}")))
        .collect()
}
