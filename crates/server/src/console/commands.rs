//! The table of the console commands that need a running map, and what each does.
//!
//! A new command is a row of [`LIVE_COMMANDS`], its function below, and a row in
//! `docs/admin/commands.md`. Help, usage, permissions and the reply's way back come with the row.
//! Only a command that must also work in `racc.cfg`, with no map, goes in `racc_admin`'s table instead.

use racc_admin::{
    Admin, AdminCommand, Asker, BotSelection, CommandOutcome, CommandUsage, MenuPage, Refusal,
    Reply,
};
use racc_atlas::Question;
use racc_games::Slot;
use serde::Serialize;

use super::outbox::Outbox;
use crate::atlas_service::{DrawRequest, NOT_READY};
use crate::engine::Engine;
use crate::play::Play;
use crate::socket::SocketServer;

/// `None` if the words do not fit the command's form. The reply goes to whoever asked.
type Run = fn(&mut LiveCommand, &[&str]) -> Option<CommandOutcome>;

#[rustfmt::skip]
pub const LIVE_COMMANDS: &[AdminCommand<Run>] = &[
    AdminCommand::new("menu", "", "opens a numbered menu on your screen", menu),
    AdminCommand::new("kill", "[NAME|all] [team=TEAM]", "has a bot, or all of them, type `kill`", kill),
    AdminCommand::new("outside", "", "shows the socket for outside minds, and its clients", outside),
    AdminCommand::new("plans", "", "shows each bot's goal and path, as JSON", plans),
    AdminCommand::new("beliefs", "", "shows what each bot knows of its enemies, as JSON", beliefs),
    AdminCommand::new("why", "NAME [json]", "shows a bot's goals, their scores and its beliefs", why),
    AdminCommand::new("query", "WHAT [X Y Z...]", "asks the atlas about an area, a path or good spots", query),
    AdminCommand::new("draw", "mesh|path NAME|off", "draws the mesh or a bot's path around you", draw),
    AdminCommand::new("guide", "[ITEM|PLACE|off]", "leads you there; any player may use it", guide),
];

/// Any player may type these. The rest are for admins.
pub const PUBLIC_COMMANDS: &[&str] = &["guide"];

fn menu(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    words.is_empty().then(|| {
        let (slot, play) = (live.player()?, &mut *live.play);
        play.menus.open(
            live.engine,
            live.outbox,
            slot,
            MenuPage::Main,
            live.admin,
            play.bots.counts(),
        );
        Ok(Reply::Say(
            "the menu is on the screen: close the console, and press a number".into(),
        ))
    })
}

fn kill(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let slots = match BotSelection::read(words, live.admin)? {
        BotSelection::Named(name) => live.bot(name).map(|slot| vec![slot]),
        BotSelection::All(team) | BotSelection::Unnamed(team) => {
            (live.admin.bot_list.of_team(team)).map(|bots| {
                bots.iter()
                    .filter_map(|it| live.play.bots.slot_of(it.id))
                    .collect()
            })
        }
    };
    Some(slots.map(|slots: Vec<Slot>| {
        let chosen = live.play.level.bots().filter(|it| slots.contains(&it.0));
        Reply::Say(
            match chosen
                .map(|it| it.1.order_suicide())
                .filter(|&obeys| obeys)
                .count()
            {
                0 => "no living bot to kill".into(),
                1 => "1 bot kills itself".into(),
                count => format!("{count} bots kill themselves"),
            },
        )
    }))
}

fn outside(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let (map, level) = (&live.play.map, &mut live.play.level);
    let status = || Ok(Reply::Say(live.socket_server.status(map, level)));
    words.is_empty().then(status)
}

fn json_lines(items: impl Iterator<Item = impl Serialize>) -> CommandOutcome {
    let lines: Vec<_> = items.flat_map(|it| serde_json::to_string(&it)).collect();
    Ok(Reply::Say(lines.join("\n")))
}

fn plans(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    words
        .is_empty()
        .then(|| json_lines(live.play.level.plans()))
}

fn beliefs(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    words
        .is_empty()
        .then(|| json_lines(live.play.level.beliefs()))
}

fn why(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let (name, as_json) = match *words {
        [name] => (name, false),
        [name, form] if form.eq_ignore_ascii_case("json") => (name, true),
        _ => return None,
    };
    Some(live.bot(name).map(|slot| {
        let text = live.play.level.why(slot).and_then(|report| match as_json {
            // On one line, it would be longer than the console allows.
            true => serde_json::to_string_pretty(&report).ok(),
            false => Some(report.to_string()),
        });
        Reply::Say(text.unwrap_or_default())
    }))
}

fn query(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let answer = Question::parse(words).and_then(|question| {
        let mut atlas = live
            .play
            .atlas_service
            .query(live.engine)
            .ok_or(NOT_READY)?;
        atlas.refresh();
        let answer = atlas
            .queries
            .answer(question, atlas.snapshot, atlas.recent, atlas.finder);
        answer.map_err(|why| why.to_string())
    });
    Some(answer.map(|it| Reply::Say(it.to_string())).map_err(Refusal))
}

fn draw(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let request = match (words.first()?.to_lowercase().as_str(), &words[1..]) {
        ("off", []) => Ok(DrawRequest::Off),
        ("mesh", []) => Ok(DrawRequest::Mesh),
        ("path", [name]) => live.bot(name).map(DrawRequest::Path),
        _ => return None,
    };
    let reply = live.player().and_then(|viewer| {
        live.play
            .atlas_service
            .debug_draw
            .ask(live.engine, viewer, request?)
    });
    Some(reply.map(|reply| Reply::Say(reply.into())))
}

fn guide(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    Some(live.player().and_then(|slot| {
        if !live.admin.settings.guide {
            return Err(Refusal("the guide is switched off on this server".into()));
        }
        let reply = live
            .play
            .atlas_service
            .ask_guide(live.engine, slot, &words.join(" "));
        Ok(Reply::Say(reply))
    }))
}

/// What a command may use. It runs under the server's lock.
pub struct LiveCommand<'a> {
    pub engine: &'a dyn Engine,
    pub play: &'a mut Play,
    pub admin: &'a mut Admin,
    pub outbox: &'a mut Outbox,
    pub socket_server: &'a mut SocketServer,
    pub asker: Asker,
}

impl LiveCommand<'_> {
    /// The slot of one of our bots.
    fn bot(&mut self, name: &str) -> Result<Slot, Refusal> {
        let entry = self.admin.bot_list.named(name)?;
        self.play
            .bots
            .slot_of(entry.id)
            .ok_or_else(|| Refusal(format!("{} has not joined yet", entry.name)))
    }

    /// The player who asked. At a listen server's console, that is its host.
    fn player(&self) -> Result<Slot, Refusal> {
        match self.asker {
            Asker::Player(slot) => Ok(slot),
            Asker::Console => self.engine.host().ok_or_else(|| {
                Refusal(
                    "this needs a player: type it in the game, as the host or as one of `admins`"
                        .into(),
                )
            }),
        }
    }

    pub fn run(&mut self, usage: CommandUsage, words: &[String]) -> CommandOutcome {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let command = LIVE_COMMANDS.iter().find(|it| it.usage == usage);
        command
            .and_then(|command| (command.run)(self, &words))
            .unwrap_or_else(|| Err(usage.refusal()))
    }
}
