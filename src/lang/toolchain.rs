//! Building and running, whatever the language.

use std::any::{Any, TypeId};

use crate::exec::Exchange;
use crate::prelude::*;

/// A language's installation, as other tools need it.
pub struct ToolHome {
    pub programs: PathBuf,
    /// Those that are taken from there, since what is on the `PATH` may be a version manager's shim.
    pub own: &'static [&'static str],
    pub readable: Vec<PathBuf>,
    pub digest: Digest,
}

/// An installed compiler and runtime, shared by every thread.
pub trait Toolchain: Send + Sync {
    fn identify(&self) -> ToolchainId;

    /// Gives plain data, so that it can be cached and installed in a later run.
    fn build(&self, program: &Program, libraries: &Libraries) -> Result<Build<FileSet>, Fault>;

    /// `built` is what [`Toolchain::build`] gave for the same program.
    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault>;

    /// Why a `program` that was built may fail through no fault of its own. It matters only if it
    /// does fail.
    fn doubt(&self, _program: &Program, _: &Libraries) -> Result<Option<Explanation>, Fault> {
        Ok(None)
    }

    /// Where the course makes errors of warnings, the same toolchain without that.
    fn forgiving_warnings(&self) -> Option<Arc<dyn Toolchain>> {
        None
    }

    /// A quicker way to build `program`, if a light run of that ends as the usual build's would.
    fn quick_build(self: Arc<Self>, _program: &Program, _: &Libraries) -> Option<QuickBuild> {
        None
    }

    /// Many programs may follow, so what pays only over many is worth preparing early.
    fn expect_students(&self, _students: usize) {}

    /// How its work so far was done, for `stats` in the JSON.
    fn counters(&self) -> Option<serde_json::Value> {
        None
    }
}

pub struct QuickBuild {
    pub toolchain: Arc<dyn Toolchain>,
    /// Once its runs have taken this long in all, the usual build is the cheaper way on.
    pub worth_cpu_ms: u64,
}

/// A built program, ready to run from any thread.
pub trait Executable: Send + Sync {
    /// Running out of heap, or a refused allocation, ends as `MemoryLimit`. Standard error names
    /// the student's own files and no scratch path.
    fn run(&self, session: &mut Session, invocation: Invocation<'_>) -> Result<Execution, Fault>;

    /// How much more CPU time a run may need than an earlier one that found its runtime warm.
    fn cold_start_cpu_ms(&self) -> u64 {
        0
    }
}

/// What a run showed that is no part of its verdict, such as a leak. It stays with the case.
pub struct CaseNote;

impl CaseNote {
    /// Among an execution's files. No file that is collected has such a name.
    const PLACE: &str = "/note";

    pub fn attach(note: &Hint, execution: &mut Execution) {
        let json = serde_json::to_vec(note).expect("a hint is plain data");
        execution.files.insert(Self::PLACE.to_owned(), json);
    }

    pub fn of(execution: &Execution) -> Option<Hint> {
        serde_json::from_slice(execution.files.get(Self::PLACE)?).ok()
    }
}

#[derive(Debug, Clone)]
pub struct ToolchainId {
    /// For people: `javac 17.0.15`.
    pub version: String,
    /// For cache keys: covers the installation and the flags that we pin.
    pub digest: Digest,
}

#[derive(Debug, Clone, Copy)]
pub struct Invocation<'a> {
    pub args: &'a [String],
    pub exchange: Exchange<'a>,
    pub limits: Limits,
    /// Use a new process whatever the program.
    pub fresh: bool,
}

/// What a problem supplies to the programs that solve it. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Libraries {
    pub files: Arc<FileSet>,
    /// What the problem's `crates` holds.
    pub crates: Arc<FileSet>,
    pub digest: Digest,
}

impl Libraries {
    pub fn new(files: FileSet) -> Self {
        Self { digest: digest_files(&files), files: Arc::new(files), crates: Arc::default() }
    }

    pub fn with_crates(self, crates: FileSet) -> Self {
        let digest =
            Digest::builder("crates").field(self.digest).field(digest_files(&crates)).finish();
        Self { crates: Arc::new(crates), digest, ..self }
    }
}

/// Runs one owner's programs, one at a time, reusing a process where that cannot be noticed. The
/// owner is the instructor, or one student, whose session never sees an expected output.
#[derive(Default)]
pub struct Session {
    kept: HashMap<TypeId, Box<dyn Any + Send>>,
}

impl Session {
    /// What a language keeps from one run to the next.
    pub fn kept<T: Any + Default + Send>(&mut self) -> &mut T {
        let kept = self.kept.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        kept.downcast_mut().expect("it is filed under its own type")
    }
}
