//! What teammates say to each other. Like speech, it comes late and places things only roughly.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::Slot;
use racc_mind::percepts::{Call, CallTopic};

/// A place is given to the nearest of these, along each axis.
const GRAIN: Vec3 = Vec3::new(96.0, 96.0, 32.0);
/// The time that it takes to say. The listener's reaction comes on top.
const SPEAKING: f64 = 0.7;

#[derive(Default)]
pub struct Radio {
    /// With when each will have sunk in. The oldest is first.
    pending: ArrayVec<(f64, Slot, Call), 16>,
}

impl Radio {
    /// When too many talk at once, the rest is lost.
    pub fn receive(&mut self, from: Slot, mut call: Call, reaction_seconds: f32, now: f64) {
        let rough = |at: Vec3| (at / GRAIN).round() * GRAIN;
        call.at = rough(call.at);
        if let CallTopic::Here { bound, .. } = &mut call.topic {
            *bound = rough(*bound);
        }
        let due = now + SPEAKING + f64::from(reaction_seconds);
        _ = self.pending.try_push((due, from, call));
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
