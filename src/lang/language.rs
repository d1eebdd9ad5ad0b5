//! What the grader asks of a language.

use std::ops::Range;

use super::lexer::Token;
use super::profile::Profile;
use super::provided::{ProvidedContext, ProvidedEntry};
use super::settings::SettingMistake;
use super::survey::{Clash, Survey};
use super::toolchain::{Libraries, ToolHome, Toolchain};
use super::unit::UnitTesting;
use crate::exec::Sandbox;
use crate::prelude::*;

pub trait Language: Sync {
    fn profile(&self) -> &'static Profile;

    /// Reads the sources of this language among a submission's `files`.
    fn survey<'a>(
        &self,
        files: &'a FileSet,
        libraries: &Libraries,
        given: ProvidedContext<'a>,
    ) -> Box<dyn Survey<'a> + 'a>;

    /// Reads the sources of this language among a problem's provided `files`.
    fn provided_entries(
        &self,
        files: &FileSet,
        libraries: &Libraries,
    ) -> Result<Vec<ProvidedEntry>, Clash>;

    fn unit_testing(&self) -> Option<&'static dyn UnitTesting> {
        None
    }

    /// The framework that `source` is written for, if that is one whose tests cannot be run.
    fn other_test_framework(&self, _source: &str) -> Option<&'static str> {
        None
    }

    /// Whether `source` has the file at `path`, which is no source, built into it.
    fn includes(&self, _source: &str, _path: &str) -> bool {
        false
    }

    /// The file in which a student would put the program that a course calls `main`.
    fn file_for(&self, main: &str) -> String;

    /// Whether a program that goes by `name` is the one that a course calls `main`.
    fn is_called(&self, name: &str, main: &str) -> bool {
        name == main
    }

    /// What a course would call `program`, if its name says anything.
    fn main_of(&self, program: &Program) -> Option<String>;

    /// For a source whose nearest folders have a meaning, how many others are above those.
    fn spare_folders(&self, _path: &str, _source: &str) -> Option<usize> {
        None
    }

    /// The project that holds a file which every project has under the same name.
    fn project_of(&self, _path: &RelPath, _files: &FileSet) -> Option<String> {
        None
    }

    /// Whether a student's `source`, which `libraries` replace, may be their work on a skeleton
    /// rather than a copy.
    fn fills_in_library(&self, _source: &[u8], _libraries: &Libraries) -> bool {
        false
    }

    /// Causes that show in the source, or in what the runtime said.
    fn explain(&self, run: &FailedRun<'_>) -> Vec<Hint>;

    /// The first error of a compiler's message, as it is and without the student's own names.
    fn compile_error(&self, message: &str) -> (String, String) {
        super::gist::compile_error(message)
    }

    /// The lines that would bring in what a compiler's or a runtime's message misses.
    fn missing_imports(&self, _message: &str) -> Vec<String> {
        Vec::new()
    }

    /// The bytes of a source that are its writer's own tests, and no part of the program.
    fn tests_in(&self, _source: &str) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// Where what it builds tells which names a program uses.
    fn uses_reader(&self) -> Option<UsesReader> {
        None
    }

    /// Whether the runtime gave this exit status for an error that the program did not handle.
    fn has_crashed(&self, status: i32, stderr: &[u8]) -> bool;

    /// What the runtime said that points beyond the program, which was given this many arguments.
    fn outside_causes(&self, run: &FailedRun<'_>, arguments: usize) -> Vec<OutsideCause>;

    /// Whether a source, given as its `tokens`, looks at the program's arguments.
    fn reads_arguments(&self, tokens: &[Token<'_>]) -> bool;

    /// Whether it opens a file that must be there already.
    fn reads_files(&self, tokens: &[Token<'_>]) -> bool;

    /// Why the end of a program's output may have been lost.
    fn unflushed_output(&self, program: &Program) -> Option<String>;

    /// Builds nothing. The fault for a missing toolchain says how to install it. With
    /// `always_fresh`, no process serves more than one build or run.
    fn find_toolchain(
        &self,
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        settings: &LanguageSettings,
    ) -> Result<Arc<dyn Toolchain>, Fault>;

    /// Refuses what [`Profile::settings`] alone does not. It needs no toolchain.
    fn check_settings(&self, _: &LanguageSettings) -> Result<(), SettingMistake> {
        Ok(())
    }

    /// The course's own scripts that the settings name, which a pack must hold.
    fn scripts_in_course(&self, _: &LanguageSettings) -> Vec<RelPath> {
        Vec::new()
    }

    /// Its installation, where style checkers run on that.
    fn tool_home(&self) -> Option<ToolHome> {
        None
    }

    /// What style checkers need in their working folder to read `program`, whose own `sources`,
    /// entry first, lie in `folder` there. None of it lets a student choose what is checked.
    fn style_project(&self, _program: &Program, _sources: &[RelPath], _folder: &str) -> FileSet {
        FileSet::new()
    }

    /// The options that make JPlag, and Dolos, read its sources.
    fn similarity_options(&self) -> [String; 2] {
        [(); 2].map(|()| format!("-l {}", self.profile().id))
    }

    /// What [`Profile::gradescope_script`] finds in its array `ID_wants`.
    fn gradescope_wants(&self, _: &LanguageSettings) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }

    /// [`Toolchain::counters`] before any work.
    fn idle_counters(&self) -> Option<serde_json::Value> {
        None
    }
}

/// Lists them, from a program and what its build gave.
pub type UsesReader = fn(&Program, &FileSet) -> Vec<CompiledUse>;

/// A class, field or method that compiled code refers to.
pub struct CompiledUse {
    pub package: Vec<String>,
    /// The class, any classes within it, and perhaps a member.
    pub names: Vec<String>,
    /// The student declared it.
    pub is_own: bool,
    pub place: CodeLine,
}

pub struct FailedRun<'a> {
    pub program: &'a Program,
    pub stderr: &'a [u8],
    pub crashed: bool,
    /// It exited cleanly, having printed only the start of what was expected.
    pub stopped_early: bool,
}
