//! The words that follow `racc`.

use glam::Vec3;

use super::names::{checked_name, checked_team};
use super::settings::{KNOWLEDGE, SETTINGS, SKILLS, Setting};
use super::words::{place, split};
use super::{Admin, MemberId, Order, Refusal};
use crate::sensing::Slot;

/// What only the host knows.
#[derive(Default)]
pub struct Situation {
    /// The library is loading, and reading `racc.cfg`.
    pub starting: bool,
    /// Why no bot can join just now.
    pub obstacle: Option<&'static str>,
    pub seated: Vec<(MemberId, Slot)>,
    /// The names of humans and of other plugins' bots.
    pub others: Vec<String>,
    pub status: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Say(String),
    /// It is one of the host's commands, with these words.
    Live(Usage, Vec<String>),
    /// Panic on purpose.
    Drill,
}

pub type Outcome = Result<Reply, Refusal>;

/// Who typed a command, and gets its reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Asker {
    /// The server's console, rcon, or a file.
    #[default]
    Console,
    /// A listen server's host, or one of `admins`.
    Player(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub name: &'static str,
    pub arguments: &'static str,
    about: &'static str,
}

pub struct Command<Run> {
    pub usage: Usage,
    pub run: Run,
}

impl<Run> Command<Run> {
    pub const fn new(
        name: &'static str,
        arguments: &'static str,
        about: &'static str,
        run: Run,
    ) -> Self {
        Command {
            usage: Usage {
                name,
                arguments,
                about,
            },
            run,
        }
    }
}

/// `None` if the words do not fit the command's form.
type Run = fn(&mut Admin, &[&str], &Situation) -> Option<Outcome>;

pub const COMMANDS: &[Command<Run>] = &[
    Command {
        usage: Usage {
            name: "add",
            arguments: "[name=NAME] [skill=LEVEL] [team=TEAM] [knowledge=KIND]",
            about: "adds a bot",
        },
        run: |admin, words, situation| {
            let pairs: Option<Vec<_>> = words.iter().map(|word| word.split_once('=')).collect();
            Some(admin.add(&pairs?, situation))
        },
    },
    Command {
        usage: Usage {
            name: "kick",
            arguments: "NAME|all",
            about: "removes a bot, or all of them",
        },
        run: |admin, words, _| match words {
            [name] => Some(admin.kick(name)),
            _ => None,
        },
    },
    Command {
        usage: Usage {
            name: "goto",
            arguments: "NAME [X Y Z]",
            about: "sends a bot to wait at a place; with no place, lets it play again",
        },
        run: |admin, words, _| match *words {
            [name] => Some(admin.order(name, Order::Play)),
            [name, x, y, z] => Some(place(x, y, z).and_then(|to| admin.order(name, Order::Go(to)))),
            _ => None,
        },
    },
    Command {
        usage: Usage {
            name: "set",
            arguments: "[KEY [VALUE]]",
            about: "changes a setting, or shows one or all",
        },
        run: |admin, words, situation| match words {
            [] => Some(Ok(lines(
                SETTINGS.iter().map(|setting| admin.show(setting)),
            ))),
            [key] => Some(Setting::find(key).map(|setting| Reply::Say(admin.show(setting)))),
            [key, value] => Some(admin.set(key, value, situation)),
            _ => None,
        },
    },
    Command {
        usage: Usage {
            name: "list",
            arguments: "",
            about: "shows the bots",
        },
        run: |admin, words, situation| words.is_empty().then(|| Ok(admin.list(situation))),
    },
    Command {
        usage: Usage {
            name: "status",
            arguments: "",
            about: "shows the version, the map and the state of its mesh",
        },
        run: |_, words, situation| words.is_empty().then(|| say(situation.status.clone())),
    },
    Command {
        usage: Usage {
            name: "drill",
            arguments: "",
            about: "raises a fault on purpose, to show that the server survives one",
        },
        run: |_, words, _| words.is_empty().then_some(Ok(Reply::Drill)),
    },
    Command {
        usage: Usage {
            name: "help",
            arguments: "",
            about: "shows this list",
        },
        run: |admin, _, _| Some(Ok(admin.help())),
    },
];

impl Usage {
    pub fn form(&self) -> String {
        format!("racc {} {}", self.name, self.arguments)
            .trim_end()
            .into()
    }

    pub fn refusal(&self) -> Refusal {
        Refusal(format!(
            "usage: {} (put quotes round text with spaces)",
            self.form()
        ))
    }
}

