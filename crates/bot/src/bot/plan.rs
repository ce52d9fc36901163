//! What a bot is up to, for `racc plans` and the replay. Nothing is worked out until it is asked for.

use glam::Vec3;
use racc_games::Slot;
use racc_mind::arbiters::MoveIntent;
use racc_nav::mesh::Mesh;
use serde::Serialize;

use crate::Bot;

/// So many fit in a line of the console.
const MOST_CORNERS: usize = 30;

#[derive(Serialize)]
pub struct BotPlan {
    slot: u8,
    goal: &'static str,
    to: Option<[i32; 3]>,
    path: Vec<[i32; 3]>,
}

pub(super) fn whole(at: Vec3) -> [i32; 3] {
    at.to_array().map(|axis| axis.round() as i32)
}

impl Bot {
    /// What it is doing, in a word.
    pub fn goal(&self) -> &'static str {
        match self.died_at {
            Some(_) => "waiting",
            None => self.outside.goal().unwrap_or(self.mind.goal()),
        }
    }

    /// The corners of its way from here on.
    pub fn path(&self, mesh: Option<&Mesh>) -> Vec<Vec3> {
        match (
            &self.locomotion.legs,
            mesh,
            &self.memory.layout,
            self.died_at,
        ) {
            (Some(legs), Some(mesh), Some(layout), None) => {
                legs.path(self.senses.percepts().body.feet, mesh, layout)
            }
            _ => Vec::new(),
        }
    }

    pub fn plan(&self, slot: Slot, mesh: Option<&Mesh>) -> BotPlan {
        let path = self.path(mesh).into_iter().take(MOST_CORNERS);
        let to = match (self.died_at, self.locomotion.intent) {
            (None, MoveIntent::Go(to, _)) => Some(whole(to)),
            _ => None,
        };
        BotPlan {
            slot: slot.0,
            goal: self.goal(),
            to,
            path: path.map(whole).collect(),
        }
    }
}
