//! `racc plans`: each bot's goal and path, as a line of JSON.

#![forbid(unsafe_code)]

use super::console::Live;
use crate::admin::{Outcome, Reply};

pub fn list(live: &mut Live, words: &[&str]) -> Option<Outcome> {
    words.is_empty().then(|| {
        let plans = live.play.level.plans();
        let lines: Vec<_> = plans.flat_map(|it| serde_json::to_string(&it)).collect();
        Ok(Reply::Say(lines.join("\n")))
    })
}
