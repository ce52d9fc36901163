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

/// What speed a hand can gain in a twentieth of a second: a share of its best, and of what it has.
const ONSET: [f32; 2] = [1.3, 1.8];
/// A glance that is this many degrees off is near enough, and one whose mark has moved by the other is broken off.
const NEAR_ENOUGH: f32 = 4.0;
const OUTDATED: f32 = 50.0;
/// Between two strokes of a glance.
const PAUSE_SECONDS: f32 = 0.16;

/// How much the hand cares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// As quick and as exact as it can be.
    Aim,
    /// At leisure, so many times as briskly as usual, and it rests once it is near enough.
    Glance(f32),
}

/// A hand that only looks around does not follow its mark. It makes one movement at a time, a little
/// short as a rule, and the eyes then judge whether another is needed.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    to: View,
    /// In degrees for each twentieth of a second.
    fastest: f32,
    /// Until the next.
    seconds: f32,
}

#[derive(Clone, Debug)]
pub struct Mouse {
    view: View,
    /// Of the cursor, in yaw and pitch.
    speed: Vec2,
    /// `None` while it aims.
    stroke: Option<Stroke>,
    strokes: u16,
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
            stroke: None,
            strokes: 0,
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
        (self.speed, self.kick, self.stroke) = (Vec2::ZERO, 0.0, None);
    }

    fn next_stroke(&mut self, ideal: View, briskness: f32, seconds: f32) -> Stroke {
        let between = |from: View, to: View| {
            Vec2::new(wrap_degrees(to.yaw - from.yaw), to.pitch - from.pitch)
        };
        if let Some(stroke) = self
            .stroke
            .filter(|it| it.seconds > 0.0 && between(it.to, ideal).length() < OUTDATED)
        {
            return Stroke {
                seconds: stroke.seconds - seconds,
                ..stroke
            };
        }
        let error = between(self.view, ideal);
        if error.length() < NEAR_ENOUGH {
            return Stroke {
                to: self.view,
                fastest: 1.0,
                seconds: 0.0,
            };
        }
        // Evenly spread from 0 to 1, and no two in a row alike.
        self.strokes = self.strokes.wrapping_add(1);
        let [along, across] = [0.618, 0.414].map(|step| (f32::from(self.strokes) * step).fract());
        // The longer the way, the farther short a stroke falls.
        let least = (0.92 - error.length() / 400.0).clamp(0.6, 0.8);
        let way = error * (least + 0.25 * along) + error.perp() * 0.12 * (across - 0.5);
        // As in people, a longer movement is faster, but not in proportion.
        let fastest = 0.62 * briskness * way.length().powf(0.83);
        Stroke {
            to: View {
                yaw: self.view.yaw + way.x,
                pitch: (self.view.pitch + way.y).clamp(-STEEPEST, STEEPEST),
            },
            fastest,
            seconds: PAUSE_SECONDS + way.length() / (fastest * TEMPO),
        }
    }

    pub fn turn_toward(&mut self, ideal: View, effort: Effort, seconds: f32) -> View {
        let steps = f32::from((seconds / STEP + 0.5) as u16).max(1.0);
        let time = TEMPO * seconds / steps;
        let best = self.sensitivity * self.skill_limits.fastest_turn / TEMPO;
        self.stroke = match effort {
            Effort::Aim => None,
            Effort::Glance(briskness) => Some(self.next_stroke(ideal, briskness, seconds)),
        };
        let (ideal, fastest) = (self.stroke).map_or((ideal, best), |stroke| {
            (stroke.to, stroke.fastest.min(best))
        });
        // A stroke is planned whole, and so is not held back by the eyes.
        let (reaction, kept) = match self.stroke {
            Some(_) => (1.0, 0.01_f32),
            None => (self.reaction, self.reaction / 2.0),
        };
        let kept = kept.powf(time);
        for _ in 0..steps as u32 {
            let misled = self.kick * (1.0 - self.skill_limits.recoil_control);
            // As the client lets it fade.
            self.kick -= self.kick.signum()
                * ((10.0 + self.kick.abs() / 2.0) * seconds / steps).min(self.kick.abs());
            let error = Vec2::new(
                wrap_degrees(ideal.yaw - self.view.yaw),
                ideal.pitch - self.view.pitch - misled,
            );
            let urge = error * reaction;
            // An arm's speed has no hard ceiling, but it gains ever less toward its best.
            let urge = urge / (1.0 + urge.length_squared() / (fastest * fastest)).sqrt();
            // It also takes a moment to get going, which is what gives a flick the shape of a bell.
            let change = (urge - self.speed) * (1.0 - kept);
            let gains = change.dot(self.speed) >= 0.0;
            let most = time * (ONSET[0] * fastest + ONSET[1] * self.speed.length());
            self.speed += if gains {
                change.clamp_length_max(most)
            } else {
                change
            };
            if self.stroke.is_some() && urge.length().max(self.speed.length()) < 0.25 {
                self.speed = Vec2::ZERO;
            }
            let crossed = Vec2::new(self.speed.y, self.speed.x).abs() * self.speed.signum();
            let turn = (self.speed + crossed * self.skill_limits.hand_leak) * time;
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
                Effort::Aim,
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
        let best = "version = 1\n[expert]\nhand_speed = 0.65\nfastest_turn = 1200\nhand_leak = 0.3";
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
                    Effort::Aim,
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
                    Effort::Aim,
                    0.2,
                )
                .yaw
        });
        assert!(zoomed > 0.0 && zoomed < plain / 2.0, "{plain} {zoomed}");
    }

    /// The degrees turned in each hundredth of a second.
    fn speeds(yaw: f32, effort: Effort) -> Vec<f32> {
        let mut mouse = mouse();
        let turns = (0..150).map(|_| {
            -mouse.view().yaw
                + mouse
                    .turn_toward(View { pitch: 0.0, yaw }, effort, 0.01)
                    .yaw
        });
        turns.collect()
    }

    #[test]
    fn a_flick_rises_to_one_peak_and_has_no_flat_top() {
        let speeds = speeds(150.0, Effort::Aim);
        let peak = (0..speeds.len())
            .max_by(|&a, &b| speeds[a].total_cmp(&speeds[b]))
            .unwrap();
        assert!(peak >= 6 && speeds[0] < 0.3 * speeds[peak], "{speeds:?}");
        assert!(
            speeds[..=peak].is_sorted_by(|a, b| a < b)
                && speeds[peak..30].is_sorted_by(|a, b| a > b)
        );
    }

    #[test]
    fn a_glance_falls_short_is_corrected_and_then_rests() {
        let speeds = speeds(90.0, Effort::Glance(1.0));
        let peaks = speeds
            .windows(3)
            .filter(|it| it[1] > 0.3 && it[1] > it[0] && it[1] >= it[2]);
        assert!(peaks.count() >= 2, "{speeds:?}");
        assert!((speeds.iter().sum::<f32>() - 90.0).abs() < NEAR_ENOUGH + 1.0);
        assert!(speeds[120..].iter().all(|&speed| speed == 0.0));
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
                    Effort::Aim,
                    0.03
                )
                .yaw
                > 170.0
        );
    }
}
