//! The life of the library in a server: start, maps, frames, commands, faults and stop.
//!
//! Bots think under one lock, which is released before any call that can reach the game.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use racc_admin::{Admin, Asker, BotEntry, Drill, Reply, ServerFacts, SettingSource, Settings};
use racc_base::worker::Workers;
use racc_ffi::enginefuncs_t;
use racc_games::{Command, Slot, Unsupported};
use racc_server::socket::SocketServer;

use crate::border::{Panic, contain};
use crate::console::{LIVE_COMMANDS, LiveCommand};
use crate::cvars::Cvars;
use crate::edict::Edict;
use crate::frame_times::Stopwatch;
use crate::inbox::Inbox;
use crate::outbox::OutputPlace;
use crate::play::Play;
use crate::{
    VERSION, atlas_service, border, client_commands, clients, drill, engine, inbox, logging,
    outbox, outside, plugins, slots, version_cvar,
};

/// In the game's folder.
pub const HOME: &str = "addons/racc";
/// Seconds into a map. What the console is given before then is taken to come from `server.cfg`.
const SERVER_FILES_RUN_FOR: f64 = 0.5;

enum Phase {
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

struct Server {
    role: &'static str,
    game_folder: PathBuf,
    /// The engine has what bots need.
    capable: bool,
    /// The game's name, if it is not one that bots can play.
    unsupported: Option<&'static str>,
    admin: Admin,
    cvars: Cvars,
    phase: Phase,
    socket_server: SocketServer,
    commands: Vec<(Slot, Command)>,
    /// From the first map on.
    workers: Option<Arc<Workers>>,
}

static SERVER: Mutex<Option<Server>> = Mutex::new(None);

/// `None` while stopped. Also if a plugin calls us back from inside one of the bots' traces.
fn with_server<R>(work: impl FnOnce(&mut Server) -> R) -> Option<R> {
    SERVER.try_lock()?.as_mut().map(work)
}

/// Reads the settings. `None` if another copy is running.
pub fn start(role: &'static str) -> Option<Settings> {
    if version_cvar::is_claimed() {
        engine::print(version_cvar::LOADED_TWICE);
        return None;
    }
    border::record_panics();
    atlas_service::note_thread();
    logging::start();
    let mut server = Server {
        role,
        game_folder: engine::game_folder(),
        capable: false,
        unsupported: None,
        cvars: Cvars::default(),
        admin: Admin::new(LIVE_COMMANDS.iter().map(|it| it.usage).collect()),
        phase: Phase::Fresh,
        socket_server: SocketServer::default(),
        commands: Vec::new(),
        workers: None,
    };
    server.configure();
    server.capable = engine::check_slots();
    let settings = server.admin.settings.clone();
    *SERVER.lock() = Some(server);
    logging::settle();
    Some(settings)
}

/// Registers `racc`, and the settings' variables.
///
/// # Safety
/// `table` is an engine's, or Metamod's imitation of it.
pub unsafe fn add_command(table: *const enginefuncs_t) {
    // SAFETY: a slot that every table has, a static name, and a function of the agreed type.
    unsafe {
        if let Some(add) = (*table).pfnAddServerCommand {
            add(c"racc".as_ptr(), Some(console_command));
        }
    }
    with_server(|server| server.cvars = Cvars::register(&server.admin));
}

/// Leaves nothing running, and every static as new: the system may keep the library in memory.
pub fn stop() {
    let Some(server) = SERVER.try_lock().and_then(|mut server| server.take()) else {
        return;
    };
    kick_all();
    contain(|| drop(server));
    plugins::release();
    drill::cancel();
    slots::clear();
    outbox::clear();
    atlas_service::events::forget_map();
    *inbox::lock() = Inbox::EMPTY;
    if let Some(panic) = border::take_panic() {
        log::error!("a fault in RACC while it stopped: {}", panic.text);
    }
    version_cvar::release();
    logging::stop();
}

pub fn map_loaded() {
    // The last map's end may have been kept from us, and its bots are gone with it.
    with_server(|server| server.enter(Phase::Settling { at: engine::time() }));
    slots::clear();
}

/// May come twice.
pub fn map_ended() {
    clients::kick_ghosts();
    slots::clear();
    outbox::clear();
    inbox::lock().forget_map();
    contain(|| with_server(|server| server.enter(Phase::BetweenMaps)));
    atlas_service::events::forget_map();
    // Now, so that a fault in this map's end does not cost the bots the next.
    recover();
    logging::flush();
    with_server(|server| {
        if let Some(workers) = &server.workers
            && server.admin.settings.wait_for_mesh
        {
            workers.wait();
            logging::settle();
        }
    });
}

pub fn frame() {
    let mut watch = Stopwatch::start();
    if let Some((newcomer, commands)) = contain(|| with_server(Server::think)).flatten() {
        engine::keeping_time(|| {
            if let Some(member) = newcomer {
                contain(|| join(&member, &mut watch));
            }
            if !commands.is_empty() {
                watch.lend(|| contain(|| clients::run(&commands)));
            }
        });
        with_server(|server| server.commands = commands);
        contain(|| outbox::flush(engine::time()));
    }
    recover();
    logging::flush();
    with_play(|play, _| play.frame_times.record(&watch, engine::time()));
}

fn join(member: &BotEntry, watch: &mut Stopwatch) {
    let created = watch.lend(|| clients::create(&member.shown));
    let outcome = created.and_then(|slot| {
        with_play(|play, admin| {
            play.bots
                .seat(member, slot, admin.settings.seed, &mut play.level)
        });
        watch.lend(|| clients::connect(slot, member))?;
        Ok(slot)
    });
    match outcome {
        Ok(slot) => {
            if let Some(shown) = Edict::player(slot).map(Edict::name)
                && shown != member.shown
            {
                log::warn!("the engine shows {:?} as {shown:?}", member.shown);
            }
        }
        Err(why) => {
            with_play(|play, admin| {
                play.bots
                    .turn_away(member, &why, &mut admin.roster, &mut play.level)
            });
        }
    }
}

pub fn with_play<R>(work: impl FnOnce(&mut Play, &mut Admin) -> R) -> Option<R> {
    with_server(|server| match &mut server.phase {
        Phase::Playing(play) => Some(work(play, &mut server.admin)),
        _ => None,
    })?
}

/// Whether this call comes from inside our own work.
pub fn is_busy() -> bool {
    SERVER.is_locked()
}

fn kick_all() {
    slots::taken().for_each(|(slot, _)| clients::kick(slot));
}

/// After a panic nothing that the bots believe can be trusted, so they sit the map out.
fn recover() {
    let Some(Panic {
        text,
        reached_border,
    }) = border::take_panic()
    else {
        return;
    };
    if !reached_border {
        return log::error!("a fault in RACC's background work: {text}");
    }
    log::error!("a fault in RACC: {text}. The bots leave until the next map");
    kick_all();
    contain(|| {
        with_server(|server| {
            if let Phase::Playing(play) = &mut server.phase {
                play.level.abandon();
            }
            if !matches!(server.phase, Phase::Fresh | Phase::BetweenMaps) {
                server.enter(Phase::Resting(
                    "after a fault, bots stay out until the next map",
                ));
            }
        })
    });
    if let Some(panic) = border::take_panic() {
        log::error!("a fault in RACC while the bots left: {}", panic.text);
    }
}

/// True if the command was for us, and must be kept from the game.
pub fn client_command(slot: Slot) -> bool {
    if client_commands::count().is_some() {
        return false;
    }
    let (verb, line) = (engine::command_verb(), engine::command_line());
    client_commands::overhear_command(slot, &verb, &line);
    let taken = match verb.as_str() {
        "racc" => with_server(|server| {
            let is_public = line.split_whitespace().next() == Some("guide");
            let reply = match is_public || server.obeys(slot) {
                true => server.command(&line, Asker::Player(slot)),
                false => {
                    "RACC's commands are for the players whom the setting `admins` lists".into()
                }
            };
            outbox::tell(slot, OutputPlace::Console, &reply);
        }),
        "menuselect" => with_server(|server| server.choose(slot, &line)).flatten(),
        _ => None,
    };
    taken.is_some()
}

fn configure_log(settings: &Settings, game_folder: &Path) {
    let file = game_folder.join(HOME).join("racc.log");
    logging::configure(settings.log, settings.data.as_ref().map(|_| file));
}

entries! {
    unsafe extern "C" fn console_command() {
        let line = engine::command_line();
        if let Some(reply) = contain(|| with_server(|server| server.command(&line, Asker::Console))) {
            engine::print(reply.as_deref().unwrap_or("RACC is not running"));
        }
        recover();
        logging::flush();
    }
}

impl Server {
    fn configure(&mut self) {
        let (folder, banner) = (&self.game_folder, self.banner());
        self.admin.load(folder.join(HOME), |admin| {
            configure_log(&admin.settings, folder);
            log::info!("{banner}");
        });
        self.apply_settings();
        let name = self.game_folder.file_name().unwrap_or_default();
        self.refuse(Unsupported::by_folder(&name.to_string_lossy()));
    }

