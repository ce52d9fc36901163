//! The commands that add, change and list bots.

use glam::Vec3;
use racc_games::{MAX_CLIENTS, Slot};
use racc_mind::profile::Faculties;

use crate::bots::entry::{Absence, AddedBy, BotEntry, BotOptions, GotoOrder};
use crate::bots::names::checked_name;
use crate::bots::skill_choice::SKILLS;
use crate::commands::words::{bad_value, whole};
use crate::commands::{CommandOutcome, Reply, console_only, lines, say};
use crate::settings::layers::Layer;
use crate::settings::{KNOWLEDGE, Setting};
use crate::{Admin, Refusal, ServerFacts, SettingSource};

impl Admin {
    /// All of them, or none.
    pub(super) fn add_several(
        &mut self,
        count: &str,
        pairs: &[(&str, &str)],
        facts: &ServerFacts,
    ) -> CommandOutcome {
        let count = whole(count)
            .filter(|count| (1..=MAX_CLIENTS).contains(count))
            .ok_or_else(|| {
                bad_value(
                    "the count",
                    count,
                    &format!(
                        "a whole number from 1 to {MAX_CLIENTS}; a name is given as name=NAME"
                    ),
                )
            })?;
        if count > 1
            && pairs
                .iter()
                .any(|(key, _)| key.eq_ignore_ascii_case("name"))
        {
            return Err(Refusal("several bots cannot have one name".into()));
        }
        let before = self.bot_list.entries.clone();
        let mut replies = Vec::new();
        for _ in 0..count {
            match self.add(pairs, facts) {
                Ok(Reply::Say(reply)) => replies.push(reply),
                refused => {
                    self.bot_list.entries = before;
                    return refused;
                }
            }
        }
        Ok(lines(replies.into_iter()))
    }

    /// `pairs` are the options, the name among them.
    pub fn add(&mut self, pairs: &[(&str, &str)], facts: &ServerFacts) -> CommandOutcome {
        if let Some(game) = facts.unsupported {
            return Err(Refusal(format!(
                "{game} is not supported, so no bot can be added"
            )));
        }
        let is_name = |(key, _): &(&str, &str)| key.eq_ignore_ascii_case("name");
        let (names, options): (Vec<_>, Vec<_>) = pairs.iter().copied().partition(is_name);
        let name = names
            .last()
            .map(|(_, name)| checked_name(name))
            .transpose()?;
        let options = BotOptions::checked(options)?;
        if let Some(file) = options.tuning_file() {
            console_only("tuning=", facts)?;
            self.load_tuning(&file)?;
        }
        let added_by = match facts.source.layer() {
            Layer::Main => AddedBy::Main,
            Layer::Map => AddedBy::Map,
            _ if facts.source == SettingSource::Plugin => AddedBy::Plugin,
            _ => AddedBy::Console,
        };
        // Some engines run `server.cfg` on every map, and its line must not add a bot each time.
        let load =
            (facts.is_loading && added_by == AddedBy::Console && name.is_none()).then(|| {
                (
                    options.clone(),
                    self.maps + u64::from(facts.obstacle.is_some()),
                )
            });
        for entry in &mut self.bot_list.entries {
            if let Some((earlier, now)) = entry.typed_at_load.as_mut().zip(load.as_ref())
                && earlier.0 == now.0
                && earlier.1 < now.1
            {
                earlier.1 = now.1;
                return say(format!(
                    "{} was added by this line for an earlier map",
                    entry.shown
                ));
            }
        }
        // It takes the place of a namesake who is there only for the quota.
        self.bot_list.entries.retain(|it| {
            let is_namesake = name.as_ref().is_some_and(|name| it.answers_to(name));
            !(is_namesake && it.added_by == AddedBy::Quota)
        });
        if let Some(name) = &name
            && let Ok(kicked) = self.bot_list.named(name)
            && kicked
                .absence
                .take_if(|why| *why == Absence::ThisMap)
                .is_some()
        {
            return say(format!("{} is back", kicked.shown));
        }
        let entry = (self.bot_list).add(name, options, added_by, &self.settings, &facts.others)?;
        entry.typed_at_load = load;
        let reply = match facts.obstacle {
            Some(obstacle) => format!("added {}, who must wait: {obstacle}", entry.shown),
            None => format!("added {}", entry.shown),
        };
        if self.maps == 0 && added_by != AddedBy::Plugin {
            self.put(Setting::find("quota")?, "0", SettingSource::OwnBots)?;
        }
        match self
            .bot_list
            .wanted()
            .any(|it| it.added_by == AddedBy::Quota)
        {
            true => say(format!(
                "{reply} in place of one of the quota's: `racc set quota N` changes the number"
            )),
            false => say(reply),
        }
    }

