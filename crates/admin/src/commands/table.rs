//! The table of the console commands that need no map, and so may stand in `racc.cfg` too.
//!
//! Every other command is added in `crates/server/src/console/commands.rs`.

use super::words::{Choices, bad_value, place};
use super::{
    AdminCommand, CommandOutcome, Drill, Reply, ServerFacts, console_only, lines, say, typed_only,
};
use crate::settings::Setting;
use crate::{Admin, BotSelection, GotoOrder};

/// `None` if the words do not fit the command's form.
type Run = fn(&mut Admin, &[&str], &ServerFacts) -> Option<CommandOutcome>;

pub const COMMANDS: &[AdminCommand<Run>] = &[
    AdminCommand::new(
        "add",
        "[COUNT] [name=NAME] [skill=LEVEL] [team=TEAM] [OPTION=VALUE]...",
        "adds a bot, or several",
        |admin, words, facts| {
            let (counts, options): (Vec<&str>, Vec<_>) =
                words.iter().partition(|it| !it.contains('='));
            let pairs: Vec<_> = options.iter().filter_map(|it| it.split_once('=')).collect();
            match counts[..] {
                [] => Some(admin.add(&pairs, facts)),
                [count] if !count.contains(char::is_alphabetic) => {
                    Some(admin.add_several(count, &pairs, facts))
                }
                _ => None,
            }
        },
    ),
    AdminCommand::new(
        "kick",
        "[NAME|all] [team=TEAM]",
        "removes a bot, or all; with no name, one bot fewer plays",
        |admin, words, facts| {
            let selection = BotSelection::read(words, admin)?;
            Some(admin.kick(selection, facts))
        },
    ),
    AdminCommand::new(
        "skill",
        "[NAME|all] LEVEL",
        "changes the level of a bot, or of all, at once",
        |admin, words, facts| match words {
            [level] => Some(admin.change_skill("all", level, facts)),
            [name, level] => Some(admin.change_skill(name, level, facts)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "team",
        "NAME TEAM|auto",
        "moves a bot to a team, or leaves it to the balance",
        |admin, words, facts| match words {
            [name, team] => Some(admin.change_team(name, team, facts)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "goto",
        "NAME [X Y Z]",
        "sends a bot to wait at a place; with no place, lets it play again",
        |admin, words, _| match *words {
            [name] => Some(admin.order(name, GotoOrder::Play)),
            [name, x, y, z] => {
                Some(place(x, y, z).and_then(|to| admin.order(name, GotoOrder::Go(to))))
            }
            _ => None,
        },
    ),
    AdminCommand::new(
        "set",
        "[KEY [VALUE]]",
        "changes a setting, or explains one or all",
        |admin, words, facts| match words {
            [] => Some(Ok(lines(
                Setting::all().map(|setting| admin.explain(setting)),
            ))),
            [key] => Some(match key.split_once('=') {
                Some((key, value)) => admin.set(key, value, facts),
                None => Setting::find(key).map(|setting| Reply::Say(admin.explain(setting))),
            }),
            [key, value] | [key, "=", value] => Some(admin.set(key, value, facts)),
            // A list may have a space after each comma.
            [key, items @ .., _] if items.iter().all(|item| item.ends_with(',')) => {
                Some(admin.set(key, &words[1..].concat(), facts))
            }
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
        |admin, words, facts| match words {
            [key] => Some(admin.reset(key, facts)),
            _ => None,
        },
    ),
    AdminCommand::new(
        "reload",
        "",
        "reads the settings, names and chat files again",
        |admin, words, facts| {
            words.is_empty().then(|| {
                typed_only("reload", facts)?;
                say(match admin.reload(facts) {
                    0 => "read the files again".into(),
                    bad => format!(
                        "read the files again, and left out the lines that the log names ({bad})"
                    ),
                })
            })
        },
    ),
    AdminCommand::new(
        "save",
        "",
        "writes the settings that were typed to racc.cfg",
        |admin, words, facts| {
            words.is_empty().then(|| {
                typed_only("save", facts)?;
                say(admin.save()?)
            })
        },
    ),
    AdminCommand::new("list", "", "shows the bots", |admin, words, facts| {
        words.is_empty().then(|| admin.list(facts))
    }),
    AdminCommand::new(
        "status",
        "",
        "shows the version, the map, its mesh and the players",
        |_, words, facts| words.is_empty().then(|| say(facts.status.clone())),
    ),
    AdminCommand::new(
        "drill",
        "[WHERE]",
        "raises a fault on purpose, to show that the server survives one",
        |_, words, facts| {
            let drill = match *words {
                [] => Ok(Drill::Command),
                [word] => (DRILLS.parse(word)).map_err(|valid| bad_value("WHERE", word, &valid)),
                _ => return None,
            };
            Some(console_only("drill", facts).and(drill.map(Reply::Drill)))
        },
    ),
    AdminCommand::new(
        "help",
        "[COMMAND|KEY]",
        "lists the commands, or explains a command or a setting",
        |admin, words, _| Some(admin.help(words.first().copied())),
    ),
];

const DRILLS: Choices<Drill> = Choices(&[
    ("command", Drill::Command),
    ("frame", Drill::Frame),
    ("hook", Drill::Hook),
    ("join", Drill::Join),
    ("map_end", Drill::MapEnd),
    ("background", Drill::Background),
]);
