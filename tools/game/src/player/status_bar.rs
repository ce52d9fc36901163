//! The line that names the player under the crosshair.

use super::Player;
use crate::messages::{Byte, Msg, Short, Text};
use crate::prelude::*;
use crate::rules::teams;

const LAYOUT: &str = "1 %p1\n2 Health: %i2%%\n3 Armor: %i3%%";
const RANGE: f32 = 2048.0;
const INTERVAL: f32 = 0.2;
/// How long a name stays while the crosshair is on a wall.
const AFTERGLOW: f32 = 1.0;

#[derive(Clone, Copy, Default)]
pub struct StatusBar {
    next_look: f32,
    fades_at: f32,
    has_layout: bool,
    /// The player's index and, for an ally, health and armour.
    values: [i32; 3],
}

impl Player {
    pub(super) fn reset_status_bar(&self) {
        self.status_bar.update(|bar| StatusBar {
            fades_at: 0.0,
            has_layout: false,
            ..bar
        });
    }

    pub(super) fn update_status_bar(&self) {
        let mut bar = self.status_bar.get();
        if time() <= bar.next_look {
            return;
        }
        bar.next_look = time() + INTERVAL;
        let (old, had_layout) = (bar.values, bar.has_layout);
        let sight = self.trace_ahead(RANGE);
        if let Some(seen) = sight.hit.player() {
            let shares = f32::from(teams::are_allies(self, &seen));
            let [health, armour] =
                [seen.ent.health(), seen.ent.armorvalue()].map(|value| (value * shares) as i32);
            bar.values = [seen.ent.index() as i32, health, armour];
            bar.fades_at = time() + AFTERGLOW;
            bar.has_layout = true;
        } else if !(sight.is_stopped() && sight.hit.is_world() && time() < bar.fades_at) {
            bar.values = [0; 3];
        }
        self.status_bar.set(bar);

        let is_new = bar.has_layout != had_layout;
        if is_new {
            self.tell(Msg::StatusText, &[Byte(1), Text(LAYOUT)]);
        }
        for (slot, (value, old)) in (1..).zip(bar.values.into_iter().zip(old)) {
            if is_new || value != old {
                self.tell(Msg::StatusValue, &[Byte(slot), Short(value)]);
            }
        }
    }
}
