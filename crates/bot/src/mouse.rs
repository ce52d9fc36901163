//! The mouse: a hand with momentum. Nothing else turns a bot's view.

use glam::Vec2;
use racc_base::geometry::{View, wrap_degrees};
use racc_mind::profile::SkillLimits;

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
    /// The degrees by which a shot has pitched the picture down, while the aim stays where it was.
    kick: f32,
    /// How far the view turns for a move of the hand, beside the usual.
    sensitivity: f32,
    skill_limits: SkillLimits,
}

impl Mouse {
    pub fn new(skill_limits: SkillLimits) -> Mouse {
        Mouse {
            view: View::default(),
            speed: Vec2::ZERO,
            reaction: skill_limits.hand_speed,
            kick: 0.0,
            sensitivity: 1.0,
            skill_limits,
        }
    }

    pub fn set_skill_limits(&mut self, skill_limits: SkillLimits) {
        self.skill_limits = skill_limits;
    }

    pub(crate) fn set_sensitivity(&mut self, sensitivity: f32) {
        self.sensitivity = sensitivity;
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub(crate) fn reaction(&self) -> f32 {
        self.reaction
    }

    /// A hand is at its quickest when its owner has warmed up and is sure of himself. Both are from 0 to 1.
    pub(crate) fn set_form(&mut self, experience: f32, confidence: f32) {
        self.reaction =
            self.skill_limits.hand_speed * (0.75 + 0.1 * experience + 0.15 * confidence);
    }

    /// A client shows recoil by pitching the picture. The hand then chases a target that seems to have
    /// moved, and that is what spoils the next shot.
    pub fn recoil(&mut self, degrees: f32) {
        self.kick = degrees;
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
        (self.speed, self.kick) = (Vec2::ZERO, 0.0);
    }

    pub fn turn_toward(&mut self, ideal: View, seconds: f32) -> View {
        let steps = f32::from((seconds / STEP + 0.5) as u16).max(1.0);
        let time = TEMPO * seconds / steps;
        let kept = (self.reaction / 2.0).powf(time);
        let fastest = self.sensitivity * self.skill_limits.fastest_turn / TEMPO;
        for _ in 0..steps as u32 {
            let misled = self.kick * (1.0 - self.skill_limits.recoil_control);
            // As the client lets it fade.
            self.kick -= self.kick.signum()
                * ((10.0 + self.kick.abs() / 2.0) * seconds / steps).min(self.kick.abs());
            let error = Vec2::new(
                wrap_degrees(ideal.yaw - self.view.yaw),
                ideal.pitch - self.view.pitch - misled,
            );
            self.speed = (self.speed * kept + error * self.reaction * (1.0 - kept))
                .clamp_length_max(fastest);
            let crossed = Vec2::new(self.speed.y, self.speed.x).abs() * self.speed.signum();
            let turn = (self.speed + crossed * self.skill_limits.hand_leak)
                .clamp_length_max(fastest)
                * time;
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
    use racc_mind::profile::{Skill, SkillLevels};

    use super::*;

    fn mouse() -> Mouse {
        Mouse::new(SkillLevels::default().skill_limits(Skill::Normal))
    }

    fn yaw_after(seconds: f32, commands: u32) -> f32 {
        let mut mouse = mouse();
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
    fn the_best_hand_that_an_admin_can_ask_for_does_not_snap() {
        let best = "version = 1\n[expert]\nhand_speed = 0.65\nfastest_turn = 900\nhand_leak = 0.3";
        let mut mouse = Mouse::new(
            SkillLevels::default()
                .amended(best)
                .unwrap()
                .skill_limits(Skill::Expert),
        );
        assert!(
            mouse
                .turn_toward(
                    View {
                        pitch: 0.0,
                        yaw: 90.0
                    },
                    0.15
                )
                .yaw
                < 88.0
        );
    }

    #[test]
    fn under_a_zoom_the_same_hand_turns_more_slowly() {
        let [plain, zoomed] = [1.0, 0.25].map(|sensitivity| {
            let mut mouse = mouse();
            mouse.set_sensitivity(sensitivity);
            mouse
                .turn_toward(
                    View {
                        pitch: 0.0,
                        yaw: 170.0,
                    },
                    0.2,
                )
                .yaw
        });
        assert!(zoomed > 0.0 && zoomed < plain / 2.0, "{plain} {zoomed}");
    }

    #[test]
    fn a_turn_is_the_same_at_any_command_rate() {
        assert!((yaw_after(0.15, 3) - yaw_after(0.15, 15)).abs() < 0.5);
    }

    #[test]
    fn the_view_turns_the_short_way_round() {
        let mut mouse = mouse();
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
