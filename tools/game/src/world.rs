//! The world entity, and the start of a game and of a map.

use crate::prelude::*;

export_classes! {
    worldspawn => World,
}

struct World;

impl Class for World {}

pub fn start_game() {}

pub fn activate() {
    for ent in Ent::all() {
        if let Some(class) = ent.class() {
            class.activate(ent);
        }
    }
}
