//! An interpreter, and what all of its builds and runs share.

use std::sync::OnceLock;

use super::checking::{PythonAnswer, PythonCheckers, PythonQuestion};
use super::interpreter::PythonInterpreter;
use super::layout::as_utf8;
use super::profile::PROFILE;
use crate::exec::{Sandbox, Scratch};
use crate::lang::disk;
use crate::lang::toolchain::Libraries;
use crate::prelude::*;
use crate::threads::Memo;

pub struct PythonToolchain {
    pub sandbox: Arc<Sandbox>,
    pub interpreter: PythonInterpreter,
    pub always_fresh: bool,
    /// The folder of the code that runs unit tests, once that is needed.
    pub test_runner: OnceLock<Result<Scratch, Fault>>,
    checkers: PythonCheckers,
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
            checkers: PythonCheckers::default(),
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
