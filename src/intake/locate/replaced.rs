//! Provided code replaces the student's copies of it. Where it holds something that students must
//! write, that is a mistake in the set-up, and it is never charged to the student.

use super::{Located, Search, Wanted};
use crate::lang::{self, Replaced};
use crate::prelude::*;

const TAKE_IT_OUT: &str = "take that file out of `provided` and grade again";

impl<'a> Search<'a> {
    pub(super) fn replaced(&self) -> impl Iterator<Item = &Replaced<'a>> {
        self.surveys.values().flat_map(|survey| survey.replaced())
    }

    fn edited_copies(&self) -> impl Iterator<Item = &Replaced<'a>> {
        self.replaced().filter(|copy| {
            let own = String::from_utf8_lossy(&self.files[copy.path]);
            let differs = |other: &&[u8]| lang::is_edited(&own, &String::from_utf8_lossy(other));
            // Students enable tests and add their own, and the course's are used regardless.
            let is_a_test = self.wanted.provided.with_tests.contains(copy.by);
            copy.is_edited && !is_a_test && self.wanted.other_provided.iter().all(differs)
        })
    }

    /// What was `found`, with a note for each edited copy and any doubt that they raise.
    pub(super) fn with_provided_in_mind(&self, found: Option<Located>) -> Option<Located> {
        if let Some(why) = self.driver_is_not_named(found.as_ref()) {
            return Some(Located::NeedsAttention(why));
        }
        let Some(Located::Found { program, mut notes, doubt, mut outside }) = found else {
            return found;
        };
        // A namesake that the program uses as the student's own is no copy.
        let is_copy =
            |copy: &&Replaced<'a>| copy.part.is_some() || !program.sources.contains(copy.path);
        let edited = self.edited_copies().filter(is_copy).collect_vec();
        notes.extend(edited.iter().map(|copy| self.note(copy)));
        let is_used = |copy: &&&Replaced<'a>| program.uses_provided(copy.by);
        let filled_in = edited.iter().filter(is_used).find(|copy| self.fills_in(copy)).map(|copy| {
            let what = format!(
                "The program fails with the course's own {}, which looks unfinished and took the \
                 place of {}.",
                shown(copy.by.file_name()),
                name_of(copy)
            );
            let keep = self.run(PATCHED).after(" or, if it is right, remove it from a copy and ");
            Explanation::new(what, keep.after(TAKE_IT_OUT))
        });
        let filled_in = filled_in.or_else(|| {
            self.replaced()
                .filter(|copy| copy.is_edited)
                .find_map(|copy| self.namesake_in_tests(copy, &program))
        });
        // Students often add tests of their own to a driver.
        let is_a_part = |copy: &&&Replaced<'a>| self.wanted.drivers().all(|it| it.path != *copy.by);
        let parts = edited.iter().filter(is_used).filter(is_a_part);
        let copies = parts
            .filter(|copy| lang::is_source(copy.by.as_str()))
            .unique_by(|copy| copy.by)
            .map(|copy| {
                let version = Digest::of(copy.text.split_whitespace().join(" ").as_bytes()).short();
                OutsideCause::EditedCopy { file: copy.by.to_string(), version }
            });
        outside.extend(copies);
        Some(Located::Found { outside, program, notes, doubt: filled_in.map(Box::new).or(doubt) })
    }

    /// Students cannot know what the tests call their helpers.
    fn namesake_in_tests(&self, copy: &Replaced<'a>, program: &Program) -> Option<Explanation> {
        let name = copy.part.as_deref().unwrap_or(crate::paths::stem(copy.path.as_str()));
        let names_it = |(_, text): (_, &[u8])| {
            words_of(&String::from_utf8_lossy(text)).any(|word| word == name)
        };
        let what = format!(
            "The program fails, and the tests have a {} of their own, which took the place of {}.",
            shown(name),
            name_of(copy)
        );
        let remedy =
            "rename the one among the tests, or nest it in its test class, and grade again";
        (self.wanted.provided.tests.contains(copy.by) && program.texts().any(names_it))
            .then(|| Explanation::new(what, remedy))
    }

    fn note(&self, copy: &Replaced<'a>) -> String {
        // Students may have been given another version of hidden code.
        let how = match self.wanted.provided.hidden.contains(copy.by) {
            true => "differs from it or had been edited",
            false => "had been edited",
        };
        let (provided, own) = (shown(copy.by.file_name()), name_of(copy));
        format!("The provided {provided} was used in place of {own}, which {how}")
    }

    fn fills_in(&self, copy: &Replaced<'a>) -> bool {
        lang::of_source(copy.by.as_str()).is_some_and(|language| {
            let original = String::from_utf8_lossy(&self.wanted.provided.files[copy.by]);
            lang::fills_in(&language.profile().syntax, &original, &copy.text)
        })
    }

    /// For a submission with nothing else: its work may be in the files that were replaced.
    pub(super) fn only_edited_copies(&self) -> Option<Located> {
        let is_for_this = |copy: &&Replaced<'a>| {
            self.wanted.only_problem || self.wanted.drivers().any(|it| it.files.contains(copy.by))
        };
        let edited = self.edited_copies();
        let edited = edited.filter(|copy| is_for_this(copy) || self.fills_in(copy)).collect_vec();
        let what = format!(
            "The {} takes the place of {}, and uses nothing else that was handed in, so none of \
             this work would be tested.",
            self.wanted.provided.title(),
            listed(edited.iter().map(|copy| name_of(copy)))
        );
        let remedy = self.or_missing(PATCHED).after(&format!(
            "take any file that students must write out of `{}` and grade again; or ",
            if self.wanted.provided.test_entry.is_some() { "unit_tests" } else { "provided" },
        ));
        (!edited.is_empty()).then(|| Located::NeedsAttention(Explanation::new(what, remedy)))
    }

    /// `main` names no provided program, the student has no main of that name either, and a
    /// provided program would use their code.
    fn driver_is_not_named(&self, found: Option<&Located>) -> Option<Explanation> {
        let entries = self.wanted.provided.entries.iter().filter(|entry| entry.has_main);
        let is_settled = self.submission.chosen_mains.contains_key(self.wanted.problem);
        let is_own =
            |each: &lang::Candidate<'a>| self.wanted.main.is_none_or(|it| each.is_called(it));
        let has_own_main = !self.select(|each| each.may_run() && is_own(each)).is_empty();
        if self.is_driven || is_settled || has_own_main {
            return None;
        }
        // A class may inherit its main from provided code.
        let program = found.and_then(Located::found_program);
        let is_used = |path: &RelPath| program.is_some_and(|it| it.uses_provided(path));
        let name =
            entries.filter(|entry| !is_used(&entry.path)).map(|it| &it.names[0]).find(|name| {
                let wanted = Wanted { main: Some(name), ..self.wanted };
                let search = Search::new(self.submission, self.files, wanted);
                let is_anothers = self.wanted.other_mains.contains(&name.as_str());
                (found.is_some() || !is_anothers) && search.by_driver(None).is_some()
            })?;
        let what = "The course provides a program that uses this work, but does not run it. This \
                    may be a mistake in the course's set-up.";
        let remedy = self
            .or_missing(PATCHED)
            .after(&format!("set `main = \"{name}\"` and grade again, or "));
        Some(Explanation::new(what.to_owned(), remedy))
    }
}

fn name_of(copy: &Replaced<'_>) -> String {
    let file = shown(copy.path.as_str());
    copy.part.as_ref().map_or(file.clone(), |part| format!("{} in {file}", shown(part)))
}
