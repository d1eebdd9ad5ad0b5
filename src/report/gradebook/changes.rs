//! Whose mark moved since the results were last published, and why.

use std::fs::File;
use std::io::BufReader;

use jiff::Timestamp;

use super::json::{self, groups_digest, policy_digest, weights_digest};
use super::results_path;
use crate::prelude::*;
use crate::report::spliced::Earlier;
use crate::report::visibility::Reader;
use crate::score::{Class, ProblemMarks, StudentMarks};
use crate::store::{self, ResultsFolder};

const MOST_TESTS_NAMED: usize = 3;

/// The part of `results.json` that says what the marks were.
#[derive(Deserialize)]
struct Published {
    format: u32,
    policy: Digest,
    problems: Vec<OldScheme>,
    students: Vec<OldStudent>,
}

#[derive(Deserialize)]
struct OldScheme {
    id: String,
    maximum: Marks,
    weights: Digest,
    groups: Option<Digest>,
}

#[derive(Deserialize)]
struct OldStudent {
    id: StudentId,
    automatic: Option<Marks>,
    total: Option<Marks>,
    penalty: Option<Marks>,
    reason: String,
    submitted: Option<Timestamp>,
    due: Option<Timestamp>,
    manual: Vec<OldPart>,
    comments: Vec<OldComment>,
    problems: Vec<OldPart>,
}

#[derive(Deserialize)]
struct OldPart {
    #[serde(alias = "name")]
    id: String,
    marks: Option<Marks>,
}

#[derive(Deserialize)]
struct OldComment {
    deduct: Marks,
}

/// Whose mark moved since the results in `folder` were last published, from what to what and
/// why, as printable lines. Call it before [`super::write`]. `before` is the record being replaced.
pub fn changes(class: &Class<'_>, before: &RunRecord, folder: &ResultsFolder) -> Vec<String> {
    published(class, before, folder).map(|it| moves(class, before, &it)).unwrap_or_default()
}

/// The same for an unchanged record, reading only the students whose marks are out of date.
pub fn changes_among(class: &Class<'_>, earlier: &Earlier) -> Option<Vec<String>> {
    let published = serde_json::from_slice(&earlier.outdated(b",").ok()?).ok()?;
    Some(moves(class, &class.record, &published))
}

fn moves(class: &Class<'_>, before: &RunRecord, published: &Published) -> Vec<String> {
    let old_marks: BTreeMap<_, _> = published.students.iter().map(|old| (&old.id, old)).collect();
    let old_records: BTreeMap<_, _> =
        before.students.iter().map(|old| (&old.identity.id, old)).collect();
    let mut lines = Vec::new();
    for (record, marks) in class.students() {
        let Some(old) = old_marks.get(&marks.id) else { continue };
        let old_record = old_records.get(&marks.id).copied();
        lines.extend(Move { class, published, old, old_record, record, marks }.lines());
    }
    lines.iter().map(visible).collect()
}

/// Where the file is lost, the old record under today's settings stands in for it.
fn published(class: &Class<'_>, before: &RunRecord, folder: &ResultsFolder) -> Option<Published> {
    let file = File::open(results_path(folder)).map(BufReader::new).ok();
    let saved = file.and_then(|file| serde_json::from_reader(file).ok());
    saved.filter(|old: &Published| old.format == json::FORMAT).or_else(|| {
        let mut bytes = Vec::new();
        let old_class = store::mark(class.assignment, before.clone(), folder).ok()?;
        json::write_json(&old_class, Reader::Staff, None, &mut bytes).ok()?;
        serde_json::from_slice(&bytes).ok()
    })
}

/// One student, then and now.
struct Move<'a> {
    class: &'a Class<'a>,
    published: &'a Published,
    old: &'a OldStudent,
    old_record: Option<&'a StudentRecord>,
    record: &'a StudentRecord,
    marks: &'a StudentMarks,
}

