//! Who holds each player slot.
//!
//! An edict cannot tell: it looks the same after its player has left, and loses the bot flag at each
//! spawn. Nor can the hooks alone. Other plugins' bots bypass the connect hooks, a late load misses
//! them, and Metamod-FWGS may swallow the disconnect. So whoever moves is present, for as long as the
//! engine confirms it.

use parking_lot::Mutex;
use racc_ffi::MAX_CLIENTS;

use super::edict::Edict;
use crate::sensing::Slot;

#[derive(Clone, Copy)]
pub struct Seat {
    /// False for humans and for other plugins' bots.
    pub ours: bool,
    user_id: i32,
}

static SEATS: Mutex<[Option<Seat>; MAX_CLIENTS]> = Mutex::new([None; MAX_CLIENTS]);

fn get(slot: Slot) -> Option<Seat> {
    SEATS.lock()[usize::from(slot.0) - 1]
}

fn set(slot: Slot, seat: Option<Seat>) {
    SEATS.lock()[usize::from(slot.0) - 1] = seat;
}

/// The slots that someone holds, in order.
pub fn taken() -> impl Iterator<Item = (Slot, Seat)> {
    let seats = *SEATS.lock();
    (1..)
        .map(Slot)
        .zip(seats)
        .filter_map(|(slot, seat)| Some((slot, seat?)))
}

pub fn is_ours(slot: Slot) -> bool {
    get(slot).is_some_and(|seat| seat.ours)
}

pub fn any_ours() -> bool {
    SEATS.lock().iter().flatten().any(|seat| seat.ours)
}

pub fn clear() {
    SEATS.lock().fill(None);
}

/// Gives the slot to whoever the engine has in it.
pub fn claim(slot: Slot, ours: bool) {
    let user_id = Edict::player(slot).and_then(Edict::user_id);
    set(slot, user_id.map(|user_id| Seat { ours, user_id }));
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
        confirmed(slot);
    }
}

/// Our bot in this slot, if nobody has taken its place.
pub fn our_bot(slot: Slot) -> Option<Edict> {
    confirmed(slot).and_then(|(bot, seat)| seat.ours.then_some(bot))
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

/// The names of humans and of other plugins' bots.
pub fn other_names() -> Vec<String> {
    taken()
        .filter(|(_, seat)| !seat.ours)
        .filter_map(|(slot, _)| Some(Edict::player(slot)?.name()))
        .collect()
}
