//! The numbered menu. Each of its keys types a command. A stock client has only the keys 1 to 5 bound,
//! so no page has more choices.

use std::fmt::Write;

use crate::bot_entry::AddedBy;
use crate::settings::{SKILLS, SWITCH};
use crate::{Admin, PlayerCounts};

/// The levels that the first of their two pages has.
const LOWER_LEVELS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuPage {
    Main,
    LowerLevels,
    HigherLevels,
    More,
    Switches,
    RemoveAll,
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

fn quota(players: usize, census: &PlayerCounts) -> String {
    format!("set quota {}", players.min(census.slots))
}

impl MenuPage {
    /// For the keys from 1 on.
    pub fn choices(self, admin: &Admin, census: &PlayerCounts) -> Vec<MenuChoice> {
        let settings = &admin.settings;
        let levels = (SKILLS.0.iter())
            .map(|(name, _)| choice(*name, [format!("skill all {name}")], MenuPage::Main));
        let toggle = |label, key, on: bool| {
            let command = format!("set {key} {}", SWITCH.name(!on));
            choice(format!("{label}: {}", SWITCH.name(on)), [command], self)
        };
        let back = |page| choice("Back", [], page);
        match self {
            MenuPage::Main => main(admin, census),
            MenuPage::LowerLevels => (levels.take(LOWER_LEVELS))
                .chain([
                    choice("Higher...", [], MenuPage::HigherLevels),
                    back(MenuPage::Main),
                ])
                .collect(),
            MenuPage::HigherLevels => (levels.skip(LOWER_LEVELS))
                .chain([back(MenuPage::LowerLevels)])
                .collect(),
            MenuPage::More => vec![
                choice(
                    "Fill the server",
                    [quota(census.slots, census)],
                    MenuPage::Main,
                ),
                choice("Remove all bots...", [], MenuPage::RemoveAll),
                choice("Switches...", [], MenuPage::Switches),
                back(MenuPage::Main),
            ],
            MenuPage::Switches => vec![
                toggle("Chat", "chat", settings.chat),
                toggle("Hold fire", "hold_fire", settings.hold_fire),
                toggle("Ignore humans", "ignore_humans", settings.ignore_humans),
                back(MenuPage::More),
            ],
            // The key that leads here says no, in case it is pressed twice.
            MenuPage::RemoveAll => vec![
                choice("Yes", [quota(0, census), "kick all".into()], MenuPage::Main),
                choice("No", [], MenuPage::More),
            ],
        }
    }

    /// The text, and the mask of the keys that answer it. 0 closes any page, for those who have it.
    pub fn show(self, admin: &Admin, census: &PlayerCounts) -> (String, u16) {
        let choices = self.choices(admin, census);
        let mut text = match (self, admin.roster.wanted().count()) {
            (MenuPage::LowerLevels | MenuPage::HigherLevels, _) => {
                "RACC: the level of every bot\n\n".into()
            }
            (MenuPage::RemoveAll, _) => "RACC: remove all bots?\n\n".into(),
            (_, 1) => "RACC: 1 bot\n\n".into(),
            (_, bots) => format!("RACC: {bots} bots\n\n"),
        };
        for (key, choice) in (1..).zip(&choices) {
            _ = writeln!(text, "{key}. {}", choice.label);
        }
        (text, ((1 << choices.len()) - 1) | 1 << 9)
    }
}

fn main(admin: &Admin, census: &PlayerCounts) -> Vec<MenuChoice> {
    let (settings, roster) = (&admin.settings, &admin.roster);
    let players = census.players + roster.playing().count();
    // While there is a quota, it would undo any other way of changing the number.
    let more = if settings.quota > 0 {
        quota(players + 1, census)
    } else {
        "add".into()
    };
    let lower = || quota(players - 1, census);
    let fewer = match roster.playing().last() {
        _ if roster.playing().any(|it| it.origin == AddedBy::Quota) => vec![lower()],
        Some(newest) => ((settings.quota > 0).then(lower).into_iter())
            .chain([format!("kick \"{}\"", newest.name)])
            .collect(),
        None => Vec::new(),
    };
    let level = format!("Level: {}...", SKILLS.name(settings.skill));
    vec![
        choice("Add a bot", [more], MenuPage::Main),
        choice("Remove a bot", fewer, MenuPage::Main),
        choice(level, [], MenuPage::LowerLevels),
        choice("More...", [], MenuPage::More),
        MenuChoice {
            then: None,
            ..choice("Close", [], MenuPage::Main)
        },
    ]
}
