//! Java, as the rest of the grader sees it.

use super::jdk::Jdk;
use super::profile::{JavaEntry, PROFILE};
use super::release;
use super::source_file::matches_its_package;
use super::survey::JavaSurvey;
use super::{Counters, JavaToolchain, hints};
use crate::exec::Sandbox;
use crate::lang::language::{FailedRun, Language, UsesReader};
use crate::lang::lexer::Token;
use crate::lang::profile::Profile;
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::survey::{Clash, Survey, simple_name};
use crate::lang::toolchain::{Libraries, ToolHome, Toolchain};
use crate::lang::unit::UnitTesting;
use crate::prelude::*;

pub struct Java;

impl Language for Java {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn survey<'a>(
        &self,
        files: &'a FileSet,
        libraries: &Libraries,
        given: ProvidedContext<'a>,
    ) -> Box<dyn Survey<'a> + 'a> {
        Box::new(JavaSurvey::new(files, &libraries.files, given))
    }

    fn provided_entries(
        &self,
        files: &FileSet,
        libraries: &Libraries,
    ) -> Result<Vec<ProvidedEntry>, Clash> {
        JavaSurvey::new(files, &libraries.files, ProvidedContext::NOTHING).as_provided()
    }

    fn unit_testing(&self) -> Option<&'static dyn UnitTesting> {
        Some(&super::junit::JUnit)
    }

    fn tool_home(&self) -> Option<ToolHome> {
        Some(Jdk::find().ok()?.tool_home())
    }

    fn file_for(&self, main: &str) -> String {
        format!("{main}.java")
    }

    fn main_of(&self, program: &Program) -> Option<String> {
        let JavaEntry::Java { main_class, .. } = program.entry.read() else { return None };
        Some(simple_name(&main_class).to_owned())
    }

    fn spare_folders(&self, path: &str, source: &str) -> Option<usize> {
        matches_its_package(path, source)
    }

    fn fills_in_library(&self, source: &[u8], libraries: &Libraries) -> bool {
        super::skeleton::is_filled_in(source, &libraries.files)
    }

    fn explain(&self, run: &FailedRun<'_>) -> Vec<Hint> {
        [hints::two_readers, hints::no_terminal, hints::thrown]
            .iter()
            .filter_map(|hint| hint(run))
            .collect()
    }

    fn compile_error(&self, message: &str) -> (String, String) {
        hints::compile_error(message)
    }

    fn missing_imports(&self, message: &str) -> Vec<String> {
        hints::missing_imports(message)
    }

    fn uses_reader(&self) -> Option<UsesReader> {
        Some(super::uses::read)
    }

    fn has_crashed(&self, status: i32, stderr: &[u8]) -> bool {
        hints::has_crashed(status, stderr)
    }

    fn outside_causes(&self, run: &FailedRun<'_>, arguments: usize) -> Vec<OutsideCause> {
        super::outside::causes(run, arguments)
    }

    fn reads_arguments(&self, tokens: &[Token<'_>]) -> bool {
        super::outside::reads_arguments(tokens)
    }

    fn reads_files(&self, tokens: &[Token<'_>]) -> bool {
        super::outside::reads_files(tokens)
    }

    fn unflushed_output(&self, program: &Program) -> Option<String> {
        hints::unflushed_writer(program)
    }

    fn find_toolchain(
        &self,
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        settings: &LanguageSettings,
    ) -> Result<Arc<dyn Toolchain>, Fault> {
        Ok(Arc::new(JavaToolchain::find(sandbox, always_fresh, settings)?))
    }

    fn gradescope_wants(&self, settings: &LanguageSettings) -> Result<Vec<String>, Fault> {
        Ok(release::packaged_jdk(settings).iter().map(u32::to_string).collect())
    }

    fn idle_counters(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!(Counters::default()))
    }
}
