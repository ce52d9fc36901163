//! The settings, and the one table that names, explains, shows and parses them.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use log::LevelFilter;

use super::Refusal;
use super::roster::MOST_PLAYERS;
use super::words::{Choices, SECRET, bad_value};
use crate::outside::{Secret, parse_address, parse_timeout};
use crate::profile::{Knowledge, Skill};

pub const SKILLS: Choices<Skill> = Choices(&[
    ("novice", Skill::Novice),
    ("easy", Skill::Easy),
    ("normal", Skill::Normal),
    ("hard", Skill::Hard),
    ("expert", Skill::Expert),
]);
pub const KNOWLEDGE: Choices<Knowledge> = Choices(&[
    ("veteran", Knowledge::Veteran),
    ("newcomer", Knowledge::Newcomer),
]);
const SWITCH: Choices<bool> = Choices(&[("on", true), ("off", false), ("1", true), ("0", false)]);
const LOG_LEVELS: Choices<LevelFilter> = Choices(&[
    ("error", LevelFilter::Error),
    ("warn", LevelFilter::Warn),
    ("info", LevelFilter::Info),
    ("debug", LevelFilter::Debug),
    ("trace", LevelFilter::Trace),
]);

/// Paths are relative to the game's folder.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub seed: u64,
    pub quota: usize,
    pub skill: Skill,
    pub knowledge: Knowledge,
    pub hold_fire: bool,
    pub ignore_humans: bool,
    pub radio: bool,
    pub admins: Vec<String>,
    pub instinct: bool,
    pub wait_for_mesh: bool,
    pub data: Option<PathBuf>,
    pub gamedll: Option<PathBuf>,
    pub log: LevelFilter,
    pub outside_listen: Option<SocketAddr>,
    pub outside_secret: Option<Secret>,
    pub outside_lockstep: bool,
    pub outside_timeout: Duration,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seed: 1,
            quota: 0,
            skill: Skill::default(),
            knowledge: Knowledge::default(),
            hold_fire: false,
            ignore_humans: false,
            radio: true,
            admins: Vec::new(),
            instinct: false,
            wait_for_mesh: false,
            data: Some("addons/racc/data".into()),
            gamedll: None,
            log: LevelFilter::Info,
            outside_listen: None,
            outside_secret: None,
            outside_lockstep: false,
            outside_timeout: Duration::from_secs(30),
        }
    }
}

impl Settings {
    pub fn lists(&self, auth_id: &str) -> bool {
        self.admins
            .iter()
            .any(|it| it.eq_ignore_ascii_case(auth_id))
    }
}

pub struct Setting {
    pub key: &'static str,
    pub about: &'static str,
    pub show: fn(&Settings) -> String,
    /// The error says what the setting takes.
    parse: fn(&mut Settings, &str) -> Result<(), String>,
}

macro_rules! setting {
    ($key:ident, $choices:expr, $about:literal) => {
        setting!(
            $key,
            |word| $choices.parse(word),
            |value: &_| $choices.name(*value),
            $about
        )
    };
    ($key:ident, $parse:expr, $show:expr, $about:literal) => {
        Setting {
            key: stringify!($key),
            about: $about,
            show: |settings| $show(&settings.$key).to_string(),
            parse: |settings, word| $parse(word).map(|value| settings.$key = value),
        }
    };
}

#[rustfmt::skip]
pub const SETTINGS: &[Setting] = &[
    setting!(quota, |word| number(word, MOST_PLAYERS), usize::to_string,
        "bots fill the server to this many players"),
    setting!(skill, SKILLS, "the level of bots that are added from now on"),
    setting!(knowledge, KNOWLEDGE, "what bots added from now on know of a map"),
    setting!(hold_fire, SWITCH, "bots attack no player"),
    setting!(ignore_humans, SWITCH, "bots neither see nor hear humans"),
    setting!(radio, SWITCH, "bots pass news to human teammates in team chat"),
    setting!(admins, |word| list(word, "auth ids such as STEAM_0:1:234"), show_list,
        "the players who may use these commands"),
    setting!(instinct, SWITCH, "bots move by sight alone, without the mesh"),
    setting!(seed, |word| number(word, u64::MAX), u64::to_string,
        "decides the luck of bots that join from now on"),
    setting!(wait_for_mesh, SWITCH, "the server waits for the mesh, so that a seed replays"),
    setting!(data, |word| path(word, "a folder", "off"), |path| show_path(path, "off"),
        "the folder for meshes and memories"),
    setting!(gamedll, |word| path(word, "a file", "auto"), |path| show_path(path, "auto"),
        "the game library that the proxy loads"),
    setting!(log, LOG_LEVELS, "how much is logged"),
    setting!(outside_listen, parse_address,
        |address: &Option<SocketAddr>| address.map_or("off".into(), |it| it.to_string()),
        "the port on which outside programs may connect, to be bots' minds"),
    setting!(outside_secret, Secret::parse,
        |secret: &Option<Secret>| if secret.is_some() { "hidden" } else { "off" },
        "what an outside mind must know to be let in"),
    setting!(outside_lockstep, SWITCH, "the server waits for each outside mind's answer"),
    setting!(outside_timeout, parse_timeout, Duration::as_secs_f64,
        "the seconds after which a silent outside mind is dropped"),
];

impl Setting {
    pub fn find(key: &str) -> Result<&'static Setting, Refusal> {
        let found = SETTINGS
            .iter()
            .find(|setting| setting.key.eq_ignore_ascii_case(key));
        found.ok_or_else(|| {
            let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
            Refusal(format!(
                "there is no setting {key:?}: there are {}",
                keys.join(", ")
            ))
        })
    }

    pub fn set(&self, settings: &mut Settings, word: &str) -> Result<(), Refusal> {
        (self.parse)(settings, word).map_err(|expected| match self.key {
            SECRET => Refusal(format!("{SECRET} takes {expected}")),
            key => bad_value(key, word, &expected),
        })
    }
}

fn number<T>(word: &str, most: T) -> Result<T, String>
where
    T: std::str::FromStr + PartialOrd + std::fmt::Display,
{
    let valid = word.parse().ok().filter(|number| *number <= most);
    valid.ok_or_else(|| format!("a whole number from 0 to {most}"))
}

fn list(word: &str, kind: &str) -> Result<Vec<String>, String> {
    let items = word.split([',', ';', ' ']).filter(|item| !item.is_empty());
    match word {
        _ if word.contains(char::is_control) => {
            Err(format!("{kind}, with commas between, or none"))
        }
        _ if word.eq_ignore_ascii_case("none") => Ok(Vec::new()),
        _ => Ok(items.map(String::from).collect()),
    }
}

fn show_list(items: &[String]) -> String {
    if items.is_empty() {
        "none".into()
    } else {
        items.join(",")
    }
}

fn path(word: &str, kind: &str, none: &str) -> Result<Option<PathBuf>, String> {
    if word.is_empty() || word.contains(char::is_control) {
        return Err(format!("{kind}, or {none}"));
    }
    // Settings are copied between systems, and Windows takes either slash.
    Ok((!word.eq_ignore_ascii_case(none)).then(|| word.replace('\\', "/").into()))
}

fn show_path(path: &Option<PathBuf>, none: &str) -> String {
    path.as_ref()
        .map_or(none.into(), |path| path.display().to_string())
}
