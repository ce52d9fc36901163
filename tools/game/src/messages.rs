//! The user messages, registered in the real game's order and with its sizes.

use std::ffi::CStr;

use crate::border::Global;
use crate::border::message;
pub use crate::border::message::MessageArg::{self, Byte, Long, Point, Short, Text};
pub use crate::border::message::To;
use crate::prelude::*;

macro_rules! user_messages {
    ($($message:ident $name:literal $size:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Msg {
            $($message,)*
        }

        const ALL: &[(Msg, &CStr, i32)] = &[$((Msg::$message, $name, $size),)*];
    };
}

user_messages! {
    SelAmmo c"SelAmmo" 4,
    CurWeapon c"CurWeapon" 3,
    Geiger c"Geiger" 1,
    Flashlight c"Flashlight" 2,
    FlashBat c"FlashBat" 1,
    Health c"Health" 1,
    Damage c"Damage" 12,
    Battery c"Battery" 2,
    Train c"Train" 1,
    HudText c"HudText" -1,
    SayText c"SayText" -1,
    Notice c"TextMsg" -1,
    WeaponList c"WeaponList" -1,
    ResetHud c"ResetHUD" 1,
    InitHud c"InitHUD" 0,
    GameTitle c"GameTitle" 1,
    Death c"DeathMsg" -1,
    ScoreInfo c"ScoreInfo" 9,
    TeamInfo c"TeamInfo" -1,
    TeamScore c"TeamScore" -1,
    GameMode c"GameMode" 1,
    Motd c"MOTD" -1,
    ServerName c"ServerName" -1,
    AmmoPickup c"AmmoPickup" 2,
    WeapPickup c"WeapPickup" 1,
    ItemPickup c"ItemPickup" -1,
    HideWeapon c"HideWeapon" 1,
    SetFov c"SetFOV" 1,
    ShowMenu c"ShowMenu" -1,
    ScreenShake c"ScreenShake" 6,
    ScreenFade c"ScreenFade" 10,
    AmmoX c"AmmoX" 2,
    TeamNames c"TeamNames" -1,
    StatusText c"StatusText" -1,
    StatusValue c"StatusValue" 3,
    // These are Adrenaline Gamer's.
    Countdown c"Countdown" -1,
    Flags c"CTF" 2,
    FlagCarriers c"CTFFlag" 2,
}

static IDS: Global<[Cell<i32>; ALL.len()]> = Global::new([const { Cell::new(0) }; ALL.len()]);

/// Does its work on the first map only: the ids last as long as the engine.
pub fn register() {
    let has_game_type = !crate::settings::GAME_TYPE.text().is_empty();
    for &(message, name, size) in ALL {
        let is_wanted =
            has_game_type || !matches!(message, Msg::Countdown | Msg::Flags | Msg::FlagCarriers);
        if is_wanted && message.id().get() == 0 {
            message.id().set(message::register(name, size));
        }
    }
}

impl Msg {
    fn id(self) -> &'static Cell<i32> {
        &IDS[self as usize]
    }

    pub fn send(self, to: To, fields: &[MessageArg]) {
        message::send(to, self.id().get(), fields);
    }
}

/// Where on a client a notice is printed.
#[derive(Clone, Copy)]
pub enum MessagePlace {
    Corner = 1,
    Console = 2,
}

pub fn notify(to: To, place: MessagePlace, text: &str) {
    Msg::Notice.send(to, &[Byte(place as i32), Text(text)]);
}

/// A line of chat, in the colours of `speaker`.
pub fn chat(to: To, speaker: Ent, text: &str) {
    Msg::SayText.send(to, &[index(speaker), Text(text)]);
}

/// A player's index, as messages carry it.
pub fn index(player: Ent) -> MessageArg<'static> {
    Byte(player.index() as i32)
}

/// The start of `text` that fits in so many bytes.
pub fn clipped(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
