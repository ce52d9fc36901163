//! The commands that need a running map. Those that only edit settings are in [`racc_admin`].

#![forbid(unsafe_code)]

use racc_admin::{Admin, AdminCommand, Asker, CommandOutcome, CommandUsage, Refusal};
use racc_games::Slot;
use racc_server::socket::SocketServer;

use crate::play::Play;
use crate::{atlas_service, menus, outside, plans, slots};

/// `None` if the words do not fit the command's form. The reply goes to whoever asked.
type Run = fn(&mut LiveCommand, &[&str]) -> Option<CommandOutcome>;

#[rustfmt::skip]
pub const LIVE_COMMANDS: &[AdminCommand<Run>] = &[
    AdminCommand::new("menu", "", "opens a numbered menu on your screen", menus::command),
    AdminCommand::new("outside", "", "shows the socket for outside minds, and its clients", outside::status),
    AdminCommand::new("plans", "", "shows each bot's goal and path, as JSON", plans::list),
    AdminCommand::new("why", "NAME", "shows a bot's goals, their scores and its beliefs", plans::why),
    AdminCommand::new("query", "WHAT [X Y Z...]", "asks the atlas about an area, a path or good spots", atlas_service::query),
    AdminCommand::new("draw", "mesh|path NAME|off", "draws the mesh or a bot's path around you", atlas_service::draw),
    AdminCommand::new("guide", "[ITEM|PLACE|off]", "leads you there; any player may use it", atlas_service::guide),
];

/// What a command may use. It runs under the server's lock, so it must not call the game.
pub struct LiveCommand<'a> {
    pub play: &'a mut Play,
    pub admin: &'a mut Admin,
    pub socket_server: &'a mut SocketServer,
    pub asker: Asker,
}

impl LiveCommand<'_> {
    /// The slot of one of our bots.
    pub fn bot(&mut self, name: &str) -> Result<Slot, Refusal> {
        let member = self.admin.roster.named(name)?;
        let seat = self.play.bots.playing().iter().find(|it| it.0 == member.id);
        seat.map(|it| it.1)
            .ok_or_else(|| Refusal(format!("{} has not joined yet", member.name)))
    }

    /// The player who asked. At a listen server's console, that is its host.
    pub fn player(&self) -> Result<Slot, Refusal> {
        match self.asker {
            Asker::Player(slot) => Ok(slot),
            Asker::Console => slots::host().ok_or_else(|| {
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