    fn refuse(&mut self, game: Option<&Unsupported>) {
        self.unsupported = game.inspect(|game| log::warn!("{game}")).map(|it| it.name);
    }

    fn is_loading(&self) -> bool {
        match &self.phase {
            Phase::Playing(play) => engine::time() - play.began <= SERVER_FILES_RUN_FOR,
            _ => true,
        }
    }

    fn poll_cvars(&mut self) {
        let source = if self.is_loading() {
            SettingSource::ServerFile
        } else {
            SettingSource::Cvar
        };
        if self.cvars.poll(&mut self.admin, source) {
            self.apply_settings();
        }
    }

    fn apply_settings(&mut self) {
        let settings = &self.admin.settings;
        configure_log(settings, &self.game_folder);
        self.cvars.publish(&self.admin);
        self.socket_server.configure(outside::socket(settings));
        if let Phase::Playing(play) = &mut self.phase {
            play.reconsider(settings, &self.game_folder);
        }
    }

    fn enter(&mut self, phase: Phase) {
        self.poll_cvars();
        if let Phase::Playing(_) = mem::replace(&mut self.phase, phase) {
            self.admin.end_map();
            self.apply_settings();
        }
    }

    fn think(&mut self) -> (Option<BotEntry>, Vec<(Slot, Command)>) {
        let now = engine::time();
        self.poll_cvars();
        clients::repeat_kicks(now);
        match self.phase {
            Phase::Fresh => self.phase = Phase::Settling { at: now },
            Phase::Settling { at } if now != at => self.phase = self.open_map(),
            _ => {}
        }
        let mut commands = mem::take(&mut self.commands);
        commands.clear();
        let newcomer = match &mut self.phase {
            Phase::Playing(play) => {
                self.socket_server
                    .listen(Some((&play.map, &mut play.level)));
                let newcomer = play.think(now, &mut self.admin, &mut commands);
                drill::strike(Drill::Frame);
                self.socket_server.tell(&mut play.level, &play.events);
                newcomer
            }
            _ => {
                self.socket_server.listen(None);
                None
            }
        };
        (newcomer, commands)
    }

