//! The live engine, behind the trait by which `racc_server` sees it.

pub mod atlas_entities;
mod cvars;
pub mod messages;
mod variables;
mod world;

use std::cell::RefCell;
use std::ffi::{CStr, CString};

use glam::Vec3;
use parking_lot::MutexGuard;
use racc_admin::{Admin, SettingSource};
use racc_atlas::debug_lines::DebugLine;
use racc_atlas::{AtlasRecorder, Snapshot};
use racc_base::geometry::Bounds;
use racc_bot::senses::World;
use racc_ffi::{EF_NODRAW, MOVETYPE_FLY};
use racc_games::{Slot, Text, Variables};
use racc_server::engine::{
    Engine, EntityRoom, Inbox, Inflictor, PlayerState, PlayerText, SlotState, SlotTable,
};

use crate::edict::Edict;
use crate::hooks::{plugins, spread};
use crate::{engine, fake_clients, inbox, slots};
use atlas_entities::AtlasEntities;
use cvars::Cvars;
use variables::LiveVariables;
use world::{LiveWorld, Scratch, in_use, life, vector};

#[derive(Default)]
pub struct LiveEngine {
    cvars: RefCell<Cvars>,
    scratch: RefCell<Scratch>,
    atlas_entities: RefCell<AtlasEntities>,
}

impl LiveEngine {
    pub fn register_cvars(&self, admin: &Admin) {
        self.cvars.replace(Cvars::register(admin));
    }
}

impl Engine for LiveEngine {
    fn time(&self) -> f64 {
        engine::time()
    }

    fn frame_seconds(&self) -> f64 {
        engine::frame_seconds()
    }

    fn max_clients(&self) -> usize {
        engine::max_clients()
    }

    fn is_dedicated(&self) -> bool {
        engine::is_dedicated()
    }

    fn is_deathmatch(&self) -> bool {
        engine::is_deathmatch()
    }

    fn map_name(&self) -> CString {
        engine::map_name()
    }

    fn load_file(&self, path: &CStr) -> Option<Vec<u8>> {
        engine::load_file(path)
    }

    fn begin_map(&self, seed: u64) {
        self.scratch.take();
        self.atlas_entities.take();
        plugins::intercept();
        spread::start(seed);
    }

    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        inbox::lock()
    }

    fn variables(&self) -> Box<dyn Variables + Send> {
        Box::new(LiveVariables::default())
    }

    fn poll_cvars(&self, admin: &mut Admin, source: SettingSource) -> bool {
        self.cvars.borrow_mut().poll(admin, source)
    }

    fn publish_cvars(&self, admin: &Admin) {
        self.cvars.borrow_mut().publish(admin);
    }

    fn slots(&self) -> SlotTable<'_> {
        slots::table()
    }

    fn confirm(&self, slot: Slot) -> Option<SlotState> {
        slots::confirmed(slot).map(|(_, state)| state)
    }

    fn confirm_all(&self) {
        slots::confirm_all();
        plugins::keep_up();
    }

    fn host(&self) -> Option<Slot> {
        slots::host()
    }

    fn player(&self, slot: Slot) -> Option<PlayerState> {
        let player = Edict::player(slot)?;
        Some(player.read(|edict| PlayerState {
            life: life(&edict.v),
            spectates: player.spectates(),
            is_playing: atlas_entities::is_playing(player),
            is_hidden: edict.v.effects & EF_NODRAW != 0,
            frags: edict.v.frags as i32,
            feet: atlas_entities::feet(player),
            bounds: Bounds {
                min: vector(edict.v.absmin),
                max: vector(edict.v.absmax),
            },
            yaw: vector(edict.v.v_angle).y,
            on_ladder: edict.v.movetype == MOVETYPE_FLY,
        }))
    }

    fn player_text(&self, slot: Slot, which: PlayerText) -> Text {
        Edict::player(slot).map_or(Text::new(), |player| player.text(which))
    }

    fn player_name(&self, slot: Slot) -> Option<String> {
        Edict::player(slot).map(Edict::name)
    }

    fn kick(&self, bot: Slot) {
        fake_clients::kick(bot);
    }

    fn set_model(&self, bot: Slot, model: &str) {
        fake_clients::set_model(bot, model);
    }

    fn draw_beam(&self, viewer: Slot, line: &DebugLine, sprite: i32, seconds: f32) {
        if let Some(viewer) = slots::human(viewer) {
            messages::draw_beam(viewer, line, sprite, seconds);
        }
    }

    fn with_world(
        &self,
        ignores_humans: bool,
        work: &mut dyn FnMut(&dyn World),
    ) -> Option<EntityRoom> {
        let scratch = &mut *self.scratch.borrow_mut();
        work(&LiveWorld::new(scratch, ignores_humans));
        scratch.room.take()
    }

    fn origins(&self, class: &CStr) -> Vec<Vec3> {
        let is_it = |entity: &Edict| {
            let name = entity.read(|it| in_use(it).then_some(it.v.classname));
            name.is_some_and(|name| engine::with_string(name, |it| it == class))
        };
        let entities = Edict::others().filter(is_it);
        entities
            .map(|entity| entity.read(|it| vector(it.v.origin)))
            .collect()
    }

    fn observe(&self, recorder: &mut AtlasRecorder, now: f64) {
        self.atlas_entities.borrow_mut().observe(recorder, now);
    }

    fn describe(&self, snapshot: &mut Snapshot) {
        self.atlas_entities.borrow().describe(snapshot);
    }

    fn launch(&self, inflictor: &Inflictor) -> Option<(u16, Vec3)> {
        self.atlas_entities.borrow().launch(inflictor)
    }
}
