//! What bots believe and decide: one scene for each goal, tactic and way of acting together.

mod goals;
mod hazards;
mod humans;
mod memory;
mod personalities;
mod squads;
mod tactics;

use glam::Vec3;
use racc_ffi::{EF_NODRAW, FL_GODMODE};
use racc_harness::{Scene, Stage};

/// Ada, an expert who waits at a room's start until she is let go, and an enemy who is not yet drawn.
struct Play {
    scene: Scene,
    ada: usize,
    enemy: usize,
}

fn play(room: &str) -> Play {
    Play::new(racc_libraries::scene(room), "")
}

impl Play {
    fn new(stage: Stage, options: &str) -> Play {
        let scene = stage.set("chat", "off").set("log", "debug").start();
        let enemy = scene.human("goal");
        scene.edit(enemy, |vars| {
            vars.effects |= EF_NODRAW;
            vars.flags |= FL_GODMODE;
        });
        let ada = scene.bot_with(
            "start",
            &format!("name=Ada skill=expert personality=achiever {options}"),
        );
        scene.send(ada, "start");
        scene.run(2.0);
        Play { scene, ada, enemy }
    }

    /// Gives Ada a gun with plenty of ammunition, and full armour, so that she needs nothing.
    fn arm(self, gun: &str) -> Play {
        arm(&self.scene, self.ada, gun);
        self.scene.run(2.0);
        self
    }

    /// Ends the order that keeps her waiting, and starts a new track.
    fn release(&self) {
        self.scene.put(self.ada, "start");
        self.scene.command("racc goto Ada");
    }

    fn show_enemy(&self, at: Vec3) {
        self.scene.place(self.enemy, at);
        self.scene
            .edit(self.enemy, |vars| vars.effects &= !EF_NODRAW);
    }

    fn why(&self) -> String {
        self.scene.command("racc why Ada")
    }

    /// Runs until her goal stack or her beliefs hold these words.
    fn comes_to(&self, words: &str, seconds: f64) -> bool {
        comes_to(&self.scene, "Ada", words, seconds)
    }

    /// Whether they hold them at any time in so many seconds.
    fn ever_thinks(&self, words: &str, seconds: f64) -> bool {
        thinks_within(&self.scene, "Ada", words, seconds)
    }

    fn distance(&self, marker: &str) -> f32 {
        self.scene
            .origin(self.ada)
            .distance(self.scene.marker(marker))
    }

    fn passed(&self, marker: &str) -> bool {
        passed(&self.scene, self.ada, marker)
    }

    fn is_exposed(&self) -> bool {
        in_sight(
            &self.scene,
            self.scene.origin(self.ada),
            self.scene.origin(self.enemy),
        )
    }
}

fn arm(scene: &Scene, player: usize, gun: &str) {
    scene.give(player, gun);
    for ammo in ["gaussclip", "buckshot", "357", "9mmAR"] {
        (0..10).for_each(|_| scene.give(player, &format!("ammo_{ammo}")));
    }
    // What it could not carry would lie about.
    let spare = scene.entities().into_iter().filter(|&it| {
        scene.class(it).starts_with("ammo_")
            && scene.origin(it).distance(scene.origin(player)) < 64.0
    });
    spare.for_each(|entity| scene.remove(entity));
    scene.edit(player, |vars| vars.armorvalue = 100.0);
}

/// `racc why` without the scores, which also list what the bot is not doing.
fn thoughts(scene: &Scene, name: &str) -> String {
    let why = scene.command(&format!("racc why {name}"));
    let (goals, rest) = why.split_once("scores:").expect("there are scores");
    [
        goals,
        rest.split_once("beliefs:").expect("there are beliefs").1,
    ]
    .concat()
}

fn thinks_within(scene: &Scene, name: &str, words: &str, seconds: f64) -> bool {
    (0..=(seconds * 10.0) as u32).any(|tenth| {
        scene.run(if tenth == 0 { 0.0 } else { 0.1 });
        thoughts(scene, name).contains(words)
    })
}

/// The same, for when it should: a failure tells what the bot thought instead.
fn comes_to(scene: &Scene, name: &str, words: &str, seconds: f64) -> bool {
    scene.take_console();
    let has = thinks_within(scene, name, words, seconds);
    if !has {
        let console = scene.take_console();
        let reports: Vec<_> = console.split("goals:").collect();
        reports
            .iter()
            .step_by(reports.len() / 4 + 1)
            .skip(1)
            .for_each(|report| eprintln!("{report}"));
    }
    has
}

fn passed(scene: &Scene, player: usize, marker: &str) -> bool {
    let track = scene.track(player);
    track
        .iter()
        .any(|sample| sample.origin.distance(scene.marker(marker)) < 128.0)
}

fn in_sight(scene: &Scene, one: Vec3, other: Vec3) -> bool {
    scene
        .trace(
            racc_harness::BspHull::Point,
            one,
            other,
            racc_ffi::MOVE_NOMONSTERS,
            None,
        )
        .is_clear()
}

/// The degrees between a view and the level direction from one point to another.
fn degrees_off(view: Vec3, from: Vec3, to: Vec3) -> f32 {
    glam::Vec2::from_angle(view.y.to_radians())
        .angle_to((to - from).truncate())
        .to_degrees()
        .abs()
}

/// Spawns a pickup on the floor under a point.
fn lay(scene: &Scene, class: &str, at: Vec3) -> usize {
    let origin = format!("{} {} {}", at.x, at.y, at.z - 28.0);
    scene.spawn(class, &[("origin", &origin)]).unwrap()
}

/// A point as a command takes it.
fn words(at: Vec3) -> String {
    format!("{} {} {}", at.x, at.y, at.z)
}
