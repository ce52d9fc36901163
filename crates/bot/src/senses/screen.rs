//! The screen that a player sees the world on: how wide its picture is, and what dims it.

use glam::Vec3;
use racc_base::geometry::View;
use racc_games::Hud;

/// `FFADE_` flags. Without `OUT`, the screen starts covered and clears.
const OUT: u16 = 1;
const TINTS: u16 = 2;
const STAYS: u16 = 4;

#[derive(Default)]
pub struct Screen {
    /// In degrees; 0 is the default.
    field_of_view: u8,
    fade: Option<Fade>,
}

struct Fade {
    since: f64,
    duration: f32,
    hold: f32,
    flags: u16,
    opacity: f32,
}

impl Screen {
    pub fn read(&mut self, hud: &Hud, now: f64) {
        match *hud {
            Hud::FieldOfView(degrees) => self.field_of_view = degrees,
            Hud::Fade {
                duration,
                hold,
                flags,
                alpha,
            } => {
                let opacity = f32::from(alpha) / 255.0 * if flags & TINTS == 0 { 1.0 } else { 0.5 };
                self.fade = Some(Fade {
                    since: now,
                    duration,
                    hold,
                    flags,
                    opacity,
                });
            }
            _ => {}
        }
    }

    /// How much of the picture is covered, from 0 to 1.
    fn cover(&self, now: f64) -> f32 {
        self.fade.as_ref().map_or(0.0, |fade| {
            let (age, duration) = ((now - fade.since) as f32, fade.duration.max(0.001));
            let share = match (fade.flags & OUT != 0, fade.flags & STAYS != 0) {
                (true, false) if age > duration + fade.hold => 0.0,
                (true, _) => age / duration,
                (false, true) => 1.0,
                (false, false) => 1.0 - (age - fade.hold) / duration,
            };
            fade.opacity * share.clamp(0.0, 1.0)
        })
    }

    pub fn picture(&self, view: View, now: f64) -> FieldOfView {
        let zoom = match self.field_of_view {
            0 | 90.. => 1.0,
            degrees => 1.0 / (f32::from(degrees) / 2.0).to_radians().tan(),
        };
        let (forward, left) = (view.forward(), view.level().perp().extend(0.0));
        FieldOfView {
            forward,
            left,
            up: forward.cross(left),
            zoom,
            cover: self.cover(now),
        }
    }
}

/// The screen at one look.
pub struct FieldOfView {
    forward: Vec3,
    left: Vec3,
    up: Vec3,
    /// How many times larger things look than usual.
    pub zoom: f32,
    pub cover: f32,
}

impl FieldOfView {
    /// The tangents of half the view on a 16:9 screen, which is 106° by 74°.
    const HALF_WIDTH: f32 = 4.0 / 3.0;
    const HALF_HEIGHT: f32 = 0.75;

    pub(crate) fn is_blind(&self) -> bool {
        self.cover > 0.85
    }

    /// Whether no part of a player whose centre is there can be ahead.
    pub(crate) fn is_behind(&self, offset: Vec3) -> bool {
        offset.dot(self.forward) < -48.0
    }

    /// How far out a direction is, from 0 at the crosshair to 1 at the edge. `None` off the screen.
    pub(crate) fn eccentricity(&self, offset: Vec3) -> Option<f32> {
        let ahead = offset.dot(self.forward) / self.zoom;
        let out = (offset.dot(self.left).abs() / FieldOfView::HALF_WIDTH)
            .max(offset.dot(self.up).abs() / FieldOfView::HALF_HEIGHT);
        (out < ahead).then(|| out / ahead)
    }

    /// Whether a direction is within the picture's width of the crosshair. Things that stay put are
    /// taken in this way, as a player takes in the floor with a dip of the eyes.
    pub fn spans(&self, offset: Vec3) -> bool {
        let (ahead, tangent) = (
            offset.dot(self.forward),
            FieldOfView::HALF_WIDTH / self.zoom,
        );
        ahead > 0.0 && ahead * ahead * (1.0 + tangent * tangent) > offset.length_squared()
    }
}
