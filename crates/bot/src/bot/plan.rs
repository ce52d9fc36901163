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

impl Bot {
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
        let whole = |at: Vec3| at.to_array().map(|axis| axis.round() as i32);
        let path = self.path(mesh).into_iter().take(MOST_CORNERS);
        let (goal, to) = match (self.died_at, self.locomotion.intent) {
            (Some(_), _) => ("waiting", None),
            (None, intent) => (
                self.outside.goal().unwrap_or(self.mind.goal()),
                match intent {
                    MoveIntent::Go(to, _) => Some(whole(to)),
                    _ => None,
                },
            ),
        };
        BotPlan {
            slot: slot.0,
            goal,
            to,
            path: path.map(whole).collect(),
        }
    }
}
