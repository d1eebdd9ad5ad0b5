//! What a problem supplies to every submission.

use std::sync::{Arc, OnceLock};

use super::Java;
use super::class_path::ClassPath;
use super::javac::{Compiled, SOURCES};
use crate::error::Fault;
use crate::lang::workspace::with_extension;
use crate::model::FileSet;

/// Java sources and jars that a problem supplies to every submission. Compiled on first use.
pub struct Libraries {
    files: FileSet,
    compiled: OnceLock<Result<Arc<ClassPath>, Fault>>,
}

impl Libraries {
    /// `files` holds the `.java` files and jars of all of a problem's libraries.
    pub fn new(files: FileSet) -> Self {
        Self { files, compiled: OnceLock::new() }
    }

    pub(super) fn class_path(&self, java: &Java) -> Result<Arc<ClassPath>, Fault> {
        self.compiled.get_or_init(|| self.compile(java).map(Arc::new)).clone()
    }

    fn compile(&self, java: &Java) -> Result<ClassPath, Fault> {
        let jars = with_extension(&self.files, "jar");
        if let Some((name, _)) = jars.iter().find(|(_, jar)| !super::class_path::is_jar(jar)) {
            return Err(Fault::new(format!(
                "the library {name} is damaged or is not a jar; replace it"
            )));
        }
        let only_jars = ClassPath::new(FileSet::new(), jars.clone());
        let sources = with_extension(&self.files, "java");
        if sources.is_empty() {
            return Ok(only_jars);
        }
        let roots: Vec<_> = sources.keys().cloned().collect();
        match java.compile(&sources, &roots, &[&only_jars])? {
            Compiled::Classes(classes) => Ok(ClassPath::new(classes, jars)),
            Compiled::Rejected(message) => Err(Fault::new(format!(
                "the problem's `libraries` do not compile; mend them and grade again:\n{}",
                message.replace(&format!("{SOURCES}/"), "").trim_end()
            ))),
        }
    }
}
