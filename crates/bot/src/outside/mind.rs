//! The outside mind within a bot: it reports percepts, and turns the standing act into bids.
//! Whenever no act stands, it yields to the built-in mind.

use glam::Vec3;
use racc_games::{Keys, Physics, Slot, Typed};
use racc_mind::arbiters::{
    GazeArbiter, GazePriority, LegsArbiter, LegsPriority, MoveIntent, TriggerArbiter,
    TriggerIntent, TriggerPriority,
};
use racc_mind::brain::{Beliefs, GameFacts, MindInput, Shooter};
use racc_mind::legs::LegsStatus;
use racc_mind::percepts::{Attention, Percepts};
use racc_nav::mesh::Travel;
use racc_nav::motion::{Hand, Stride};
use racc_nav::routes::Traveller;
use rand_pcg::Pcg32;
use serde::Serialize;

use super::act::{Act, LookOrder, MoveOrder};
use super::aim::Aim;
use super::percept::{Control, Feedback, Reporter};
use super::{Every, Notice, append};
use crate::senses::Life;

/// Every bot has one. It does nothing until a client is seated in it.
#[derive(Default)]
pub struct Outside {
    pub session: Option<Box<Session>>,
    /// The bot has an admin's order, which comes first.
    pub(crate) overruled: bool,
    /// The client had the last command.
    in_charge: bool,
}

/// Why no percepts come.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pause {
    Dead,
    Frozen,
    Intermission,
}

impl Pause {
    pub fn of(life: Life, intermission: bool) -> Pause {
        match life {
            _ if intermission => Pause::Intermission,
            Life::Alive => Pause::Frozen,
            Life::Dead | Life::Respawnable => Pause::Dead,
        }
    }
}

/// One client's time in one bot.
pub struct Session {
    pub client: u64,
    pub reporter: Reporter,
    /// Lines for the client.
    pub outgoing: Vec<u8>,
    /// A percept has been written, and not yet answered.
    pub awaits_answer: bool,
    every: Every,
    act: Act,
    /// The seconds of play for which the act still stands.
    left: f32,
    paused: Option<Pause>,
    aim: Aim,
    /// Where the legs were last sent, which is what their status is about.
    sent_to: Option<Vec3>,
    next_select: f64,
    feedback: Feedback,
}

impl Outside {
    pub(crate) fn has_client(&self) -> bool {
        self.session.is_some()
    }

    /// Whether the client works the keys that move, so that the legs must leave them alone.
    pub(crate) fn steers(&self) -> bool {
        self.standing().is_some_and(|act| act.legs.is_none())
    }

    /// What the client has the bot do, in a word or two.
    pub(crate) fn goal(&self) -> Option<&'static str> {
        self.standing().map(|act| match (act.eyes, act.legs) {
            (Some(LookOrder::Attack(_)), _) => "outside: attack",
            (_, Some(MoveOrder::GoTo(..))) => "outside: go to",
            (_, Some(MoveOrder::Step(_))) => "outside: step",
            (_, Some(MoveOrder::Wander)) => "outside: wander",
            (_, None) => "outside: keys",
        })
    }

    fn standing(&self) -> Option<&Act> {
        let session = self.session.as_ref().filter(|_| self.in_charge)?;
        Some(&session.act)
    }

    /// The bot cannot play just now.
    pub(crate) fn pause(&mut self, reason: Pause) {
        if let Some(session) = &mut self.session
            && session.paused.replace(reason) != Some(reason)
        {
            append(&mut session.outgoing, &Notice::Pause { reason });
        }
    }

    /// Reports to the client, and bids for the legs if an act of its stands. Returns whether the
    /// client has taken over with this command.
    pub(crate) fn bid_for_legs(&mut self, legs: &mut LegsArbiter, input: &mut MindInput) -> bool {
        let MindInput {
            beliefs,
            game,
            status,
            seconds,
            attention,
            ..
        } = input;
        let overruled = self.overruled;
        let movement = (self.session.as_mut())
            .and_then(|it| it.decide(overruled, *status, *seconds, beliefs, game, attention));
        legs.bid(LegsPriority::OutsideMind, movement);
        !std::mem::replace(&mut self.in_charge, movement.is_some()) && self.in_charge
    }

    /// Whether the client has this command.
    pub(crate) fn is_in_charge(&self) -> bool {
        self.in_charge
    }

    /// It makes no bid while the legs need a hand, as for a button or a crate in the way.
    pub(crate) fn bid_for_hands(
        &mut self,
        gaze: &mut GazeArbiter,
        trigger: &mut TriggerArbiter,
        stride: &Stride,
        input: &mut MindInput,
    ) {
        let Some(session) =
            (self.session.as_mut()).filter(|_| self.in_charge && stride.hand == Hand::Idle)
        else {
            return;
        };
        let MindInput {
            beliefs,
            persona,
            game,
            random,
            ..
        } = input;
        let hands = session.handle(&Shooter::new(beliefs, persona, game), random);
        let priority = match session.feedback.attack.is_some() && beliefs.percepts.body.on_ground {
            true => GazePriority::OutsideAttack,
            false => GazePriority::OutsideMind,
        };
        gaze.bid(priority, hands.look);
        trigger.bid(TriggerPriority::OutsideMind, Some(hands));
    }
}

