//! What a server writes down for tests to read.

use glam::Vec3;

#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    /// `globals.time`, which is a frame ahead during a player's command.
    pub time: f32,
    pub call: LoggedCall,
}

/// Something that the game or the plugin asked of the engine.
#[derive(Clone, Debug, PartialEq)]
pub enum LoggedCall {
    Message(Message),
    Sound(LoggedSound),
    Event(LoggedEvent),
    /// A line of the server's log, with its newline and without a date.
    Log(String),
    /// A `TraceLine`. Kept only after [`crate::Setup::log_traces`].
    Trace {
        from: Vec3,
        to: Vec3,
        flags: i32,
        skip: Option<usize>,
        result: crate::BspTrace,
    },
    RegUserMsg {
        name: String,
        size: i32,
        id: i32,
    },
    ChangeLevel(String),
    /// A player's command. It is `ignored` while the speed-hack check has the player frozen.
    Move {
        player: usize,
        input: Input,
        msec: u8,
        ignored: bool,
    },
}

/// What a player's hands do during a command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// Positive downwards.
    pub pitch: f32,
    pub yaw: f32,
    pub forward: f32,
    /// Positive to the right.
    pub side: f32,
    pub up: f32,
    /// The `IN_` bits.
    pub buttons: i32,
    pub impulse: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// `None` for the engine's own messages.
    pub name: Option<String>,
    pub id: i32,
    pub dest: i32,
    pub origin: Option<Vec3>,
    pub ent: Option<usize>,
    pub args: Vec<Arg>,
}

/// A field of a message, as the game passed it.
#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Byte(i32),
    Char(i32),
    Short(i32),
    Long(i32),
    Entity(i32),
    Angle(f32),
    Coord(f32),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageRoute {
    /// `EmitSound`.
    Emit,
    /// `EmitAmbientSound`.
    Ambient,
    /// `PM_PlaySound`.
    Movement,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedSound {
    pub route: MessageRoute,
    pub ent: usize,
    pub origin: Vec3,
    pub channel: i32,
    pub sample: String,
    pub volume: f32,
    pub attenuation: f32,
    pub flags: i32,
    pub pitch: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedEvent {
    /// As precached, such as `events/glock1.sc`.
    pub name: String,
    pub ent: Option<usize>,
    pub flags: i32,
    pub delay: f32,
    pub origin: Vec3,
    pub angles: Vec3,
    pub floats: [f32; 2],
    pub ints: [i32; 2],
    pub bools: [i32; 2],
}
