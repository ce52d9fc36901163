//! How much a bot wants each kind of pickup, from 0 to about 1.

use super::weapons::{self, WEAPONS};
use crate::map::Goods;
use crate::sensing::{Owned, Percepts};

pub fn worth(goods: Goods, percepts: &Percepts) -> f32 {
    let kit = &percepts.kit;
    let shortage = |owned: Owned| {
        owned.reserve.map_or(0.0, |(spare, most)| {
            (1.0 - 2.0 * f32::from(spare) / f32::from(most.max(1))).max(0.0)
        })
    };
    match goods {
        Goods::Weapon(name) => {
            weapons::named(&name).map_or(0.0, |weapon| match kit.weapon(&name) {
                Some(owned) if owned.rounds() > 0 => 0.2 * weapon.power * shortage(owned),
                _ => 0.3 * weapon.power + 2.0 * (weapon.power - weapons::firepower(kit)).max(0.0),
            })
        }
        Goods::Ammo(name) => {
            let fed = WEAPONS
                .iter()
                .filter(|weapon| weapon.boxes.contains(&name.as_str()));
            fed.filter_map(|weapon| Some(0.4 * weapon.power * shortage(kit.weapon(weapon.name)?)))
                .fold(0.0, f32::max)
        }
        Goods::Health => ((90.0 - percepts.health) / 90.0).max(0.0),
        Goods::Battery => 0.3 * ((95.0 - percepts.armour) / 95.0).max(0.0),
        Goods::LongJump if !kit.has_long_jump => 0.2,
        Goods::Pack => 0.3,
        Goods::LongJump | Goods::Other => 0.0,
    }
}
