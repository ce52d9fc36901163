//! The library's life in a server: its settings, and each map from its load to its end.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use racc_admin::{Admin, BotEntry, Drill, ServerFacts, SettingSource, Settings};
use racc_base::worker::Workers;
use racc_games::{Command, Slot, Unsupported};

use crate::HOME;
use crate::atlas_service::AtlasQuery;
use crate::bots::JoinError;
use crate::console::commands::LIVE_COMMANDS;
use crate::console::outbox::{Outbox, TextPiece};
use crate::diagnostics::frame_times::Stopwatch;
use crate::diagnostics::{drill, logging};
use crate::engine::Engine;
use crate::play::Play;
use crate::socket::SocketServer;

/// Seconds into a map. What the console is given before then is taken to come from `server.cfg`.
const SERVER_FILES_RUN_FOR: f64 = 0.5;

pub(crate) enum Phase {
    /// No map has been seen to load. If a frame comes, the library was loaded late.
    Fresh,
    BetweenMaps,
    /// The engine runs some frames at one time before the map is fit for players.
    Settling {
        at: f64,
    },
    Playing(Box<Play>),
    /// There are no bots on this map, for this reason.
    Resting(&'static str),
}

/// What a frame has decided that only a call to the game can do. The caller does it once it has
/// released the server's lock.
pub struct FrameOrders {
    pub newcomer: Option<BotEntry>,
    pub commands: Vec<(Slot, Command)>,
}

pub struct BotServer {
    /// The version, and how the library was loaded.
    pub(crate) banner: String,
    game_folder: PathBuf,
    /// The engine has what bots need.
    is_capable: bool,
    /// The game's name, if it is not one that bots can play.
    pub(crate) unsupported: Option<&'static str>,
    pub(crate) admin: Admin,
    pub(crate) phase: Phase,
    pub(crate) socket_server: SocketServer,
    pub(crate) outbox: Outbox,
    /// The memory of the last frame's.
    commands: Vec<(Slot, Command)>,
    /// From the first map on.
    workers: Option<Arc<Workers>>,
}

impl BotServer {
    /// Reads the settings. `is_capable` is asked once the log is open, so that it can say what is missing.
    pub fn start(
        engine: &dyn Engine,
        role: &str,
        game_folder: PathBuf,
        is_capable: fn() -> bool,
    ) -> BotServer {
        let banner = format!("RACC {}, loaded as {role}", env!("CARGO_PKG_VERSION"));
        let mut admin = Admin::new(LIVE_COMMANDS.iter().map(|it| it.usage).collect());
        admin.load(game_folder.join(HOME), |admin| {
            configure_log(&admin.settings, &game_folder);
            log::info!("{banner}");
        });
        let unsupported = Unsupported::by_folder(
            &game_folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
        );
        let mut server = BotServer {
            banner,
            game_folder,
            is_capable: false,
            unsupported: None,
            admin,
            phase: Phase::Fresh,
            socket_server: SocketServer::default(),
            outbox: Outbox::default(),
            commands: Vec::new(),
            workers: None,
        };
        server.apply_settings(engine);
        server.set_unsupported(unsupported);
        server.is_capable = is_capable();
        server
    }

    /// Saves what has been learnt, and waits for the workers.
    pub fn stop(mut self, engine: &dyn Engine) {
        if let Phase::Playing(play) = &mut self.phase {
            play.end(engine);
        }
    }

    pub fn admin(&self) -> &Admin {
        &self.admin
    }

    /// The last map's end may have been kept from us, and its bots are gone with it.
    pub fn map_loaded(&mut self, engine: &dyn Engine) {
        self.enter(engine, Phase::Settling { at: engine.time() });
    }

    /// May come twice.
    pub fn map_ended(&mut self, engine: &dyn Engine) {
        self.outbox = Outbox::default();
        self.enter(engine, Phase::BetweenMaps);
    }

    /// After a panic nothing that the bots believe can be trusted, so they sit the map out.
    pub fn abandon_map(&mut self, engine: &dyn Engine) {
        if let Phase::Playing(play) = &mut self.phase {
            play.level.abandon();
        }
        if !matches!(self.phase, Phase::Fresh | Phase::BetweenMaps) {
            self.enter(
                engine,
                Phase::Resting("after a fault, bots stay out until the next map"),
            );
        }
    }

    /// The workers, if the settings say to wait for them, so that a seed replays exactly.
    pub fn awaited_workers(&self) -> Option<&Workers> {
        self.workers
            .as_deref()
            .filter(|_| self.admin.settings.wait_for_mesh)
    }

