//! A problem's `libraries` replace the student's copies. Where they hold a class that students
//! must write, that is a mistake in the set-up, and it is never charged to the student.

use super::{Located, Search, Wanted};
use crate::lang::{self, Libraries, Provided, languages};
use crate::prelude::*;

const TAKE_IT_OUT: &str = "take that class out of `libraries` and grade again";

impl Search<'_> {
    /// What was `found`, unless the libraries took the place of the student's own work.
    pub(super) fn with_libraries_in_mind(&self, found: Option<Located>) -> Option<Located> {
        let is_replaced = |path: &&RelPath| {
            lang::is_source(path.as_str()) && self.candidates.iter().all(|it| it.path != *path)
        };
        let libraries = self.wanted.libraries;
        let lacks = |main| self.select(|each| each.is_called(main)).is_empty();
        if self.wanted.main.is_some_and(lacks) && self.libraries_hold_the_driver() {
            let what = "The course's libraries hold the program's main, and call on students' code. \
                        This is a mistake in the course's set-up.";
            let remedy = "list that code under `provided` instead of `libraries`, and grade again";
            return Some(Located::NeedsAttention(Explanation::new(what.to_owned(), remedy)));
        }
        if libraries.files.is_empty() || !self.files.keys().any(|path| is_replaced(&path)) {
            return found;
        }
        let none = Libraries::new(FileSet::new());
        let wanted = Wanted { libraries: &none, compiles: &|_| true, ..self.wanted };
        let as_handed_in = Search::new(self.submission, self.files, wanted);
        let is_absent = found.is_none() && (self.wanted.main.is_none() || self.wanted.only_problem);
        let is_chosen = self.submission.chosen_mains.contains_key(self.wanted.problem);
        let entries = as_handed_in.select(|each| {
            let is_named = !is_chosen && self.wanted.main.is_some_and(|main| each.is_called(main));
            let is_last_hope = is_absent && each.has_main && !self.is_claimed(each);
            is_replaced(&each.path) && (is_named || is_last_hope)
        });
        if let Some(entry) = entries.first() {
            let what = format!(
                "The course's libraries have their own {}, so the program that was handed in \
                 cannot be run. This is a mistake in the course's set-up.",
                shown(entry.path.file_name())
            );
            return Some(Located::NeedsAttention(Explanation::new(what, TAKE_IT_OUT)));
        }
        found.map(|found| {
            found.unless_it_fails(|program| {
                let entry = as_handed_in.select(|each| Some(each.path) == program.sources.first());
                let language = lang::with_id(program.language);
                let used = as_handed_in.sources_of(entry.first()?);
                let own = (used.iter().filter(is_replaced))
                    .find(|path| language.fills_in_library(&self.files[*path], libraries))?;
                let what = format!(
                    "The program fails with the course's own version of {}, which looks unfinished \
                     and took the place of the one that was handed in.",
                    shown(own.as_str())
                );
                let keep =
                    self.run(PATCHED).after(" or, if it is right, remove it from a copy and ");
                Some(Explanation::new(what, keep.after(TAKE_IT_OUT)))
            })
        })
    }

    fn libraries_hold_the_driver(&self) -> bool {
        let mut files = FileSet::clone(&self.wanted.libraries.files);
        let built = Libraries::new(
            files.extract_if(.., |path, _| !lang::is_source(path.as_str())).collect(),
        );
        let entries = languages().flat_map(|it| it.provided_entries(&files, &built)).flatten();
        let provided = &Provided { entries: entries.collect(), ..Provided::default() };
        Wanted { provided, ..self.wanted }.drivers().any(|it| it.has_main && !it.parts.is_empty())
    }
}
