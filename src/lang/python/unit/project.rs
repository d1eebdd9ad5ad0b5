//! Python projects, with or without packaging.

use super::doctests::has_examples;
use super::names::SuiteNames;
use super::settings::PytestSettings;
use super::sorting::{is_from_outside, is_made_for_tests};
use crate::lang::lexer::Token::{self, Word};
use crate::lang::project::{ProjectRules, SourceRole};
use crate::lang::python::imports::imports_of;
use crate::lang::python::interpreter::PythonInterpreter;
use crate::lang::python::profile::{INTERPRETER, PROFILE};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

pub static RULES: ProjectRules = ProjectRules {
    build_files: &[
        (PYPROJECT, PROFILE.name),
        ("requirements.txt", PROFILE.name),
        ("requirements-dev.txt", PROFILE.name),
        ("requirements-test.txt", PROFILE.name),
    ],
    role,
    always_runs_inner_tests: false,
    code_folders: &["src"],
    goes_by_path: true,
    supplied: &["setup"],
    framework_files: &[],
    unsupplied,
};

const PYPROJECT: &str = "pyproject.toml";

/// Tests get stand-ins for these.
const STOOD_IN_FOR: [&str; 3] = ["gradescope_utils", "pytest_gradescope", "pytest_utils"];

fn role(path: &str, text: &str) -> SourceRole {
    let tokens = PROFILE.syntax.tokens(text);
    let is_a_test =
        |it: &[Token<'_>]| matches!(it, [Word("def"), Word(name)] if name.starts_with("test"));
    let defines_tests = tokens.windows(2).any(is_a_test);
    let has_cases = tokens.contains(&Word("TestCase"));
    let is_named = PytestSettings::default().is_test_file(paths::file_name(path));
    let (Some(path), bytes) = (RelPath::new(path), text.as_bytes().into()) else {
        return SourceRole::Code;
    };
    let is_for_tests = is_made_for_tests(&SuiteNames::read([(&path, &bytes)]), 0);
    let has_framework = has_cases || tokens.contains(&Word("pytest"));
    let tests_other_code =
        || imports_of(text).iter().any(|it| !it.top().is_some_and(is_from_outside));
    if is_named && (defines_tests || has_cases) {
        SourceRole::Tests
    } else if defines_tests && has_framework {
        // Tests of the code in their own file would pass whatever a student wrote.
        if tests_other_code() { SourceRole::Tests } else { SourceRole::Code }
    } else if is_for_tests {
        SourceRole::Helper
    } else if has_examples(text) {
        SourceRole::CodeWithTests
    } else {
        SourceRole::Code
    }
}

fn unsupplied(file: &str, text: &str, _: &Libraries) -> Option<String> {
    let asked = if file == PYPROJECT { in_pyproject(text)? } else { text.to_owned() };
    let mut lacking = asked.lines().filter_map(package_of).unique().collect_vec();
    lacking.retain(|it| !STOOD_IN_FOR.contains(&plain(it).as_str()));
    let sites = PythonInterpreter::find(&LanguageSettings::default()).map(|it| it.path).ok()?;
    // Whatever is installed leaves NAME-VERSION.dist-info, or the like.
    let installed: HashSet<_> = (sites.iter().flat_map(paths::entries))
        .filter_map(|it| it.file_name().to_str()?.split('-').next().map(plain))
        .collect();
    lacking.retain(|it| !installed.contains(&plain(it)));
    (!lacking.is_empty()).then(|| {
        format!(
            "asks for {}, which this Python does not have; if the tests or students need that, run \
             `python3 -m venv .venv` and `.venv/bin/pip install {}`, and set `{INTERPRETER} = \
             \".venv\"` in [languages.python]",
            listed(&lacking),
            lacking.join(" ")
        )
    })
}

/// One requirement a line.
fn in_pyproject(text: &str) -> Option<String> {
    let table = text.parse::<toml::Table>().ok()?;
    let all = table.get("project")?.get("dependencies")?.as_array()?;
    Some(all.iter().filter_map(toml::Value::as_str).join("\n"))
}

/// Nothing for a comment, an option, a path or an address.
fn package_of(line: &str) -> Option<&str> {
    let line = line.trim();
    let end = line.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let (name, rest) = line.split_at(end.unwrap_or(line.len()));
    (name.starts_with(char::is_alphanumeric) && !rest.starts_with([':', '+', '/'])).then_some(name)
}

fn plain(package: &str) -> String {
    package.to_lowercase().replace(['-', '.'], "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirement_gives_its_package_alone() {
        let text =
            "# no\n-r more.txt\n./here\ngit+https://x/y\n\nNumPy>=1\n a-b[c] ; x\nd @ https://x";
        assert_eq!(text.lines().filter_map(package_of).join(" "), "NumPy a-b d");
    }
}
