//! The weapons that a bot carries: which is out, when each can next fire, drawing and reloading.

use super::facts::{Button, Mode, Switch, Weapon};
use super::trial::Trial;
use crate::actuation::{Keys, Typed};
use crate::mind::Situation;
use crate::sensing::{Kit, Owned, Percepts, Text};

/// The game's time to bring a weapon out.
pub const DRAW_SECONDS: f32 = 0.5;

/// A weapon, by the game's id, and one of its modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    pub id: u8,
    pub button: Button,
}

/// A mode of a weapon that the bot has.
#[derive(Clone, Copy)]
pub struct Arm<'k> {
    pub pick: Pick,
    pub owned: Owned<'k>,
    pub facts: Weapon,
    pub mode: Mode,
}

impl Arm<'_> {
    /// The ammunition that only this mode uses, as the grenades under a rifle.
    fn own_ammo(&self) -> Option<u8> {
        let is_second = self.pick.button == Button::Secondary && self.mode.switch.is_none();
        self.owned.second.filter(|_| is_second).map(|ammo| ammo.0)
    }

    /// The shots that it has the ammunition for.
    pub fn shots(&self) -> f32 {
        let rounds = self.own_ammo().map_or(self.owned.rounds(), u32::from);
        self.shots_of(rounds as f32)
    }

    /// Those that it can fire before it must reload.
    pub fn loaded(&self) -> f32 {
        match (self.own_ammo(), self.owned.clip) {
            (None, Some(clip)) if self.facts.regrow_seconds.is_none() => self.shots_of(clip.into()),
            _ => self.shots(),
        }
    }

    fn shots_of(&self, rounds: f32) -> f32 {
        if self.mode.rounds > 0.0 {
            (rounds / self.mode.rounds).floor()
        } else {
            f32::INFINITY
        }
    }

    /// The key that fires it.
    pub fn trigger(&self) -> Keys {
        match self.mode.switch {
            Some(_) => Keys::ATTACK,
            None => self.pick.button.key(),
        }
    }

    /// The seconds that reloading takes, until it can fire so many shots.
    pub fn reload_seconds(&self, shots: f32) -> f32 {
        const OPENING: f32 = 0.6;
        if self.facts.reloads_singly {
            OPENING + self.facts.reload_seconds * shots * self.mode.rounds
        } else {
            self.facts.reload_seconds
        }
    }

    /// Whether it is worth reloading in a quiet moment. The longer that takes, the emptier it must be.
    pub fn is_low(&self) -> bool {
        let share = match self.facts.reload_seconds {
            _ if self.facts.reloads_singly => 0.9,
            ..3.0 => 0.7,
            _ => 0.45,
        };
        let has_spare = self.owned.reserve.is_some_and(|reserve| reserve.0 > 0);
        let is_low = |clip: u8| f32::from(clip) < share * f32::from(self.facts.clip);
        has_spare && self.owned.clip.is_some_and(is_low)
    }
}

struct Piece {
    class: Text,
    facts: Weapon,
    /// For a weapon that the arsenal does not tell of.
    trial: Option<Trial>,
    ready_at: f64,
}

/// What the display showed of the weapon in hand.
#[derive(Clone, Copy)]
struct Counter {
    id: u8,
    rounds: u32,
    clip: Option<u8>,
    second: u8,
}

#[derive(Default)]
pub struct Rack {
    pieces: [Option<Piece>; 32],
    counter: Option<Counter>,
    /// When the weapon in hand is, or was, fully out.
    drawn_at: f64,
    asked_at: f64,
    reloaded_at: Option<f64>,
    /// The keys of the last command, and the button that was last down.
    keys: Keys,
    pulled: Button,
    /// A round has been spent since the last command.
    pub has_fired: bool,
}

impl Rack {
    pub fn start_life(&mut self) {
        (self.counter, self.reloaded_at) = (None, None);
    }

    pub fn update(&mut self, situation: &Situation) {
        let (percepts, kit, now) = (situation.percepts, &situation.percepts.kit, situation.now);
        for owned in percepts.looked.then(|| kit.weapons()).into_iter().flatten() {
            let place = &mut self.pieces[usize::from(owned.listing.id % 32)];
            if place.as_ref().map(|it| &it.class) != Some(&owned.listing.class) {
                let known = situation.arsenal.facts(owned.name());
                *place = Some(Piece {
                    class: owned.listing.class,
                    facts: known.map_or_else(|| Trial::first_guess(&owned), |facts| *facts),
                    trial: known.is_none().then(Trial::default),
                    ready_at: 0.0,
                });
            }
        }
        let counter = kit.held().map(|owned| Counter {
            id: owned.listing.id,
            rounds: owned.rounds(),
            clip: owned.clip,
            second: owned.second.map_or(0, |ammo| ammo.0),
        });
        self.has_fired = false;
        match (std::mem::replace(&mut self.counter, counter), counter) {
            (Some(old), Some(new)) if old.id == new.id => self.count(old, new, percepts, now),
            _ => (self.drawn_at, self.reloaded_at) = (now + f64::from(DRAW_SECONDS), None),
        }
    }

