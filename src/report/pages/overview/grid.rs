//! The students × tests grid: its controls, and the data from which the script draws it.

use std::io::{self, Write};

use maud::{Markup, html};
use serde_json::{Value, json};

use super::{Tally, display_name};
use crate::prelude::*;
use crate::report::given::ShownGiven;
use crate::report::pages::document::{dialog, key_table, script_json};
use crate::report::pages::failure::{
    counterexample_html, failure_html, given_html, listing, losses_html,
};
use crate::report::pages::wording::{
    VERDICTS, status_words, verdict_badge, verdict_sign, verdict_words,
};
use crate::report::spliced::Splicer;
use crate::score::{Class, StudentMarks, group_losses};

const NEAR_LIMIT_SIGN: &str = "~";
const NOT_RUN_SIGN: &str = " ";

pub fn section(tallies: &[Tally<'_>]) -> Markup {
    html! {
        .row {
            input #search type="search" placeholder="Find a name or id" aria-label="Find a student";
            select #show aria-label="Which students" {
                option value="all" { "Everybody" }
                option value="failing" { "Failing a test" }
                option value="solved" { "Passing every test" }
                option value="compile-error" { "Not compiling" }
                option value="missing" { "Missing a problem" }
                option value="withheld" { "Mark withheld" }
            }
            select #problem aria-label="Which problems" hidden[tallies.len() < 2] {
                option value="" { "All problems" }
                @for (index, tally) in tallies.iter().enumerate() {
                    option value=(index) { (tally.problem.title) }
                }
            }
            button #chosen.chip type="button" title="Show everybody again" hidden {}
            span #shown.soft.push role="status" {}
        }
        #grid.card role="grid" tabindex="0" aria-label="Students and tests" {}
        noscript { p { "The grid needs JavaScript. marks.csv holds the same marks." } }
        ul.row.legend {
            @for verdict in VERDICTS { li { (verdict_badge(verdict)) " " (sign_words(verdict, tallies)) } }
            li { span.sign aria-hidden="true" { (NEAR_LIMIT_SIGN) } " passed, near the time limit" }
        }
    }
}

