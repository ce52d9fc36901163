//! A running server, as a test or a tool drives it: its life, its clock and its console.

mod entities;
mod players;

use std::cell::Cell;
use std::fmt::Display;
use std::path::PathBuf;
use std::{env, thread};

use racc_ffi::{DLL_FUNCTIONS, enginefuncs_t, globalvars_t};

use crate::engine::{FakeEngine, Folder};
use crate::{Error, Fault, LogEntry, Mode, Setup, border};

/// How much of the console a failing test shows.
const CONSOLE_LINES_SHOWN: usize = 20;

/// Entities are edict indices: 0 is the world, and the players follow.
///
/// Every method that runs a library panics if a real server would have died of what the library
/// did, unless it is called inside [`Server::attempt`].
pub struct Server {
    engine: Box<FakeEngine>,
    is_attempting: Cell<bool>,
}

impl Server {
    pub(crate) fn start(setup: Setup, old: Option<&Folder>) -> Result<Self, Error> {
        let (name, map) = setup.maps[0].load()?;
        let folder = Folder::new(&setup, old)?;
        let server = Self {
            engine: Box::new(FakeEngine::new(setup, folder, map.clone())),
            is_attempting: Cell::new(false),
        };
        let boot = |engine: &FakeEngine| {
            engine.load_game()?;
            engine.run_commands();
            for (name, value) in &engine.setup.cvars {
                if !engine.cvars.set(name, value) {
                    engine.fault(format!("there is no cvar named {name}"));
                }
            }
            engine
                .setup
                .commands
                .iter()
                .for_each(|line| engine.console.queue(line));
            engine.run_commands();
            engine.start_map(&name, map);
            Ok::<_, Error>(())
        };
        server.attempt(|| server.enter(boot))??;
        Ok(server)
    }

    /// Lets the libraries call the engine during `work`.
    fn enter<R>(&self, work: impl FnOnce(&FakeEngine) -> R) -> R {
        self.engine.reset_time();
        let result = border::enter(&self.engine, || work(&self.engine));
        if !self.is_attempting.get()
            && let Some(fault) = self.engine.fault.take()
        {
            panic!("a real server would have died: {fault}");
        }
        result
    }

    /// Gives the first fault during `work` as an error, in place of a panic.
    pub fn attempt<R>(&self, work: impl FnOnce() -> R) -> Result<R, Fault> {
        let was_attempting = self.is_attempting.replace(true);
        let result = work();
        self.is_attempting.set(was_attempting);
        self.engine.fault.take().map_or(Ok(result), Err)
    }

    /// Shuts the server down and unloads its libraries, as dropping it does.
    pub fn stop(self) -> Result<(), Fault> {
        self.attempt(|| self.enter(FakeEngine::shut_down))
    }

    /// Shuts down, and starts afresh with what the plugin has left in `addons`.
    pub fn restart(self) -> Result<Self, Error> {
        self.attempt(|| self.enter(FakeEngine::shut_down))?;
        Self::start(self.engine.setup.clone(), Some(&self.engine.folder))
    }

    /// Attaches the plugin to the fake Metamod in the middle of a map.
    pub fn load_plugin(&self) -> Result<(), Error> {
        self.enter(FakeEngine::load_plugin)
    }

    /// Detaches the plugin and unloads it, even if it refuses. Returns whether it agreed.
    pub fn unload_plugin(&self) -> bool {
        self.enter(FakeEngine::unload_plugin)
    }

    pub fn seed(&self) -> u64 {
        self.engine.setup.seed
    }

    /// The server's own temporary game folder.
    pub fn game_dir(&self) -> PathBuf {
        self.engine.folder.path()
    }

    pub fn map_name(&self) -> String {
        self.engine.map_name()
    }

    /// The map's time, at which the next frame will start.
    pub fn time(&self) -> f64 {
        self.engine.clock.now.get()
    }

    /// The seconds of play on all maps so far.
    pub fn uptime(&self) -> f64 {
        self.engine.clock.uptime.get()
    }

    pub fn frame(&self) {
        self.frame_with(|| {});
    }

    /// Makes the next frame last this long, as when the machine has been busy elsewhere.
    pub fn hitch(&self, seconds: f64) {
        self.engine.clock.hitch.set(Some(seconds));
    }

    /// Moves the map's clock on, as if the map had been running for that much longer.
    pub fn age(&self, seconds: f64) {
        self.engine.clock.now.update(|now| now + seconds);
    }

    /// Runs a frame, with `script` where a plugin's StartFrame would be: before anything but the
    /// humans has moved.
    pub fn frame_with(&self, script: impl FnOnce()) {
        self.enter(|engine| engine.frame(script));
    }

    pub fn run(&self, seconds: f64) {
        self.run_until(seconds, || false);
    }

