//! What tests reach by a path, which may not be where the working folder has it.

use super::names::SuiteNames;
use super::statements::{strings, words};
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::lang::python::profile::PROFILE;
use crate::paths;
use crate::prelude::*;

/// A line with one of these looks at a file, and does not ask for one to be written.
const READERS: [&str; 6] =
    ["check_submitted_files", "open", "read_text", "exists", "isfile", "is_file"];

/// Endings of what a person writes, and no program.
const DOCUMENTS: [&str; 2] = [".md", ".pdf"];

fn lines<'n, 'a>(names: &'n SuiteNames<'a>) -> impl Iterator<Item = (usize, &'n [Token<'a>])> {
    (0..names.modules.len()).flat_map(|it| names.lines_of(it).map(move |line| (it, line)))
}

/// The folders other than the working one in which the tests may look for a script.
pub fn script_folders(names: &SuiteNames<'_>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (module, line) in lines(names) {
        for (at, token) in line.iter().enumerate() {
            let Text(text) = token else { continue };
            let Some(script) = text.split(' ').find(|it| it.ends_with(".py")) else { continue };
            let way = way_to(names, module, &line[..at]).into_iter().chain([paths::folder(script)]);
            let steps = way.flat_map(|it| it.split('/')).filter(|it| is_a_step(it)).join("/");
            if names.lines_of(module).any(|it| it.contains(&Word("__file__"))) {
                found.insert(paths::folder(names.modules[module].path.as_str()).to_owned());
            }
            found.extend((!script.starts_with('/')).then_some(steps));
        }
    }
    found.remove("");
    found
}

fn is_a_step(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '-')
}

/// The strings that are joined to what follows `before`, as in `ROOT / "src" /`.
fn way_to<'a>(names: &SuiteNames<'a>, module: usize, mut before: &[Token<'a>]) -> Vec<&'a str> {
    let is_a_call = words(before).any(|it| matches!(it, "join" | "joinpath" | "Path"));
    let mut way = Vec::new();
    while let [rest @ .., step, Mark(sign)] = before
        && (*sign == '/' || (*sign == ',' && is_a_call))
    {
        match step {
            Text(text) => way.insert(0, *text),
            Word(name) => {
                let value = names.constant(module, None, &[name]).map_or(&[][..], |it| it.1);
                return strings(value).chain(way).collect();
            }
            _ => break,
        }
        before = rest;
    }
    way
}

/// Whether the tests were written to be run from inside `folder`, and read its `entry` from there.
/// Where they have another way to it, the bare name may be for something that a student writes.
pub fn is_read_from_inside(names: &SuiteNames<'_>, folder: &str, entry: &str) -> bool {
    let steps = || lines(names).flat_map(|it| strings(it.1)).flat_map(|it| it.split('/'));
    let starts = |step: &str| {
        step.split(['{', '%']).next().is_some_and(|it| it.len() > 1 && entry.starts_with(it))
    };
    !lines(names).any(|it| it.1.contains(&Word("__file__")))
        && !steps().any(|it| it == paths::file_name(folder))
        && steps().any(starts)
}

/// The files other than code that the tests look for among a student's `files`, by their places.
/// One that the `program` may write is left out, since an old copy would pass for its work.
pub fn handed_in<'f>(
    names: &SuiteNames<'_>,
    files: &'f FileSet,
    program: &Program,
) -> Vec<(RelPath, &'f RelPath)> {
    let named = grouped(lines(names).flat_map(|(_, line)| strings(line).map(move |it| (it, line))));
    let own = program.sources.iter().filter_map(|it| files.get(it));
    let code = own.map(|it| String::from_utf8_lossy(it)).collect_vec();
    let find = |(text, lines): (&str, Vec<&[Token<'_>]>)| {
        let name = paths::file_name(text);
        let fitting = files.keys().filter(|it| it.file_name().eq_ignore_ascii_case(name));
        let path = fitting.min_by_key(|it| it.as_str().len())?;
        let is_read = lines.iter().all(|line| words(line).any(|it| READERS.contains(&it)))
            && !code.iter().any(|it| it.contains(name));
        let is_wanted = is_read || DOCUMENTS.iter().any(|it| name.ends_with(it));
        let is_the_courses = program.files.keys().any(|it| it.file_name() == name);
        let place = RelPath::new(text).or_else(|| RelPath::new(name))?;
        (is_wanted && !is_the_courses && !PROFILE.is_source(path.as_str())).then_some((place, path))
    };
    named.into_iter().filter_map(find).collect()
}
