//! Weapons: which to hold, where to aim it, and when to pull which trigger.

mod aim;
mod ballistics;
mod choice;
mod drawing;
mod duel;
mod firing;
mod idle;
mod known;
mod safety;
mod satchel;
mod throwables;
mod unknown;

use std::fmt;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::weapons::facts::{AttackKind, FireButton, FireMode};
use racc_games::{Keys, Slot, Text, WeaponTable};
use racc_nav::motion::Hand;

use super::{HandIntent, Situation};
use crate::memory::Enemy;
use crate::percepts::Percepts;
pub use known::KnownWeapons;
use known::WeaponPick;

/// What the rest of the mind wants of the weapons.
#[derive(Clone, Copy, Debug)]
pub enum WeaponIntent {
    /// He is in view, or was a moment ago.
    Fight(Enemy),
    /// An unseen enemy's centre should come into view at this visible point, or is just round the
    /// corner from it, within so many seconds.
    Expect {
        at: Vec3,
        within: f32,
    },
    /// The bot is running from a pursuer.
    Withdraw {
        from: Vec3,
    },
    Calm,
}

/// An explosion of the bot's own making that is yet to come.
#[derive(Clone, Copy)]
struct Blast {
    at: Vec3,
    radius: f32,
    until: f64,
}

impl Blast {
    fn of(mode: &FireMode, at: Vec3, now: f64, seconds: f32) -> Blast {
        Blast {
            at,
            radius: mode.radius(),
            until: now + f64::from(seconds) + 0.15,
        }
    }
}

/// What the hands did in the last command.
#[derive(Clone, Copy, Default)]
enum Task {
    #[default]
    Idle,
    Ready,
    /// With the seconds that it expects the kill to take.
    Fighting(f32),
    HoldingFire,
    Steering,
    Scheming(AttackKind),
    Tending,
    Clearing,
    Serving,
}

#[derive(Default)]
pub struct WeaponHandling {
    rack: drawing::WeaponDrawing,
    wrist: aim::Wrist,
    firing_state: firing::Firing,
    friends: safety::Friends,
    /// Of the enemy who is `watched`, or else of a pest.
    track: aim::TargetTrack,
    watched: Option<Slot>,
    choice: Option<duel::WeaponChoice>,
    /// The distance at which its fights tend to begin.
    usual_distance: f32,
    /// What to hold between fights, and when to think about that again.
    readied: Option<WeaponPick>,
    next_review: f64,
    /// The last look found the lines that it was asked about free.
    has_room: bool,
    /// Since when it has not, and until when explosives are out of favour for that.
    cramped_since: Option<f64>,
    cramped_until: f64,
    blast: Option<Blast>,
    throwing: Option<throwables::Throwing>,
    next_scheme: f64,
    next_mine: f64,
    feels_for_walls: bool,
    mines_laid: ArrayVec<Vec3, 8>,
    trap: Option<satchel::SatchelTrap>,
    /// The detonator has turned out to be the other button than the weapon table says.
    swaps_satchel_buttons: bool,
    /// When a pest was first and last seen.
    pestered: Option<(f64, f64)>,
    /// When it set about a mine.
    sweeping: Option<f64>,
    task: Task,
    held: Text,
}

impl WeaponHandling {
    /// What it has learnt of fights outlasts a death, and so do its mines.
    pub fn start_life(&mut self) {
        const MIDDLING: f32 = 450.0;
        let mut old = std::mem::take(self);
        old.rack.start_life();
        *self = WeaponHandling {
            rack: old.rack,
            usual_distance: Some(old.usual_distance)
                .filter(|&it| it > 0.0)
                .unwrap_or(MIDDLING),
            mines_laid: old.mines_laid,
            swaps_satchel_buttons: old.swaps_satchel_buttons,
            ..WeaponHandling::default()
        };
    }

    /// Reads the display, and learns from it. Call it for every command, before anything else.
    pub fn read_inventory(
        &mut self,
        known_weapons: &mut KnownWeapons,
        weapon_table: &WeaponTable,
        percepts: &Percepts,
        now: f64,
    ) {
        known_weapons.update(percepts, weapon_table);
        self.rack.update(known_weapons, percepts, now);
    }

    /// Aims and pulls the triggers. Call it for every command. With no `look`, the gaze is free.
    pub fn handle(
        &mut self,
        intent: WeaponIntent,
        hand: Hand,
        situation: &mut Situation,
    ) -> HandIntent {
        self.take_in(situation);
        let mut work = self.work(intent, hand, situation);
        work.keys = self.rack.press(work.keys, situation.known_weapons);
        situation.attention.ranges |= self.feels_for_walls;
        work
    }

    fn take_in(&mut self, situation: &Situation) {
        /// A line that stays blocked for this long is not about to clear.
        const CRAMPED: f64 = 0.35;
        let (percepts, now) = (situation.percepts, situation.now);

        self.friends.update(percepts, now);
        self.follow_shot(situation);
        self.task = Task::Idle;
        if percepts.looked {
            self.held = percepts
                .inventory
                .held()
                .map(|it| it.listing.class)
                .unwrap_or_default();
            (self.has_room, self.feels_for_walls) = (safety::is_clear(percepts), false);
            let is_blocked = !self.has_room && !percepts.depths.is_empty();
            self.cramped_since = is_blocked.then(|| self.cramped_since.unwrap_or(now));
            if self
                .cramped_since
                .is_some_and(|since| now > since + CRAMPED)
            {
                self.cramped_until = now + 1.5;
            }
        }
    }

