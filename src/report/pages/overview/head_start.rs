//! What was found for markers across the class: mending edits, style findings and speeds.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::folded_list;
use super::patterns::size;
use super::roll::{Roll, names};
use crate::prelude::*;
use crate::report::efficiency::{ClassTimes, median, totals};
use crate::report::findings::{FoundEdit, style_by_rule, style_gaps};
use crate::score::Class;

/// A program is named as slow if it takes this many times the class's median, and this much more.
const SLOW_FACTOR: u64 = 2;
const SLOW_MARGIN_MS: u64 = 100;

/// Every result, with its problem's place in the assignment and its own in the record.
fn results<'a>(
    class: &'a Class<'_>,
) -> impl Iterator<Item = (usize, &'a Problem, usize, &'a ProblemRecord)> {
    class.assignment.problems.iter().enumerate().flat_map(|(place, problem)| {
        let students = class.record.students.iter().enumerate();
        students.filter_map(move |(at, it)| Some((place, problem, at, it.problem(&problem.id)?)))
    })
}

/// Students who have `what` in common on one problem, and a word on the first of them.
fn entries(
    class: &Class<'_>,
    roll: &Roll<'_>,
    found: impl Iterator<Item = ((usize, String), (usize, String))>,
) -> Vec<Markup> {
    let groups = grouped(found).into_iter().sorted_by_key(|(_, members)| Reverse(members.len()));
    let entry = |((problem, what), members): ((usize, String), Vec<(usize, String)>)| {
        let id = &class.assignment.problems[problem].id;
        let parties = members.iter().map(|(index, _)| roll.submission(*index)).collect_vec();
        html! {
            li.group {
                (size(roll, parties.len()))
                .stack {
                    p { b { (id) ": " } (what) }
                    @if !members[0].1.is_empty() {
                        p.prose { span.soft { "For " (parties[0].name) " · " } (members[0].1) }
                    }
                    div { (names(&format!("{id}: {what}"), Some(problem), "", &parties)) }
                }
            }
        }
    };
    groups.map(entry).collect()
}

pub fn edits(class: &Class<'_>, roll: &Roll<'_>) -> Option<Markup> {
    let diagnosed = results(class).filter(|(.., result)| result.diagnosis.is_some()).count();
    let found = results(class).filter_map(|(place, problem, at, result)| {
        let edit = FoundEdit::of(result)?;
        let example = format!("{}\n{}", edit.told(DiagnosisShown::Edit)?, edit.worth(problem));
        Some(((place, edit.gist()), (at, example)))
    });
    let found = found.collect_vec();
    let (helped, items) = (found.len(), entries(class, roll, found.into_iter()));
    (diagnosed > 0).then(|| {
        html! {
            p.soft { "One small edit helps " (helped) " of " (count(diagnosed, "failing program"))
                     ". No mark has changed. " code { "grader mark" } " shows each edit at its line." }
            @if !items.is_empty() { .card { (folded_list(&items, 8, "edit")) } }
        }
    })
}

pub fn style(class: &Class<'_>, roll: &Roll<'_>) -> Option<Markup> {
    results(class).find(|(_, problem, _, it)| problem.style_checkers_of(it).next().is_some())?;
    let gaps = results(class).flat_map(|(place, problem, at, result)| {
        style_gaps(problem, result).into_iter().map(move |gap| ((place, gap), (at, String::new())))
    });
    let found = results(class).flat_map(|(place, problem, at, result)| {
        style_by_rule(problem, result).into_iter().map(move |group| {
            let what = format!("{} ({})", group.rule, group.checker.id);
            ((place, what), (at, group.findings[0].message.clone()))
        })
    });
    let items = [entries(class, roll, gaps), entries(class, roll, found)].concat();
    Some(html! {
        p.soft { "By rule, the commonest first. " code { "grader mark" } " shows each finding at its line." }
        .card {
            @if items.is_empty() { p { "The checkers found nothing." } }
            (folded_list(&items, 6, "rule"))
        }
    })
}

pub fn efficiency(class: &Class<'_>, roll: &Roll<'_>) -> Option<Markup> {
    let problems = &class.assignment.problems;
    let times = problems.iter().map(|it| ClassTimes::of(&class.record, &it.id)).collect_vec();
    times.iter().find(|it| !it.cpu_ms.is_empty())?;
    let slow = results(class).filter_map(|(place, _, at, result)| {
        let (own, _, usual) = totals(&times[place].compare(result))?;
        let what = format!("more than {SLOW_FACTOR} times the class's median");
        (own > usual * SLOW_FACTOR + SLOW_MARGIN_MS)
            .then(|| (Reverse(own), ((place, what), (at, format!("{own} ms against {usual} ms")))))
    });
    let slow = entries(class, roll, slow.sorted().map(|(_, entry)| entry));
    let columns = ["Passed", "Reference", "Fastest", "Median", "Slowest"];
    Some(html! {
        p.soft { "CPU time in milliseconds, of the programs that pass. Each run had a new process." }
        .card.stack {
            .scrolling { table.times {
                tr.soft { th { "Test" } th { "Language" } @for it in columns { th.number { (it) } } }
                @for (problem, times) in problems.iter().zip(&times) {
                    @for ((language, case), all) in &times.cpu_ms {
                        tr {
                            td { (problem.id) " " (case) } td { (language) } td.number { (all.len()) }
                            td.number {
                                @if let Some(time) = times.of_reference(case) {
                                    @if let Some(other) = times.other_language(language) { span.soft { (other) " " } }
                                    (time)
                                } @else { "–" }
                            }
                            @for time in [all[0], median(all), all[all.len() - 1]] { td.number { (time) } }
                        }
                    }
                }
            } }
            @if !slow.is_empty() { (folded_list(&slow, 6, "problem")) }
        }
    })
}
