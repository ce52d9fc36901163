//! One of our test maps, with its entities edited for a test, and the actions that tests share.

use std::ops::Deref;

use glam::Vec3;
use racc_ffi::*;
use racc_harness::{EditedMap, Input, LoggedCall, Mode, Server};

pub const EAST: f32 = 0.0;
pub const NORTH: f32 = 90.0;
pub const WEST: f32 = 180.0;

/// Asserts that a number is within a tolerance of the expected one.
#[track_caller]
pub fn near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// A map whose entities can still be changed, as in [`EditedMap`].
pub struct RoomLayout {
    map: EditedMap,
    cvars: Vec<(&'static str, f32)>,
}

/// The plan of `maps/rooms_<name>.bsp`.
pub fn rooms(name: &str) -> RoomLayout {
    RoomLayout {
        map: EditedMap::new(&format!("rooms_{name}")),
        cvars: Vec::new(),
    }
}

impl RoomLayout {
    pub fn edit(mut self, value: &str, keys: &str) -> Self {
        self.map = self.map.edit(value, keys);
        self
    }

    pub fn with(mut self, class: &str, keys: &str) -> Self {
        self.map = self.map.with(class, keys);
        self
    }

    /// Adds a target that counts its signals, for [`TestRoom::count`].
    pub fn counting(self, name: &str) -> Self {
        self.with("game_counter", &format!("targetname={name}; health=9999"))
    }

    pub fn cvar(mut self, name: &'static str, value: f32) -> Self {
        self.cvars.push((name, value));
        self
    }

    pub fn start(self) -> TestRoom {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("edited.bsp");
        std::fs::write(&file, self.map.bytes()).unwrap();
        let mut setup = racc_libraries::setup(Mode::GameAlone).map(file);
        for (name, value) in self.cvars {
            setup = setup.cvar(name, value);
        }
        let server = setup.start().unwrap();
        // Past the engine's frames at time 1, and the first thinks.
        (0..20).for_each(|_| server.frame());
        TestRoom(server)
    }
}

pub struct TestRoom(pub Server);

impl Deref for TestRoom {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.0
    }
}

impl TestRoom {
    pub fn named(&self, name: &str) -> usize {
        let mut all = self.entities().into_iter();
        let found = all.find(|&ent| self.string(self.vars(ent).targetname) == name);
        found.unwrap_or_else(|| panic!("nothing is named {name}"))
    }

    pub fn marker(&self, name: &str) -> Vec3 {
        self.origin(self.named(name))
    }

    pub fn brush(&self, model: &str) -> usize {
        self.find_model(model).expect("the map has that brush")
    }

    pub fn count(&self, name: &str) -> f32 {
        self.vars(self.named(name)).frags
    }

    pub fn velocity(&self, ent: usize) -> Vec3 {
        self.vars(ent).velocity.into()
    }

    pub fn yaw(&self, ent: usize) -> f32 {
        self.vars(ent).angles[1]
    }

    /// A player who stands at a marker, and has been there for long enough to draw a weapon.
    pub fn enter(&self, marker: &str) -> usize {
        let player = self.join_human(&format!("player{}", self.players().len()));
        self.put(player, self.marker(marker));
        self.run(1.6);
        player
    }

    /// Sets a player down, with no key held.
    pub fn put(&self, player: usize, at: Vec3) {
        self.place(player, at + Vec3::Z * 0.1);
        self.hold(player, Input::default());
    }

    pub fn walk(&self, player: usize, yaw: f32) {
        self.walk_holding(player, yaw, 0);
    }

    pub fn walk_holding(&self, player: usize, yaw: f32, buttons: i32) {
        let input = Input {
            yaw,
            forward: 400.0,
            buttons: buttons | IN_FORWARD,
            ..Input::default()
        };
        self.hold(player, input);
    }

    /// Stands looking at a point, and holds `buttons`.
    pub fn press_at(&self, player: usize, point: Vec3, buttons: i32) {
        let way = point - self.origin(player) - Vec3::from(self.vars(player).view_ofs);
        let input = Input {
            pitch: -way.z.atan2(way.truncate().length()).to_degrees(),
            yaw: way.y.atan2(way.x).to_degrees(),
            buttons,
            ..Input::default()
        };
        self.hold(player, input);
    }

    /// Of a brush that is not turned.
    pub fn centre(&self, ent: usize) -> Vec3 {
        let vars = self.vars(ent);
        self.origin(ent) + Vec3::from(vars.mins).midpoint(vars.maxs.into())
    }

    /// Turns to an entity and presses `buttons` for one command.
    pub fn tap(&self, player: usize, ent: usize, buttons: i32) {
        for held in [0, buttons, 0] {
            self.press_at(player, self.centre(ent), held);
            self.frame();
        }
    }

    /// Toggles everything of this name, a tenth of a second from now, and waits for that.
    pub fn fire(&self, name: &str) {
        let keys = [("target", name), ("triggerstate", "2"), ("spawnflags", "1")];
        self.spawn("trigger_auto", &keys).unwrap();
        self.run(0.11);
    }

    /// How long it takes until `done`, which must be under half a minute.
    #[track_caller]
    pub fn time_until(&self, done: impl FnMut() -> bool) -> f32 {
        let start = self.time();
        assert!(self.run_until(30.0, done), "it never happened");
        (self.time() - start) as f32
    }

    /// How far an entity moves in so many seconds.
    pub fn travel(&self, ent: usize, seconds: f64) -> Vec3 {
        let start = self.origin(ent);
        self.run(seconds);
        self.origin(ent) - start
    }

    /// The samples started since the last call.
    pub fn heard(&self) -> Vec<String> {
        let sample = |entry: racc_harness::LogEntry| match entry.call {
            LoggedCall::Sound(sound) if sound.flags & SND_STOP == 0 => Some(sound.sample),
            _ => None,
        };
        self.take_log().into_iter().filter_map(sample).collect()
    }
}
