//! Our own code that runs inside programs, compiled when it is first wanted.

use std::sync::atomic::AtomicUsize;

use super::compiler::{CCompiler, words};
use super::quick_link::QuickLinker;
use crate::exec::Scratch;
use crate::lang::{disk, forking};
use crate::prelude::*;
use crate::threads::Memo;

const WATCH: &str = include_str!("runtime/watch.c");
const SANITIZERS: &str = include_str!("runtime/sanitizers.c");
const LEAKS: &str = include_str!("runtime/leaks.c");
const START: &str = include_str!("runtime/start.c");

/// Elsewhere, programs run as the compiler made them.
pub const IS_SUPPORTED: bool = cfg!(target_os = "linux");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RuntimePart {
    /// A library that traces crashes and refused allocations.
    Preloaded,
    /// For a program that loads no libraries.
    Static,
    Sanitized,
    /// Clears the stack for main, and can fork for each test.
    Start,
    /// The same, and it exits with 0 when main returns.
    Status,
}

impl RuntimePart {
    fn file_name(self) -> &'static str {
        match self {
            Self::Preloaded => "libgrader-watch.so",
            Self::Static => "watch.o",
            Self::Sanitized => "sanitized.o",
            Self::Start => "start.o",
            Self::Status => "status.o",
        }
    }

    fn source_and_flags(self) -> (String, &'static str) {
        match self {
            Self::Preloaded => (WATCH.into(), "-shared -DPRELOADED -static-libgcc -Wl,-z,now"),
            Self::Static => (WATCH.into(), "-c"),
            Self::Sanitized => ([WATCH, SANITIZERS, LEAKS].concat(), "-c"),
            Self::Start => ([forking::SOURCE, START].concat(), "-c"),
            Self::Status => ([forking::SOURCE, START].concat(), "-c -DWITHOUT_STATUS"),
        }
    }
}

pub struct CRuntime {
    pub folder: Scratch,
    pub forked_runs: AtomicUsize,
    pub linker: QuickLinker,
    made: Memo<RuntimePart, Result<PathBuf, Fault>>,
}

impl CRuntime {
    pub fn new(folder: Scratch) -> Self {
        let (forked_runs, linker) = Default::default();
        Self { folder, forked_runs, linker, made: Memo::new() }
    }

    pub fn get(&self, compiler: &CCompiler, part: RuntimePart) -> Result<PathBuf, Fault> {
        self.made.get(&part, || {
            let (site, (source, flags)) = (compiler.sandbox.scratch()?, part.source_and_flags());
            disk::write_file(&site.path().join("grader.c"), source.as_bytes())?;
            let args = words(&format!("{flags} -O1 -std=gnu11 -w -fPIC -x c grader.c -o made"));
            let driver = compiler.for_c.as_ref().unwrap_or(&compiler.path);
            let run = compiler.run(driver, &args, site.path(), &[])?;
            run.or_fault("cannot compile the grader's own part of a program")?;
            let (made, path) =
                (site.path().join("made"), self.folder.path().join(part.file_name()));
            disk::write_program(&path, &std::fs::read(&made).map_err(cannot("read", &made))?)?;
            Ok(path)
        })
    }
}
