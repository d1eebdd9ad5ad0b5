//! Python, as the rest of the grader sees it.

use super::profile::PROFILE;
use super::survey::{self, PythonSurvey};
use super::toolchain::{PythonCounters, PythonToolchain};
use super::traceback::PythonTraceback;
use super::unit;
use super::{gradescope, hints, outside};
use crate::exec::Sandbox;
use crate::lang::language::{FailedRun, Language};
use crate::lang::lexer::Token::{self, Word};
use crate::lang::namesakes::is_same_name;
use crate::lang::profile::Profile;
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::survey::{Clash, Survey};
use crate::lang::toolchain::{Libraries, Toolchain};
use crate::lang::unit::UnitTesting;
use crate::prelude::*;

pub struct Python;

impl Language for Python {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn survey<'a>(
        &self,
        files: &'a FileSet,
        libraries: &Libraries,
        given: ProvidedContext<'a>,
    ) -> Box<dyn Survey<'a> + 'a> {
        Box::new(PythonSurvey::new(files, libraries, given))
    }

    fn provided_entries(
        &self,
        files: &FileSet,
        libraries: &Libraries,
    ) -> Result<Vec<ProvidedEntry>, Clash> {
        Ok(survey::provided_entries(files, libraries))
    }

    fn unit_testing(&self) -> Option<&'static dyn UnitTesting> {
        Some(&unit::PythonTesting)
    }

    fn file_for(&self, main: &str) -> String {
        format!("{main}.py")
    }

    fn is_called(&self, name: &str, main: &str) -> bool {
        is_same_name(name, main)
    }

    fn main_of(&self, program: &Program) -> Option<String> {
        let name = survey::names_of(program.sources.first()?).swap_remove(0);
        (!is_same_name(&name, "main")).then_some(name)
    }

    fn spare_folders(&self, path: &str, source: &str) -> Option<usize> {
        survey::spare_folders(path, source)
    }

    fn explain(&self, run: &FailedRun<'_>) -> Vec<Hint> {
        hints::raised(run).or_else(|| hints::never_called(run)).into_iter().collect()
    }

    fn missing_imports(&self, message: &str) -> Vec<String> {
        hints::missing_imports(message)
    }

    fn has_crashed(&self, status: i32, stderr: &[u8]) -> bool {
        status == 1 && PythonTraceback::last_in(stderr).is_some()
    }

    fn outside_causes(&self, run: &FailedRun<'_>, _: usize) -> Vec<OutsideCause> {
        outside::causes(run)
    }

    fn reads_arguments(&self, tokens: &[Token<'_>]) -> bool {
        tokens.iter().any(|token| matches!(token, Word("argv" | "argparse")))
    }

    fn reads_files(&self, tokens: &[Token<'_>]) -> bool {
        outside::reads_files(tokens)
    }

    fn unflushed_output(&self, program: &Program) -> Option<String> {
        hints::abrupt_exit(program)
    }

    fn find_toolchain(
        &self,
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        settings: &LanguageSettings,
    ) -> Result<Arc<dyn Toolchain>, Fault> {
        Ok(Arc::new(PythonToolchain::find(sandbox, always_fresh, settings)?))
    }

    fn gradescope_wants(&self, settings: &LanguageSettings) -> Result<Vec<String>, Fault> {
        gradescope::wants(settings)
    }

    fn idle_counters(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!(PythonCounters::default()))
    }

    fn similarity_options(&self) -> [String; 2] {
        ["-l python3".into(), "-l python".into()]
    }
}
