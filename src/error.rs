//! The two ways in which the grader, rather than a student, can fail.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Ends a command. Messages are lowercase, name the file and suggest the fix.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// Bad usage, configuration or input file: the user can mend it.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// Our failure. It withholds a mark, and is never cached or turned into a zero.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    /// A problem with a file that the user supplied.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// `action` completes "cannot …", as in "write" or "create".
    pub fn io(action: &str, path: &Path, cause: impl Display) -> Self {
        Self(format!("cannot {action} {}: {cause}", path.display()))
    }
}
