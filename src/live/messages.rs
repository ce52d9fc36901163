//! The messages that we send to a human: text, menus and beams. None may be sent from inside a hook,
//! where another may be open.

use std::ptr;

use racc_atlas::debug_lines::DebugLine;
use racc_ffi::{
    MSG_ONE, MSG_ONE_UNRELIABLE, SVC_TEMPENTITY, TE_BEAMPOINTS, print_center, print_console,
};
use racc_games::Slot;
use racc_server::{MENU_SECONDS, OutputPlace, TextPiece};

use crate::edict::Edict;
use crate::loading::metamod;
use crate::{inbox, slots};

/// Other plugins may run inside this call, so no lock may be held over it.
pub fn show(slot: Slot, piece: &TextPiece) {
    match (slots::human(slot), piece.place) {
        (Some(player), OutputPlace::Menu(keys)) if show_menu(player, keys, piece) => {
            inbox::lock().other_menus &= !(1 << slot.index());
        }
        (Some(player), _) => show_text(player, piece),
        (None, _) => {}
    }
}

/// It goes past the other plugins, so that they know their own menu to be gone. False in a game
/// that has no menus.
fn show_menu(player: Edict, keys: u16, piece: &TextPiece) -> bool {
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

fn show_text(player: Edict, piece: &TextPiece) {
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

/// On the unreliable channel, where an engine drops what does not fit, and not the player.
pub fn draw_beam(viewer: Edict, line: &DebugLine, sprite: i32, seconds: f32) {
    const WIDTH_TENTHS: i32 = 8;
    const BRIGHTNESS: i32 = 220;
    let [red, green, blue] = line.colour.map(i32::from);
    // SAFETY: a human's edict, and the fields of the engine's own message.
    unsafe {
        engine!(pfnMessageBegin(
            MSG_ONE_UNRELIABLE,
            SVC_TEMPENTITY,
            ptr::null(),
            viewer.raw()
        ));
        engine!(pfnWriteByte(TE_BEAMPOINTS));
        for coordinate in line.ends.into_iter().flat_map(|end| end.to_array()) {
            engine!(pfnWriteCoord(coordinate));
        }
        engine!(pfnWriteShort(sprite));
        // The zeros are the first frame, the frame rate, the noise and the scrolling.
        for byte in [
            0,
            0,
            (seconds * 10.0) as i32,
            WIDTH_TENTHS,
            0,
            red,
            green,
            blue,
            BRIGHTNESS,
            0,
        ] {
            engine!(pfnWriteByte(byte));
        }
        engine!(pfnMessageEnd());
    }
}
