//! Which of the hunt's finds would give a hidden test away.
//!
//! The suite is read as it is now, since a test may be added or hidden long after the hunt.

use crate::config::{self, read_input};
use crate::prelude::*;

/// Where an excerpt stops being the text itself: at a cut, or at a character that was spelled out.
const BREAKS: [&str; 4] = ["…", "\\r", "\\u", "\\x"];

/// Sets [`Hunt::is_secret`], and never takes it back: a test that has left the suite stays hidden.
pub fn conceal_finds(problems: &[Problem], record: &mut RunRecord) {
    if !has_open_find(&record.students) {
        return;
    }
    let hunts = record.results().flat_map(|result| &result.hunt);
    let concealed = hunts.filter(|hunt| hunt.is_secret).flat_map(|hunt| &hunt.found);
    let recorded = problems.iter().flat_map(|problem| {
        let suites = record.suites.get(&problem.id).into_iter().flat_map(SuiteRecord::versions);
        suites.flat_map(|suite| &suite.inputs).filter(|(name, _)| problem.hides(name))
    });
    let excerpts = concealed.map(|found| &found.input).chain(recorded.map(|(_, input)| input));
    let mut secrets = HiddenInputs::in_suites(problems);
    secrets.0.extend(excerpts.unique().map(|text| InputWords::of_excerpt(text)));
    secrets.conceal(&mut record.students);
}

/// For when tests may have been added since the settings at `path` were read, as `assignment`.
pub fn conceal_afresh(path: &Path, assignment: &Assignment, students: &mut [StudentRecord]) {
    if !has_open_find(students) {
        return;
    }
    let secrets =
        config::load(path).map_or(HiddenInputs(vec![InputWords::UNKNOWN]), |(course, _)| {
            let problems = course.assignments.iter().flat_map(|each| &each.problems);
            let own = problems.filter(|problem| assignment.problem(&problem.id).is_ok());
            HiddenInputs::in_suites(own.unique_by(|problem| &problem.id))
        });
    secrets.conceal(students);
}

fn has_open_find(students: &[StudentRecord]) -> bool {
    let mut hunts = students.iter().flat_map(|it| &it.problems).flat_map(|result| &result.hunt);
    hunts.any(|hunt| hunt.found.is_some() && !hunt.is_secret)
}

/// The inputs of hidden tests.
struct HiddenInputs(Vec<InputWords>);

impl HiddenInputs {
    fn in_suites<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Self {
        let inputs = problems.into_iter().flat_map(|problem| {
            let hidden = problem.output_tests().filter(|test| problem.hides(&test.name));
            hidden.filter(|test| test.has(CaseFile::Input)).map(|test| {
                read_input(problem, test).map_or(InputWords::UNKNOWN, |it| InputWords::of(&it))
            })
        });
        Self(inputs.collect())
    }

    fn conceal(&self, students: &mut [StudentRecord]) {
        let results = students.iter_mut().flat_map(|student| &mut student.problems);
        for Hunt { found, is_secret, .. } in results.flat_map(|result| &mut result.hunt) {
            let Some(own) = found.as_ref().map(|it| InputWords::of_excerpt(&it.input)) else {
                continue;
            };
            *is_secret |= self.0.iter().any(|secret| secret.may_be(&own));
        }
    }
}

/// As much as is known of an input, without its white space and line endings.
#[derive(Debug)]
struct InputWords {
    start: String,
    is_whole: bool,
}

impl InputWords {
    /// What cannot be read may be any input.
    const UNKNOWN: Self = Self { start: String::new(), is_whole: false };

    fn of(input: &[u8]) -> Self {
        let (text, is_whole) = match str::from_utf8(input) {
            Ok(text) => (text, true),
            Err(_) => (input.utf8_chunks().next().map_or("", |chunk| chunk.valid()), false),
        };
        let words = text.split(|c| c == ' ' || is_invisible(c)).filter(|word| !word.is_empty());
        Self { start: words.collect_vec().join(" "), is_whole }
    }

    fn of_excerpt(text: &str) -> Self {
        match BREAKS.iter().filter_map(|sign| text.find(sign)).min() {
            None => Self::of(text.as_bytes()),
            // The cut may have fallen inside a spelling.
            Some(end) => {
                Self { is_whole: false, ..Self::of(text[..end].trim_end_matches('\\').as_bytes()) }
            }
        }
    }

    fn may_be(&self, other: &Self) -> bool {
        let may_go_on_as =
            |one: &Self, other: &Self| !one.is_whole && other.start.starts_with(&one.start);
        self.start == other.start || may_go_on_as(self, other) || may_go_on_as(other, self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn spaced(words: &[String], gaps: &[String]) -> Vec<u8> {
        gaps.iter().interleave_shortest(words).join("").into_bytes()
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn no_spacing_and_no_cut_parts_an_input_from_itself(
            words in prop::collection::vec(r"[0-9aruxé\\…]{1,5}", 0..8),
            gaps in prop::collection::vec("( |\t|\n|\r\n|\r|\u{C}|\u{A0}){1,3}", 18),
            (lines, width) in (1..9_usize, 1..30_usize),
        ) {
            let [hidden, find] = [&gaps[..9], &gaps[9..]].map(|gaps| spaced(&words, gaps));
            let find = InputWords::of_excerpt(&excerpt(&find, lines, width));
            prop_assert!(InputWords::of(&hidden).may_be(&find), "{find:?}");
            prop_assert!(InputWords::of_excerpt(&both_ends(&hidden, 6, 12)).may_be(&find));
        }
    }

    #[test]
    fn another_input_is_no_secret() {
        for (hidden, find) in [("1 23", "12 3"), ("1 2 3", "1 2"), ("1 2 3", "1 4…"), ("1", "")] {
            assert!(!InputWords::of(hidden.as_bytes()).may_be(&InputWords::of_excerpt(find)));
        }
    }
}
