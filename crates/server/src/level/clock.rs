//! When a bot's next command is due, and how long it lasts. Its commands add up to the server's
//! time to the millisecond, or the bot would move in slow motion or be taken for a cheat.

use racc_games::Slot;
use racc_nav::motion::STRAFING_COMMAND;

/// Each command costs the server a move, so a bot sends just over 30 a second.
const PERIOD: f64 = 1.0 / 30.05;
/// Time lost in a longer hitch is not made up.
const LONGEST_COMMAND: f64 = 0.25;

/// Engines count what a new client sends before their first check on him as a lead on the clock,
/// and freeze him if it is over half a second. That check comes within a second.
const SETTLING: f64 = 0.6;

pub struct Clock {
    /// The time that the commands so far reach to.
    paid_until: Option<f64>,
    /// Bots start out of step, so that they do not all think in one frame.
    head_start: f64,
    /// When the next command is due. It keeps its rhythm however late a command is, or hitches and
    /// uneven frames would bring the bots into step.
    beat: Option<f64>,
}

impl Clock {
    pub fn new(slot: Slot) -> Clock {
        Clock {
            paid_until: None,
            head_start: SETTLING + (f64::from(slot.0) * 0.618).fract() * PERIOD,
            beat: None,
        }
    }

    /// The milliseconds of the command that is due, if one is. A bot that `is_strafing` gains speed
    /// with each command, as a player does with each frame, and sends more.
    pub fn due(&mut self, now: f64, frame_seconds: f64, is_strafing: bool) -> Option<u8> {
        let paid_until = self.paid_until.get_or_insert(now + self.head_start);
        *paid_until = paid_until.clamp(now - LONGEST_COMMAND, now + self.head_start);
        let owed = now - *paid_until;
        // The engine's clock is a float, which makes 30 ms come out as 29.99.
        let mut msec = (owed * 1000.0 + 0.25) as u8;
        // The engine halves a long command, and loses the odd millisecond.
        while msec > 50 && !msec.is_multiple_of(2 << ((msec - 1) / 50).ilog2()) {
            msec -= 1;
        }
        let beat = self.beat.get_or_insert(*paid_until + PERIOD);
        // The frame that is nearest to the beat takes it.
        let late = now + frame_seconds.min(PERIOD) / 2.0 - *beat;
        if late < -2.0 * PERIOD - self.head_start {
            // The engine's clock has been put back.
            *beat = *paid_until + PERIOD;
        }
        let is_early = is_strafing && owed + frame_seconds / 2.0 >= f64::from(STRAFING_COMMAND);
        ((late >= 0.0 || is_early) && msec > 0).then(|| {
            if late >= 0.0 {
                *beat += (f64::from((late / PERIOD) as u32) + 1.0) * PERIOD;
            }
            *paid_until += f64::from(msec) / 1000.0;
            msec
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::level::fine_time::FineTime;

    /// Over the last 3,000 of these frames, on a float clock that begins at `start`: the most commands
    /// that 31 bots send in one frame, and each bot's commands in a second.
    fn load(start: f64, frames: impl Iterator<Item = f64>) -> (usize, f64) {
        let mut clocks = Vec::from_iter((1..=31).map(Slot).map(Clock::new));
        let (mut exact, mut now, mut fine) = (start, start, FineTime::default());
        let log = Vec::from_iter(frames.map(|frame| {
            exact += frame;
            let before = std::mem::replace(&mut now, fine.advance((exact as f32).into(), frame));
            let commands = clocks
                .iter_mut()
                .filter_map(|it| it.due(now, now - before, false));
            (commands.count(), frame)
        }));
        let (counts, frames): (Vec<_>, Vec<_>) = log.into_iter().rev().take(3000).unzip();
        let rate = counts.iter().sum::<usize>() as f64 / 31.0 / frames.iter().sum::<f64>();
        (counts.into_iter().max().unwrap(), rate)
    }

    #[test]
    fn bots_stay_out_of_step_after_a_hitch_in_uneven_frames_and_on_a_coarse_clock() {
        let even = |count| std::iter::repeat_n(0.01, count);
        let hitched = |hitch| even(100).chain([hitch]).chain(even(3010));
        let mut random = Pcg32::seed_from_u64(1);
        let uneven = (0..30_000).map(|_| random.random_range(0.008..0.012));
        // The last figure is the most that the longest frame can be expected to get.
        for ((busiest, rate), most) in [
            (load(1.0, even(3100)), 11),
            (load(1.0, hitched(0.02)), 11),
            (load(1.0, hitched(0.4)), 11),
            (load(1.0, uneven), 21),
            (load(259_200.0, even(10_000)), 11),
        ] {
            assert!(
                busiest <= most && (30.0..30.5).contains(&rate),
                "{busiest} at once, {rate} a second"
            );
        }
    }

    #[test]
    fn commands_keep_time_at_any_frame_rate() {
        for rate in [13_u32, 20, 60, 100, 512, 2000] {
            let (mut clock, frame) = (Clock::new(Slot(3)), 1.0 / f64::from(rate));
            let commands: Vec<u8> = (0..=10 * rate)
                .map(|index| f64::from(index) * frame + if index > 0 { SETTLING } else { 0.0 })
                .filter_map(|now| clock.due(now, frame, false))
                .collect();
            let total: u32 = commands.iter().copied().map(u32::from).sum();
            assert!(
                (9920..=10_000).contains(&total),
                "{total} ms at {rate} frames a second"
            );
            assert!(
                commands.len() as u32 >= 10 * rate.min(30) - 2,
                "{} commands at {rate}",
                commands.len()
            );
            assert!(
                commands
                    .iter()
                    .all(|&msec| msec <= 50 || msec.is_multiple_of(2))
            );
        }
    }
}
