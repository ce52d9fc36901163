//! The equipment that a map hands out through `game_player_equip`.

use racc_games::ItemKind;
use racc_map::{Entity, Map};

use super::Wiring;
use crate::mesh::{Switch, Travel};

/// Each is given as the kinds of travel that it allows.
#[derive(Default)]
pub struct GivenEquipment {
    /// What a player has in every life.
    pub at_spawn: Travel,
    /// What he has until he first dies.
    pub on_joining: Travel,
    /// What he gets by working a switch.
    pub switched: Vec<(Switch, Travel)>,
}

/// Far more than a map has. It bounds the work on one that has thousands.
const MOST: usize = 32;

impl GivenEquipment {
    pub fn find<'m>(map: &'m Map, wiring: &Wiring<'m>) -> GivenEquipment {
        let of_class = |class| {
            let present = map.entities.iter().enumerate();
            present.filter(move |(_, entity)| entity.class() == class && entity.in_deathmatch())
        };
        // Signals that are as late come in the order of the entities.
        let strips = of_class("player_weaponstrip")
            .take(MOST)
            .filter_map(|(index, strip)| {
                Some((wiring.delay_from("game_playerspawn", strip)?, index))
            });
        let last_strip = strips.max_by(|a, b| a.0.total_cmp(&b.0));
        let mut given_equipment = GivenEquipment::default();
        let kits = of_class("game_player_equip").map(|(index, kit)| (index, kit, contents(kit)));
        for (index, kit, travel) in kits.filter(|kit| !kit.2.is_empty()).take(MOST) {
            // A strip takes the weapons, and leaves the long jump.
            let kept = |delay: f32| match last_strip {
                Some(strip) if strip > (delay, index) => travel - Travel::GAUSS_JUMP,
                _ => travel,
            };
            // This comes before any signal. Flag 1 and a master hold it back, and stop no signal.
            if !kit.flag(1) && wiring.keys_to(kit).is_none() {
                given_equipment.at_spawn |= kept(f32::NEG_INFINITY);
            }
            let after = |event| wiring.delay_from(event, kit).map(kept).unwrap_or_default();
            given_equipment.at_spawn |= after("game_playerspawn");
            given_equipment.on_joining |= after("game_playerjoin");
            let switches = wiring
                .switches_serving(kit)
                .take(MOST - given_equipment.switched.len());
            given_equipment
                .switched
                .extend(switches.map(|switch| (switch, travel)));
        }
        given_equipment
    }

    pub fn all(&self) -> Travel {
        let switched = self.switched.iter().map(|handout| handout.1);
        switched.chain([self.at_spawn, self.on_joining]).collect()
    }
}

/// Its keys are classes, which editors number with `#` when they are repeated.
fn contents(kit: &Entity) -> Travel {
    let classes = kit.pairs().filter_map(|(key, _)| key.split('#').next());
    classes
        .filter_map(ItemKind::of)
        .map(Travel::enabled_by)
        .collect()
}
