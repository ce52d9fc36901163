//! The crowbar. A swing that misses gets a second chance a moment later.

use super::events::WeaponEvent;
use super::{Action, Grip};
use crate::damage;
use crate::prelude::*;

const REACH: f32 = 32.0;
const FLESH: [&str; 3] = [
    "weapons/cbar_hitbod1.wav",
    "weapons/cbar_hitbod2.wav",
    "weapons/cbar_hitbod3.wav",
];
const WALL: [&str; 2] = ["weapons/cbar_hit1.wav", "weapons/cbar_hit2.wav"];
pub const SOUNDS: &[&str] = &[FLESH[0], FLESH[1], FLESH[2], WALL[0], WALL[1]];

#[derive(Default)]
pub struct Crowbar {
    follow_through_at: Cell<Option<f32>>,
    is_backhand: Cell<bool>,
}

impl Crowbar {
    /// What a line hits, or else what a ducked player's box would.
    fn contact(grip: &Grip) -> Option<GameTrace> {
        let me = grip.holder();
        let (from, reach) = (me.eyes(), Axes::of(me.v_angle()).forward * REACH);
        let line = grip.player.trace_along(from, reach);
        if line.is_stopped() {
            return Some(line);
        }
        let wide = GameTrace::hull(
            from,
            from + reach,
            Against::Everything,
            TraceHull::Ducked,
            Some(me),
        );
        if !wide.is_stopped() {
            return None;
        }
        // Among brushes, the one that is aimed at wins over one that the box merely grazes.
        let aimed_at = wide
            .hit
            .is_brush()
            .then(|| grip.player.trace_along(from, (wide.end - from) * 2.0));
        Some(aimed_at.filter(GameTrace::is_stopped).unwrap_or(wide))
    }

    fn swing(&self, grip: &Grip) -> bool {
        let Some(contact) = Self::contact(grip) else {
            return false;
        };
        grip.pose(if self.is_backhand.replace(!self.is_backhand.get()) {
            8
        } else {
            6
        });
        damage::strike(&contact, Damage::by(grip.holder(), 25.0, kind::CLUB));
        let is_flesh = contact.hit.has_flag(FL_CLIENT | FL_MONSTER);
        EmittedSound::new(if is_flesh { pick(&FLESH) } else { pick(&WALL) })
            .play(grip.holder(), CHAN_ITEM);
        true
    }
}

impl Action for Crowbar {
    fn primary(&self, grip: &Grip) {
        WeaponEvent::Crowbar.play_plain(grip.holder());
        if self.swing(grip) {
            grip.pace(0.25);
        } else {
            grip.pace(0.5);
            self.follow_through_at.set(Some(time() + 0.1));
        }
    }

    fn each_command(&self, grip: &Grip) {
        if self
            .follow_through_at
            .get()
            .is_some_and(|due| due <= time())
        {
            self.follow_through_at.set(None);
            if self.swing(grip) {
                grip.primary.start(0.25);
            }
        }
    }

    fn put_away(&self, _: &Grip) {
        self.follow_through_at.set(None);
    }
}
