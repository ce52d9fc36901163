//! The settings, and the one table that names, explains, shows and parses them.

pub mod layers;
pub mod socket;
pub mod weapons;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use log::LevelFilter;
use racc_games::{MAX_CLIENTS, WeaponLimit};
use racc_mind::profile::{Faculties, Knowledge, Skill};

use crate::bots::names::checked_prefix;
use crate::commands::other_bots;
use crate::commands::words::{
    Choices, SECRET, bad_value, number, suggestion, switch, switch_word, whole,
};
use crate::settings::socket::{Secret, parse_address, parse_timeout};
use crate::{Refusal, SkillChoice};

/// What a player may not change, even as one of `admins`: who has a say, files, and sockets.
#[rustfmt::skip]
pub const CONSOLE_ONLY: &[&str] = &[
    "admins", "data", "gamedll", "tuning", "outside_listen", SECRET, "outside_lockstep", "outside_timeout",
];

const DATA: &str = "addons/racc/data";

pub const KNOWLEDGE: Choices<Knowledge> = Choices(&[
    ("veteran", Knowledge::Veteran),
    ("newcomer", Knowledge::Newcomer),
]);
pub const SWITCH: Choices<bool> = Choices(&[("on", true), ("off", false)]);
const LOG_LEVELS: Choices<LevelFilter> = Choices(&[
    ("off", LevelFilter::Off),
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
    pub min_bots: usize,
    pub free_slots: usize,
    pub wait_for_human: bool,
    pub skill: SkillChoice,
    pub weapons: WeaponLimit,
    pub faculties: Faculties,
    pub tuning: Option<PathBuf>,
    pub prefix: String,
    pub balance: bool,
    pub avoid_teams: Vec<String>,
    pub chat: bool,
    pub chat_idle: u8,
    pub chat_hello: u8,
    pub chat_kill: u8,
    pub chat_death: u8,
    pub chat_end: u8,
    pub chat_answer: u8,
    pub knowledge: Knowledge,
    pub hold_fire: bool,
    pub ignore_humans: bool,
    pub radio: bool,
    pub atlas: bool,
    pub guide: bool,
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
            quota: 6,
            min_bots: 0,
            free_slots: 1,
            wait_for_human: false,
            skill: Skill::default().into(),
            weapons: WeaponLimit::default(),
            faculties: Faculties::default(),
            tuning: None,
            prefix: String::new(),
            balance: true,
            avoid_teams: Vec::new(),
            chat: true,
            chat_idle: 2,
            chat_hello: 60,
            chat_kill: 6,
            chat_death: 6,
            chat_end: 30,
            chat_answer: 100,
            knowledge: Knowledge::default(),
            hold_fire: false,
            ignore_humans: false,
            radio: true,
            atlas: true,
            guide: true,
            admins: Vec::new(),
            instinct: false,
            wait_for_mesh: false,
            data: Some(DATA.into()),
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

#[derive(Clone, Copy)]
pub struct Setting {
    pub key: &'static str,
    /// For a switch, what holds while it is on, a `|`, and what holds while it is off.
    about: &'static str,
    /// Both are given the key.
    show: fn(&Settings, &str) -> String,
    /// The error says what the setting takes.
    parse: fn(&mut Settings, &str, &str) -> Result<(), String>,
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
            show: |settings, _| $show(&settings.$key).to_string(),
            parse: |settings, _, word| $parse(word).map(|value| settings.$key = value),
        }
    };
}

#[rustfmt::skip]
const SETTINGS: &[Setting] = &[
    setting!(quota, players, usize::to_string, "bots fill the server to this many players"),
    setting!(min_bots, players, usize::to_string,
        "with a quota, this many bots stay however many people play"),
    setting!(free_slots, players, usize::to_string, "the quota leaves this many slots free"),
    setting!(wait_for_human, SWITCH,
        "the quota's bots play only while a human is there|the quota's bots play whether or not a human is there"),
    setting!(skill, str::parse, SkillChoice::to_string,
        "the level of bots that are added from now on"),
    setting!(weapons, weapons::parse, WeaponLimit::to_string, "the weapons that bots use and go for"),
    setting!(knowledge, KNOWLEDGE, "what bots added from now on know of a map"),
    setting!(tuning, tuning_file, |path| show_path(path, "default"),
        "the numbers that shape the play of bots who have none of their own"),
    setting!(prefix, checked_prefix, show_prefix, "goes in front of the names that RACC chooses"),
    setting!(balance, SWITCH,
        "bots join and change teams to keep them even|bots stay on the team of their model"),
    setting!(avoid_teams, |word| list(word, "teams"), show_list,
        "the teams that the balance keeps bots out of"),
    setting!(chat, SWITCH,
        "bots make small talk|bots make no small talk"),
    setting!(chat_idle, percent, u8::to_string, "a bot's chance of a remark in 30 seconds, of 100"),
    setting!(chat_hello, percent, u8::to_string, "the chance that a newcomer is greeted, of 100"),
    setting!(chat_kill, percent, u8::to_string, "the chance of a remark on a kill, of 100"),
    setting!(chat_death, percent, u8::to_string, "the chance of a remark on dying, of 100"),
    setting!(chat_end, percent, u8::to_string, "a bot's chance of a remark as a map ends, of 100"),
    setting!(chat_answer, percent, u8::to_string,
        "the chance of an answer when a person names a bot or says hello, of 100"),
    setting!(hold_fire, SWITCH,
        "bots attack no player|bots attack their enemies"),
    setting!(ignore_humans, SWITCH,
        "bots neither see nor hear humans|bots see and hear humans"),
    setting!(radio, SWITCH,
        "bots pass news to human teammates in team chat|bots type no news for human teammates"),
    setting!(atlas, SWITCH,
        "the atlas learns from players and monsters|the atlas learns nothing new"),
    setting!(guide, SWITCH,
        "players may ask to be led to items and places|nobody is led to items and places"),
    setting!(admins, |word| list(word, "auth ids such as STEAM_0:1:234"), show_list,
        "the players who may use these commands"),
    setting!(instinct, SWITCH,
        "bots move by sight alone, without the mesh|bots find their way by the mesh"),
    setting!(seed, |word| number(word, u64::MAX), u64::to_string,
        "decides the luck of bots that join from now on"),
    setting!(wait_for_mesh, SWITCH,
        "the server waits for the mesh, so that a seed replays|the server runs on while the mesh is built"),
    setting!(data, |word| path(word, "a folder", "off", Some(DATA)), |path| show_path(path, "off"),
        "the folder for meshes and memories"),
    setting!(gamedll, |word| path(word, "a file", "auto", None), |path| show_path(path, "auto"),
        "the game library that the proxy loads"),
    setting!(log, |word| LOG_LEVELS.parse(if switch(word) == Some(true) { "info" } else { word }),
        |level: &_| LOG_LEVELS.name(*level), "how much is logged"),
    // Any number is a port, 0 and 1 too.
    setting!(outside_listen, |word| parse_address(whole::<u16>(word).map_or(switch_word(word), |_| word)),
        |address: &Option<SocketAddr>| address.map_or("off".into(), |it| it.to_string()),
        "the port on which outside programs may connect, to be bots' minds"),
    setting!(outside_secret, |word| Secret::parse(switch_word(word)),
        |secret: &Option<Secret>| if secret.is_some() { "hidden" } else { "off" },
        "what an outside mind must know to be let in"),
    setting!(outside_lockstep, SWITCH,
        "the server waits for each outside mind's answer|the server does not wait for outside minds"),
    setting!(outside_timeout, parse_timeout, Duration::as_secs_f64,
        "the seconds after which a silent outside mind is dropped"),
];

