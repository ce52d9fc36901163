//! The commands that add, remove, change and list bots.

use glam::Vec3;
use racc_games::Slot;
use racc_mind::profile::Faculties;

use crate::bot_entry::{Absence, AddRequest, AddedBy, BotEntry, BotOptions};
use crate::commands::{CommandOutcome, lines, say};
use crate::layers::Layer;
use crate::names::checked_name;
use crate::settings::{KNOWLEDGE, SKILLS, Setting};
use crate::{Admin, Refusal, ServerFacts, SettingSource};

impl Admin {
    pub(super) fn add(
        &mut self,
        pairs: &[(&str, &str)],
        situation: &ServerFacts,
    ) -> CommandOutcome {
        if let Some(game) = situation.unsupported {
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
        let origin = match situation.source.layer() {
            Layer::Main => AddedBy::Main,
            Layer::Map => AddedBy::Map,
            _ => AddedBy::Console,
        };
        // Some engines run `server.cfg` on every map, and its line must not add a bot each time.
        let load =
            (situation.is_loading && origin == AddedBy::Console && name.is_none()).then(|| {
                (
                    options.clone(),
                    self.maps + u64::from(situation.obstacle.is_some()),
                )
            });
        for member in &mut self.roster.members {
            if let Some((earlier, now)) = member.typed_at_load.as_mut().zip(load.as_ref())
                && earlier.0 == now.0
                && earlier.1 < now.1
            {
                earlier.1 = now.1;
                return say(format!(
                    "{} was added by this line for an earlier map",
                    member.shown
                ));
            }
        }
        // It takes the place of a namesake who is there only for the quota.
        self.roster.members.retain(|it| {
            let is_namesake = name.as_ref().is_some_and(|name| it.answers_to(name));
            !(is_namesake && it.origin == AddedBy::Quota)
        });
        if let Some(name) = &name
            && let Ok(kicked) = self.roster.named(name)
            && kicked
                .absence
                .take_if(|why| *why == Absence::ThisMap)
                .is_some()
        {
            return say(format!("{} is back", kicked.shown));
        }
        let member = (self.roster).add(name, options, origin, &self.settings, &situation.others)?;
        member.typed_at_load = load;
        let reply = match situation.obstacle {
            Some(obstacle) => format!("added {}, who must wait: {obstacle}", member.shown),
            None => format!("added {}", member.shown),
        };
        if self.maps == 0 {
            self.put(Setting::find("quota")?, "0", SettingSource::OwnBots)?;
        }
        match self.roster.wanted().any(|it| it.origin == AddedBy::Quota) {
            true => say(format!(
                "{reply} in place of one of the quota's: `racc set quota N` changes the number"
            )),
            false => say(reply),
        }
    }

    /// In a map's file, it is for that map only.
    pub(super) fn kick(&mut self, name: &str, situation: &ServerFacts) -> CommandOutcome {
        let (id, kicked) = if name.eq_ignore_ascii_case("all") {
            (None, "every bot".into())
        } else {
            let member = self.roster.named(name)?;
            (Some(member.id), member.shown.clone())
        };
        let for_this_map = situation.source.layer() == Layer::Map;
        self.roster.members.retain_mut(|member| {
            let is_meant = id.is_none_or(|id| id == member.id);
            let lasts = for_this_map && matches!(member.origin, AddedBy::Console | AddedBy::Main);
            if is_meant && lasts {
                member.absence = Some(Absence::ThisMap);
            }
            !is_meant || lasts
        });
        say(match self.settings.quota {
            0 => format!("kicked {kicked}"),
            quota => {
                format!("kicked {kicked}, but quota is {quota}: `racc set quota 0` keeps bots away")
            }
        })
    }

    pub(super) fn order(&mut self, name: &str, order: AddRequest) -> CommandOutcome {
        let member = self.roster.named(name)?;
        member.order = Some(order);
        say(match order {
            AddRequest::Go(Vec3 { x, y, z }) => format!("{} goes to {x} {y} {z}", member.name),
            AddRequest::Play => format!("{} plays again", member.name),
        })
    }

    pub(super) fn change_skill(
        &mut self,
        name: &str,
        level: &str,
        situation: &ServerFacts,
    ) -> CommandOutcome {
        // What a map's file does must end with the map.
        let may_change = |member: &BotEntry| {
            situation.source.layer() != Layer::Map
                || matches!(member.origin, AddedBy::Map | AddedBy::Quota)
        };
        if !name.eq_ignore_ascii_case("all") {
            let member = self.own_bot(name, situation)?;
            member.amend("skill", level)?;
            return say(format!("{} is now {}", member.shown, skill_of(member)));
        }
        self.put(Setting::find("skill")?, level, situation.source)?;
        for member in self.roster.members.iter_mut().filter(|it| may_change(it)) {
            member.conform("skill", level)?;
        }
        say(format!(
            "every bot is now {}, and so are those to come",
            level.to_lowercase()
        ))
    }

    /// The setting has come from `server.cfg`, after `racc.cfg` had added its bots.
    pub(super) fn give_default_skill(&mut self) {
        let level = SKILLS.name(self.settings.skill);
        for member in &mut self.roster.members {
            let listed = self.roster.bot_names.options(&member.name);
            if !(listed.into_iter().chain([&member.options])).any(|it| it.has("skill")) {
                _ = member.conform("skill", level);
            }
        }
    }

    pub(super) fn change_team(
        &mut self,
        name: &str,
        team: &str,
        situation: &ServerFacts,
    ) -> CommandOutcome {
        let member = self.own_bot(name, situation)?;
        member.amend("team", team)?;
        say(match &member.team {
            Some(team) => format!("{} joins {team}", member.shown),
            None => format!("{} goes where it is needed", member.shown),
        })
    }

    /// A map's file may change only the bots that it has added.
    fn own_bot(&mut self, name: &str, situation: &ServerFacts) -> Result<&mut BotEntry, Refusal> {
        let member = self.roster.named(name)?;
        if situation.source.layer() == Layer::Map && member.origin != AddedBy::Map {
            return Err(Refusal(format!(
                "{} would stay so on other maps: a map's file changes only its own bots",
                member.name
            )));
        }
        Ok(member)
    }

    pub(super) fn list(&self, situation: &ServerFacts) -> CommandOutcome {
        if self.roster.members().is_empty() {
            return say("there are no bots: `racc add` adds one".into());
        }
        Ok(lines(self.roster.members().iter().map(|member| {
            let seat = situation.seated.iter().find(|seat| seat.0 == member.id);
            let place = match (seat, member.absence) {
                (_, Some(_)) => "away".into(),
                (Some((_, Slot(slot))), None) => format!("slot {slot}"),
                (None, None) => "waiting".into(),
            };
            let team = situation.teams.iter().find(|(id, _)| *id == member.id);
            let team = team.map(|(_, team)| team).or(member.team.as_ref());
            let origin = match member.origin {
                AddedBy::Console | AddedBy::Main => "by hand",
                AddedBy::Map => "by map",
                AddedBy::Quota => "quota",
            };
            format!(
                "{place:8} {:6} {:8} {:10} {origin:7} {:16}  {}",
                skill_of(member),
                KNOWLEDGE.name(member.knowledge),
                team.map_or("-", String::as_str),
                member
                    .presence
                    .as_ref()
                    .map_or(&*member.shown, |it| &it.name),
                mind_of(member),
            )
        })))
    }
}

fn skill_of(member: &BotEntry) -> String {
    let now = SKILLS.name(Some(member.skill));
    if member.adapts {
        format!("auto:{now}")
    } else {
        now.into()
    }
}

/// Its personality, and the faculties that are not as usual.
fn mind_of(member: &BotEntry) -> String {
    let unusual = Faculties::NAMES.into_iter().filter_map(|(key, _)| {
        let word = member.faculties.show(key)?;
        (Some(word) != Faculties::default().show(key)).then(|| format!(" {key}={word}"))
    });
    format!(
        "personality={}{}",
        member.personality,
        unusual.collect::<String>()
    )
}
