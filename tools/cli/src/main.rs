//! The `racc` tool. It exits with 0 on success, 1 on a bad file or a failed run, and 2 on bad usage.
#![forbid(unsafe_code)]
#![deny(
    clippy::print_stdout,
    clippy::print_stderr,
    reason = "they panic on a closed pipe"
)]

/// Writes to stderr, if that is still open.
macro_rules! note {
    ($($format:tt)*) => {
        _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!($($format)*))
    };
}

mod chart;
mod game_mode;
mod hints;
mod import;
mod install;
mod interruption;
mod r#match;
mod merge;
mod mesh;
mod offline_server;
mod plots;
mod query;
mod report;
mod rounds;
mod tune;

use std::io;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "racc", version, about)]
enum Command {
    #[command(flatten)]
    Server(install::InstallCommand),
    /// Converts the settings, names and chat of jk_botti or HPB_bot
    Import(import::ImportArgs),
    /// Plays a deathmatch between bots on a built-in server
    Match(r#match::MatchArgs),
    /// Searches for a stronger tuning, by playing variations against each other
    Tune(tune::TuneArgs),
    /// Works out the routes on maps, and lists what bots cannot reach
    Mesh(mesh::MeshArgs),
    /// Writes an HTML page on a map: its layout, and how it plays
    Report(report::ReportArgs),
    /// Asks about a map's areas, paths and spots, as mods can on a server
    Query(query::QueryArgs),
    /// Joins the atlases that servers have learnt of one map
    Merge(merge::MergeArgs),
    /// Draws what a bot sees and hears, and how each level moves the mouse
    Plots(plots::PlotArgs),
    #[command(hide = true)]
    PlayPair,
}

/// Ends the program as clap does for the mistakes that it finds itself.
fn bad_usage(message: impl std::fmt::Display) -> ! {
    clap::Error::raw(
        clap::error::ErrorKind::ValueValidation,
        format!("{message}\n"),
    )
    .exit()
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Import(options) => import::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Server(command) => install::run(&command),
        Command::Match(options) => r#match::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Tune(options) => tune::run(&options).map(|()| ExitCode::SUCCESS),
        Command::PlayPair => rounds::Pair::play_from_input().map(|()| ExitCode::SUCCESS),
        Command::Mesh(options) => mesh::run(&options),
        Command::Report(options) => report::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Query(options) => query::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Merge(options) => merge::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Plots(options) => plots::run(&options).map(|()| ExitCode::SUCCESS),
    };
    // A reader such as `head` may leave before the end.
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            note!("racc: {error:#}\n");
            ExitCode::FAILURE
        }
        Err(_) => ExitCode::SUCCESS,
        Ok(status) => status,
    }
}
