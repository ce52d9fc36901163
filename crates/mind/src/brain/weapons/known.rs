//! What one bot knows of the weapons that it has had, and the modes that those in its kit offer.

use racc_games::weapons::facts::{Button, Mode, Weapon};
use racc_games::weapons::table::is_loaded;
use racc_games::{Arsenal, Keys, Kit, Owned, Text};

use super::unknown::Trial;
use crate::brain::Situation;
use crate::percepts::Percepts;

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
    pub facts: &'k Weapon,
    pub mode: &'k Mode,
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
            (rounds / self.mode.rounds) as u32 as f32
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

pub(super) struct Piece {
    class: Text,
    pub facts: Weapon,
    /// For a weapon that the arsenal does not tell of.
    pub trial: Option<Trial>,
}

#[derive(Default)]
pub struct Armoury {
    /// By the game's ids.
    pieces: [Option<Piece>; 32],
    /// Of the kit, when the bot last went through it.
    edition: u32,
    gauss: Option<u8>,
}

impl Armoury {
    /// Looks up the weapons that are new to the bot.
    pub(super) fn update(&mut self, percepts: &Percepts, arsenal: &Arsenal) {
        let kit = &percepts.kit;
        if std::mem::replace(&mut self.edition, kit.edition()) == kit.edition() {
            return;
        }
        for owned in kit.weapons() {
            let place = &mut self.pieces[usize::from(owned.listing.id % 32)];
            if place.as_ref().map(|it| &it.class) != Some(&owned.listing.class) {
                let known = arsenal.facts(owned.name());
                *place = Some(Piece {
                    class: owned.listing.class,
                    facts: known.map_or_else(|| Trial::first_guess(&owned), |facts| *facts),
                    trial: known.is_none().then(Trial::default),
                });
                self.gauss = (owned.name() == "gauss")
                    .then_some(owned.listing.id)
                    .or(self.gauss);
            }
        }
    }

    pub(super) fn piece(&self, id: u8) -> Option<&Piece> {
        self.pieces[usize::from(id % 32)].as_ref()
    }

    pub(super) fn piece_mut(&mut self, id: u8) -> Option<&mut Piece> {
        self.pieces[usize::from(id % 32)].as_mut()
    }

    /// The gun that gauss jumps are rehearsed with.
    pub fn gauss<'k>(&self, kit: &'k Kit) -> Option<Owned<'k>> {
        kit.by_id(self.gauss?)
    }

    /// The power of the best weapon that has ammunition.
    pub fn firepower(&self, kit: &Kit) -> f32 {
        let power = |owned: Owned| {
            let piece = self.piece(owned.listing.id)?;
            let counts = piece.trial.is_none() || owned.reserve.is_some();
            (counts && is_loaded(&owned, &piece.facts)).then_some(piece.facts.power)
        };
        kit.weapons().filter_map(power).fold(0.0, f32::max)
    }

    fn arm<'k>(&'k self, owned: Owned<'k>, button: Button) -> Option<Arm<'k>> {
        let id = owned.listing.id;
        let facts = &self.piece(id)?.facts;
        Some(Arm {
            pick: Pick { id, button },
            owned,
            facts,
            mode: facts.mode(button)?,
        })
    }
}

impl<'k> Situation<'k> {
    pub(super) fn arm(&self, pick: Pick) -> Option<Arm<'k>> {
        self.armoury
            .arm(self.percepts.kit.by_id(pick.id)?, pick.button)
    }

    /// Every mode that has ammunition and works where the bot is.
    pub(super) fn arms(&self) -> impl Iterator<Item = Arm<'k>> + use<'k> {
        let (armoury, body) = (self.armoury, &self.percepts.body);
        let is_going_under = body.water_level == 3 || body.swims() && body.velocity.z < -60.0;
        let modes = move |owned| {
            Button::BOTH
                .into_iter()
                .filter_map(move |button| armoury.arm(owned, button))
        };
        (self.percepts.kit.weapons().flat_map(modes))
            .filter(|arm| arm.shots() >= 1.0 || arm.facts.regrow_seconds.is_some())
            .filter(move |arm| arm.facts.under_water || !is_going_under)
    }

    /// The first mode of the weapon in hand.
    pub(super) fn arm_in_hand(&self) -> Option<Arm<'k>> {
        let owned = self.percepts.kit.held()?;
        Button::BOTH
            .into_iter()
            .find_map(|button| self.armoury.arm(owned, button))
    }
}
