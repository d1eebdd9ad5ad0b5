//! The JSON document, streamed a student at a time.

use std::collections::HashSet;
use std::io;
use std::io::Write;

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use crate::class::Class;
use crate::model::{
    Assignment, CaseRecord, Digest, Failure, Hunt, Marks, Problem, ProblemRecord, RelPath, Status,
    StudentId, StudentRecord, Tier, Verdict,
};
use crate::score::{
    ComponentMarks, Flag, MarkingState, Person, ProblemMarks, Remark, StudentMarks, Timing,
};

pub(super) const FORMAT: u32 = 1;

pub(super) fn write(class: &Class<'_>, with_stats: bool, mut out: impl Write) -> io::Result<()> {
    let gradebook = &class.gradebook;
    let document = Document {
        format: FORMAT,
        assignment: &class.assignment.name,
        title: &class.assignment.title,
        automatic_maximum: gradebook.automatic_maximum.rounded(2),
        maximum: gradebook.maximum.rounded(2),
        policy: policy_digest(class.assignment),
        problems: class.assignment.problems.iter().map(|each| scheme(class, each)).collect(),
        students: Students(class),
        absent: gradebook.absent().map(person).collect(),
        unmatched: class.record.origins.iter().flat_map(|origin| &origin.unmatched).collect(),
        stray_marks: &gradebook.strays,
        stats: class.stats.as_ref().filter(|_| with_stats),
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

pub(super) fn shown(marks: &Option<Marks>) -> Option<Marks> {
    marks.as_ref().map(|marks| marks.rounded(2))
}

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    assignment: &'a str,
    title: &'a str,
    automatic_maximum: Marks,
    maximum: Marks,
    policy: Digest,
    problems: Vec<Scheme<'a>>,
    students: Students<'a>,
    absent: Vec<PersonJson<'a>>,
    unmatched: Vec<&'a String>,
    stray_marks: &'a [StudentId],
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<&'a serde_json::Value>,
}

#[derive(Serialize)]
struct Scheme<'a> {
    id: &'a str,
    title: &'a str,
    maximum: Marks,
    suite: Option<Digest>,
    weights: Digest,
}

fn scheme<'a>(class: &Class<'_>, problem: &'a Problem) -> Scheme<'a> {
    Scheme {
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
        total: shown(&person.total),
        excused: person.excused,
        reason: &person.reason,
    }
}

struct Students<'a>(&'a Class<'a>);

impl Serialize for Students<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let class = self.0;
        let hidden = (class.assignment.problems.iter()).flat_map(|problem| {
            let cases = problem.cases.iter().filter(|case| case.hidden);
            cases.map(|case| (problem.id.as_str(), case.name.as_str()))
        });
        let view = View { class, hidden: hidden.collect() };
        serializer.collect_seq(class.students().map(|(record, marks)| view.student(record, marks)))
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
    manual: Vec<ComponentJson<'a>>,
    comments: &'a [Remark],
    problems: Vec<ProblemJson<'a>>,
}

#[derive(Serialize)]
struct ComponentJson<'a> {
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
    details: Option<CaseDetails>,
}

#[derive(Serialize)]
struct CaseDetails {
    cpu_ms: u64,
    peak_memory_kib: u64,
    near_limit: bool,
    #[serde(flatten)]
    failure: Option<Box<Failure>>,
}

struct View<'a> {
    class: &'a Class<'a>,
    hidden: HashSet<(&'a str, &'a str)>,
}

impl<'a> View<'a> {
    fn student(&self, record: &'a StudentRecord, marks: &'a StudentMarks) -> StudentJson<'a> {
        let people = self.class.gradebook.people.iter();
        let members = people.filter(|person| person.group.as_ref() == Some(&marks.id));
        StudentJson {
            id: &marks.id,
            name: marks.name.as_deref(),
            automatic: shown(&marks.automatic),
            total: shown(&marks.total),
            raw: shown(&marks.raw),
            penalty: shown(&marks.penalty),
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
            manual: marks.manual.iter().map(component).collect(),
            comments: &marks.remarks,
            problems: (marks.problems.iter())
                .map(|problem| self.problem(record.problem(&problem.id), problem))
                .collect(),
        }
    }

    fn problem(
        &self,
        record: Option<&'a ProblemRecord>,
        marks: &'a ProblemMarks,
    ) -> ProblemJson<'a> {
        let program = record.and_then(|record| record.program.as_ref());
        let cases = record.into_iter().flat_map(|record| &record.cases);
        ProblemJson {
            id: &marks.id,
            status: marks.status,
            passed: marks.passed,
            tests: marks.tests,
            marks: shown(&marks.marks),
            maximum: marks.maximum.rounded(2),
            reason: &marks.reason,
            message: record.and_then(|record| record.message.as_deref()),
            language: program.map(|program| &*program.language),
            sources: program.map_or(&[], |program| &program.sources),
            toolchain: program.and_then(|program| program.toolchain.as_deref()),
            sandbox: program.and_then(|program| program.sandbox),
            suite: record.map(|record| record.suite),
            hunt: record.and_then(|record| record.hunt.as_ref()),
            cases: cases.map(|case| self.case(&marks.id, case)).collect(),
        }
    }

    fn case(&self, problem: &str, case: &'a CaseRecord) -> CaseJson<'a> {
        let hidden = self.hidden.contains(&(problem, &case.name));
        let for_student = self.class.for_student;
        let details = (!(hidden && for_student)).then(|| {
            let mut failure = case.failure.clone();
            if let Some(failure) = failure.as_mut().filter(|_| for_student) {
                failure.staff_message = None;
            }
            let CaseRecord { cpu_ms, peak_memory_kib, near_limit, .. } = *case;
            CaseDetails { cpu_ms, peak_memory_kib, near_limit, failure }
        });
        CaseJson { name: &case.name, verdict: case.verdict, hidden, details }
    }
}

fn component(part: &ComponentMarks) -> ComponentJson<'_> {
    ComponentJson {
        name: &part.name,
        state: part.state,
        marks: shown(&part.marks),
        maximum: part.maximum.rounded(2),
        reason: &part.reason,
        by: part.by.as_deref(),
        comments: &part.remarks,
    }
}
