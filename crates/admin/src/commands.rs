//! The words that follow `racc`: the table of commands, and the way from a line to one of them.

use racc_games::Slot;

use crate::layers::Layer;
use crate::settings::{CONSOLE_ONLY, Setting};
use crate::words::{Choices, bad_value, place, split, suggestion};
use crate::{AddRequest, Admin, BotId, Refusal, SettingSource, other_bots};

/// What only the host knows.
#[derive(Clone, Default)]
pub struct ServerFacts {
    pub source: SettingSource,
    /// A map is loading, so that a line at the console may be one of `server.cfg`.
    pub is_loading: bool,
    /// Why no bot can join just now.
    pub obstacle: Option<&'static str>,
    /// The name of the game, if no bot can ever join it.
    pub unsupported: Option<&'static str>,
    pub seated: Vec<(BotId, Slot)>,
    /// In teamplay, where the game has put our bots.
    pub teams: Vec<(BotId, String)>,
    /// The names of humans and of other plugins' bots.
    pub others: Vec<String>,
    pub status: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Say(String),
    /// It is one of the host's commands, with these words.
    Live(CommandUsage, Vec<String>),
    /// Panic on purpose.
    Drill(Drill),
}

/// Where a panic is raised on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drill {
    Command,
    Frame,
    Hook,
    Join,
    MapEnd,
    Background,
}

const DRILLS: Choices<Drill> = Choices(&[
    ("command", Drill::Command),
    ("frame", Drill::Frame),
    ("hook", Drill::Hook),
    ("join", Drill::Join),
    ("map_end", Drill::MapEnd),
    ("background", Drill::Background),
]);

pub type CommandOutcome = Result<Reply, Refusal>;