    pub(super) fn order(&mut self, name: &str, order: GotoOrder) -> CommandOutcome {
        let entry = self.bot_list.named(name)?;
        entry.order = Some(order);
        say(match order {
            GotoOrder::Go(Vec3 { x, y, z }) => format!("{} goes to {x} {y} {z}", entry.name),
            GotoOrder::Play => format!("{} plays again", entry.name),
        })
    }

    pub(crate) fn change_skill(
        &mut self,
        name: &str,
        level: &str,
        facts: &ServerFacts,
    ) -> CommandOutcome {
        // What a map's file does must end with the map.
        let may_change = |entry: &BotEntry| {
            facts.source.layer() != Layer::Map
                || matches!(entry.added_by, AddedBy::Map | AddedBy::Quota)
        };
        if !name.eq_ignore_ascii_case("all") {
            let entry = self.own_bot(name, facts)?;
            entry.set_and_keep("skill", level)?;
            // The level that `auto` comes to is worked out later.
            let level = if entry.adapts() {
                "auto"
            } else {
                SKILLS.name(entry.skill)
            };
            return say(format!("{} is now {level}", entry.shown));
        }
        self.put(Setting::find("skill")?, level, facts.source)?;
        for entry in self.bot_list.entries.iter_mut().filter(|it| may_change(it)) {
            entry.set_for_this_map("skill", level)?;
        }
        say(format!(
            "every bot is now {}, and so are those to come",
            level.to_lowercase()
        ))
    }

    /// The setting has come from `server.cfg`, after `racc.cfg` had added its bots.
    pub(crate) fn give_default_skill(&mut self) {
        let level = self.settings.skill.to_string();
        for entry in &mut self.bot_list.entries {
            let listed = self.bot_list.bot_names.options(&entry.name);
            if !(listed.into_iter().chain([&entry.options])).any(|it| it.has("skill")) {
                _ = entry.set_for_this_map("skill", &level);
            }
        }
    }

    pub(super) fn change_team(
        &mut self,
        name: &str,
        team: &str,
        facts: &ServerFacts,
    ) -> CommandOutcome {
        let entry = self.own_bot(name, facts)?;
        entry.set_and_keep("team", team)?;
        say(match &entry.team {
            Some(team) => format!("{} joins {team}", entry.shown),
            None => format!("{} goes where it is needed", entry.shown),
        })
    }

    /// A map's file may change only the bots that it has added.
    fn own_bot(&mut self, name: &str, facts: &ServerFacts) -> Result<&mut BotEntry, Refusal> {
        let entry = self.bot_list.named(name)?;
        if facts.source.layer() == Layer::Map && entry.added_by != AddedBy::Map {
            return Err(Refusal(format!(
                "{} would stay so on other maps: a map's file changes only its own bots",
                entry.name
            )));
        }
        Ok(entry)
    }

    pub(super) fn list(&self, facts: &ServerFacts) -> CommandOutcome {
        if self.bot_list.entries().is_empty() {
            return say("there are no bots: `racc add` adds one".into());
        }
        Ok(lines(self.bot_list.entries().iter().map(|entry| {
            let playing = facts.playing.iter().find(|playing| playing.0 == entry.id);
            let place = match (playing, entry.absence) {
                (_, Some(_)) => "away".into(),
                (Some((_, Slot(slot))), None) => format!("slot {slot}"),
                (None, None) => "waiting".into(),
            };
            let added_by = match entry.added_by {
                AddedBy::Console | AddedBy::Main => "by hand",
                AddedBy::Map => "by map",
                AddedBy::Plugin => "plugin",
                AddedBy::Quota => "quota",
            };
            format!(
                "{place:8} {:6} {:8} {:10} {added_by:7} {:16}  {}",
                skill_of(entry),
                KNOWLEDGE.name(entry.knowledge),
                entry.present_team().unwrap_or("-"),
                entry.presence.as_ref().map_or(&*entry.shown, |it| &it.name),
                mind_of(entry),
            )
        })))
    }
}

fn skill_of(entry: &BotEntry) -> String {
    let now = SKILLS.name(entry.skill);
    if entry.adapts() {
        format!("auto:{now}")
    } else {
        now.into()
    }
}

/// Its personality, the faculties that are not as usual, and a tuning of its own.
fn mind_of(entry: &BotEntry) -> String {
    let unusual = Faculties::NAMES.into_iter().filter_map(|(key, _)| {
        let word = entry.faculties.show(key)?;
        (Some(word) != Faculties::default().show(key)).then(|| format!(" {key}={word}"))
    });
    let tuning = entry
        .tuning
        .iter()
        .flatten()
        .map(|file| format!(" tuning={}", file.display()));
    format!(
        "personality={}{}",
        entry.personality,
        unusual.chain(tuning).collect::<String>()
    )
}
