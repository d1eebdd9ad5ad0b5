//! What stands around the students × tests grid: its controls, legend and windows.

use maud::{Markup, html};

use super::Tally;
use crate::prelude::*;
use crate::report::pages::document::{dialog, key_table};
use crate::report::pages::wording::{VERDICTS, verdict_badge, verdict_words};

pub const NEAR_LIMIT_SIGN: &str = "~";

pub fn section(tallies: &[Tally<'_>]) -> Markup {
    html! {
        // The script restores these from the page's address, so the browser must not.
        .row.filters {
            input #search type="search" placeholder="Find a name or id" aria-label="Find a student"
                autocomplete="off";
            select #show aria-label="Which students" autocomplete="off" {
                option value="all" { "Everybody" }
                option value="failing" { "Failing a test" }
                option value="solved" { "Passing every test" }
                option value="compile-error" { "Not compiling" }
                option value="missing" { "Missing a problem" }
                option value="withheld" { "Mark withheld" }
                option value="absent" { "Handed in nothing" }
                option value="decided" { "Overridden, excused or cut off" }
            }
            select #problem aria-label="Which problems" autocomplete="off" hidden[tallies.len() < 2] {
                option value="" { "All problems" }
                @for (index, tally) in tallies.iter().enumerate() {
                    option value=(index) { (tally.problem.title) }
                }
            }
            button #chosen.chip type="button" title="Show everybody again" hidden {}
            span #shown.soft.push role="status" {}
        }
        #grid.card role="grid" tabindex="0" aria-label="Students and tests" {}
        #paper {}
        noscript { p { "The grid needs JavaScript. marks.csv holds the same marks." } }
        ul.row.legend {
            @for verdict in VERDICTS { li { (verdict_badge(verdict)) " " (sign_words(verdict, tallies)) } }
            li { span.sign aria-hidden="true" { (NEAR_LIMIT_SIGN) } " passed, near the time limit" }
        }
    }
}

/// One sign serves every column, and a unit test has no output to be wrong.
pub fn sign_words(verdict: Verdict, tallies: &[Tally<'_>]) -> &'static str {
    let has_units = tallies.iter().any(|tally| tally.problem.unit_tests.is_some());
    if has_units && verdict == Verdict::WrongOutput { "failed" } else { verdict_words(verdict) }
}

pub fn dialogs() -> Markup {
    let keys = key_table(&[
        ("/", "Find a student"),
        ("g", "Go to the grid"),
        ("← ↑ ↓ →", "Move in the grid; the top row holds the headings"),
        ("PgUp PgDn", "Move a screenful"),
        ("Home End", "First or last column"),
        ("Enter", "Open a result, or sort by a heading"),
        ("Esc", "Close a window"),
    ]);
    html! {
        (dialog("detail", "", html! { #detail-body.stack {} }))
        (dialog("help", "Keys", keys))
    }
}
