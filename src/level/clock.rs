//! When a bot's next command is due, and how long it lasts. Its commands add up to the server's
//! time to the millisecond, or the bot would move in slow motion or be taken for a cheat.

use crate::sensing::Slot;

/// A command is sent if waiting for another frame would give fewer than 30 a second.
const LONGEST_WAIT: f64 = 0.0335;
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
}

impl Clock {
    pub fn new(slot: Slot) -> Clock {
        Clock {
            paid_until: None,
            head_start: SETTLING + f64::from(slot.0 % 3) * 0.01,
        }
    }

    /// The milliseconds of the command that is due, if one is.
    pub fn due(&mut self, now: f64, frame_seconds: f64) -> Option<u8> {
        let paid_until = self.paid_until.get_or_insert(now + self.head_start);
        *paid_until = paid_until.clamp(now - LONGEST_COMMAND, now + self.head_start);
        let owed = now - *paid_until;
        // The engine's clock is a float, which makes 30 ms come out as 29.99.
        let mut msec = (owed * 1000.0 + 0.25) as u8;
        // The engine halves a long command, and loses the odd millisecond.
        while msec > 50 && !msec.is_multiple_of(2 << ((msec - 1) / 50).ilog2()) {
            msec -= 1;
        }
        (msec > 0 && owed + frame_seconds > LONGEST_WAIT).then(|| {
            *paid_until += f64::from(msec) / 1000.0;
            msec
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_keep_time_at_any_frame_rate() {
        for rate in [13_u32, 20, 60, 100, 512, 2000] {
            let (mut clock, frame) = (Clock::new(Slot(3)), 1.0 / f64::from(rate));
            let commands: Vec<u8> = (0..=10 * rate)
                .map(|index| f64::from(index) * frame + if index > 0 { SETTLING } else { 0.0 })
                .filter_map(|now| clock.due(now, frame))
                .collect();
            let total: u32 = commands.iter().copied().map(u32::from).sum();
            assert!(
                (9965..=10_000).contains(&total),
                "{total} ms at {rate} frames a second"
            );
            assert!(
                commands.len() as u32 >= 10 * rate.min(30) - 1,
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
