//! Decides what a bot wants: where its legs should go, where to look, and when to fire.

mod arms;
mod combat;
mod flight;
mod goals;
mod panic;
mod plight;
mod reflexes;
mod wants;

use std::fmt;

use glam::{Vec2, Vec3};
use rand_pcg::Pcg32;

use crate::actuation::{Keys, Typed};
use crate::memory::Memory;
use crate::navigation::mesh::{Mesh, Travel};
use crate::navigation::motion::{Gaze, Stride};
use crate::navigation::{Physics, Status, Traveller};
use crate::profile::Talent;
use crate::sensing::{Attention, Percepts};
use arms::{Arms, Intent};
pub use arms::{Arsenal, Edition};

/// Everything that the mind goes by during one command.
pub struct Situation<'a> {
    pub percepts: &'a Percepts,
    pub memory: &'a mut Memory,
    pub attention: &'a mut Attention,
    /// `None` while the bot moves by instinct.
    pub mesh: Option<&'a Mesh>,
    /// How the legs got on in the last command.
    pub status: Status,
    pub hold_fire: bool,
    /// `mp_friendlyfire`.
    pub friendly_fire: bool,
    pub arsenal: &'a Arsenal,
    /// Only the first trigger of ordinary guns, chosen by their power.
    pub plain_arms: bool,
    pub physics: &'a Physics,
    pub talent: Talent,
    /// How far the view trails a moving target, in seconds.
    pub mouse_lag: f32,
    pub random: &'a mut Pcg32,
    pub now: f64,
    /// The length of the command.
    pub seconds: f32,
}

/// What the mind asks of the legs.
#[derive(Clone, Copy, Debug)]
pub enum Errand {
    Go(Vec3, Traveller),
    /// Footwork in a fight, or a step out of harm's way.
    Step(Stride),
    /// Wherever sight leads.
    Wander,
}

impl fmt::Display for Errand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Errand::Go(to, _) => write!(out, "for {to:.0}"),
            Errand::Step(_) => write!(out, "stepping"),
            Errand::Wander => write!(out, "wandering"),
        }
    }
}

/// What the mind asks of the hands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Handiwork {
    /// The direction to turn to.
    pub look: Option<Vec3>,
    pub keys: Keys,
    pub typed: Option<Typed>,
}

#[derive(Default)]
pub struct Mind {
    goals: goals::Goals,
    combat: combat::Combat,
    arms: Arms,
    reflexes: reflexes::Reflexes,
    panic: panic::Panic,
    flight: flight::Flight,
    /// Seconds spent in fights on this map.
    fought: f32,
    /// What has taken the legs from the goals, for the log.
    urge: &'static str,
}

impl Mind {
    /// Drop everything, go to a place and wait there. `None` lets the bot play again.
    pub fn obey(&mut self, order: Option<Vec3>) {
        self.goals.obey(order);
    }

    /// An order and experience outlast a death, and nothing else does.
    pub fn start_life(&mut self) {
        let order = self.goals.order();
        *self = Mind {
            fought: self.fought,
            arms: std::mem::take(&mut self.arms),
            ..Mind::default()
        };
        self.arms.start_life();
        self.obey(order);
    }

    pub fn panic(&self) -> f32 {
        self.panic.factor()
    }

