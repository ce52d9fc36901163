//! A scene with the C API at hand.

use std::ops::Deref;
use std::path::PathBuf;

use glam::Vec3;
use libloading::os::unix::{Library, RTLD_LAZY};
use racc_atlas::{Atlas, DeathCause, Kill, PlayRecord, Point, Visit};
use racc_ffi::api::*;
use racc_harness::{Scene, Server, Stage};
pub use racc_libraries::assert_says;
use racc_libraries::scene;

pub type CallResult<T> = Result<T, racc_status>;

/// Calls a query that gives one answer, with the arguments that come before the place for it.
macro_rules! ask {
    ($room:expr, $query:ident($($argument:expr),*)) => {{
        let (api, mut out) = ($room.api, Default::default());
        // SAFETY: the arguments are those of the header.
        let status = $room.engine(|_| unsafe { (api.$query)($($argument,)* &raw mut out) });
        if status == racc_ffi::api::RACC_OK { Ok(out) } else { Err(status) }
    }};
}

/// The same for a list.
macro_rules! list {
    ($room:expr, $query:ident($($argument:expr),*)) => {{
        let (api, mut list, mut count) = ($room.api, vec![Default::default(); 256], 0);
        // SAFETY: the arguments are those of the header.
        let status = $room.engine(|_| unsafe { (api.$query)($($argument,)* list.as_mut_ptr(), 256, &mut count) });
        list.truncate(count as usize);
        if status == racc_ffi::api::RACC_OK { Ok(list) } else { Err(status) }
    }};
}
pub(crate) use {ask, list};

pub fn raw(point: &Vec3) -> *const f32 {
    point.as_ref().as_ptr()
}

/// As a plugin finds it, but without holding the library in memory.
pub fn api_of(server: &Server, version: u32) -> Option<&'static racc_api> {
    // SAFETY: the library is loaded already, and the export has this type.
    unsafe {
        let path = server.cvar("racc_library");
        let library = Library::open(Some(path), RTLD_LAZY | libc::RTLD_NOLOAD).unwrap();
        library.get::<racc_get_api_fn>(b"racc_get_api\0").unwrap()(version).as_ref()
    }
}

pub struct AtlasRoom {
    pub scene: Scene,
    pub api: &'static racc_api,
}

impl Deref for AtlasRoom {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

pub fn room(name: &str) -> AtlasRoom {
    AtlasRoom::of(scene(name))
}

pub struct FoundPath {
    pub handle: racc_path,
    pub waypoints: Vec<racc_waypoint>,
    pub cost: f32,
    pub length: f32,
}

impl AtlasRoom {
    pub fn of(stage: Stage) -> AtlasRoom {
        AtlasRoom::around(stage.start())
    }

    pub fn around(scene: Scene) -> AtlasRoom {
        scene.run(0.3);
        AtlasRoom {
            api: api_of(&scene, RACC_API_VERSION).unwrap(),
            scene,
        }
    }

    pub fn feet(&self, marker: &str) -> Vec3 {
        self.marker(marker) - Vec3::Z * 36.0
    }

    pub fn area(&self, at: Vec3) -> racc_area {
        ask!(self, area_at(raw(&at))).unwrap()
    }

    pub fn info(&self, marker: &str) -> racc_area_info {
        let area = self.area(self.marker(marker));
        ask!(self, area_info(area)).unwrap()
    }

    pub fn kills(&self, marker: &str) -> racc_kills {
        let area = self.area(self.marker(marker));
        ask!(self, area_kills(area)).unwrap()
    }

    /// From the start to the goal.
    pub fn way(&self, flags: u32) -> CallResult<FoundPath> {
        self.way_between(self.marker("start"), self.marker("goal"), flags)
    }

    pub fn way_between(&self, from: Vec3, to: Vec3, flags: u32) -> CallResult<FoundPath> {
        let handle = ask!(self, find_path(raw(&from), raw(&to), flags))?;
        let way = FoundPath {
            handle,
            waypoints: list!(self, path_waypoints(handle))?,
            cost: ask!(self, path_cost(handle))?,
            length: ask!(self, path_length(handle, 0))?,
        };
        println!("flags {flags:#x}: cost {}, {:?}", way.cost, way.waypoints);
        Ok(way)
    }

    /// Whether the path for these flags goes by the longer way's marker.
    pub fn detours(&self, flags: u32) -> bool {
        self.way(flags).unwrap().distance_to(self.feet("detour")) < 80.0
    }

    /// Has a new human die by his own command at a place.
    pub fn die_at(&self, marker: &str) {
        let human = self.human(marker);
        self.run(0.2);
        self.kill(human);
        self.run(0.2);
        self.kick(human);
    }

    pub fn atlas_path(&self) -> PathBuf {
        racc_atlas::path_in(&self.game_dir().join("addons/racc/data"), &self.map_name())
    }

    /// Ends the map, which saves the atlas, and begins it again.
    pub fn reload(&self) {
        self.change_level();
        self.run(0.3);
    }

    pub fn saved(&self) -> PlayRecord {
        self.reload();
        Atlas::read(&self.atlas_path()).unwrap().total()
    }

    /// As if another server had learnt it.
    pub fn teach(&self, record: PlayRecord) {
        let visit = Visit {
            began: 1,
            id: 1,
            build: 1,
            record,
        };
        Atlas::new(&self.map_name(), vec![visit])
            .write(&self.atlas_path())
            .unwrap();
        self.reload();
    }

    pub fn give_hints(&self, text: &str) {
        let path = self
            .game_dir()
            .join(format!("maps/{}.hints.toml", self.map_name()));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self.take_console();
        self.reload();
    }
}

impl FoundPath {
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let legs = self.waypoints.windows(2).map(|leg| {
            let [from, to] = [leg[0].at, leg[1].at].map(Vec3::from);
            let share = (point - from).dot(to - from) / from.distance_squared(to).max(0.01);
            from.lerp(to, share.clamp(0.0, 1.0)).distance(point)
        });
        legs.fold(f32::INFINITY, f32::min)
    }

    pub fn involves(&self, legs: u32) -> bool {
        self.waypoints
            .iter()
            .any(|waypoint| waypoint.leg & legs != 0)
    }
}

pub fn kill(killer: Vec3, victim: Vec3) -> Kill {
    Kill {
        victim: Point::of(victim),
        killer: Some(Point::of(killer)),
        cause: DeathCause::Enemy,
        weapon: racc_atlas::name("357"),
        gibbed: false,
        of_monster: false,
    }
}

/// A point as a hints file has it.
pub fn toml(at: Vec3) -> String {
    format!("{:?}", at.to_array())
}

/// The keys of a box round a point.
pub fn box_around(at: Vec3, half: f32) -> String {
    format!("min = {}\nmax = {}\n", toml(at - half), toml(at + half))
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: Vec3, within: f32) {
    let found = found.into();
    assert!(
        found.distance(expected) <= within,
        "{found} is not at {expected}"
    );
}

#[track_caller]
pub fn assert_about(found: f32, expected: f32, within: f32) {
    assert!(
        (found - expected).abs() <= within,
        "{found} is not {expected}"
    );
}
