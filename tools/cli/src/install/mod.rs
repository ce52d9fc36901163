//! `racc install`, `racc uninstall` and `racc doctor`.
//!
//! The first two work out a [`plan::Plan`] from the server's files, and then carry out all of it or none.

mod add;
mod amxx;
mod doctor;
mod game;
mod list;
mod metamod;
mod no_bots;
mod package;
mod plan;
mod record;
mod remove;
mod steam;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use racc_admin::server_files::BinaryPlatform;

use game::GameFolder;

/// RACC's own folder, from the game's.
const HOME: &str = "addons/racc";

#[derive(clap::Subcommand)]
pub enum InstallCommand {
    /// Installs or upgrades the bots in a server
    Install(add::InstallArgs),
    /// Puts a server's files back as they were; settings and learnt data stay
    Uninstall(remove::UninstallArgs),
    /// Checks an install, and explains what is wrong with it
    Doctor(doctor::DoctorArgs),
}

pub fn run(command: &InstallCommand) -> Result<ExitCode> {
    let outcome = match command {
        InstallCommand::Install(options) => add::run(options).map(|()| ExitCode::SUCCESS),
        InstallCommand::Uninstall(options) => remove::run(options).map(|()| ExitCode::SUCCESS),
        InstallCommand::Doctor(options) => doctor::run(options),
    };
    match outcome {
        Err(error) if error.is::<game::Ambiguous>() => {
            note!("racc: {error}\n");
            Ok(ExitCode::from(2))
        }
        outcome => outcome,
    }
}

#[derive(clap::Args)]
struct Server {
    /// The server's folder, or the game's folder in it [default: the game that this tool is in, else Steam's Half-Life]
    #[arg(value_name = "SERVER_DIR")]
    folder: Option<PathBuf>,
    /// The game's folder, where the server has several: valve or gearbox, for instance
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
}

impl Server {
    fn game(&self) -> Result<GameFolder> {
        let name = self.game.as_deref();
        if let Some(folder) = &self.folder {
            return GameFolder::find(folder, name);
        }
        let tool = env::current_exe().unwrap_or_default();
        let around = tool
            .ancestors()
            .nth(3)
            .filter(|it| tool.starts_with(it.join(HOME)));
        match around
            .map(|folder| GameFolder {
                folder: folder.into(),
            })
            .filter(GameFolder::is_game)
        {
            Some(own) if name.is_none() => Ok(own),
            Some(own) => GameFolder::find(&own.folder.with_file_name(""), name),
            None => GameFolder::find(&steam::half_life()?, name),
        }
    }
}

/// How a server is started, where its files do not show it.
#[derive(clap::Args)]
struct Launch {
    /// The server's platform [default: that of its engine]
    #[arg(long)]
    platform: Option<Target>,
    /// Metamod is loaded by -dll on the server's command line, and not by liblist.gam
    #[arg(long)]
    metamod: bool,
}

/// A platform that RACC is built for.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    LinuxI386,
    WindowsI386,
    LinuxAmd64,
    LinuxArm64,
}

impl Target {
    const ALL: [Target; 4] = [
        Target::LinuxI386,
        Target::WindowsI386,
        Target::LinuxAmd64,
        Target::LinuxArm64,
    ];

    fn of(platform: BinaryPlatform) -> Option<Target> {
        Target::ALL
            .into_iter()
            .find(|target| target.platform() == platform)
    }

    fn platform(self) -> BinaryPlatform {
        match self {
            Target::LinuxI386 => BinaryPlatform::Linux32,
            Target::LinuxAmd64 => BinaryPlatform::Linux64,
            Target::LinuxArm64 => BinaryPlatform::LinuxArm64,
            Target::WindowsI386 => BinaryPlatform::Windows32,
        }
    }

    /// As in the name of its archive.
    fn name(self) -> String {
        let value = self.to_possible_value();
        value.map_or_else(String::new, |value| value.get_name().into())
    }

    fn library(self) -> String {
        format!("racc{}", self.platform().endings()[0])
    }

    fn plugin(self) -> String {
        format!("{HOME}/{}", self.library())
    }

    fn proxy(self) -> String {
        format!("dlls/{}", self.library())
    }
}
