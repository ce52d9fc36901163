//! Scenes: claims about play, staged in one room of our test maps.
//!
//! A room is a set of `info_target` markers named `ROOM.start`, `ROOM.goal` and so on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::ops::Deref;
use std::path::PathBuf;

use glam::{Vec3, Vec3Swizzles};
use racc_ffi::{DEAD_NO, FL_DUCKING, FL_ONGROUND, IN_FORWARD, MOVE_NOMONSTERS};

use crate::bsp::{BspMap, Pairs};
use crate::data::{our_map, our_maps};
use crate::geometry::angles_of;
use crate::{BspHull, Input, LoggedCall, Mode, Server, Setup, seeds};

/// A player is at a marker when their box is within this of it: the reach of a pickup.
const ARRIVAL_REACH: Vec3 = Vec3::new(32.0, 32.0, 52.0);
const JOIN_SECONDS: f64 = 10.0;

#[derive(Clone, Copy)]
struct Marker {
    origin: Vec3,
    yaw: f32,
}

impl Marker {
    fn read(entity: &Pairs) -> Option<(String, Self)> {
        let numbers = |key| -> Vec<f32> {
            let text = entity
                .get(key)
                .map(|text| text.to_string_lossy())
                .unwrap_or_default();
            text.split_whitespace()
                .filter_map(|number| number.parse().ok())
                .collect()
        };
        let name = entity
            .get(c"targetname")
            .filter(|_| entity.get(c"classname") == Some(c"info_target"))?;
        let origin = <[f32; 3]>::try_from(numbers(c"origin")).ok()?.into();
        let yaw = numbers(c"angles")
            .get(1)
            .or(numbers(c"angle").first())
            .copied()
            .unwrap_or(0.0);
        Some((name.to_string_lossy().into(), Self { origin, yaw }))
    }
}

/// The map that has a room, and the room's markers by their short names.
fn find_room(room: &str) -> Option<(PathBuf, BTreeMap<String, Marker>)> {
    let prefix = format!("{room}.");
    let mut paths: Vec<_> = fs::read_dir(our_maps())
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "bsp"));
    // The arena has no rooms, and is as large as all the rest together.
    paths.retain(|path| *path != our_map("racc_arena"));
    paths.sort();
    paths.into_iter().find_map(|path| {
        let entities = BspMap::parse_entities(&fs::read(&path).ok()?).ok()?;
        let all = entities.iter().filter_map(Marker::read);
        let markers: BTreeMap<_, _> = all
            .filter_map(|(name, marker)| Some((name.strip_prefix(&prefix)?.into(), marker)))
            .collect();
        (!markers.is_empty()).then_some((path, markers))
    })
}

/// A scene that has not started.
#[derive(Clone)]
pub struct Stage {
    setup: Setup,
    markers: BTreeMap<String, Marker>,
    settings: Vec<String>,
}

impl Stage {
    /// # Panics
    /// If none of our maps has the room.
    pub fn new(setup: Setup, room: &str) -> Self {
        let (map, markers) =
            find_room(room).unwrap_or_else(|| panic!("no map has a room named {room}"));
        Self {
            setup: setup.map(map),
            markers,
            settings: Vec::new(),
        }
    }

    /// Changes anything else about the server.
    pub fn setup(self, change: impl FnOnce(Setup) -> Setup) -> Self {
        Self {
            setup: change(self.setup),
            ..self
        }
    }

    pub fn mode(self, mode: Mode) -> Self {
        self.setup(|setup| setup.mode(mode))
    }

    /// Sets a cvar before the map loads.
    pub fn cvar(self, name: &str, value: impl Display) -> Self {
        self.setup(|setup| setup.cvar(name, value))
    }

    /// Types `racc set KEY VALUE` before the map loads.
    pub fn set(mut self, key: &str, value: impl Display) -> Self {
        self.settings.push(format!("racc set {key} \"{value}\""));
        self
    }

    /// Holds some of the bots' numbers, as lines of `section.key = value`, for a claim that depends on them.
    pub fn tuning(self, lines: &str) -> Self {
        self.setup(|setup| setup.file("addons/racc/scene.toml", lines))
            .set("tuning", "scene.toml")
    }

