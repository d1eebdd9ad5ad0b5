//! An interpreter, and what all of its builds and runs share.

use std::sync::{Mutex, OnceLock};

use super::checking::{PythonAnswer, PythonCheckers, PythonQuestion};
use super::encoding::as_utf8;
use super::interpreter::PythonInterpreter;
use super::profile::PROFILE;
use crate::exec::{Sandbox, Scratch};
use crate::lang::disk;
use crate::lang::toolchain::Libraries;
use crate::prelude::*;
use crate::threads::{Memo, lock};

pub const FORK_HOOK: &str = include_str!("helpers/sitecustomize.py");

/// How the Python work so far was done.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct PythonCounters {
    /// Interpreters started to be forked.
    pub forking_interpreters: u64,
    /// Runs that a fork settled.
    pub forked_runs: u64,
    /// Interpreters started for one run each.
    pub fresh_interpreters: u64,
}

pub struct PythonToolchain {
    pub sandbox: Arc<Sandbox>,
    pub interpreter: PythonInterpreter,
    pub always_fresh: bool,
    /// The folder of the code that runs unit tests, once that is needed.
    pub test_runner: OnceLock<Result<Scratch, Fault>>,
    pub counters: Mutex<PythonCounters>,
    checkers: PythonCheckers,
    installed: Memo<String, Result<bool, Fault>>,
    hook_folder: OnceLock<Option<Scratch>>,
    library_folders: Memo<Digest, Result<Option<Arc<Scratch>>, Fault>>,
}

impl PythonToolchain {
    pub fn find(
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        settings: &LanguageSettings,
    ) -> Result<Self, Fault> {
        Ok(Self {
            sandbox,
            interpreter: PythonInterpreter::find(settings)?,
            always_fresh,
            test_runner: OnceLock::new(),
            counters: Mutex::default(),
            checkers: PythonCheckers::default(),
            installed: Memo::new(),
            hook_folder: OnceLock::new(),
            library_folders: Memo::new(),
        })
    }

    /// The inner error names the limit that parsing reached.
    pub fn check(
        &self,
        question: &PythonQuestion<'_>,
    ) -> Result<Result<PythonAnswer, String>, Fault> {
        self.checkers.ask(&self.sandbox, &self.interpreter, question, self.always_fresh)
    }

    /// Whether a program in the sandbox finds the outermost module `name`.
    pub fn is_installed(&self, name: &str) -> Result<bool, Fault> {
        self.installed.get(&name.to_owned(), || {
            let question = PythonQuestion { modules: vec![name.to_owned()], ..Default::default() };
            Ok(self.check(&question)?.map_err(Fault)?.absent.is_empty())
        })
    }

    /// A folder for `PYTHONPATH` with [`FORK_HOOK`] in it, compiled once for all who start with it.
    pub fn hook_folder(&self) -> Option<&Path> {
        let make = || {
            let name = RelPath::new("sitecustomize.py")?;
            let sources = [(&name, FORK_HOOK.to_owned())].into();
            let question = PythonQuestion { sources, to_compile: vec![&name], modules: Vec::new() };
            let code = self.check(&question).ok()?.ok()?.compiled.remove(&name)?;
            let folder = self.sandbox.scratch().ok()?;
            disk::write_file(&folder.path().join("sitecustomize.pyc"), &code).ok()?;
            Some(folder)
        };
        self.hook_folder.get_or_init(make).as_ref().map(Scratch::path)
    }

    pub fn count(&self, add: impl FnOnce(&mut PythonCounters)) {
        add(&mut lock(&self.counters));
    }

    /// A folder for `PYTHONPATH`, if any of the `libraries` are Python's.
    pub fn library_folder(&self, libraries: &Libraries) -> Result<Option<Arc<Scratch>>, Fault> {
        self.library_folders.get(&libraries.digest, || {
            let mut files = disk::with_extension(&libraries.files, PROFILE.extensions[0]);
            if files.is_empty() {
                return Ok(None);
            }
            files.values_mut().for_each(|text| *text = as_utf8(text));
            let folder = self.sandbox.scratch()?;
            disk::write_all(folder.path(), &files)?;
            Ok(Some(Arc::new(folder)))
        })
    }
}
