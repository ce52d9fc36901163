//! The numbered menu. Each of its keys types a command.

use std::fmt::Write;

use super::member::Origin;
use super::settings::{SKILLS, SWITCH};
use super::{Admin, Census};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Main,
    Levels,
}

pub struct Choice {
    label: String,
    /// What follows `racc` in each.
    pub commands: Vec<String>,
    /// The page that is shown next.
    pub then: Page,
}

fn choice<const N: usize>(label: impl Into<String>, commands: [String; N]) -> Choice {
    Choice {
        label: label.into(),
        commands: commands.into(),
        then: Page::Main,
    }
}

impl Page {
    /// For the keys from 1 on.
    pub fn choices(self, admin: &Admin, census: &Census) -> Vec<Choice> {
        match self {
            Page::Main => main(admin, census),
            Page::Levels => (SKILLS.0.iter())
                .map(|(name, _)| choice(*name, [format!("skill all {name}")]))
                .collect(),
        }
    }

    /// The text, and the mask of the keys that answer it.
    pub fn show(self, admin: &Admin, census: &Census) -> (String, u16) {
        let choices = self.choices(admin, census);
        let mut text = match (self, admin.roster.wanted().count()) {
            (Page::Levels, _) => "RACC: the level of every bot\n\n".to_owned(),
            (Page::Main, 1) => "RACC: 1 bot\n\n".to_owned(),
            (Page::Main, bots) => format!("RACC: {bots} bots\n\n"),
        };
        for (key, choice) in (1..).zip(&choices) {
            _ = writeln!(text, "{key}. {}", choice.label);
        }
        (text + "\n0. Close", ((1 << choices.len()) - 1) | 1 << 9)
    }
}

fn main(admin: &Admin, census: &Census) -> Vec<Choice> {
    let (settings, roster) = (&admin.settings, &admin.roster);
    let players = census.players + roster.wanted().count();
    let quota = |players: usize| format!("set quota {}", players.min(census.slots));
    // While there is a quota, it would undo any other way of changing the number.
    let more = if settings.quota > 0 {
        quota(players + 1)
    } else {
        "add".into()
    };
    let fewer = match roster.wanted().last() {
        _ if roster.wanted().any(|it| it.origin == Origin::Quota) => vec![quota(players - 1)],
        Some(newest) => {
            let lower = (settings.quota > 0).then(|| quota(players - 1));
            lower
                .into_iter()
                .chain([format!("kick \"{}\"", newest.name)])
                .collect()
        }
        None => Vec::new(),
    };
    let toggle = |label, key, on: bool| {
        let command = format!("set {key} {}", SWITCH.name(!on));
        choice(format!("{label}: {}", SWITCH.name(on)), [command])
    };
    vec![
        choice("Add a bot", [more]),
        Choice {
            commands: fewer,
            ..choice("Remove a bot", [])
        },
        choice("Fill the server", [quota(census.slots)]),
        choice("Remove all bots", [quota(0), "kick all".into()]),
        Choice {
            then: Page::Levels,
            ..choice(format!("Level: {}", SKILLS.name(settings.skill)), [])
        },
        toggle("Chat", "chat", settings.chat),
        toggle("Hold fire", "hold_fire", settings.hold_fire),
        toggle("Ignore humans", "ignore_humans", settings.ignore_humans),
    ]
}
