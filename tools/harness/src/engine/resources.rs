//! Models, sounds and events, which must be announced while a map loads.

use std::cell::RefCell;
use std::collections::BTreeMap;

use racc_ffi::SND_STOP;

use super::FakeEngine;
use crate::border::{EngineEdict, c_string};
use crate::{LoggedCall, LoggedEvent, LoggedSound, MessageRoute};

#[derive(Clone, Copy, Debug)]
pub enum Resource {
    Model,
    Sound,
    Event,
    Generic,
}

/// For each kind, the index of each name in lower case.
#[derive(Default)]
pub struct Resources([RefCell<BTreeMap<String, i32>>; 4]);

impl FakeEngine {
    /// The world is model 1, and its brush models follow.
    pub(super) fn reset_resources(&self, map_name: &str) {
        self.resources
            .0
            .iter()
            .for_each(|list| list.borrow_mut().clear());
        self.precache(Resource::Model, &format!("maps/{map_name}.bsp"));
        for brush in 1..self.map().models.len() {
            self.precache(Resource::Model, &format!("*{brush}"));
        }
        // Shifts the events' indices on every other map, so that one which was kept is wrong.
        if self.level.count.get().is_multiple_of(2) {
            self.precache(Resource::Event, "events/harness.sc");
        }
    }

    fn index_of(&self, kind: Resource, name: &str) -> Option<i32> {
        self.resources.0[kind as usize]
            .borrow()
            .get(&name.to_ascii_lowercase())
            .copied()
    }

    pub fn precache(&self, kind: Resource, name: &str) -> i32 {
        if let Some(index) = self.index_of(kind, name) {
            return index;
        }
        if !self.is_loading() {
            self.fault(format!("{name:?} was precached after the map had loaded"));
        }
        let mut list = self.resources.0[kind as usize].borrow_mut();
        let index = list.len() as i32 + 1;
        list.insert(name.to_ascii_lowercase(), index);
        index
    }

    pub fn model_index(&self, name: &str) -> i32 {
        self.index_of(Resource::Model, name).unwrap_or_else(|| {
            if !name.is_empty() {
                self.fault(format!("the model {name:?} was not precached"));
            }
            0
        })
    }

    /// Which of the map's models an entity has, if it is a brush entity or the world.
    pub fn brush_of(&self, edict: EngineEdict) -> Option<usize> {
        let model = usize::try_from(edict.modelindex()).ok()?.checked_sub(1)?;
        (model < self.map.borrow().models.len()).then_some(model)
    }

    pub fn set_model(&self, edict: EngineEdict, name: &str) {
        let (model, index) = (self.pool(&c_string(name)), self.model_index(name));
        edict.edit(|vars| (vars.model, vars.modelindex) = (model, index));
        let body = self
            .brush_of(edict)
            .map(|brush| self.map().models[brush].bounds);
        self.set_size(edict, body.unwrap_or_default());
    }

    pub fn play(&self, sound: LoggedSound) {
        let LoggedSound {
            sample,
            volume,
            attenuation,
            pitch,
            ..
        } = &sound;
        if !(0.0..=1.0).contains(volume)
            || !(0.0..=4.0).contains(attenuation)
            || !(0..=255).contains(pitch)
        {
            self.fault(format!(
                "{sample} was played at volume {volume}, attenuation {attenuation}, pitch {pitch}"
            ));
        }
        let is_exempt = sound.route == MessageRoute::Movement
            || sound.flags & SND_STOP != 0
            || sample.starts_with('!');
        if !is_exempt && self.index_of(Resource::Sound, sample).is_none() {
            self.print(&format!("SV_StartSound: {sample} not precached\n"));
        }
        self.record(LoggedCall::Sound(sound));
    }

    /// Empty if no event has that index.
    pub fn event_name(&self, index: u16) -> String {
        let events = self.resources.0[Resource::Event as usize].borrow();
        let found = events.iter().find(|event| *event.1 == i32::from(index));
        found.map(|event| event.0.clone()).unwrap_or_default()
    }

    pub fn play_event(&self, event: LoggedEvent) {
        match event.name.is_empty() {
            true => self.fault("pfnPlaybackEvent: the event was not precached on this map"),
            false => self.record(LoggedCall::Event(event)),
        }
    }
}
