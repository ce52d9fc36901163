//! One bot: a frame's way from its senses to its hands.

mod plan;
mod trace_log;

use glam::Vec3;
use racc_base::digest;
use racc_base::geometry::View;
use racc_games::{Command, Keys, Physics, Rules, Slot, WeaponTable};
use racc_mind::brain::{HandIntent, KnownWeapons, Mind, MoveIntent, Situation, Utterance};
use racc_mind::legs::{BySight, Legs, LegsInput, LegsStatus};
use racc_mind::memory::{Memory, Notes};
use racc_mind::percepts::Attention;
use racc_mind::profile::{Profile, SkillLimits};
use racc_nav::mesh::Mesh;
use racc_nav::motion::{Gaze, Hand, Keyboard, Posture, Stride, keys_for};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::Mouse;
use crate::outside::{Outside, Pause};
use crate::senses::{Body, HandState, Life, Senses, Surroundings, World};
pub use plan::BotPlan;

/// What is the same for every bot in a frame.
pub struct BotFrame<'a> {
    pub world: &'a dyn World,
    pub surroundings: &'a Surroundings,
    /// `None` while bots move by instinct.
    pub mesh: Option<&'a Mesh>,
    pub physics: Physics,
    pub weapon_table: &'a WeaponTable,
    pub hold_fire: bool,
    pub rules: Rules,
    pub intermission: bool,
    /// The server's settings let nobody move.
    pub frozen: bool,
    pub now: f64,
}

/// What the mind leaves the body to go on with, while nothing happens between two looks.
#[derive(Clone, Copy)]
struct Routine {
    /// `None` for the way that the legs go.
    look: Option<Vec3>,
    keys: Keys,
}

pub struct Bot {
    pub profile: Profile,
    pub senses: Senses,
    /// Stands between the bot and its mind, and passes everything on unless a client plays it.
    pub outside: Outside,
    skill_limits: SkillLimits,
    attention: Attention,
    memory: Memory,
    known_weapons: KnownWeapons,
    mind: Mind,
    legs: Option<Legs>,
    status: LegsStatus,
    /// The last errand that the legs were given, which they finish a move of before any other.
    errand: MoveIntent,
    routine: Option<Routine>,
    /// The seconds for which the mind has been left out.
    lulled: f32,
    instinct: BySight,
    mouse: Mouse,
    keyboard: Keyboard,
    charge: f32,
    random: Pcg32,
    /// `None` while it is alive. Joining counts as a death, so that every life starts alike.
    died_at: Option<f64>,
    /// Of those that may bring it back.
    next_key: usize,
}

impl Bot {
    pub fn new(slot: Slot, skill_limits: SkillLimits, profile: Profile) -> Bot {
        Bot {
            senses: Senses::new(slot, skill_limits),
            outside: Outside::default(),
            skill_limits,
            attention: Attention::default(),
            memory: Memory::default(),
            known_weapons: KnownWeapons::default(),
            mind: Mind::default(),
            legs: None,
            status: LegsStatus::Going,
            errand: MoveIntent::Wander,
            routine: None,
            lulled: 0.0,
            instinct: BySight::default(),
            mouse: Mouse::new(skill_limits),
            keyboard: Keyboard::default(),
            charge: 0.0,
            random: Pcg32::seed_from_u64(digest(profile.seed, profile.name.as_bytes())),
            died_at: Some(0.0),
            next_key: 0,
            profile,
        }
    }

    pub fn set_skill_limits(&mut self, skill_limits: SkillLimits) {
        self.skill_limits = skill_limits;
        self.senses.set_skill_limits(skill_limits);
        self.mouse.set_skill_limits(skill_limits);
    }

    pub fn obey(&mut self, order: Option<Vec3>) {
        self.mind.obey(order);
        self.routine = None;
        self.outside.overruled = order.is_some();
    }

    /// Takes up what it learnt on earlier visits, which is read while it waits for its first command.
    pub fn recall(&mut self, notes: Notes) {
        self.memory = Memory::new(notes);
        self.mind.leave_mesh();
        self.legs = None;
    }

    pub fn notes(&self, mesh: Option<&Mesh>, now: f64) -> Notes {
        self.memory.notes(mesh, now)
    }

    pub fn utterance(&mut self, now: f64) -> Option<Utterance> {
        self.died_at.is_none().then(|| self.mind.utterance(now))?
    }

    pub fn why(&self, now: f64) -> String {
        self.mind.why(&self.memory, now)
    }

    /// The mesh is about to go. The bot takes up the next one when it first thinks on it.
    pub fn leave_mesh(&mut self, mesh: &Mesh, now: f64) {
        self.memory.leave(mesh, now);
        self.mind.leave_mesh();
        self.legs = None;
    }

