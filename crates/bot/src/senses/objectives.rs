//! A mode's objective, as the display, the scoreboard and the eyes show it.

use glam::Vec3;
use racc_games::FlagState;
use racc_mind::brain::Sides;
use racc_mind::percepts::{FlagSign, ObjectiveSigns};

use super::sight::Eyes;
use super::{Body, Life};

/// Flags and the Buster's gun glow, and so show from afar in any light.
const RANGE: f32 = 2400.0;

impl Eyes<'_> {
    /// Whether he carries a flag, or is the Buster.
    pub(super) fn is_marked(&self, player: &Body) -> bool {
        match self.mode.sides {
            Sides::OneAgainstAll => player.has_aura,
            _ => {
                self.mode.has_flags
                    && self
                        .surroundings
                        .roster
                        .flag_carriers
                        .contains(&Some(player.slot))
            }
        }
    }

    pub(super) fn is_friend(&self, other: &Body) -> bool {
        match self.mode.sides {
            _ if self.named_enemy == Some(other.slot) => false,
            _ if self.leader == Some(other.slot) => true,
            Sides::OneAgainstAll => !self.is_marked(other) && !self.is_marked(self.own),
            _ => self
                .surroundings
                .roster
                .are_teammates(self.own.slot, other.slot),
        }
    }

    /// `shown` is what its display has of the flags, in the game's order.
    pub(super) fn objectives(&self, shown: Option<[FlagState; 2]>) -> ObjectiveSigns {
        let (roster, eyes) = (&self.surroundings.roster, self.own.eyes);
        let is_in_view = |at: &Vec3| {
            let top = *at + Vec3::Z * 24.0;
            at.distance(eyes) < RANGE
                && self.picture.spans(top - eyes)
                && !self.picture.is_blind()
                && self.line_to(top).is_some()
        };
        let own = roster
            .flag_of(self.own.slot)
            .filter(|_| self.mode.has_flags);
        let flags = own.zip(shown).map(|(own, states)| {
            [own, 1 - own].map(|index| FlagSign {
                team: FlagState::TEAMS[index],
                state: states[index],
                carrier: roster.flag_carriers[index]
                    .filter(|_| states[index] == FlagState::Carried),
                at: self.surroundings.flags[index].filter(is_in_view),
            })
        });
        let guns = self.surroundings.buster_guns.iter().copied();
        let guns = guns.filter(|at| self.mode.sides == Sides::OneAgainstAll && is_in_view(at));
        ObjectiveSigns {
            flags,
            is_marked: self.is_marked(self.own),
            gun: guns.min_by(|a, b| a.distance(eyes).total_cmp(&b.distance(eyes))),
            survivors: self.mode.death_is_final.then(|| self.survivors()),
        }
    }

    /// The scoreboard lists the dead among the spectators.
    fn survivors(&self) -> [u8; 2] {
        let mut counts = [0; 2];
        for player in self
            .world
            .players()
            .iter()
            .filter(|it| it.life == Life::Alive && it.visible)
        {
            counts[usize::from(player.slot != self.own.slot && !self.is_friend(player))] += 1;
        }
        counts
    }
}
