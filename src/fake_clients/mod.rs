//! Fake clients: how a bot joins, types and moves. The game runs, and re-enters our hooks, inside
//! these calls, so no lock may be held over them, and the bot may be gone after any of them.

pub mod typing;

use std::ffi::{CStr, CString};

use racc_admin::BotEntry;
use racc_ffi::{
    FL_CLIENT, FL_FAKECLIENT, IN_ATTACK, IN_ATTACK2, IN_BACK, IN_DUCK, IN_FORWARD, IN_JUMP,
    IN_MOVELEFT, IN_MOVERIGHT, IN_RELOAD, IN_USE, entvars_t,
};
use racc_games::{Command, Keys, Slot};
use racc_server::{JoinError, KICK_PATIENCE};

use crate::border::MainThread;
use crate::edict::Edict;
use crate::game::game;
use crate::{engine, game, slots};

/// Ladders go by these bits alone, and walking by the speeds alone, so both are sent.
const BUTTONS: [(Keys, i32); 10] = [
    (Keys::ATTACK, IN_ATTACK),
    (Keys::ATTACK2, IN_ATTACK2),
    (Keys::RELOAD, IN_RELOAD),
    (Keys::USE, IN_USE),
    (Keys::JUMP, IN_JUMP),
    (Keys::DUCK, IN_DUCK),
    (Keys::FORWARD, IN_FORWARD),
    (Keys::BACK, IN_BACK),
    (Keys::LEFT, IN_MOVELEFT),
    (Keys::RIGHT, IN_MOVERIGHT),
];

static LAST_KICK: MainThread<Option<f64>> = MainThread::new(None);
/// While the engine makes a client for us, the slots that were free, as a bit for each.
static CREATING_IN: MainThread<u32> = MainThread::new(0);

