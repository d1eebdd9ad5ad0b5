//! The JSON document, streamed a student at a time.

use std::io::{
    Write, {self},
};

use jiff::Timestamp;
use serde::Serializer;

use crate::prelude::*;
use crate::report::visibility::{CaseDetails, Reader, ShownProblem};
use crate::score::{
    Class, Flag, MarkingState, PartMarks, Person, ProblemMarks, Remark, StudentMarks, Timing,
};

pub(super) const FORMAT: u32 = 1;

/// The JSON document of `grade`, `check` and `report`. `stats` says how the run went.
pub fn write_json(
    class: &Class<'_>,
    reader: Reader,
    stats: Option<&serde_json::Value>,
    mut out: impl Write,
) -> io::Result<()> {
    let gradebook = &class.gradebook;
    let document = ClassJson {
        format: FORMAT,
        assignment: &class.assignment.name,
        title: &class.assignment.title,
        automatic_maximum: gradebook.automatic_maximum.rounded(2),
        maximum: gradebook.maximum.rounded(2),
        policy: policy_digest(class.assignment),
        problems: class.assignment.problems.iter().map(|each| scheme(class, each)).collect(),
        students: Students { class, reader },
        absent: gradebook.absent().map(person).collect(),
        unmatched: class.record.origins.iter().flat_map(|origin| &origin.unmatched).collect(),
        stray_marks: &gradebook.strays,
        stats,
    };
    serde_json::to_writer_pretty(&mut out, &document)?;
    writeln!(out)
}

/// Changes when the late policy or the scope of a compile failure does.
pub(super) fn policy_digest(assignment: &Assignment) -> Digest {
    let policy = &assignment.policy;
    let penalty = (policy.late_penalty.as_ref())
        .map(|late| (&late.percent, late.per as u8, late.of as u8, &late.max_percent));
    let settings =
        (policy.due, policy.grace, policy.cut_off, penalty, policy.compile_failure as u8);
    Digest::builder("policy").value(&settings).finish()
}

/// Changes when a weight other than 1 is given, changed or taken away.
pub(super) fn weights_digest(problem: &Problem) -> Digest {
    let one = Marks::from(1_u32);
    (problem.cases.iter().filter(|case| case.weight != one))
        .fold(Digest::builder("weights"), |hash, case| hash.field(&case.name).value(&case.weight))
        .finish()
}

#[derive(Serialize)]
struct ClassJson<'a> {
    format: u32,
    assignment: &'a str,
    title: &'a str,
    automatic_maximum: Marks,
    maximum: Marks,
    policy: Digest,
    problems: Vec<SchemeJson<'a>>,
    students: Students<'a>,
    absent: Vec<PersonJson<'a>>,
    unmatched: Vec<&'a String>,
    stray_marks: &'a [StudentId],
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<&'a serde_json::Value>,
}

#[derive(Serialize)]
struct SchemeJson<'a> {
    id: &'a str,
    title: &'a str,
    maximum: Marks,
    suite: Option<Digest>,
    weights: Digest,
}

fn scheme<'a>(class: &Class<'_>, problem: &'a Problem) -> SchemeJson<'a> {
    SchemeJson {
        id: &problem.id,
        title: &problem.title,
        maximum: problem.marks.rounded(2),
        suite: class.record.suites.get(&problem.id).map(|suite| suite.digest),
        weights: weights_digest(problem),
    }
}

#[derive(Serialize)]
struct PersonJson<'a> {
    id: &'a StudentId,
    name: Option<&'a str>,
    total: Option<Marks>,
    excused: bool,
    reason: &'a str,
}

fn person(person: &Person) -> PersonJson<'_> {
    PersonJson {
        id: &person.id,
        name: person.name.as_deref(),
        total: rounded(&person.total),
        excused: person.excused,
        reason: &person.reason,
    }
}

struct Students<'a> {
    class: &'a Class<'a>,
    reader: Reader,
}

impl Serialize for Students<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq(self.class.students().map(|(record, marks)| self.student(record, marks)))
    }
}

#[derive(Serialize)]
struct StudentJson<'a> {
    id: &'a StudentId,
    name: Option<&'a str>,
    automatic: Option<Marks>,
    total: Option<Marks>,
    raw: Option<Marks>,
    penalty: Option<Marks>,
    level: Option<&'a str>,
    excused: bool,
    reason: &'a str,
    submitted: Option<Timestamp>,
    due: Option<Timestamp>,
    lateness: Timing,
    submission: Digest,
    notes: &'a [String],
    flags: &'a [Flag],
    members: Vec<PersonJson<'a>>,
    manual: Vec<PartJson<'a>>,
    comments: &'a [Remark],
    problems: Vec<ProblemJson<'a>>,
}

