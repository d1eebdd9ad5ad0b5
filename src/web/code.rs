//! One student's source and test results, as the page shows them.

use itertools::chain;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::listing::ShownText;
use super::mask::Mask;
use super::state::{Patterns, Snapshot, key};
use super::{attachments, efficiency, findings};
use crate::prelude::*;
use crate::report::given::ShownGiven;
use crate::report::pages::failure::{case_html, counterexample_html, listing, losses_html};
use crate::report::pages::groups::failed;
use crate::report::pages::wording::{status_words, verdict_badge};
use crate::score::group_losses;
use crate::store::WorkVersion;

const NOT_ALL_KEPT: &str = "Grade again to see any files that are not shown here";

/// In the types of `assets/server.js`. Comments and problems name files by their position.
pub fn view(results: &Snapshot, position: usize, mask: &Mask) -> Result<Value> {
    let students = &results.record.students;
    let student = &students[position];
    let sources = results.folder.readable(&WorkVersion::of(student))?;
    let files = sources.iter().map(|file| {
        let ShownText { lines, cut, .. } = ShownText::of(file, mask);
        let lines = lines.into_iter().map(Markup::into_string).collect_vec();
        json!({ "name": mask.path(&file.0), "lines": lines, "cut": cut })
    });
    let problems = student.problems.iter().filter_map(|result| {
        let patterns = results.patterns.get(&result.id)?;
        let own_sources = result.program.iter().flat_map(|program| &program.sources);
        let group = (patterns.groups.iter())
            .find(|(_, members)| members.len() > 1 && members.contains(&position));
        let group = group.map(|(summary, members)| {
            let keys = members.iter().map(|&index| key(&students[index].identity.id));
            json!({ "summary": mask.text(summary), "members": keys.collect_vec() })
        });
        let (id, suite) = (&result.id, results.record.suites.get(&result.id));
        let files = own_sources.filter_map(|own| sources.iter().position(|(path, _)| path == own));
        let (files, summary) = (files.collect_vec(), summary(result));
        let problem = results.assignment.problem(id).ok()?;
        let losses = group_losses(problem, result);
        let html = tests(result, &losses, suite, patterns, mask).into_string();
        Some(json!({
            "id": id, "files": files, "summary": summary, "html": html, "group": group,
            "findings": findings::view(problem, result, &sources, mask),
        }))
    });
    let others = results.folder.attachments().list(student.hand_in())?;
    let notes = student.notes.iter().map(|note| mask.text(note));
    let notes = notes.chain(others.is_none().then(|| NOT_ALL_KEPT.into())).collect_vec();
    Ok(json!({
        "notes": notes,
        "files": files.collect_vec(),
        "problems": problems.collect_vec(),
        "attachments": attachments::view(results, &others.unwrap_or_default(), &sources, mask),
        "version": student.hand_in().short(),
        "earlier_versions": results.folder.earlier_versions(student)?.len(),
    }))
}

fn summary(result: &ProblemRecord) -> String {
    match result.cases.len() {
        0 => status_words(result.status).to_owned(),
        tests => format!("{} of {tests} passed", result.passed()),
    }
}

fn tests(
    result: &ProblemRecord,
    losses: &[String],
    suite: Option<&SuiteRecord>,
    patterns: &Patterns,
    mask: &Mask,
) -> Markup {
    let passed = result.cases.iter().filter(|case| case.verdict == Verdict::Passed).collect_vec();
    let notes = result.cases.iter().filter_map(|case| Some(&case.note.as_ref()?.text)).unique();
    let given = |name: &str| ShownGiven::as_run(suite, result, name);
    html! {
        h3.row {
            (result.id) " tests"
            span.push.soft { (summary(result)) }
        }
        (listing("Message", &mask.text(result.message.as_deref().unwrap_or_default())))
        (losses_html(losses))
        @for note in notes { p.hint { "At no cost in marks: " (mask.text(note)) } }
        (efficiency::figure(&patterns.times, result))
        div {
            @if let Some(found) = result.hunt.as_ref().and_then(|hunt| hunt.found.as_ref()) {
                details {
                    summary { (verdict_badge(found.verdict)) " Smallest failing input" }
                    .stack { (counterexample_html(&masked_counterexample(found, mask))) }
                }
            }
            @for case in failed(result) { (case_html(&masked(case, mask), &given(&case.name), false)) }
            @if !passed.is_empty() { (passed_tests(&passed)) }
        }
    }
}

/// Without their times, of which some come from a process that was already warm.
fn passed_tests(passed: &[&CaseRecord]) -> Markup {
    html! {
        details {
            summary { (verdict_badge(Verdict::Passed)) " " (count(passed.len(), "test")) " passed" }
            ul {
                @for case in passed {
                    li { (case.name) @if case.near_limit { " " span.tag { "near the limit" } } }
                }
            }
        }
    }
}

fn masked(case: &CaseRecord, mask: &Mask) -> CaseRecord {
    let mut case = case.clone();
    if let Some(Failure {
        message, difference, stderr, hints, staff_message, dialogue, unit, ..
    }) = case.failure.as_deref_mut()
    {
        let outputs =
            difference.iter_mut().flat_map(|it| it.actual.iter_mut().chain([&mut it.diff]));
        let hints = hints.iter_mut().map(|hint| &mut hint.text);
        let units = unit.as_deref_mut().into_iter().flat_map(
            |UnitFailure { own_line, printed, .. }| {
                let quoted = own_line.iter_mut().flat_map(|it| [&mut it.file, &mut it.text]);
                quoted.chain([printed])
            },
        );
        for text in chain!([message], hints, units) {
            *text = mask.text(text).into_owned();
        }
        for text in chain!([stderr, dialogue], staff_message, outputs) {
            *text = mask.text(text).into();
        }
    }
    case
}

fn masked_counterexample(found: &Counterexample, mask: &Mask) -> Counterexample {
    let [actual, message] =
        [&found.actual, &found.message].map(|text| mask.text(text).into_owned());
    Counterexample { actual, message, ..found.clone() }
}
