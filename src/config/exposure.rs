//! Keeps one part of a course from giving away another.

use super::Table;
use crate::lang;
use crate::paths::real;
use crate::prelude::*;

/// A hidden test would be given away by any other that shares its files, its code or its process.
pub fn hide_everywhere(problems: &mut [Problem], warnings: &mut Vec<String>) {
    let mut hidden = HashSet::new();
    while problems.iter().flat_map(|problem| &problem.cases).any(|case| case.hidden) {
        let known = hidden.len();
        for problem in &*problems {
            let links = links(problem).into_iter().filter(|(name, _)| problem.hides(name));
            hidden.extend(links.map(|(_, link)| link));
        }
        if hidden.len() == known {
            return;
        }
        for problem in &mut *problems {
            let mut exposed = links(problem);
            exposed.retain(|(name, link)| hidden.contains(link) && !problem.hides(name));
            warnings.extend(exposed.first().map(|(name, link)| {
                let cause = match link {
                    Link::Files(_) => "another problem hides it",
                    Link::Code(..) => "its code is a hidden test's too",
                    Link::Process(..) => "it shares its state with a hidden test",
                };
                let id = &problem.id;
                format!("test {name} of {id} is left out of what students see, because {cause}; hide it here too")
            }));
            let names: HashSet<_> = exposed.into_iter().map(|(name, _)| name).collect();
            problem.cases.iter_mut().for_each(|case| case.hidden |= names.contains(&case.name));
        }
    }
}

/// What two tests can share.
#[derive(PartialEq, Eq, Hash)]
enum Link {
    Files(Vec<PathBuf>),
    /// A file, and a place in it.
    Code(PathBuf, usize),
    /// A problem, and one of its steps.
    Process(String, usize),
}

/// By the names of the cases that have them.
fn links(problem: &Problem) -> Vec<(String, Link)> {
    let mut links = Vec::new();
    for (number, step) in problem.steps.iter().enumerate() {
        let link = || match step {
            Step::Output(test) => Link::Files(identity(test)),
            Step::Unit(_) => Link::Process(problem.id.clone(), number),
        };
        links.extend(step.cases().iter().map(|name| (name.clone(), link())));
    }
    for suite in problem.unit_tests.iter() {
        let tests = suite.tests.iter().filter(|test| problem.case(&test.name).is_some());
        let link = |code: &CodePlace| Link::Code(suite.project.join(&code.file), code.start);
        links.extend(tests.map(|test| (test.name.clone(), link(&test.code))));
    }
    links
}

/// Its input, or failing that all that it is given.
fn identity(test: &OutputTest) -> Vec<PathBuf> {
    let is_given_any = test.paths.keys().any(|file| file.is_given());
    let given = test.paths.iter().filter(|(file, _)| file.is_given() || !is_given_any);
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

/// The same for other `files` that students are given.
pub fn check_shared(at: &Table<'_>, files: &DataSources, course: &[Problem]) -> Result<()> {
    Answers::of(course).refuse(files, true).map_err(|why| at.error("files", why))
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
            let hides_any = problem.cases.iter().any(|case| case.hidden);
            let units = problem.unit_tests.iter().filter(|_| hides_any).flat_map(|it| &it.places);
            answers.programs.extend(
                tools.chain(drivers).chain(units).chain(&problem.solutions).map(PathBuf::as_path),
            );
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
