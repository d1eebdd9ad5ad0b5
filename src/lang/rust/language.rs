//! Rust, as the rest of the grader sees it.

use std::ops::Range;
use std::sync::OnceLock;

use super::installation::Installation;
use super::outline::RustFile;
use super::profile::{PROFILE, RustEntry};
use super::survey::RustSurvey;
use super::unit::{CargoTests, SurveyWithTests};
use super::with_provided::SurveyWithProvided;
use super::{RustToolchain, cargo, gaps, hints, style_package};
use crate::exec::Sandbox;
use crate::lang::language::{FailedRun, Language};
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::lang::profile::Profile;
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::survey::{Clash, Survey};
use crate::lang::toolchain::{Libraries, ToolHome, Toolchain};
use crate::lang::unit::UnitTesting;
use crate::paths;
use crate::prelude::*;
use crate::threads::Memo;

pub struct Rust;

impl Language for Rust {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn survey<'a>(
        &self,
        files: &'a FileSet,
        libraries: &Libraries,
        given: ProvidedContext<'a>,
    ) -> Box<dyn Survey<'a> + 'a> {
        if given.provided.test_entry.as_ref().is_some_and(|entry| entry.language == PROFILE.id) {
            return Box::new(SurveyWithTests::new(files, libraries, given));
        }
        match given
            .provided
            .files
            .keys()
            .any(|path| PROFILE.is_source(path.as_str()) || path.file_name() == gaps::MANIFEST)
        {
            true => Box::new(SurveyWithProvided::new(files, given)),
            false => Box::new(RustSurvey::new(files)),
        }
    }

    fn provided_entries(
        &self,
        files: &FileSet,
        _: &Libraries,
    ) -> Result<Vec<ProvidedEntry>, Clash> {
        gaps::entries(files)
    }

    fn unit_testing(&self) -> Option<&'static dyn UnitTesting> {
        Some(&CargoTests)
    }

    fn includes(&self, source: &str, path: &str) -> bool {
        let named = RustFile::of(source.as_bytes()).named_files;
        named.iter().any(|name| paths::file_name(name) == paths::file_name(path))
    }

    fn tool_home(&self) -> Option<ToolHome> {
        Some(Installation::find().ok()?.tool_home())
    }

    fn style_project(&self, program: &Program, sources: &[RelPath], folder: &str) -> FileSet {
        style_package::around(program, sources, folder)
    }

    fn file_for(&self, main: &str) -> String {
        format!("{}.rs", snake_case(main))
    }

    fn is_called(&self, name: &str, main: &str) -> bool {
        name == main || name.replace('-', "_") == snake_case(main)
    }

    fn main_of(&self, program: &Program) -> Option<String> {
        let name = match program.entry.read() {
            RustEntry::Rustc { root } => paths::stem(root.as_str()).to_owned(),
            RustEntry::Cargo { binary, .. } => binary,
            RustEntry::Tests(_) => return None,
        };
        let capitalised = |word: &str| {
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            first.to_uppercase() + rest
        };
        (name != "main").then(|| name.split(['_', '-', ' ']).map(capitalised).collect())
    }

    fn project_of(&self, path: &RelPath, files: &FileSet) -> Option<String> {
        cargo::package_of(path, files)
    }

    fn explain(&self, run: &FailedRun<'_>) -> Vec<Hint> {
        hints::crash(run).into_iter().collect()
    }

    fn missing_imports(&self, message: &str) -> Vec<String> {
        hints::missing_imports(message)
    }

    fn tests_in(&self, source: &str) -> Vec<Range<usize>> {
        super::unit::own_tests(source)
    }

    fn has_crashed(&self, status: i32, stderr: &[u8]) -> bool {
        hints::has_crashed(status, stderr)
    }

    fn outside_causes(&self, run: &FailedRun<'_>, arguments: usize) -> Vec<OutsideCause> {
        let wants_more = hints::wants_arguments(run, arguments);
        let in_provided = hints::panicked_in_provided(run).then_some(OutsideCause::CrashInProvided);
        wants_more.then_some(OutsideCause::Arguments).into_iter().chain(in_provided).collect()
    }

    fn reads_arguments(&self, tokens: &[Token<'_>]) -> bool {
        tokens
            .windows(3)
            .any(|near| matches!(near, [Word("args" | "args_os"), Mark('('), Mark(')')]))
    }

    fn reads_files(&self, tokens: &[Token<'_>]) -> bool {
        tokens.windows(4).any(|near| match near {
            [Word("File"), .., Word("open")] => true,
            [Word("fs"), .., Word(function)] => function.starts_with("read"),
            _ => false,
        })
    }

    fn unflushed_output(&self, program: &Program) -> Option<String> {
        hints::unflushed_writer(program)
    }

    fn find_toolchain(
        &self,
        sandbox: Arc<Sandbox>,
        always_fresh: bool,
        _: &LanguageSettings,
    ) -> Result<Arc<dyn Toolchain>, Fault> {
        let installation = Installation::find()?;
        Ok(Arc::new(RustToolchain {
            sandbox,
            installation,
            denied_lints: Memo::new(),
            crate_stores: Memo::new(),
            always_fresh,
            quick_link: OnceLock::new(),
        }))
    }
}

/// `TwoSum` as Rust would write it: `two_sum`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let follows_lower =
            at > 0 && letters[at - 1].is_alphanumeric() && !letters[at - 1].is_uppercase();
        let ends_acronym = at > 0
            && letters[at - 1].is_uppercase()
            && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_lower || ends_acronym) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake.replace('-', "_")
}
