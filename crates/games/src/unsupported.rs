//! The games that our bots cannot play: those with classes, rounds, campaigns or weapons of their own.

use std::ffi::CStr;
use std::fmt;

pub struct Unsupported {
    pub name: &'static str,
    folders: &'static [&'static str],
    /// A message that its library registers, and that of no game which bots play.
    pub message: Option<&'static CStr>,
}

const fn game(
    name: &'static str,
    folders: &'static [&'static str],
    message: Option<&'static CStr>,
) -> Unsupported {
    Unsupported {
        name,
        folders,
        message,
    }
}

#[rustfmt::skip]
pub const UNSUPPORTED: [Unsupported; 13] = [
    game("Counter-Strike", &["cstrike", "cstrike_beta"], Some(c"BuyClose")),
    game("Condition Zero", &["czero", "czeror"], None),
    game("Team Fortress", &["tfc"], Some(c"ValClass")),
    game("Day of Defeat", &["dod"], Some(c"PClass")),
    game("Sven Co-op", &["svencoop"], Some(c"CustWeapon")),
    game("Deathmatch Classic", &["dmc"], Some(c"QItems")),
    game("Ricochet", &["ricochet"], Some(c"StartRnd")),
    game("Natural Selection", &["ns", "nsp"], None),
    game("Firearms", &["firearms"], None),
    game("Front Line Force", &["frontline"], None),
    game("Global Warfare", &["gw"], None),
    game("The Battle Grounds", &["bg"], None),
    game("A game with rounds", &[], Some(c"RoundTime")),
];

impl Unsupported {
    pub const OBSTACLE: &str = "this game is not supported: RACC's bots play Half-Life deathmatch \
        and its mods. No bots are added, and the server runs as usual";

    /// Clients load their half of the game from the folder of that name, so it cannot be changed.
    pub fn by_folder(folder: &str) -> Option<&'static Unsupported> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(folder);
        UNSUPPORTED.iter().find(|it| it.folders.iter().any(is_it))
    }

    /// Games register their messages as the first map loads.
    pub fn by_messages(has: impl Fn(&CStr) -> bool) -> Option<&'static Unsupported> {
        UNSUPPORTED.iter().find(|it| it.message.is_some_and(&has))
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.name, Unsupported::OBSTACLE)
    }
}
