//! Decides what a bot wants: where its legs should go, where to look, and when to fire.

mod combat;
mod goals;
mod plight;
mod wants;
mod weapons;

use std::fmt;

use glam::Vec3;
use rand_pcg::Pcg32;

use crate::actuation::{Keys, Typed};
use crate::memory::Memory;
use crate::navigation::mesh::{Mesh, Travel};
use crate::navigation::motion::{Gaze, Hand, Stride};
use crate::navigation::{Status, Traveller};
use crate::profile::Talent;
use crate::sensing::{Attention, Percepts};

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
    pub talent: Talent,
    /// How far the view trails a moving target, in seconds.
    pub mouse_lag: f32,
    pub random: &'a mut Pcg32,
    pub now: f64,
}

/// What the mind asks of the legs.
#[derive(Clone, Copy, Debug)]
pub enum Errand {
    Go(Vec3, Traveller),
    /// Footwork in a fight.
    Step(Stride),
    /// Wherever sight leads.
    Wander,
}

impl fmt::Display for Errand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Errand::Go(to, _) => write!(out, "for {to:.0}"),
            Errand::Step(_) => write!(out, "fighting"),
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
    armoury: weapons::Armoury,
}

impl Mind {
    /// Drop everything, go to a place and wait there. `None` lets the bot play again.
    pub fn obey(&mut self, order: Option<Vec3>) {
        self.goals.obey(order);
    }

    /// An order outlasts a death, and nothing else does.
    pub fn start_life(&mut self) {
        let order = self.goals.order();
        *self = Mind::default();
        self.obey(order);
    }

    pub fn decide(&mut self, situation: &mut Situation) -> Errand {
        self.combat.pick_target(situation);
        let footwork = self
            .combat
            .footwork(situation)
            .filter(|_| self.goals.order().is_none());
        match footwork.map_or_else(|| self.goals.pursue(situation), Errand::Step) {
            Errand::Go(to, traveller) => Errand::Go(
                to,
                Traveller {
                    hands_busy: self.armoury.is_busy(&situation.percepts.kit, situation.now),
                    ..traveller
                },
            ),
            errand => errand,
        }
    }

    /// The one arbiter of the gaze and the trigger, given what the legs ask of them.
    pub fn handle(&mut self, stride: &Stride, situation: &mut Situation) -> Handiwork {
        let (percepts, now) = (situation.percepts, situation.now);
        let busy = matches!(stride.hand, Hand::Gauss { .. })
            || !percepts.body.on_ground && matches!(stride.gaze, Gaze::Needed(_));
        let fight = if busy {
            None
        } else {
            self.combat.aim(situation, &mut self.armoury)
        };
        let mut work = fight.unwrap_or_else(|| self.armoury.serve(stride.hand, percepts, now));
        work.look = work.look.or(match stride.gaze {
            Gaze::Needed(direction) => Some(direction),
            Gaze::Ahead(direction) => self.combat.curiosity(situation, false).or(Some(direction)),
            Gaze::Free => self.combat.curiosity(situation, true),
        });
        if self.goals.despairs() {
            work.typed = Some(Typed::Kill);
        }
        work
    }
}

impl Situation<'_> {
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
