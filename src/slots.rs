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
pub enum Kind {
    Human,
    Bot,
    /// HLTV.
    Relay,
}

impl Kind {
    /// No one sign is enough: a spawn clears the flag, and some hosts give no auth id.
    fn of(player: Edict) -> Kind {
        let flags = player.read(|player| player.v.flags);
        match Kind::of_newcomer(player) {
            _ if flags & FL_PROXY != 0 => Kind::Relay,
            Kind::Human if flags & FL_FAKECLIENT != 0 => Kind::Bot,
            kind => kind,
        }
    }

    /// While he connects, the edict's flags are still the last player's.
    pub fn of_newcomer(player: Edict) -> Kind {
        match player.auth_id().as_str() {
            "BOT" | "ID_BOT" => Kind::Bot,
            "HLTV" => Kind::Relay,
            // An ordinary client may send the key too, with a zero.
            _ if !matches!(&*player.info(c"*hltv"), "" | "0") => Kind::Relay,
            _ => Kind::Human,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Seat {
    /// False for humans and for other plugins' bots.
    pub ours: bool,
    pub kind: Kind,
    /// It is our bot, and we have asked for its kick.
    pub is_dismissed: bool,
    user_id: i32,
}

static SEATS: [MainThread<Option<Seat>>; MAX_CLIENTS] =
    [const { MainThread::new(None) }; MAX_CLIENTS];

/// On a listen server. It is the first slot, until an address shows otherwise.
static HOST: MainThread<Option<Slot>> = MainThread::new(Some(Slot(1)));

pub fn get(slot: Slot) -> Option<Seat> {
    SEATS[slot.index()].get()
}

fn set(slot: Slot, seat: Option<Seat>) {
    SEATS[slot.index()].set(seat);
}

/// The slots that someone holds, in order.
pub fn taken() -> impl Iterator<Item = (Slot, Seat)> {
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
        Some(Seat {
            ours,
            kind: if ours { Kind::Bot } else { Kind::of(player) },
            is_dismissed: false,
            user_id: player.user_id()?,
        })
    });
    set(slot, seat);
}

pub fn dismiss(slot: Slot) {
    set(
        slot,
        get(slot).map(|seat| Seat {
            is_dismissed: true,
            ..seat
        }),
    );
}

/// Asks the engine, and empties a seat whose holder has gone.
fn confirmed(slot: Slot) -> Option<(Edict, Seat)> {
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
            && seat.kind == Kind::Human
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
    get(slot).is_some_and(|seat| seat.kind == Kind::Human)
}

/// The human in this slot, if he is still there.
pub fn human(slot: Slot) -> Option<Edict> {
    confirmed(slot).and_then(|(player, seat)| (seat.kind == Kind::Human).then_some(player))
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
