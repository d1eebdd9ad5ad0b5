//! A unit test that did not pass, in the words that every report uses for it.

use crate::prelude::*;

/// Nobody needs to be shown where two values this short differ.
const PLAIN_VALUE: usize = 4;

/// A caption, and the text under it.
pub type Listing = (String, String);

/// What stands in for the verdict of a unit test, where that would speak of output or of a crash.
/// Unless `is_told`, it says no more than the verdict does.
pub fn own_words(case: &CaseRecord, is_told: bool) -> Option<&'static str> {
    let unit = case.failure.as_ref()?.unit.as_ref()?;
    match unit.cause {
        UnitCause::MissingCode if is_told => Some("missing code"),
        _ => (case.verdict == Verdict::WrongOutput).then_some("failed"),
    }
}

/// What a report shows of a failure below its message, in this order.
pub struct FailureParts<'a> {
    pub hints: Vec<Hint>,
    pub before: Vec<Listing>,
    pub difference: Option<&'a Difference>,
    /// What stands against "expected" in the difference.
    pub actual: &'static str,
    pub after: Vec<Listing>,
}

impl<'a> FailureParts<'a> {
    pub fn of(failure: &'a Failure) -> Self {
        let listing = |caption: &str, text: &str| {
            (!text.trim().is_empty()).then(|| (caption.to_owned(), text.to_owned()))
        };
        let difference = failure.difference.as_ref();
        let Some(unit) = &failure.unit else {
            let after = listing("Standard error", &failure.stderr).into_iter().collect();
            let hints = failure.hints.clone();
            return Self { hints, before: Vec::new(), difference, actual: "printed", after };
        };
        let quoted = |whose: &str, quote: &Option<Quote>| {
            let Quote { file, line, text } = quote.as_ref()?;
            listing(&format!("In {whose}, at {file}:{line}"), text)
        };
        let after = [
            quoted("the code under test", &unit.own_line),
            listing("Trace", &news_in_trace(failure, unit)),
            listing("Printed during the test", &unit.printed),
        ];
        Self {
            hints: failure.hints.iter().filter_map(|hint| news_in_hint(hint, unit)).collect(),
            before: quoted("the test", &unit.assertion).into_iter().collect(),
            difference: difference.filter(|it| !is_plain(it, &failure.message)),
            actual: "actual",
            after: after.into_iter().flatten().collect(),
        }
    }
}

fn is_plain(difference: &Difference, message: &str) -> bool {
    let is_said = |value: &Option<Box<str>>| {
        value.as_deref().is_some_and(|it| {
            (1..=PLAIN_VALUE).contains(&it.len()) && it.trim() == it && message.contains(it)
        })
    };
    difference.diff.lines().count() <= 2
        && is_said(&difference.expected)
        && is_said(&difference.actual)
}

/// What a hint adds after quoting the student's line, which is shown already.
fn news_in_hint(hint: &Hint, unit: &UnitFailure) -> Option<Hint> {
    let quoted = unit
        .own_line
        .as_ref()
        .and_then(|own| hint.text.split_once(&format!(":{}, `", own.line))?.1.rsplit_once("`."));
    let text = quoted.map_or(&*hint.text, |(_, rest)| rest.trim());
    Some(Hint { text: unless_blank(text)?, ..hint.clone() })
}

/// The trace without an opening that repeats the message; nothing if the quotes show all the rest.
fn news_in_trace(failure: &Failure, unit: &UnitFailure) -> String {
    let repeats = |line: &&str| {
        let after_name = line.split_once(": ").map_or(*line, |(_, said)| said);
        failure.message.contains(after_name.trim())
    };
    let frames = failure.stderr.lines().skip_while(repeats).collect_vec();
    let places = [&unit.assertion, &unit.own_line].into_iter().flatten();
    let places = places.map(|it| format!("{}:{}", crate::paths::file_name(&it.file), it.line));
    let places = places.collect_vec();
    match frames.iter().all(|frame| places.iter().any(|place| frame.contains(place))) {
        true => String::new(),
        false => textwrap::dedent(&frames.join("\n")),
    }
}