    /// The first part of a frame.
    pub fn think(&mut self, engine: &dyn Engine) -> FrameOrders {
        let now = engine.time();
        self.poll_cvars(engine);
        match self.phase {
            Phase::Fresh => self.phase = Phase::Settling { at: now },
            Phase::Settling { at } if now != at => self.phase = self.open_map(engine),
            _ => {}
        }
        let mut orders = FrameOrders {
            newcomer: None,
            commands: mem::take(&mut self.commands),
        };
        orders.commands.clear();
        if let Phase::Playing(play) = &mut self.phase {
            self.socket_server
                .listen(Some((&play.map, &mut play.level)));
            play.think(now, engine, &mut self.admin, &mut self.outbox, &mut orders);
            drill::panic_if_ordered(Drill::Frame);
            self.socket_server.tell(&mut play.level, &play.events);
        } else {
            self.socket_server.listen(None);
        }
        orders
    }

    /// The engine has given the newcomer a slot. Call before the game hears of it.
    pub fn bot_joined(&mut self, engine: &dyn Engine, entry: &BotEntry, slot: Slot) {
        if let Phase::Playing(play) = &mut self.phase {
            let tuning = Arc::clone(self.admin.tuning_of(entry));
            play.bots.joined(
                entry,
                slot,
                entry.profile(tuning, self.admin.settings.seed),
                engine.time(),
                &mut play.level,
            );
        }
    }

    pub fn bot_failed_to_join(&mut self, engine: &dyn Engine, entry: &BotEntry, why: &JoinError) {
        if let Phase::Playing(play) = &mut self.phase {
            play.bots.failed_to_join(
                engine,
                entry,
                why,
                &mut self.admin.bot_list,
                &mut play.level,
            );
        }
    }

    /// Takes back the orders' memory, and returns the text that is due to be sent to players.
    pub fn orders_done(
        &mut self,
        engine: &dyn Engine,
        orders: FrameOrders,
    ) -> Vec<(Slot, TextPiece)> {
        self.commands = orders.commands;
        self.outbox.take_due(engine)
    }

    pub fn record_frame(&mut self, watch: &Stopwatch, now: f64) {
        if let Phase::Playing(play) = &mut self.phase {
            play.frame_times.record(watch, now);
        }
    }

    /// `None` until a map's mesh is ready.
    pub fn atlas<'a>(&'a mut self, engine: &'a dyn Engine) -> Option<AtlasQuery<'a>> {
        match &mut self.phase {
            Phase::Playing(play) => play.atlas_service.query(engine),
            _ => None,
        }
    }

    fn set_unsupported(&mut self, game: Option<&Unsupported>) {
        self.unsupported = game.inspect(|game| log::warn!("{game}")).map(|it| it.name);
    }

    pub(crate) fn is_loading(&self, engine: &dyn Engine) -> bool {
        match &self.phase {
            Phase::Playing(play) => engine.time() - play.began <= SERVER_FILES_RUN_FOR,
            _ => true,
        }
    }

    pub(crate) fn poll_cvars(&mut self, engine: &dyn Engine) {
        let source = if self.is_loading(engine) {
            SettingSource::ServerFile
        } else {
            SettingSource::Cvar
        };
        if engine.poll_cvars(&mut self.admin, source) {
            self.apply_settings(engine);
        }
    }

    pub(crate) fn apply_settings(&mut self, engine: &dyn Engine) {
        let settings = &self.admin.settings;
        configure_log(settings, &self.game_folder);
        engine.publish_cvars(&self.admin);
        self.socket_server.configure(settings.socket());
        if let Phase::Playing(play) = &mut self.phase {
            play.apply_settings(settings, &self.game_folder);
        }
    }

    fn enter(&mut self, engine: &dyn Engine, phase: Phase) {
        self.poll_cvars(engine);
        if let Phase::Playing(mut play) = mem::replace(&mut self.phase, phase) {
            self.admin.end_map();
            self.apply_settings(engine);
            play.end(engine);
        }
    }

    fn open_map(&mut self, engine: &dyn Engine) -> Phase {
        if self.unsupported.is_none() {
            let has = |name: &_| engine.inbox().messages.id(name).is_some();
            self.set_unsupported(Unsupported::by_messages(has));
        }
        let reason = if self.unsupported.is_some() {
            Unsupported::OBSTACLE
        } else if !self.is_capable {
            "this engine lacks functions that bots need"
        } else if !engine.is_deathmatch() {
            "bots play deathmatch only; set `deathmatch 1` and `maxplayers` above 1, and load a map"
        } else {
            let facts = ServerFacts {
                others: engine.other_names(),
                ..ServerFacts::default()
            };
            self.admin
                .start_map(&engine.map_name().to_string_lossy(), &facts);
            self.apply_settings(engine);
            engine.inbox().take_teams();
            let workers = self.workers.get_or_insert_with(|| Workers::start().into());
            let play = Play::start(engine, &self.admin, &self.game_folder, workers);
            return Phase::Playing(Box::new(play));
        };
        engine.inbox().forget_map();
        Phase::Resting(reason)
    }
}

fn configure_log(settings: &Settings, game_folder: &Path) {
    let file = game_folder.join(HOME).join("racc.log");
    logging::configure(settings.log, settings.data.as_ref().map(|_| file));
}
