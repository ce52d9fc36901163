//! How much a bot wants each kind of pickup, from 0 to about 1.

use super::Situation;
use crate::map::Goods;

pub fn worth(goods: Goods, situation: &Situation) -> f32 {
    let percepts = situation.percepts;
    let kit = &percepts.kit;
    match goods {
        Goods::Weapon(_) | Goods::Ammo(_) => situation.arsenal.worth(goods, kit),
        Goods::Health => ((90.0 - percepts.health) / 90.0).max(0.0),
        Goods::Battery => 0.3 * ((95.0 - percepts.armour) / 95.0).max(0.0),
        Goods::LongJump if !kit.has_long_jump => 0.2,
        Goods::Pack => 0.3,
        Goods::LongJump | Goods::Other => 0.0,
    }
}
