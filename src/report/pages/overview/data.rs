//! The data from which the script draws the grid, in the types of `assets/results.js`.

use std::io::{self, Write};

use maud::{Markup, html};
use serde_json::{Value, json};

use super::Tally;
use super::grid::{NEAR_LIMIT_SIGN, sign_words};
use super::roll::name_of;
use crate::prelude::*;
use crate::report::given::ShownGiven;
use crate::report::pages::document::script_json;
use crate::report::pages::failure::{
    counterexample_html, failure_html, given_html, listing, losses_html,
};
use crate::report::pages::feedback::FeedbackFiles;
use crate::report::pages::wording::{VERDICTS, status_words, verdict_sign};
use crate::report::spliced::Splicer;
use crate::score::{AccountLine, Class, Gradebook, Person, StudentMarks, group_losses};

const NOT_RUN_SIGN: &str = " ";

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

/// A piece of HTML is given by its position in the list of fragments. A submission's row depends on
/// its own marks alone, so that it can be copied. The people are few bytes each, and always written.
pub fn write(
    class: &Class<'_>,
    tallies: &[Tally<'_>],
    feedback: Option<&FeedbackFiles>,
    out: &mut Splicer<'_>,
) -> io::Result<()> {
    let mut rows = Vec::new();
    // No mark has any part in this piece.
    out.piece(b"", |out, _| write_details(class, tallies, out).map(|made| rows = made))?;
    let mut rows = rows.into_iter();
    for (index, marks) in class.gradebook.students.iter().enumerate() {
        let made = rows.next();
        out.piece(if index == 0 { b"" } else { b"," }, |out, old| match made {
            Some(row) => out.write_all(row.as_bytes()),
            None => {
                let row = serde_json::from_slice(&old.unwrap_or_default())?;
                out.write_all(with_marks(row, marks, &class.gradebook).as_bytes())
            }
        })?;
    }
    let book = &class.gradebook;
    let people =
        book.people.iter().map(|person| PersonRow::of(person, book, feedback)).collect_vec();
    write!(out, r#"],"students":{}}}</script>"#, script_json(&people))
}

#[derive(Serialize)]
struct PersonRow {
    id: String,
    name: String,
    stem: String,
    submission: Option<usize>,
    total: Option<Marks>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    excused: bool,
    /// Their total is overridden, or they are excused, apart from any group.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    decided: bool,
    /// The name of the group that they handed in with.
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    /// Why they have this total, where the account of a submission does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl PersonRow {
    fn of(person: &Person, book: &Gradebook, feedback: Option<&FeedbackFiles>) -> Self {
        let marks = person.submission.map(|index| &book.students[index]);
        let group = marks.filter(|_| person.group.is_some());
        let is_own =
            marks.is_none_or(|it| (&it.total, &it.reason) != (&person.total, &person.reason));
        Self {
            id: visible(person.id.as_str()),
            name: visible(name_of(person)),
            stem: feedback.map(|it| it.stem(&person.id)).unwrap_or_default(),
            submission: person.submission,
            total: rounded(&person.total),
            excused: person.excused,
            decided: person.has_own_decision,
            group: group.map(|it| visible(it.name.as_deref().unwrap_or(it.id.as_str()))),
            reason: is_own.then(|| printable(&person.reason)),
        }
    }
}

/// Writes all that comes before the submissions' rows, and gives those.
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
        row(class, student, tallies, &mut fragments)
            .map(|row| with_marks(row, marks, &class.gradebook))
    };
    let rows = class.students().map(row).try_collect()?;
    let signs: BTreeMap<_, _> = (VERDICTS.into_iter())
        .map(|verdict| (verdict_sign(verdict), (verdict.to_string(), sign_words(verdict, tallies))))
        .chain([(NEAR_LIMIT_SIGN, ("near-limit".into(), "passed, near the time limit"))])
        .collect();
    let (signs, problems) = (script_json(&signs), script_json(&problems));
    let maximum = script_json(&class.gradebook.maximum.rounded(2));
    let data =
        format!(r#"{{"signs":{signs},"problems":{problems},"maximum":{maximum},"submissions":["#);
    write!(out, r#"]</script><script type="application/json" id="data">{data}"#).map(|()| rows)
}

fn with_marks(mut row: Value, marks: &StudentMarks, book: &Gradebook) -> String {
    row["automatic"] = json!(rounded(&marks.automatic));
    row["withheld"] = json!(marks.is_withheld());
    row["decided"] = json!(marks.is_decided);
    row["account"] = marks.lines(book).iter().map(account_line).collect();
    for (index, problem) in marks.problems.iter().enumerate() {
        row["results"][index]["marks"] = json!(rounded(&problem.marks));
        row["results"][index]["set"] = json!(problem.is_overridden);
    }
    script_json(&row)
}

/// A list, since field names would double its size.
fn account_line(line: &AccountLine<'_>) -> Value {
    let maximum = line.maximum.map(|it| it.rounded(2));
    let line_itself = [json!(line.label), json!(rounded(&line.marks)), json!(maximum)];
    let remarks = line.remarks.iter().map(ToString::to_string);
    let words = [line.reason.to_owned()].into_iter().chain(remarks).map(|it| json!(printable(it)));
    line_itself.into_iter().chain(words).collect()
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

/// All but what [`with_marks`] adds.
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
            "signs": signs,
            "details": details,
            "inputs": inputs,
            "summary": fragments.add(result.map(|it| summary(tally.problem, it)).unwrap_or_default())?,
        }));
    }
    Ok(json!({
        "id": visible(student.identity.id.as_str()),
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
