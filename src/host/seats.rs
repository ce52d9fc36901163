//! Who holds each player slot.
//!
//! An edict cannot tell: it looks the same after its player has left, and loses the bot flag at each
//! spawn. Nor can the connect hooks alone, which other plugins' bots bypass and a late load misses.
//! So whoever moves is present, until the engine disconnects them.

use parking_lot::Mutex;
use racc_ffi::MAX_CLIENTS;

use super::edict::Edict;
use crate::sensing::Slot;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    /// A player who is dropped in mid-command still moves once, so the last user id is kept.
    Empty {
        last: Option<i32>,
    },
    /// A human, or another plugin's bot.
    Other,
    Ours {
        user_id: i32,
    },
}

impl Seat {
    pub fn is_ours(self) -> bool {
        matches!(self, Seat::Ours { .. })
    }
}

const NOBODY: [Seat; MAX_CLIENTS] = [Seat::Empty { last: None }; MAX_CLIENTS];

static SEATS: Mutex<[Seat; MAX_CLIENTS]> = Mutex::new(NOBODY);

pub fn get(slot: Slot) -> Seat {
    SEATS.lock()[usize::from(slot.0) - 1]
}

fn set(slot: Slot, seat: Seat) {
    SEATS.lock()[usize::from(slot.0) - 1] = seat;
}

/// The slots that someone holds, in order.
pub fn taken() -> impl Iterator<Item = (Slot, Seat)> {
    let seats = *SEATS.lock();
    (1..)
        .map(Slot)
        .zip(seats)
        .filter(|(_, seat)| !matches!(seat, Seat::Empty { .. }))
}

pub fn any_ours() -> bool {
    SEATS.lock().iter().any(|seat| seat.is_ours())
}

pub fn clear() {
    *SEATS.lock() = NOBODY;
}

pub fn claim(slot: Slot, bot: Edict) {
    set(
        slot,
        Seat::Ours {
            user_id: bot.user_id(),
        },
    );
}

/// Our bot in this slot, after asking the engine that nobody has taken its place.
pub fn our_bot(slot: Slot) -> Option<Edict> {
    let Seat::Ours { user_id } = get(slot) else {
        return None;
    };
    let bot = Edict::player(slot).filter(|bot| bot.user_id() == user_id);
    if bot.is_none() {
        set(
            slot,
            Seat::Empty {
                last: Some(user_id),
            },
        );
    }
    bot
}

pub fn entered(player: Edict) {
    if let Some(slot) = player.slot()
        && our_bot(slot).is_none()
    {
        set(slot, Seat::Other);
    }
}

pub fn moved(slot: Slot) {
    if let Seat::Empty { last } = get(slot)
        && let Some(user_id) = Edict::player(slot).map(Edict::user_id)
        && user_id >= 0
        && Some(user_id) != last
    {
        set(slot, Seat::Other);
    }
}

pub fn left(player: Edict) {
    if let Some(slot) = player.slot() {
        set(
            slot,
            Seat::Empty {
                last: Some(player.user_id()),
            },
        );
    }
}

/// The names of humans and of other plugins' bots.
pub fn other_names() -> Vec<String> {
    taken()
        .filter(|&(_, seat)| seat == Seat::Other)
        .filter_map(|(slot, _)| Some(Edict::player(slot)?.name()))
        .collect()
}
