//! Flags that do an ordinary link in a third of the time. The usual link has the last word on a failure.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memchr::memmem;

use super::compiler::{CCompiler, ToolRun, path_word, words};
use super::options::BuildOptions;
use super::profile::Dialect;
use crate::exec::Command;
use crate::lang::disk;
use crate::prelude::*;

const MATHS_HEADERS: [&str; 3] = ["math.h", "complex.h", "fenv.h"];

/// They ask for a link of another kind, or for other libraries than the system's.
const SPECIAL_FLAGS: [&str; 7] =
    ["-fuse-ld", "-Wl,", "-static", "-flto", "-B", "--sysroot", "-specs"];

/// What an ordinary link looks for. The first that a folder has of each stands for it.
const LIBRARIES: [&[&str]; 7] = [
    &["libc.so"],
    &["libm.so"],
    &["libpthread.so", "libpthread.a"],
    &["libgcc.a"],
    &["libgcc_s.so"],
    &["libgcc_s.so.1"],
    &["libstdc++.so"],
];

const GOLD: &str = "ld.gold";

#[derive(Default)]
pub struct QuickLinker {
    specs: OnceLock<Option<PathBuf>>,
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
        if SPECIAL_FLAGS.iter().any(|it| options.has_flag(it)) || compiler.tool(GOLD).is_none() {
            return None;
        }
        let specs = self.specs.get_or_init(|| write_specs(compiler, &folder.join("link")));
        let linker = match specs.as_ref().filter(|_| !self.needs_other_libraries.load(Relaxed)) {
            Some(specs) => {
                vec![format!("-specs={}", path_word(specs)), "-fno-use-linker-plugin".into()]
            }
            None => words("-fuse-ld=gold -fno-lto"),
        };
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

/// Has the system's GCC start the linker itself, and show it one small folder of libraries. Gold
/// lists every folder that it is given, and the system's have thousands of files.
fn write_specs(compiler: &CCompiler, folder: &Path) -> Option<PathBuf> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
    let is_the_systems = !compiler.is_clang && compiler.path.starts_with("/usr/bin");
    let name = folder.to_str().filter(|it| is_the_systems && it.chars().all(is_plain))?;
    disk::make_folder(folder).ok()?;
    // In the sandbox, where the user's `LIBRARY_PATH` adds nothing.
    let question = compiler.command(&compiler.path, &words("-print-search-dirs"), folder, &[]);
    let question = Command { writable: Vec::new(), folder: None, ..question };
    let answer = compiler.run_command(&question).ok()?.stdout;
    let (_, searched) = answer.lines().last()?.split_once('=')?;
    let searched = std::env::split_paths(searched).collect_vec();
    for names in LIBRARIES {
        let mut places = searched.iter().cartesian_product(names);
        if let Some((home, name)) = places.find(|(home, name)| home.join(name).is_file()) {
            let script = format!("INPUT(\"{}\")\n", path_word(&home.join(name)));
            disk::write_file(&folder.join(name), script.as_bytes()).ok()?;
        }
    }
    let (path, specs) = (
        folder.join("specs"),
        format!("*linker:\n{GOLD}\n\n*link_libgcc:\n-nostdlib -L{name}\n\n"),
    );
    disk::write_file(&path, specs.as_bytes()).ok().map(|()| path)
}
