//! How the library reports on itself: the log, its panics and the time that it takes.

pub mod drill;
pub mod frame_times;
pub mod logging;
pub mod panics;