/// The engine tells other plugins of a bot before it tells us its slot.
pub fn is_being_created(slot: Slot) -> bool {
    CREATING_IN.get() & 1 << slot.index() != 0 && Edict::player(slot).is_some() && !lacks_flag(slot)
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// Takes a slot, and clears what its last player left, as the engine does for humans only.
pub fn create(name: &str) -> Result<Slot, JoinError> {
    let free = Slot::up_to(engine::max_clients()).filter(|&it| slots::confirmed(it).is_none());
    CREATING_IN.set(free.fold(0, |bits, slot| bits | 1 << slot.index()));
    // SAFETY: a C string goes in, and null or an edict comes out.
    let bot = unsafe { Edict::new(engine!(pfnCreateFakeClient(c_string(name).as_ptr()))) };
    CREATING_IN.set(0);
    let (bot, slot) = bot.zip(bot.and_then(Edict::slot)).ok_or(JoinError::Full)?;
    slots::claim(slot, true);
    // A reused player object would not send the bot its weapon list.
    if bot.read(|bot| !bot.pvPrivateData.is_null()) {
        // SAFETY: one of the engine's edicts, which has private data.
        unsafe { engine!(pfnFreeEntPrivateData(bot.raw())) };
    }
    bot.edit(|vars| {
        *vars = entvars_t {
            pContainingEntity: bot.raw(),
            netname: vars.netname,
            colormap: slot.0.into(),
            flags: FL_CLIENT | FL_FAKECLIENT,
            ..entvars_t::ZERO
        }
    });
    Ok(slot)
}

/// Introduces the new client to the game.
pub fn connect(slot: Slot, entry: &BotEntry) -> Result<(), JoinError> {
    let still_here = || slots::our_bot(slot).ok_or(JoinError::Kicked);
    let bot = still_here()?;
    if !(game::get().construct)(c"player", bot) {
        return Err(JoinError::NoPlayerClass);
    }
    let [top, bottom] = entry.appearance.colours.map(|hue| hue.to_string());
    for (key, value) in [
        (c"model", entry.appearance.model.as_str()),
        (c"topcolor", &top),
        (c"bottomcolor", &bottom),
        (c"cl_autowepswitch", "0"),
        (c"*bot", "1"),
    ] {
        set_info(slot, bot, key, &c_string(value));
    }

    let name = c_string(&bot.name());
    let mut refusal = [0u8; 128];
    // SAFETY: our bot's edict, two C strings, and a buffer of the agreed size.
    let accepted = unsafe {
        let (address, refusal) = (c"127.0.0.1".as_ptr(), refusal.as_mut_ptr().cast());
        game!(public.pfnClientConnect(bot.raw(), name.as_ptr(), address, refusal))
    };
    let bot = still_here()?;
    if accepted == 0 {
        let refusal = CStr::from_bytes_until_nul(&refusal).unwrap_or_default();
        return Err(JoinError::Refused(refusal.to_string_lossy().trim().into()));
    }
    // SAFETY: our bot's edict.
    unsafe { game!(public.pfnClientPutInServer(bot.raw())) };
    still_here()?;
    keep_flag(slot);
    Ok(())
}

/// In teamplay this changes the bot's team, at the end of the frame.
pub fn set_model(slot: Slot, model: &str) {
    if let Some(bot) = slots::our_bot(slot) {
        set_info(slot, bot, c"model", &c_string(model));
    }
}

fn set_info(slot: Slot, bot: Edict, key: &CStr, value: &CStr) {
    // SAFETY: our bot's edict and its own info string, and two C strings.
    unsafe {
        let info = engine!(pfnGetInfoKeyBuffer(bot.raw()));
        if !info.is_null() {
            engine!(pfnSetClientKeyValue(
                slot.0.into(),
                info,
                key.as_ptr(),
                value.as_ptr()
            ));
        }
    }
}

fn lacks_flag(slot: Slot) -> bool {
    Edict::player(slot).is_some_and(|bot| bot.read(|bot| bot.v.flags & FL_FAKECLIENT == 0))
}

/// Every spawn clears the flag that marks a bot.
fn keep_flag(slot: Slot) {
    if lacks_flag(slot)
        && let Some(bot) = slots::our_bot(slot)
    {
        bot.edit(|vars| vars.flags |= FL_FAKECLIENT);
    }
}

pub fn kick(slot: Slot) {
    if let Some(user_id) = slots::our_bot(slot).and_then(Edict::user_id) {
        engine::kick(user_id);
        slots::mark_kicked(slot);
        LAST_KICK.set(Some(engine::time()));
    }
}

pub fn kick_all() {
    slots::table().taken().for_each(|(slot, _)| kick(slot));
}

/// Each frame, before the bots think: mends what the game and the engine have undone or lost.
pub fn keep_up() {
    repeat_kicks(engine::time());
    let playing = slots::table()
        .taken()
        .filter(|(_, state)| state.ours && !state.is_kicked);
    playing.for_each(|(slot, _)| keep_flag(slot));
}

/// A kick is a console command, and an engine drops those that do not fit in its buffer.
fn repeat_kicks(now: f64) {
    if LAST_KICK.get().is_some_and(|at| now >= at + KICK_PATIENCE) {
        LAST_KICK.set(None);
        let overdue = slots::table().taken().filter(|(_, state)| state.is_kicked);
        overdue.for_each(|(slot, _)| kick(slot));
    }
}

/// As a map ends, Xash drops bots by their flag. One that another plugin has just respawned would
/// hold its slot for good.
pub fn kick_unflagged() {
    let unflagged = slots::table().taken().filter(|&(slot, _)| lacks_flag(slot));
    unflagged.for_each(|(slot, _)| kick(slot));
}

/// Runs a frame's commands.
pub fn run(commands: &[(Slot, Command)]) {
    // The bots have seen these turns of the view. One that comes of a move below is for next time.
    for &(slot, _) in commands {
        if Edict::player(slot).is_some_and(|bot| bot.read(|bot| bot.v.fixangle != 0))
            && let Some(bot) = slots::our_bot(slot)
        {
            bot.edit(|vars| vars.fixangle = 0);
        }
    }
    for (slot, command) in commands {
        if let Some(typed) = &command.typed
            && let Some(bot) = slots::our_bot(*slot)
        {
            typing::type_in(*slot, bot, typed);
        }
        if let Some(bot) = slots::our_bot(*slot) {
            run_move(bot, command);
            keep_flag(*slot);
        }
    }
}

fn run_move(bot: Edict, command: &Command) {
    let view =
        [command.pitch, command.yaw, 0.0].map(|angle| if angle.is_finite() { angle } else { 0.0 });
    let [forward, side, up] = command.keys.wish();
    let held = BUTTONS
        .iter()
        .filter(|(key, _)| command.keys.contains(*key));
    let buttons = held.fold(0, |buttons, (_, button)| buttons | button) as u16;
    // SAFETY: our bot's edict, and a vector.
    unsafe {
        engine!(pfnRunPlayerMove(
            bot.raw(),
            &view,
            forward,
            side,
            up,
            buttons,
            0,
            command.msec
        ));
    }
}
