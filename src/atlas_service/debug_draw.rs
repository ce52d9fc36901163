//! `racc draw`: beams that show the mesh and a bot's path to one viewer.
//!
//! They go out one at a time on the unreliable channel, where an engine drops what does not fit,
//! and not the player.

use std::ptr;

use racc_admin::{CommandOutcome, Refusal, Reply};
use racc_atlas::debug_lines;
use racc_atlas::debug_lines::DebugLine;
use racc_ffi::{MSG_ONE_UNRELIABLE, SVC_TEMPENTITY, TE_BEAMPOINTS};
use racc_games::Slot;
use racc_server::level::Level;

use super::{entities, events};
use crate::console::LiveCommand;
use crate::edict::Edict;
use crate::slots;

/// A beam takes 25 bytes, so this is 1,250 bytes a second: half of the slowest `rate`.
const SECONDS_A_BEAM: f64 = 0.02;
/// Clients have room for about 128 beams, and the game needs some.
const MOST_BEAMS: usize = 90;
const MOST_OF_PATH: usize = 20;
/// Each beam is sent again just before it fades.
const ROUND: f64 = MOST_BEAMS as f64 * SECONDS_A_BEAM;
const LIFE_TENTHS: i32 = 20;

struct Easel {
    viewer: Slot,
    user_id: i32,
    shows_mesh: bool,
    /// With its user id.
    bot: Option<(Slot, i32)>,
    /// What is left of this round, with the next last.
    lines: Vec<DebugLine>,
    next_round: f64,
    next_beam: f64,
}

#[derive(Default)]
pub struct DebugDraw(Vec<Easel>);

pub fn draw(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let lower = words.first()?.to_lowercase();
    let (is_off, bot) = match (lower.as_str(), &words[1..]) {
        ("off", []) => (true, None),
        ("mesh", []) => (false, None),
        ("path", [name]) => (false, Some(*name)),
        _ => return None,
    };
    Some(arrange(live, is_off, bot).map(|reply| Reply::Say(reply.into())))
}

fn arrange(
    live: &mut LiveCommand,
    is_off: bool,
    bot: Option<&str>,
) -> Result<&'static str, Refusal> {
    let viewer = live.player()?;
    let bot = bot.map(|name| live.bot(name)).transpose()?;
    let user_id = |slot| Edict::player(slot).and_then(Edict::user_id).unwrap_or(-1);
    let drawings = &mut live.play.atlas_service.drawings.0;
    let old = drawings
        .extract_if(.., |drawing| drawing.viewer == viewer)
        .last();
    if is_off {
        return Ok("nothing is drawn");
    } else if events::sprite().is_none() {
        return Err(Refusal(
            "there is no sprite to draw with until RACC has seen a map load".into(),
        ));
    }
    let old = old.filter(|old| old.user_id == user_id(viewer));
    drawings.push(Easel {
        viewer,
        user_id: user_id(viewer),
        shows_mesh: bot.is_none() || old.as_ref().is_some_and(|old| old.shows_mesh),
        bot: bot
            .map(|slot| (slot, user_id(slot)))
            .or(old.as_ref().and_then(|old| old.bot)),
        lines: Vec::new(),
        next_round: 0.0,
        next_beam: old.map_or(0.0, |old| old.next_beam),
    });
    Ok("drawing until `racc draw off`, or the end of the map")
}

impl DebugDraw {
    /// Not from inside a hook, where a message may be open.
    pub fn paint(&mut self, level: &mut Level, now: f64) {
        self.0.retain_mut(|drawing| {
            if now < drawing.next_beam {
                return true;
            }
            let viewer =
                slots::human(drawing.viewer).filter(|it| it.user_id() == Some(drawing.user_id));
            viewer
                .inspect(|&viewer| drawing.paint(viewer, level, now))
                .is_some()
        });
    }
}

impl Easel {
    fn paint(&mut self, viewer: Edict, level: &mut Level, now: f64) {
        if now >= self.next_round {
            self.next_round = now + ROUND;
            self.compose(viewer, level);
        }
        // A slow frame is made up for, by a few beams at most.
        self.next_beam = self.next_beam.max(now - 2.0 * SECONDS_A_BEAM);
        while self.next_beam <= now {
            self.next_beam += SECONDS_A_BEAM;
            if let Some((line, sprite)) = self.lines.pop().zip(events::sprite()) {
                send(viewer, &line, sprite);
            }
        }
    }

    fn compose(&mut self, viewer: Edict, level: &mut Level) {
        self.lines.clear();
        let Some(mesh) = level.survey().map(|survey| survey.0.clone()) else {
            return;
        };
        let here = entities::feet(viewer);
        if let Some((slot, user_id)) = self.bot
            && let Some(body) = slots::our_bot(slot).filter(|it| it.user_id() == Some(user_id))
            && let Some((_, bot)) = level.bots().find(|seat| seat.0 == slot)
        {
            let mut points = bot.path(Some(&mesh));
            points.insert(0, entities::feet(body));
            debug_lines::path(&points, &mut self.lines);
            debug_lines::keep_nearest(
                &mut self.lines,
                0,
                here,
                if self.shows_mesh {
                    MOST_OF_PATH
                } else {
                    MOST_BEAMS
                },
            );
        }
        if self.shows_mesh {
            let first = self.lines.len();
            debug_lines::mesh(&mesh, here, &mut self.lines);
            debug_lines::keep_nearest(&mut self.lines, first, here, MOST_BEAMS);
        }
        self.lines.reverse();
    }
}

fn send(viewer: Edict, line: &DebugLine, sprite: i32) {
    const WIDTH_TENTHS: i32 = 8;
    const BRIGHTNESS: i32 = 220;
    let [red, green, blue] = line.colour.map(i32::from);
    // SAFETY: a human's edict, and the fields of the engine's own message.
    unsafe {
        engine!(pfnMessageBegin(
            MSG_ONE_UNRELIABLE,
            SVC_TEMPENTITY,
            ptr::null(),
            viewer.raw()
        ));
        engine!(pfnWriteByte(TE_BEAMPOINTS));
        for coordinate in line.ends.into_iter().flat_map(|end| end.to_array()) {
            engine!(pfnWriteCoord(coordinate));
        }
        engine!(pfnWriteShort(sprite));
        // The zeros are the first frame, the frame rate, the noise and the scrolling.
        for byte in [
            0,
            0,
            LIFE_TENTHS,
            WIDTH_TENTHS,
            0,
            red,
            green,
            blue,
            BRIGHTNESS,
            0,
        ] {
            engine!(pfnWriteByte(byte));
        }
        engine!(pfnMessageEnd());
    }
}
