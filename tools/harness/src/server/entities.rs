//! Reading and changing a server's entities, and tracing through its world.

use glam::Vec3;
use racc_ffi::{edict_t, entvars_t, string_t};

use super::Server;
use crate::border::{EngineEdict, c_string};
use crate::bsp::Pairs;
use crate::{BspHull, BspTrace};

impl Server {
    pub(super) fn handle(&self, entity: usize) -> EngineEdict {
        self.engine.edicts.get(entity)
    }

    /// For calls through [`Server::engine`] and [`Server::game`].
    pub fn edict(&self, entity: usize) -> *mut edict_t {
        self.handle(entity).raw()
    }

    /// `None` for null, and for anything else that is not an edict of this map.
    pub fn index(&self, edict: *const edict_t) -> Option<usize> {
        self.engine.edicts.find(edict).map(|edict| edict.index)
    }

    /// Every edict in use that has a class, including the world.
    pub fn entities(&self) -> Vec<usize> {
        self.engine
            .edicts
            .from(0)
            .filter(|edict| edict.classname() != 0)
            .map(|edict| edict.index)
            .collect()
    }

    /// It changes when the slot is freed.
    pub fn serial(&self, entity: usize) -> i32 {
        self.handle(entity).with(|edict| edict.serialnumber)
    }

    pub fn has_private_data(&self, entity: usize) -> bool {
        self.handle(entity).has_private_data()
    }

    pub fn vars(&self, entity: usize) -> entvars_t {
        self.handle(entity).edit(|vars| *vars)
    }

    /// Changes fields. Follow a change of `origin` or `solid` with [`Server::relink`].
    pub fn edit(&self, entity: usize, change: impl FnOnce(&mut entvars_t)) {
        let mut changed = self.vars(entity);
        change(&mut changed);
        self.handle(entity).edit(|vars| *vars = changed);
    }

    /// From now until [`Server::unmask`] or the map's end, the plugin finds the entity changed at the
    /// start of each frame. The game does not, so the values may be such as would end it.
    pub fn disguise(&self, entity: usize, change: impl Fn(&mut entvars_t) + 'static) {
        (self.engine.disguise.wanted).replace(Some((entity, Box::new(change))));
    }

    pub fn unmask(&self) {
        self.engine.disguise.wanted.take();
    }

    pub fn relink(&self, entity: usize) {
        self.enter(|engine| engine.link(self.handle(entity)));
    }

    /// Moves an entity and stops it.
    pub fn place(&self, entity: usize, origin: impl Into<Vec3>) {
        self.handle(entity).set_origin(origin.into());
        self.handle(entity).set_velocity(Vec3::ZERO);
        self.relink(entity);
    }

    pub fn origin(&self, entity: usize) -> Vec3 {
        self.handle(entity).origin()
    }

    pub fn health(&self, entity: usize) -> f32 {
        self.handle(entity).health()
    }

    /// The text of a string field of an entity on this map.
    pub fn string(&self, string: string_t) -> String {
        self.engine.strings.text(string)
    }

    pub fn class(&self, entity: usize) -> String {
        self.engine.class(self.handle(entity))
    }

    pub fn model(&self, entity: usize) -> String {
        self.string(self.vars(entity).model)
    }

    pub fn find(&self, class: &str) -> Vec<usize> {
        self.entities()
            .into_iter()
            .filter(|&entity| self.class(entity) == class)
            .collect()
    }

    pub fn find_model(&self, model: &str) -> Option<usize> {
        self.entities()
            .into_iter()
            .find(|&entity| self.model(entity) == model)
    }

    /// Spawns an entity as if the map had it. `None` if the game removes it at once.
    pub fn spawn(&self, class: &str, keys: &[(&str, &str)]) -> Option<usize> {
        let keys = [("classname", class)]
            .into_iter()
            .chain(keys.iter().copied());
        let pairs = Pairs(
            keys.map(|(key, value)| (c_string(key), c_string(value)))
                .collect(),
        );
        self.enter(|engine| Some(engine.allocate()).filter(|&edict| engine.spawn(edict, &pairs)))
            .map(|edict| edict.index)
    }

    pub fn remove(&self, entity: usize) {
        self.enter(|engine| engine.free(self.handle(entity)));
    }

    /// A trace that the libraries cannot notice. `hit` is `None` on a miss, for any hull.
    pub fn trace(
        &self,
        hull: BspHull,
        from: Vec3,
        to: Vec3,
        flags: i32,
        skip: Option<usize>,
    ) -> BspTrace {
        self.engine.trace(
            hull.bounds(),
            from,
            to,
            flags,
            skip.map(|skip| self.handle(skip)),
        )
    }

    pub fn contents(&self, at: Vec3) -> i32 {
        self.engine.contents(at)
    }
}
