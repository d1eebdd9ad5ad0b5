//! `report.html`: the class at a glance, for staff.

mod attention;
mod charts;
mod data;
mod grid;
mod head_start;
mod patterns;
mod roll;

use std::io::{self, Write};
use std::ops::AddAssign;

use attention::Attention;
use maud::{Markup, html};
use roll::Roll;

use super::document::{CONTROLS_STYLE, Document, Script};
use super::feedback::FeedbackFiles;
use crate::prelude::*;
use crate::report::spliced::Splicer;
use crate::score::{Class, Gradebook};
use crate::store::ResultsFolder;

const STYLES: [&str; 3] =
    [CONTROLS_STYLE, include_str!("../assets/report.css"), include_str!("../assets/paper.css")];
const MODULES: [&str; 7] = [
    include_str!("../assets/grid.js"),
    include_str!("../assets/results.js"),
    include_str!("../assets/detail.js"),
    include_str!("../assets/columns.js"),
    include_str!("../assets/paper.js"),
    include_str!("../assets/commands.js"),
    include_str!("../assets/report.js"),
];

/// Streams the page, since a large class's diffs come to many megabytes. While some students
/// are `still_running`, nobody has feedback to link to.
pub fn write(
    class: &Class<'_>,
    folder: &ResultsFolder,
    still_running: &[&Identity],
    out: &mut Splicer<'_>,
) -> io::Result<()> {
    let tallies: Vec<Tally<'_>> =
        class.assignment.problems.iter().map(|problem| Tally::of(&class.record, problem)).collect();
    // Made from the code, so that the same results always give the same file.
    let nonce = Digest::of(MODULES.concat()).short();
    let document = Document {
        title: &format!("{} · class report", class.assignment.title),
        styles: &STYLES,
        script: Some(Script { modules: &MODULES, nonce: &nonce }),
    };
    let page = document.around(body(class, &tallies, &folder.command_options, still_running));
    let (top, bottom) = page.split_at(page.rfind("</body>").unwrap_or(page.len()));
    out.write_all(top.as_bytes())?;
    let feedback = still_running.is_empty().then(|| FeedbackFiles::new(&class.gradebook, folder));
    data::write(class, &tallies, feedback.as_ref(), out)?;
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

impl AddAssign for PassRate {
    fn add_assign(&mut self, other: Self) {
        *self = Self { passed: self.passed + other.passed, judged: self.judged + other.judged };
    }
}

impl PassRate {
    fn of(case: &CaseRecord) -> Self {
        let (passed, judged) = (case.verdict == Verdict::Passed, case.verdict.is_of_a_run());
        Self { passed: passed.into(), judged: judged.into() }
    }

    fn share(self) -> f64 {
        self.passed as f64 / self.judged.max(1) as f64
    }
}

impl<'a> Tally<'a> {
    fn of(record: &'a RunRecord, problem: &'a Problem) -> Self {
        let mut tests: BTreeMap<&str, PassRate> = BTreeMap::new();
        let results = record.students.iter().filter_map(|student| student.problem(&problem.id));
        // Nearly all have the same cases in the same order, so each name is looked up once.
        let mut by_place: Vec<(&str, PassRate)> = Vec::new();
        for (place, case) in results.flat_map(|result| result.cases.iter().enumerate()) {
            by_place
                .extend((place == by_place.len()).then_some((&*case.name, PassRate::default())));
            match &mut by_place[place] {
                (name, rate) if *name == case.name => *rate += PassRate::of(case),
                _ => *tests.entry(&case.name).or_default() += PassRate::of(case),
            }
        }
        by_place.into_iter().for_each(|(name, rate)| *tests.entry(name).or_default() += rate);
        Self { problem, tests }
    }
}

fn body(
    class: &Class<'_>,
    tallies: &[Tally<'_>],
    options: &str,
    still_running: &[&Identity],
) -> Markup {
    let roll = Roll::of(&class.gradebook);
    let attention = Attention::of(class, &roll, tallies, options);
    let sections = [
        ("attention", "Needs a person", Some(attention.section())),
        ("marks", "Marks", Some(charts::distributions(&class.gradebook))),
        ("tests", "Pass rates", Some(charts::pass_rates(tallies, &roll))),
        ("students", "Students", Some(grid::section(tallies))),
        ("groups", "Failure groups", Some(patterns::failures(class, &roll))),
        ("edits", "Mending edits", head_start::edits(class, &roll)),
        ("style", "Style", head_start::style(class, &roll)),
        ("efficiency", "Efficiency", head_start::efficiency(class, &roll)),
        ("identical", "Identical code", Some(patterns::copies(&class.record, &roll))),
    ];
    let sections = sections.into_iter().filter_map(|(id, title, it)| Some((id, title, it?)));
    let sections = sections.collect_vec();
    html! {
        header.masthead {
            div { p.eyebrow { "Class report · for staff only" } h1 { (class.assignment.title) } }
            (figures(&class.gradebook, attention.total()))
        }
        nav aria-label="Sections" {
            @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } }
            button #show-help.quiet.push type="button" { kbd { "?" } " Keys" }
        }
        main {
            @if !still_running.is_empty() {
                section.stack #so-far {
                    h2 { "Grading is not over" }
                    p {
                        "These are the tests' results so far. Nothing is saved yet, and they leave out "
                        "deadlines and markers' work. Still running: "
                        (listed(still_running.iter().map(|it| visible(it.id.as_str())))) "."
                    }
                }
            }
            @for (id, title, content) in sections {
                section.stack id=(id) { h2 { (title) } (content) }
            }
        }
        (grid::dialogs())
    }
}

fn figures(book: &Gradebook, need_a_person: usize) -> Markup {
    let (people, submissions) = (book.people.len(), book.students.len());
    let finished = book.people.iter().filter(|it| it.total.is_some() || it.excused).count();
    let out_of = html! { small { " / " (book.automatic_maximum) } };
    html! {
        dl.figures {
            div.pressing[need_a_person > 0] { dt { "Need a person" } dd { (need_a_person) } }
            div {
                dt { "Students" }
                dd { (people) @if people != submissions { small { " · " (count(submissions, "submission")) } } }
            }
            @if let Some(averages) = book.averages() {
                div { dt { "Median on tests" } dd { (averages.median) (out_of) } }
                div { dt { "Mean on tests" } dd { (averages.mean) (out_of) } }
            }
            div { dt { "Fully marked" } dd { (finished) small { " / " (people) } } }
        }
    }
}

/// It shows the test's column in the grid, with those who fail it.
fn test_link(problem: usize, column: usize, name: &str) -> Markup {
    html! {
        a href="#students" data-failing={ (problem) " " (column) } title={ "Show who fails " (name) } { (name) }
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
