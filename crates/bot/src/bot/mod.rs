//! One bot: a command's way from its senses to its hands. [`Bot::play`] shows the whole of it.

mod beliefs;
mod decision;
mod hands;
mod locomotion;
mod orders;
mod plan;
mod routine;
mod trace_log;

use racc_base::digest;
use std::sync::Arc;

use racc_base::geometry::View;
use racc_games::{Command, Keys, Locations, Physics, Rules, Slot, Typed, WeaponTable};
use racc_mind::brain::report::MindReport;
use racc_mind::brain::{KnownWeapons, Mind, Mode, Utterance};
use racc_mind::memory::{Memory, Notes};
use racc_mind::percepts::Attention;
use racc_mind::profile::{Faculties, Habits, Knowledge, Profile, SkillLimits};
use racc_nav::mesh::Mesh;
use racc_nav::motion::Keyboard;
use racc_nav::routes::SearchBudget;
use racc_tuning::Tuning;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::Mouse;
use crate::outside::Outside;
use crate::senses::{Body, HandState, Life, Senses, Surroundings, World};
pub use beliefs::BotBeliefs;
use hands::Controls;
use locomotion::Locomotion;
use orders::Orders;
pub use orders::{MoveOrder, OrderOutcome};
pub use plan::BotPlan;
use routine::Routine;

/// What is the same for every bot in a frame.
pub struct BotFrame<'a> {
    pub world: &'a dyn World,
    pub surroundings: &'a Surroundings,
    /// `None` while bots move by sight alone.
    pub mesh: Option<&'a Mesh>,
    pub search_budget: SearchBudget,
    pub physics: Physics,
    pub weapon_table: &'a WeaponTable,
    pub hold_fire: bool,
    pub mode: &'static Mode,
    pub rules: Rules,
    pub locations: &'a Locations,
    pub intermission: bool,
    /// The server's settings let nobody move.
    pub frozen: bool,
    pub now: f64,
}

pub struct Bot {
    pub profile: Profile,
    pub senses: Senses,
    /// Bids in place of the mind while a client plays the bot.
    pub outside: Outside,
    orders: Orders,
    skill_limits: SkillLimits,
    /// The profile's tuning, as its level has it.
    weights: Tuning,
    habits: Habits,
    attention: Attention,
    memory: Memory,
    known_weapons: KnownWeapons,
    mind: Mind,
    locomotion: Locomotion,
    routine: Option<Routine>,
    /// The seconds for which the mind has been left out.
    routine_seconds: f32,
    mouse: Mouse,
    keyboard: Keyboard,
    charge: f32,
    is_strafing: bool,
    random: Pcg32,
    /// `None` while it is alive. Joining counts as a death, so that every life starts alike.
    died_at: Option<f64>,
    /// When it will try to come back, once it can.
    respawns_at: Option<f64>,
    /// Of those that may bring it back.
    next_key: usize,
}

impl Bot {
    pub fn new(slot: Slot, skill_limits: SkillLimits, profile: Profile) -> Bot {
        Bot {
            senses: Senses::new(slot, skill_limits),
            outside: Outside::default(),
            orders: Orders::default(),
            skill_limits,
            weights: skill_limits.weights(&profile.tuning),
            habits: Habits::of_name(&profile.name),
            attention: Attention::default(),
            memory: Memory::default(),
            known_weapons: KnownWeapons::default(),
            mind: Mind::default(),
            locomotion: Locomotion::default(),
            routine: None,
            routine_seconds: 0.0,
            mouse: Mouse::new(skill_limits),
            keyboard: Keyboard::default(),
            charge: 0.0,
            is_strafing: false,
            random: Pcg32::seed_from_u64(digest(profile.seed, profile.name.as_bytes())),
            died_at: Some(0.0),
            respawns_at: None,
            next_key: 0,
            profile,
        }
    }

    pub fn set_skill_limits(&mut self, skill_limits: SkillLimits) {
        self.skill_limits = skill_limits;
        self.weights = skill_limits.weights(&self.profile.tuning);
        self.senses.set_skill_limits(skill_limits);
        self.mouse.set_skill_limits(skill_limits);
    }

    pub fn set_tuning(&mut self, tuning: &Arc<Tuning>) {
        if !Arc::ptr_eq(&self.profile.tuning, tuning) {
            self.weights = self.skill_limits.weights(tuning);
            self.profile.tuning = Arc::clone(tuning);
        }
    }

    /// Takes up what it learnt on earlier visits, which is read while it waits for its first command.
    pub fn recall(&mut self, notes: Notes) {
        self.memory = Memory::new(notes);
        self.mind.leave_mesh();
        self.locomotion.legs = None;
    }

    pub fn notes(&self, mesh: Option<&Mesh>, now: f64) -> Notes {
        self.memory.notes(mesh, now)
    }

    pub fn utterance(&mut self, now: f64) -> Option<Utterance> {
        self.died_at.is_none().then(|| self.mind.utterance(now))?
    }

    /// Whether it is gaining speed in the air.
    pub fn is_strafing(&self) -> bool {
        self.is_strafing
    }

    pub fn why(&self, mesh: Option<&Mesh>, now: f64) -> MindReport {
        self.mind.why(&self.memory, mesh, now)
    }

    /// The game has put everybody back at a spawn point, the living too.
    pub fn start_round(&mut self, now: f64) {
        self.died_at.get_or_insert(now);
        self.memory.start_round();
    }

