//! The world entity, and the start of a game and of a map.

use crate::prelude::*;
use crate::{effects, messages, pickups, player, projectiles, rules, settings, weapons};

export_classes! {
    worldspawn => World::default(),
}

#[derive(Default)]
struct World {
    teams: RefCell<rules::teams::MapTeams>,
}

impl GameClass for World {
    fn key_value(&self, key: &str, value: &str) -> bool {
        match key {
            "mapteams" => self.teams.borrow_mut().list = value.into(),
            "defaultteam" => {
                self.teams.borrow_mut().forces_first = crate::keys::integer(value) != 0
            }
            _ => return false,
        }
        true
    }

    fn spawn(&self, _: Ent) {
        rules::start_map(&self.teams.borrow());
        player::prepare();
        effects::precache();
        weapons::precache();
        projectiles::precache();
        pickups::precache();
    }
}

pub fn start_game() {
    settings::register();
}

pub fn activate() {
    for ent in Ent::all() {
        if let Some(class) = ent.class() {
            class.activate(ent);
        }
    }
    messages::register();
}
