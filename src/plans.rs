//! What bots are up to: `racc plans` for programs, and `racc why` for people.

#![forbid(unsafe_code)]

use racc_admin::{CommandOutcome, Reply};

use crate::console::LiveCommand;

pub fn list(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    words.is_empty().then(|| {
        let plans = live.play.level.plans();
        let lines: Vec<_> = plans.flat_map(|it| serde_json::to_string(&it)).collect();
        Ok(Reply::Say(lines.join("\n")))
    })
}

pub fn why(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let &[name] = words else { return None };
    Some(
        live.bot(name)
            .map(|slot| Reply::Say(live.play.level.why(slot).unwrap_or_default())),
    )
}
