//! What an admin or a plugin has told a bot to do. Orders outlast a death, and end with the map.

use glam::Vec3;
use racc_base::geometry::across;
use racc_games::Slot;
use racc_mind::arbiters::MoveIntent;
use racc_mind::brain::Assignment;
use racc_mind::legs::LegsStatus;

use crate::Bot;
use crate::senses::{Life, World};

/// A bot within this of the place of its order has reached it.
const REACHED: f32 = 96.0;
/// Seconds between two calls of a leader.
const BETWEEN_CALLS: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoveOrder {
    /// Drop everything, go there and wait.
    Go(Vec3),
    /// Stay about there, and leave it only for a fight or an urgent need.
    Guard(Vec3),
    /// Keep near a player, and take him for a friend. He calls out where he is, and that is all
    /// that any order tells a bot.
    Follow(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderOutcome {
    Reached,
    Unreachable,
}

#[derive(Default)]
pub struct Orders {
    movement: Option<MoveOrder>,
    pub holds_fire: bool,
    /// Where the leader last called from, unless he is dead, and when.
    call: (Option<Vec3>, f64),
    /// The first that came of the order, and whether it has been taken.
    outcome: Option<(OrderOutcome, bool)>,
    is_suicidal: bool,
}

impl Orders {
    /// The part of them that the mind weighs among its goals.
    pub fn assignment(&self) -> Option<Assignment> {
        match self.movement? {
            MoveOrder::Go(_) => None,
            MoveOrder::Guard(at) => Some(Assignment::Guard(at)),
            MoveOrder::Follow(_) => self.call.0.map(Assignment::Follow),
        }
    }

    pub fn take_suicide(&mut self) -> bool {
        std::mem::take(&mut self.is_suicidal)
    }

    pub fn hear_leader(&mut self, world: &dyn World, now: f64) {
        if let Some(MoveOrder::Follow(leader)) = self.movement
            && now >= self.call.1 + BETWEEN_CALLS
        {
            let mut living = world
                .players()
                .iter()
                .filter(|it| it.life == Life::Alive && it.visible);
            self.call = (living.find(|it| it.slot == leader).map(|it| it.feet()), now);
        }
    }

    /// Call once the legs have been asked for a step.
    pub fn note_progress(&mut self, feet: Vec3, intent: MoveIntent, status: LegsStatus) {
        let (None, Some(order @ (MoveOrder::Go(place) | MoveOrder::Guard(place)))) =
            (self.outcome, self.movement)
        else {
            return;
        };
        let is_near = across(feet, place) < REACHED && (place.z - feet.z).abs() < REACHED;
        let status = matches!(intent, MoveIntent::Go(to, _) if to == place).then_some(status);
        let outcome = match status {
            _ if is_near && matches!(order, MoveOrder::Guard(_)) => OrderOutcome::Reached,
            Some(LegsStatus::Arrived) if is_near => OrderOutcome::Reached,
            Some(LegsStatus::Arrived | LegsStatus::NoRoute) => OrderOutcome::Unreachable,
            _ => return,
        };
        self.outcome = Some((outcome, false));
    }
}

impl Bot {
    /// `None` lets it play again.
    pub fn order_move(&mut self, order: Option<MoveOrder>) {
        let place = match order {
            Some(MoveOrder::Go(place)) => Some(place),
            _ => None,
        };
        self.mind.obey(place);
        self.outside.overruled = place.is_some();
        (self.orders.movement, self.orders.outcome, self.orders.call) =
            (order, None, (None, f64::MIN));
        self.senses.leader = match order {
            Some(MoveOrder::Follow(leader)) => Some(leader),
            _ => None,
        };
        self.senses
            .named_enemy
            .take_if(|&mut it| Some(it) == self.senses.leader);
        self.routine = None;
    }

    /// It attacks him before any other, teammate or not, once it has noticed him.
    pub fn order_enemy(&mut self, enemy: Option<Slot>) {
        if enemy.is_some() && enemy == self.senses.leader {
            self.order_move(None);
        }
        self.senses.named_enemy = enemy;
    }

    pub fn order_hold_fire(&mut self, holds: bool) {
        self.orders.holds_fire = holds;
    }

    /// False if it is dead already.
    pub fn order_suicide(&mut self) -> bool {
        self.orders.is_suicidal = self.died_at.is_none();
        self.orders.is_suicidal
    }

    /// Ends the orders that are about a player who has left.
    pub fn forget_player(&mut self, player: Slot) {
        if self.senses.leader == Some(player) {
            self.order_move(None);
        }
        self.senses.named_enemy.take_if(|&mut it| it == player);
    }

    /// Once for each order to go or to guard.
    pub fn take_outcome(&mut self) -> Option<OrderOutcome> {
        let (outcome, is_taken) = self.orders.outcome.as_mut()?;
        (!std::mem::replace(is_taken, true)).then_some(*outcome)
    }
}
