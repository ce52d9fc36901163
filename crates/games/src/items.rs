//! What a pickup is, by its class.

use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

/// A class without its `weapon_` or `ammo_` prefix.
pub type ItemName = ArrayString<24>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ItemKind {
    Weapon(ItemName),
    Ammo(ItemName),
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

/// What players call the weapons and the ammunition whose classes do not say.
#[rustfmt::skip]
const WEAPON_NAMES: [(&str, &str); 13] = [
    ("9mmhandgun", "pistol"), ("357", "magnum"), ("9mmAR", "MP5"), ("rpg", "RPG"),
    ("hornetgun", "hivehand"), ("handgrenade", "grenades"), ("egon", "gluon gun"),
    ("pipewrench", "wrench"), ("eagle", "Desert Eagle"), ("m249", "M249"),
    ("sniperrifle", "sniper rifle"), ("shockrifle", "shock rifle"), ("sporelauncher", "spore launcher"),
];
#[rustfmt::skip]
const AMMO_NAMES: [(&str, &str); 11] = [
    ("9mmclip", "pistol ammo"), ("9mmAR", "MP5 ammo"), ("9mmbox", "box of 9mm ammo"),
    ("357", "magnum ammo"), ("ARgrenades", "MP5 grenades"), ("buckshot", "buckshot"),
    ("gaussclip", "uranium"), ("rpgclip", "rockets"), ("556", "M249 ammo"),
    ("762", "sniper rifle ammo"), ("spore", "spores"),
];

/// What else they call them.
#[rustfmt::skip]
const NICKNAMES: [(&str, &[&str]); 15] = [
    ("pistol", &["glock"]), ("magnum", &["python", "revolver"]), ("MP5", &["smg"]),
    ("shotgun", &["sg", "shotty"]), ("crossbow", &["xbow", "bow"]), ("RPG", &["rocket launcher", "rl"]),
    ("gauss", &["gauss gun", "tau", "tau cannon"]), ("gluon gun", &["gluon"]), ("hivehand", &["hornet", "hornet gun"]),
    ("grenades", &["grenade", "nades"]), ("tripmine", &["tripmines", "mines"]), ("snark", &["snarks"]),
    ("health kit", &["health", "medkit", "medkits"]), ("battery", &["batteries", "armor", "armour"]),
    ("long jump", &["longjump", "lj"]),
];

impl fmt::Display for ItemKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ItemKind::Ammo(class) if !AMMO_NAMES.iter().any(|it| it.0 == class.as_str()) => {
                write!(out, "{class} ammo")
            }
            _ => out.write_str(self.name()),
        }
    }
}

impl ItemKind {
    /// What players call it.
    fn name(&self) -> &str {
        let listed = |names: &[(&str, &'static str)], class: &str| {
            Some(names.iter().find(|known| known.0 == class)?.1)
        };
        match self {
            ItemKind::Weapon(class) => listed(&WEAPON_NAMES, class).unwrap_or(class),
            ItemKind::Ammo(class) => listed(&AMMO_NAMES, class).unwrap_or(class),
            ItemKind::Health => "health kit",
            ItemKind::Battery => "battery",
            ItemKind::LongJump => "long jump",
            ItemKind::Pack => "pack",
            ItemKind::Other => "item",
        }
    }

    /// By what players call it or by its class, for anything but ammunition.
    pub fn is_called(&self, name: &str) -> bool {
        let is_it = |known: &str| known.eq_ignore_ascii_case(name);
        let mut nicknames = NICKNAMES
            .iter()
            .filter(|it| it.0 == self.name())
            .flat_map(|it| it.1);
        !matches!(self, ItemKind::Ammo(_)) && (is_it(self.name()) || nicknames.any(|it| is_it(it)))
            || matches!(self, ItemKind::Weapon(own) if is_it(own))
    }

    pub fn of(class: &str) -> Option<ItemKind> {
        let usual = |name: &str| {
            let name = ALIASES
                .iter()
                .find(|alias| alias.0 == name)
                .map_or(name, |alias| alias.1);
            ItemName::from(name).ok()
        };
        Some(match class.split_once('_').unwrap_or((class, "")) {
            ("weapon", name) => usual(name).map_or(ItemKind::Other, ItemKind::Weapon),
            ("ammo", name) => usual(name).map_or(ItemKind::Other, ItemKind::Ammo),
            ("item", "healthkit") => ItemKind::Health,
            ("item", "battery") => ItemKind::Battery,
            ("item", "longjump") => ItemKind::LongJump,
            ("item", _) => ItemKind::Other,
            ("weaponbox", "") => ItemKind::Pack,
            _ => return None,
        })
    }

    pub fn is_weapon(&self, name: &str) -> bool {
        matches!(self, ItemKind::Weapon(own) if own.as_str() == name)
    }

    /// Seconds until a taken pickup is back, under the stock rules.
    pub fn respawn_seconds(&self) -> f32 {
        match self {
            ItemKind::Weapon(_) | ItemKind::Ammo(_) => 20.0,
            _ => 30.0,
        }
    }
}
