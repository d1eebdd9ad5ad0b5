//! The distribution of marks, and each test's pass rate.

use maud::{Markup, html};

use super::{Tally, folded_list, positions};
use crate::prelude::*;
use crate::score::{Class, StudentMarks};

/// Each covers a tenth of the maximum. Full marks get one more.
const BANDS: usize = 10;

pub fn distributions(class: &Class<'_>) -> Markup {
    let book = &class.gradebook;
    let totals_differ = book
        .students
        .iter()
        .any(|student| student.total.is_some() && student.total != student.automatic);
    html! {
        .columns {
            (histogram(class, "From tests", &book.automatic_maximum, |student| &student.automatic))
            @if totals_differ {
                (histogram(class, "Total", &book.maximum, |student| &student.total))
            }
        }
    }
}

fn histogram(
    class: &Class<'_>,
    title: &str,
    maximum: &Marks,
    mark: impl Fn(&StudentMarks) -> &Option<Marks>,
) -> Markup {
    let floors: Vec<Marks> =
        (0..=BANDS).map(|band| maximum * &Marks::from(band) / Marks::from(BANDS)).collect();
    let mut bands = vec![Vec::new(); floors.len()];
    let mut unmarked = 0;
    for (position, student) in class.gradebook.students.iter().enumerate() {
        match mark(student) {
            Some(mark) => {
                let band = floors.iter().rposition(|floor| floor <= mark).unwrap_or(0);
                bands[band].push(position);
            }
            None => unmarked += 1,
        }
    }
    let tallest = bands.iter().map(Vec::len).max().unwrap_or(0).max(1);
    html! {
        .card {
            h3 {
                (title) span.soft { ", out of " (maximum) }
                @if unmarked > 0 { " " span.tag { (unmarked) " without a mark" } }
            }
            .histogram {
                @for (band, members) in bands.iter().enumerate() {
                    @let label = match floors.get(band + 1) {
                        Some(next) => format!("{title}: {} to under {next}", floors[band]),
                        None => format!("{title}: full marks"),
                    };
                    @let spoken = format!("{label}, {}", count(members.len(), "student"));
                    button type="button" data-students=(positions(members)) data-label=(label)
                        title=(spoken) aria-label=(spoken) disabled[members.is_empty()] {
                        @if !members.is_empty() { b { (members.len()) } }
                        span.bar style={ "--share:" (members.len() * 100 / tallest) } {}
                        span.axis { (floors[band]) @if band < BANDS { "+" } }
                    }
                }
            }
        }
    }
}

pub fn pass_rates(tallies: &[Tally<'_>]) -> Markup {
    html! {
        p.soft { "Of the programs that ran, hardest test first." }
        .columns {
            @for (index, tally) in tallies.iter().enumerate() {
                .card {
                    h3 { (tally.problem.title) }
                    @if tally.tests.is_empty() { p.soft { "No program ran." } }
                    (folded_list(&rate_rows(index, tally), 8, "test"))
                }
            }
        }
    }
}

fn rate_rows(problem: usize, tally: &Tally<'_>) -> Vec<Markup> {
    let mut tests: Vec<_> = tally.tests.iter().enumerate().collect();
    tests.sort_by(|(_, (_, a)), (_, (_, b))| a.share().total_cmp(&b.share()));
    (tests.into_iter())
        .map(|(test, (name, rate))| {
            let percent = rate.passed * 100 / rate.judged.max(1);
            html! {
                li.rate {
                    button.link type="button" data-failing={ (problem) " " (test) }
                        title={ "Show who fails " (name) } { (name) }
                    span.meter aria-hidden="true" { span style={ "width:" (percent) "%" } {} }
                    span.number { (rate.passed) span.soft { " / " (rate.judged) } }
                }
            }
        })
        .collect()
}
