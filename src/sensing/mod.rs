//! The senses: the only reader of the live world.

mod event;
mod world;

pub use event::{Event, Hud, Sound, SoundOrigin, Text, WeaponListing};
pub use world::{Body, Class, Hit, Life, Slot, Stops, Thing, Trace, World};
