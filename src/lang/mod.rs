//! Compiles and runs Java and Rust programs.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Fault;
use crate::exec::{Exchange, Sandbox};
use crate::model::{Digest, Execution, FileSet, Language, Limits, Program};

/// The machine's compilers, found on first use and shared by every thread. Dropping it stops
/// any resident compiler.
pub struct Toolchains {}

#[derive(Debug, Clone)]
pub struct ToolchainId {
    /// For people: `javac 17.0.15`.
    pub version: String,
    /// For cache keys: covers the installation and the flags that we pin.
    pub digest: Digest,
}

/// Java sources and jars that a problem supplies to every submission. Compiled on first use.
pub struct Libraries {}

impl Libraries {
    /// `files` holds the `.java` files and jars of all of a problem's libraries.
    pub fn new(files: FileSet) -> Self {
        todo!()
    }
}

pub enum Build {
    /// Plain data, so that it can be cached and installed in a later run.
    Built(FileSet),
    /// The compiler's message, with the student's own file names; or the compile limit reached.
    Failed(String),
    /// Not the student's fault as far as we can tell, such as a class or crate that we lack.
    NeedsAttention(String),
}

/// A built program, ready to run from any thread.
pub struct Executable {}

/// Whose code a [`Session`] runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// One student. Never sees an expected output.
    Student,
    /// The instructor's checkers, references, generators and validators, which may use files
    /// and still share a JVM.
    Instructor,
}

impl Toolchains {
    /// `support` is a cache folder for our own compiled helpers; it may be missing or unwritable.
    pub fn new(sandbox: Arc<Sandbox>, support: PathBuf, fresh_jvm: bool) -> Self {
        todo!()
    }

    /// Starts no JVM and no sandbox. The fault for a missing toolchain says how to install it.
    pub fn identify(&self, language: Language) -> Result<ToolchainId, Fault> {
        todo!()
    }

    pub fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build, Fault> {
        todo!()
    }

    /// `built` is what [`Toolchains::build`] gave for the same program, in this run or another.
    pub fn install(
        &self,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Executable, Fault> {
        todo!()
    }

    /// Starts nothing until its first run.
    pub fn session(&self, owner: Owner) -> Session<'_> {
        todo!()
    }
}

/// Runs one owner's programs, one at a time, reusing a JVM where that cannot be noticed.
pub struct Session<'a> {
    toolchains: &'a Toolchains,
}

#[derive(Debug, Clone, Copy)]
pub struct Invocation<'a> {
    pub args: &'a [String],
    pub exchange: Exchange<'a>,
    pub limits: Limits,
    /// Use a new process whatever the program.
    pub fresh: bool,
}

impl Session<'_> {
    /// Running out of heap, or a refused allocation, ends as `MemoryLimit`. Standard error names
    /// the student's own files and no scratch path.
    pub fn run(
        &mut self,
        executable: &Executable,
        invocation: Invocation<'_>,
    ) -> Result<Execution, Fault> {
        todo!()
    }
}