    fn count(&mut self, old: Counter, new: Counter, percepts: &Percepts, now: f64) {
        // A reload moves rounds from the reserve to the clip, and the display may show one first.
        let spent = match (old.clip, new.clip) {
            (Some(old), Some(new)) => old.saturating_sub(new).into(),
            _ => old.rounds.saturating_sub(new.rounds),
        } + u32::from(old.second.saturating_sub(new.second));
        self.has_fired = spent > 0;
        if new.clip != old.clip || self.reloaded_at.is_some_and(|due| now > due + 1.0) {
            self.reloaded_at = None;
        }
        let Some(piece) = &mut self.pieces[usize::from(new.id % 32)] else {
            return;
        };
        if let Some(trial) = &mut piece.trial {
            let is_pulled = self.keys.intersects(Keys::ATTACK | Keys::ATTACK2);
            trial.watch(&mut piece.facts, is_pulled, spent, percepts, now);
        }
        if let Some(mode) = piece.facts.mode(self.pulled).filter(|_| spent > 0) {
            // The shot went off during the last command.
            piece.ready_at = now + f64::from(mode.seconds) - 0.03;
        }
    }

    pub fn arm<'k>(&self, kit: &'k Kit, pick: Pick) -> Option<Arm<'k>> {
        let facts = self.pieces[usize::from(pick.id % 32)].as_ref()?.facts;
        Some(Arm {
            pick,
            owned: kit.by_id(pick.id)?,
            facts,
            mode: *facts.mode(pick.button)?,
        })
    }

    /// Every mode that has ammunition and works where the bot is.
    pub fn arms<'k>(&self, percepts: &'k Percepts) -> impl Iterator<Item = Arm<'k>> {
        let picks = percepts.kit.weapons().flat_map(|owned| {
            let id = owned.listing.id;
            Button::BOTH.map(|button| Pick { id, button })
        });
        picks
            .filter_map(|pick| self.arm(&percepts.kit, pick))
            .filter(|arm| arm.shots() >= 1.0 || arm.facts.regrow_seconds.is_some())
            .filter(|arm| arm.facts.under_water || !is_going_under(percepts))
    }

    /// The first mode of the weapon in hand.
    pub fn held<'k>(&self, kit: &'k Kit) -> Option<Arm<'k>> {
        let id = self.counter?.id;
        let arm = |button| self.arm(kit, Pick { id, button });
        Button::BOTH.into_iter().find_map(arm)
    }

    /// The seconds until it could fire, with drawing and reloading.
    pub fn wait(&self, arm: &Arm, now: f64) -> f32 {
        let until = |time: f64| ((time - now) as f32).max(0.0);
        let cooling = self.pieces[usize::from(arm.pick.id % 32)]
            .as_ref()
            .map_or(0.0, |piece| until(piece.ready_at));
        let is_empty = arm.loaded() < 1.0;
        let refill = match arm.facts.regrow_seconds {
            _ if !is_empty => 0.0,
            Some(seconds) => seconds,
            None => arm.reload_seconds(1.0),
        };
        match self.reloaded_at {
            _ if !arm.owned.held => cooling.max(DRAW_SECONDS + 0.05) + refill,
            Some(due) if is_empty || !arm.facts.reloads_singly => until(due),
            _ => cooling.max(until(self.drawn_at)) + refill,
        }
    }

    pub fn is_drawing(&self, now: f64) -> bool {
        now < self.drawn_at.max(self.asked_at + 0.1)
    }

    pub fn is_reloading(&self) -> bool {
        self.reloaded_at.is_some()
    }

    /// The key that brings a weapon out, if it is needed and was not pressed a moment ago.
    pub fn draw(&mut self, arm: &Arm, now: f64) -> Option<Typed> {
        (!arm.owned.held && now >= self.asked_at + 0.25).then(|| {
            self.asked_at = now;
            Typed::Select(arm.owned.listing.class)
        })
    }

    /// The key that reloads a weapon, if it is in hand.
    pub fn reload(&mut self, arm: &Arm, now: f64) -> Keys {
        if !arm.owned.held || arm.owned.clip.is_none() || arm.facts.regrow_seconds.is_some() {
            return Keys::empty();
        }
        if self.reloaded_at.is_none() {
            let begun = if arm.loaded() < 1.0 {
                self.wait(arm, now)
            } else {
                self.wait(arm, now) + arm.reload_seconds(1.0)
            };
            self.reloaded_at = Some(now + f64::from(begun));
        }
        Keys::RELOAD
    }

    /// Call with the keys of every command. A weapon on trial may need the finger lifted.
    pub fn press(&mut self, keys: Keys) -> Keys {
        let piece = self
            .counter
            .and_then(|counter| self.pieces[usize::from(counter.id % 32)].as_ref());
        let lets_go = piece.is_some_and(|it| it.trial.as_ref().is_some_and(Trial::lets_go));
        self.keys = keys;
        if let Some(button) = Button::BOTH.into_iter().find(|it| keys.contains(it.key())) {
            self.pulled = button;
        }
        if lets_go {
            keys - Keys::ATTACK - Keys::ATTACK2
        } else {
            keys
        }
    }
}

/// Whether its zoom or its laser is seen to be on. `None` if it has neither, or the dot was not looked for.
pub fn is_switched_on(arm: &Arm, percepts: &Percepts) -> Option<bool> {
    match arm.facts.switch()? {
        Switch::Zoom => Some(arm.owned.held && percepts.kit.zoomed),
        Switch::Laser => percepts.dot.filter(|_| arm.owned.held),
    }
}

fn is_going_under(percepts: &Percepts) -> bool {
    let body = &percepts.body;
    body.water_level == 3 || body.swims() && body.velocity.z < -60.0
}