    /// No bot hops for speed.
    pub fn on_foot(self) -> Self {
        let levels =
            ["easy", "normal", "hard", "expert"].map(|level| format!("{level}.agility = 0\n"));
        self.setup(|setup| setup.file("addons/racc/levels.toml", levels.concat()))
    }

    /// # Panics
    /// If the server does not start.
    pub fn start(mut self) -> Scene {
        if self.setup.mode != Mode::GameAlone {
            let usual = [
                "quota 0".into(),
                "wait_for_mesh on".into(),
                format!("seed {}", self.setup.seed),
            ];
            self.setup
                .commands
                .extend(usual.map(|setting| format!("racc set {setting}")));
            self.setup.commands.append(&mut self.settings);
        }
        let server = self.setup.start().unwrap_or_else(|error| panic!("{error}"));
        Scene {
            server,
            markers: self.markers,
            tracks: RefCell::default(),
        }
    }
}

/// A player between two frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Pitch, yaw and roll.
    pub view: Vec3,
    pub health: f32,
    /// The `IN_` bits of the last command.
    pub buttons: i32,
    pub is_on_ground: bool,
    pub is_ducked: bool,
    pub water_level: i32,
    pub movetype: i32,
}

/// A server in a room. Its own ways of passing time also keep each player's track.
pub struct Scene {
    server: Server,
    markers: BTreeMap<String, Marker>,
    tracks: RefCell<BTreeMap<usize, Vec<Sample>>>,
}

impl Deref for Scene {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Scene {
    fn marked(&self, marker: &str) -> Marker {
        let found = self.markers.get(marker).copied();
        found.unwrap_or_else(|| {
            panic!(
                "the room has no marker {marker}, only {:?}",
                self.markers.keys()
            )
        })
    }

    /// Where a marker of the room is, such as `start`.
    pub fn marker(&self, marker: &str) -> Vec3 {
        self.marked(marker).origin
    }

    /// Has the plugin add a bot, and puts it at a marker.
    pub fn bot(&self, marker: &str) -> usize {
        self.bot_with(marker, "")
    }

    /// `options` are those of `racc add`, such as `name=Ada skill=expert`.
    ///
    /// # Panics
    /// Outside a `#[scene]`.
    pub fn bot_with(&self, marker: &str, options: &str) -> usize {
        seeds::require_scene();
        let before = self.players();
        let newcomer = || {
            let is_new = |player: &usize| !before.contains(player) && self.is_alive(*player);
            self.players().into_iter().find(is_new)
        };
        self.command(&format!("racc add {options}"));
        self.run_until(JOIN_SECONDS, || newcomer().is_some());
        let bot = newcomer().expect("the plugin added a bot");
        self.put(bot, marker);
        bot
    }

    /// Joins a human who stands idle at a marker.
    pub fn human(&self, marker: &str) -> usize {
        let human = self.join_human("Human");
        self.put(human, marker);
        human
    }

    /// Stands a player at a marker, facing its way, and starts a new track.
    pub fn put(&self, player: usize, marker: &str) {
        let Marker { origin, yaw } = self.marked(marker);
        // A marker may lie on the floor, as a pickup does.
        let mut heights = (0..=40).map(|lift| origin + Vec3::Z * lift as f32);
        let is_free = |&at: &Vec3| {
            self.trace(BspHull::Standing, at, at, MOVE_NOMONSTERS, None)
                .is_clear()
        };
        self.place(player, heights.find(is_free).unwrap_or(origin));
        self.face(player, 0.0, yaw);
        self.tracks.borrow_mut().remove(&player);
    }

    /// Orders a bot to a marker with `racc goto`.
    pub fn send(&self, bot: usize, marker: &str) {
        let Vec3 { x, y, z } = self.marker(marker);
        self.command(&format!("racc goto \"{}\" {x} {y} {z}", self.name(bot)));
    }

    pub fn is_alive(&self, player: usize) -> bool {
        self.health(player) > 0.0 && self.vars(player).deadflag == DEAD_NO
    }

    pub fn is_at(&self, player: usize, marker: &str) -> bool {
        (self.origin(player) - self.marker(marker))
            .abs()
            .cmple(ARRIVAL_REACH)
            .all()
    }

