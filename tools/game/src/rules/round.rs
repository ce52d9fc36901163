//! The end of a map: its limits, the intermission, and the change to the next.

use super::{map_cycle, teams};
use crate::border::Global;
use crate::border::message::{self, To};
use crate::player::Player;
use crate::prelude::*;
use crate::settings;

/// How long an intermission lasts if nobody presses anything.
const LONGEST_INTERMISSION: f32 = 120.0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Playing,
    Intermission { since: f32, impatient: bool },
    Leaving,
}

static STAGE: Global<Cell<Stage>> = Global::new(Cell::new(Stage::Playing));

pub(super) fn start_map() {
    STAGE.set(Stage::Playing);
}

pub fn is_over() -> bool {
    STAGE.get() != Stage::Playing
}

pub fn end() {
    if !is_over() {
        STAGE.set(Stage::Intermission {
            since: time(),
            impatient: false,
        });
        message::send(To::All, SVC_INTERMISSION, &[]);
    }
}

/// In the intermission, a fresh press asks for the next map.
pub fn note_presses(buttons: i32) {
    if let Stage::Intermission { since, .. } = STAGE.get()
        && buttons & (IN_ATTACK | IN_ATTACK2 | IN_JUMP | IN_DUCK | IN_USE) != 0
    {
        STAGE.set(Stage::Intermission {
            since,
            impatient: true,
        });
    }
}

pub(super) fn referee() {
    match STAGE.get() {
        Stage::Playing if has_reached_a_limit() => end(),
        Stage::Intermission { since, impatient } => {
            let wait = if impatient {
                settings::CHAT_TIME
                    .number()
                    .clamp(1.0, LONGEST_INTERMISSION)
            } else {
                LONGEST_INTERMISSION
            };
            if time() >= since + wait {
                STAGE.set(Stage::Leaving);
                engine::change_level(&map_cycle::next_map());
            }
        }
        Stage::Playing | Stage::Leaving => {}
    }
}

fn has_reached_a_limit() -> bool {
    let (minutes, frags) = (settings::TIME_LIMIT.number(), settings::FRAG_LIMIT.number());
    let side_score = |player: &Player| -> f32 {
        Player::all()
            .filter(|other| other.ent == player.ent || teams::are_allies(player, other))
            .map(|member| member.ent.frags())
            .sum()
    };
    (minutes != 0.0 && time() >= minutes * 60.0)
        || (frags != 0.0 && Player::all().any(|player| side_score(&player) >= frags))
}
