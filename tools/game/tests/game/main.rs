//! The fake game's players, rules, pickups and weapons, played on the fake engine.

mod bodies;
mod range;
mod rules;
mod supplies;
mod transcripts;
mod weapons;
