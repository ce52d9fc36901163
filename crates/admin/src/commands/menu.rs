//! The numbered menu. Each of its keys types a command. A stock client has only the keys 1 to 5 bound,
//! so no page has more choices.

use std::fmt::Write;

use crate::bots::skill_choice::SKILLS;
use crate::commands::words::quoted;
use crate::settings::SWITCH;
use crate::{Admin, PlayerCounts};

/// The levels that the first of their two pages has.
const LOWER_LEVELS: usize = 3;
const RANGES: [&str; 4] = [
    "novice-normal",
    "easy-hard",
    "normal-expert",
    "novice-expert",
];
const WEAPONS: [(&str, &str); 4] = [
    ("All", "all"),
    ("No gauss or gluon gun", "all,-gauss,-egon"),
    ("Shotgun and crowbar", "shotgun,crowbar"),
    ("Crowbar only", "crowbar"),
];
/// Choices on a page, besides the way back.
const MOST_CHOICES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuPage {
    Main,
    LowerLevels,
    HigherLevels,
    Ranges,
    More,
    Numbers,
    Teams,
    RemoveAll,
    Weapons,
    Switches,
    Other,
}

pub struct MenuChoice {
    label: String,
    /// What follows `racc` in each.
    pub commands: Vec<String>,
    /// The page that is shown next. `None` closes the menu.
    pub then: Option<MenuPage>,
}

fn choice(
    label: impl Into<String>,
    commands: impl Into<Vec<String>>,
    then: MenuPage,
) -> MenuChoice {
    MenuChoice {
        label: label.into(),
        commands: commands.into(),
        then: Some(then),
    }
}

fn quota(players: usize, counts: &PlayerCounts) -> String {
    format!("set quota {}", players.min(counts.slots))
}

impl MenuPage {
    /// For the keys from 1 on.
    pub fn choices(self, admin: &Admin, counts: &PlayerCounts) -> Vec<MenuChoice> {
        let settings = &admin.settings;
        let level = |name: &str| choice(name, [format!("skill all {name}")], MenuPage::Main);
        let levels = SKILLS.0.iter().map(|it| level(it.0));
        let typing = |label, command: &str| choice(label, [command.into()], MenuPage::Main);
        let toggle = |label, key, on: bool| {
            let command = format!("set {key} {}", SWITCH.name(!on));
            choice(format!("{label}: {}", SWITCH.name(on)), [command], self)
        };
        let back = |page| choice("Back", [], page);
        match self {
            MenuPage::Main => main(admin, counts),
            MenuPage::LowerLevels => (levels.take(LOWER_LEVELS))
                .chain([
                    choice("Higher...", [], MenuPage::HigherLevels),
                    back(MenuPage::Main),
                ])
                .collect(),
            MenuPage::HigherLevels => (levels.skip(LOWER_LEVELS))
                .chain([
                    level("auto"),
                    choice("A range...", [], MenuPage::Ranges),
                    back(MenuPage::LowerLevels),
                ])
                .collect(),
            MenuPage::Ranges => (RANGES.into_iter().map(level))
                .chain([back(MenuPage::HigherLevels)])
                .collect(),
            MenuPage::More => vec![
                choice("Add or remove...", [], MenuPage::Numbers),
                choice("Weapons...", [], MenuPage::Weapons),
                choice("Switches...", [], MenuPage::Switches),
                choice("Kill, or save...", [], MenuPage::Other),
                back(MenuPage::Main),
            ],
            MenuPage::Numbers => vec![
                typing("Fill the server", &quota(counts.slots, counts)),
                choice("Remove all bots...", [], MenuPage::RemoveAll),
                typing("Add three bots", &more(3, admin, counts)),
                choice("Remove a bot of a team...", [], MenuPage::Teams),
                back(MenuPage::More),
            ],
            MenuPage::Teams => (admin.bot_list.teams().into_iter().take(MOST_CHOICES))
                .map(|team| typing(team, &format!("kick team={}", quoted(team))))
                .chain([back(MenuPage::Numbers)])
                .collect(),
            MenuPage::Weapons => (WEAPONS.into_iter())
                .map(|(label, list)| typing(label, &format!("set weapons {list}")))
                .chain([back(MenuPage::More)])
                .collect(),
            MenuPage::Switches => vec![
                toggle("Chat", "chat", settings.chat),
                toggle("Hold fire", "hold_fire", settings.hold_fire),
                toggle("Ignore humans", "ignore_humans", settings.ignore_humans),
                match settings.chat_answer {
                    0 => choice("Answer people: off", ["set chat_answer 100".into()], self),
                    _ => choice("Answer people: on", ["set chat_answer 0".into()], self),
                },
                back(MenuPage::More),
            ],
            MenuPage::Other => vec![
                typing("Kill all bots", "kill"),
                typing("Save the settings", "save"),
                back(MenuPage::More),
            ],
            // The key that leads here says no, in case it is pressed twice.
            MenuPage::RemoveAll => vec![
                choice("Yes", [quota(0, counts), "kick all".into()], MenuPage::Main),
                choice("No", [], MenuPage::Numbers),
            ],
        }
    }

    /// The text, and the mask of the keys that answer it. 0 closes any page, for those who have it.
    pub fn show(self, admin: &Admin, counts: &PlayerCounts) -> (String, u16) {
        let choices = self.choices(admin, counts);
        let mut text = match (self, admin.bot_list.wanted().count()) {
            (MenuPage::LowerLevels | MenuPage::HigherLevels | MenuPage::Ranges, _) => {
                "RACC: the level of every bot\n\n".into()
            }
            (MenuPage::RemoveAll, _) => "RACC: remove all bots?\n\n".into(),
            (MenuPage::Weapons, _) => "RACC: the bots' weapons\n\n".into(),
            (MenuPage::Teams, _) => "RACC: remove a bot of which team?\n\n".into(),
            (_, 1) => "RACC: 1 bot\n\n".into(),
            (_, bots) => format!("RACC: {bots} bots\n\n"),
        };
        for (key, choice) in (1..).zip(&choices) {
            _ = writeln!(text, "{key}. {}", choice.label);
        }
        (text, ((1 << choices.len()) - 1) | 1 << 9)
    }
}

/// While there is a quota, it would undo any other way of adding bots.
fn more(bots: usize, admin: &Admin, counts: &PlayerCounts) -> String {
    match admin.settings.quota {
        0 => format!("add {bots}"),
        _ => quota(
            counts.players + admin.bot_list.playing().count() + bots,
            counts,
        ),
    }
}

fn main(admin: &Admin, counts: &PlayerCounts) -> Vec<MenuChoice> {
    let level = format!("Level: {}...", admin.settings.skill);
    vec![
        choice("Add a bot", [more(1, admin, counts)], MenuPage::Main),
        choice("Remove a bot", ["kick".into()], MenuPage::Main),
        choice(level, [], MenuPage::LowerLevels),
        choice("More...", [], MenuPage::More),
        MenuChoice {
            then: None,
            ..choice("Close", [], MenuPage::Main)
        },
    ]
}
