//! What bots believe and decide: one scene for each goal, tactic and way of acting together.

mod busters;
mod capture_the_flag;
mod goals;
mod hazards;
mod humans;
mod last_standing;
mod memory;
mod monsters;
mod personalities;
mod squads;
mod tactics;
mod thoughts;

use glam::Vec3;
use racc_ffi::{EF_NODRAW, FL_GODMODE};
use racc_games::ItemKind;
use racc_harness::{Scene, Stage};
use racc_mind::brain::report::MindReport;

use thoughts::{Thought, comes_to, thinks_within, why};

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
        let scene = stage.set("chat", "off").start();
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

    fn why(&self) -> MindReport {
        why(&self.scene, "Ada")
    }

    /// Runs until she has this thought.
    fn comes_to(&self, thought: impl Thought, seconds: f64) -> bool {
        comes_to(&self.scene, "Ada", thought, seconds)
    }

    /// Whether she has it at any time in so many seconds.
    fn ever_thinks(&self, thought: impl Thought, seconds: f64) -> bool {
        thinks_within(&self.scene, "Ada", thought, seconds)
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

fn is_weapon(item: ItemKind, name: &str) -> bool {
    matches!(item, ItemKind::Weapon(class) if class.as_str() == name)
}

/// Whether the bot believes that the gauss gun has been taken.
fn misses_gauss(report: &MindReport) -> bool {
    (report.missing_pickups.iter()).any(|pickup| is_weapon(pickup.item, "gauss"))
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
