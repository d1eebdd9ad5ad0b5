//! Compiles and runs Java and Rust programs.

mod compiling;
mod file_names;
mod java;
mod locate;
mod rust;
mod workspace;

use std::sync::{Arc, OnceLock};

pub use java::Libraries;
use serde::{Deserialize, Serialize};

use crate::error::Fault;
use crate::exec::{Exchange, ForkServers, Sandbox};
use crate::model::{Digest, Entry, Execution, FileSet, Language, Limits, Program};

/// The machine's compilers, found on first use and shared by every thread. Dropping it stops
/// any resident compiler.
pub struct Toolchains {
    sandbox: Arc<Sandbox>,
    fresh_jvm: bool,
    java: OnceLock<Result<java::Java, Fault>>,
    rust: OnceLock<Result<rust::Rust, Fault>>,
}

#[derive(Debug, Clone)]
pub struct ToolchainId {
    /// For people: `javac 17.0.15`.
    pub version: String,
    /// For cache keys: covers the installation and the flags that we pin.
    pub digest: Digest,
}

/// How the Java work so far was done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters {
    /// Resident compilers started.
    pub resident_compilers: u64,
    /// `javac` processes started, each for one program.
    pub plain_compiles: u64,
    /// Reusable JVMs started.
    pub warm_jvms: u64,
    /// Runs that a reusable JVM settled.
    pub warm_runs: u64,
    /// JVMs started for one run each.
    pub fresh_jvms: u64,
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
pub struct Executable(Installed);

enum Installed {
    Java(java::Application),
    Rust(rust::Binary),
}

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
    pub fn new(sandbox: Arc<Sandbox>, fresh_jvm: bool) -> Self {
        Self { sandbox, fresh_jvm, java: OnceLock::new(), rust: OnceLock::new() }
    }

    /// Starts no JVM and no sandbox. The fault for a missing toolchain says how to install it.
    pub fn identify(&self, language: Language) -> Result<ToolchainId, Fault> {
        Ok(match language {
            Language::Java => self.java()?.identify(),
            Language::Rust => self.rust()?.identify(),
        })
    }

    pub fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build, Fault> {
        match &program.entry {
            Entry::Java { compile, .. } => self.java()?.build(program, compile, libraries),
            Entry::Rustc { root } => self.rust()?.build_file(program, root),
            Entry::Cargo { manifest, binary } => {
                self.rust()?.build_package(program, manifest, binary)
            }
        }
    }

    /// `built` is what [`Toolchains::build`] gave for the same program, in this run or another.
    pub fn install(
        &self,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Executable, Fault> {
        Ok(Executable(match &program.entry {
            Entry::Java { main_class, .. } => {
                Installed::Java(self.java()?.install(program, main_class, built, libraries)?)
            }
            Entry::Rustc { .. } | Entry::Cargo { .. } => {
                Installed::Rust(rust::Binary::install(&self.sandbox, program, built)?)
            }
        }))
    }

    /// Starts nothing until its first run.
    pub fn session(&self, owner: Owner) -> Session<'_> {
        Session { toolchains: self, java: java::Runs::new(owner), native: ForkServers::default() }
    }

    pub fn counters(&self) -> Counters {
        match self.java.get() {
            Some(Ok(java)) => java.counters(),
            _ => Counters::default(),
        }
    }

    fn java(&self) -> Result<&java::Java, Fault> {
        let find = || java::Java::find(self.sandbox.clone(), self.fresh_jvm);
        self.java.get_or_init(find).as_ref().map_err(Fault::clone)
    }

    fn rust(&self) -> Result<&rust::Rust, Fault> {
        let find = || rust::Rust::find(self.sandbox.clone());
        self.rust.get_or_init(find).as_ref().map_err(Fault::clone)
    }
}

/// Runs one owner's programs, one at a time, reusing a JVM where that cannot be noticed.
pub struct Session<'a> {
    toolchains: &'a Toolchains,
    java: java::Runs,
    native: ForkServers,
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
        match &executable.0 {
            Installed::Java(application) => {
                self.java.run(self.toolchains.java()?, application, invocation)
            }
            Installed::Rust(binary) => {
                binary.run(&self.toolchains.sandbox, &mut self.native, invocation)
            }
        }
    }
}
