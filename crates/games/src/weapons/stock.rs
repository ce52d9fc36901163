//! What is known of the stock weapons that `weapons.toml` has no key for.

/// The game's time to bring a weapon out.
pub const DRAW_SECONDS: f32 = 0.5;
/// The seconds before the first shell goes into a weapon that is reloaded singly.
pub const RELOAD_OPENING: f32 = 0.6;

/// A grenade leaves the hand this many degrees above a level view.
pub const GRENADE_LIFT: f32 = 10.0;
/// The game throws no grenade sooner than this after the pin is pulled.
pub const GRENADE_WIND_UP: f32 = 0.55;
/// How far someone else's grenade does harm.
pub const GRENADE_RADIUS: f32 = 250.0;

/// How far someone else's tripmine does harm.
pub const TRIPMINE_RADIUS: f32 = 375.0;
/// Seconds until a tripmine is live.
pub const TRIPMINE_ARMING: f32 = 2.5;

/// Seconds that a satchel flies and slides, under the stock gravity.
pub const SATCHEL_SLIDE: f32 = 0.85;

/// The weapon that gauss jumps are made with, and about the cells that a full charge burns.
pub const GAUSS: &str = "gauss";
pub const GAUSS_CELLS: u32 = 14;
