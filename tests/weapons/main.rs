//! Bots and their weapons: one scene for each claim of docs/contributor/mind.md.

mod care;
mod guns;
mod limits;
mod loadouts;
mod mods;
mod throwables;

use std::ffi::CString;
use std::ops::Deref;

use glam::Vec3;
use racc_ffi::{FL_GODMODE, MSG_ONE};
use racc_harness::{Arg, Flavour, Input, LoggedCall, Scene, Stage};

/// Ada, a bot who has only what she is given, and a human to use it on.
struct Range {
    scene: Scene,
    bot: usize,
    human: usize,
}

impl Deref for Range {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

/// An expert on an open floor, who has been told to stay at its start.
fn range(kit: &[&str]) -> Range {
    Range::new(racc_libraries::scene("flat"), "expert", kit)
}

fn untuned_range(kit: &[&str]) -> Range {
    Range::new(racc_libraries::untuned_scene("flat"), "expert", kit)
}

/// The same, with these lines in `weapons.toml`.
fn range_with_facts(facts: &str, kit: &[&str]) -> Range {
    Range::new(
        with_facts(racc_libraries::scene("flat"), facts),
        "expert",
        kit,
    )
}

fn with_facts(stage: Stage, facts: &str) -> Stage {
    let file = format!("version = 1\n{facts}");
    stage.setup(|setup| setup.file("addons/racc/weapons.toml", file))
}

impl Range {
    /// She holds her fire until [`Range::open`].
    fn new(stage: Stage, skill: &str, kit: &[&str]) -> Range {
        let stage = stage.setup(|setup| setup.flavour(Flavour::Xash));
        let scene = stage.set("hold_fire", "on").start();
        let human = scene.human("goal");
        let bot = scene.bot_with("start", &format!("name=Ada skill={skill}"));
        let range = Range { scene, bot, human };
        range.send(bot, "start");
        range.run(1.5);
        range.strip();
        kit.iter().for_each(|class| range.give(bot, class));
        range.run(2.0);
        range.put(bot, "start");
        range
    }

    fn strip(&self) {
        const SUIT: i32 = 1 << 31;
        self.spawn("player_weaponstrip", &[("targetname", "strip")]);
        let trigger = self.spawn("trigger_once", &[("target", "strip"), ("model", "*1")]);
        let (trigger, player) = (self.edict(trigger.unwrap()), self.edict(self.bot));
        // SAFETY: every game has this slot, and both edicts are live.
        self.game(|table| unsafe { (*table).pfnTouch.unwrap()(trigger, player) });
        self.frame();
        assert_eq!(self.vars(self.bot).weapons & !SUIT, 0);
    }

    /// A place by her start, where she faces along x.
    fn off(&self, x: f32, y: f32) -> Vec3 {
        self.marker("start") + Vec3::new(x, y, 0.0)
    }

    /// Stands the human in front of her, and lets her fire.
    fn open(&self, distance: f32) {
        self.place(self.human, self.off(distance, 0.0));
        // Until her next look, she takes him to be where he was.
        self.run(0.15);
        self.take_log();
        self.command("racc set hold_fire off");
    }

    /// Moves her, and has her stay there.
    fn post(&self, at: Vec3) {
        self.place(self.bot, at);
        self.command(&format!("racc goto Ada {} {} {}", at.x, at.y, at.z));
    }

    fn set_free(&self) {
        self.command("racc goto Ada");
    }

    fn set_health(&self, player: usize, health: f32) {
        self.edit(player, |vars| vars.health = health);
    }

    fn shield(&self, player: usize) {
        self.edit(player, |vars| vars.flags |= FL_GODMODE);
    }

    fn kills_within(&self, seconds: f64) -> bool {
        self.run_until(seconds, || !self.is_alive(self.human))
    }

    fn hurts_within(&self, seconds: f64) -> bool {
        let health = self.health(self.human);
        self.run_until(seconds, || self.health(self.human) < health)
    }

    fn is_unhurt(&self) -> bool {
        self.health(self.bot) == 100.0
    }

    /// Her shots since this was last asked, by their events: `mp5` for `events/mp5.sc`.
    fn shots(&self) -> Vec<String> {
        let name = |call: LoggedCall| match call {
            LoggedCall::Event(event) if event.ent == Some(self.bot) => {
                Some(event.name.replace("events/", "").replace(".sc", ""))
            }
            _ => None,
        };
        let log = self.take_log().into_iter();
        log.filter_map(|entry| name(entry.call)).collect()
    }

    fn has_fired(&self, event: &str) -> bool {
        self.shots().iter().any(|shot| shot == event)
    }

    /// Has a player run to his right, or with a negative speed to his left, as he faces along x.
    fn strafe(&self, player: usize, speed: f32) {
        let input = Input {
            side: speed,
            ..Input::default()
        };
        self.hold(player, input);
    }

    /// Tells her, as the game would, that the weapon with this id has another class and ammunition.
    fn relist(&self, id: i32, class: &str, [ammo, most]: [i32; 2]) {
        let (class, to) = (CString::new(class).unwrap(), self.edict(self.bot));
        // SAFETY: every engine has these slots, and they are given what they expect.
        self.engine(|table| unsafe {
            let message = (*table).pfnRegUserMsg.unwrap()(c"WeaponList".as_ptr(), -1);
            (*table).pfnMessageBegin.unwrap()(MSG_ONE, message, std::ptr::null(), to);
            (*table).pfnWriteString.unwrap()(class.as_ptr());
            for byte in [ammo, most, -1, -1, 0, 0, id, 0] {
                (*table).pfnWriteByte.unwrap()(byte);
            }
            (*table).pfnMessageEnd.unwrap()();
        });
    }
}

/// An expert with a stock weapon that is listed under a class of a mod's.
fn range_with_unknown(class: &str, boxes: &[&str]) -> Range {
    let range = range(&[]);
    let listing = range
        .take_log()
        .into_iter()
        .find_map(|entry| match entry.call {
            LoggedCall::Message(message)
                if message.args.first() == Some(&Arg::Text(class.into()))
                    && message.args.len() == 9 =>
            {
                match message.args[..] {
                    [_, Arg::Byte(ammo), Arg::Byte(most), .., Arg::Byte(id), _] => {
                        Some((id, [ammo, most]))
                    }
                    _ => None,
                }
            }
            _ => None,
        });
    let (id, ammo) = listing.expect("the game lists its weapons");
    range.relist(id, "weapon_blaster", ammo);
    range.give(range.bot, class);
    boxes.iter().for_each(|class| range.give(range.bot, class));
    range
}
