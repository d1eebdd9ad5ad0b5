//! One program's failed tests, gathered by their cause.

use crate::lang;
use crate::prelude::*;
use crate::report::visibility::{CaseDetails, ShownCase};
use crate::report::way::Way;

/// A failed test that may be shown whole.
pub struct ToldFailure<'a> {
    pub name: &'a str,
    pub verdict: String,
    pub details: CaseDetails<'a>,
}

/// Each cause's tests that ran, smallest first. The causes are in the order of those first tests.
pub fn by_cause<'a>(
    problem: &Problem,
    cases: impl Iterator<Item = ShownCase<'a>>,
) -> Vec<Vec<ToldFailure<'a>>> {
    let failed = cases.filter(|case| case.has_failed() && case.verdict != Verdict::NotRun);
    let told = failed.filter_map(|case| {
        Some(ToldFailure { name: case.name, verdict: case.short_verdict(), details: case.details? })
    });
    let mut causes: Vec<Vec<ToldFailure<'a>>> = Vec::new();
    for failure in told.sorted_by_cached_key(|it| size(problem, it)) {
        let own = Symptom::of(&failure.details.record);
        match causes.iter().position(|tests| Symptom::of(&tests[0].details.record) == own) {
            Some(place) => causes[place].push(failure),
            None => causes.push(vec![failure]),
        }
    }
    causes
}

/// In bytes. The record has only an excerpt of a long input, so the files themselves are measured.
fn size(problem: &Problem, failure: &ToldFailure<'_>) -> u64 {
    let Some(test) = problem.output_tests().find(|it| it.name == failure.name) else { return 0 };
    let given = [CaseFile::Input, CaseFile::Args].into_iter().filter_map(|file| test.path(file));
    let given = given.filter_map(|path| path.metadata().ok()).map(|file| file.len());
    given.chain(test.data.values().map(|file| file.size)).sum()
}

/// What two tests must share for one to stand for both. It differs from [`Way`] where that compares
/// two programs: within one, a line of code tells two causes apart, or joins them.
#[derive(PartialEq)]
struct Symptom<'a> {
    verdict: Verdict,
    way: Way<'a>,
    /// The outputs that were wrong, or the place in the code.
    places: Vec<&'a str>,
    line: Option<usize>,
    words: Vec<&'a str>,
}

impl<'a> Symptom<'a> {
    fn of(case: &'a CaseRecord) -> Self {
        let (verdict, way) = (case.verdict, Way::of(case));
        let mut symptom = Self { verdict, way, places: Vec::new(), line: None, words: Vec::new() };
        let Some(failure) = &case.failure else { return symptom };
        let Failure { message, stderr, outputs, unit, hints, .. } = &**failure;
        let (mut quote, thrower) = match unit {
            Some(unit) => (unit.assertion.as_ref(), unit.own_line.as_ref()),
            None => (None, None),
        };
        match &mut symptom.way {
            Way::Unit(UnitCause::Error, at, _) if thrower.is_some() => {
                (*at, quote) = (None, thrower);
            }
            Way::Unit(UnitCause::MissingCode, at, _) => (*at, quote) = (None, None),
            // A trace's frames are its indented lines; the rest may quote the test's values.
            Way::Threw(_) => {
                let frames = stderr.lines().filter(|line| line.starts_with([' ', '\t']));
                symptom.words = frames.dedup().collect();
            }
            Way::Unknown => {
                // One error at one place is one cause, whichever values it quotes.
                let is_place = |word: &&str| word.split(':').any(lang::is_source);
                symptom.words = match hints.iter().find_map(|hint| hint.error.as_deref()) {
                    Some(error) => {
                        stderr.split_whitespace().filter(is_place).chain([error]).collect()
                    }
                    None => vec![message, stderr],
                };
            }
            // A likely cause is one cause too, where it is given in the very same words.
            Way::Printed { .. } if !hints.is_empty() => {
                symptom.way = Way::Causes(hints.iter().map(|hint| &*hint.text).collect());
            }
            Way::Unit(..) | Way::Causes(_) | Way::Printed { .. } => {}
        }
        symptom.places = outputs.iter().chain(quote.map(|it| &it.file)).map(|it| &**it).collect();
        symptom.line = quote.map(|it| it.line);
        symptom
    }
}
