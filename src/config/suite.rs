//! Lists a suite's steps, and reads their files.

use walkdir::{DirEntry, WalkDir};

use crate::paths::real;
use crate::prelude::*;

/// In order of preference.
const OUTPUT_ENDINGS: [&str; 3] = ["out", "ans", "expected"];

/// Every `NAME.in` below `folder`, sorted by name.
pub fn list_steps(folder: &Path, limits: Limits, warnings: &mut Vec<String>) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (name, mut files) in files_by_name(folder)? {
        let mut outputs = OUTPUT_ENDINGS.iter().filter_map(|ending| files.get(*ending).cloned());
        let (expected, unused) = (outputs.next(), outputs.next());
        if let (Some(used), Some(unused)) = (&expected, unused) {
            let (unused, used) = (unused.display(), used.display());
            warnings.push(format!("{unused} is not used, because {used} is; remove one"));
        }
        match (files.remove("in"), expected) {
            (Some(input), expected) => {
                let expected = expected.unwrap_or_else(|| input.with_extension(OUTPUT_ENDINGS[0]));
                steps.push(Step::Output(OutputTest { name, input, expected, limits }));
            }
            (None, Some(orphan)) => {
                let orphan = orphan.display();
                warnings.push(format!("{orphan} is not a test, because there is no {name}.in"));
            }
            (None, None) => {
                let misnamed = files.get("txt").filter(|_| name.to_lowercase().ends_with(".in"));
                warnings.extend(misnamed.map(|path| {
                    format!("{} is not a test; drop the .txt from its name", path.display())
                }));
            }
        }
    }
    Ok(steps)
}

/// A test that one problem hides would be given away by another that shares its file.
pub fn hide_everywhere(problems: &mut [Problem], warnings: &mut Vec<String>) {
    let mut hidden = HashSet::new();
    for problem in &*problems {
        let tests = problem.output_tests().filter(|test| problem.hides(&test.name));
        hidden.extend(tests.map(|test| real(&test.input)));
    }
    for Problem { id, cases, steps, .. } in problems.iter_mut().filter(|_| !hidden.is_empty()) {
        let shared = steps.iter().filter(|Step::Output(test)| hidden.contains(&real(&test.input)));
        let names: HashSet<_> = shared.flat_map(Step::cases).collect();
        let mut exposed =
            cases.iter_mut().filter(|it| !it.hidden && names.contains(&it.name)).peekable();
        warnings.extend(exposed.peek().map(|Case { name, .. }| {
            let cause = "because another problem hides it; hide it here too";
            format!("test {name} of {id} is left out of what students see, {cause}")
        }));
        exposed.for_each(|case| case.hidden = true);
    }
}

/// Files by their path without its ending, then by that ending.
fn files_by_name(folder: &Path) -> Result<BTreeMap<String, BTreeMap<String, PathBuf>>> {
    let is_clutter = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || name == "__MACOSX")
    };
    let mut found: BTreeMap<String, BTreeMap<String, PathBuf>> = BTreeMap::new();
    for entry in
        WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| !is_clutter(entry))
    {
        let entry = entry
            .map_err(|cause| Error::in_file(folder, format!("cannot read the suite: {cause}")))?;
        let inside = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if let Some(ending) = inside.extension().filter(|_| entry.file_type().is_file()) {
            let name = inside.with_extension("").to_string_lossy().replace('\\', "/");
            let ending = ending.to_string_lossy().to_lowercase();
            found.entry(name).or_default().insert(ending, entry.into_path());
        }
    }
    Ok(found)
}

pub fn read_input(problem: &Problem, path: &Path) -> Result<Vec<u8>> {
    Ok(as_input(problem, read_file(path)?))
}

pub fn read_expected(problem: &Problem, path: &Path) -> Result<Vec<u8>> {
    Ok(as_expected(problem, read_file(path)?))
}

/// An input as programs get it, whether it was saved or generated.
pub fn as_input(problem: &Problem, bytes: Vec<u8>) -> Vec<u8> {
    if problem.crlf_input {
        return decode_lines(&bytes).replace('\n', "\r\n").into_bytes();
    }
    as_expected(problem, bytes)
}

/// UTF-8 with LF line endings, however it was saved.
pub fn as_expected(problem: &Problem, bytes: Vec<u8>) -> Vec<u8> {
    if problem.raw_files {
        return bytes;
    }
    decode_lines(&bytes).into_bytes()
}

pub fn require_expected(problem: &Problem, test: &OutputTest) -> Result<()> {
    let fix = if problem.reference.is_some() { "run `grader regen`" } else { "write that file" };
    let name = test.expected.file_name().unwrap_or_default().display();
    let cause = format!("it has no expected output, {name}; {fix}");
    if test.expected.exists() { Ok(()) } else { Err(Error::in_file(&test.input, cause)) }
}

pub fn require_cases(problem: &Problem) -> Result<()> {
    let cause = "the suite is empty; add tests as NAME.in with NAME.out";
    if problem.cases.is_empty() { Err(Error::in_file(&problem.suite, cause)) } else { Ok(()) }
}
