//! The teams as the game's messages tell them, and where a bot would even them out.

use arrayvec::ArrayVec;
use racc_games::{Event, MAX_CLIENTS, Slot, Text};

#[derive(Default)]
pub struct Teams {
    /// `None` until the game has told a player the mode.
    pub teamplay: Option<bool>,
    /// `TeamNames`.
    pub listed: ArrayVec<Text, MAX_CLIENTS>,
    told: [Text; MAX_CLIENTS],
    /// The team that a player has asked for, until the game answers.
    asked: [Option<Text>; MAX_CLIENTS],
}

impl Teams {
    pub fn notice(&mut self, event: &Event) {
        match *event {
            Event::Teamplay(on) => self.teamplay = Some(on),
            // Any change makes the game repeat everyone's team, which is no answer.
            Event::Team { player, name } if name != self.told[player.index()] => {
                (self.told[player.index()], self.asked[player.index()]) = (name, None);
            }
            _ => {}
        }
    }

    /// The slot is empty, or its player is not playing.
    pub fn forget(&mut self, slot: Slot) {
        (self.told[slot.index()], self.asked[slot.index()]) = (Text::new(), None);
    }

    pub fn ask(&mut self, slot: Slot, team: Option<&str>) {
        self.asked[slot.index()] = team.and_then(|team| Text::from(team).ok());
    }

    pub fn lists(&self, team: &str) -> bool {
        self.listed.iter().any(|it| it.eq_ignore_ascii_case(team))
    }

    /// The team that the game has put a player on.
    pub fn of(&self, slot: Slot) -> Option<&str> {
        let team = self.told[slot.index()].as_str();
        (self.teamplay == Some(true) && !team.is_empty()).then_some(team)
    }

    pub fn are_allies(&self, one: Slot, other: Slot) -> bool {
        let teams = self.of(one).zip(self.of(other));
        teams.is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
    }

    /// The team that a player is on, or is about to be on.
    fn expected(&self, slot: Slot) -> Option<&str> {
        self.asked[slot.index()].as_deref().or(self.of(slot))
    }

    pub fn size(&self, team: &str, players: &[Slot]) -> usize {
        let teams = players.iter().filter_map(|&slot| self.expected(slot));
        teams.filter(|it| it.eq_ignore_ascii_case(team)).count()
    }

    /// The size of a player's own team.
    pub fn team_size_of(&self, slot: Slot, players: &[Slot]) -> usize {
        self.expected(slot)
            .map_or(0, |team| self.size(team, players))
    }

    /// Those that the game has listed, and those that it has put someone on since. Where it has
    /// listed enough, a model that has only been asked for is no team.
    fn names(&self, players: &[Slot]) -> impl Iterator<Item = &str> {
        let formed = players.iter().filter_map(|&slot| match self.listed.len() {
            ..2 => self.expected(slot),
            _ => self.of(slot),
        });
        let all = self.listed.iter().map(Text::as_str).chain(formed);
        all.filter(|team| self.teamplay == Some(true) && !team.is_empty())
    }

    /// The first of the smallest teams that is not to be avoided.
    pub fn smallest(&self, players: &[Slot], avoided: &[String]) -> Option<&str> {
        self.names(players)
            .filter(|team| !avoided.iter().any(|it| it.eq_ignore_ascii_case(team)))
            .min_by_key(|team| self.size(team, players))
    }

    /// Where any model makes a team, there may be only one so far.
    pub fn sole(&self, players: &[Slot]) -> Option<&str> {
        let mut names = self.names(players);
        let first = names.next()?;
        names
            .all(|team| team.eq_ignore_ascii_case(first))
            .then_some(first)
    }
}
