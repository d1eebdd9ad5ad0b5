//! One program's speed, beside its test results.

use maud::{Markup, html};

use crate::prelude::*;
use crate::report::efficiency::{ClassTimes, totals};
use crate::report::pages::wording::case_words;

pub fn figure(class: &ClassTimes, result: &ProblemRecord) -> Markup {
    let times = class.compare(result);
    let Some(program) = result.program.as_ref().filter(|_| !times.is_empty()) else {
        return html! {};
    };
    let other = class.other_language(&program.language);
    let label = other.map_or("Reference".to_owned(), |other| format!("Reference ({other})"));
    let bars = totals(&times).into_iter().flat_map(|(own, reference, usual)| {
        [("This program", Some(own)), (&*label, reference), ("Class median", Some(usual))]
    });
    let bars = bars.filter_map(|(who, time)| Some((who, time?))).collect_vec();
    let longest = bars.iter().map(|(_, time)| *time).max().unwrap_or(0).max(1);
    let cell = |time: Option<u64>| html! { td.number { (time.map_or("–".to_owned(), |it| format!("{it} ms"))) } };
    html! {
        figure.efficiency {
            figcaption { "CPU time on the large tests that it passes" }
            @for (who, time) in &bars {
                .timing {
                    span { (who) }
                    span.meter aria-hidden="true" { span style={ "width:" (time * 100 / longest) "%" } {} }
                    span.number { (time) " ms" }
                }
            }
            table {
                tr.soft { th { "Test" } th.number { "This" } th.number { (label) } th.number { "Class" } }
                @for time in &times {
                    tr {
                        td { (time.case.name) }
                        @if time.case.verdict == Verdict::Passed { (cell(Some(time.case.cpu_ms))) }
                        @else { td.number.lost { (case_words(time.case)) } }
                        (cell(time.reference)) (cell(time.median))
                    }
                }
            }
        }
    }
}
