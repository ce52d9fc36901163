//! What a pickup is, by its class.

use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

/// A class without its `weapon_` or `ammo_` prefix.
pub type GoodsName = ArrayString<24>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goods {
    Weapon(GoodsName),
    Ammo(GoodsName),
    Health,
    Battery,
    LongJump,
    /// What a dead player dropped.
    Pack,
    /// An item of another game or mode.
    Other,
}

/// Older names that maps still use.
const ALIASES: [(&str, &str); 7] = [
    ("glock", "9mmhandgun"),
    ("python", "357"),
    ("mp5", "9mmAR"),
    ("glockclip", "9mmclip"),
    ("mp5clip", "9mmAR"),
    ("mp5grenades", "ARgrenades"),
    ("egonclip", "gaussclip"),
];

/// What players call the weapons whose classes do not say.
const NICKNAMES: [(&str, &str); 8] = [
    ("9mmhandgun", "pistol"),
    ("357", "magnum"),
    ("9mmAR", "MP5"),
    ("rpg", "RPG"),
    ("hornetgun", "hivehand"),
    ("handgrenade", "grenades"),
    ("ARgrenades", "MP5 grenades"),
    ("gaussclip", "uranium"),
];

impl fmt::Display for Goods {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}{}",
            self.name(),
            if matches!(self, Goods::Ammo(_)) {
                " ammo"
            } else {
                ""
            }
        )
    }
}

impl Goods {
    /// What players call it.
    fn name(&self) -> &str {
        match self {
            Goods::Weapon(name) | Goods::Ammo(name) => NICKNAMES
                .iter()
                .find(|known| known.0 == name.as_str())
                .map_or(name, |known| known.1),
            Goods::Health => "health kit",
            Goods::Battery => "battery",
            Goods::LongJump => "long jump",
            Goods::Pack => "pack",
            Goods::Other => "item",
        }
    }

    /// By what players call it or by its class, for anything but ammunition.
    pub fn is_called(&self, name: &str) -> bool {
        !matches!(self, Goods::Ammo(_)) && self.name().eq_ignore_ascii_case(name)
            || matches!(self, Goods::Weapon(own) if own.eq_ignore_ascii_case(name))
    }

    pub fn of(class: &str) -> Option<Goods> {
        let usual = |name: &str| {
            let name = ALIASES
                .iter()
                .find(|alias| alias.0 == name)
                .map_or(name, |alias| alias.1);
            GoodsName::from(name).ok()
        };
        Some(match class.split_once('_').unwrap_or((class, "")) {
            ("weapon", name) => usual(name).map_or(Goods::Other, Goods::Weapon),
            ("ammo", name) => usual(name).map_or(Goods::Other, Goods::Ammo),
            ("item", "healthkit") => Goods::Health,
            ("item", "battery") => Goods::Battery,
            ("item", "longjump") => Goods::LongJump,
            ("item", _) => Goods::Other,
            ("weaponbox", "") => Goods::Pack,
            _ => return None,
        })
    }

    pub fn is_weapon(&self, name: &str) -> bool {
        matches!(self, Goods::Weapon(own) if own.as_str() == name)
    }

    /// Seconds until a taken pickup is back, under the stock rules.
    pub fn respawn_seconds(&self) -> f32 {
        match self {
            Goods::Weapon(_) | Goods::Ammo(_) => 20.0,
            _ => 30.0,
        }
    }
}
