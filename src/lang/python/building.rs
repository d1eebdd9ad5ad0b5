//! Python's build, which is a check of syntax and imports, and what it installs.

use super::checking::{CHECKER, PythonQuestion};
use super::libraries::broken_library;
use super::other_versions::{newer_library, rejection};
use super::profile::{PythonEntry, PythonStart};
use super::script::PythonScript;
use super::services::refused_service;
use super::toolchain::{FORK_HOOK, PythonToolchain};
use super::unit;
use super::unsupplied::unsupplied_modules;
use crate::lang::provided::own_error;
use crate::lang::toolchain::{Executable, Libraries, Toolchain, ToolchainId};
use crate::prelude::*;
use crate::threads::lock;

impl PythonToolchain {
    fn build_script(
        &self,
        program: &Program,
        start: &PythonStart,
    ) -> Result<Build<FileSet>, Fault> {
        let sources =
            crate::lang::sources_in(program).map(|(path, text)| (path, text.into_owned()));
        let question = PythonQuestion {
            sources: sources.collect(),
            to_compile: program.hidden.iter().collect(),
            modules: Vec::new(),
        };
        let answer = match self.check(&question)? {
            Ok(answer) => answer,
            Err(limit) => return Ok(Err(BuildFailure::Rejected(limit, Vec::new()))),
        };
        let errors = answer.errors.iter().filter(|it| !start.optional.contains(&it.file));
        let (theirs, own): (Vec<_>, Vec<_>) =
            errors.partition(|it| program.provided.contains(&it.file));
        if let Some(error) = theirs.first() {
            return Ok(Err(own_error(program, &error.describe(program))));
        }
        if !own.is_empty() {
            return Ok(Err(rejection(program, &own, &self.interpreter)));
        }
        Ok(Ok(answer.compiled.into_iter().map(|(path, code)| (path, code.into())).collect()))
    }
}

impl Toolchain for PythonToolchain {
    fn identify(&self) -> ToolchainId {
        let ToolchainId { version, digest } = self.interpreter.id.clone();
        ToolchainId {
            version,
            digest: Digest::builder("python")
                .field(digest)
                .field(CHECKER)
                .field(FORK_HOOK)
                .finish(),
        }
    }

    fn build(&self, program: &Program, _libraries: &Libraries) -> Result<Build<FileSet>, Fault> {
        match program.entry.read() {
            PythonEntry::Script(start) => self.build_script(program, &start),
            PythonEntry::Tests(start, plan) => match unit::to_be_checked(program, &plan) {
                Ok(program) => self.build_script(&program, &start),
                Err(doubt) => Ok(Err(doubt)),
            },
        }
    }

    fn doubt(
        &self,
        program: &Program,
        libraries: &Libraries,
    ) -> Result<Option<Explanation>, Fault> {
        let unsupplied = unsupplied_modules(self, program, libraries)?;
        Ok(broken_library(self, program, libraries)?
            .or(unsupplied)
            .or_else(|| newer_library(program, &self.interpreter))
            .or_else(|| refused_service(program)))
    }

    fn counters(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!(*lock(&self.counters)))
    }

    fn install(
        self: Arc<Self>,
        program: &Program,
        built: &FileSet,
        libraries: &Libraries,
    ) -> Result<Box<dyn Executable>, Fault> {
        match program.entry.read() {
            PythonEntry::Script(start) => {
                Ok(Box::new(PythonScript::new(self, program, &start, built, libraries)?))
            }
            PythonEntry::Tests(_, plan) => unit::install(self, program, plan, libraries),
        }
    }
}
