//! The two ways in which the grader, rather than a student, can fail.

use std::fmt::Display;
use std::io::{self, ErrorKind};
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

    pub fn interrupted() -> Self {
        Self::new("interrupted")
    }

    /// `action` completes "cannot …", as in "write" or "create".
    pub fn io(action: &str, path: &Path, cause: impl Display) -> Self {
        Self(format!("cannot {action} {}: {cause}", path.display()))
    }
}

/// [`Fault::io`], for `map_err`.
pub fn cannot<E: Display>(action: &str, path: impl AsRef<Path>) -> impl FnOnce(E) -> Fault {
    move |cause| Fault::io(action, path.as_ref(), cause)
}

/// [`Error::in_file`], for `map_err`.
pub fn in_file<E: Display>(path: impl AsRef<Path>) -> impl FnOnce(E) -> Error {
    move |cause| Error::in_file(path.as_ref(), cause)
}

/// Refuses a file written by a later release.
pub fn check_format(path: &Path, found: u32, supported: u32) -> Result<()> {
    if found > supported {
        let cause = format!(
            "it is in format {found}, and this grader reads up to format {supported}; upgrade grader"
        );
        return Err(Error::in_file(path, cause));
    }
    Ok(())
}

/// Reads a file that the user supplied.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| Error::in_file(path, format!("cannot read it: {cause}")))
}

/// Whether it only says that there is no such file.
pub fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