    pub fn think(&mut self, own: &Body, moment: &BotFrame, msec: u8) -> Command {
        let seconds = f32::from(msec) / 1000.0;
        if let Some(forced) = own.forced_view {
            self.mouse.adopt(View {
                pitch: forced.x,
                yaw: forced.y,
            });
        }
        let is_held = own.frozen || moment.frozen || moment.intermission;
        let mut command = if own.life == Life::Alive && !is_held {
            self.live(own, moment, seconds)
        } else {
            if own.life != Life::Alive {
                self.mind.die(own.feet());
            }
            self.wait(own.life, moment)
        };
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

    /// Dead, frozen, or at the scoreboard. The game goes on at a fresh press, but not every game at
    /// every key, so it tries one after another.
    fn wait(&mut self, life: Life, moment: &BotFrame) -> Command {
        const MOURNING: f64 = 0.6;
        const KEYS: [Keys; 3] = [Keys::JUMP, Keys::ATTACK, Keys::USE];
        self.outside.pause(Pause::of(life, moment.intermission));
        let since = moment.now - *self.died_at.get_or_insert(moment.now);
        let may_press = since > MOURNING && (life == Life::Respawnable || moment.intermission);
        let is_down = self.keyboard.held().contains(KEYS[self.next_key]);
        self.next_key = match may_press {
            true => (self.next_key + usize::from(is_down)) % KEYS.len(),
            false => 0,
        };
        let presses = may_press && self.keyboard.held().is_empty();
        Command {
            keys: if presses {
                KEYS[self.next_key]
            } else {
                Keys::empty()
            },
            ..Command::default()
        }
    }

    fn live(&mut self, own: &Body, moment: &BotFrame, seconds: f32) -> Command {
        let now = moment.now;
        if self.died_at.take().is_some() {
            self.senses.start_life();
            self.mind.start_life(own.feet());
            self.memory.enemies = Default::default();
            self.legs.iter_mut().for_each(Legs::halt);
            (self.instinct, self.status) = (BySight::default(), LegsStatus::Going);
        }
        if let Some(mesh) = moment.mesh.filter(|_| self.legs.is_none()) {
            self.memory.enter(mesh, self.profile.knowledge, now);
            (self.legs, self.routine) = (Some(Legs::new(mesh)), None);
        }
        let hands = HandState {
            view: self.mouse.view(),
            charge: self.charge,
        };
        (self.senses).sense(
            moment.world,
            own,
            hands,
            &self.attention,
            moment.surroundings,
            now,
        );
        let (stride, work) = (self.carry_on(moment, seconds))
            .unwrap_or_else(|| self.reflect(own.slot, moment, seconds));
        let ideal = work
            .look
            .filter(|look| look.length_squared() > 0.0 && look.is_finite())
            .map_or(
                View {
                    pitch: 0.0,
                    ..self.mouse.view()
                },
                View::along,
            );
        let body = Posture {
            view: self.mouse.turn_toward(ideal, seconds),
            ..self.senses.percepts().body
        };
        let mut keys = work.keys;
        if !self.outside.steers() {
            keys |= keys_for(&stride, &body, &moment.physics, &self.keyboard);
        }
        if log::log_enabled!(log::Level::Trace) {
            log::trace!(
                "{} {now:.2} {body} wants {:.0} with {keys}; {}, {:?}{}",
                self.profile.name,
                stride.velocity,
                self.errand,
                self.status,
                self.legs.as_ref().map(Legs::describe).unwrap_or_default()
            );
            self.narrate(moment);
        }
        Command {
            keys,
            typed: work.typed,
            ..Command::default()
        }
    }

    /// Walks on without a thought. `None` if the mind is needed.
    fn carry_on(&mut self, moment: &BotFrame, seconds: f32) -> Option<(Stride, HandIntent)> {
        let (percepts, now) = (self.senses.percepts(), moment.now);
        let routine = self
            .routine
            .filter(|_| percepts.are_uneventful() && !self.outside.has_client())?;
        let MoveIntent::Go(to, traveller) = self.errand else {
            return None;
        };
        let (legs, layout) = (self.legs.as_mut()?, self.memory.layout.as_mut()?);
        // The legs ask anew, and what the mind has asked for stands.
        self.attention.brushes.clear();
        self.attention.feel = None;
        let mut legs_input = LegsInput {
            mesh: moment.mesh?,
            layout,
            percepts,
            attention: &mut self.attention,
            traveller,
            name: &self.profile.name,
            now,
            seconds,
        };
        let stride;
        (stride, self.status) = legs.go(to, &mut legs_input);
        self.routine = self
            .routine
            .filter(|_| is_plain(&stride, self.status, legs));
        self.lulled += seconds;
        let look = match stride.gaze {
            Gaze::Needed(direction) => Some(direction),
            Gaze::Ahead(direction) => routine.look.or(Some(direction)),
            Gaze::Free => routine.look,
        };
        let work = HandIntent {
            look,
            keys: routine.keys,
            typed: None,
        };
        Some((layout.mines.curb(stride, &percepts.body, now), work))
    }

    /// Takes the percepts through the memory and the mind to the legs and the hands.
    fn reflect(&mut self, slot: Slot, moment: &BotFrame, seconds: f32) -> (Stride, HandIntent) {
        let (mesh, now) = (moment.mesh, moment.now);
        let faculties = match self.profile.faculties.in_effect() {
            faculties if self.skill_limits.tactics => faculties,
            faculties => faculties.naive(),
        };
        self.senses.is_deaf = !faculties.hearing;
        self.memory.pickups.is_untimed = !faculties.timing;
        self.memory.pickups.weapons_stay = moment.rules.weapons_stay;
        let percepts = self.senses.percepts();
        self.memory.absorb(percepts, mesh, now);
        self.mind
            .read_inventory(&mut self.known_weapons, moment.weapon_table, percepts, now);
        self.mouse.set_sensitivity(percepts.inventory.sensitivity());
        if let Some([least, most]) = percepts.recoil {
            self.mouse
                .recoil(least + (most - least) * self.random.random::<f32>());
        }
        self.attention = Attention::default();
        let mut situation = Situation {
            percepts,
            memory: &mut self.memory,
            attention: &mut self.attention,
            mesh,
            status: self.status,
            hold_fire: moment.hold_fire,
            rules: moment.rules,
            slot,
            name: &self.profile.name,
            faculties,
            personality: self.profile.personality,
            weapon_table: moment.weapon_table,
            known_weapons: &self.known_weapons,
            physics: &moment.physics,
            skill_limits: self.skill_limits,
            mouse_lag: self.mouse.lag(),
            random: &mut self.random,
            now,
            seconds: seconds + std::mem::take(&mut self.lulled),
        };
        let wanted = self.outside.decide(&mut self.mind, &mut situation);
        let interrupts = !matches!(wanted, MoveIntent::Go(..))
            && self.legs.as_ref().is_some_and(Legs::is_committed);
        self.errand = if interrupts { self.errand } else { wanted };
        let mapped = self
            .legs
            .as_mut()
            .zip(mesh)
            .zip(situation.memory.layout.as_mut());
        let mut stride = None;
        self.status = LegsStatus::Going;
        match (self.errand, mapped) {
            (MoveIntent::Go(to, traveller), Some(((legs, mesh), layout))) => {
                let mut legs_input = LegsInput {
                    mesh,
                    layout,
                    percepts,
                    attention: situation.attention,
                    traveller,
                    name: &self.profile.name,
                    now,
                    seconds,
                };
                let (step, status) = legs.go(to, &mut legs_input);
                let step = if legs.is_walking() {
                    self.mind.embellish(step, &mut situation)
                } else {
                    step
                };
                (stride, self.status) = (Some(step).filter(|_| status != LegsStatus::Lost), status);
            }
            (errand, _) => {
                self.legs.iter_mut().for_each(Legs::halt);
                stride = if let MoveIntent::Step(step) = errand {
                    Some(step)
                } else {
                    stride
                };
            }
        }
        let lure = if let MoveIntent::Go(to, _) = self.errand {
            Some(to).filter(|_| mesh.is_none())
        } else {
            None
        };
        if lure.is_some_and(|lure| BySight::is_at(lure, percepts.body.feet)) {
            self.status = LegsStatus::Arrived;
        }
        let stride = stride.unwrap_or_else(|| {
            self.instinct
                .steer(lure, percepts, situation.attention, now, seconds)
        });
        let stride = situation.memory.layout.as_mut().map_or(stride, |layout| {
            layout.mines.wonder(&percepts.body, situation.attention);
            layout.mines.curb(stride, &percepts.body, now)
        });
        let work = self.outside.handle(&mut self.mind, &stride, &mut situation);
        self.mouse
            .set_form(self.mind.experience(), self.mind.confidence(&situation));
        self.memory.wonder(percepts, mesh, &mut self.attention);
        if work.keys.contains(Keys::ATTACK) || percepts.recoil.is_some() {
            self.memory.enemies.note_shot(now);
        }

        let is_routine = self
            .legs
            .as_ref()
            .is_some_and(|legs| is_plain(&stride, self.status, legs))
            && Keys::RELOAD.contains(work.keys)
            && self.mind.is_at_ease(now);
        self.routine = is_routine.then(|| Routine {
            look: work.look.filter(|&look| stride.gaze != Gaze::Ahead(look)),
            keys: work.keys,
        });
        (stride, work)
    }
}

/// Whether the legs are on their way, and need neither eyes nor hands for it.
fn is_plain(stride: &Stride, status: LegsStatus, legs: &Legs) -> bool {
    status == LegsStatus::Going
        && legs.is_walking()
        && stride.hand == Hand::Idle
        && !matches!(stride.gaze, Gaze::Needed(_))
}
