//! The distribution of marks, and each test's pass rate.

use maud::{Markup, html};

use super::roll::{Roll, Subset};
use super::{Tally, folded_list, test_link};
use crate::prelude::*;
use crate::score::{Gradebook, Person};

/// Each covers a tenth of the maximum. Full marks get one more.
const BANDS: usize = 10;

/// Of the `automatic` and `total` columns of `marks.csv`.
pub fn distributions(book: &Gradebook) -> Markup {
    let totals_differ = (book.people.iter())
        .any(|it| it.excused || (it.total.is_some() && it.total.as_ref() != book.automatic(it)));
    html! {
        .columns {
            (histogram(book, "From tests", &book.automatic_maximum, |it| {
                book.automatic(it).ok_or(if it.submission.is_some() { NO_MARK } else { "absent" })
            }))
            @if totals_differ {
                (histogram(book, "Total", &book.maximum, |it| {
                    it.total.as_ref().ok_or(if it.excused { "excused" } else { NO_MARK })
                }))
            }
        }
    }
}

const NO_MARK: &str = "without a mark";

/// `mark` gives a person's mark, or what to call them for having none.
fn histogram<'a>(
    book: &'a Gradebook,
    title: &str,
    maximum: &Marks,
    mark: impl Fn(&'a Person) -> Result<&'a Marks, &'static str>,
) -> Markup {
    let floors: Vec<Marks> =
        (0..=BANDS).map(|band| maximum * &Marks::from(band) / Marks::from(BANDS)).collect();
    let mut bands = vec![Vec::new(); floors.len()];
    let mut left_out: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (place, person) in book.people.iter().enumerate() {
        match mark(person) {
            Ok(mark) => {
                bands[floors.iter().rposition(|floor| floor <= mark).unwrap_or(0)].push(place)
            }
            Err(why) => left_out.entry(why).or_default().push(place),
        }
    }
    let tallest = bands.iter().map(Vec::len).max().unwrap_or(0).max(1);
    let button = |class, which: &str, people: &[usize], content| {
        let label = format!("{title}: {which}");
        Subset { label: &label, problem: None, people: people.to_vec() }.button(class, "", content)
    };
    html! {
        .card {
            h3 {
                (title) span.soft { ", out of " (maximum) }
                @for (why, people) in &left_out {
                    " " (button("tag", why, people, html! { (people.len()) " " (why) }))
                }
            }
            .histogram {
                @for (band, people) in bands.iter().enumerate() {
                    @let which = match floors.get(band + 1) {
                        Some(next) => format!("{} to under {next}", floors[band]),
                        None => "full marks".to_owned(),
                    };
                    (button("band", &which, people, html! {
                        @if !people.is_empty() { b { (people.len()) } }
                        span.bar style={ "--share:" (people.len() * 100 / tallest) } {}
                        span.axis { (floors[band]) @if band < BANDS { "+" } }
                    }))
                }
            }
        }
    }
}

pub fn pass_rates(tallies: &[Tally<'_>], roll: &Roll<'_>) -> Markup {
    html! {
        p.soft { "Of the programs that ran, hardest test first." (roll.note_on_groups()) }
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
                    (test_link(problem, test, name))
                    span.meter aria-hidden="true" { span style={ "width:" (percent) "%" } {} }
                    span.number { (rate.passed) span.soft { " / " (rate.judged) } }
                }
            }
        })
        .collect()
}
