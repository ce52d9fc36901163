//! Who holds each player slot.
//!
//! An edict cannot tell: it looks the same after its player has left, and loses the bot flag at each
//! spawn. Nor can the hooks alone. Other plugins' bots bypass the connect hooks, a late load misses
//! them, and Metamod-FWGS may swallow the disconnect. So whoever moves is present, for as long as the
//! engine confirms it.

use std::ffi::CStr;

use racc_ffi::{FL_FAKECLIENT, FL_PROXY, MAX_CLIENTS};
use racc_games::Slot;

use crate::border::MainThread;
use crate::edict::Edict;
use crate::engine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClientKind {
    Human,
    Bot,
    /// HLTV.
    Relay,
}

impl ClientKind {
    /// No one sign is enough: a spawn clears the flag, and some hosts give no auth id.
    fn of(player: Edict) -> ClientKind {
        let flags = player.read(|player| player.v.flags);
        match ClientKind::of_newcomer(player) {
            _ if flags & FL_PROXY != 0 => ClientKind::Relay,
            ClientKind::Human if flags & FL_FAKECLIENT != 0 => ClientKind::Bot,
            kind => kind,
        }
    }

    /// While he connects, the edict's flags are still the last player's.
    pub fn of_newcomer(player: Edict) -> ClientKind {
        match player.auth_id().as_str() {
            "BOT" | "ID_BOT" => ClientKind::Bot,
            "HLTV" => ClientKind::Relay,
            // An ordinary client may send the key too, with a zero.
            _ if !matches!(&*player.info(c"*hltv"), "" | "0") => ClientKind::Relay,
            _ => ClientKind::Human,
        }
    }
}

#[derive(Clone, Copy)]
pub struct SlotState {
    /// False for humans and for other plugins' bots.
    pub ours: bool,
    pub kind: ClientKind,
    /// It is our bot, and we have asked for its kick.
    pub is_dismissed: bool,
    user_id: i32,
}

static SEATS: [MainThread<Option<SlotState>>; MAX_CLIENTS] =
    [const { MainThread::new(None) }; MAX_CLIENTS];

/// On a listen server. It is the first slot, until an address shows otherwise.
static HOST: MainThread<Option<Slot>> = MainThread::new(Some(Slot(1)));

pub fn get(slot: Slot) -> Option<SlotState> {
    SEATS[slot.index()].get()
}

fn set(slot: Slot, seat: Option<SlotState>) {
    SEATS[slot.index()].set(seat);
}

/// The slots that someone holds, in order.
pub fn taken() -> impl Iterator<Item = (Slot, SlotState)> {
    (1..=MAX_CLIENTS as u8)
        .map(Slot)
        .filter_map(|slot| Some((slot, get(slot)?)))
}

pub fn is_ours(slot: Slot) -> bool {
    get(slot).is_some_and(|seat| seat.ours)
}

pub fn any_ours() -> bool {
    taken().any(|(_, seat)| seat.ours)
}

pub fn clear() {
    SEATS.iter().for_each(|seat| seat.set(None));
}

/// Gives the slot to whoever the engine has in it.
pub fn claim(slot: Slot, ours: bool) {
    let seat = Edict::player(slot).and_then(|player| {
        Some(SlotState {
            ours,
            kind: if ours {
                ClientKind::Bot
            } else {
                ClientKind::of(player)
            },
            is_dismissed: false,
            user_id: player.user_id()?,
        })
    });
    set(slot, seat);
}

pub fn dismiss(slot: Slot) {
    set(
        slot,
        get(slot).map(|seat| SlotState {
            is_dismissed: true,
            ..seat
        }),
    );
}

/// Asks the engine, and empties a seat whose holder has gone.
fn confirmed(slot: Slot) -> Option<(Edict, SlotState)> {
    let seat = get(slot)?;
    let player = Edict::player(slot).filter(|player| player.user_id() == Some(seat.user_id));
    if player.is_none() {
        set(slot, None);
    }
    Some((player?, seat))
}

pub fn confirm_all() {
    for (slot, _) in taken() {
        // Another plugin's bot may have been without its flag when it was first seen.
        if let Some((player, seat)) = confirmed(slot)
            && seat.kind == ClientKind::Human
            && player.read(|player| player.v.flags & FL_FAKECLIENT != 0)
        {
            claim(slot, false);
        }
    }
}

/// Our bot in this slot, if nobody has taken its place.
pub fn our_bot(slot: Slot) -> Option<Edict> {
    confirmed(slot).and_then(|(bot, seat)| seat.ours.then_some(bot))
}

pub fn is_human(slot: Slot) -> bool {
    get(slot).is_some_and(|seat| seat.kind == ClientKind::Human)
}

/// The human in this slot, if he is still there.
pub fn human(slot: Slot) -> Option<Edict> {
    confirmed(slot).and_then(|(player, seat)| (seat.kind == ClientKind::Human).then_some(player))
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
        .filter(|&host| !engine::is_dedicated() && is_human(host))
}

pub fn entered(player: Edict) {
    if let Some(slot) = player.slot()
        && confirmed(slot).is_none()
    {
        claim(slot, false);
    }
}

pub fn moved(slot: Slot) {
    if get(slot).is_none() {
        claim(slot, false);
    }
}

pub fn left(player: Edict) {
    if let Some(slot) = player.slot() {
        set(slot, None);
    }
}

/// The names of humans and of other plugins' bots, and of those who are connecting.
pub fn other_names() -> Vec<String> {
    (1..=engine::max_clients() as u8)
        .map(Slot)
        .filter(|&slot| !is_ours(slot))
        .filter_map(|slot| {
            Some(Edict::player(slot)?.info(c"name"))
                .filter(|it| !it.is_empty() || get(slot).is_some())
        })
        .map(|name| name.as_str().into())
        .collect()
}
