//! One bot on the bot list, and the options that describe it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use racc_games::Text;
use racc_mind::profile::{Faculties, Knowledge, Personality, Profile, Skill};
use racc_tuning::Tuning;

use crate::bots::names::{Appearance, checked_model, checked_team};
use crate::commands::words::{bad_value, number, suggestion};
use crate::settings::{KNOWLEDGE, SWITCH, set_faculty, tuning_file};
use crate::{Refusal, Settings, SkillChoice};

const OPTIONS: [&str; 10] = [
    "name",
    "skill",
    "team",
    "knowledge",
    "personality",
    "tuning",
    "model",
    "topcolor",
    "bottomcolor",
    "yields",
];

/// Never reused, so a bot that is kicked and added again is a new bot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BotId(pub(crate) u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GotoOrder {
    Go(Vec3),
    Play,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddedBy {
    Console,
    /// `racc.cfg`.
    Main,
    /// The map's file, so it leaves with the map.
    Map,
    /// The C API. It leaves with the map too, since plugins start anew on each.
    Plugin,
    Quota,
}

/// Why a bot is off the server for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    /// It `yields`, and the quota has no room for it.
    MadeWay,
    /// The map's file has kicked it.
    ThisMap,
}

/// What the server has made of a bot. An admin or a plugin may rename a bot, or have it watch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Presence {
    pub name: Text,
    pub user_id: i32,
    pub watches: bool,
    /// In teamplay, where the game has put it.
    pub team: Option<Text>,
}

/// Keys and values that are known to be valid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BotOptions(Vec<(String, String)>);

#[derive(Clone, Debug, PartialEq)]
pub struct BotEntry {
    pub id: BotId,
    /// What it learns is kept under this name.
    pub name: String,
    /// With the prefix.
    pub shown: String,
    pub skill: Skill,
    pub skill_choice: SkillChoice,
    pub knowledge: Knowledge,
    pub personality: Personality,
    pub faculties: Faculties,
    /// `None` follows the setting. Within it, `None` is the built-in tuning.
    pub(crate) tuning: Option<Option<PathBuf>>,
    pub team: Option<String>,
    pub appearance: Appearance,
    pub yields: bool,
    pub added_by: AddedBy,
    pub absence: Option<Absence>,
    /// `None` until it has joined this map.
    pub presence: Option<Presence>,
    /// What it was given by name, as against by the settings or the file of names.
    pub(crate) options: BotOptions,
    /// For one that was added at the console as a map loaded: the options, and the number of the
    /// last map for which they were typed.
    pub(crate) typed_at_load: Option<(BotOptions, u64)>,
    /// The last `goto`, until the server passes it on.
    pub order: Option<GotoOrder>,
}

impl BotOptions {
    pub fn keys() -> impl Iterator<Item = &'static str> {
        OPTIONS.into_iter().chain(Faculties::NAMES.map(|it| it.0))
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.0.iter().any(|it| it.0 == key)
    }

    /// The file that `tuning=` names.
    pub fn tuning_file(&self) -> Option<PathBuf> {
        let (_, word) = self.0.iter().find(|it| it.0 == "tuning")?;
        tuning_file(word).ok()?
    }

    pub fn checked<'a>(
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<BotOptions, Refusal> {
        let mut trial = BotEntry::new("", &Settings::default(), AddedBy::Console);
        for (key, word) in pairs {
            trial.set_and_keep(key, word)?;
        }
        Ok(trial.options)
    }
}

impl BotEntry {
    pub(crate) fn new(name: &str, settings: &Settings, added_by: AddedBy) -> BotEntry {
        BotEntry {
            id: BotId::default(),
            name: name.into(),
            shown: name.into(),
            skill: settings.skill.nearest(Skill::default()),
            skill_choice: settings.skill,
            knowledge: settings.knowledge,
            personality: Personality::of_name(name),
            faculties: settings.faculties,
            tuning: None,
            team: None,
            appearance: Appearance::of(name),
            yields: false,
            added_by,
            absence: None,
            presence: None,
            options: BotOptions::default(),
            typed_at_load: None,
            order: None,
        }
    }

    pub fn profile(&self, tuning: Arc<Tuning>, seed: u64) -> Profile {
        Profile {
            name: self.name.clone(),
            skill: self.skill,
            knowledge: self.knowledge,
            personality: self.personality,
            faculties: self.faculties,
            tuning,
            seed,
        }
    }

    /// Engines tell names apart without regard to case, and so do we.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        [&self.name, &self.shown]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name))
    }

    /// By the name that it has now, or by `#` and its user id, as the engine's `status` shows them.
    pub(crate) fn is_seen_as(&self, name: &str) -> bool {
        let user_id = name.strip_prefix('#').and_then(|id| id.parse().ok());
        (self.presence)
            .is_some_and(|it| it.name.eq_ignore_ascii_case(name) || Some(it.user_id) == user_id)
    }

    /// Its skill follows the humans'.
    pub fn adapts(&self) -> bool {
        self.skill_choice == SkillChoice::Auto
    }

    /// The one that it is on, or else the one that it was given.
    pub(crate) fn present_team(&self) -> Option<&str> {
        let told = self.presence.as_ref().and_then(|it| it.team.as_deref());
        told.or(self.team.as_deref())
    }

    pub(crate) fn watches(&self) -> bool {
        self.presence.is_some_and(|it| it.watches)
    }

    pub(crate) fn apply(&mut self, options: &BotOptions) {
        for (key, word) in &options.0 {
            _ = self.set(key, word);
        }
    }

    /// Sets an option, and remembers it for the next map.
    pub(crate) fn set_and_keep(&mut self, key: &str, word: &str) -> Result<(), Refusal> {
        let key = key.to_ascii_lowercase().replace("colour", "color");
        self.set(&key, word)?;
        self.options.0.retain(|(old, _)| *old != key);
        self.options.0.push((key, word.into()));
        Ok(())
    }

    /// Sets an option, and leaves it to the settings on the next map.
    pub(crate) fn set_for_this_map(&mut self, key: &str, word: &str) -> Result<(), Refusal> {
        self.set(key, word)?;
        self.options.0.retain(|(old, _)| old != key);
        Ok(())
    }

    fn set(&mut self, key: &str, word: &str) -> Result<(), Refusal> {
        let outcome = match key {
            "skill" => word.parse().map(|choice: SkillChoice| {
                (self.skill, self.skill_choice) = (choice.nearest(self.skill), choice);
            }),
            "team" => checked_team(word).map(|team| self.team = team),
            "knowledge" => KNOWLEDGE.parse(word).map(|kind| self.knowledge = kind),
            "personality" => word.parse().map(|blend| self.personality = blend),
            "tuning" => tuning_file(word).map(|file| self.tuning = Some(file)),
            "model" => checked_model(word).map(|model| self.appearance.model = model),
            "topcolor" => number(word, u8::MAX).map(|hue| self.appearance.colours[0] = hue),
            "bottomcolor" => number(word, u8::MAX).map(|hue| self.appearance.colours[1] = hue),
            "yields" => SWITCH.parse(word).map(|yields| self.yields = yields),
            _ if self.faculties.show(key).is_some() => set_faculty(&mut self.faculties, key, word),
            _ => {
                let keys: Vec<_> = BotOptions::keys().collect();
                return Err(Refusal(format!(
                    "a bot has no option {key:?}{}: there are {}",
                    suggestion(key, &keys),
                    keys.join(", ")
                )));
            }
        };
        outcome.map_err(|expected| bad_value(key, word, &expected))
    }
}