#[derive(Serialize)]
struct PartJson<'a> {
    name: &'a str,
    state: MarkingState,
    marks: Option<Marks>,
    maximum: Marks,
    reason: &'a str,
    by: Option<&'a str>,
    comments: &'a [Remark],
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    id: &'a str,
    status: Status,
    passed: usize,
    tests: usize,
    marks: Option<Marks>,
    maximum: Marks,
    reason: &'a str,
    message: Option<&'a str>,
    language: Option<&'a str>,
    sources: &'a [RelPath],
    toolchain: Option<&'a str>,
    sandbox: Option<Tier>,
    suite: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hunt: Option<&'a Hunt>,
    cases: Vec<CaseJson<'a>>,
}

#[derive(Serialize)]
struct CaseJson<'a> {
    name: &'a str,
    verdict: Verdict,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(flatten)]
    details: Option<DetailsJson>,
}

#[derive(Serialize)]
struct DetailsJson {
    cpu_ms: u64,
    peak_memory_kib: u64,
    near_limit: bool,
    #[serde(flatten)]
    failure: Option<Box<Failure>>,
}

impl<'a> Students<'a> {
    fn student(&self, record: &'a StudentRecord, marks: &'a StudentMarks) -> StudentJson<'a> {
        let people = self.class.gradebook.people.iter();
        let members = people.filter(|person| person.group.as_ref() == Some(&marks.id));
        StudentJson {
            id: &marks.id,
            name: marks.name.as_deref(),
            automatic: rounded(&marks.automatic),
            total: rounded(&marks.total),
            raw: rounded(&marks.raw),
            penalty: rounded(&marks.penalty),
            level: marks.level.as_deref(),
            excused: marks.excused,
            reason: &marks.reason,
            submitted: marks.lateness.submitted,
            due: marks.lateness.due,
            lateness: marks.lateness.timing,
            submission: record.digest,
            notes: &record.notes,
            flags: &marks.flags,
            members: members.map(person).collect(),
            manual: marks.manual.iter().map(part).collect(),
            comments: &marks.remarks,
            problems: (marks.problems.iter())
                .map(|problem| self.problem(record, problem))
                .collect(),
        }
    }

    fn problem(&self, student: &'a StudentRecord, marks: &'a ProblemMarks) -> ProblemJson<'a> {
        let record = student.problem(&marks.id);
        let shown = self.reader.problems(self.class, student).find(|it| it.problem.id == marks.id);
        let program = record.and_then(|record| record.program.as_ref());

        ProblemJson {
            id: &marks.id,
            status: marks.status,
            passed: marks.passed,
            tests: marks.tests,
            marks: rounded(&marks.marks),
            maximum: marks.maximum.rounded(2),
            reason: &marks.reason,
            message: shown.and_then(ShownProblem::message),
            language: program.map(|program| &*program.language),
            sources: program.map_or(&[], |program| &program.sources),
            toolchain: program.and_then(|program| program.toolchain.as_deref()),
            sandbox: program.and_then(|program| program.sandbox),
            suite: record.map(|record| record.suite),
            hunt: shown.and_then(ShownProblem::hunt),
            cases: shown.map_or(Vec::new(), cases),
        }
    }
}

fn part(part: &PartMarks) -> PartJson<'_> {
    PartJson {
        name: &part.name,
        state: part.state,
        marks: rounded(&part.marks),
        maximum: part.maximum.rounded(2),
        reason: &part.reason,
        by: part.by.as_deref(),
        comments: &part.remarks,
    }
}

fn cases(shown: ShownProblem<'_>) -> Vec<CaseJson<'_>> {
    let details = |details: CaseDetails<'_>| {
        let CaseRecord { cpu_ms, peak_memory_kib, near_limit, failure, .. } =
            details.record.into_owned();
        DetailsJson { cpu_ms, peak_memory_kib, near_limit, failure }
    };
    let cases = shown.cases().map(|case| CaseJson {
        name: case.name,
        verdict: case.verdict,
        // This field reports the setting, which a case that has left the suite does not have.
        hidden: case.hidden && shown.problem.case(case.name).is_some(),
        details: case.details.map(details),
    });
    cases.collect()
}
