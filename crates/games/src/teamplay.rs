//! Whether players have teammates. No one message tells: Bugfixed HL claims teams in a free-for-all,
//! to colour its scoreboard, and a plugin may make teams where the game has none.

use crate::{Event, Slot, Text, Variables};

/// The team that Bugfixed HL puts everybody on in a free-for-all.
const EVERYBODY: &str = "Players";

pub struct Teamplay {
    /// The game fixes its mode as the map loads, whatever becomes of the variable.
    by_rules: bool,
    mode_has_teams: bool,
    /// `GameMode`.
    announced: Option<bool>,
    /// Some of the teams are a plugin's.
    pub by_plugin: bool,
    /// By slot.
    teams: [Text; 32],
    in_effect: Option<bool>,
}

impl Teamplay {
    pub fn new(variables: &dyn Variables) -> Teamplay {
        Teamplay {
            by_rules: variables.number(c"mp_teamplay").is_none_or(|it| it > 0.0),
            mode_has_teams: true,
            announced: None,
            by_plugin: false,
            teams: Default::default(),
            in_effect: None,
        }
    }

    /// Makes a frame's events say what holds, in place of what was claimed. A spectator keeps his
    /// team, since games that have rounds bring him back to it. A mode may have none, whatever the scoreboard shows.
    pub fn correct(
        &mut self,
        events: &mut Vec<Event>,
        mode_has_teams: bool,
        spectates: impl Fn(Slot) -> bool,
    ) {
        let mut has_news =
            std::mem::replace(&mut self.mode_has_teams, mode_has_teams) != mode_has_teams;
        events.retain_mut(|event| match event {
            Event::Teamplay(on) => {
                (self.announced, has_news) = (Some(*on), true);
                false
            }
            Event::Team { player, name } if name.is_empty() && spectates(*player) => false,
            Event::Team { player, name } => {
                if name.as_str() == EVERYBODY {
                    name.clear();
                }
                (self.teams[player.index()], has_news) = (*name, true);
                true
            }
            _ => true,
        });
        if has_news {
            let in_effect = self.judge();
            if std::mem::replace(&mut self.in_effect, in_effect) != in_effect {
                events.insert(0, Event::Teamplay(in_effect == Some(true)));
            }
        }
    }

    /// `None` until anything is known.
    fn judge(&self) -> Option<bool> {
        let mut teams = self.teams.iter().filter(|team| !team.is_empty());
        let first = teams.next();
        let has_two = first.is_some_and(|first| teams.any(|it| !it.eq_ignore_ascii_case(first)));
        match self.announced {
            _ if !self.mode_has_teams => Some(false),
            _ if self.by_plugin && has_two => Some(true),
            announced => announced.map(|on| on && (self.by_rules || has_two)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scoreboard;

    /// Whether the first two of these players end up as teammates.
    fn are_mates(rule: &str, announced: bool, by_plugin: bool, teams: &[&str]) -> bool {
        let variables = [(c"mp_teamplay", rule)];
        let mut teamplay = Teamplay {
            by_plugin,
            ..Teamplay::new(&variables)
        };
        let mut events = vec![Event::Teamplay(announced)];
        events.extend((1..).zip(teams).map(|(slot, team)| Event::Team {
            player: Slot(slot),
            name: Text::from(team).unwrap(),
        }));
        teamplay.correct(&mut events, rule != "arena", |_| false);
        let mut roster = Scoreboard::default();
        events.iter().for_each(|event| roster.notice(event));
        roster.are_teammates(Slot(1), Slot(2))
    }

    #[test]
    fn a_team_that_everybody_is_on_counts_only_by_the_games_rules() {
        assert!(are_mates("1", true, false, &["red", "red"]));
        assert!(!are_mates("0", true, false, &["all", "all"]));
        // The variable was set after the map had loaded.
        assert!(!are_mates("1", true, false, &["Players", "Players"]));
        assert!(are_mates("0", true, false, &["red", "red", "blue"]));
    }

    #[test]
    fn a_plugin_makes_teams_in_any_mode_and_the_games_stray_names_make_none() {
        assert!(are_mates("0", false, true, &["red", "red", "blue"]));
        assert!(!are_mates("0", false, false, &["gordon", "gordon", "gman"]));
        assert!(!are_mates(
            "0",
            true,
            true,
            &["Players", "Players", "Admins"]
        ));
    }

    #[test]
    fn nobody_has_a_teammate_in_the_arena() {
        assert!(!are_mates("arena", true, false, &["red", "red", "blue"]));
    }
}
