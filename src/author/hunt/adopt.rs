//! Adds a find to the suite.

use std::fs;

use super::Find;
use crate::config::as_input;
use crate::exec::interrupt;
use crate::paths;
use crate::prelude::*;
use crate::store::atomic;
use crate::workspace::Workspace;

pub fn check_case_name(name: &str) -> Result<String, String> {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let name = name.strip_suffix(".in").unwrap_or(name);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) || name.len() > 100 {
        Err("use up to 100 letters and digits, with - or _ between them".to_owned())
    } else if name.to_lowercase().starts_with("sample") {
        Err("cases named sample* have hand-written outputs; choose another name".to_owned())
    } else {
        Ok(name.to_owned())
    }
}

/// Writes `NAME.in` and `NAME.out`, or `NAME-2` and so on if that name is in use.
pub fn add_find(workspace: &Workspace, problem: &Problem, name: &str, find: &Find) -> Result<()> {
    interrupt::checkpoint();

    // Read afresh, since an earlier find may have been added since the settings were loaded.
    let files = paths::sorted_entries(&problem.suite).map_err(in_file(&problem.suite))?;
    let inputs =
        files.iter().filter(|path| path.is_file() && path.extension() == Some("in".as_ref()));
    // With arguments or files, the same input is another test.
    let (plain, others): (Vec<_>, Vec<_>) =
        problem.output_tests().partition(|it| it.has_only_input());
    let inputs =
        inputs.map(PathBuf::as_path).filter(|it| others.iter().all(|test| test.place() != *it));
    for input in plain.into_iter().map(OutputTest::place).chain(inputs) {
        if *as_input(problem, read_file(input)?) == *find.input {
            workspace.note(format!("the suite already has this input, as {}", input.display()));
            return Ok(());
        }
    }
    // Such an output is from a run that was killed before it wrote the input.
    let is_half_added = |path: &&PathBuf| {
        path.extension() == Some("out".as_ref())
            && fs::read(path).is_ok_and(|it| *it == *find.expected)
    };
    let taken: HashSet<String> = files
        .iter()
        .filter(|path| !is_half_added(path))
        .filter_map(|path| Some(path.file_stem()?.to_string_lossy().to_lowercase()))
        .collect();
    let free = free_name(name, |name| !taken.contains(&name.to_lowercase()));
    let (input, output) = match &problem.names {
        Some(names) => named_places(&problem.suite, names, name)?,
        None => ["in", "out"].map(|it| problem.suite.join(format!("{free}.{it}"))).into(),
    };
    // The output goes first: an input without one would stop the next run.
    atomic::write_durably(&output, &find.expected)?;
    atomic::write_durably(&input, &find.input)?;
    workspace.note(format!("added {}; it counts from the next `grader grade`", input.display()));
    Ok(())
}

/// For a new input and its output, in a suite whose files have other `names`.
fn named_places(suite: &Path, names: &FileNaming, name: &str) -> Result<(PathBuf, PathBuf)> {
    let has_room = names.patterns().all(|(_, pattern)| pattern.contains('*'));
    let places = |label: &str| {
        let place = |file| Some(suite.join(names.path(file, label)?));
        place(CaseFile::Input).zip(place(CaseFile::Output)).filter(|_| has_room)
    };
    let is_taken = |(input, output): (PathBuf, PathBuf)| input.exists() || output.exists();
    let cause = "`names` allows no further input; give `in` and `out` a * each";
    places(&free_name(name, |label| !places(label).is_some_and(is_taken)))
        .ok_or_else(|| Error::in_file(suite, cause))
}