    /// Runs until `is_done` holds between two frames. False if the time ran out first.
    pub fn run_until(&self, seconds: f64, mut is_done: impl FnMut() -> bool) -> bool {
        // Rounding must not add a frame.
        let end = self.uptime() + seconds - 1e-6;
        while !is_done() {
            if self.uptime() >= end {
                return false;
            }
            self.frame();
        }
        true
    }

    /// Types a line into the console and runs it now. Returns what was printed meanwhile.
    pub fn command(&self, line: &str) -> String {
        let printed = self.engine.console.output.borrow().len();
        self.queue(line);
        self.enter(FakeEngine::run_commands);
        self.engine.console.output.borrow()[printed..].into()
    }

    /// Leaves a line for the start of the next frame, as `ServerCommand` does.
    pub fn queue(&self, line: &str) {
        self.engine.console.queue(line);
    }

    /// Drops the commands that are waiting, as an engine does when its buffer overflows.
    pub fn lose_queue(&self) {
        self.engine.console.lose_queue();
    }

    /// All that has been printed.
    pub fn console(&self) -> String {
        self.engine.console.output.borrow().clone()
    }

    /// All that has been printed since the console was last taken.
    pub fn take_console(&self) -> String {
        self.engine.console.output.take()
    }

    /// All that has been logged since the log was last taken.
    pub fn take_log(&self) -> Vec<LogEntry> {
        self.engine.log.take()
    }

    pub(crate) fn read_log<R>(&self, read: impl FnOnce(&[LogEntry]) -> R) -> R {
        read(&self.engine.log.borrow())
    }

    /// # Panics
    /// If there is no such cvar.
    pub fn cvar(&self, name: &str) -> String {
        self.engine
            .cvars
            .text(name)
            .unwrap_or_else(|| panic!("there is no cvar named {name}"))
    }

    /// # Panics
    /// If there is no such cvar.
    pub fn set_cvar(&self, name: &str, value: impl Display) {
        assert!(
            self.engine.cvars.set(name, &value.to_string()),
            "there is no cvar named {name}"
        );
    }

    /// A copy of the globals, as the last call into a library left them.
    pub fn globals(&self) -> globalvars_t {
        self.engine.globals.with(|globals| *globals)
    }

    /// For calls through the table that the engine gave to the library it loaded, with any hooks
    /// that a proxy has patched in.
    pub fn engine<R>(&self, work: impl FnOnce(*mut enginefuncs_t) -> R) -> R {
        self.enter(|engine| work(engine.game.services()))
    }

    /// For calls through the table that the game holds, which pass the plugin's hooks in any mode.
    pub fn as_game<R>(&self, work: impl FnOnce(*mut enginefuncs_t) -> R) -> R {
        self.enter(|engine| match engine.setup.mode {
            Mode::Metamod | Mode::MetamodLate => work(engine.metamod.relays()),
            Mode::Proxy | Mode::GameAlone => work(engine.game.services()),
        })
    }

    /// Like [`Server::as_game`], with leave to precache.
    pub fn while_loading<R>(&self, work: impl FnOnce(*mut enginefuncs_t) -> R) -> R {
        self.engine.as_if_loading(|| self.as_game(work))
    }

    /// For calls through the table that Metamod gives its plugins, which pass no hook.
    pub fn as_plugin<R>(&self, work: impl FnOnce(*mut enginefuncs_t) -> R) -> R {
        self.enter(|engine| work(engine.metamod.direct()))
    }

    /// For calls through the table that the engine was given in return.
    pub fn game<R>(&self, work: impl FnOnce(*mut DLL_FUNCTIONS) -> R) -> R {
        self.enter(|engine| work(engine.game.functions()))
    }

    /// The seed, and a command that runs the current test again with it.
    pub fn replay_advice(&self) -> String {
        let (seed, thread) = (self.seed(), thread::current());
        let package =
            env::var("CARGO_PKG_NAME").map_or("--workspace".into(), |name| format!("-p {name}"));
        let test = thread
            .name()
            .filter(|&name| name != "main")
            .map(|name| format!(" -- --exact {name}"));
        format!(
            "seed {seed}; replay with: RACC_SEED={seed} cargo test {package}{}",
            test.unwrap_or_default()
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if thread::panicking() {
            let console = self.console();
            let skipped = console.lines().count().saturating_sub(CONSOLE_LINES_SHOWN);
            console
                .lines()
                .skip(skipped)
                .for_each(|line| eprintln!("console: {line}"));
            eprintln!(
                "at {:.2} s on {}; {}",
                self.time(),
                self.map_name(),
                self.replay_advice()
            );
            self.is_attempting.set(true);
        }
        self.enter(FakeEngine::shut_down);
    }
}
