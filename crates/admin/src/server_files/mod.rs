//! A server's own files, as both the proxy and the tool's installer read them.

mod binary;
pub mod game;
pub mod liblist;

pub use binary::{Binary, BinaryError, BinaryPlatform};

/// What the installer adds to the name of a file that it changes, for the copy that it keeps.
pub const BACKUP_ENDING: &str = ".racc-backup";
