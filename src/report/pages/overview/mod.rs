//! `report.html`: the class at a glance, for staff.

mod attention;
mod charts;
mod grid;
mod patterns;

use std::io::{self, Write};

use maud::{Markup, html};

use super::document::{CONTROLS_STYLE, Document, Script};
use crate::prelude::*;
use crate::report::spliced::Splicer;
use crate::score::Class;

const STYLE: &str = include_str!("../assets/report.css");
const MODULES: [&str; 2] = [include_str!("../assets/grid.js"), include_str!("../assets/report.js")];
const NAMES_SHOWN: usize = 6;

/// Streams the page, since a large class's diffs come to many megabytes.
pub fn write(class: &Class<'_>, out: &mut Splicer<'_>) -> io::Result<()> {
    let tallies: Vec<Tally<'_>> =
        class.assignment.problems.iter().map(|problem| Tally::of(&class.record, problem)).collect();
    // Made from the code, so that the same results always give the same file.
    let nonce = Digest::of(MODULES.concat()).short();
    let document = Document {
        title: &format!("{} · class report", class.assignment.title),
        styles: &[CONTROLS_STYLE, STYLE],
        script: Some(Script { modules: &MODULES, nonce: &nonce }),
    };
    let page = document.around(body(class, &tallies));
    let (top, bottom) = page.split_at(page.rfind("</body>").unwrap_or(page.len()));
    out.write_all(top.as_bytes())?;
    grid::write_data(class, &tallies, out)?;
    out.write_all(bottom.as_bytes())
}

/// How the class did on each test of one problem.
struct Tally<'a> {
    problem: &'a Problem,
    tests: BTreeMap<&'a str, PassRate>,
}

#[derive(Default, Clone, Copy)]
struct PassRate {
    passed: usize,
    /// Runs that ended in a verdict on the student.
    judged: usize,
}

impl PassRate {
    fn share(self) -> f64 {
        self.passed as f64 / self.judged.max(1) as f64
    }
}

impl<'a> Tally<'a> {
    fn of(record: &'a RunRecord, problem: &'a Problem) -> Self {
        let mut tests: BTreeMap<&str, PassRate> = BTreeMap::new();
        let results = record.students.iter().filter_map(|student| student.problem(&problem.id));
        for case in results.flat_map(|result| &result.cases) {
            let rate = tests.entry(&case.name).or_default();
            rate.passed += usize::from(case.verdict == Verdict::Passed);
            rate.judged += usize::from(case.verdict != Verdict::GraderFault);
        }
        Self { problem, tests }
    }
}

fn body(class: &Class<'_>, tallies: &[Tally<'_>]) -> Markup {
    let sections = [
        ("attention", "Needs a person", attention::section(class, tallies)),
        ("marks", "Marks", charts::distributions(class)),
        ("tests", "Pass rates", charts::pass_rates(tallies)),
        ("students", "Students", grid::section(tallies)),
        ("groups", "Failure groups", patterns::failures(class)),
        ("identical", "Identical code", patterns::copies(&class.record)),
    ];
    html! {
        header.masthead {
            div { p.eyebrow { "Class report · for staff only" } h1 { (class.assignment.title) } }
            (figures(class))
        }
        nav aria-label="Sections" {
            @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } }
            button #show-help.quiet.push type="button" { kbd { "?" } " Keys" }
        }
        main {
            @for (id, title, content) in sections {
                section.stack id=(id) { h2 { (title) } (content) }
            }
        }
        (grid::dialogs())
    }
}

fn figures(class: &Class<'_>) -> Markup {
    let book = &class.gradebook;

    let finished = book.students.iter().filter(|student| student.total.is_some()).count();
    let out_of = html! { small { " / " (book.automatic_maximum) } };
    html! {
        dl.figures {
            div { dt { "Students" } dd { (book.students.len()) } }
            @if let Some(averages) = book.averages() {
                div { dt { "Median on tests" } dd { (averages.median) (out_of) } }
                div { dt { "Mean on tests" } dd { (averages.mean) (out_of) } }
            }
            div { dt { "Fully marked" } dd { (finished) small { " / " (book.students.len()) } } }
        }
    }
}

fn display_name(identity: &Identity) -> String {
    visible(identity.name.as_deref().unwrap_or(identity.id.as_str()))
}

/// The `data-students` of a button that narrows the grid.
fn positions(members: &[usize]) -> String {
    members.iter().map(usize::to_string).join(" ")
}

/// The first few of `members`, on a button that shows them all in the grid under `label`.
fn names(record: &RunRecord, members: &[usize], label: &str) -> Markup {
    let name = |&index: &usize| display_name(&record.students[index].identity);
    let shown: Vec<String> = members.iter().take(NAMES_SHOWN).map(name).collect();
    html! {
        button.link type="button" data-students=(positions(members)) data-label=(label)
            title="Show in the grid" {
            (shown.join(", "))
            @if members.len() > shown.len() { " and " (count(members.len() - shown.len(), "other")) }
        }
    }
}

/// A list that keeps all but its first `shown` items folded away.
fn folded_list(items: &[Markup], shown: usize, noun: &str) -> Markup {
    let (first, rest) = items.split_at(if items.len() > shown + 1 { shown } else { items.len() });
    html! {
        ul.entries { @for item in first { (item) } }
        @if !rest.is_empty() {
            details.more {
                summary { (count(rest.len(), &format!("more {noun}"))) }
                ul.entries { @for item in rest { (item) } }
            }
        }
    }
}
