//! The small ways in which one player's hands differ from another's.

use racc_base::digest;

/// They go by a bot's name, and so are the same on every map and server. None makes it react or aim better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// Scales how briskly it looks around.
    pub sensitivity: f32,
    /// The degrees by which it holds the crosshair under the horizon as it runs.
    pub crosshair_drop: f32,
    /// The chance that it starts a dodge to its left.
    pub leftness: f32,
    /// Scales how often it jumps.
    pub jumpiness: f32,
    /// How long it usually stays dead after it could come back.
    pub respawn_seconds: f32,
}

impl Habits {
    pub fn of_name(name: &str) -> Habits {
        let draws = digest(1, name.as_bytes()).to_le_bytes();
        let between = |draw: usize, least: f32, most: f32| {
            least + (most - least) * f32::from(draws[draw]) / 255.0
        };
        Habits {
            sensitivity: between(0, 0.8, 1.25),
            crosshair_drop: between(1, 6.0, 13.0),
            leftness: between(2, 0.2, 0.8),
            jumpiness: between(3, 0.5, 1.5),
            respawn_seconds: between(4, 0.1, 1.1),
        }
    }
}
