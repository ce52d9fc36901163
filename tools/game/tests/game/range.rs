//! A shooting range: two scripted players in a test room, and what tests ask about them.

use std::ops::Deref;

use glam::Vec3;
use racc_ffi::{CONTENTS_WATER, MOVE_NOMONSTERS};
use racc_harness::{Arg, BspHull, LoggedCall, Mode, Scene, Stage};

/// Enough to survive any one test.
pub const STURDY: f32 = 1000.0;

pub fn stage(room: &str) -> Stage {
    racc_libraries::scene(room).mode(Mode::GameAlone)
}

pub struct Range {
    scene: Scene,
    pub shooter: usize,
    pub target: usize,
}

impl Deref for Range {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl Range {
    /// An open floor, with the target 256 in front of the shooter.
    pub fn flat() -> Self {
        Self::on(stage("flat"))
    }

    /// Both are bots, so that their bullets go the same way each time.
    pub fn on(stage: Stage) -> Self {
        let scene = stage.start();
        let [shooter, target] = [("Ada", "hgrunt"), ("Bo", "scientist")].map(|(name, model)| {
            let player = scene.join_bot_with(name, &[("model", model)]);
            scene.put(player, "start");
            player
        });
        let range = Self {
            scene,
            shooter,
            target,
        };
        range.move_target(256.0);
        // A newcomer may be frozen for a moment.
        range.run(2.0);
        range.take_log();
        range
    }

    /// From the start towards the goal, on the level.
    pub fn downrange(&self) -> Vec3 {
        (self.marker("goal") - self.marker("start"))
            .with_z(0.0)
            .normalize()
    }

    /// Stands the target so far from the start, and aims at its chest.
    pub fn move_target(&self, distance: f32) {
        self.place(
            self.target,
            self.marker("start") + self.downrange() * distance + Vec3::Z,
        );
        self.look_at(self.shooter, self.origin(self.target) + Vec3::Z * 16.0);
    }

    /// Puts a player on the bottom of the flooded tunnel between the start and the goal.
    pub fn submerge(&self, player: usize) {
        let above = self.marker("start").lerp(self.marker("goal"), 0.3);
        let mut depths = (0..64).map(|step| above - Vec3::Z * 8.0 * step as f32);
        let is_clear = |at| {
            self.trace(BspHull::Standing, at, at, MOVE_NOMONSTERS, None)
                .is_clear()
        };
        let under =
            depths.find(|&at| is_clear(at) && self.contents(at + Vec3::Z * 30.0) == CONTENTS_WATER);
        self.place(player, under.expect("the room has a flooded tunnel"));
    }

    pub fn set_health(&self, player: usize, health: f32) {
        self.edit(player, |vars| vars.health = health);
    }

    /// Gives the shooter a weapon, and waits until it is drawn.
    pub fn arm(&self, weapon: &str) {
        self.give(self.shooter, weapon);
        self.client_command(self.shooter, weapon);
        self.run(0.6);
    }

    /// Has the shooter hold buttons for a while, and let go.
    pub fn pull(&self, buttons: i32, seconds: f64) {
        self.press(self.shooter, buttons);
        self.run(seconds);
        self.press(self.shooter, 0);
    }

    pub fn weapon_model(&self, player: usize) -> String {
        self.string(self.vars(player).weaponmodel)
    }

    pub fn carries(&self, player: usize, weapon_id: i32) -> bool {
        self.vars(player).weapons & 1 << weapon_id != 0
    }

    pub fn spawn_at(&self, class: &str, at: Vec3) -> usize {
        self.spawn(class, &[("origin", &format!("{} {} {}", at.x, at.y, at.z))])
            .expect("it spawns")
    }

    /// All that the game has told the engine since this was last asked.
    pub fn news(&self) -> RangeEvents {
        RangeEvents(
            self.take_log()
                .into_iter()
                .map(|entry| entry.call)
                .collect(),
        )
    }
}

pub struct RangeEvents(pub Vec<LoggedCall>);

impl RangeEvents {
    /// The fields of each message of this name, as words.
    pub fn messages(&self, name: &str) -> Vec<String> {
        let word = |argument: &Arg| match argument {
            Arg::Byte(number) | Arg::Short(number) | Arg::Long(number) => number.to_string(),
            Arg::Text(text) => text.clone(),
            _ => "_".into(),
        };
        let words = |call: &LoggedCall| match call {
            LoggedCall::Message(message) if message.name.as_deref() == Some(name) => {
                Some(message.args.iter().map(word).collect::<Vec<_>>().join(" "))
            }
            _ => None,
        };
        self.0.iter().filter_map(words).collect()
    }

    pub fn shots(&self) -> usize {
        self.0
            .iter()
            .filter(|call| matches!(call, LoggedCall::Event(_)))
            .count()
    }

    pub fn has_logged(&self, ending: &str) -> bool {
        self.0
            .iter()
            .any(|call| matches!(call, LoggedCall::Log(line) if line.trim_end().ends_with(ending)))
    }

    pub fn has_played(&self, sample: &str) -> bool {
        self.0
            .iter()
            .any(|call| matches!(call, LoggedCall::Sound(sound) if sound.sample == sample))
    }
}
