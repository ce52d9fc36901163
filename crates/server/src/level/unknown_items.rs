//! Telling the admin, once a map, which of a mod's weapons and pickups the bots have no facts for.

use std::collections::BTreeSet;

use glam::Vec3;
use racc_base::geometry::across;
use racc_bot::senses::{EntityClass, World};
use racc_games::{Event, FlagState, Hud, ItemKind, WeaponTable};
use racc_map::Entity;
use racc_nav::MapSource;

/// Seconds for the game to list all its weapons to the first bot, and for pickups to land.
const SETTLING: f64 = 2.0;
/// Half-Life's own items that do nothing in deathmatch.
const USELESS_ITEMS: [&str; 5] = [
    "item_suit",
    "item_airtank",
    "item_antidote",
    "item_security",
    "item_sodacan",
];

pub struct UnknownItems {
    /// The classes of the map's items that are of no known kind, by where they were put.
    items: Vec<(String, Vec3)>,
    weapons: BTreeSet<String>,
    due: Option<f64>,
    is_told: bool,
}

impl UnknownItems {
    pub fn new(map: &MapSource) -> UnknownItems {
        let is_odd = |class: &str| {
            ItemKind::of(class) == Some(ItemKind::Other)
                && !USELESS_ITEMS.contains(&class)
                && FlagState::index_of_class(class).is_none()
        };
        let entities = map.entities.iter().flatten().cloned().map(Entity::new);
        UnknownItems {
            items: entities
                .filter(|entity| is_odd(entity.class()))
                .map(|entity| (entity.class().into(), entity.origin()))
                .collect(),
            weapons: BTreeSet::new(),
            due: None,
            is_told: false,
        }
    }

    pub fn update(
        &mut self,
        events: &[Event],
        world: &dyn World,
        weapon_table: &WeaponTable,
        now: f64,
    ) {
        if self.is_told {
            return;
        }
        for event in events {
            if let Event::Hud(_, Hud::Weapon(listing)) = event {
                self.due.get_or_insert(now + SETTLING);
                if !ItemKind::of(&listing.class)
                    .is_some_and(|item_kind| weapon_table.knows(item_kind))
                {
                    self.weapons.insert(listing.class.to_string());
                }
            }
        }
        if self.due.is_some_and(|due| now >= due) {
            self.is_told = true;
            self.tell(world, weapon_table);
        }
    }

    fn tell(&mut self, world: &dyn World, weapon_table: &WeaponTable) {
        let mut pickups = BTreeSet::new();
        for thing in world.things() {
            match thing.class {
                EntityClass::Pickup(item_kind) if weapon_table.knows(item_kind) => {}
                EntityClass::Pickup(ItemKind::Weapon(name)) => {
                    _ = self.weapons.insert(format!("weapon_{name}"))
                }
                EntityClass::Pickup(ItemKind::Ammo(name)) => {
                    _ = pickups.insert(format!("ammo_{name}"))
                }
                EntityClass::Pickup(_) => {
                    let is_it = |item: &&(String, Vec3)| across(item.1, thing.origin) < 16.0;
                    pickups.extend(self.items.iter().find(is_it).map(|item| item.0.clone()));
                }
                _ => {}
            }
        }
        let list =
            |names: &BTreeSet<String>| Vec::from_iter(names.iter().map(String::as_str)).join(", ");
        if !self.weapons.is_empty() {
            log::warn!(
                "weapons.toml does not tell of {}: bots will guess how to use them",
                list(&self.weapons)
            );
        }
        if !pickups.is_empty() {
            log::warn!(
                "bots cannot work out what these pickups are for: {}",
                list(&pickups)
            );
        }
    }
}
