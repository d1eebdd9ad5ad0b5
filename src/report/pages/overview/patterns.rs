//! Failure groups and identical submissions.

use maud::{Markup, html};

use super::{folded_list, names};
use crate::prelude::*;
use crate::report::pages::failure::hint_html;
use crate::report::pages::groups::{FailureGroup, failed, failure_groups};
use crate::report::pages::identical::identical;
use crate::score::Class;

/// Beyond this many groups, a student who fails like nobody else is left to the grid.
const MOST_GROUPS: usize = 60;
const HINTS_SHOWN: usize = 3;

pub fn failures(class: &Class<'_>) -> Markup {
    let record = &class.record;
    let mut groups: Vec<(usize, FailureGroup<'_>)> = (class.assignment.problems.iter().enumerate())
        .flat_map(|(index, problem)| {
            failure_groups(record, &problem.id).into_iter().map(move |group| (index, group))
        })
        .collect();
    groups.sort_by_key(|(_, group)| group.rank());
    let items: Vec<Markup> = (groups.iter().enumerate())
        .filter(|(rank, (_, group))| *rank < MOST_GROUPS || group.members.len() > 1)
        .map(|(_, (problem, group))| group_item(record, *problem, group))
        .collect();
    html! {
        p.soft { "Students who fail the same tests in the same way, largest group first. \
                  " code { "grader mark" } " can give a whole group one comment." }
        .card {
            @if items.is_empty() { p { "Nobody fails a test." } }
            (folded_list(&items, 8, "group"))
            @if groups.len() > items.len() {
                p.soft { "Not listed: " (count(groups.len() - items.len(), "more group"))
                         " of one student. The grid has them." }
            }
        }
    }
}

fn group_item(record: &RunRecord, problem: usize, group: &FailureGroup<'_>) -> Markup {
    let result = group.example;
    let hints = failed(result).flat_map(|case| &case.failure).flat_map(|failure| &failure.hints);
    let hints: Vec<&Hint> = hints.unique_by(|hint| &hint.kind).take(HINTS_SHOWN).collect();
    let summary = group.summary();
    html! {
        li.group {
            (size(group.members.len()))
            .stack {
                p { b { (result.id) ": " } (summary) }
                @if hints.is_empty() { @if let Some(case) = failed(result).next() { (symptom(case)) } }
                @for hint in &hints {
                    (hint_html(hint))
                    @if let Some(setting) = &hint.forgiven_by {
                        p.soft { "The setting " code { (setting) } " would forgive this." }
                    }
                }
                div { (names(record, &group.members, &format!("{}: failure group", result.id))) }
            }
            button type="button" data-example={ (group.members[0]) " " (problem) } { "Example" }
        }
    }
}

/// Tells apart two groups that fail the same tests.
fn symptom(case: &CaseRecord) -> Markup {
    let Some(failure) = &case.failure else { return html! {} };
    let lines = (failure.difference.as_ref().filter(|_| case.verdict == Verdict::WrongOutput))
        .and_then(|difference| difference.actual.as_ref().zip(difference.expected.as_ref()));
    html! {
        p.symptom {
            (case.name) ": "
            @if let Some((actual, expected)) = lines {
                @if failure.unit.is_some() { "got " } @else { "printed " }
                code { (actual) } " for " code { (expected) }
            } @else {
                (failure.message)
            }
        }
    }
}

fn size(students: usize) -> Markup {
    html! { p.size { b { (students) } @if students == 1 { "student" } @else { "students" } } }
}

pub fn copies(record: &RunRecord) -> Markup {
    let items: Vec<Markup> = (identical(record).iter())
        .map(|set| {
            let label = format!("Identical code for {}", set.problems.join(", "));
            html! {
                li.group {
                    (size(set.members.len()))
                    div { p { b { (label) } } (names(record, &set.members, &label)) }
                }
            }
        })
        .collect();
    html! {
        p.soft { "Only exact copies show here, and untouched starter code is one. For a real \
                  check, " code { "grader similarity" } " prepares the class for JPlag and Dolos." }
        .card {
            @if items.is_empty() { p { "No two students handed in the same code." } }
            (folded_list(&items, 6, "set"))
        }
    }
}
