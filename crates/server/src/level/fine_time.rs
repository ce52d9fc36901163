//! The engine's time, without the coarseness that it gains on a long map.
//!
//! Engines show their time as a 32-bit float, which moves in steps of 8 ms after 18 hours and of 16 ms
//! after 36. Frames would then seem long and short by turns, and the long ones would get most of the
//! bots' work. A frame's length stays exact, so the lengths are added up, within what the float allows.

#[derive(Default)]
pub struct FineTime(f64);

impl FineTime {
    /// Call it once in each frame.
    pub fn advance(&mut self, shown: f64, frame_seconds: f64) -> f64 {
        let slack = (f64::from((shown as f32).next_up()) - shown) / 2.0;
        // Not `clamp`: a length that is no number gives way to the shown time.
        self.0 = (self.0 + frame_seconds.max(0.0))
            .max(shown - slack)
            .min(shown + slack);
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THREE_DAYS: f64 = 259_200.0;

    fn shown(exact: f64) -> f64 {
        (exact as f32).into()
    }

    #[test]
    fn after_three_days_even_frames_are_even() {
        let mut fine = FineTime::default();
        let exact = (0..2000).map(|frame| THREE_DAYS + 0.01 * f64::from(frame));
        let times = Vec::from_iter(exact.map(|it| fine.advance(shown(it), 0.01_f32.into())));
        for pair in times[100..].windows(2) {
            assert!((pair[1] - pair[0] - 0.01).abs() < 1e-3, "{pair:?}");
        }
    }

    #[test]
    fn it_keeps_to_the_engines_time_whatever_the_lengths_are() {
        let mut fine = FineTime::default();
        for length in [0.0, 0.25, -1.0, f64::NAN, f64::INFINITY] {
            for exact in [THREE_DAYS, THREE_DAYS, 1.0, 1.01] {
                let off = (fine.advance(shown(exact), length) - exact).abs();
                assert!(off < 1e-7 * exact, "{off} at {exact}, by {length}");
            }
        }
    }
}
