//! The classes that a kind of helper JVM loads, parsed and verified once for all that follow.

use std::ffi::OsString;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::exec::{Command, Exchange, Sandbox, Scratch};
use crate::lang::compiling;
use crate::prelude::*;

#[derive(Default)]
pub struct ClassArchive {
    starts: AtomicUsize,
    file: OnceLock<(Scratch, PathBuf)>,
}

impl ClassArchive {
    /// Brings it forward, as if so many JVMs had done without.
    pub fn count_as_started(&self, starts: usize) {
        self.starts.fetch_max(starts, Ordering::Relaxed);
    }

    /// Lets `jvm` use it. Making it costs what it saves some JVMs, so the first `starts_without`
    /// do without. `sample` loads the classes from the same class path, and runs no student's code.
    pub fn add_to(
        &self,
        jvm: &mut Command,
        sandbox: &Sandbox,
        starts_without: usize,
        sample: impl FnOnce() -> Option<Command>,
    ) {
        let is_due = self.starts.fetch_add(1, Ordering::Relaxed) == starts_without;
        if is_due && let Some(file) = sample().and_then(|sample| make(sandbox, sample)) {
            self.file.get_or_init(|| file);
        }
        if let Some((_, path)) = self.file.get() {
            jvm.args.insert(0, option("-XX:SharedArchiveFile=", path));
            jvm.readable.push(path.clone());
        }
    }
}

/// A JDK that cannot make one only starts more slowly.
fn make(sandbox: &Sandbox, mut sample: Command) -> Option<(Scratch, PathBuf)> {
    let folder = sandbox.scratch().ok()?;
    let path = folder.path().join("classes.jsa");
    sample.args.insert(0, option("-XX:ArchiveClassesAtExit=", &path));
    sample.writable.push(folder.path().to_owned());
    (sample.limits, sample.is_compiler) = (compiling::LIMITS, true);
    let execution = sandbox.run(&sample, Exchange::default()).ok()?;
    (execution.ending == Ending::Exited(0) && path.is_file()).then_some((folder, path))
}

fn option(name: &str, path: &Path) -> OsString {
    OsString::from_iter([name.as_ref(), path.as_os_str()])
}
