//! Keeps an assignment's problems from taking each other's files for strays.

use super::locate::locate_with_signs;
use super::provided::read;
use super::{Located, Wanted, load_libraries, load_tests};
use crate::lang::ProvidedEntry;
use crate::paths;
use crate::prelude::*;

/// What one problem of an assignment looks for in a submission.
pub struct Sought {
    id: String,
    main: Option<String>,
    /// What its provided code is called, and what that needs of students.
    parts: Vec<String>,
    provided: FileSet,
}

impl Sought {
    /// A mistake in a problem's provided code is reported when that problem is graded.
    pub fn in_assignment(assignment: &Assignment) -> Vec<Self> {
        let provided = |problem: &Problem| {
            problem.provided.places.first().filter(|_| assignment.problems.len() > 1)?;
            let libraries = load_libraries(&problem.libraries).ok()?;
            let provided = read(problem, &libraries).ok()?;
            let mut entries = Wanted::of(problem, &libraries, &provided).drivers().collect_vec();
            if entries.is_empty() {
                entries.extend(&provided.entries);
            }
            let parts = entries.into_iter().flat_map(ProvidedEntry::likely_parts);
            let own = provided.files.keys().map(|path| paths::stem(path.as_str()));
            Some((parts.chain(own).map(str::to_owned).collect_vec(), provided.files))
        };
        let tested = |problem: &Problem| {
            let suite = problem.unit_tests.as_ref().filter(|_| assignment.problems.len() > 1)?;
            let libraries = load_libraries(&problem.libraries).ok()?;
            let provided = read(problem, &libraries).ok()?;
            let wanted = Wanted::of(problem, &libraries, &provided);
            let entry =
                load_tests(wanted, problem, suite, suite.files.clone(), true).ok()?.test_entry?;
            let own = entry.files.iter().map(|path| paths::stem(path.as_str()));
            let own = own.chain(entry.names.iter().map(String::as_str));
            Some(entry.likely_parts().chain(own).map(str::to_owned).collect_vec())
        };
        let sought = |problem: &Problem| {
            let (mut parts, provided) = provided(problem).unwrap_or_default();
            parts.extend(tested(problem).into_iter().flatten());
            Self { id: problem.id.clone(), main: problem.main.clone(), parts, provided }
        };
        assignment.problems.iter().map(sought).collect()
    }

    /// As [`locate_with_signs`], with `all` of the assignment's problems in mind.
    pub fn locate(
        all: &[Self],
        submission: &Submission,
        wanted: Wanted<'_>,
    ) -> (Located, Vec<OutsideCause>) {
        Self::among(all, wanted, |wanted| locate_with_signs(submission, wanted))
    }

    /// Gives `look` what is wanted, once it knows of `all` of the assignment's problems.
    pub fn among<T>(all: &[Self], wanted: Wanted<'_>, look: impl FnOnce(Wanted<'_>) -> T) -> T {
        let mains = all.iter().filter_map(|it| it.main.as_deref());
        let other_mains = &mains.filter(|it| Some(*it) != wanted.main).collect_vec();
        let own =
            wanted.drivers().flat_map(ProvidedEntry::likely_parts).chain(wanted.main).collect_vec();
        let tests = wanted.provided.test_entry.iter().flat_map(|entry| &entry.names);
        let own = own.into_iter().chain(tests.map(String::as_str)).collect_vec();
        let others = all.iter().filter(|it| it.id != wanted.problem);
        let other_provided = others.clone().flat_map(|it| it.provided.values());
        let other_provided = &other_provided.map(|bytes| &**bytes).collect_vec();
        let parts = others.flat_map(|it| &it.parts);
        let other_parts = &parts.map(String::as_str).filter(|it| !own.contains(it)).collect_vec();
        let only_problem = wanted.only_problem && all.len() == 1;
        look(Wanted { other_mains, other_parts, other_provided, only_problem, ..wanted })
    }
}
