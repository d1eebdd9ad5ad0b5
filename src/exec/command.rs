//! What to run, and what to give it.

use std::ffi::OsString;

use crate::prelude::*;

/// A program to run and all that it may touch.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Command {
    pub program: PathBuf,
    /// What it is told that it is called, on Unix, if not by its path.
    pub name: Option<OsString>,
    pub args: Vec<OsString>,
    /// Added to a clean environment: `PATH`, `LC_ALL`, and `HOME` and `TMPDIR` in the scratch.
    pub env: Vec<(String, OsString)>,
    /// Files and folders that it may read and execute, beside the system's, at their own paths.
    pub readable: Vec<PathBuf>,
    /// Folders, from [`Sandbox::scratch`], that it may write and that outlive it.
    pub writable: Vec<PathBuf>,
    /// Where it starts; by default, an empty writable folder of its own.
    pub folder: Option<PathBuf>,
    /// Enforced on the whole process tree as they stand: callers add their runtime's overhead.
    pub limits: Limits,
    /// Compilers set permissions on what they write, which running programs may not.
    pub is_compiler: bool,
    /// Refuses allocations far beyond the memory limit, even untouched. Not for a runtime
    /// that reserves much more than it uses.
    pub caps_allocations: bool,
    /// Its memory is at the same addresses on every run, where the system allows that.
    pub fixes_addresses: bool,
}

impl Command {
    /// By this variable of its allocator's. Without them a compiler faults for every 4 KiB that it
    /// touches, and it takes them only if it can read that the system has them.
    pub fn ask_for_huge_pages(&mut self, variable: &str, value: &str) {
        let settings = Path::new("/sys/kernel/mm/transparent_hugepage");
        if settings.is_dir() {
            self.readable.push(settings.to_owned());
            self.env.push((variable.to_owned(), value.into()));
        }
    }
}

/// Among the names to collect from a new process, it asks for every file in the working folder,
/// each with its digest in place of its contents.
pub const EVERY_FILE: &str = "/";

/// What a program is given, and what is taken from it afterwards.
#[derive(Debug, Clone, Copy)]
pub struct Exchange<'a> {
    pub stdin: &'a [u8],
    /// Each line of `stdin` also shows in standard output, where the program asks for it. A
    /// read gives at most one line, and between lines nothing is ready. Needs `Sandbox::can_echo`.
    pub echo: bool,
    /// In its working folder, as clean copies that it may change. Many runs share them.
    pub data: &'a DataFiles,
    /// Put in its working folder for this run alone, over `data`.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read back from its working folder.
    pub collect: &'a [&'a str],
}

impl Default for Exchange<'_> {
    fn default() -> Self {
        Self { stdin: &[], echo: false, data: &NO_DATA, files: &[], collect: &[] }
    }
}

impl<'a> Exchange<'a> {
    /// All that its working folder starts with. A later file replaces an earlier one of its name.
    pub fn all_files(self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        let data = self.data.iter().map(|(path, file)| (path.as_str(), &*file.bytes));
        data.chain(self.files.iter().copied())
    }
}
