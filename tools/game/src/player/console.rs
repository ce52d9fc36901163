//! The commands that a client types.

use super::Player;
use crate::border::cvar;
use crate::messages::{self, MessagePlace, To};
use crate::prelude::*;
use crate::rules::teams;

const CHAT_INTERVAL: f32 = 1.0;
/// With the speaker's name, but without the newline.
const LONGEST_CHAT: usize = 126;

impl Player {
    pub fn obey_console(&self) {
        let verb = engine::command_word(0);
        match verb.as_str() {
            "say" | "say_team" => self.say(&verb),
            "use" => self.select(&engine::command_word(1)),
            "lastinv" => self.select_previous(),
            "drop" => self.drop_weapon(&engine::command_word(1)),
            "give" if cvar::number("sv_cheats") != 0.0 => self.give(&engine::command_word(1)),
            "give" => {}
            class if class.starts_with("weapon_") => self.select(class),
            unknown => {
                let complaint = format!("Unknown command: {}\n", messages::clipped(unknown, 127));
                messages::notify(To::One(self.ent), MessagePlace::Console, &complaint);
            }
        }
    }

    fn say(&self, verb: &str) {
        if time() < self.next_chat.get() || engine::command_word(1).is_empty() {
            return;
        }
        let typed = engine::command_text();
        let words = typed
            .strip_prefix('"')
            .map_or(&typed[..], |rest| rest.strip_suffix('"').unwrap_or(rest));
        if words.is_empty() {
            return;
        }
        self.next_chat.set(time() + CHAT_INTERVAL);

        let to_team = verb == "say_team";
        let label = format!(
            "\u{2}{}{}: ",
            if to_team { "(TEAM) " } else { "" },
            self.ent.netname()
        );
        let words = messages::clipped(words, LONGEST_CHAT.saturating_sub(label.len()));
        let line = format!("{label}{words}\n");
        let others = Self::all()
            .filter(|other| other.ent != self.ent && (!to_team || teams::are_allies(self, other)));
        for listener in others.chain([self.clone()]) {
            messages::chat(To::One(listener.ent), self.ent, &line);
        }
        engine::print(&line);
        self.log(&format!("{verb} \"{words}\""));
    }
}