impl Setting {
    /// The table's, and then one for each faculty.
    pub fn all() -> impl Iterator<Item = Setting> {
        let faculties = Faculties::NAMES.map(|(key, about)| Setting {
            key,
            about,
            show: |settings, key| settings.faculties.show(key).unwrap_or_default().into(),
            parse: |settings, key, word| set_faculty(&mut settings.faculties, key, word),
        });
        SETTINGS.iter().copied().chain(faculties)
    }

    /// A variable's name will do for the key.
    pub fn find(key: &str) -> Result<Setting, Refusal> {
        let lower = key.to_ascii_lowercase();
        let wanted = lower.strip_prefix("racc_").unwrap_or(&lower);
        Setting::all().find(|it| it.key == wanted).ok_or_else(|| {
            let keys: Vec<_> = Setting::all().map(|setting| setting.key).collect();
            Refusal(format!(
                "there is no setting {key:?}{}: there are {}",
                suggestion(other_bots::setting_for(wanted).unwrap_or(wanted), &keys),
                keys.join(", ")
            ))
        })
    }

    pub fn show(&self, settings: &Settings) -> String {
        (self.show)(settings, self.key)
    }

    /// What holds at its present value.
    pub fn meaning(&self, settings: &Settings) -> &'static str {
        match self.about.split_once('|') {
            Some((_, off)) if self.show(settings) == "off" => off,
            Some((on, _)) => on,
            None => self.about,
        }
    }

    pub fn set(&self, settings: &mut Settings, word: &str) -> Result<(), Refusal> {
        (self.parse)(settings, self.key, word).map_err(|expected| match self.key {
            SECRET => Refusal(format!("{SECRET} takes {expected}")),
            key => bad_value(key, word, &expected),
        })
    }
}

pub fn set_faculty(faculties: &mut Faculties, key: &str, word: &str) -> Result<(), String> {
    faculties.set(key, switch_word(word))
}

pub fn tuning_file(word: &str) -> Result<Option<PathBuf>, String> {
    path(word, "a file", "default", None)
}

fn players(word: &str) -> Result<usize, String> {
    number(off_as_zero(word), MAX_CLIENTS)
}

fn percent(word: &str) -> Result<u8, String> {
    number(off_as_zero(word.trim_end_matches('%')), 100)
}

fn off_as_zero(word: &str) -> &str {
    if switch(word) == Some(false) {
        "0"
    } else {
        word
    }
}

fn show_prefix(prefix: &str) -> String {
    if prefix.is_empty() {
        "none".into()
    } else {
        format!("\"{prefix}\"")
    }
}

fn list(word: &str, kind: &str) -> Result<Vec<String>, String> {
    let items = word.split([',', ';', ' ']).filter(|item| !item.is_empty());
    match word {
        _ if word.contains(char::is_control) || switch(word) == Some(true) => {
            Err(format!("{kind}, with commas between, or none"))
        }
        _ if switch(word) == Some(false) => Ok(Vec::new()),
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

/// The path is `usual` for a word that means on.
fn path(
    word: &str,
    kind: &str,
    none: &str,
    usual: Option<&str>,
) -> Result<Option<PathBuf>, String> {
    if word.is_empty() || word.contains(char::is_control) {
        return Err(format!("{kind}, or {none}"));
    }
    if let Some(on) = switch(word) {
        return Ok(usual.filter(|_| on).map(PathBuf::from));
    }
    // Settings are copied between systems, and Windows takes either slash.
    Ok((!word.eq_ignore_ascii_case(none)).then(|| word.replace('\\', "/").into()))
}

fn show_path(path: &Option<PathBuf>, none: &str) -> String {
    path.as_ref()
        .map_or(none.into(), |path| path.display().to_string())
}
