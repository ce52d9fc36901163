//! Bots sense and act as people do, and no better: one scene for each claim of docs/contributor/fairness.md.

mod fairness;
mod hands;
mod hearing;
mod sight;
mod touch;
mod wav;

use std::ffi::CString;

use glam::Vec3;
use racc_bot::sense_record::{BotState, PlayerSighting, SenseRecord, Sensed};
use racc_ffi::{EF_NODRAW, FL_GODMODE, IN_ATTACK, MSG_ONE};
use racc_games::NoiseKind;
use racc_harness::{Arg, Scene, Stage};
use racc_mind::arbiters::LegsPriority;
use racc_mind::percepts::Noise;

/// Ada, a bot who has been told to wait at a room's start, and a human who is not yet drawn.
struct Watchpost {
    scene: Scene,
    bot: usize,
    human: usize,
}

fn watchpost(room: &str, skill: &str) -> Watchpost {
    Watchpost::new(racc_libraries::scene(room), skill)
}

impl Watchpost {
    fn new(stage: Stage, skill: &str) -> Watchpost {
        let scene = stage.start();
        let human = scene.human("goal");
        let bot = scene.bot_with("start", &format!("name=Ada skill={skill}"));
        scene.edit(human, |vars| vars.effects |= EF_NODRAW);
        for player in [bot, human] {
            scene.edit(player, |vars| vars.flags |= FL_GODMODE);
        }
        scene.send(bot, "start");
        scene.run(2.5);
        scene.put(bot, "start");
        scene.run(1.0);
        scene.command("racc set log trace");
        scene.take_console();
        Watchpost { scene, bot, human }
    }

    /// A place by the bot's start, where it faces along x.
    fn off(&self, x: f32, y: f32) -> Vec3 {
        self.scene.marker("start") + Vec3::new(x, y, 0.0)
    }

    fn appear(&self, at: Vec3) {
        self.scene.place(self.human, at);
        self.scene
            .edit(self.human, |vars| vars.effects &= !EF_NODRAW);
    }

    /// What the bot has sensed since the console was last taken.
    fn sensed(&self) -> impl Iterator<Item = Sensed> {
        let records = SenseRecord::read_all(&self.scene.console()).unwrap();
        assert!(!records.is_empty(), "the log tells nothing of its senses");
        records.into_iter().map(|record| record.sensed)
    }

    /// One for each of its commands.
    fn states(&self) -> impl Iterator<Item = BotState> {
        self.sensed().filter_map(|sensed| match sensed {
            Sensed::State(state) => Some(state),
            _ => None,
        })
    }

    fn has_had(&self, reflex: LegsPriority) -> bool {
        self.states().any(|state| state.reflex == Some(reflex))
    }

    fn noises(&self) -> impl Iterator<Item = Noise> {
        self.sensed().filter_map(|sensed| match sensed {
            Sensed::Noise(noise) => Some(noise),
            _ => None,
        })
    }

    fn heard(&self, kind: NoiseKind) -> Vec<Noise> {
        self.noises().filter(|noise| noise.kind == kind).collect()
    }

    fn sightings(&self) -> impl Iterator<Item = PlayerSighting> {
        self.sensed().filter_map(|sensed| match sensed {
            Sensed::Player(sighting) => Some(sighting),
            _ => None,
        })
    }

    /// Runs until the bot has seen the human, and returns how long that took.
    fn time_to_see(&self, limit: f64) -> Option<f64> {
        let (start, mut has_looked) = (self.scene.time(), false);
        let seen = self.scene.run_until(limit, || {
            let records = SenseRecord::read_all(&self.scene.take_console()).unwrap();
            has_looked |= records.iter().any(|it| matches!(it.sensed, Sensed::Look));
            records
                .iter()
                .any(|it| matches!(it.sensed, Sensed::Player(_)))
        });
        assert!(has_looked, "the log tells of no look");
        seen.then(|| self.scene.time() - start)
    }

    fn yaw(&self) -> f32 {
        self.scene.vars(self.bot).v_angle[1]
    }

    /// The human fires once at a point.
    fn shoot(&self, at: Vec3) {
        self.scene.look_at(self.human, at);
        self.scene.press(self.human, IN_ATTACK);
        self.scene.run(0.05);
        self.scene.press(self.human, 0);
    }

    /// Sends the bot a message, as the game would.
    fn tell(&self, name: &str, size: i32, arguments: &[Arg]) {
        let (name, to) = (CString::new(name).unwrap(), self.scene.edict(self.bot));
        // SAFETY: every engine has these slots, and they are given what they expect.
        self.scene.engine(|table| unsafe {
            let id = (*table).pfnRegUserMsg.unwrap()(name.as_ptr(), size);
            (*table).pfnMessageBegin.unwrap()(MSG_ONE, id, std::ptr::null(), to);
            for argument in arguments {
                match *argument {
                    Arg::Byte(value) => (*table).pfnWriteByte.unwrap()(value),
                    Arg::Short(value) => (*table).pfnWriteShort.unwrap()(value),
                    Arg::Long(value) => (*table).pfnWriteLong.unwrap()(value),
                    Arg::Coord(value) => (*table).pfnWriteCoord.unwrap()(value),
                    _ => panic!("no scene sends {argument:?}"),
                }
            }
            (*table).pfnMessageEnd.unwrap()();
        });
    }

    /// A wound that makes no sound.
    fn wound(&self, health: i32, from: Vec3) {
        let [x, y, z] = from.to_array().map(Arg::Coord);
        self.tell(
            "Damage",
            12,
            &[Arg::Byte(0), Arg::Byte(health), Arg::Long(0), x, y, z],
        );
    }
}

fn most(figures: impl IntoIterator<Item = f32>) -> f32 {
    figures
        .into_iter()
        .reduce(f32::max)
        .expect("there are figures")
}
