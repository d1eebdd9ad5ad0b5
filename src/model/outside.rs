//! Signs that a failure may be the course's doing. One student's prove nothing; a whole class's do.

use serde::{Deserialize, Serialize};

/// Something outside a program's code that would explain its failure.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutsideCause {
    /// It said that this file is not there.
    AbsentFile(String),
    /// It said so of a file that it did not name.
    UnnamedFile,
    /// Its code or arguments name this file, which the test neither gives nor judges.
    NamedFile(String),
    /// It wants arguments that it was not given.
    Arguments,
    /// Its output was right, and it chose to exit with this status.
    ExitStatus(i32),
    /// Its output lacks only the echo of the input.
    Echo,
    /// Its output would be right without the echo.
    UnwantedEcho,
    /// It printed what the test looks for in a file.
    PrintedInstead,
    /// It needs this class, module or member, which nobody wrote.
    AbsentCode(String),
    /// It does not fit the provided code, for this reason.
    Misfit(String),
    /// It came with another version of this provided file, which has this short hash.
    EditedCopy { file: String, version: String },
    /// The driver uses a class that the standard library has too, and the student wrote it or not.
    LibraryNamesake { name: String, is_own: bool },
    /// It has nowhere to start.
    NoMain,
    /// It has this class or module, and no program of the problem's name to call it.
    Uncalled(String),
    /// This provided program needs students' code, and was not run.
    UnrunDriver(String),
    /// The course's own command for its language failed with these words, and named no source.
    RunCommand(String),
    /// It tried to open a window.
    Window,
    /// It asked for a terminal.
    Terminal,
    /// It crashed in provided code, with none of the student's running.
    CrashInProvided,
    /// The same, in a unit test.
    CrashInTests,
    /// A unit test does not compile with it, for this reason.
    Unbuilt(String),
    /// A unit test gave up on an assumption.
    Skipped,
    /// The framework would not run a unit test.
    Refused,
}