    fn open_map(&mut self) -> Phase {
        if self.unsupported.is_none() {
            let has = |name: &_| inbox::lock().messages.id(name).is_some();
            self.refuse(Unsupported::by_messages(has));
        }
        let reason = if self.unsupported.is_some() {
            Unsupported::OBSTACLE
        } else if !self.capable {
            "this engine lacks functions that bots need"
        } else if !engine::is_deathmatch() {
            "bots play deathmatch only; set `deathmatch 1` and `maxplayers` above 1, and load a map"
        } else {
            let situation = ServerFacts {
                others: slots::other_names(),
                ..ServerFacts::default()
            };
            self.admin
                .start_map(&engine::map_name().to_string_lossy(), &situation);
            self.apply_settings();
            inbox::lock().take_teams();
            let workers = self.workers.get_or_insert_with(|| Workers::start().into());
            let play = Play::start(&self.admin, &self.game_folder, workers);
            return Phase::Playing(Box::new(play));
        };
        inbox::lock().forget_map();
        Phase::Resting(reason)
    }

    fn command(&mut self, line: &str, asker: Asker) -> String {
        self.poll_cvars();
        let situation = ServerFacts {
            source: match asker {
                Asker::Console => SettingSource::Console,
                Asker::Player(_) => SettingSource::Player,
            },
            ..self.situation()
        };
        let outcome = match (self.admin.run(line, &situation), &mut self.phase) {
            (Ok(Reply::Live(usage, words)), Phase::Playing(play)) => {
                let (admin, socket_server) = (&mut self.admin, &mut self.socket_server);
                LiveCommand {
                    play,
                    admin,
                    socket_server,
                    asker,
                }
                .run(usage, &words)
            }
            (outcome, _) => outcome,
        };
        self.apply_settings();
        match outcome {
            Ok(Reply::Say(text)) => text,
            Ok(Reply::Live(usage, _)) => {
                let obstacle = situation.obstacle.unwrap_or_default();
                format!("`racc {}` needs a running map: {obstacle}", usage.name)
            }
            Ok(Reply::Drill(place)) => drill::order(place),
            Err(refusal) => refusal.to_string(),
        }
    }

