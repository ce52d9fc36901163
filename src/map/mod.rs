//! The map file: its geometry and its entities.

/// An entity's keys and values, in the order given.
pub type KeyValues = Vec<(String, String)>;
