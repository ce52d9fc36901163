//! The numbered menu. Each of its keys types a command. A stock client has only the keys 1 to 5 bound,
//! so no page has more choices.

use std::fmt::Write;

use crate::bots::entry::AddedBy;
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

fn quota(players: usize, counts: &PlayerCounts) -> String {
    format!("set quota {}", players.min(counts.slots))
}

impl MenuPage {
    /// For the keys from 1 on.
    pub fn choices(self, admin: &Admin, counts: &PlayerCounts) -> Vec<MenuChoice> {
        let settings = &admin.settings;
        let levels = (SKILLS.0.iter())
            .map(|(name, _)| choice(*name, [format!("skill all {name}")], MenuPage::Main));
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
                .chain([back(MenuPage::LowerLevels)])
                .collect(),
            MenuPage::More => vec![
                choice(
                    "Fill the server",
                    [quota(counts.slots, counts)],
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
                choice("Yes", [quota(0, counts), "kick all".into()], MenuPage::Main),
                choice("No", [], MenuPage::More),
            ],
        }
    }

    /// The text, and the mask of the keys that answer it. 0 closes any page, for those who have it.
    pub fn show(self, admin: &Admin, counts: &PlayerCounts) -> (String, u16) {
        let choices = self.choices(admin, counts);
        let mut text = match (self, admin.bot_list.wanted().count()) {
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

fn main(admin: &Admin, counts: &PlayerCounts) -> Vec<MenuChoice> {
    let (settings, bot_list) = (&admin.settings, &admin.bot_list);
    let players = counts.players + bot_list.playing().count();
    // While there is a quota, it would undo any other way of changing the number.
    let more = if settings.quota > 0 {
        quota(players + 1, counts)
    } else {
        "add".into()
    };
    let lower = || quota(players - 1, counts);
    let fewer = match bot_list.playing().last() {
        _ if bot_list.playing().any(|it| it.added_by == AddedBy::Quota) => vec![lower()],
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
