//! The commands that need a running map. Those that only edit settings are in [`racc_admin`].

#![forbid(unsafe_code)]

use racc_admin::{Admin, Asker, Command, Outcome, Refusal, Usage};
use racc_games::Slot;
use racc_server::socket::Switchboard;

use crate::play::Play;
use crate::{atlas_service, menus, outside, plans, slots};

/// `None` if the words do not fit the command's form. The reply goes to whoever asked.
type Run = fn(&mut Live, &[&str]) -> Option<Outcome>;

#[rustfmt::skip]
pub const LIVE_COMMANDS: &[Command<Run>] = &[
    Command::new("menu", "", "opens a numbered menu on your screen", menus::command),
    Command::new("outside", "", "shows the socket for outside minds, and its clients", outside::status),
    Command::new("plans", "", "shows each bot's goal and path, as JSON", plans::list),
    Command::new("why", "NAME", "shows a bot's goals, their scores and its beliefs", plans::why),
    Command::new("query", "WHAT [X Y Z...]", "asks the atlas about an area, a path or good spots", atlas_service::query),
    Command::new("draw", "mesh|path NAME|off", "draws the mesh or a bot's path around you", atlas_service::draw),
    Command::new("guide", "[ITEM|PLACE|off]", "leads you there; any player may use it", atlas_service::guide),
];

/// What a command may use. It runs under the server's lock, so it must not call the game.
pub struct Live<'a> {
    pub play: &'a mut Play,
    pub admin: &'a mut Admin,
    pub switchboard: &'a mut Switchboard,
    pub asker: Asker,
}

impl Live<'_> {
    /// The slot of one of our bots.
    pub fn bot(&mut self, name: &str) -> Result<Slot, Refusal> {
        let member = self.admin.roster.named(name)?;
        let seat = self.play.cast.playing().iter().find(|it| it.0 == member.id);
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

    pub fn run(&mut self, usage: Usage, words: &[String]) -> Outcome {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let command = LIVE_COMMANDS.iter().find(|it| it.usage == usage);
        command
            .and_then(|command| (command.run)(self, &words))
            .unwrap_or_else(|| Err(usage.refusal()))
    }
}
