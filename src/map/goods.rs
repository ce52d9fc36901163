//! What a pickup is, by its class.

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

impl Goods {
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
