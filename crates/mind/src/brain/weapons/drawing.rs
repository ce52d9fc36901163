//! The weapons that a bot carries: which is out, when each can next fire, drawing and reloading.

use racc_games::weapons::facts::{FireButton, ModeSwitch};
use racc_games::weapons::stock::DRAW_SECONDS;
use racc_games::{Keys, Typed};

use super::known::{KnownWeapons, UsableWeapon};
use super::unknown::WeaponTrial;
use crate::percepts::Percepts;

/// What the display showed of the weapon in hand.
#[derive(Clone, Copy)]
struct Counter {
    id: u8,
    rounds: u32,
    clip: Option<u8>,
    second: u8,
}

#[derive(Default)]
pub struct WeaponDrawing {
    /// By the game's ids, when each weapon can fire again.
    ready_at: [f64; 32],
    counter: Option<Counter>,
    /// When the weapon in hand is, or was, fully out.
    drawn_at: f64,
    asked_at: f64,
    reloaded_at: Option<f64>,
    /// The keys of the last command, and the button that was last down.
    keys: Keys,
    pulled: FireButton,
    /// A round has been spent since the last command.
    pub has_fired: bool,
}

impl WeaponDrawing {
    pub fn start_life(&mut self) {
        (self.counter, self.reloaded_at, self.asked_at) = (None, None, f64::MIN);
    }

    pub fn update(&mut self, known_weapons: &mut KnownWeapons, percepts: &Percepts, now: f64) {
        let counter = percepts.inventory.held().map(|owned| Counter {
            id: owned.listing.id,
            rounds: owned.rounds(),
            clip: owned.clip,
            second: owned.second.map_or(0, |ammo| ammo.0),
        });
        self.has_fired = false;
        match (std::mem::replace(&mut self.counter, counter), counter) {
            (Some(old), Some(new)) if old.id == new.id => {
                self.count([old, new], known_weapons, percepts, now)
            }
            _ => (self.drawn_at, self.reloaded_at) = (now + f64::from(DRAW_SECONDS), None),
        }
    }

    fn count(
        &mut self,
        [old, new]: [Counter; 2],
        known_weapons: &mut KnownWeapons,
        percepts: &Percepts,
        now: f64,
    ) {
        // A reload moves rounds from the reserve to the clip, and the display may show one first.
        let spent = match (old.clip, new.clip) {
            (Some(old), Some(new)) => old.saturating_sub(new).into(),
            _ => old.rounds.saturating_sub(new.rounds),
        } + u32::from(old.second.saturating_sub(new.second));
        self.has_fired = spent > 0;
        if new.clip != old.clip || self.reloaded_at.is_some_and(|due| now > due + 1.0) {
            self.reloaded_at = None;
        }
        let Some(known) = known_weapons.get_mut(new.id) else {
            return;
        };
        if let Some(trial) = &mut known.trial {
            let is_pulled = self.keys.intersects(Keys::ATTACK | Keys::ATTACK2);
            trial.watch(&mut known.facts, is_pulled, spent, percepts, now);
        }
        if let Some(mode) = known.facts.mode(self.pulled).filter(|_| spent > 0) {
            // The shot went off during the last command.
            self.ready_at[usize::from(new.id % 32)] = now + f64::from(mode.seconds) - 0.03;
        }
    }

    /// The seconds until it could fire, with drawing and reloading.
    pub fn wait(&self, weapon: &UsableWeapon, now: f64) -> f32 {
        let until = |time: f64| ((time - now) as f32).max(0.0);
        let cooling = until(self.ready_at[usize::from(weapon.pick.id % 32)]);
        let is_empty = weapon.loaded() < 1.0;
        let refill = match weapon.facts.regrow_seconds {
            _ if !is_empty => 0.0,
            Some(seconds) => seconds,
            None => weapon.reload_seconds(1.0),
        };
        match self.reloaded_at {
            _ if !weapon.owned.held => cooling.max(DRAW_SECONDS + 0.05) + refill,
            Some(due) if is_empty || !weapon.facts.reloads_singly => until(due),
            _ => cooling.max(until(self.drawn_at)) + refill,
        }
    }

    pub fn is_drawing(&self, now: f64) -> bool {
        now < self.drawn_at.max(self.asked_at + 0.1)
    }

    /// What a change of weapon costs on top, within so many seconds of the last. Nobody flips between two guns.
    pub fn reluctance(&self, keeps_for: f32, now: f64) -> f32 {
        match (now - self.asked_at) as f32 {
            // It has hardly come out.
            ..1.1 => 4.0,
            since if since < keeps_for => 2.0,
            _ => 0.0,
        }
    }

    pub fn is_reloading(&self) -> bool {
        self.reloaded_at.is_some()
    }

    /// The key that brings a weapon out, if it is needed and was not pressed a moment ago.
    pub fn draw(&mut self, weapon: &UsableWeapon, now: f64) -> Option<Typed> {
        (!weapon.owned.held && now >= self.asked_at + 0.25).then(|| {
            self.asked_at = now;
            Typed::Select(weapon.owned.listing.class)
        })
    }

    /// The key that reloads a weapon, if it is in hand.
    pub fn reload(&mut self, weapon: &UsableWeapon, now: f64) -> Keys {
        if !weapon.owned.held
            || weapon.owned.clip.is_none()
            || weapon.facts.regrow_seconds.is_some()
        {
            return Keys::empty();
        }
        if self.reloaded_at.is_none() {
            let begun = if weapon.loaded() < 1.0 {
                self.wait(weapon, now)
            } else {
                self.wait(weapon, now) + weapon.reload_seconds(1.0)
            };
            self.reloaded_at = Some(now + f64::from(begun));
        }
        Keys::RELOAD
    }

    /// Call with the keys of every command.
    pub fn note_keys(&mut self, keys: Keys) {
        self.keys = keys;
        if let Some(button) = FireButton::BOTH
            .into_iter()
            .find(|it| keys.contains(it.key()))
        {
            self.pulled = button;
        }
    }

    /// A weapon on trial may need the finger lifted.
    pub fn must_let_go(&self, known_weapons: &KnownWeapons) -> bool {
        let known = self
            .counter
            .and_then(|counter| known_weapons.get(counter.id));
        known.is_some_and(|it| it.trial.as_ref().is_some_and(WeaponTrial::lets_go))
    }
}

/// Whether its zoom or its laser is seen to be on. `None` if it has neither, or the dot was not looked for.
pub fn is_switched_on(weapon: &UsableWeapon, percepts: &Percepts) -> Option<bool> {
    match weapon.facts.switch()? {
        ModeSwitch::Zoom => Some(weapon.owned.held && percepts.inventory.is_zoomed()),
        ModeSwitch::Laser => percepts.dot.filter(|_| weapon.owned.held),
    }
}