impl Move<'_> {
    fn lines(&self) -> Vec<String> {
        let Self { old, marks, .. } = self;
        let mut causes: Vec<String> = self.problems().chain(self.manual()).collect();
        let headline = moved("total", &old.total, &marks.total)
            .or_else(|| moved("tests", &old.automatic, &marks.automatic));
        if headline.is_none() && causes.is_empty() {
            return Vec::new();
        }
        causes.extend(self.penalty());
        if old.total != rounded(&marks.total) && !marks.reason.is_empty() {
            causes.push(marks.reason.clone());
        } else if causes.is_empty() && !old.reason.is_empty() {
            causes.push(format!("no longer {}", old.reason));
        } else if causes.is_empty() {
            causes.push("the parts of the assignment changed".to_owned());
        }
        let who = marks.id.with_name(marks.name.as_deref());
        let headline = headline.unwrap_or_else(|| match &marks.total {
            Some(total) => format!("total still {total}"),
            None => "no total yet".to_owned(),
        });
        let causes = causes.iter().map(|cause| format!("  {cause}"));
        [format!("{who}: {headline}")].into_iter().chain(causes).collect()
    }

    fn problems(&self) -> impl Iterator<Item = String> {
        self.marks.problems.iter().filter_map(|now| {
            let Some(old) = self.old.problems.iter().find(|old| old.id == now.id) else {
                return Some(format!("{} is new in the assignment", now.id));
            };
            let change = moved(&now.id, &old.marks, &now.marks)?;
            Some(format!("{change}: {}", self.problem_causes(now).join("; ")))
        })
    }

    fn problem_causes(&self, now: &ProblemMarks) -> Vec<String> {
        let mut causes = Vec::new();
        let old_record = self.old_record.and_then(|record| record.problem(&now.id));
        if let Some((old, new)) = old_record.zip(self.record.problem(&now.id)) {
            let code = |record: &ProblemRecord| record.program.as_ref().map(|it| it.digest);
            let resubmitted = self.old_record.is_some_and(|old| old.digest != self.record.digest);
            if code(old) != code(new) {
                causes.push(if resubmitted { "new code" } else { "another program" }.to_owned());
            }
            if old.suite != new.suite {
                causes.push("the suite changed".to_owned());
            }
            if old.status == new.status {
                causes.extend(changed_tests(old, new));
            } else {
                causes.push(format!("was {}, now {}", old.status, new.status));
            }
        }
        let old_scheme = self.published.problems.iter().find(|old| old.id == now.id);
        let problem = self.class.assignment.problems.iter().find(|each| each.id == now.id);
        if let Some((old, problem)) = old_scheme.zip(problem) {
            if old.weights != weights_digest(problem) {
                causes.push("the weights changed".to_owned());
            }
            if old.groups != groups_digest(problem) {
                causes.push("the groups changed".to_owned());
            }
            if old.maximum != problem.marks.rounded(2) {
                causes.push(format!("now out of {}, not {}", problem.marks, old.maximum));
            }
        }
        if causes.is_empty() || !now.deducted.is_zero() {
            causes.push(now.reason.clone());
        }
        causes
    }

    fn manual(&self) -> impl Iterator<Item = String> {
        let parts = self.marks.manual.iter().filter_map(|now| {
            let Some(old) = self.old.manual.iter().find(|old| old.id == now.name) else {
                return Some(format!("{} is new in the assignment", now.name));
            };
            Some(format!("{}: {}", moved(&now.name, &old.marks, &now.marks)?, now.reason))
        });
        let before = self.old.comments.iter().map(|comment| comment.deduct.clone()).sum::<Marks>();
        let now = self.marks.remarks.iter().map(|remark| remark.deduct.clone()).sum();
        parts.chain(moved("general deductions", &Some(before.rounded(2)), &Some(now)))
    }

    fn penalty(&self) -> Option<String> {
        let (old, lateness) = (self.old, &self.marks.lateness);
        let change = moved("late penalty", &old.penalty, &self.marks.penalty)?;
        let cause = if self.published.policy != policy_digest(self.class.assignment) {
            "the policy changed"
        } else if old.due != lateness.due {
            "the extension changed"
        } else if old.submitted != lateness.submitted {
            "the time of submission changed"
        } else {
            &lateness.reason
        };
        Some(if cause.is_empty() { change } else { format!("{change}: {cause}") })
    }
}

fn moved(what: &str, old: &Option<Marks>, now: &Option<Marks>) -> Option<String> {
    let show = |marks: &Option<Marks>| marks.as_ref().map_or("none".to_owned(), Marks::to_string);
    (*old != rounded(now)).then(|| format!("{what} {} → {}", show(old), show(now)))
}

fn changed_tests(old: &ProblemRecord, new: &ProblemRecord) -> Vec<String> {
    let outcome = |case: &CaseRecord| match case.credit() {
        Some(credit) => format!("{} ({credit})", case.verdict),
        None => case.verdict.to_string(),
    };
    let verdict = |record: &ProblemRecord, name: &str| {
        record.cases.iter().find(|case| case.name == name).map(outcome)
    };
    let changed = new.cases.iter().filter_map(|case| match verdict(old, &case.name) {
        None => Some(format!("new test {}: {}", case.name, outcome(case))),
        Some(was) if was != outcome(case) => {
            Some(format!("{}: {was} → {}", case.name, outcome(case)))
        }
        Some(_) => None,
    });
    let dropped = old.cases.iter().filter(|case| verdict(new, &case.name).is_none());
    let mut tests: Vec<String> =
        changed.chain(dropped.map(|case| format!("{} was removed", case.name))).collect();
    if tests.len() > MOST_TESTS_NAMED + 1 {
        let more = tests.split_off(MOST_TESTS_NAMED).len();
        tests.push(format!("and {}", count(more, "more test")));
    }
    tests
}
