//! What the scoreboard tells every player: who is on which team, and who has a flag.

use crate::{Event, FlagState, Slot, Text};

#[derive(Default)]
pub struct Scoreboard {
    teamplay: bool,
    /// By slot, from 1.
    teams: [Text; 32],
    pub flag_carriers: [Option<Slot>; 2],
}

impl Scoreboard {
    pub fn notice(&mut self, event: &Event) {
        match event {
            Event::Teamplay(on) => self.teamplay = *on,
            Event::Team { player, name } => {
                if let Some(team) = self.teams.get_mut(usize::from(player.0).wrapping_sub(1)) {
                    *team = *name;
                }
            }
            Event::FlagCarriers(carriers) => self.flag_carriers = *carriers,
            _ => {}
        }
    }

    /// Which of the flags is a player's own.
    pub fn flag_of(&self, player: Slot) -> Option<usize> {
        FlagState::index_of_team(&self.teams[player.index()])
    }

    /// A bit for each [`Slot::index`].
    pub fn teammates(&self, of: Slot) -> u32 {
        let others = (1..=if self.teamplay { 32 } else { 0 })
            .map(Slot)
            .filter(|&other| other != of);
        others
            .filter(|&other| self.are_teammates(of, other))
            .map(|mate| 1 << mate.index())
            .sum()
    }

    pub fn are_teammates(&self, one: Slot, other: Slot) -> bool {
        let team = |slot: Slot| {
            self.teams
                .get(usize::from(slot.0).wrapping_sub(1))
                .filter(|team| self.teamplay && !team.is_empty())
        };
        team(one)
            .zip(team(other))
            .is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
    }
}
