//! Keeps the quota from fighting another plugin, which may kick each bot that it adds.

/// Seconds that the quota rests after losing a bot. They double with each that is turned away.
const REST: f64 = 5.0;
const LONGEST_REST: f64 = 320.0;

#[derive(Default)]
pub struct Backoff {
    until: f64,
    /// The bots that have been turned away lately.
    refusals: i32,
    /// How many slots the server seems to let anybody have.
    ceiling: Option<usize>,
}

impl Backoff {
    /// A bot that had been playing has been kicked.
    pub fn note_kick(&mut self, now: f64) {
        self.until = self.until.max(now + REST);
    }

    /// A bot has been refused, or kicked as it came, and so many slots stay `taken`. The second time
    /// it is no accident: the rest are reserved, and a person would be turned away as well.
    pub fn note_refusal(&mut self, taken: usize, now: f64) {
        let is_fresh = now > self.until + LONGEST_REST;
        self.refusals = if is_fresh { 1 } else { self.refusals + 1 };
        self.until = now + (REST * 2_f64.powi(self.refusals - 1)).min(LONGEST_REST);
        self.ceiling = (self.refusals > 1).then_some(taken);
    }

    pub fn rests(&self, now: f64) -> bool {
        now < self.until
    }

    pub fn ceiling(&self, now: f64) -> Option<usize> {
        self.ceiling.filter(|_| self.rests(now))
    }
}
