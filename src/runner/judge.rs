//! What a problem's outputs are judged with, loaded once for a whole class.

use std::sync::OnceLock;

use super::{Engine, Runnable};
use crate::config::read_data;
use crate::intake::{self, locate_tool};
use crate::lang::Libraries;
use crate::prelude::*;

/// A problem's comparison or checker.
pub struct Judge<'a> {
    pub(super) engine: &'a Engine,
    pub problem: &'a Problem,
    pub libraries: Libraries,
    /// The problem's `files`.
    pub data: DataFiles,
    pub(super) checker: Option<Program>,
    /// Built when the first output needs it.
    pub(super) built: OnceLock<Result<Runnable<'a>, Fault>>,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let libraries = intake::load_libraries(&problem.libraries)?;
        let role = format!("the checker of {}", problem.id);
        let checker = problem
            .checker
            .as_ref()
            .map(|tool| locate_tool(&role, tool, &libraries))
            .transpose()?;
        let data = read_data(&problem.data)?;
        Ok(Self { engine, problem, libraries, data, checker, built: OnceLock::new() })
    }

    /// One of the problem's own programs, compiled. `role` is as in "reference".
    pub fn tool(&self, role: &str, tool: &Tool) -> Result<Runnable<'a>> {
        let role = format!("the {role} of {}", self.problem.id);
        let built = self.compile(locate_tool(&role, tool, &self.libraries)?)?;
        built.map_err(|why| Error::in_file(&tool.path, format!("{role} {why}")))
    }

    /// A program ready to run, or the end of a sentence that says why not.
    pub fn compile(&self, program: Program) -> Result<Result<Runnable<'a>, String>, Fault> {
        let runnable = Runnable::new(self.engine, program, &self.libraries)?;
        let complaint =
            |why: BuildFailure| format!("does not compile:\n{}", why.to_string().trim_end());
        Ok(runnable.compile()?.map(|()| runnable).map_err(complaint))
    }

    /// Changes whenever the same output could get another verdict.
    pub fn digest(&self) -> Digest {
        let args = self.problem.checker.as_ref().map(|tool| &tool.args);
        let checker = self.checker.as_ref().map(Program::digest);
        let hash = Digest::builder("judge").value(&self.problem.comparison);
        let hash = hash.value(&checker).value(&args);
        if self.problem.partial_credit { hash.field("partial credit") } else { hash }.finish()
    }
}
