//! Why a server did not start, or would have died.

use std::io;
use std::path::PathBuf;

use crate::BspError;

/// A mistake of the game or the plugin that a real server would not have survived, or that a real
/// server would have hidden.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Map { path: PathBuf, cause: BspError },
    #[error("{}: {cause}", path.display())]
    Library { path: PathBuf, cause: String },
    #[error("the server died: {0}")]
    Fault(Fault),
}

/// Not as its source, or a report of the whole chain would give the cause twice.
impl From<Fault> for Error {
    fn from(cause: Fault) -> Self {
        Self::Fault(cause)
    }
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        let path = path.into();
        |cause| Self::File { path, cause }
    }
}
