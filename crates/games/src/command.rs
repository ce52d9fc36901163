//! Everything that a bot can do to the world: what a player's client would send.

use std::fmt::{self, Write};

use arrayvec::ArrayString;

bitflags::bitflags! {
    /// The keys and mouse buttons that are down.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Keys: u16 {
        const ATTACK = 1;
        const ATTACK2 = 1 << 1;
        const RELOAD = 1 << 2;
        const USE = 1 << 3;
        const JUMP = 1 << 4;
        const DUCK = 1 << 5;
        const FORWARD = 1 << 6;
        const BACK = 1 << 7;
        const LEFT = 1 << 8;
        const RIGHT = 1 << 9;
        const SWIM_UP = 1 << 10;
        const SWIM_DOWN = 1 << 11;
        const WALK = 1 << 12;
    }
}

/// A bound key that reaches the game as a console command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typed {
    /// Draws the weapon of this class.
    Select(ArrayString<48>),
    /// `kill`: the way out of a pit that has no other.
    Kill,
    /// `say` or `say_team`. The game drops a line that comes within a second of the last.
    Say {
        team_only: bool,
        text: ArrayString<128>,
    },
}

impl Typed {
    pub fn say(team_only: bool, text: impl fmt::Display) -> Typed {
        Typed::Say {
            team_only,
            text: Typed::line(text),
        }
    }

    /// As much of the text as a chat line holds, with a space for each control character.
    pub fn line(text: impl fmt::Display) -> ArrayString<128> {
        struct Line(ArrayString<128>);
        impl Write for Line {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                text.chars()
                    .map(|letter| if letter.is_control() { ' ' } else { letter })
                    .try_for_each(|letter| self.0.write_char(letter))
            }
        }
        let mut line = Line(ArrayString::new());
        _ = write!(line, "{text}");
        line.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// Degrees, positive downwards.
    pub pitch: f32,
    pub yaw: f32,
    pub keys: Keys,
    /// How long the command lasts.
    pub msec: u8,
    /// Sent before the move.
    pub typed: Option<Typed>,
}

impl fmt::Display for Keys {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            write!(out, "no key")
        } else {
            bitflags::parser::to_writer(self, out)
        }
    }
}

impl Keys {
    /// `cl_forwardspeed` and `cl_sidespeed`: the most that a key asks for.
    pub const SPEED: f32 = 400.0;

    pub const DIRECTIONS: Keys = Keys::FORWARD
        .union(Keys::BACK)
        .union(Keys::LEFT)
        .union(Keys::RIGHT);

    /// The forward, rightward and upward speeds that a stock client asks for with these keys.
    pub fn wish(self) -> [f32; 3] {
        const WALK_FACTOR: f32 = 0.3; // cl_movespeedkey
        let speed = Keys::SPEED
            * if self.contains(Keys::WALK) {
                WALK_FACTOR
            } else {
                1.0
            };
        let axis = |plus, minus| {
            speed * (f32::from(self.contains(plus)) - f32::from(self.contains(minus)))
        };
        [
            axis(Keys::FORWARD, Keys::BACK),
            axis(Keys::RIGHT, Keys::LEFT),
            axis(Keys::SWIM_UP, Keys::SWIM_DOWN),
        ]
    }
}
