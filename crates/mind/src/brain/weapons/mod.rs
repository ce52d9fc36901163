//! Weapons: which to hold, where to aim it, and when to pull which trigger.

mod aim;
mod ballistics;
mod bids;
mod choice;
mod clearing;
mod drawing;
mod duel;
mod firing;
mod known;
mod obstacles;
mod ready;
mod safety;
mod satchel;
mod shooter;
mod throwables;
mod unknown;

use std::fmt;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::weapons::facts::{AttackKind, FireButton, FireMode};
use racc_games::{Slot, Text, WeaponTable};

use crate::memory::Enemy;
use crate::percepts::{Percepts, SeenMonster};
pub use aim::{AimNoise, TargetTrack};
pub use known::KnownWeapons;
use known::WeaponPick;
pub use safety::can_hurt_friends;
pub use shooter::Shooter;

/// What the rest of the mind wants of the weapons.
#[derive(Clone, Copy, Debug)]
pub enum WeaponIntent {
    /// He is in view, or was a moment ago.
    Fight(Enemy),
    /// The same, of a monster that it can beat.
    Monster {
        seen: SeenMonster,
        seen_at: f64,
    },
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
    /// An enemy may appear anywhere, with no warning.
    Alert,
    Calm,
}

impl WeaponIntent {
    /// A bot that is alert takes an enemy to be no farther off than this.
    pub const ALERT_SECONDS: f32 = 0.9;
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
enum Activity {
    #[default]
    Idle,
    Ready,
    /// With the seconds that it expects the kill to take.
    Fighting(f32),
    HoldingFire,
    Steering,
    Throwing(AttackKind),
    WatchingSatchel,
    Clearing,
    HelpingLegs,
}

#[derive(Default)]
pub struct WeaponHandling {
    drawing: drawing::WeaponDrawing,
    aim_noise: AimNoise,
    firing: firing::Firing,
    friends: safety::Friends,
    /// Of the enemy who is `watched`, or else of a pest.
    track: TargetTrack,
    watched: Option<Slot>,
    choice: Option<duel::WeaponChoice>,
    /// The distance at which its fights tend to begin.
    usual_distance: f32,
    /// What to hold between fights, what the last review found best, and when the next is.
    readied: Option<WeaponPick>,
    best_at_last_review: Option<WeaponPick>,
    next_review: f64,
    /// The last look found the lines that it was asked about free.
    has_room: bool,
    /// Since when it has not, and until when explosives are out of favour for that.
    cramped_since: Option<f64>,
    cramped_until: f64,
    blast: Option<Blast>,
    throwing: Option<throwables::Throwing>,
    next_throw: f64,
    next_mine: f64,
    feels_for_walls: bool,
    mines_laid: ArrayVec<Vec3, 8>,
    trap: Option<satchel::SatchelTrap>,
    /// The detonator has turned out to be the other button than the weapon table says.
    swaps_satchel_buttons: bool,
    /// When a pest was first and last seen.
    pest_seen: Option<(f64, f64)>,
    /// When it set about a mine.
    clearing_since: Option<f64>,
    activity: Activity,
    held: Text,
}

impl WeaponHandling {
    /// What it has learnt of fights outlasts a death, and so do its mines.
    pub fn start_life(&mut self) {
        let mut old = std::mem::take(self);
        old.drawing.start_life();
        *self = WeaponHandling {
            drawing: old.drawing,
            usual_distance: old.usual_distance,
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
        self.drawing.update(known_weapons, percepts, now);
    }

    fn take_in(&mut self, shooter: &Shooter) {
        /// A line that stays blocked for this long is not about to clear.
        const CRAMPED: f64 = 0.35;
        let (percepts, now) = (shooter.percepts, shooter.now);

        if self.usual_distance == 0.0 {
            self.usual_distance = shooter.tuning.readiness.first_distance;
        }
        self.friends.update(percepts, now);
        self.follow_shot(shooter);
        self.activity = Activity::Idle;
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

    /// The distance to keep from an enemy who is now at this one. `None` if nothing can hurt him.
    pub fn best_range(&self, shooter: &Shooter, distance: f32) -> Option<f32> {
        let chosen = self.choice.filter(|choice| shooter.now - choice.at < 0.3);
        let weapon = chosen.and_then(|choice| shooter.weapon(choice.pick));
        let target_facts = choice::TargetFacts::typical(distance, &shooter.tuning.choice);
        let best =
            || Some(choice::best(&self.drawing, &target_facts, shooter, |_, wait| Some(wait))?.0);
        weapon.or_else(best).map(|weapon| weapon.mode.range())
    }

    /// Whether a weapon is being drawn or reloaded, during which the game ignores the use key.
    pub fn is_busy(&self, now: f64) -> bool {
        self.drawing.is_drawing(now) || self.drawing.is_reloading()
    }

    /// Whether it is reloading, or must before it can fight on.
    pub fn is_unready(&self, shooter: &Shooter) -> bool {
        /// A shorter wait is not worth going anywhere for.
        const LONG: f32 = 0.8;
        let now = shooter.now;
        let chosen = self.choice.filter(|choice| now - choice.at < 0.3);
        let weapon = chosen.map_or_else(|| shooter.weapon_in_hand(), |it| shooter.weapon(it.pick));
        weapon.is_some_and(|weapon| {
            let reloads = weapon.loaded() < 1.0 || weapon.owned.held && self.drawing.is_reloading();
            reloads
                && self.firing.steering.is_none()
                && self.firing.charging.is_none()
                && self.drawing.wait(&weapon, now) > LONG
        })
    }

    /// The centre and radius of a blast of its own, live or imminent.
    pub fn keep_clear(&self, now: f64) -> Option<(Vec3, f32)> {
        let blast = self.blast.filter(|blast| now < blast.until)?;
        Some((blast.at, blast.radius))
    }

    /// Whether the hands only hold a weapon, or reload it.
    pub fn are_at_rest(&self, now: f64) -> bool {
        matches!(self.activity, Activity::Idle | Activity::Ready)
            && self.firing.charging.is_none()
            && self.trap.is_none()
            && self.keep_clear(now).is_none()
    }

    /// Whether it has a charge that can go off at any moment, and will throw it back.
    pub fn is_about_to_kick(&self, shooter: &Shooter) -> bool {
        self.firing.charging.is_some_and(|(pick, since)| {
            let mode = shooter.weapon(pick).map(|weapon| weapon.mode);
            let charge = mode
                .filter(|mode| mode.kick > 0.0)
                .and_then(|mode| mode.charge);
            charge.is_some_and(|charge| shooter.now - since > charge.least.into())
        })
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
            match self.activity {
                Activity::Idle if held.is_empty() => write!(out, "has no weapon"),
                Activity::Idle => write!(out, "has no use for the {held}"),
                Activity::Ready if self.firing.charging.is_some() => {
                    write!(out, "keeps the {held} charged")
                }
                Activity::Ready if self.drawing.is_reloading() => write!(out, "reloads the {held}"),
                Activity::Ready => write!(out, "holds the {held} ready"),
                Activity::Fighting(seconds) => write!(
                    out,
                    "expects to kill in {seconds:.1} s with the {held}{second}"
                ),
                Activity::HoldingFire => write!(out, "holds its fire for a teammate"),
                Activity::Steering => write!(out, "steers a missile home"),
                Activity::Throwing(AttackKind::Grenade) => write!(out, "cooks a grenade"),
                Activity::Throwing(AttackKind::Satchel) => write!(out, "lays a satchel"),
                Activity::Throwing(AttackKind::Mine) => write!(out, "lays a mine"),
                Activity::Throwing(AttackKind::Creature) => write!(out, "lets creatures loose"),
                Activity::Throwing(_) => write!(out, "lobs a shot where he should be"),
                Activity::WatchingSatchel => write!(out, "has a thumb on its satchel's detonator"),
                Activity::Clearing => {
                    write!(out, "clears a mine, a pest or a monster with the {held}")
                }
                Activity::HelpingLegs => write!(out, "works something that is in its way"),
            }
        })
    }
}
