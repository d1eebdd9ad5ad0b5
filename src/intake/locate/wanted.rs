//! What to look for in a submission.

use super::likeness::is_near;
use crate::lang::{
    self, Candidate, Libraries, NOT_PROVIDED, Profile, Provided, ProvidedEntry, simple_name,
};
use crate::paths;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The problem's id, for `Submission::chosen_mains`.
    pub problem: &'a str,
    pub main: Option<&'a str>,
    pub languages: &'a ProblemLanguages,
    /// Only the languages that have it are looked for.
    pub only_with_precedence: bool,
    /// The mains of the assignment's other problems, which are no near names for this one.
    pub other_mains: &'a [&'a str],
    /// What the other problems' provided code is called, and what it needs of students.
    pub other_parts: &'a [&'a str],
    /// The other problems' provided files, which may have the same names as this one's.
    pub other_provided: &'a [&'a [u8]],
    /// A submission's only main serves even if it has another name.
    pub only_problem: bool,
    /// The problem has unit tests too, for which sources without a main are to be expected.
    pub has_unit_tests: bool,
    /// From [`crate::intake::load_libraries`]. A submission's own copies of these classes are left out.
    pub libraries: &'a Libraries,
    /// From [`crate::intake::load_provided`].
    pub provided: &'a Provided,
    /// Asked only to choose which of several programs to offer to an instructor.
    pub compiles: &'a dyn Fn(Program) -> bool,
}

impl<'a> Wanted<'a> {
    /// As if the assignment had no other problem.
    pub fn alone(problem: &'a str, main: Option<&'a str>, libraries: &'a Libraries) -> Self {
        let (other_mains, other_parts, other_provided) = (&[], &[], &[]);
        Self {
            problem,
            main,
            languages: &ANY_LANGUAGE,
            only_with_precedence: false,
            other_mains,
            other_parts,
            other_provided,
            only_problem: true,
            has_unit_tests: false,
            libraries,
            provided: &NOT_PROVIDED,
            compiles: &|_| true,
        }
    }

    /// The same, for a problem of the course.
    pub fn of(problem: &'a Problem, libraries: &'a Libraries, provided: &'a Provided) -> Self {
        let has_unit_tests = problem.unit_tests.is_some();
        Self {
            provided,
            languages: &problem.languages,
            has_unit_tests,
            ..Self::alone(&problem.id, problem.main.as_deref(), libraries)
        }
    }

    pub fn looks_for(&self, language: &Profile) -> bool {
        self.languages.accepts(language.id)
            && (language.has_precedence || !self.only_with_precedence)
    }

    /// Among several problems, `ex1/Main` is the program `ex1` if no other is called so.
    pub fn name_by_folder(&self, submission: &Submission, candidates: &mut [Candidate<'_>]) {
        let around =
            submission.wrapper.split('/').chain([submission.identity.id.as_str()]).collect_vec();
        let mains = self.main.iter().chain(self.other_mains).filter(|_| !self.only_problem);
        let has = |each: &Candidate<'_>, main: &str| is_called(each.language, &each.names, main);
        let unfound = mains.clone().filter(|main| !candidates.iter().any(|each| has(each, main)));
        let all = mains.clone().copied().collect_vec();
        for main in unfound.collect_vec() {
            let is_inside = |each: &Candidate<'_>| {
                let mut folders =
                    paths::folder(each.path.as_str()).split('/').chain(around.iter().copied());
                folders.any(|folder| folder.eq_ignore_ascii_case(main))
            };
            let is_taken = |each: &Candidate<'_>| all.iter().any(|main| has(each, main));
            // An IDE's project may be called so and hold everything, and a name may be misspelt.
            let casts_doubt = |each: &Candidate<'_>| match is_inside(each) {
                true => is_taken(each),
                false => {
                    !is_taken(each)
                        && each.may_run()
                        && each.names.iter().any(|name| is_near(name, main, &all, true))
                }
            };
            if candidates.iter().any(casts_doubt) {
                continue;
            }
            for each in
                candidates.iter_mut().filter(|it| it.has_main && !it.is_test && is_inside(it))
            {
                each.names.push((*main).to_owned());
            }
        }
    }

    /// The provided programs that the problem starts in: one for each language that has any.
    pub fn drivers(&self) -> impl Iterator<Item = &'a ProvidedEntry> + use<'a> {
        let main = self.main;
        let programs = self.provided.entries.iter().filter(move |entry| match main {
            Some(main) => is_called(entry.language, &entry.names, main),
            None => entry.has_main && !entry.parts.is_empty(),
        });
        programs.chain(&self.provided.test_entry)
    }
}

pub fn is_called(language: &'static str, names: &[String], main: &str) -> bool {
    names.iter().any(|name| lang::with_id(language).is_called(name, simple_name(main)))
}
