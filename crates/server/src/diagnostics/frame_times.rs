//! How much of the server's time our own code takes, for `racc status`. No bot's play depends on it.
//!
//! The clock is the wall's, so time for which the system holds the server up counts as ours.

use std::fmt;
use std::time::{Duration, Instant};

/// No frame should spend longer in our code.
const LONG: Duration = Duration::from_millis(2);

/// Times one frame.
pub struct Stopwatch {
    started: Instant,
    excluded: Duration,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch {
            started: Instant::now(),
            excluded: Duration::ZERO,
        }
    }

    /// For what the engine and the game do for a bot as they would for any player.
    pub fn exclude<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let started = Instant::now();
        let result = work();
        self.excluded += started.elapsed();
        result
    }
}

/// Adds up the frames of one map.
#[derive(Default)]
pub(crate) struct FrameTimes {
    /// The engine's time at the frame that opened the map, which is part of its load, and at the last.
    span: Option<(f64, f64)>,
    frames: u64,
    long_frames: u64,
    own: Duration,
    longest: Duration,
    excluded: Duration,
}

impl FrameTimes {
    pub fn record(&mut self, watch: &Stopwatch, now: f64) {
        self.add(watch.started.elapsed(), watch.excluded, now);
    }

    fn add(&mut self, whole: Duration, excluded: Duration, now: f64) {
        let Some((_, last)) = &mut self.span else {
            self.span = Some((now, now));
            return;
        };
        let own = whole.saturating_sub(excluded);
        *last = now;
        self.frames += 1;
        self.long_frames += u64::from(own > LONG);
        self.own += own;
        self.longest = self.longest.max(own);
        self.excluded += excluded;
    }
}

impl fmt::Display for FrameTimes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.span.map_or(0.0, |(first, last)| last - first);
        if seconds <= 0.0 {
            return write!(out, "no frame has been timed yet");
        }
        let share = |time: Duration| 100.0 * time.as_secs_f64() / seconds;
        let millis = |time: Duration| 1e3 * time.as_secs_f64();
        write!(
            out,
            "our code has taken {:.3} ms in {} frames, {:.2}% of the time; moving the bots, {:.2}%\n\
             a frame spends {:.4} ms in it; the longest {:.3} ms, and {} over {} ms",
            millis(self.own),
            self.frames,
            share(self.own),
            share(self.excluded),
            millis(self.own) / self.frames as f64,
            millis(self.longest),
            self.long_frames,
            LONG.as_millis(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_load_and_the_games_own_work_are_left_out() {
        let mut times = FrameTimes::default();
        let millis = Duration::from_millis;
        times.add(millis(300), millis(0), 1.0);
        assert_eq!(times.to_string(), "no frame has been timed yet");
        times.add(millis(4), millis(3), 1.05);
        times.add(millis(5), millis(2), 1.1);
        assert_eq!(
            times.to_string(),
            "our code has taken 4.000 ms in 2 frames, 4.00% of the time; moving the bots, 5.00%\n\
             a frame spends 2.0000 ms in it; the longest 3.000 ms, and 1 over 2 ms"
        );
    }
}
