//! The keyboard. A finger takes a moment to press a key, and a moment to let it go.

use racc_games::Keys;

/// The shortest time for which a key stays down, or up. The quickest human taps take about this.
const SHORTEST_STROKE: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    held: Keys,
    busy: Keys,
    /// For each busy key, the seconds since it was pressed or released.
    since: [f32; 16],
    /// The seconds since a direction key last moved.
    steady: f32,
    /// The same for the forward key alone.
    forward_steady: f32,
}

impl Keyboard {
    pub fn held(&self) -> Keys {
        self.held
    }

    /// The keys that moved too recently to move again.
    pub fn busy(&self) -> Keys {
        self.busy
    }

    pub fn steady_seconds(&self) -> f32 {
        self.steady
    }

    pub fn forward_steady_seconds(&self) -> f32 {
        self.forward_steady
    }

    /// The keys that are down during a command of this length.
    pub fn play(&mut self, wanted: Keys, seconds: f32) -> Keys {
        let moved = (wanted ^ self.held) - self.busy;
        self.held ^= moved;
        let later = |since: f32, keys| seconds + if moved.intersects(keys) { 0.0 } else { since };
        self.steady = later(self.steady, Keys::DIRECTIONS);
        self.forward_steady = later(self.forward_steady, Keys::FORWARD);
        let mut moving = (self.busy | moved).bits();
        while moving != 0 {
            let bit = moving.trailing_zeros();
            let (key, since) = (
                Keys::from_bits_retain(1 << bit),
                &mut self.since[bit as usize],
            );
            *since = seconds + if moved.contains(key) { 0.0 } else { *since };
            self.busy.set(key, *since < SHORTEST_STROKE - 0.0005);
            moving &= moving - 1;
        }
        self.held
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_cannot_be_tapped_faster_than_a_finger_moves() {
        let mut keyboard = Keyboard::default();
        let mut flutter = |_| {
            keyboard
                .play(!keyboard.held() & Keys::JUMP, 0.01)
                .contains(Keys::JUMP)
        };
        let states: Vec<bool> = (0..20).map(&mut flutter).collect();
        assert_eq!(
            states,
            [[true; 5], [false; 5], [true; 5], [false; 5]].concat()
        );
    }
}