    fn obeys(&self, slot: Slot) -> bool {
        let is_listed = |player: Edict| self.admin.settings.lists(&player.auth_id());
        slots::host() == Some(slot) || slots::human(slot).is_some_and(is_listed)
    }

    /// A player has pressed a number. `None` if no menu of ours was before him.
    fn choose(&mut self, slot: Slot, key: &str) -> Option<()> {
        let Phase::Playing(play) = &mut self.phase else {
            return None;
        };
        let (page, census) = (play.menus.close(slot)?, *play.bots.census());
        let choices = page.choices(&self.admin, &census);
        let key = key.trim_matches(['"', ' ']).parse::<usize>().ok();
        let choice = key.and_then(|key| choices.get(key.checked_sub(1)?));
        if let Some(choice) = choice.filter(|_| self.obeys(slot)) {
            let replies = choice
                .commands
                .iter()
                .map(|line| self.command(line, Asker::Player(slot)));
            if let Some(reply) = replies.collect::<Vec<_>>().last() {
                outbox::tell(slot, OutputPlace::Chat, reply);
            }
            if let (Phase::Playing(play), Some(page)) = (&mut self.phase, choice.then) {
                play.bots.fill(&mut self.admin, true);
                play.menus.open(slot, page, &self.admin, &census);
            }
        }
        Some(())
    }

    fn banner(&self) -> String {
        format!(
            "RACC {}, loaded as {}",
            VERSION.to_string_lossy(),
            self.role
        )
    }

    fn situation(&self) -> ServerFacts {
        let mut situation = ServerFacts {
            is_loading: self.is_loading(),
            unsupported: self.unsupported,
            ..ServerFacts::default()
        };
        let state = if let Phase::Playing(play) = &self.phase {
            situation.seated = play.bots.playing().to_vec();
            situation.others = slots::other_names();
            let team = |&(id, slot): &_| Some((id, play.bots.team_balance.teams.of(slot)?.into()));
            situation.teams = situation.seated.iter().filter_map(team).collect();
            let census = play.bots.census();
            format!(
                "map {}: {}\n{} of our bots and {} other players in {} slots; {} events lost\n\
                 quota {}; of the others, {} play, {} watch and {} are human\n{}",
                play.map,
                play.level.status(),
                situation.seated.len(),
                situation.others.len(),
                engine::max_clients(),
                inbox::lock().lost,
                self.admin.settings.quota,
                census.players,
                census.watchers,
                census.humans,
                play.frame_times,
            )
        } else {
            let obstacle = match self.phase {
                Phase::Resting(reason) => reason,
                _ if self.unsupported.is_some() => Unsupported::OBSTACLE,
                Phase::Settling { .. } => "the map is loading",
                _ => "no map is ready; if none is loaded, `map NAME` starts one",
            };
            situation.obstacle = Some(obstacle);
            obstacle.into()
        };
        situation.status = format!("{}\n{state}", self.banner());
        situation
    }
}
