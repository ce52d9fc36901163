//! What a bot knows of its enemies, for `racc beliefs` and the replay. It fits in a line of the console.

use glam::Vec3;
use racc_games::Slot;
use racc_mind::memory::LeadSource;
use racc_nav::mesh::Mesh;
use serde::Serialize;

use super::plan::whole;
use crate::Bot;

#[derive(Serialize)]
pub struct BotBeliefs {
    slot: u8,
    /// For its top goal.
    reason: Option<String>,
    /// The slots of the enemies whom it has noticed and has in view.
    sees: Vec<u8>,
    /// Against the enemy whom it fears most. 1 is even.
    odds: Option<f32>,
    /// Where it takes unseen enemies to have been.
    leads: Vec<BelievedPlace>,
    /// Where it expects one to appear.
    expects: Option<[i32; 3]>,
}

#[derive(Serialize)]
struct BelievedPlace {
    by: LeadSource,
    at: [i32; 3],
    /// In seconds.
    age: f32,
}

impl Bot {
    pub fn beliefs(&self, slot: Slot, mesh: Option<&Mesh>, now: f64) -> BotBeliefs {
        let report = self.why(mesh, now);
        let seen = self.senses.percepts().players.iter();
        let seen: Vec<_> = seen
            .filter(|it| !it.friend && self.died_at.is_none())
            .collect();
        let is_in_view = |at: Vec3| seen.iter().any(|it| it.feet == at);
        let rounded = |number: f32| (100.0 * number).round() / 100.0;
        BotBeliefs {
            slot: slot.0,
            reason: report.goals.first().map(|top| top.reason.to_string()),
            sees: seen.iter().map(|it| it.who.0).collect(),
            odds: report.threat.map(|threat| rounded(threat.odds)),
            leads: (report.leads.iter().filter(|lead| !is_in_view(lead.at)))
                .map(|lead| BelievedPlace {
                    by: lead.source,
                    at: whole(lead.at),
                    age: rounded(lead.age),
                })
                .collect(),
            expects: report.expectation.map(|it| whole(it.at)),
        }
    }
}