    /// The weapons are no longer what they were.
    pub fn forget_weapons(&mut self) {
        self.known_weapons = KnownWeapons::default();
    }

    /// The mesh is about to go. The bot takes up the next one when it first thinks on it.
    pub fn leave_mesh(&mut self, mesh: &Mesh, now: f64) {
        self.memory.leave(mesh, now);
        self.mind.leave_mesh();
        self.locomotion.legs = None;
    }

    pub fn think(&mut self, own: &Body, frame: &BotFrame, msec: u8) -> Command {
        let seconds = f32::from(msec) / 1000.0;
        if let Some(forced) = own.forced_view {
            self.mouse.adopt(View {
                pitch: forced.x,
                yaw: forced.y,
            });
        }
        self.is_strafing = false;
        let is_held = own.frozen || frame.frozen || frame.intermission;
        let mut command = if own.life == Life::Alive && !is_held {
            self.play(own, frame, seconds)
        } else {
            if own.life != Life::Alive {
                self.mind.die(own.feet());
            }
            self.wait(own.life, frame)
        };
        if self.orders.take_suicide() {
            command.typed = Some(Typed::Kill);
        }
        command.keys = self.keyboard.play(command.keys, seconds);
        self.charge = if command.keys.contains(Keys::ATTACK2) {
            self.charge + seconds
        } else {
            0.0
        };
        Command {
            pitch: self.mouse.view().pitch,
            yaw: self.mouse.view().yaw,
            msec,
            ..command
        }
    }

    /// A living bot's command: senses, memory, mind, legs, gaze and trigger, mouse and keys.
    fn play(&mut self, own: &Body, frame: &BotFrame, seconds: f32) -> Command {
        self.sense(own, frame);
        let controls = self.follow_routine(frame, seconds).unwrap_or_else(|| {
            self.remember(frame);
            self.orders.hear_leader(frame.world, frame.now);
            let mut decision = self.decision(own.slot, frame, seconds);
            let intent = decision.arbitrate_legs();
            let stride = decision.walk(intent, seconds, &frame.search_budget);
            let controls = decision.arbitrate_gaze_and_trigger(stride);
            self.prepare_next(&controls, frame);
            controls
        });
        self.work_mouse_and_keys(&controls, frame, seconds)
    }

    fn sense(&mut self, own: &Body, frame: &BotFrame) {
        if self.died_at.take().is_some() {
            self.respawns_at = None;
            self.senses.start_life();
            self.mind.start_life(own.feet());
            self.memory.enemies = Default::default();
            self.locomotion.start_life();
        }
        if let Some(mesh) = frame.mesh.filter(|_| self.locomotion.legs.is_none()) {
            self.memory.enter(mesh, self.profile.knowledge, frame.now);
            self.locomotion.enter(mesh);
            self.routine = None;
        }
        let hands = HandState {
            view: self.mouse.view(),
            charge: self.charge,
        };
        (self.senses).sense(
            frame.world,
            own,
            hands,
            &self.attention,
            (frame.surroundings, frame.mode),
            frame.now,
        );
        let (surroundings, is_veteran) = (
            frame.surroundings,
            self.profile.knowledge == Knowledge::Veteran,
        );
        if frame.mode.has_flags
            && is_veteran
            && self.senses.percepts().looked
            && let Some(own) = surroundings.roster.flag_of(own.slot)
        {
            let stands = [own, 1 - own].map(|index| surroundings.flag_stands[index]);
            self.memory.flags.know_stands(stands);
        }
    }

    fn faculties(&self) -> Faculties {
        match self.profile.faculties.in_effect() {
            faculties if self.skill_limits.tactics => faculties,
            faculties => faculties.naive(),
        }
    }

    /// Takes the percepts into the memory, and a zoom or a recoil into the mouse.
    fn remember(&mut self, frame: &BotFrame) {
        let faculties = self.faculties();
        self.senses.is_deaf = !faculties.hearing;
        self.memory.pickups.is_untimed = !faculties.timing;
        self.memory.pickups.weapons_stay = frame.rules.weapons_stay;
        let percepts = self.senses.percepts();
        self.memory
            .absorb(percepts, frame.mesh, &self.weights, frame.now);
        self.mind.read_inventory(
            &mut self.known_weapons,
            frame.weapon_table,
            percepts,
            frame.now,
        );
        self.mouse.set_sensitivity(percepts.inventory.sensitivity());
        if let Some([least, most]) = percepts.recoil {
            self.mouse
                .recoil(least + (most - least) * self.random.random::<f32>());
        }
    }

    /// What a decision leaves behind: the hand's form, what to look for, and perhaps a routine.
    fn prepare_next(&mut self, controls: &Controls, frame: &BotFrame) {
        let percepts = self.senses.percepts();
        (self.orders).note_progress(
            percepts.body.feet,
            self.locomotion.intent,
            self.locomotion.status,
        );
        let confidence = self.mind.confidence(self.skill_limits.nerve);
        self.mouse.set_form(self.mind.experience(), confidence);
        self.memory
            .direct_attention(percepts, frame.mesh, &mut self.attention);
        if controls.keys.contains(Keys::ATTACK) || percepts.recoil.is_some() {
            self.memory.enemies.note_shot(frame.now);
        }
        self.routine = self.routine_after(controls, frame.now);
    }
}
