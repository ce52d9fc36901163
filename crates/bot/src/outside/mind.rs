//! The outside mind within a bot: it reports percepts, and turns the standing act into errands and
//! handiwork. Whenever no act stands, it yields to the built-in mind.

use glam::Vec3;
use racc_games::{Keys, Slot, Typed};
use racc_mind::brain::{HandIntent, Mind, MoveIntent, Situation};
use racc_mind::legs::LegsStatus;
use racc_nav::mesh::Travel;
use racc_nav::motion::{Gaze, Hand, Stride};
use racc_nav::routes::Traveller;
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
    pub overruled: bool,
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
    pub fn has_client(&self) -> bool {
        self.session.is_some()
    }

    /// Whether the client works the keys that move, so that the legs must leave them alone.
    pub fn steers(&self) -> bool {
        self.standing().is_some_and(|act| act.legs.is_none())
    }

    /// What the client has the bot do, in a word or two.
    pub fn goal(&self) -> Option<&'static str> {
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
    pub fn pause(&mut self, reason: Pause) {
        if let Some(session) = &mut self.session
            && session.paused.replace(reason) != Some(reason)
        {
            append(&mut session.outgoing, &Notice::Pause { reason });
        }
    }

    /// Stands in for [`Mind::decide`].
    pub fn decide(&mut self, builtin: &mut Mind, situation: &mut Situation) -> MoveIntent {
        let overruled = self.overruled;
        let errand = (self.session.as_mut()).and_then(|it| it.decide(overruled, situation));
        // The built-in mind's plans and targets would go stale while it is not asked.
        if !std::mem::replace(&mut self.in_charge, errand.is_some()) && self.in_charge {
            builtin.start_life(situation.percepts.body.feet);
        }
        errand.unwrap_or_else(|| builtin.decide(situation))
    }

    /// Stands in for [`Mind::handle`]. What the legs need a hand for, such as a button or a crate
    /// in the way, is left to the built-in mind.
    pub fn handle(
        &mut self,
        builtin: &mut Mind,
        stride: &Stride,
        situation: &mut Situation,
    ) -> HandIntent {
        match self.session.as_mut().filter(|_| self.in_charge) {
            Some(session) if stride.hand == Hand::Idle => session.handle(stride, situation),
            Some(_) => {
                situation.hold_fire = true;
                builtin.handle(stride, situation)
            }
            None => builtin.handle(stride, situation),
        }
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

    fn decide(&mut self, overruled: bool, situation: &mut Situation) -> Option<MoveIntent> {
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
        self.left = (self.left - situation.seconds).max(0.0);
        let legs = self.act.legs;
        let in_charge = self.feedback.control == Control::Outside;
        let destination = match legs {
            Some(MoveOrder::GoTo(to, _)) if in_charge => Some(to),
            _ => None,
        };
        self.follow_legs(destination, situation);
        if !in_charge {
            self.feedback.builtin_seconds += f64::from(situation.seconds);
            (self.feedback.attack, self.feedback.select) = (None, None);
        }
        self.report(situation);
        in_charge.then(|| errand(legs, situation))
    }

    fn follow_legs(&mut self, destination: Option<Vec3>, situation: &mut Situation) {
        let is_new = std::mem::replace(&mut self.sent_to, destination) != destination;
        self.feedback.go_to = destination.map(|_| match situation.status {
            _ if is_new => "going",
            LegsStatus::Going => "going",
            LegsStatus::Waiting => "waiting",
            LegsStatus::Arrived => "arrived",
            LegsStatus::NoRoute => "no_route",
            LegsStatus::Lacks(_) => "lacks_equipment",
            LegsStatus::Lost => "lost",
        });
        let mut glimpses = situation.percepts.glimpses.iter();
        let glimpse = glimpses.find(|glimpse| Some(glimpse.at) == destination);
        let known = self.feedback.stocked.filter(|_| !is_new);
        self.feedback.stocked = glimpse.and_then(|glimpse| glimpse.stocked).or(known);
        if let Some(to) = destination {
            _ = situation.attention.places.try_push((to, true));
        }
    }

    fn report(&mut self, situation: &mut Situation) {
        (situation.attention.fan, situation.attention.ranges) = (true, true);
        self.reporter.gather(situation);
        if !self.awaits_answer && (situation.percepts.looked || self.every == Every::Command) {
            self.awaits_answer = true;
            self.reporter
                .write(&self.feedback, situation, &mut self.outgoing);
            self.feedback.error = None;
        }
    }

    fn handle(&mut self, stride: &Stride, situation: &mut Situation) -> HandIntent {
        let (body, mut keys) = (&situation.percepts.body, self.act.keys);
        self.feedback.attack = None;
        let look = match self.act.eyes {
            Some(LookOrder::Face(point)) => Some(self.aim.shaken(point - body.eyes(), situation)),
            Some(LookOrder::Look(view)) => Some(self.aim.shaken(view.forward(), situation)),
            Some(LookOrder::Attack(who)) => self.attack(who, &mut keys, situation),
            None => None,
        };
        if situation.hold_fire {
            keys -= Keys::ATTACK | Keys::ATTACK2;
        }
        let is_fighting = look.is_some() && self.feedback.attack.is_some() && body.on_ground;
        let look = match stride.gaze {
            Gaze::Needed(direction) if !is_fighting => Some(direction),
            Gaze::Needed(direction) | Gaze::Ahead(direction) => look.or(Some(direction)),
            Gaze::Free => look,
        };
        let dies = std::mem::take(&mut self.act.kill);
        let typed = self.select(situation);
        HandIntent {
            look,
            keys,
            typed: if dies { Some(Typed::Kill) } else { typed },
        }
    }

    fn attack(&mut self, who: Slot, keys: &mut Keys, situation: &mut Situation) -> Option<Vec3> {
        let tracked = self.aim.track(who, situation);
        let mut weapons = situation.percepts.inventory.weapons();
        // An empty clip is only reloaded while the trigger is let go.
        let is_empty = weapons.any(|weapon| weapon.held && weapon.clip == Some(0));
        self.feedback.attack = Some(match tracked {
            None => "unseen",
            Some(_) if situation.hold_fire => "hold_fire",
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
    fn select(&mut self, situation: &Situation) -> Option<Typed> {
        /// A weapon takes about this many seconds to come out.
        const DRAWING: f64 = 0.7;
        self.feedback.select = None;
        let weapon = situation.percepts.inventory.weapon(&self.act.select?);
        self.feedback.select = Some(match weapon {
            None => "not_owned",
            Some(weapon) if weapon.held => "held",
            Some(_) => "drawing",
        });
        let weapon = weapon.filter(|weapon| !weapon.held && situation.now >= self.next_select)?;
        self.next_select = situation.now + DRAWING;
        Some(Typed::Select(weapon.listing.class))
    }
}

fn errand(legs: Option<MoveOrder>, situation: &Situation) -> MoveIntent {
    let (percepts, top_speed) = (situation.percepts, situation.physics.max_speed);
    match legs {
        Some(MoveOrder::GoTo(to, preference)) => {
            let mut equipment = Travel::empty();
            equipment.set(Travel::LONG_JUMP, percepts.inventory.has_long_jump);
            let traveller = Traveller {
                preference,
                health: percepts.health,
                equipment,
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