    pub fn urge(&self) -> &'static str {
        self.urge
    }

    /// From 0 on joining to 1 when it has warmed up.
    pub fn experience(&self) -> f32 {
        const WARMED_UP: f32 = 30.0;
        (self.fought / WARMED_UP).min(1.0)
    }

    /// From 0 to 1. Panic takes it away, and so does an enemy who seems fitter or better armed.
    pub fn confidence(&self, situation: &Situation) -> f32 {
        let odds = self.combat.target().map_or(0.0, |enemy| {
            let health = situation
                .memory
                .enemies
                .health(enemy.last.who, situation.now);
            let power = situation.arsenal.power(&enemy.last.outfit.weapon);
            let outgunned = if power > situation.arsenal.firepower(&situation.percepts.kit) {
                0.25
            } else {
                0.0
            };
            ((situation.percepts.health - health) / 200.0 - outgunned).min(0.0)
        });
        (1.0 + odds - self.panic.factor() / situation.talent.nerve).clamp(0.0, 1.0)
    }

    pub fn decide(&mut self, situation: &mut Situation) -> Errand {
        let Situation {
            percepts,
            talent,
            now,
            seconds,
            ..
        } = *situation;
        self.panic.update(percepts, talent.nerve, now, seconds);
        self.reflexes.take_in(situation);
        self.combat.pick_target(situation);
        self.fought += self.combat.target().map_or(0.0, |_| seconds);
        let footwork = self
            .combat
            .footwork(&self.arms, situation)
            .map(Errand::Step);
        let dodge = self.reflexes.dodge(situation).map(Errand::Step);
        let flees = self
            .panic
            .broke_at()
            .is_some_and(|since| now - since >= talent.reaction_seconds.into());
        let flight = flees.then(|| self.flight.run(situation)).flatten();
        let urges = [
            ("dodging", dodge),
            ("fleeing", flight),
            ("fighting", footwork),
        ];
        let urge = urges
            .into_iter()
            .find_map(|(name, errand)| Some((name, errand?)));
        let errand;
        (self.urge, errand) = urge
            .filter(|_| self.goals.order().is_none())
            .unwrap_or_else(|| ("calm", self.goals.pursue(situation)));
        match errand {
            Errand::Go(to, traveller) => Errand::Go(
                to,
                Traveller {
                    hands_busy: self.arms.is_busy(situation),
                    ..traveller
                },
            ),
            errand => errand,
        }
    }

    /// The one arbiter of the gaze and the trigger, given what the legs ask of them.
    pub fn handle(&mut self, stride: &Stride, situation: &mut Situation) -> Handiwork {
        let (percepts, now) = (situation.percepts, situation.now);
        let busy = !percepts.body.on_ground && matches!(stride.gaze, Gaze::Needed(_));
        let target = self.combat.target().filter(|_| !busy);
        let intent = target.copied().map_or(Intent::Calm, Intent::Fight);
        let mut work = self.arms.handle(intent, stride.hand, situation);
        let glance = self.reflexes.glance(now);
        let watched = percepts
            .players
            .first()
            .map(|seen| seen.exposed - percepts.body.eyes());
        work.look = work.look.or(match stride.gaze {
            Gaze::Needed(direction) => Some(direction),
            Gaze::Ahead(direction) => glance.or(Some(direction)),
            Gaze::Free => glance.or(watched),
        });
        if self.goals.despairs() {
            work.typed = Some(Typed::Kill);
        }
        work
    }
}

impl Situation<'_> {
    /// Whether there is room for a few steps that way.
    fn is_open(&self, way: Vec2) -> bool {
        let (feet, step) = (self.percepts.body.feet, (way * 56.0).extend(0.0));
        match self.mesh {
            Some(mesh) => mesh.areas.is_open_between(feet, feet + step),
            None => self.percepts.ranges.is_none_or(|ranges| ranges.allow(step)),
        }
    }

    /// The kinds of travel that take equipment and that this bot has the skill for.
    fn skills(&self) -> Travel {
        if self.talent.gauss_jumps {
            Travel::EQUIPPED
        } else {
            Travel::LONG_JUMP
        }
    }

    fn equipment(&self) -> Travel {
        /// A full charge burns about this many cells.
        const GAUSS_CELLS: u32 = 14;
        let kit = &self.percepts.kit;
        let mut equipment = Travel::empty();
        equipment.set(Travel::LONG_JUMP, kit.has_long_jump);
        equipment.set(
            Travel::GAUSS_JUMP,
            self.talent.gauss_jumps
                && kit
                    .weapon("gauss")
                    .is_some_and(|gauss| gauss.rounds() >= GAUSS_CELLS),
        );
        equipment
    }

    fn traveller(&self) -> Traveller {
        Traveller {
            health: self.percepts.health,
            equipment: self.equipment(),
            ..Traveller::default()
        }
    }
}