impl Session {
    pub fn new(client: u64, every: Every, slot: Slot, name: &str, map: &str) -> Session {
        Session {
            client,
            reporter: Reporter::new(slot, name, map),
            outgoing: Vec::new(),
            awaits_answer: false,
            every,
            act: Act::IDLE,
            left: Act::IDLE.seconds,
            paused: None,
            aim: Aim::default(),
            sent_to: None,
            next_select: 0.0,
            feedback: Feedback::default(),
        }
    }

    /// After a refused line, the last act stands for what is left of its time.
    pub fn answer(&mut self, answer: Result<Act, String>) {
        self.awaits_answer = false;
        match answer {
            Ok(act) => {
                (self.act, self.left) = (act, act.seconds);
                self.reporter.recalls |= act.recall;
            }
            Err(error) => self.feedback.error = Some(error),
        }
    }

    fn decide(
        &mut self,
        overruled: bool,
        status: LegsStatus,
        seconds: f32,
        beliefs: &Beliefs,
        game: &GameFacts,
        attention: &mut Attention,
    ) -> Option<MoveIntent> {
        if self.paused.take().is_some() {
            // The bot waits for its first act, unless the client is away or has let go.
            if !self.awaits_answer && !self.act.builtin {
                (self.act, self.left) = (Act::IDLE, Act::IDLE.seconds);
            }
            self.reporter.start_life();
        }
        self.feedback.control = match () {
            () if overruled => Control::Admin,
            () if self.act.builtin || self.left <= 0.0 => Control::Builtin,
            () => Control::Outside,
        };
        self.left = (self.left - seconds).max(0.0);
        let legs = self.act.legs;
        let in_charge = self.feedback.control == Control::Outside;
        let destination = match legs {
            Some(MoveOrder::GoTo(to, _)) if in_charge => Some(to),
            _ => None,
        };
        self.follow_legs(destination, status, beliefs.percepts, attention);
        if !in_charge {
            self.feedback.builtin_seconds += f64::from(seconds);
            (self.feedback.attack, self.feedback.select) = (None, None);
        }
        self.report(beliefs, game.hold_fire, attention);
        in_charge.then(|| movement(legs, beliefs, game.physics))
    }

    fn follow_legs(
        &mut self,
        destination: Option<Vec3>,
        status: LegsStatus,
        percepts: &Percepts,
        attention: &mut Attention,
    ) {
        let is_new = std::mem::replace(&mut self.sent_to, destination) != destination;
        self.feedback.go_to = destination.map(|_| match status {
            _ if is_new => "going",
            LegsStatus::Going => "going",
            LegsStatus::Waiting => "waiting",
            LegsStatus::Arrived => "arrived",
            LegsStatus::NoRoute => "no_route",
            LegsStatus::Lacks(_) => "lacks_equipment",
            LegsStatus::Lost => "lost",
        });
        let mut glimpses = percepts.glimpses.iter();
        let glimpse = glimpses.find(|glimpse| Some(glimpse.at) == destination);
        let known = self.feedback.stocked.filter(|_| !is_new);
        self.feedback.stocked = glimpse.and_then(|glimpse| glimpse.stocked).or(known);
        if let Some(to) = destination {
            _ = attention.places.try_push((to, true));
        }
    }

