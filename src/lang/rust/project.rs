//! Cargo packages.

use super::gaps::MANIFEST;
use super::package::{PackageSettings, in_code};
use super::profile::PROFILE;
use super::vendored::Supplied;
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::lang::project::{ProjectRules, SourceRole};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

pub static RULES: ProjectRules = ProjectRules {
    build_files: &[(MANIFEST, "Cargo")],
    role,
    always_runs_inner_tests: true,
    code_folders: &["src"],
    goes_by_path: false,
    supplied: &["build"],
    framework_files: &[],
    unsupplied,
};

fn role(path: &str, text: &str) -> SourceRole {
    let is_for_tests = |it: &[Token<'_>]| {
        matches!(it, [Mark('[' | ':'), Word("test"), Mark(']')])
            || matches!(it, [Word("cfg"), Mark('('), Word("test")])
    };
    let has_tests = PROFILE.syntax.tokens(text).windows(3).any(is_for_tests);
    let is_apart =
        !paths::is_within(path, "src") && words_of(path).any(|it| it.starts_with("test"));
    match (is_apart, has_tests) {
        // A macro in another file may write its tests.
        (true, _) => SourceRole::Tests,
        (false, true) => SourceRole::CodeWithTests,
        (false, false) => SourceRole::Code,
    }
}

fn unsupplied(file: &str, text: &str, given: &Libraries) -> Option<String> {
    let settings = PackageSettings::read(text.as_bytes()).ok()?;
    let supplied = Supplied::of(&given.crates);
    let asked = settings.dependencies.values().chain(settings.test_dependencies.values());
    let lacking = asked.map(|it| &it.package).filter(|it| !supplied.has_package(&in_code(it)));
    let lacking = lacking.unique().collect_vec();
    let run = match file {
        MANIFEST => "run `cargo vendor` beside it".to_owned(),
        _ => format!("add that to {MANIFEST}, run `cargo vendor`"),
    };
    (!lacking.is_empty()).then(|| {
        format!(
            "asks for {}, which the course does not supply; {run}, and name the folder \
             that it writes in `crates`",
            listed(lacking)
        )
    })
}