impl Admin {
    /// Runs what follows `racc` on a console line.
    pub fn run(&mut self, line: &str, situation: &Situation) -> Outcome {
        self.run_words(&split(line)?, situation)
    }

    pub(super) fn run_words(&mut self, words: &[String], situation: &Situation) -> Outcome {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let Some((name, words)) = words.split_first() else {
            return Ok(self.help());
        };
        if let Some(usage) = self
            .live
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name))
        {
            return Ok(Reply::Live(
                *usage,
                words.iter().map(|&word| word.into()).collect(),
            ));
        }
        let command = COMMANDS
            .iter()
            .find(|command| command.usage.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| Refusal(format!("there is no command {name:?}: see `racc help`")))?;
        (command.run)(self, words, situation).unwrap_or_else(|| Err(command.usage.refusal()))
    }

    fn help(&self) -> Reply {
        let usages = COMMANDS
            .iter()
            .map(|command| &command.usage)
            .chain(&self.live);
        lines(usages.map(|usage| format!("{}: {}", usage.form(), usage.about)))
    }

    fn add(&mut self, pairs: &[(&str, &str)], situation: &Situation) -> Outcome {
        let (mut name, mut team, mut settings) = (None, None, self.settings.clone());
        for &(key, value) in pairs {
            match key.to_ascii_lowercase().as_str() {
                "name" => name = Some(checked_name(value)?),
                "team" => team = Some(checked_team(value)?),
                "skill" | "knowledge" => Setting::find(key)?.set(&mut settings, value)?,
                _ => {
                    return Err(Refusal(format!(
                        "add has no option {key:?}: it has name, skill, team and knowledge"
                    )));
                }
            }
        }
        let in_use = |name: &str| {
            situation
                .others
                .iter()
                .any(|other| other.eq_ignore_ascii_case(name))
        };
        let member = self.roster.add(name, &settings, &in_use)?;
        member.team = team;
        say(match situation.obstacle {
            Some(obstacle) => format!("added {}, who must wait: {obstacle}", member.name),
            None => format!("added {}", member.name),
        })
    }

    fn kick(&mut self, name: &str) -> Outcome {
        let kicked = if name.eq_ignore_ascii_case("all") {
            self.roster.clear();
            "every bot".into()
        } else {
            let member = self.roster.named(name)?.clone();
            self.roster.remove(member.id);
            member.name
        };
        say(match self.settings.quota {
            0 => format!("kicked {kicked}"),
            quota => {
                format!("kicked {kicked}, but quota is {quota}: `racc set quota 0` keeps bots away")
            }
        })
    }

    fn order(&mut self, name: &str, order: Order) -> Outcome {
        let member = self.roster.named(name)?;
        member.order = Some(order);
        say(match order {
            Order::Go(Vec3 { x, y, z }) => format!("{} goes to {x} {y} {z}", member.name),
            Order::Play => format!("{} plays again", member.name),
        })
    }

    fn set(&mut self, key: &str, value: &str, situation: &Situation) -> Outcome {
        let setting = Setting::find(key)?;
        if setting.key == "gamedll" && !situation.starting {
            return Err(Refusal(
                "the game is loaded already: set gamedll in addons/racc/racc.cfg, and restart"
                    .into(),
            ));
        }
        setting.set(&mut self.settings, value)?;
        say(self.show(setting))
    }

    fn show(&self, setting: &Setting) -> String {
        let value = (setting.show)(&self.settings);
        format!("{} is {value} ({})", setting.key, setting.about)
    }

    fn list(&self, situation: &Situation) -> Reply {
        if self.roster.members().is_empty() {
            return Reply::Say("there are no bots: `racc add` adds one".into());
        }
        lines(self.roster.members().iter().map(|member| {
            let place = match situation.seated.iter().find(|seat| seat.0 == member.id) {
                Some((_, Slot(slot))) => format!("slot {slot}"),
                None => "waiting".into(),
            };
            format!(
                "{place:8} {:6} {:8} {:10} {:7} {}",
                SKILLS.name(member.skill),
                KNOWLEDGE.name(member.knowledge),
                member.team.as_deref().unwrap_or("-"),
                if member.filler { "quota" } else { "by hand" },
                member.name,
            )
        }))
    }
}

fn say(text: String) -> Outcome {
    Ok(Reply::Say(text))
}

fn lines(lines: impl Iterator<Item = String>) -> Reply {
    Reply::Say(lines.collect::<Vec<_>>().join("\n"))
}
