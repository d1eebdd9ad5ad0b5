//! Warns where a comparison would accept more than its author may expect.

use crate::config::read_all_expected;
use crate::judge::compare;
use crate::prelude::*;
use crate::runner::{Stimulus, each_expected};
use crate::workspace::Workspace;

const MOST_BLANK_BYTES: u64 = 256;

pub fn warn<'a>(workspace: &Workspace, problems: impl IntoIterator<Item = &'a Problem>) {
    problems.into_iter().flat_map(warnings).for_each(|text| workspace.warn(text));
}

pub fn warnings(problem: &Problem) -> impl Iterator<Item = String> {
    blurred_integers(problem).into_iter().chain(only_words(problem)).chain(blank(problem))
}

/// Not where a status, a file, an error message or a checker is what the test is about.
fn blank(problem: &Problem) -> Option<String> {
    // These modes have their own word on such a test.
    let mode = problem.comparison.mode;
    if problem.checker.is_some() || matches!(mode, CompareMode::Numbers | CompareMode::Contains) {
        return None;
    }
    let is_blank = |bytes: &[u8]| bytes.trim_ascii().is_empty();
    let is_empty = |test: &&OutputTest| {
        // Read afresh, since `regen` may just have written them.
        let saved = |file| {
            let path = test.place_for(file);
            let is_large = path.metadata().is_ok_and(|it| it.len() > MOST_BLANK_BYTES);
            if is_large {
                Some(false)
            } else {
                Some(is_blank(decode(&read_file(&path).ok()?).0.as_bytes()))
            }
        };
        saved(CaseFile::Output) == Some(true)
            && !test.place_for(CaseFile::Outputs).is_dir()
            && (test.status == Some(0)
                && (test.has(CaseFile::Status) || saved(CaseFile::Status).is_none()))
            && !(problem.io.check_stderr && saved(CaseFile::Stderr) == Some(false))
    };
    let name = |test: &OutputTest| {
        let path = test.place_for(CaseFile::Output);
        path.strip_prefix(&problem.suite).unwrap_or(&path).to_string_lossy().into_owned()
    };
    let names = problem.output_tests().filter(is_empty).map(name).collect_vec();
    (!names.is_empty()).then(|| {
        format!(
            "in {}, the expected output is empty in {}, so a program that prints nothing passes there",
            problem.id,
            listed(&names),
        )
    })
}

/// An output that cannot be read is reported when its suite is loaded.
fn each_test(problem: &Problem) -> impl Iterator<Item = (&OutputTest, Expected)> {
    problem.output_tests().filter_map(|test| Some((test, read_all_expected(problem, test).ok()?)))
}

fn only_words(problem: &Problem) -> Option<String> {
    if problem.comparison.mode != CompareMode::Numbers {
        return None;
    }
    let mut names = Vec::new();
    for (test, expected) in each_test(problem) {
        let Ok(given) = Stimulus::of(problem, test) else { continue };
        let wordy = each_expected(problem, test, &expected)
            .filter(|it| it.is_text() && !it.wants_a_number(&given));
        // The names of a hidden test's own files are part of it.
        let paths = wordy
            .map(|it| if problem.hides(&test.name) { test.place_for(it.file) } else { it.path });
        names.extend(paths.dedup().map(|path| {
            path.strip_prefix(&problem.suite).unwrap_or(&path).to_string_lossy().into_owned()
        }));
    }
    (!names.is_empty()).then(|| {
        format!(
            "in {}, no number is expected in {} ({}){}, so with `compare = \"numbers\"` any words \
             pass there, and so does printing nothing; if the words matter, choose another `compare`",
            problem.id,
            count(names.len(), "file"),
            listed(&names),
            if problem.io.echo_input { " but those that are typed" } else { "" },
        )
    })
}

fn blurred_integers(problem: &Problem) -> Option<String> {
    problem.comparison.float_tolerance?;
    let blurred = each_test(problem).filter_map(|(test, expected)| {
        let mut texts = each_expected(problem, test, &expected).filter(|it| it.is_text());
        let number = texts.find_map(|it| compare::blurred_integer(it.bytes, problem.comparison))?;
        Some((&test.name, number))
    });
    let blurred = blurred.collect_vec();
    let (first, number) = blurred.first()?;
    let example = match problem.hides(first) {
        true => String::new(),
        false => format!(", such as one that is 1 away from {number}"),
    };
    Some(format!(
        "in {}, `float_tolerance` would accept a wrong integer{example}, because it grows with \
         the expected number (see {}: {}); lower it, or use a checker",
        problem.id,
        count(blurred.len(), "test"),
        listed(blurred.iter().map(|(name, _)| name)),
    ))
}
