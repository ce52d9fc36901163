//! Text for single players. It leaves at a pace that a slow connection can carry, since an engine
//! drops a player whose reliable channel overflows.

use std::collections::VecDeque;
use std::ffi::CString;
use std::ptr;

use arrayvec::ArrayVec;
use parking_lot::Mutex;
use racc_ffi::{MAX_CLIENTS, MSG_ONE, print_center, print_console};
use racc_games::Slot;

use crate::edict::Edict;
use crate::{inbox, metamod, slots};

/// The slowest `rate` that clients use is 2,500 bytes a second.
const BYTES_A_SECOND: f64 = 2000.0;
/// What may wait for one player: enough for the longest reply.
const MOST_BYTES: usize = 16 << 10;
/// The client's buffers for chat and for `ClientPrintf` hold 128 bytes.
const LONGEST_PIECE: usize = 120;
/// How long a menu stays on the screen.
pub const MENU_SECONDS: u8 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputPlace {
    Chat,
    Centre,
    Console,
    /// A numbered menu, which the keys in this mask answer: bit 0 is 1, and bit 9 is 0.
    Menu(u16),
}

struct Piece {
    place: OutputPlace,
    text: CString,
    /// The next piece goes on with this text.
    continued: bool,
}

struct Queue {
    slot: Slot,
    /// Nothing is left over for the slot's next holder.
    user_id: i32,
    pieces: VecDeque<Piece>,
    free_at: f64,
}

static QUEUES: Mutex<Vec<Queue>> = Mutex::new(Vec::new());

/// Shows text to a human, soon. False if he is none, or if too much is waiting for him already.
pub fn tell(slot: Slot, place: OutputPlace, text: &str) -> bool {
    let Some(user_id) = slots::human(slot).and_then(Edict::user_id) else {
        return false;
    };
    let mut queues = QUEUES.lock();
    queues.retain(|queue| queue.slot != slot || queue.user_id == user_id);
    let queue = match queues.iter().position(|queue| queue.slot == slot) {
        Some(known) => &mut queues[known],
        None => queues.push_mut(Queue {
            slot,
            user_id,
            pieces: VecDeque::new(),
            free_at: 0.0,
        }),
    };
    let waiting: usize = queue.pieces.iter().map(|it| it.text.count_bytes()).sum();
    let mut room = MOST_BYTES.saturating_sub(waiting);
    pieces(place, text).into_iter().all(|piece| {
        let left = room.checked_sub(piece.text.count_bytes());
        room = left.unwrap_or(0);
        left.map(|_| queue.pieces.push_back(piece)).is_some()
    })
}

fn pieces(place: OutputPlace, text: &str) -> Vec<Piece> {
    let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
    let parts: Vec<String> = match place {
        OutputPlace::Chat => (text.lines().flat_map(wrap).map(|part| part + "\n")).collect(),
        OutputPlace::Centre => cut(&text).take(1).collect(),
        OutputPlace::Console => cut(&format!("{}\n", text.trim_end())).collect(),
        OutputPlace::Menu(_) => cut(&text).collect(),
    };
    let last = parts.len().saturating_sub(1);
    let piece = |(index, part)| Piece {
        place,
        text: CString::new(part).unwrap_or_default(),
        continued: index < last,
    };
    parts.into_iter().enumerate().map(piece).collect()
}

fn cut(mut text: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let part;
        (part, text) = text.split_at(text.floor_char_boundary(LONGEST_PIECE));
        (!part.is_empty()).then(|| part.into())
    })
}

/// Each part is a line on the screen, so it ends after an item of a list, or else between words.
fn wrap(mut text: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let most = &text[..text.floor_char_boundary(LONGEST_PIECE)];
        let gap = (most.rfind(", ").map(|at| at + 1)).or(most.rfind(' '));
        let end = gap.filter(|&at| at > 0 && most != text);
        let (part, rest) = text.split_at(end.unwrap_or(most.len()));
        text = rest.trim_start();
        (!part.is_empty()).then(|| part.into())
    })
}

/// Sends each player at most one piece. Not from inside a hook, where a message may be open.
pub fn flush(now: f64) {
    let mut due = ArrayVec::<_, MAX_CLIENTS>::new();
    QUEUES.lock().retain_mut(|queue| {
        if now < queue.free_at {
            return true;
        }
        let player = slots::human(queue.slot).filter(|it| it.user_id() == Some(queue.user_id));
        let Some(piece) = player.and(queue.pieces.pop_front()) else {
            return false;
        };
        queue.free_at = now + (piece.text.count_bytes() + 8) as f64 / BYTES_A_SECOND;
        due.try_push((queue.slot, piece)).is_ok()
    });
    for (slot, piece) in due {
        match (slots::human(slot), piece.place) {
            (Some(player), OutputPlace::Menu(keys)) if show_menu(player, keys, &piece) => {
                inbox::lock().other_menus &= !(1 << slot.index());
            }
            (Some(player), _) => send(player, &piece),
            (None, _) => {}
        }
    }
}

pub fn clear() {
    *QUEUES.lock() = Vec::new();
}

/// It goes past the other plugins, so that they know their own menu to be gone. False in a game
/// that has no menus.
fn show_menu(player: Edict, keys: u16, piece: &Piece) -> bool {
    let Some(id) = inbox::lock().messages.id(c"ShowMenu") else {
        return false;
    };
    let table = metamod::public_engine();
    // SAFETY: slots that every table has.
    let slots = unsafe {
        (
            (*table).pfnMessageBegin,
            (*table).pfnWriteShort,
            (*table).pfnWriteChar,
            (*table).pfnWriteByte,
            (*table).pfnWriteString,
            (*table).pfnMessageEnd,
        )
    };
    let (Some(begin), Some(short), Some(char), Some(byte), Some(text), Some(end)) = slots else {
        return false;
    };
    // SAFETY: a human's edict, and the fields of the game's message.
    unsafe {
        begin(MSG_ONE, id, ptr::null(), player.raw());
        short(keys.into());
        char(MENU_SECONDS.into());
        byte(piece.continued.into());
        text(piece.text.as_ptr());
        end();
    }
    true
}

fn send(player: Edict, piece: &Piece) {
    let (text, chat) = (piece.text.as_ptr(), inbox::lock().messages.id(c"SayText"));
    // SAFETY: a human's edict, and a C string that no callee takes as a format. The fields are
    // those of the game's message.
    unsafe {
        match (piece.place, chat) {
            (OutputPlace::Chat, Some(id)) => {
                engine!(pfnMessageBegin(MSG_ONE, id, ptr::null(), player.raw()));
                engine!(pfnWriteByte(0));
                engine!(pfnWriteString(text));
                engine!(pfnMessageEnd());
            }
            (OutputPlace::Centre, _) => engine!(pfnClientPrintf(player.raw(), print_center, text)),
            _ => engine!(pfnClientPrintf(player.raw(), print_console, text)),
        }
    }
}
