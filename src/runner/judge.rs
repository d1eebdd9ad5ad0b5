//! What a problem's outputs are judged with, loaded once for a whole class.

use std::sync::OnceLock;

use super::{Engine, Runnable};
use crate::config::read_data;
use crate::intake::{self, Wanted, locate_reference, locate_tool};
use crate::lang::{self, Libraries, NOT_PROVIDED, Provided};
use crate::prelude::*;

/// A problem's comparison or checker.
pub struct Judge<'a> {
    pub(super) engine: &'a Engine,
    pub problem: &'a Problem,
    pub libraries: Libraries,
    pub provided: Provided,
    /// The problem's `files`.
    pub data: DataFiles,
    pub(super) checker: Option<Program>,
    /// Built when the first output needs it.
    pub(super) built: OnceLock<Result<Runnable<'a>, Fault>>,
    misfit_of_reference: OnceLock<Option<Explanation>>,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let libraries = intake::load_supplies(problem)?;
        let provided = intake::load_provided(problem, &libraries)?;
        let role = format!("the checker of {}", problem.id);
        let checker = problem
            .checker
            .as_ref()
            .map(|tool| locate_tool(&role, tool, &libraries))
            .transpose()?;
        let data = read_data(&problem.data)?;
        Ok(Self {
            engine,
            problem,
            libraries,
            provided,
            data,
            checker,
            built: OnceLock::new(),
            misfit_of_reference: OnceLock::new(),
        })
    }

    /// What to look for in a submission that is for this problem alone.
    pub fn wanted(&self) -> Wanted<'_> {
        Wanted::of(self.problem, &self.libraries, &self.provided)
    }

    /// One of the problem's own programs, compiled. `role` is as in "reference".
    pub fn tool(&self, role: &str, tool: &Tool) -> Result<Runnable<'a>> {
        let role = format!("the {role} of {}", self.problem.id);
        let is_reference = self.problem.reference.as_ref() == Some(tool);
        let provided = if is_reference { &self.provided } else { &NOT_PROVIDED };
        let program = locate_reference(&role, tool, &self.libraries, provided)?;
        let built = if is_reference { self.compile(program) } else { self.compile_tool(program) }?;
        built.map_err(|why| Error::in_file(&tool.path, format!("{role} {why}")))
    }

    /// Why no student is to blame for not compiling with the provided code: the reference does not
    /// either. Students' copies of a course have none to ask.
    pub(super) fn misfit_of_reference(&self) -> Option<Explanation> {
        let find = || {
            let reference = self.problem.reference.as_ref()?;
            let program =
                locate_reference("it", reference, &self.libraries, &self.provided).ok()?;
            program.provided.first()?;
            let message = self.compile(program).ok()?.err()?;
            let what = "The course's own solution does not compile with its provided code either. \
                        This is a mistake in the course's set-up.";
            let remedy = format!(
                "mend `provided` or the reference, and grade again. The reference {}",
                excerpt(message.as_bytes(), 8, 200).trim_end()
            );
            Some(Explanation::new(what.to_owned(), &remedy))
        };
        self.misfit_of_reference.get_or_init(find).clone()
    }

    /// A program ready to run, or the end of a sentence that says why not.
    pub fn compile(&self, program: Program) -> Result<Result<Runnable<'a>, String>, Fault> {
        Ok(self.build(program)?.map_err(complaint))
    }

    /// The same, with the failure as it is.
    pub fn build(&self, program: Program) -> Result<Build<Runnable<'a>>, Fault> {
        self.build_with(self.problem.languages.settings_of(program.language), program)
    }

    /// The same for a checker, a generator or a validator.
    pub(super) fn compile_tool(
        &self,
        program: Program,
    ) -> Result<Result<Runnable<'a>, String>, Fault> {
        let settings = self.problem.languages.settings_of(program.language);
        let settings = lang::tool_settings(program.language, settings);
        Ok(self.build_with(&settings, program)?.map_err(complaint))
    }

    fn build_with(
        &self,
        settings: &LanguageSettings,
        program: Program,
    ) -> Result<Build<Runnable<'a>>, Fault> {
        let runnable = Runnable::new(self.engine, program, &self.libraries, settings)?;
        Ok(runnable.compile()?.map(|()| runnable))
    }

    /// Changes whenever the same output could get another verdict, and with the provided code.
    pub fn digest(&self) -> Digest {
        let args = self.problem.checker.as_ref().map(|tool| &tool.args);
        let checker = self.checker.as_ref().map(Program::digest);
        let hash = Digest::builder("judge").value(&self.problem.comparison);
        let hash = hash.value(&checker).value(&args);
        let hash = self.provided.digest().into_iter().fold(hash, DigestBuilder::field);
        let hash = self.problem.languages.add_to(hash);
        if self.problem.partial_credit { hash.field("partial credit") } else { hash }.finish()
    }
}

fn complaint(why: BuildFailure) -> String {
    format!("does not compile:\n{}", why.to_string().trim_end())
}