/// One sign serves every column, and a unit test has no output to be wrong.
fn sign_words(verdict: Verdict, tallies: &[Tally<'_>]) -> &'static str {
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

/// Writes pieces of HTML into a JSON list as they are made, each only once.
struct Fragments<'a, W> {
    out: &'a mut W,
    seen: HashMap<Digest, usize>,
}

impl<W: Write> Fragments<'_, W> {
    fn add(&mut self, fragment: Markup) -> io::Result<usize> {
        let next = self.seen.len();
        let position = *self.seen.entry(Digest::of(&fragment.0)).or_insert(next);
        if position == next {
            let separator = if next == 0 { "" } else { ",\n" };
            write!(self.out, "{separator}{}", script_json(&fragment.0))?;
        }
        Ok(position)
    }
}

/// In the types of `assets/report.js`, where a number is a position in the list of fragments.
pub fn write_data(
    class: &Class<'_>,
    tallies: &[Tally<'_>],
    out: &mut Splicer<'_>,
) -> io::Result<()> {
    let mut rows = Vec::new();
    // No mark has any part in this piece.
    out.piece(|out, _| write_details(class, tallies, out).map(|made| rows = made))?;
    let mut rows = rows.into_iter();
    for (index, marks) in class.gradebook.students.iter().enumerate() {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        let made = rows.next();
        out.piece(|out, old| match made {
            Some(row) => out.write_all(row.as_bytes()),
            None => {
                let row = serde_json::from_slice(&old.unwrap_or_default())?;
                out.write_all(with_marks(row, marks, tallies).as_bytes())
            }
        })?;
    }
    write!(out, "]}}</script>")
}

/// Writes all that comes before the students' rows, and gives those.
fn write_details(
    class: &Class<'_>,
    tallies: &[Tally<'_>],
    out: &mut impl Write,
) -> io::Result<Vec<String>> {
    write!(out, r#"<script type="application/json" id="fragments">["#)?;
    let mut fragments = Fragments { out, seen: HashMap::new() };
    let columns = tallies.iter().map(|tally| columns(class, tally, &mut fragments));
    let problems: Vec<Value> = columns.try_collect()?;
    // As text at once, which a large class holds in far less memory.
    let row = |(student, marks)| {
        row(class, student, tallies, &mut fragments).map(|row| with_marks(row, marks, tallies))
    };
    let rows = class.students().map(row).try_collect()?;
    let signs: BTreeMap<_, _> = (VERDICTS.into_iter())
        .map(|verdict| (verdict_sign(verdict), (verdict.to_string(), sign_words(verdict, tallies))))
        .chain([(NEAR_LIMIT_SIGN, ("near-limit".into(), "passed, near the time limit"))])
        .collect();
    let (signs, problems) = (script_json(&signs), script_json(&problems));
    let data = format!(r#"{{"signs":{signs},"problems":{problems},"students":["#);
    write!(out, r#"]</script><script type="application/json" id="data">{data}"#).map(|()| rows)
}

fn with_marks(mut row: Value, marks: &StudentMarks, tallies: &[Tally<'_>]) -> String {
    row["automatic"] = json!(rounded(&marks.automatic));
    row["total"] = json!(rounded(&marks.total));
    for (index, tally) in tallies.iter().enumerate() {
        let scored = marks.problems.iter().find(|scored| scored.id == tally.problem.id);
        row["results"][index]["marks"] = json!(scored.and_then(|scored| rounded(&scored.marks)));
    }
    script_json(&row)
}

fn columns(
    class: &Class<'_>,
    tally: &Tally<'_>,
    fragments: &mut Fragments<'_, impl Write>,
) -> io::Result<Value> {
    let suite = class.record.suites.get(&tally.problem.id);
    let column = |&name: &&str| {
        let given = given_html(&ShownGiven::of(suite, name));
        let hidden = tally.problem.hides(name);
        // A heading has little room, and unit tests' names differ at their ends.
        let is_unit = !tally.problem.output_tests().any(|test| test.name == name)
            && tally.problem.unit_tests.is_some();
        let heading = name.rsplit(['.', ':']).next().filter(|_| is_unit).unwrap_or(name);
        let input = fragments.add(given)?;
        Ok(json!({ "name": name, "heading": heading, "hidden": hidden, "input": input }))
    };
    let tests = tally.tests.keys().map(column).collect::<io::Result<Value>>()?;
    Ok(json!({ "id": tally.problem.id, "tests": tests }))
}

/// With gaps for [`with_marks`] to fill.
fn row(
    class: &Class<'_>,
    student: &StudentRecord,
    tallies: &[Tally<'_>],
    fragments: &mut Fragments<'_, impl Write>,
) -> io::Result<Value> {
    let mut results = Vec::new();
    for tally in tallies {
        let result = student.problem(&tally.problem.id);
        let status = result.map_or(Status::NeedsAttention, |result| result.status);
        let cases: HashMap<&str, &CaseRecord> = (result.iter().flat_map(|result| &result.cases))
            .map(|case| (case.name.as_str(), case))
            .collect();
        let (mut signs, mut details) = (String::new(), BTreeMap::new());
        let (suite, mut inputs) = (class.record.suites.get(&tally.problem.id), BTreeMap::new());
        let outdated = result.filter(|it| suite.is_some_and(|suite| suite.digest != it.suite));
        for (column, name) in tally.tests.keys().enumerate() {
            let case = cases.get(name);
            signs += match case {
                Some(case) if case.near_limit => NEAR_LIMIT_SIGN,
                Some(case) => verdict_sign(case.verdict),
                None => NOT_RUN_SIGN,
            };
            if let Some(detail) = case.and_then(|case| case_detail(case)) {
                details.insert(column, fragments.add(detail)?);
            }
            let given = outdated.map(|result| ShownGiven::as_run(suite, result, name));
            if let Some(given) = given.filter(|it| it.has_changed) {
                inputs.insert(column, fragments.add(given_html(&given))?);
            }
        }
        results.push(json!({
            "status": status,
            "words": result.map_or("not graded yet", |_| status_words(status)),
            "marks": null,
            "signs": signs,
            "details": details,
            "inputs": inputs,
            "summary": fragments.add(result.map(|it| summary(tally.problem, it)).unwrap_or_default())?,
        }));
    }
    Ok(json!({
        "id": visible(student.identity.id.as_str()),
        "name": display_name(&student.identity),
        "stem": student.identity.id.file_stem(),
        "automatic": null,
        "total": null,
        "results": results,
    }))
}

fn case_detail(case: &CaseRecord) -> Option<Markup> {
    (case.failure.is_some() || case.near_limit || case.note.is_some()).then(|| {
        html! {
            @if let Some(failure) = &case.failure { (failure_html(failure)) }
            @if case.near_limit { p { "It took " (case.cpu_ms) " ms of CPU time." } }
            @if let Some(note) = &case.note { p.hint { "At no cost in marks: " (note.text) } }
        }
    })
}

fn summary(problem: &Problem, result: &ProblemRecord) -> Markup {
    html! {
        @if !result.cases.is_empty() {
            p { (result.passed()) " of " (result.cases.len()) " tests passed." }
        }
        (losses_html(&group_losses(problem, result)))
        (listing("Message", result.message.as_deref().unwrap_or_default()))
        @if let Some(hunt) = &result.hunt {
            @if let Some(found) = &hunt.found {
                h3 { "Smallest failing input found by the hunt" }
                (counterexample_html(found))
            } @else {
                p { "It agreed with the reference on all " (hunt.agreed) " inputs of the hunt." }
            }
        }
    }
}
