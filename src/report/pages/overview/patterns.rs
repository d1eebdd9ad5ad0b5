//! Failure groups and identical submissions.

use maud::{Markup, html};

use super::folded_list;
use super::roll::{Roll, names};
use crate::prelude::*;
use crate::report::pages::failure::hint_html;
use crate::report::pages::groups::{FailureGroup, failed, failure_groups};
use crate::report::pages::identical::identical;
use crate::score::Class;

/// Beyond this many groups, a student who fails like nobody else is left to the grid.
const MOST_GROUPS: usize = 60;
const HINTS_SHOWN: usize = 3;

pub fn failures(class: &Class<'_>, roll: &Roll<'_>) -> Markup {
    let record = &class.record;
    let mut groups: Vec<(usize, FailureGroup<'_>)> = (class.assignment.problems.iter().enumerate())
        .flat_map(|(index, problem)| {
            failure_groups(record, &problem.id).into_iter().map(move |group| (index, group))
        })
        .collect();
    groups.sort_by_key(|(_, group)| group.rank());
    let items: Vec<Markup> = (groups.iter().enumerate())
        .filter(|(rank, (_, group))| *rank < MOST_GROUPS || group.members.len() > 1)
        .map(|(_, (problem, group))| group_item(record, roll, *problem, group))
        .collect();
    html! {
        p.soft { "Students who fail the same tests in the same way, largest group first. \
                  " code { "grader mark" } " can give a whole group one comment." (roll.note_on_groups()) }
        .card {
            @if items.is_empty() { p { "Nobody whose tests were marked fails one." } }
            (folded_list(&items, 8, "group"))
            @if groups.len() > items.len() {
                p.soft { "Not listed: " (count(groups.len() - items.len(), "more group"))
                         " of one " (roll.unit()) ". The grid has them." }
            }
        }
    }
}

fn group_item(
    record: &RunRecord,
    roll: &Roll<'_>,
    problem: usize,
    group: &FailureGroup<'_>,
) -> Markup {
    let (example, summary) = (group.example, group.summary());
    let parties = group.members.iter().map(|index| roll.submission(*index)).collect_vec();
    let results = group.members.iter().filter_map(|it| record.students[*it].problem(&example.id));
    let results = results.collect_vec();
    let is_everybodys = |hint: &Hint| results.iter().all(|it| hints_of(it).contains(hint));
    let (shared, own): (Vec<_>, Vec<_>) =
        hints_of(example).unique().partition(|it| is_everybodys(it));
    let hints =
        shared.iter().chain(&own).unique_by(|hint| &hint.kind).take(HINTS_SHOWN).collect_vec();
    // What is not the same for all is told as the example's own.
    let whose = html! { span.soft { "For " (parties[0].name) " · " } };
    let symptoms = || results.iter().map(|it| first_failure(it).map(|case| symptom(case).0));
    let label = format!("{}: failing like {}", example.id, parties[0].name);
    html! {
        li.group {
            (size(roll, parties.len()))
            .stack {
                p { b { (example.id) ": " } (summary) }
                @if let Some(case) = first_failure(example).filter(|_| hints.is_empty()) {
                    p.symptom { @if !symptoms().all_equal() { (whose) } (symptom(case)) }
                }
                @for hint in hints {
                    @if shared.contains(hint) { (hint_html(hint)) } @else { p.hint { (whose) (hint.text) } }
                    @let is_forgiven = |result: &&ProblemRecord| hints_of(result).any(|it| it.forgiven_by == hint.forgiven_by);
                    @if let Some(setting) = hint.forgiven_by.as_ref().filter(|_| results.iter().all(is_forgiven)) {
                        p.soft { "The setting " code { (setting) } " would forgive this." }
                    }
                }
                div { (names(&label, Some(problem), "", &parties)) }
            }
            button type="button" data-example={ (group.members[0]) " " (problem) } { "Example" }
        }
    }
}

fn first_failure(result: &ProblemRecord) -> Option<&CaseRecord> {
    failed(result).find(|case| case.verdict.is_of_a_run())
}

fn hints_of(result: &ProblemRecord) -> impl Iterator<Item = &Hint> {
    failed(result).flat_map(|case| &case.failure).flat_map(|failure| &failure.hints)
}

/// Tells apart two groups that fail the same tests.
fn symptom(case: &CaseRecord) -> Markup {
    let Some(failure) = &case.failure else { return html! {} };
    let lines = (failure.difference.as_ref().filter(|_| case.verdict == Verdict::WrongOutput))
        .and_then(|difference| difference.actual.as_ref().zip(difference.expected.as_ref()));
    html! {
        (case.name) ": "
        @if let Some((actual, expected)) = lines {
            @if failure.unit.is_some() { "got " } @else { "printed " }
            code { (actual) } " for " code { (expected) }
        } @else {
            (failure.message)
        }
    }
}

pub fn size(roll: &Roll<'_>, submissions: usize) -> Markup {
    html! { p.size { b { (submissions) } (roll.unit()) @if submissions != 1 { "s" } } }
}

pub fn copies(record: &RunRecord, roll: &Roll<'_>) -> Markup {
    let items: Vec<Markup> = (identical(record).iter())
        .map(|set| {
            let label = format!("Identical code for {}", set.problems.join(", "));
            let parties = set.members.iter().map(|index| roll.submission(*index)).collect_vec();
            html! {
                li.group {
                    (size(roll, parties.len()))
                    .stack { p { b { (label) } } (names(&label, None, &parties[0].name, &parties)) }
                }
            }
        })
        .collect();
    html! {
        p.soft { "Only exact copies show here, and untouched starter code is one. For a real \
                  check, " code { "grader similarity" } " prepares the class for JPlag and Dolos."
                 (roll.note_on_groups()) }
        .card {
            @if items.is_empty() { p { "No two students handed in the same code." } }
            (folded_list(&items, 6, "set"))
        }
    }
}
