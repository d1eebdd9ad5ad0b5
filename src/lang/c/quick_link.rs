//! Flags that do an ordinary link in a third of the time. The usual link has the last word on a failure.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memchr::memmem;

use super::compiler::{CCompiler, ToolRun, words};
use super::options::BuildOptions;
use super::profile::Dialect;
use crate::exec::Command;
use crate::lang::gold;
use crate::prelude::*;

const MATHS_HEADERS: [&str; 3] = ["math.h", "complex.h", "fenv.h"];

/// They ask for a link of another kind, or for other libraries than the system's.
const SPECIAL_FLAGS: [&str; 7] =
    ["-fuse-ld", "-Wl,", "-static", "-flto", "-B", "--sysroot", "-specs"];

#[derive(Default)]
pub struct QuickLinker {
    narrow: OnceLock<Option<Vec<String>>>,
    needs_other_libraries: AtomicBool,
}

impl QuickLinker {
    /// In place of `usual`. The compiler must be able to read `folder`.
    pub fn flags(
        &self,
        compiler: &CCompiler,
        options: &BuildOptions,
        folder: &Path,
        files: &FileSet,
        usual: &[String],
    ) -> Option<Vec<String>> {
        if SPECIAL_FLAGS.iter().any(|it| options.has_flag(it))
            || compiler.tool(gold::PROGRAM).is_none()
        {
            return None;
        }
        let narrow = self.narrow.get_or_init(|| narrow_link(compiler, folder));
        let narrow = narrow.clone().filter(|_| !self.needs_other_libraries.load(Relaxed));
        let linker = narrow.unwrap_or_else(|| words("-fuse-ld=gold -fno-lto"));
        let says = |name: &&str| files.values().any(|it| memmem::find(it, name.as_ref()).is_some());
        let needs_maths = options.dialect == Dialect::Cpp || MATHS_HEADERS.iter().any(says);
        let needed = usual.iter().filter(|flag| needs_maths || *flag != "-lm").cloned();
        Some(linker.into_iter().chain(needed).collect())
    }

    /// Whether a link lacked a library. The course's flags will ask it of every program, so later
    /// links are shown the system's folders.
    pub fn learns_from(&self, run: &ToolRun) -> bool {
        let lacks_one = !run.succeeded() && run.stderr.contains("error: cannot find ");
        self.needs_other_libraries.fetch_or(lacks_one, Relaxed);
        lacks_one
    }
}

fn narrow_link(compiler: &CCompiler, folder: &Path) -> Option<Vec<String>> {
    if compiler.is_clang || !compiler.path.starts_with("/usr/bin") {
        return None;
    }
    let question = compiler.command(&compiler.path, &words(gold::QUESTION), folder, &[]);
    let question = Command { writable: Vec::new(), folder: None, ..question };
    gold::prepare(&folder.join("link"), &compiler.run_command(&question).ok()?.stdout)
}
