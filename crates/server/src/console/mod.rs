//! The way from a typed line or a menu's key to a command, and of its reply back to whoever asked.

pub mod commands;
pub mod menus;
pub mod outbox;

use racc_admin::{Asker, Reply, ServerFacts, SettingSource};
use racc_games::{Slot, Unsupported};

use crate::diagnostics::drill;
use crate::engine::{Engine, PlayerText};
use crate::server::{BotServer, Phase};
use commands::{LiveCommand, PUBLIC_COMMANDS};
use outbox::OutputPlace;

impl BotServer {
    /// A player has typed a command. True if it was for us, and must be kept from the game.
    pub fn client_command(
        &mut self,
        engine: &dyn Engine,
        slot: Slot,
        verb: &str,
        line: &str,
    ) -> bool {
        match verb {
            "racc" => {
                let name = line.split_whitespace().next().unwrap_or_default();
                let reply = match PUBLIC_COMMANDS.contains(&name) || self.is_admin(engine, slot) {
                    true => self.command(engine, line, Asker::Player(slot)),
                    false => {
                        "RACC's commands are for the players whom the setting `admins` lists".into()
                    }
                };
                self.outbox.tell(engine, slot, OutputPlace::Console, &reply);
                true
            }
            "menuselect" => self.menu_select(engine, slot, line).is_some(),
            _ => false,
        }
    }

    /// Runs what follows `racc` on a line, and returns the reply.
    pub fn command(&mut self, engine: &dyn Engine, line: &str, asker: Asker) -> String {
        self.poll_cvars(engine);
        let facts = ServerFacts {
            source: match asker {
                Asker::Console => SettingSource::Console,
                Asker::Player(_) => SettingSource::Player,
            },
            ..self.facts(engine)
        };
        let outcome = match (self.admin.run(line, &facts), &mut self.phase) {
            (Ok(Reply::Live(usage, words)), Phase::Playing(play)) => LiveCommand {
                engine,
                play,
                admin: &mut self.admin,
                outbox: &mut self.outbox,
                socket_server: &mut self.socket_server,
                asker,
            }
            .run(usage, &words),
            (outcome, _) => outcome,
        };
        self.apply_settings(engine);
        match outcome {
            Ok(Reply::Say(text)) => text,
            Ok(Reply::Live(usage, _)) => {
                let obstacle = facts.obstacle.unwrap_or_default();
                format!("`racc {}` needs a running map: {obstacle}", usage.name)
            }
            Ok(Reply::Drill(place)) => drill::order(place),
            Err(refusal) => refusal.to_string(),
        }
    }

    fn is_admin(&self, engine: &dyn Engine, slot: Slot) -> bool {
        let is_listed = || {
            self.admin
                .settings
                .lists(&engine.player_text(slot, PlayerText::AuthId))
        };
        engine.host() == Some(slot) || engine.human_id(slot).is_some() && is_listed()
    }

    /// A player has pressed a number. `None` if no menu of ours was before him.
    fn menu_select(&mut self, engine: &dyn Engine, slot: Slot, key: &str) -> Option<()> {
        let Phase::Playing(play) = &mut self.phase else {
            return None;
        };
        let (page, counts) = (play.menus.close(engine, slot)?, *play.bots.counts());
        let choices = page.choices(&self.admin, &counts);
        let key = key.trim_matches(['"', ' ']).parse::<usize>().ok();
        let choice = key.and_then(|key| choices.get(key.checked_sub(1)?));
        if let Some(choice) = choice.filter(|_| self.is_admin(engine, slot)) {
            let replies = choice
                .commands
                .iter()
                .map(|line| self.command(engine, line, Asker::Player(slot)));
            if let Some(reply) = replies.collect::<Vec<_>>().last() {
                self.outbox.tell(engine, slot, OutputPlace::Chat, reply);
            }
            if let (Phase::Playing(play), Some(page)) = (&mut self.phase, choice.then) {
                play.bots.fill(engine, &mut self.admin, true);
                play.menus
                    .open(engine, &mut self.outbox, slot, page, &self.admin, &counts);
            }
        }
        Some(())
    }

    pub(crate) fn facts(&self, engine: &dyn Engine) -> ServerFacts {
        let mut facts = ServerFacts {
            is_loading: self.is_loading(engine),
            unsupported: self.unsupported,
            ..ServerFacts::default()
        };
        let state = if let Phase::Playing(play) = &self.phase {
            facts.playing = play.bots.playing().to_vec();
            facts.others = engine.other_names();
            facts.counts = *play.bots.counts();
            let counts = facts.counts;
            format!(
                "map {}: {}\n{}\n{} of our bots and {} other players in {} slots; {} events lost\n\
                 quota {}; of the others, {} play, {} watch and {} are human\n{}",
                play.map,
                play.level.status(),
                play.game_and_mode(),
                facts.playing.len(),
                facts.others.len(),
                engine.max_clients(),
                engine.inbox().lost,
                self.admin.settings.quota,
                counts.players,
                counts.watchers,
                counts.humans,
                play.frame_times,
            )
        } else {
            let obstacle = match self.phase {
                Phase::Resting(reason) => reason,
                _ if self.unsupported.is_some() => Unsupported::OBSTACLE,
                Phase::Settling { .. } => "the map is loading",
                _ => "no map is ready; if none is loaded, `map NAME` starts one",
            };
            facts.obstacle = Some(obstacle);
            obstacle.into()
        };
        facts.status = format!("{}\n{state}", self.banner);
        facts
    }
}
