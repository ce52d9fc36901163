//! Holds the one [`BotServer`], and passes it the engine's calls: start, maps, frames, commands and stop.
//!
//! Bots think under one lock, which is released before any call that can reach the game.

use parking_lot::Mutex;
use racc_admin::{Asker, BotEntry, Settings};
use racc_ffi::enginefuncs_t;
use racc_games::Slot;
use racc_server::diagnostics::frame_times::Stopwatch;
use racc_server::diagnostics::panics::{contain, record_panics, take_panic};
use racc_server::diagnostics::{drill, logging};
use racc_server::engine::Inbox;
use racc_server::{AtlasQuery, BotServer, FrameOrders};

use crate::api::{Handles, listeners};
use crate::edict::Edict;
use crate::fake_clients::typing;
use crate::hooks::plugins;
use crate::live::{LiveEngine, messages};
use crate::loading::library_path::hold_own;
use crate::loading::version_cvar;
use crate::{api, engine, fake_clients, inbox, slots};

struct Running {
    server: BotServer,
    engine: LiveEngine,
    handles: Handles,
    /// Windows takes a library from under its threads, if an engine unloads it without shutting the game down.
    _hold: Option<libloading::Library>,
}

static RUNNING: Mutex<Option<Running>> = Mutex::new(None);

/// `None` while stopped. Also if a plugin calls us back from inside one of the bots' traces.
fn with_running<R>(work: impl FnOnce(&mut Running) -> R) -> Option<R> {
    RUNNING.try_lock()?.as_mut().map(work)
}

pub fn with_server<R>(work: impl FnOnce(&mut BotServer, &LiveEngine) -> R) -> Option<R> {
    with_running(|running| work(&mut running.server, &running.engine))
}

/// `None` also until a map's mesh is ready.
pub fn with_atlas<R>(work: impl FnOnce(AtlasQuery, &mut Handles) -> R) -> Option<R> {
    with_running(|it| Some(work(it.server.atlas(&it.engine)?, &mut it.handles)))?
}

/// Whether this call comes from inside our own work.
pub fn is_busy() -> bool {
    RUNNING.is_locked()
}

/// Since the last frame the hooks have filled the inbox. The server turns that and the live world
/// into orders under the lock, and they are carried out without it.
pub fn frame() {
    let mut watch = Stopwatch::start();
    let think = |server: &mut BotServer, engine: &LiveEngine| {
        fake_clients::keep_up();
        server.think(engine)
    };
    if let Some(orders) = contain(|| with_server(think)).flatten() {
        engine::keeping_time(|| carry_out(&orders, &mut watch));
        contain(|| {
            let texts = with_server(|server, engine| server.orders_done(engine, orders));
            for (slot, text) in texts.unwrap_or_default() {
                messages::show(slot, &text);
            }
        });
        if listeners::any() {
            contain(|| {
                let notices = with_server(|server, engine| server.notices(engine));
                watch.exclude(|| listeners::tell(&notices.unwrap_or_default()));
            });
        }
    }
    recover();
    logging::flush(engine::print);
    with_server(|server, _| server.record_frame(&watch, engine::time()));
}

fn carry_out(orders: &FrameOrders, watch: &mut Stopwatch) {
    if let Some(entry) = &orders.newcomer {
        contain(|| join(entry, watch));
    }
    if !orders.commands.is_empty() {
        watch.exclude(|| contain(|| fake_clients::run(&orders.commands)));
    }
}

fn join(entry: &BotEntry, watch: &mut Stopwatch) {
    let created = watch.exclude(|| fake_clients::create(&entry.shown));
    let outcome = created.and_then(|slot| {
        with_server(|server, engine| server.bot_joined(engine, entry, slot));
        watch.exclude(|| fake_clients::connect(slot, entry))?;
        Ok(slot)
    });
    match outcome {
        Ok(slot) => {
            if let Some(shown) = Edict::player(slot).map(Edict::name)
                && shown != entry.shown
            {
                log::warn!("the engine shows {:?} as {shown:?}", entry.shown);
            }
        }
        Err(why) => {
            _ = with_server(|server, engine| server.bot_failed_to_join(engine, entry, &why))
        }
    }
}

/// Reads the settings. `None` if another copy is running.
pub fn start(role: &str) -> Option<Settings> {
    if version_cvar::is_claimed() {
        engine::print(version_cvar::LOADED_TWICE);
        return None;
    }
    record_panics();
    api::note_thread();
    logging::start();
    let engine = LiveEngine::default();
    let server = BotServer::start(&engine, role, engine::game_folder(), engine::check_slots);
    let settings = server.admin().settings.clone();
    *RUNNING.lock() = Some(Running {
        server,
        engine,
        handles: Handles::default(),
        _hold: cfg!(windows).then(hold_own).flatten(),
    });
    logging::settle(engine::print);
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
    with_server(|server, engine| engine.register_cvars(server.admin()));
}

/// Leaves nothing running, and every static as new: the system may keep the library in memory.
pub fn stop() {
    let Some(running) = RUNNING.try_lock().and_then(|mut running| running.take()) else {
        return;
    };
    fake_clients::kick_all();
    contain(|| running.server.stop(&running.engine));
    plugins::release();
    drill::cancel();
    slots::clear();
    *inbox::lock() = Inbox::EMPTY;
    if let Some(panic) = take_panic() {
        log::error!("a fault in RACC while it stopped: {}", panic.text);
    }
    version_cvar::release();
    logging::stop(engine::print);
}

pub fn map_loaded() {
    with_server(|server, engine| server.map_loaded(engine));
    slots::clear();
    return_free_memory();
}

/// Each map leaves holes of other sizes in the heap, and glibc keeps every page that was ever used.
fn return_free_memory() {
    // SAFETY: it only gives back pages that hold nothing.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// May come twice.
pub fn map_ended() {
    fake_clients::kick_unflagged();
    slots::clear();
    contain(|| with_server(|server, engine| server.map_ended(engine)));
    // Not sooner: the atlas has just read the last frame's deaths.
    inbox::lock().forget_map();
    // Now, so that a fault in this map's end does not cost the bots the next.
    recover();
    logging::flush(engine::print);
    with_running(|running| {
        running.handles = Handles::default();
        if let Some(workers) = running.server.awaited_workers() {
            workers.wait();
            logging::settle(engine::print);
        }
    });
}

/// Logs a panic, if there has been one, and takes the bots off the map if it was on this thread.
fn recover() {
    let Some(panic) = take_panic() else {
        return;
    };
    if !panic.reached_border {
        return log::error!("a fault in RACC's background work: {}", panic.text);
    }
    log::error!(
        "a fault in RACC: {}. The bots leave until the next map",
        panic.text
    );
    fake_clients::kick_all();
    contain(|| with_server(|server, engine| server.abandon_map(engine)));
    if let Some(panic) = take_panic() {
        log::error!("a fault in RACC while the bots left: {}", panic.text);
    }
}

/// True if the command was for us, and must be kept from the game.
pub fn client_command(slot: Slot) -> bool {
    if typing::count().is_some() {
        return false;
    }
    let (verb, line) = (engine::command_verb(), engine::command_line());
    typing::note_if_chat(slot, &verb, &line);
    with_server(|server, engine| server.client_command(engine, slot, &verb, &line)) == Some(true)
}

entries! {
    unsafe extern "C" fn console_command() {
        let line = engine::command_line();
        let run = || with_server(|server, engine| server.command(engine, &line, Asker::Console));
        if let Some(reply) = contain(run) {
            engine::print(reply.as_deref().unwrap_or("RACC is not running"));
        }
        recover();
        logging::flush(engine::print);
    }
}
