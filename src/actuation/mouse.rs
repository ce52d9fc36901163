//! The mouse: a hand with momentum. Nothing else turns a bot's view.

use glam::Vec2;

use crate::navigation::{View, wrap_degrees};

/// The filter is run in steps of this length, so that it is the same at every frame rate.
const STEP: f32 = 0.01;
/// The filter counts time in twentieths of a second.
const TEMPO: f32 = 20.0;
/// `cl_pitchup` and `cl_pitchdown`.
const STEEPEST: f32 = 89.0;

#[derive(Clone, Debug)]
pub struct Mouse {
    view: View,
    /// Of the cursor, in yaw and pitch.
    speed: Vec2,
    /// From 0 to 1.
    reaction: f32,
    /// The share of each axis's movement that leaks into the other.
    leak: f32,
}

impl Mouse {
    pub fn new(reaction: f32, leak: f32) -> Mouse {
        Mouse {
            view: View::default(),
            speed: Vec2::ZERO,
            reaction,
            leak,
        }
    }

    pub fn view(&self) -> View {
        self.view
    }

    /// How far behind a steadily moving target the view stays, in seconds.
    pub fn lag(&self) -> f32 {
        1.0 / (TEMPO * self.reaction)
    }

    /// The game has turned the player.
    pub fn adopt(&mut self, view: View) {
        self.view = View {
            pitch: wrap_degrees(view.pitch).clamp(-STEEPEST, STEEPEST),
            yaw: wrap_degrees(view.yaw),
        };
        self.speed = Vec2::ZERO;
    }

    pub fn turn_toward(&mut self, ideal: View, seconds: f32) -> View {
        let steps = (seconds / STEP).round().max(1.0);
        let time = TEMPO * seconds / steps;
        let kept = (self.reaction / 2.0).powf(time);
        for _ in 0..steps as u32 {
            let error = Vec2::new(
                wrap_degrees(ideal.yaw - self.view.yaw),
                ideal.pitch - self.view.pitch,
            );
            self.speed = self.speed * kept + error * self.reaction * (1.0 - kept);
            let crossed = Vec2::new(self.speed.y, self.speed.x).abs() * self.speed.signum();
            let turn = (self.speed + crossed * self.leak) * time;
            self.view = View {
                yaw: wrap_degrees(self.view.yaw + turn.x),
                pitch: (self.view.pitch + turn.y).clamp(-STEEPEST, STEEPEST),
            };
        }
        self.view
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn yaw_after(seconds: f32, commands: u32) -> f32 {
        let mut mouse = Mouse::new(0.5, 0.05);
        let turns = (0..commands).map(|_| {
            mouse.turn_toward(
                View {
                    pitch: 0.0,
                    yaw: 90.0,
                },
                seconds / commands as f32,
            )
        });
        turns.last().unwrap().yaw
    }

    #[test]
    fn a_turn_takes_time_and_then_settles() {
        assert!(yaw_after(0.03, 1) < 30.0);
        assert!((yaw_after(0.9, 30) - 90.0).abs() < 0.5);
    }

    #[test]
    fn a_turn_is_the_same_at_any_command_rate() {
        assert!((yaw_after(0.15, 3) - yaw_after(0.15, 15)).abs() < 0.5);
    }

    #[test]
    fn the_view_turns_the_short_way_round() {
        let mut mouse = Mouse::new(0.5, 0.0);
        mouse.adopt(View {
            pitch: 0.0,
            yaw: 170.0,
        });
        assert!(
            mouse
                .turn_toward(
                    View {
                        pitch: 0.0,
                        yaw: -170.0
                    },
                    0.03
                )
                .yaw
                > 170.0
        );
    }
}