    /// Runs until the player is alive at the marker. If time runs out, says where the player went.
    pub fn reaches(&self, player: usize, marker: &str, seconds: f64) -> bool {
        let arrived = self.run_until(seconds, || {
            self.is_alive(player) && self.is_at(player, marker)
        });
        if !arrived {
            eprintln!(
                "{} did not reach {marker} at {}:",
                self.name(player),
                self.marker(marker)
            );
            let track = self.track(player);
            for Sample {
                time,
                origin,
                health,
                buttons,
                ..
            } in track.iter().step_by(track.len() / 24 + 1)
            {
                eprintln!("  {time:6.2} s at {origin:.0}, health {health}, buttons {buttons:#x}");
            }
        }
        arrived
    }

    /// Has a scripted player run straight at a marker, holding `buttons` too, and stop there.
    pub fn walk(&self, player: usize, marker: &str, buttons: i32, seconds: f64) -> bool {
        let arrived = self.run_until(seconds, || {
            let way = self.marker(marker) - self.origin(player);
            let yaw = angles_of(way).y;
            self.hold(
                player,
                Input {
                    yaw,
                    forward: 400.0,
                    buttons: buttons | IN_FORWARD,
                    ..Input::default()
                },
            );
            way.xy().length() < 16.0 && self.is_at(player, marker)
        });
        self.hold(
            player,
            Input {
                yaw: self.vars(player).v_angle[1],
                ..Input::default()
            },
        );
        arrived
    }

    /// Has a scripted player hold other buttons, with the same view and motion.
    pub fn press(&self, player: usize, buttons: i32) {
        self.hold(
            player,
            Input {
                buttons,
                ..self.held(player).unwrap_or_default()
            },
        );
    }

    /// Turns a player's eyes to a point.
    pub fn look_at(&self, player: usize, point: Vec3) {
        let angles =
            angles_of(point - self.origin(player) - Vec3::from(self.vars(player).view_ofs));
        self.face(player, 180.0 - (angles.x + 180.0) % 360.0, angles.y);
    }

    pub fn frame(&self) {
        self.server.frame();
        self.take_samples();
    }

    pub fn run(&self, seconds: f64) {
        self.run_until(seconds, || false);
    }

    pub fn run_until(&self, seconds: f64, mut is_done: impl FnMut() -> bool) -> bool {
        self.server.run_until(seconds, || {
            self.take_samples();
            is_done()
        })
    }

    fn take_samples(&self) {
        for player in self.players() {
            let (vars, mut tracks) = (self.vars(player), self.tracks.borrow_mut());
            let track = tracks.entry(player).or_default();
            track.pop_if(|last| last.time == self.time());
            track.push(Sample {
                time: self.time(),
                origin: vars.origin.into(),
                velocity: vars.velocity.into(),
                view: vars.v_angle.into(),
                health: vars.health,
                buttons: vars.button,
                is_on_ground: vars.flags & FL_ONGROUND != 0,
                is_ducked: vars.flags & FL_DUCKING != 0,
                water_level: vars.waterlevel,
                movetype: vars.movetype,
            });
        }
    }

    /// The player in each frame since they were last put at a marker.
    pub fn track(&self, player: usize) -> Vec<Sample> {
        self.tracks
            .borrow()
            .get(&player)
            .cloned()
            .unwrap_or_default()
    }

    /// Whether the player has held any of these buttons during their track.
    pub fn pressed(&self, player: usize, buttons: i32) -> bool {
        self.track(player)
            .iter()
            .any(|sample| sample.buttons & buttons != 0)
    }

    /// Each of the player's commands and its milliseconds, since the log was last taken.
    pub fn commands(&self, of: usize) -> Vec<(Input, u8)> {
        self.read_log(|log| {
            let commands = log.iter().filter_map(|entry| match entry.call {
                LoggedCall::Move {
                    player,
                    input,
                    msec,
                    ..
                } if player == of => Some((input, msec)),
                _ => None,
            });
            commands.collect()
        })
    }

    /// Loads the same map again with `changelevel`. The plugin brings its own bots back.
    pub fn change_level(&self) {
        self.command(&format!("changelevel {}", self.map_name()));
        self.tracks.take();
    }

    /// A new server with the same setup, and with the data that the plugin has saved.
    pub fn restart(self) -> Self {
        let server = self
            .server
            .restart()
            .unwrap_or_else(|error| panic!("{error}"));
        Self {
            server,
            markers: self.markers,
            tracks: RefCell::default(),
        }
    }
}