/// Who typed a command, and gets its reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    /// The server's console, or rcon.
    Console,
    /// A listen server's host, or one of `admins`.
    Player(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommandUsage {
    pub name: &'static str,
    pub arguments: &'static str,
    about: &'static str,
}

pub struct AdminCommand<Run> {
    pub usage: CommandUsage,
    pub run: Run,
}

impl<Run> AdminCommand<Run> {
    pub const fn new(
        name: &'static str,
        arguments: &'static str,
        about: &'static str,
        run: Run,
    ) -> Self {
        AdminCommand {
            usage: CommandUsage {
                name,
                arguments,
                about,
            },
            run,
        }
    }
}

/// `None` if the words do not fit the command's form.
type Run = fn(&mut Admin, &[&str], &ServerFacts) -> Option<CommandOutcome>;

const COMMANDS: &[AdminCommand<Run>] = &[
    AdminCommand::new(
        "add",
        "[name=NAME] [skill=LEVEL] [team=TEAM] [OPTION=VALUE]...",
        "adds a bot",
        |admin, words, situation| {
            let pairs: Option<Vec<_>> = words.iter().map(|word| word.split_once('=')).collect();
            Some(admin.add(&pairs?, situation))
        },
    ),
    AdminCommand::new(
        "kick",
        "NAME|all",
        "removes a bot, or all of them",
        |admin, words, situation| match words {
            [name] => Some(admin.kick(name, situation)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "skill",
        "[NAME|all] LEVEL",
        "changes the level of a bot, or of all, at once",
        |admin, words, situation| match words {
            [level] => Some(admin.change_skill("all", level, situation)),
            [name, level] => Some(admin.change_skill(name, level, situation)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "team",
        "NAME TEAM|auto",
        "moves a bot to a team, or leaves it to the balance",
        |admin, words, situation| match words {
            [name, team] => Some(admin.change_team(name, team, situation)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "goto",
        "NAME [X Y Z]",
        "sends a bot to wait at a place; with no place, lets it play again",
        |admin, words, _| match *words {
            [name] => Some(admin.order(name, AddRequest::Play)),
            [name, x, y, z] => {
                Some(place(x, y, z).and_then(|to| admin.order(name, AddRequest::Go(to))))
            }
            _ => None,
        },
    ),
    AdminCommand::new(
        "set",
        "[KEY [VALUE]]",
        "changes a setting, or explains one or all",
        |admin, words, situation| match words {
            [] => Some(Ok(lines(
                Setting::all().map(|setting| admin.explain(setting)),
            ))),
            [key] => Some(match key.split_once('=') {
                Some((key, value)) => admin.set(key, value, situation),
                None => Setting::find(key).map(|setting| Reply::Say(admin.explain(setting))),
            }),
            [key, value] | [key, "=", value] => Some(admin.set(key, value, situation)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "get",
        "[KEY]",
        "shows a setting, or all, and where the value came from",
        |admin, words, _| match words {
            [] => Some(Ok(lines(
                Setting::all().map(|setting| admin.provenance(setting)),
            ))),
            [key] => Some(Setting::find(key).map(|setting| Reply::Say(admin.provenance(setting)))),
            _ => None,
        },
    ),
    AdminCommand::new(
        "reset",
        "KEY|all",
        "gives a setting that was typed back to the files",
        |admin, words, situation| match words {
            [key] => Some(admin.reset(key, situation)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "reload",
        "",
        "reads the settings, names and chat files again",
        |admin, words, situation| {
            words.is_empty().then(|| {
                typed_only("reload", situation)?;
                say(match admin.reload(situation) {
                    0 => "read the files again".into(),
                    bad => format!(
                        "read the files again, and left out the lines that the log names ({bad})"
                    ),
                })
            })
        },
    ),
    AdminCommand::new("list", "", "shows the bots", |admin, words, situation| {
        words.is_empty().then(|| admin.list(situation))
    }),
    AdminCommand::new(
        "status",
        "",
        "shows the version, the map, its mesh and the players",
        |_, words, situation| words.is_empty().then(|| say(situation.status.clone())),
    ),
    AdminCommand::new(
        "drill",
        "[WHERE]",
        "raises a fault on purpose, to show that the server survives one",
        |_, words, situation| {
            let drill = match *words {
                [] => Ok(Drill::Command),
                [word] => (DRILLS.parse(word)).map_err(|valid| bad_value("WHERE", word, &valid)),
                _ => return None,
            };
            Some(console_only("drill", situation).and(drill.map(Reply::Drill)))
        },
    ),
    AdminCommand::new(
        "help",
        "[COMMAND|KEY]",
        "lists the commands, or explains a command or a setting",
        |admin, words, _| Some(admin.help(words.first().copied())),
    ),
];

impl CommandUsage {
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
    pub fn run(&mut self, line: &str, situation: &ServerFacts) -> CommandOutcome {
        self.run_words(&split(line)?, situation)
    }

    pub(super) fn run_words(
        &mut self,
        words: &[String],
        situation: &ServerFacts,
    ) -> CommandOutcome {
        let all: Vec<_> = words.iter().map(String::as_str).collect();
        let Some((name, rest)) = all.split_first() else {
            return self.help(None);
        };
        let is_meant = |usage: &CommandUsage| usage.name.eq_ignore_ascii_case(name);
        if let Some(command) = COMMANDS.iter().find(|it| is_meant(&it.usage)) {
            let outcome = (command.run)(self, rest, situation);
            return outcome.unwrap_or_else(|| Err(command.usage.refusal()));
        }
        if let Some(usage) = self.live.iter().copied().find(is_meant) {
            return Ok(Reply::Live(usage, words[1..].into()));
        }
        if let Some(commands) = other_bots::translate(&all) {
            let mut last = say(String::new());
            for words in commands? {
                last = Ok(self.run_words(&words, situation)?);
            }
            return last;
        }
        // `set` may be left out.
        if Setting::find(name.split('=').next().unwrap_or(name)).is_ok() {
            return self.run_words(&[&["set".into()], words].concat(), situation);
        }
        Err(self.unknown(name))
    }

    fn usages(&self) -> impl Iterator<Item = &CommandUsage> {
        COMMANDS
            .iter()
            .map(|command| &command.usage)
            .chain(&self.live)
    }

    fn unknown(&self, name: &str) -> Refusal {
        // What follows `=` may be a secret.
        let name = name.split('=').next().unwrap_or(name);
        let known = (self.usages().map(|usage| usage.name))
            .chain(Setting::all().map(|setting| setting.key))
            .chain(other_bots::words());
        let hint = suggestion(name, known);
        Refusal(format!(
            "there is no command {name:?}{hint}: see `racc help`"
        ))
    }

    fn help(&self, topic: Option<&str>) -> CommandOutcome {
        let describe = |usage: &CommandUsage| format!("{}: {}", usage.form(), usage.about);
        let Some(topic) = topic else {
            let theirs = "addbot, botskill, min_bots, max_bots, kickall, observer and botdontshoot \
                also work, as in jk_botti and HPB_bot";
            return Ok(lines(self.usages().map(describe).chain([theirs.into()])));
        };
        let command = self.usages().find(|it| it.name.eq_ignore_ascii_case(topic));
        let setting = Setting::find(topic)
            .ok()
            .map(|setting| self.explain(setting));
        match (command.map(describe), setting) {
            (None, None) => Err(self.unknown(topic)),
            (command, setting) => Ok(lines(command.into_iter().chain(setting))),
        }
    }

    fn set(&mut self, key: &str, value: &str, situation: &ServerFacts) -> CommandOutcome {
        let setting = Setting::find(key)?;
        if setting.key == "gamedll" && situation.source.layer() != Layer::Main {
            return Err(Refusal(
                "the game is loaded already: set gamedll in addons/racc/racc.cfg, and restart"
                    .into(),
            ));
        }
        if CONSOLE_ONLY.contains(&setting.key) {
            console_only(setting.key, situation)?;
        }
        self.put(setting, value, situation.source)?;
        say(self.explain(setting))
    }

    fn reset(&mut self, key: &str, situation: &ServerFacts) -> CommandOutcome {
        typed_only("reset", situation)?;
        let may_reset = |setting: &Setting| {
            !CONSOLE_ONLY.contains(&setting.key) || console_only(setting.key, situation).is_ok()
        };
        if key.eq_ignore_ascii_case("all") {
            for setting in Setting::all().filter(may_reset) {
                self.forget_typed(setting.key);
            }
            return say("the settings are as the files have them".into());
        }
        let setting = Setting::find(key)?;
        if !may_reset(&setting) {
            console_only(setting.key, situation)?;
        }
        self.forget_typed(setting.key);
        say(self.provenance(setting))
    }

    fn explain(&self, setting: Setting) -> String {
        let value = setting.show(&self.settings);
        format!(
            "{} is {value} ({})",
            setting.key,
            setting.meaning(&self.settings)
        )
    }
}

fn console_only(what: &str, situation: &ServerFacts) -> Result<(), Refusal> {
    match situation.source {
        SettingSource::Player => Err(Refusal(format!(
            "{what} is for the server's own console, rcon and racc.cfg"
        ))),
        _ => Ok(()),
    }
}

fn typed_only(command: &str, situation: &ServerFacts) -> Result<(), Refusal> {
    match situation.source.layer() {
        Layer::Console => Ok(()),
        _ => Err(Refusal(format!(
            "{command} is for the console, and not for a file"
        ))),
    }
}

pub fn say(text: String) -> CommandOutcome {
    Ok(Reply::Say(text))
}

pub fn lines(lines: impl Iterator<Item = String>) -> Reply {
    Reply::Say(lines.collect::<Vec<_>>().join("\n"))
}
