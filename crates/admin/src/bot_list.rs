//! The bots that should be on the server. The list outlives maps, which is how bots come back.

use crate::bot_entry::{Absence, AddedBy, BotEntry, BotId, BotOptions};
use crate::bot_names::BotNames;
use crate::names::prefixed;
use crate::words::suggestion;
use crate::{Refusal, Settings};

pub const MOST_PLAYERS: usize = 32;

#[derive(Default)]
pub struct BotList {
    pub(super) members: Vec<BotEntry>,
    pub(super) bot_names: BotNames,
    /// The quota's bots who have had to leave. They are the first whom it calls again.
    pub(super) former: Vec<(String, BotOptions)>,
    issued: u64,
}

impl BotList {
    /// Those who sit out for now are among them.
    pub fn members(&self) -> &[BotEntry] {
        &self.members
    }

    pub fn wanted(&self) -> impl Iterator<Item = &BotEntry> {
        self.members
            .iter()
            .filter(|member| member.absence.is_none())
    }

    /// Those of the wanted who are not among the spectators.
    pub fn playing(&self) -> impl Iterator<Item = &BotEntry> {
        self.wanted().filter(|member| !member.watches())
    }

    pub fn member(&self, id: BotId) -> Option<&BotEntry> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn get(&mut self, id: BotId) -> Option<&mut BotEntry> {
        self.members.iter_mut().find(|member| member.id == id)
    }

    pub fn remove(&mut self, id: BotId) -> Option<BotEntry> {
        let place = self.members.iter().position(|member| member.id == id)?;
        Some(self.members.remove(place))
    }

    pub fn named(&mut self, name: &str) -> Result<&mut BotEntry, Refusal> {
        let place = self.members.iter().position(|it| it.answers_to(name));
        let place = place.or_else(|| self.members.iter().position(|it| it.is_seen_as(name)));
        let place = place.ok_or_else(|| {
            let hint = suggestion(name, self.members.iter().map(|member| &member.name));
            Refusal(format!("no bot is called {name:?}{hint}: see `racc list`"))
        })?;
        Ok(&mut self.members[place])
    }

    fn has(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.answers_to(name))
    }

    /// Without a name, takes the first that no member has and that is not one of `others`.
    pub(super) fn add(
        &mut self,
        name: Option<String>,
        options: BotOptions,
        origin: AddedBy,
        settings: &Settings,
        others: &[String],
    ) -> Result<&mut BotEntry, Refusal> {
        if self.members.len() >= MOST_PLAYERS {
            return Err(Refusal(format!(
                "there are {MOST_PLAYERS} bots already, and no server holds more"
            )));
        }
        let is_free = |name: &&str| {
            let shown = prefixed(&settings.prefix, name);
            !self.has(name)
                && !self.has(&shown)
                && !others.iter().any(|it| it.eq_ignore_ascii_case(&shown))
        };
        let mut member = match name {
            Some(name) if self.has(&name) => {
                return Err(Refusal(format!("there is a bot called {name:?} already")));
            }
            Some(name) => BotEntry::new(&name, settings, origin),
            None => {
                let former = self.former.iter().filter(|_| origin == AddedBy::Quota);
                let name = (former.map(|(name, _)| name.as_str()))
                    .chain(self.bot_names.names())
                    .find(is_free)
                    .ok_or_else(|| Refusal("every name is taken: give a name=".into()))?;
                BotEntry {
                    shown: prefixed(&settings.prefix, name),
                    ..BotEntry::new(name, settings, origin)
                }
            }
        };
        let before = self
            .former
            .extract_if(.., |(name, _)| member.answers_to(name))
            .last();
        let options = match before {
            Some((_, kept)) if origin == AddedBy::Quota => kept,
            _ => options,
        };
        for options in self
            .bot_names
            .options(&member.name)
            .into_iter()
            .chain([&options])
        {
            member.apply(options);
        }
        self.issued += 1;
        Ok(self.members.push_mut(BotEntry {
            id: BotId(self.issued),
            options,
            ..member
        }))
    }

    /// The quota's bots are added anew on the next map, by the settings as they are then.
    pub(super) fn end_map(&mut self) {
        let fillers = self
            .members
            .extract_if(.., |it| it.origin == AddedBy::Quota);
        self.former
            .splice(..0, fillers.map(|it| (it.name, it.options)));
        self.members.iter_mut().for_each(|it| it.presence = None);
        self.undo_map_file();
    }

    pub(super) fn undo_map_file(&mut self) {
        self.members.retain(|member| member.origin != AddedBy::Map);
        for member in &mut self.members {
            member.absence.take_if(|why| *why == Absence::ThisMap);
        }
    }
}
