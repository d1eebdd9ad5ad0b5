//! Keeps one part of a course from giving away another.

use super::Table;
use crate::lang;
use crate::paths::real;
use crate::prelude::*;

/// A test that one problem hides would be given away by another that shares its files.
pub fn hide_everywhere(problems: &mut [Problem], warnings: &mut Vec<String>) {
    let mut hidden = HashSet::new();
    for problem in &*problems {
        let tests = problem.output_tests().filter(|test| problem.hides(&test.name));
        hidden.extend(tests.map(identity));
    }
    for Problem { id, cases, steps, .. } in problems.iter_mut().filter(|_| !hidden.is_empty()) {
        let shared = steps.iter().filter(|Step::Output(test)| hidden.contains(&identity(test)));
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

/// Its input, or failing that all that it is given.
fn identity(test: &OutputTest) -> Vec<PathBuf> {
    let given = test.paths.iter().filter(|(file, _)| file.is_given());
    let most = if test.has(CaseFile::Input) { 1 } else { usize::MAX };
    given.take(most).map(|(_, path)| real(path)).collect()
}

/// Refuses data files of `problem` that are among the answers to any problem of the `course`.
pub fn check_data(at: &Table<'_>, problem: &Problem, course: &[Problem]) -> Result<()> {
    let own = problem.output_tests().filter(|test| !test.data.is_empty()).collect_vec();
    if own.is_empty() && problem.data.is_empty() {
        return Ok(());
    }
    let answers = Answers::of(course);
    answers.refuse(&problem.data, true).map_err(|why| at.error("files", why))?;
    own.into_iter().try_for_each(|test| {
        answers
            .refuse(&test.data, !problem.hides(&test.name))
            .map_err(in_file(test.place_for(CaseFile::Files)))
    })
}

#[derive(Default)]
struct Answers<'a> {
    expected: HashSet<PathBuf>,
    /// What hidden tests are given. A file that one only links to is not its own.
    hidden: HashSet<&'a Path>,
    /// Those that students may not read.
    programs: HashSet<&'a Path>,
}

impl<'a> Answers<'a> {
    fn of(course: &'a [Problem]) -> Self {
        let mut answers = Self::default();
        for problem in course {
            let tools = [&problem.reference, &problem.generator, &problem.validator];
            let tools = tools.into_iter().flatten().map(|tool| &tool.path);
            let drivers =
                problem.provided.places.iter().filter(|(_, hidden)| *hidden).map(|(path, _)| path);
            answers
                .programs
                .extend(tools.chain(drivers).chain(&problem.solutions).map(PathBuf::as_path));
            for test in problem.output_tests() {
                for (file, path) in &test.paths {
                    if !file.is_given() {
                        answers.expected.insert(real(path));
                    } else if problem.hides(&test.name) {
                        answers.hidden.insert(path);
                    }
                }
            }
        }
        answers
    }

    fn refuse(&self, data: &DataSources, is_visible: bool) -> Result<(), String> {
        for path in data.values().map(|source| source.path.as_path()) {
            let is_in = |places: &HashSet<&Path>| path.ancestors().any(|it| places.contains(it));
            // Data may well lie beside a solution that reads it.
            let name = path.to_string_lossy();
            let is_code =
                lang::is_source(&name) || lang::is_built(&name) || lang::is_library(&name);
            let what = if path.ancestors().any(|it| self.expected.contains(it)) {
                "an expected output"
            } else if self.programs.contains(path) || (is_code && is_in(&self.programs)) {
                "part of a solution or of another program for staff alone"
            } else if is_visible && is_in(&self.hidden) {
                "part of a hidden test"
            } else {
                continue;
            };
            let fix = "keep the data in a folder of its own";
            return Err(format!("programs would be given {}, {what}; {fix}", path.display()));
        }
        Ok(())
    }
}
