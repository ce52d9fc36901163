//! `racc draw`: beams that show the mesh and a bot's path to one viewer.
//!
//! They go out one at a time on the unreliable channel, where an engine drops what does not fit,
//! and not the player.

use glam::Vec3;
use racc_admin::Refusal;
use racc_atlas::debug_lines;
use racc_atlas::debug_lines::DebugLine;
use racc_games::Slot;

use crate::engine::Engine;
use crate::level::Level;

/// A beam takes 25 bytes, so this is 1,250 bytes a second: half of the slowest `rate`.
const SECONDS_A_BEAM: f64 = 0.02;
/// Clients have room for about 128 beams, and the game needs some.
const MOST_BEAMS: usize = 90;
const MOST_OF_PATH: usize = 20;
/// Each beam is sent again just before it fades.
const ROUND: f64 = MOST_BEAMS as f64 * SECONDS_A_BEAM;
const BEAM_SECONDS: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DrawRequest {
    Off,
    Mesh,
    /// That of the bot in this slot.
    Path(Slot),
}

struct Drawing {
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
pub struct DebugDraw(Vec<Drawing>);

impl DebugDraw {
    /// Returns the reply. The mesh and a path add to each other.
    pub fn ask(
        &mut self,
        engine: &dyn Engine,
        viewer: Slot,
        request: DrawRequest,
    ) -> Result<&'static str, Refusal> {
        let user_id = |slot| engine.confirm(slot).map_or(-1, |it| it.user_id);
        let old = self
            .0
            .extract_if(.., |drawing| drawing.viewer == viewer)
            .last();
        let bot = match request {
            DrawRequest::Off => return Ok("nothing is drawn"),
            DrawRequest::Mesh => None,
            DrawRequest::Path(slot) => Some((slot, user_id(slot))),
        };
        if engine.inbox().atlas.sprite.is_none() {
            return Err(Refusal(
                "there is no sprite to draw with until RACC has seen a map load".into(),
            ));
        }
        let old = old.filter(|old| old.user_id == user_id(viewer));
        self.0.push(Drawing {
            viewer,
            user_id: user_id(viewer),
            shows_mesh: bot.is_none() || old.as_ref().is_some_and(|old| old.shows_mesh),
            bot: bot.or(old.as_ref().and_then(|old| old.bot)),
            lines: Vec::new(),
            next_round: 0.0,
            next_beam: old.map_or(0.0, |old| old.next_beam),
        });
        Ok("drawing until `racc draw off`, or the end of the map")
    }

    pub fn frame(&mut self, engine: &dyn Engine, level: &mut Level, now: f64) {
        self.0.retain_mut(|drawing| {
            if now < drawing.next_beam {
                return true;
            }
            let is_there = engine.human_id(drawing.viewer) == Some(drawing.user_id);
            if is_there {
                drawing.send_due(engine, level, now);
            }
            is_there
        });
    }
}

impl Drawing {
    fn send_due(&mut self, engine: &dyn Engine, level: &mut Level, now: f64) {
        if now >= self.next_round {
            self.next_round = now + ROUND;
            self.list_lines(engine, level);
        }
        // A slow frame is made up for, by a few beams at most.
        self.next_beam = self.next_beam.max(now - 2.0 * SECONDS_A_BEAM);
        while self.next_beam <= now {
            self.next_beam += SECONDS_A_BEAM;
            let sprite = engine.inbox().atlas.sprite;
            if let Some((line, sprite)) = self.lines.pop().zip(sprite) {
                engine.draw_beam(self.viewer, &line, sprite, BEAM_SECONDS);
            }
        }
    }

    fn list_lines(&mut self, engine: &dyn Engine, level: &mut Level) {
        self.lines.clear();
        let Some(mesh) = level.mesh().cloned() else {
            return;
        };
        let feet = |slot| engine.player(slot).map_or(Vec3::ZERO, |it| it.feet);
        let here = feet(self.viewer);
        if let Some((slot, user_id)) = self.bot
            && engine.bot_id(slot) == Some(user_id)
            && let Some((_, bot)) = level.bots().find(|bot| bot.0 == slot)
        {
            let mut points = bot.path(Some(&mesh));
            points.insert(0, feet(slot));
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
