//! What teammates say to each other. Like speech, it comes late and places things only roughly.

use arrayvec::{ArrayString, ArrayVec};
use glam::Vec3;

use super::Slot;
use crate::map::Goods;

/// A place is given to the nearest of these, along each axis.
const GRAIN: Vec3 = Vec3::new(96.0, 96.0, 32.0);
/// The time that it takes to say. The listener's reaction comes on top.
const SPEAKING: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub topic: Topic,
    pub at: Vec3,
}

/// What a call says of its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// With who he is and what he holds, if the speaker has seen that, and whether he seems badly
    /// hurt or hardly armed.
    Enemy {
        seen: Option<(Slot, ArrayString<16>)>,
        is_weak: bool,
    },
    /// The speaker has been killed there, or has found a body.
    Danger,
    /// Something is about to blow up there.
    Explosive,
    /// The speaker is there, and losing a fight.
    Help,
    /// The speaker is there, and would like to be covered while he reloads or moves.
    CoverMe,
    /// The speaker is there.
    Here,
    Found(Goods),
    Taken(Goods),
    /// The speaker is on his way to these goods: how badly he needs them, from 0 to 3, and in how
    /// many seconds he will be there.
    Claim {
        goods: Goods,
        need: u8,
        seconds: u8,
    },
    /// The speaker proposes a raid, which gathers there.
    Raid,
    /// The answers to a raid of this player's.
    Join(Slot),
    Decline(Slot),
    /// The raid sets out for there, as one line or from two sides.
    Go {
        pincer: bool,
    },
    /// The raid holds the room there.
    Hold,
    Disband,
}

#[derive(Default)]
pub struct Radio {
    /// With when each will have sunk in. The oldest is first.
    pending: ArrayVec<(f64, Slot, Call), 16>,
}

impl Radio {
    /// When too many talk at once, the rest is lost.
    pub fn receive(&mut self, from: Slot, call: Call, reaction_seconds: f32, now: f64) {
        let at = (call.at / GRAIN).round() * GRAIN;
        let due = now + SPEAKING + f64::from(reaction_seconds);
        _ = self.pending.try_push((due, from, Call { at, ..call }));
    }

    /// Each once. What was said long ago, while the bot lay dead, is dropped.
    pub fn take_until(&mut self, now: f64) -> impl Iterator<Item = (Slot, Call)> {
        const STALE: f64 = 4.0;
        let due = self
            .pending
            .iter()
            .take_while(|heard| heard.0 <= now)
            .count();
        let fresh = self
            .pending
            .drain(..due)
            .filter(move |heard| now - heard.0 < STALE);
        fresh.map(|(_, from, call)| (from, call))
    }
}
