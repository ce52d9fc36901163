//! The bots that should be on the server. The list outlives maps, which is how bots come back.

use racc_games::MAX_CLIENTS;

use crate::bots::entry::{Absence, AddedBy, BotEntry, BotId, BotOptions};
use crate::bots::name_list::BotNames;
use crate::bots::names::prefixed;
use crate::commands::words::suggestion;
use crate::{Refusal, Settings};

#[derive(Default)]
pub struct BotList {
    pub(crate) entries: Vec<BotEntry>,
    pub(crate) bot_names: BotNames,
    /// The quota's bots who have had to leave. They are the first whom it calls again.
    pub(crate) former: Vec<(String, BotOptions)>,
    issued: u64,
}

impl BotList {
    /// Those who sit out for now are among them.
    pub fn entries(&self) -> &[BotEntry] {
        &self.entries
    }

    pub fn wanted(&self) -> impl Iterator<Item = &BotEntry> {
        self.entries.iter().filter(|entry| entry.absence.is_none())
    }

    /// Those of the wanted who are not among the spectators.
    pub fn playing(&self) -> impl Iterator<Item = &BotEntry> {
        self.wanted().filter(|entry| !entry.watches())
    }

    pub fn get(&self, id: BotId) -> Option<&BotEntry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn get_mut(&mut self, id: BotId) -> Option<&mut BotEntry> {
        self.entries.iter_mut().find(|entry| entry.id == id)
    }

    pub fn remove(&mut self, id: BotId) -> Option<BotEntry> {
        let place = self.entries.iter().position(|entry| entry.id == id)?;
        Some(self.entries.remove(place))
    }

    pub fn named(&mut self, name: &str) -> Result<&mut BotEntry, Refusal> {
        let place = self.entries.iter().position(|it| it.answers_to(name));
        let place = place.or_else(|| self.entries.iter().position(|it| it.is_seen_as(name)));
        let place = place.ok_or_else(|| {
            let hint = suggestion(name, self.entries.iter().map(|entry| &entry.name));
            Refusal(format!("no bot is called {name:?}{hint}: see `racc list`"))
        })?;
        Ok(&mut self.entries[place])
    }

    /// The teams that have bots of ours, in order.
    pub(crate) fn teams(&self) -> Vec<&str> {
        let mut teams: Vec<_> = self.wanted().filter_map(BotEntry::present_team).collect();
        teams.sort_by_key(|team| team.to_ascii_lowercase());
        teams.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        teams
    }

    /// Those of a team, if one is named.
    pub fn of_team(&self, team: Option<&str>) -> Result<Vec<&BotEntry>, Refusal> {
        let Some(team) = team else {
            return Ok(self.wanted().collect());
        };
        let is_on_it = |it: &&BotEntry| {
            it.present_team()
                .is_some_and(|own| own.eq_ignore_ascii_case(team))
        };
        let members: Vec<_> = self.wanted().filter(is_on_it).collect();
        match members.is_empty() {
            true => Err(Refusal(format!(
                "no bot is on the team {team:?}{}: see `racc list`",
                suggestion(team, self.teams())
            ))),
            false => Ok(members),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.answers_to(name))
    }

    /// Without a name, takes the first that no bot has and that is not one of `others`.
    pub(crate) fn add(
        &mut self,
        name: Option<String>,
        options: BotOptions,
        added_by: AddedBy,
        settings: &Settings,
        others: &[String],
    ) -> Result<&mut BotEntry, Refusal> {
        if self.entries.len() >= MAX_CLIENTS {
            return Err(Refusal(format!(
                "there are {MAX_CLIENTS} bots already, and no server holds more"
            )));
        }
        let is_free = |name: &&str| {
            let shown = prefixed(&settings.prefix, name);
            !self.has(name)
                && !self.has(&shown)
                && !others.iter().any(|it| it.eq_ignore_ascii_case(&shown))
        };
        let mut entry = match name {
            Some(name) if self.has(&name) => {
                return Err(Refusal(format!("there is a bot called {name:?} already")));
            }
            Some(name) => BotEntry::new(&name, settings, added_by),
            None => {
                let former = self.former.iter().filter(|_| added_by == AddedBy::Quota);
                let name = (former.map(|(name, _)| name.as_str()))
                    .chain(self.bot_names.names())
                    .find(is_free)
                    .ok_or_else(|| Refusal("every name is taken: give a name=".into()))?;
                BotEntry {
                    shown: prefixed(&settings.prefix, name),
                    ..BotEntry::new(name, settings, added_by)
                }
            }
        };
        let before = self
            .former
            .extract_if(.., |(name, _)| entry.answers_to(name))
            .last();
        let options = match before {
            Some((_, kept)) if added_by == AddedBy::Quota => kept,
            _ => options,
        };
        for options in self
            .bot_names
            .options(&entry.name)
            .into_iter()
            .chain([&options])
        {
            entry.apply(options);
        }
        self.issued += 1;
        Ok(self.entries.push_mut(BotEntry {
            id: BotId(self.issued),
            options,
            ..entry
        }))
    }

    /// The quota's bots are added anew on the next map, by the settings as they are then.
    pub(crate) fn end_map(&mut self) {
        let fillers = self
            .entries
            .extract_if(.., |it| it.added_by == AddedBy::Quota);
        self.former
            .splice(..0, fillers.map(|it| (it.name, it.options)));
        self.entries.retain(|it| it.added_by != AddedBy::Plugin);
        self.entries.iter_mut().for_each(|it| it.presence = None);
        self.undo_map_file();
    }

    pub(crate) fn undo_map_file(&mut self) {
        self.entries.retain(|entry| entry.added_by != AddedBy::Map);
        for entry in &mut self.entries {
            entry.absence.take_if(|why| *why == Absence::ThisMap);
        }
    }
}
