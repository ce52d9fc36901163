//! Text for single players. It leaves at a pace that a slow connection can carry, since an engine
//! drops a player whose reliable channel overflows.

use std::collections::VecDeque;
use std::ffi::CString;

use racc_games::Slot;

use crate::engine::Engine;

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

/// As much text as one message carries.
pub struct TextPiece {
    pub place: OutputPlace,
    pub text: CString,
    /// The next piece goes on with this text.
    pub continued: bool,
}

struct Queue {
    slot: Slot,
    /// Nothing is left over for the slot's next holder.
    user_id: i32,
    pieces: VecDeque<TextPiece>,
    free_at: f64,
}

#[derive(Default)]
pub struct Outbox {
    queues: Vec<Queue>,
}

impl Outbox {
    /// Shows text to a human, soon. What does not fit behind the text that waits for him is left out.
    pub fn tell(&mut self, engine: &dyn Engine, slot: Slot, place: OutputPlace, text: &str) {
        let Some(user_id) = engine.human_id(slot) else {
            return;
        };
        let queues = &mut self.queues;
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
        for piece in pieces(place, text) {
            let Some(left) = room.checked_sub(piece.text.count_bytes()) else {
                break;
            };
            room = left;
            queue.pieces.push_back(piece);
        }
    }

    /// At most one piece for each player.
    pub fn take_due(&mut self, engine: &dyn Engine) -> Vec<(Slot, TextPiece)> {
        let (mut due, now) = (Vec::new(), engine.time());
        self.queues.retain_mut(|queue| {
            if now < queue.free_at {
                return true;
            }
            let is_there = engine.human_id(queue.slot) == Some(queue.user_id);
            let Some(piece) = queue.pieces.pop_front().filter(|_| is_there) else {
                return false;
            };
            queue.free_at = now + (piece.text.count_bytes() + 8) as f64 / BYTES_A_SECOND;
            due.push((queue.slot, piece));
            true
        });
        due
    }
}

fn pieces(place: OutputPlace, text: &str) -> Vec<TextPiece> {
    let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
    let parts: Vec<String> = match place {
        OutputPlace::Chat => (text.lines().flat_map(wrap).map(|part| part + "\n")).collect(),
        OutputPlace::Centre => cut(&text).take(1).collect(),
        OutputPlace::Console => cut(&format!("{}\n", text.trim_end())).collect(),
        OutputPlace::Menu(_) => cut(&text).collect(),
    };
    let last = parts.len().saturating_sub(1);
    let piece = |(index, part)| TextPiece {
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
