//! Finding entities: by a field, by distance, and by what can be seen from where.

use std::cell::Cell;
use std::ffi::CStr;

use glam::Vec3;
use racc_ffi::{entvars_t, string_t};

use super::FakeEngine;
use crate::border::EngineEdict;

/// A node names its leaves in 15 bits.
const SET_BYTES: usize = (1 << 15) / 8;

/// The buffers behind `SetFatPVS` and `SetFatPAS`. Each call overwrites the last one's answer.
pub struct Sets([Cell<[u8; SET_BYTES]>; 2]);

impl Default for Sets {
    fn default() -> Self {
        Self([[0; SET_BYTES]; 2].map(Cell::new))
    }
}

impl Sets {
    pub fn keep(&self, buffer: usize, set: &[u8]) -> *mut u8 {
        self.0[buffer].set(std::array::from_fn(|at| set.get(at).copied().unwrap_or(0)));
        self.0[buffer].as_ptr().cast()
    }
}

fn string_field(name: &str) -> Option<fn(&mut entvars_t) -> string_t> {
    Some(match name {
        "classname" => |vars| vars.classname,
        "globalname" => |vars| vars.globalname,
        "model" => |vars| vars.model,
        "netname" => |vars| vars.netname,
        "target" => |vars| vars.target,
        "targetname" => |vars| vars.targetname,
        "message" => |vars| vars.message,
        _ => return None,
    })
}

impl FakeEngine {
    fn after(&self, last: Option<EngineEdict>) -> impl Iterator<Item = EngineEdict> {
        self.edicts.from(1 + last.map_or(0, |last| last.index))
    }

    pub fn find_by_string(
        &self,
        last: Option<EngineEdict>,
        field: &str,
        value: &CStr,
    ) -> Option<EngineEdict> {
        let field = string_field(field)?;
        self.after(last)
            .find(|edict| edict.edit(field) != 0 && *self.strings.get(edict.edit(field)) == *value)
    }

    pub fn find_in_sphere(
        &self,
        last: Option<EngineEdict>,
        centre: Vec3,
        radius: f32,
    ) -> Option<EngineEdict> {
        self.after(last).find(|&edict| {
            let is_vacant = self.is_player_slot(edict) && self.connected(edict).is_none();
            edict.classname() != 0 && !is_vacant && edict.bounds().distance_to(centre) <= radius
        })
    }

    pub fn player_in_view(&self, viewer: EngineEdict) -> Option<EngineEdict> {
        let map = self.map();
        let set = map.rooms.visible_set(viewer.origin() + viewer.view_ofs());
        self.players()
            .find(|player| player.health() > 0.0 && map.rooms.is_in_set(player.bounds(), &set))
    }
}