    /// The first of these that has a use for the hands has them.
    fn work(&mut self, intent: WeaponIntent, hand: Hand, situation: &mut Situation) -> HandIntent {
        let fight = match intent {
            WeaponIntent::Fight(enemy) => self.watch(&enemy, situation).map(|mark| (enemy, mark)),
            _ => None,
        };
        let mark = fight.as_ref().map(|fight| &fight.1);
        if self
            .throwing
            .is_some_and(|throwing| throwing.pulled.is_some())
            && let Some(work) = self.carry_out(mark, situation)
        {
            return work;
        }
        let is_jumping = matches!(hand, Hand::Gauss { .. });
        let is_charged = self.firing_state.charging.is_some();
        if !is_jumping
            && !is_charged
            && let Some(work) = self.tend(intent, mark, situation)
        {
            return work;
        }
        if let Some((enemy, mark)) = fight.filter(|_| !is_jumping)
            && let Some(work) = self.duel(&enemy, &mark, situation)
        {
            return work;
        }
        if !(is_charged && hand == Hand::Use)
            && let Some(work) = self.serve(hand, situation)
        {
            self.throwing = None;
            return work;
        }
        if self.firing_state.charging.is_some() {
            let mut work = self.make_ready(intent, situation);
            work.keys.set(Keys::USE, hand == Hand::Use);
            return work;
        }
        self.scheme(intent, situation);
        self.follow_through(situation)
            .or_else(|| self.carry_out(None, situation))
            .or_else(|| self.fend_off(situation))
            .or_else(|| self.sweep(situation))
            .unwrap_or_else(|| self.make_ready(intent, situation))
    }

    /// The distance to keep from an enemy who is now at this one. `None` if nothing can hurt him.
    pub fn best_range(&self, situation: &Situation, distance: f32) -> Option<f32> {
        let chosen = self.choice.filter(|choice| situation.now - choice.at < 0.3);
        let arm = chosen.and_then(|choice| situation.arm(choice.pick));
        let target_facts = choice::TargetFacts::typical(distance);
        let best =
            || Some(choice::best(&self.rack, &target_facts, situation, |_, wait| Some(wait))?.0);
        arm.or_else(best).map(|arm| arm.mode.range())
    }

    /// Whether a weapon is being drawn or reloaded, during which the game ignores the use key.
    pub fn is_busy(&self, situation: &Situation) -> bool {
        self.rack.is_drawing(situation.now) || self.rack.is_reloading()
    }

    /// Whether it is reloading, or must before it can fight on.
    pub fn is_unready(&self, situation: &Situation) -> bool {
        /// A shorter wait is not worth going anywhere for.
        const LONG: f32 = 0.8;
        let now = situation.now;
        let chosen = self.choice.filter(|choice| now - choice.at < 0.3);
        let arm = chosen.map_or_else(|| situation.arm_in_hand(), |it| situation.arm(it.pick));
        arm.is_some_and(|arm| {
            let reloads = arm.loaded() < 1.0 || arm.owned.held && self.rack.is_reloading();
            reloads
                && self.firing_state.steering.is_none()
                && self.firing_state.charging.is_none()
                && self.rack.wait(&arm, now) > LONG
        })
    }

    /// The centre and radius of a blast of its own, live or imminent.
    pub fn keep_clear(&self, now: f64) -> Option<(Vec3, f32)> {
        let blast = self.blast.filter(|blast| now < blast.until)?;
        Some((blast.at, blast.radius))
    }

    /// Whether the hands only hold a weapon, or reload it.
    pub fn are_at_rest(&self, now: f64) -> bool {
        matches!(self.task, Task::Idle | Task::Ready)
            && self.firing_state.charging.is_none()
            && self.trap.is_none()
            && self.keep_clear(now).is_none()
    }

    /// Whether what the hands are doing needs the legs to stop.
    pub fn wants_still(&self) -> bool {
        self.throwing.is_some_and(|throwing| throwing.is_planted)
    }

    /// A short sentence on what the hands are doing.
    pub fn why(&self) -> impl fmt::Display {
        fmt::from_fn(|out| {
            let held = self.held.trim_start_matches("weapon_");
            let second = match self.choice.map(|choice| choice.pick.button) {
                Some(FireButton::Secondary) => "'s second mode",
                _ => "",
            };
            match self.task {
                Task::Idle if held.is_empty() => write!(out, "has no weapon"),
                Task::Idle => write!(out, "has no use for the {held}"),
                Task::Ready if self.firing_state.charging.is_some() => {
                    write!(out, "keeps the {held} charged")
                }
                Task::Ready if self.rack.is_reloading() => write!(out, "reloads the {held}"),
                Task::Ready => write!(out, "holds the {held} ready"),
                Task::Fighting(seconds) => write!(
                    out,
                    "expects to kill in {seconds:.1} s with the {held}{second}"
                ),
                Task::HoldingFire => write!(out, "holds its fire for a teammate"),
                Task::Steering => write!(out, "steers a missile home"),
                Task::Scheming(AttackKind::Grenade) => write!(out, "cooks a grenade"),
                Task::Scheming(AttackKind::Satchel) => write!(out, "lays a satchel"),
                Task::Scheming(AttackKind::Mine) => write!(out, "lays a mine"),
                Task::Scheming(AttackKind::Creature) => write!(out, "lets creatures loose"),
                Task::Scheming(_) => write!(out, "lobs a shot where he should be"),
                Task::Tending => write!(out, "has a thumb on its satchel's detonator"),
                Task::Clearing => write!(out, "clears a mine or a pest with the {held}"),
                Task::Serving => write!(out, "works something that is in its way"),
            }
        })
    }
}
