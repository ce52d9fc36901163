//! Decides what a bot wants: where its legs should go, where to look, and when to fire.

mod anticipation;
mod assignment;
mod bid_hands;
mod bid_legs;
mod cover;
mod fleeing;
mod footwork;
mod goals;
mod judgement;
mod looking_around;
mod modes;
mod monsters;
mod needs;
mod odds;
mod panic;
mod pickup_scores;
mod reason;
mod reflexes;
pub mod report;
mod report_text;
mod squad;
mod stuck;
mod views;
mod weapons;
mod why;

use glam::Vec3;
use racc_games::{FlagState, WeaponTable};

use crate::arbiters::LegsPriority;
use crate::memory::Enemy;
use crate::percepts::Percepts;
pub use assignment::Assignment;
pub use goals::Goal;
use goals::{GoalStep, Goals, Task};
pub use modes::{Mode, Sides};
pub use reason::Reason;
pub use squad::{HumanOrder, Utterance};
pub use views::{Beliefs, GameFacts, MindInput, Persona};
use weapons::WeaponHandling;
pub use weapons::{AimNoise, KnownWeapons, Shooter, TargetTrack};

#[derive(Default)]
pub struct Mind {
    target: Option<Enemy>,
    fight_odds: odds::Odds,
    goals: Goals,
    squad: squad::Squad,
    duty: Option<Task>,
    reviewed_at: f64,
    /// Something has happened that may change what is best.
    is_stale: bool,
    /// Whether it was marked, and the state of the flags, when it last took in the news.
    objectives: (bool, Option<[FlagState; 2]>),
    /// The distance that its weapon likes.
    range: f32,
    /// It cannot shoot until it has reloaded, or charged.
    is_unready: bool,
    /// What the goals have asked for, unless a reflex has overruled them.
    goal_step: Option<GoalStep>,
    footwork: footwork::Footwork,
    looking_around: looking_around::LookingAround,
    weapons: WeaponHandling,
    reflexes: reflexes::Reflexes,
    monsters: monsters::MonsterWatch,
    panic: panic::PanicLevel,
    fleeing: fleeing::Fleeing,
    /// Seconds spent in fights on this map.
    fought: f32,
    /// What has taken the legs from the goals.
    reflex: Option<LegsPriority>,
}

impl Mind {
    /// Drop everything, go to a place and wait there. `None` lets the bot play again.
    pub fn obey(&mut self, order: Option<Vec3>) {
        self.goals.obey(order);
    }

    pub fn die(&mut self, at: Vec3) {
        self.goals.die(at);
        self.reflex = None;
    }

    /// Orders and experience outlast a death, and nothing else does.
    pub fn start_life(&mut self, at: Vec3) {
        *self = Mind {
            goals: Goals::spawned(self.goals.order(), at),
            fought: self.fought,
            weapons: std::mem::take(&mut self.weapons),
            squad: std::mem::take(&mut self.squad),
            ..Mind::default()
        };
        self.weapons.start_life();
        self.squad.start_life();
    }

    /// Posts and places mean nothing on the next mesh.
    pub fn leave_mesh(&mut self) {
        (self.fight_odds, self.squad, self.duty) = Default::default();
        self.goals = Goals::spawned(self.goals.order(), Vec3::ZERO);
    }

    pub fn panic(&self) -> f32 {
        self.panic.factor()
    }

    /// What it is doing, in a word.
    pub fn goal(&self) -> &'static str {
        let top = self.goals.top().map(|top| top.goal);
        self.reflex_name()
            .unwrap_or(top.unwrap_or(Goal::Wander).name())
    }

    fn reflex_name(&self) -> Option<&'static str> {
        self.reflex?.reflex_name()
    }

    /// From 0 on joining to 1 when it has warmed up.
    pub fn experience(&self) -> f32 {
        const WARMED_UP: f32 = 30.0;
        (self.fought / WARMED_UP).min(1.0)
    }

    /// From 0 to 1. Panic takes it away, and so does an enemy who seems fitter or better armed.
    pub fn confidence(&self, nerve: f32) -> f32 {
        let odds = self
            .target
            .and(self.fight_odds.threat)
            .map_or(1.0, |threat| threat.odds.min(1.0));
        (0.5 + 0.5 * odds - self.panic.factor() / nerve).clamp(0.0, 1.0)
    }

    /// Whether it would decide as it just has, so long as nothing happens before its next look.
    fn is_settled(&self) -> bool {
        self.reflex.is_none()
            && !self.is_stale
            && self.panic.broke_at().is_none()
            && !self.weapons.wants_still()
    }

    /// Whether it would also leave its eyes and hands as they are.
    pub fn is_at_ease(&self, now: f64) -> bool {
        self.is_settled()
            && self.target.is_none()
            && self.monsters.is_at_rest()
            && self.reflexes.are_at_rest(now)
            && self.weapons.are_at_rest(now)
    }

    /// What it says to its teammates in this command.
    pub fn utterance(&mut self, now: f64) -> Option<Utterance> {
        self.squad.talk.next(now)
    }

    /// Brings the known weapons up to date, which [`Beliefs`] then only reads.
    pub fn read_inventory(
        &mut self,
        known_weapons: &mut KnownWeapons,
        weapon_table: &WeaponTable,
        percepts: &Percepts,
        now: f64,
    ) {
        self.weapons
            .read_inventory(known_weapons, weapon_table, percepts, now);
    }
}