    fn report(&mut self, beliefs: &Beliefs, hold_fire: bool, attention: &mut Attention) {
        (attention.fan, attention.ranges) = (true, true);
        self.reporter.gather(beliefs.percepts, beliefs.now);
        if !self.awaits_answer && (beliefs.percepts.looked || self.every == Every::Command) {
            self.awaits_answer = true;
            self.reporter
                .write(&self.feedback, beliefs, hold_fire, &mut self.outgoing);
            self.feedback.error = None;
        }
    }

    fn handle(&mut self, shooter: &Shooter, random: &mut Pcg32) -> TriggerIntent {
        let (percepts, hold_fire, now) = (shooter.percepts, shooter.game.hold_fire, shooter.now);
        let (eyes, mut keys) = (percepts.body.eyes(), self.act.keys);
        self.feedback.attack = None;
        let look = match self.act.eyes {
            Some(LookOrder::Face(point)) => {
                Some(self.aim.noise.rest(point - eyes, shooter, random))
            }
            Some(LookOrder::Look(view)) => {
                Some(self.aim.noise.rest(view.forward(), shooter, random))
            }
            Some(LookOrder::Attack(who)) => {
                let tracked = self.aim.track(who, shooter, random);
                self.attack(tracked, &mut keys, percepts, hold_fire)
            }
            None => None,
        };
        if hold_fire {
            keys -= Keys::ATTACK | Keys::ATTACK2;
        }
        let dies = std::mem::take(&mut self.act.kill);
        let typed = self.select(percepts, now);
        TriggerIntent {
            look,
            keys,
            typed: if dies { Some(Typed::Kill) } else { typed },
        }
    }

    fn attack(
        &mut self,
        tracked: Option<(Vec3, bool)>,
        keys: &mut Keys,
        percepts: &Percepts,
        hold_fire: bool,
    ) -> Option<Vec3> {
        let mut weapons = percepts.inventory.weapons();
        // An empty clip is only reloaded while the trigger is let go.
        let is_empty = weapons.any(|weapon| weapon.held && weapon.clip == Some(0));
        self.feedback.attack = Some(match tracked {
            None => "unseen",
            Some(_) if hold_fire => "hold_fire",
            Some(_) if is_empty => "empty",
            Some((_, false)) => "aiming",
            Some((_, true)) => {
                *keys |= Keys::ATTACK;
                "firing"
            }
        });
        Some(tracked?.0)
    }

    /// Only the game's own name for a weapon is ever typed, never the client's words.
    fn select(&mut self, percepts: &Percepts, now: f64) -> Option<Typed> {
        /// A weapon takes about this many seconds to come out.
        const DRAWING: f64 = 0.7;
        self.feedback.select = None;
        let weapon = percepts.inventory.weapon(&self.act.select?);
        self.feedback.select = Some(match weapon {
            None => "not_owned",
            Some(weapon) if weapon.held => "held",
            Some(_) => "drawing",
        });
        let weapon = weapon.filter(|weapon| !weapon.held && now >= self.next_select)?;
        self.next_select = now + DRAWING;
        Some(Typed::Select(weapon.listing.class))
    }
}

fn movement(legs: Option<MoveOrder>, beliefs: &Beliefs, physics: &Physics) -> MoveIntent {
    let percepts = beliefs.percepts;
    let top_speed = physics.max_speed;
    match legs {
        Some(MoveOrder::GoTo(to, preference)) => {
            let mut equipment = Travel::empty();
            equipment.set(Travel::LONG_JUMP, percepts.inventory.has_long_jump);
            let traveller = Traveller {
                preference,
                health: percepts.health,
                equipment,
                tuning: beliefs.tuning.routes,
                ..Traveller::default()
            };
            MoveIntent::Go(to, traveller)
        }
        Some(MoveOrder::Step(velocity)) => MoveIntent::Step(Stride {
            velocity: velocity.clamp_length_max(top_speed).extend(0.0),
            ..Stride::default()
        }),
        Some(MoveOrder::Wander) => MoveIntent::Wander,
        None => MoveIntent::Step(Stride::default()),
    }
}
