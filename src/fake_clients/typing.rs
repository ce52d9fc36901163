//! Client commands: those that our bots type, and the chat among everyone's.

use std::ffi::c_char;
use std::io::Write;

use racc_games::{Event, Slot, Speech, Typed};

use crate::border::MainThread;
use crate::edict::Edict;
use crate::game::game;
use crate::hooks::plugins;
use crate::inbox;

/// Of a chat line, with the speaker's name. The game would cut a longer one in mid-letter.
const LONGEST_CHAT: usize = 126 - "\x02(TEAM) : ".len();

/// The verb, its argument, and the argument in quotes. The game writes to the last.
static WORDS: MainThread<[[u8; 136]; 3]> = MainThread::new([[0; 136]; 3]);
/// Zero unless a bot is typing.
static COUNT: MainThread<i32> = MainThread::new(0);

pub fn type_in(slot: Slot, bot: Edict, typed: &Typed) {
    match typed {
        Typed::Select(class) => command(bot, class, ""),
        Typed::Say { team_only, text } => {
            let room = LONGEST_CHAT.saturating_sub(bot.short_name().len());
            let text = Typed::line(&text[..text.floor_char_boundary(room)]);
            command(bot, if *team_only { "say_team" } else { "say" }, &text);
            note_chat(slot, *team_only, text);
        }
        // SAFETY: our bot's edict.
        Typed::Kill => unsafe { game!(public.pfnClientKill(bot.raw())) },
    }
}

/// The words never pass through a console, so nothing in them can be taken for a command.
fn command(bot: Edict, verb: &str, argument: &str) {
    let mut words = [[0; 136]; 3];
    // Each buffer is longer than any text of its kind, so a zero always follows.
    _ = write!(&mut words[0][..], "{verb}");
    if !argument.is_empty() {
        _ = write!(&mut words[1][..], "{argument}");
        _ = write!(&mut words[2][..], "\"{argument}\"");
    }
    WORDS.set(words);
    COUNT.set(1 + i32::from(!argument.is_empty()));
    // SAFETY: our bot's edict.
    unsafe {
        // A plugin that is out of reach would ask the engine, and get someone else's last words.
        match plugins::keep_up() {
            true => game!(public.pfnClientCommand(bot.raw())),
            false => game!(direct.pfnClientCommand(bot.raw())),
        }
    }
    COUNT.set(0);
}

/// While a bot types, what the game and other plugins must get in place of the engine's `Cmd_Argc`.
pub fn count() -> Option<i32> {
    Some(COUNT.get()).filter(|&count| count > 0)
}

/// Likewise for `Cmd_Argv`.
pub fn word(index: i32) -> Option<*const c_char> {
    count().map(|_| match index {
        0 | 1 => buffer(index as usize),
        _ => c"".as_ptr(),
    })
}

/// Likewise for `Cmd_Args`.
pub fn arguments() -> Option<*const c_char> {
    count().map(|_| buffer(2))
}

fn buffer(index: usize) -> *const c_char {
    let words = WORDS.as_ptr().cast::<[u8; 136]>();
    words.wrapping_add(index).cast()
}

/// Notes a player's command if it is chat. His client may have put quotes round the line.
pub fn note_if_chat(by: Slot, verb: &str, line: &str) {
    if verb == "say" || verb == "say_team" {
        let quoted = line.strip_prefix('"');
        let line = quoted.map_or(line, |rest| rest.strip_suffix('"').unwrap_or(rest));
        note_chat(by, verb == "say_team", Typed::line(line.trim()));
    }
}

fn note_chat(by: Slot, team_only: bool, text: Speech) {
    if !text.is_empty() {
        inbox::lock().push(Event::Chat {
            by,
            team_only,
            text,
        });
    }
}
