//! Who holds each player slot.
//!
//! An edict cannot tell: it looks the same after its player has left, and loses the bot flag at each
//! spawn. Nor can the hooks alone. Other plugins' bots bypass the connect hooks, a late load misses
//! them, and Metamod-FWGS may swallow the disconnect. So whoever moves is present, for as long as the
//! engine confirms it.

use std::ffi::CStr;

use racc_ffi::{FL_FAKECLIENT, FL_PROXY, MAX_CLIENTS};
use racc_games::Slot;
use racc_server::engine::{ClientKind, SlotState, SlotTable};

use crate::border::MainThread;
use crate::edict::Edict;
use crate::engine;

static SLOTS: MainThread<[Option<SlotState>; MAX_CLIENTS]> = MainThread::new([None; MAX_CLIENTS]);

/// On a listen server. It is the first slot, until an address shows otherwise.
static HOST: MainThread<Option<Slot>> = MainThread::new(Some(Slot(1)));

pub fn table() -> SlotTable<'static> {
    SlotTable(SLOTS.as_array_of_cells())
}

fn set(slot: Slot, state: Option<SlotState>) {
    table().0[slot.index()].set(state);
}

pub fn any_ours() -> bool {
    table().taken().any(|(_, state)| state.ours)
}

pub fn clear() {
    SLOTS.set([None; MAX_CLIENTS]);
}

/// No one sign is enough: a spawn clears the flag, and some hosts give no auth id.
fn kind(player: Edict) -> ClientKind {
    let flags = player.read(|player| player.v.flags);
    match ClientKind::of_newcomer(|which| player.text(which)) {
        _ if flags & FL_PROXY != 0 => ClientKind::Relay,
        ClientKind::Human if flags & FL_FAKECLIENT != 0 => ClientKind::Bot,
        kind => kind,
    }
}

/// Gives the slot to whoever the engine has in it.
pub fn claim(slot: Slot, ours: bool) {
    let state = Edict::player(slot).and_then(|player| {
        Some(SlotState {
            ours,
            kind: if ours { ClientKind::Bot } else { kind(player) },
            is_kicked: false,
            user_id: player.user_id()?,
        })
    });
    set(slot, state);
}

pub fn mark_kicked(slot: Slot) {
    set(
        slot,
        table().get(slot).map(|state| SlotState {
            is_kicked: true,
            ..state
        }),
    );
}

/// Asks the engine, and empties a slot whose holder has gone.
pub fn confirmed(slot: Slot) -> Option<(Edict, SlotState)> {
    let state = table().get(slot)?;
    let player = Edict::player(slot).filter(|player| player.user_id() == Some(state.user_id));
    if player.is_none() {
        set(slot, None);
    }
    Some((player?, state))
}

pub fn confirm_all() {
    for (slot, _) in table().taken() {
        // Another plugin's bot may have been without its flag when it was first seen.
        if let Some((player, state)) = confirmed(slot)
            && state.kind == ClientKind::Human
            && player.read(|player| player.v.flags & FL_FAKECLIENT != 0)
        {
            claim(slot, false);
        }
    }
}

/// Our bot in this slot, if nobody has taken its place.
pub fn our_bot(slot: Slot) -> Option<Edict> {
    confirmed(slot).and_then(|(bot, state)| state.ours.then_some(bot))
}

/// The human in this slot, if he is still there.
pub fn human(slot: Slot) -> Option<Edict> {
    confirmed(slot).and_then(|(player, state)| (state.kind == ClientKind::Human).then_some(player))
}

/// Notes where a client connects from.
pub fn connecting(slot: Slot, address: &CStr) {
    if address == c"loopback" {
        HOST.set(Some(slot));
    } else if !address.to_bytes().starts_with(b"127.0.0.1") {
        HOST.update(|host| host.filter(|&host| host != slot));
    }
}

/// The player who runs a listen server.
pub fn host() -> Option<Slot> {
    HOST.get()
        .filter(|&host| !engine::is_dedicated() && table().is_human(host))
}

pub fn entered(player: Edict) {
    if let Some(slot) = player.slot()
        && confirmed(slot).is_none()
    {
        claim(slot, false);
    }
}

pub fn moved(slot: Slot) {
    if table().get(slot).is_none() {
        claim(slot, false);
    }
}

pub fn left(player: Edict) {
    if let Some(slot) = player.slot() {
        set(slot, None);
    }
}
