//! What the grader could not settle, or doubts.

use maud::{Markup, html};

use super::{Tally, folded_list, names};
use crate::prelude::*;
use crate::report::languages::{OddOnes, by_language, failing_on_warnings};
use crate::report::pages::wording::status_words;
use crate::score::{Class, FlagKind};

/// A test that so few pass may be at fault itself.
const DOUBTFUL_PASS_RATE: f64 = 0.2;
const FEWEST_TO_DOUBT_A_TEST: usize = 3;

pub fn section(class: &Class<'_>, tallies: &[Tally<'_>]) -> Markup {
    let record = &class.record;
    let mut items = withheld(record);
    items.extend(unmatched(record));
    items.extend(tallies.iter().filter_map(doubtful_tests));
    for tally in tallies {
        items.extend(odd_ones(record, tally.problem));
        items.extend(doubtful_results(record, &tally.problem.id));
    }
    items.extend(flags(class));
    items.extend(absent(class));
    html! {
        .card {
            @if items.is_empty() {
                p { "Nothing. No mark is withheld, no run came close to its time limit, and no \
                     test is failed by nearly everybody." }
            } @else {
                (folded_list(&items, 8, "item"))
            }
        }
    }
}

fn item(tone: &str, kind: &str, content: Markup) -> Markup {
    html! { li.concern { div { span class={ "tag " (tone) } { (kind) } } div { (content) } } }
}

/// One item for each reason, so that a fault that hit the whole class is told once.
fn withheld(record: &RunRecord) -> Vec<Markup> {
    let reasons = record.students.iter().enumerate().flat_map(|(index, student)| {
        let withheld = student.problems.iter().filter(|result| result.status.is_withheld());
        withheld.map(move |it| {
            ((it.status, it.message.as_deref().unwrap_or_default()), (&it.id, index))
        })
    });
    (grouped(reasons).into_iter())
        .map(|((status, reason), affected)| {
            let problems = affected.iter().map(|(problem, _)| problem).unique().join(", ");
            let members = affected.iter().map(|(_, student)| *student).dedup().collect_vec();
            let content = html! {
                p.prose { b { (problems) ": mark withheld. " } (clip(reason, 600)) }
                (names(record, &members, status_words(status)))
            };
            item("urgent", status_words(status), content)
        })
        .collect()
}

fn unmatched(record: &RunRecord) -> Option<Markup> {
    let entries: Vec<Markup> = (record.origins.iter().flat_map(|origin| &origin.unmatched))
        .map(|entry| html! { li { (printable(entry)) } })
        .collect();
    let content = html! {
        p { b { "These entries fit no student and were not graded." } }
        (folded_list(&entries, 3, "item"))
    };
    (!entries.is_empty()).then(|| item("urgent", "not graded", content))
}

fn doubtful_tests(tally: &Tally<'_>) -> Option<Markup> {
    let tests: Vec<String> = (tally.tests.iter())
        .filter(|(_, rate)| rate.judged >= FEWEST_TO_DOUBT_A_TEST)
        .filter(|(_, rate)| rate.share() <= DOUBTFUL_PASS_RATE)
        .map(|(name, rate)| format!("{name} ({} of {} pass)", rate.passed, rate.judged))
        .collect();
    let content = html! {
        p { b { (tally.problem.id) ": " } "check the input and expected output of "
            (clip(&tests.join(", "), 600)) "." }
    };
    (!tests.is_empty()).then(|| item("caution", "nearly all fail", content))
}

fn doubtful_results(record: &RunRecord, problem: &str) -> Vec<Markup> {
    let concern = |kind: &str, text: &str, applies: fn(&ProblemRecord) -> bool| {
        let members: Vec<usize> = (0..record.students.len())
            .filter(|&index| record.students[index].problem(problem).is_some_and(applies))
            .collect();
        let content = html! {
            p { b { (problem) ": " } (text) }
            (names(record, &members, &format!("{problem}: {kind}")))
        };
        (!members.is_empty()).then(|| item("caution", kind, content))
    };
    let concerns = [
        concern(
            "near the time limit",
            "passed, but so slowly that another machine might time them out.",
            ProblemRecord::is_near_limit,
        ),
        concern(
            "wrong, yet passes",
            "every test passes, but the hunt found an input that they get wrong.",
            ProblemRecord::passes_but_is_wrong,
        ),
        concern(
            "also found",
            "the runs showed faults, such as leaks, that cost no marks.",
            ProblemRecord::has_notes,
        ),
    ];
    concerns.into_iter().flatten().collect()
}

fn odd_ones(record: &RunRecord, problem: &Problem) -> Vec<Markup> {
    let concern = |kind: &str, lead: &str, tail: &str, odd: OddOnes| {
        let members = odd.students.iter().map(|(index, _)| *index).collect_vec();
        let content = html! {
            p { b { (problem.id) ": " } (lead) (odd.what) (tail) (odd.names(record).join(", ")) "." }
            (names(record, &members, &format!("{}: {kind}", problem.id)))
        };
        item("caution", kind, content)
    };
    let warned = failing_on_warnings(record, problem)
        .map(|it| concern("only warnings", "these fail ", ". They would have scored: ", it));
    let odd = by_language(record, problem).into_iter().map(|it| concern("language", "", ": ", it));
    warned.into_iter().chain(odd).collect()
}

/// What the gradebook flags, apart from withheld marks, which come first and with their reasons.
fn flags(class: &Class<'_>) -> Vec<Markup> {
    let mut flagged: BTreeMap<(FlagKind, &str), Vec<usize>> = BTreeMap::new();
    for (index, student) in class.gradebook.students.iter().enumerate() {
        for flag in student.flags.iter().filter(|flag| flag.kind != FlagKind::Withheld) {
            flagged.entry((flag.kind, &flag.text)).or_default().push(index);
        }
    }
    (flagged.into_iter())
        .map(|((kind, text), members)| {
            let kind = match kind {
                FlagKind::Withheld => "withheld",
                FlagKind::Outdated => "out of date",
                FlagKind::CodeChanged => "code changed",
                FlagKind::MarksFile => "manual marks",
                FlagKind::Lateness => "lateness",
                FlagKind::Roster => "roster",
            };
            item("caution", kind, html! { p { (text) } (names(&class.record, &members, kind)) })
        })
        .collect()
}

fn absent(class: &Class<'_>) -> Option<Markup> {
    let undecided = class.gradebook.absent_and_undecided();
    let names: Vec<&str> =
        undecided.map(|person| person.name.as_deref().unwrap_or(person.id.as_str())).collect();
    let content = html! {
        p { b { (count(names.len(), "student")) " on the roster handed in nothing: " }
            (clip(&visible(names.join(", ")), 600)) }
    };
    (!names.is_empty()).then(|| item("caution", "no submission", content))
}
