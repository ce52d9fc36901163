//! `racc kick`, and the words by which it and `racc kill` choose bots.

use crate::bots::entry::{Absence, AddedBy, BotEntry, BotId};
use crate::commands::{CommandOutcome, say, typed_only};
use crate::settings::Setting;
use crate::settings::layers::Layer;
use crate::{Admin, Refusal, ServerFacts};

/// `[NAME|all] [team=TEAM]`. Each `Option` is the team.
#[derive(Clone, Copy)]
pub enum BotSelection<'a> {
    Named(&'a str),
    All(Option<&'a str>),
    Unnamed(Option<&'a str>),
}

impl<'a> BotSelection<'a> {
    /// `None` if the words do not fit. A bot may be called `team=x`, and a team's name will do alone.
    pub fn read(words: &[&'a str], admin: &mut Admin) -> Option<BotSelection<'a>> {
        let is_all = |word: &str| word.eq_ignore_ascii_case("all");
        let team = |word: &'a str, admin: &Admin| match word.split_once('=') {
            Some((key, team)) if key.eq_ignore_ascii_case("team") => Some(team),
            _ => admin.bot_list.of_team(Some(word)).is_ok().then_some(word),
        };
        match *words {
            [] => Some(BotSelection::Unnamed(None)),
            [word] if is_all(word) => Some(BotSelection::All(None)),
            [name] if admin.bot_list.named(name).is_ok() => Some(BotSelection::Named(name)),
            [word] => Some(team(word, admin).map_or(BotSelection::Named(word), |team| {
                BotSelection::Unnamed(Some(team))
            })),
            [all, word] | [word, all] if is_all(all) => {
                Some(BotSelection::All(Some(team(word, admin)?)))
            }
            _ => None,
        }
    }
}

impl Admin {
    pub(super) fn kick(&mut self, selection: BotSelection, facts: &ServerFacts) -> CommandOutcome {
        let (ids, kicked) = match selection {
            BotSelection::Unnamed(team) => return self.kick_one(team, facts),
            BotSelection::Named(name) => {
                let entry = self.bot_list.named(name)?;
                (vec![entry.id], entry.shown.clone())
            }
            BotSelection::All(None) => (
                self.bot_list.entries.iter().map(|it| it.id).collect(),
                "every bot".into(),
            ),
            BotSelection::All(Some(team)) => (
                self.bot_list
                    .of_team(Some(team))?
                    .iter()
                    .map(|it| it.id)
                    .collect(),
                format!("every bot of {team}"),
            ),
        };
        self.take_off(&ids, facts);
        say(match self.settings.quota {
            0 => format!("kicked {kicked}"),
            quota => {
                format!("kicked {kicked}, but quota is {quota}: `racc set quota 0` keeps bots away")
            }
        })
    }

    /// Whoever names no bot wants one fewer, so the quota comes down too. The one to go is the quota's
    /// if any is, then of the team with the most bots, and then the newest.
    fn kick_one(&mut self, team: Option<&str>, facts: &ServerFacts) -> CommandOutcome {
        typed_only("kick with no name", facts)?;
        let list = &self.bot_list;
        let rank = |entry: &&BotEntry| {
            let mates = list
                .wanted()
                .filter(|it| it.present_team() == entry.present_team());
            (
                !entry.watches(),
                entry.added_by == AddedBy::Quota,
                mates.count(),
            )
        };
        let leaver = (list.of_team(team)?.into_iter().max_by_key(rank))
            .ok_or_else(|| Refusal("there are no bots".into()))?;
        let (id, name) = (leaver.id, leaver.shown.clone());
        self.take_off(&[id], facts);
        let bots = self.bot_list.playing().count();
        let players = facts.counts.players + bots;
        if self.settings.quota <= players && self.settings.min_bots <= bots
            || self.settings.quota == 0
        {
            return say(format!("kicked {name}"));
        }
        self.put(
            Setting::find("quota")?,
            &players.min(self.settings.quota).to_string(),
            facts.source,
        )?;
        say(match (self.settings.quota, self.settings.min_bots) {
            (1.., least) if least > bots => format!("kicked {name}, but min_bots is {least}"),
            (quota, _) => format!("kicked {name}, and quota is now {quota}"),
        })
    }

    /// In a map's file, it is for that map only.
    fn take_off(&mut self, ids: &[BotId], facts: &ServerFacts) {
        let for_this_map = facts.source.layer() == Layer::Map;
        self.bot_list.entries.retain_mut(|entry| {
            let is_meant = ids.contains(&entry.id);
            let lasts = for_this_map && matches!(entry.added_by, AddedBy::Console | AddedBy::Main);
            if is_meant && lasts {
                entry.absence = Some(Absence::ThisMap);
            }
            !is_meant || lasts
        });
    }
}
