//! Finds out that a player cannot be hurt. An aura alone does not tell, since the Buster has one
//! too, so a bot shoots first, and sees what comes of it.

use crate::percepts::SeenPlayer;

/// Shots that draw no blood are proof after so many, over so many seconds.
const SHOTS: u8 = 4;
const SECONDS: f64 = 1.2;
/// A held trigger counts as a shot this often.
const BETWEEN_SHOTS: f64 = 0.2;
/// Some protection lets a player bleed. Full health and armour take 300, and blood makes light
/// wounds look worse than they are.
const DEADLY: f32 = 400.0;
/// The blood that it must see again, each time that it tries him anew.
const ANOTHER_TRY: f32 = 60.0;
/// Seconds until it tries him again, as it may only have missed. They double each time.
const FIRST_PAUSE: f64 = 3.0;

/// Of one player, for as long as he has his aura.
#[derive(Clone, Copy, Default)]
pub struct Protection {
    has_aura: bool,
    bled: f32,
    shots: u8,
    first_shot: f64,
    last_shot: f64,
    pause: f64,
    until: f64,
}

impl Protection {
    /// Whether shooting him is of no use just now.
    pub fn holds(&self, now: f64) -> bool {
        now < self.until
    }

    pub fn see(&mut self, seen: &SeenPlayer, now: f64) {
        if !seen.has_aura {
            return *self = Protection::default();
        }
        (self.has_aura, self.bled) = (true, self.bled + seen.bled);
        let is_proven = match self.bled {
            0.0 => self.shots >= SHOTS && now - self.first_shot >= SECONDS,
            bled => self.shots > 0 && bled > DEADLY,
        };
        if is_proven && !self.holds(now) {
            self.pause = FIRST_PAUSE.max(2.0 * self.pause);
            (self.until, self.shots) = (now + self.pause, 0);
            self.bled = self.bled.min(DEADLY - ANOTHER_TRY);
        }
    }

    pub fn note_shot(&mut self, now: f64) {
        if self.has_aura && now - self.last_shot >= BETWEEN_SHOTS {
            self.first_shot = if self.shots == 0 {
                now
            } else {
                self.first_shot
            };
            (self.shots, self.last_shot) = (self.shots.saturating_add(1), now);
        }
    }
}
