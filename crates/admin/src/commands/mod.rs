//! The words that follow `racc`: the way from a line to a command of [`table`], or to the server.

mod bots;
pub mod kick;
pub mod menu;
pub mod other_bots;
mod settings;
mod table;
pub mod words;

use racc_games::Slot;

use crate::settings::Setting;
use crate::settings::layers::Layer;
use crate::{Admin, BotId, BotOptions, PlayerCounts, Refusal, SettingSource};
use table::COMMANDS;
use words::{split, suggestion};

/// What only the running server knows.
#[derive(Clone, Default)]
pub struct ServerFacts {
    pub source: SettingSource,
    /// A map is loading, so that a line at the console may be one of `server.cfg`.
    pub is_loading: bool,
    /// Why no bot can join just now.
    pub obstacle: Option<&'static str>,
    /// The name of the game, if no bot can ever join it.
    pub unsupported: Option<&'static str>,
    pub playing: Vec<(BotId, Slot)>,
    pub counts: PlayerCounts,
    /// The names of humans and of other plugins' bots.
    pub others: Vec<String>,
    pub status: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Say(String),
    /// It is one of the server's commands, with these words.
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
    pub fn run(&mut self, line: &str, facts: &ServerFacts) -> CommandOutcome {
        let outcome = self.run_words(&split(line)?, facts);
        self.bot_list.spread_skills();
        outcome
    }

    pub(crate) fn run_words(&mut self, words: &[String], facts: &ServerFacts) -> CommandOutcome {
        let all: Vec<_> = words.iter().map(String::as_str).collect();
        let Some((name, rest)) = all.split_first() else {
            return self.help(None);
        };
        let is_meant = |usage: &CommandUsage| usage.name.eq_ignore_ascii_case(name);
        if let Some(command) = COMMANDS.iter().find(|it| is_meant(&it.usage)) {
            let outcome = (command.run)(self, rest, facts);
            return outcome.unwrap_or_else(|| Err(command.usage.refusal()));
        }
        if let Some(usage) = self.live.iter().copied().find(is_meant) {
            return Ok(Reply::Live(usage, words[1..].into()));
        }
        if let Some(commands) = other_bots::translate(&all, &self.settings) {
            let mut last = say(String::new());
            for words in commands? {
                last = Ok(self.run_words(&words, facts)?);
            }
            return last;
        }
        // `set` may be left out.
        if Setting::find(name.split('=').next().unwrap_or(name)).is_ok() {
            return self.run_words(&[&["set".into()], words].concat(), facts);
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
        let is_about_adding =
            |key: &str| key.eq_ignore_ascii_case(topic) || topic.eq_ignore_ascii_case("add");
        let options = BotOptions::keys().any(is_about_adding).then(|| {
            let keys = Vec::from_iter(BotOptions::keys());
            format!("`racc add` takes the options {}", keys.join(", "))
        });
        let answers = [
            command.map(describe),
            setting,
            options,
            other_bots::explain(topic),
        ];
        match answers.iter().any(Option::is_some) {
            true => Ok(lines(answers.into_iter().flatten())),
            false => Err(self.unknown(topic)),
        }
    }
}

fn console_only(what: &str, facts: &ServerFacts) -> Result<(), Refusal> {
    match facts.source {
        SettingSource::Player => Err(Refusal(format!(
            "{what} is for the server's own console, rcon and racc.cfg"
        ))),
        _ => Ok(()),
    }
}

fn typed_only(command: &str, facts: &ServerFacts) -> Result<(), Refusal> {
    match facts.source.layer() {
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
