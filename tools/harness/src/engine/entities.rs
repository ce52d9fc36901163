//! The life of an entity: its slot, its private data, its keys and its spawn.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_void};
use std::ptr;

use racc_ffi::*;

use super::FakeEngine;
use crate::border::{EngineEdict, c_string};
use crate::bsp::Pairs;
use crate::geometry::Extents;

/// A freed slot rests this long, except while a map is starting.
const REST_SECONDS: f32 = 0.5;
const MAP_START_ENDS: f32 = 2.0;

/// By edict index, in words that suit any alignment.
#[derive(Default)]
pub struct PrivateData(RefCell<BTreeMap<usize, Vec<u128>>>);

/// The engine turns the `angle` key into `angles`.
fn angles_from_angle(value: &CStr, edict: EngineEdict) -> CString {
    let old = edict.angles();
    c_string(&match value
        .to_string_lossy()
        .trim()
        .trim_end_matches('"')
        .parse()
        .unwrap_or(0.0f32)
    {
        yaw if yaw >= 0.0 => format!("{} {yaw} {}", old.x, old.z),
        up if up.trunc() == -1.0 => "-90 0 0".into(),
        _ => "90 0 0".into(),
    })
}

impl FakeEngine {
    pub fn allocate(&self) -> EngineEdict {
        let now = self.clock.now.get() as f32;
        let has_rested = |edict: &EngineEdict| {
            edict.with(|edict| {
                edict.free != 0
                    && (edict.freetime < MAP_START_ENDS || now - edict.freetime > REST_SECONDS)
            })
        };
        let count = self.edicts.count.get();
        let mut slots = (1 + self.setup.slots..count).map(|index| self.edicts.get(index));
        let edict = slots.find(has_rested).unwrap_or_else(|| {
            if count == self.edicts.capacity() {
                self.fault("there are no free edicts");
                return self.edicts.get(count - 1);
            }
            self.edicts.count.set(count + 1);
            self.edicts.get(count)
        });
        self.free_private_data(edict);
        edict.blank();
        edict.with(|edict| edict.free = 0);
        edict
    }

    /// Most fields keep their values, as on a real server.
    pub fn free(&self, edict: EngineEdict) {
        if edict.index <= self.setup.slots {
            return self.fault(format!(
                "edict {} was removed, but is the world or a player",
                edict.index
            ));
        }
        if edict.is_free() {
            return;
        }
        self.links.remove(edict);
        self.free_private_data(edict);
        edict.with(|edict| {
            (edict.free, edict.freetime) = (1, self.clock.now.get() as f32);
            edict.serialnumber += 1;
            let vars = &mut edict.v;
            (
                vars.flags,
                vars.model,
                vars.modelindex,
                vars.skin,
                vars.solid,
            ) = (0, 0, 0, 0, SOLID_NOT);
            (vars.origin, vars.angles) = ([0.0; 3], [0.0; 3]);
            (vars.takedamage, vars.nextthink) = (DAMAGE_NO, -1.0);
        });
    }

    pub fn give_private_data(&self, edict: EngineEdict, bytes: usize) -> *mut c_void {
        self.free_private_data(edict);
        if bytes == 0 {
            return ptr::null_mut();
        }
        let mut data = vec![0u128; bytes.div_ceil(size_of::<u128>())];
        let start = data.as_mut_ptr().cast();
        self.private_data.0.borrow_mut().insert(edict.index, data);
        edict.with(|edict| edict.pvPrivateData = start);
        start
    }

    pub fn free_private_data(&self, edict: EngineEdict) {
        if edict.has_private_data() {
            self.call_free_private_data(edict);
            edict.with(|edict| edict.pvPrivateData = ptr::null_mut());
            self.private_data.0.borrow_mut().remove(&edict.index);
        }
    }

    /// Null for an entity that the game has not made its own, beyond the first `exempt`.
    pub fn by_index(&self, index: i32, exempt: usize) -> Option<EngineEdict> {
        let index = usize::try_from(index)
            .ok()
            .filter(|&index| index < self.edicts.capacity())?;
        let edict = self.edicts.get(index);
        (!edict.is_free() && (index <= exempt || edict.has_private_data())).then_some(edict)
    }

    pub fn set_size(&self, edict: EngineEdict, body: Extents) {
        if body.min.cmpgt(body.max).any() {
            return self.fault(format!("the box of a {} is inside out", self.class(edict)));
        }
        edict.edit(|vars| {
            [vars.mins, vars.maxs, vars.size] = [body.min, body.max, body.size()].map(Into::into)
        });
        self.link(edict);
    }

    pub fn class(&self, edict: EngineEdict) -> String {
        self.strings.text(edict.classname())
    }

    /// `CreateNamedEntity`, which does not fall back on the `custom` export.
    pub fn create(&self, class: string_t) -> Option<EngineEdict> {
        let (edict, name) = (self.allocate(), self.strings.get(class));
        edict.edit(|vars| vars.classname = class);
        (self.call_class(&name, edict) || self.call_create_entity(&name, edict))
            .then_some(edict)
            .or_else(|| {
                self.print(&format!(
                    "Can't create entity: {}\n",
                    name.to_string_lossy()
                ));
                self.free(edict);
                None
            })
    }

    /// Takes an entity through the steps of loading from a map. False if it did not survive them.
    pub fn spawn(&self, edict: EngineEdict, pairs: &Pairs) -> bool {
        let is_wanted = |edict: EngineEdict| {
            self.cvars.number("deathmatch") == 0.0
                || edict.edit(|vars| vars.spawnflags & SF_NOT_DEATHMATCH == 0)
        };
        let survives = self.construct(edict, pairs).is_some()
            && (edict.index == 0 || is_wanted(edict))
            && self.call_spawn(edict)
            && !edict.has(FL_KILLME);
        if !survives && edict.index != 0 {
            self.free(edict);
        }
        survives
    }

    fn construct(&self, edict: EngineEdict, pairs: &Pairs) -> Option<()> {
        let class = pairs.get(c"classname").filter(|class| !class.is_empty())?;
        self.call_key_value(edict, None, c"classname", class);
        if !self.call_class(class, edict) && !self.call_create_entity(class, edict) {
            if !self.call_class(c"custom", edict) {
                self.print(&format!("Can't init {}\n", class.to_string_lossy()));
                return None;
            }
            self.call_key_value(edict, Some(c"custom"), c"customclass", class);
        }
        for (key, value) in pairs.0.iter().filter(|pair| *pair.1 != *class) {
            match key.to_bytes() {
                b"angle" => self.call_key_value(
                    edict,
                    Some(class),
                    c"angles",
                    &angles_from_angle(value, edict),
                ),
                _ => self.call_key_value(edict, Some(class), key, value),
            }
        }
        (edict.classname() != 0).then_some(())
    }
}
