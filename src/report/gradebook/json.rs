//! The JSON document of `grade`, `check` and `report`, as `docs/formats.md` describes it.

use std::io::{self, Write};

use serde_json::ser::{Formatter, PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::prelude::*;
use crate::report::findings::diagnosis_json;
use crate::report::spliced::Splicer;
use crate::report::visibility::{Reader, ShownCase, ShownProblem};
use crate::score::{
    Class, Formula, LostGroup, PartMarks, Person, ProblemMarks, StudentMarks, marks_for,
};

pub(super) const FORMAT: u32 = 1;
/// No text in the document can hold it, since line breaks are escaped there.
const STUDENTS: &str = "\n  \"students\": [";

/// Streams it a student at a time. `stats` says how the run went.
pub fn write_json(
    class: &Class<'_>,
    reader: Reader,
    stats: Option<&Value>,
    mut out: impl Write,
) -> io::Result<()> {
    write_in_pieces(class, reader, stats, &mut Splicer::new(&mut out, None))
}

/// Each student is a piece.
pub(super) fn write_in_pieces(
    class: &Class<'_>,
    reader: Reader,
    stats: Option<&Value>,
    out: &mut Splicer<'_>,
) -> io::Result<()> {
    let Class { assignment, record, gradebook, .. } = class;
    let scheme = |problem: &Problem| {
        let mut scheme = json!({
            "id": problem.id,
            "title": problem.title,
            "maximum": problem.marks.rounded(2),
            "suite": record.suites.get(&problem.id).map(|suite| suite.digest),
            "weights": weights_digest(problem),
        });
        if let Some(digest) = groups_digest(problem) {
            scheme["groups"] = json!(digest);
        }
        if let Some(times) =
            record.suites.get(&problem.id).and_then(|it| it.reference_times.as_ref())
        {
            scheme["reference_times"] = json!(times);
        }
        scheme
    };
    let unmatched = record.origins.iter().flat_map(|origin| &origin.unmatched);
    let mut frame = json!({
        "format": FORMAT,
        "assignment": assignment.name,
        "title": assignment.title,
        "automatic_maximum": gradebook.automatic_maximum.rounded(2),
        "maximum": gradebook.maximum.rounded(2),
        "policy": policy_digest(assignment),
        "problems": assignment.problems.iter().map(scheme).collect_vec(),
        "students": [],
        "absent": gradebook.absent().map(person).collect_vec(),
        "unmatched": unmatched.collect_vec(),
        "stray_marks": gradebook.strays,
    });
    if let Some(stats) = stats {
        frame["stats"] = stats.clone();
    }
    let frame = serde_json::to_string_pretty(&frame)?;
    let (before, after) = frame.split_once(STUDENTS).expect("the frame has that key");
    write!(out, "{before}{STUDENTS}")?;

    // The students' list is the second level of the document.
    let mut layout = PrettyFormatter::new();
    (0..2).try_for_each(|_| layout.begin_array(&mut io::sink()))?;
    let members = gradebook.members();
    for (index, (record, marks)) in class.students().enumerate() {
        let mut separator = Vec::new();
        layout.begin_array_value(&mut separator, index == 0)?;
        out.piece(&separator, |out, _| {
            let members = members.get(&marks.id).map_or(&[][..], Vec::as_slice);
            let mut text = Serializer::with_formatter(Vec::new(), layout.clone());
            student(class, reader, members, record, marks).serialize(&mut text)?;
            out.write_all(&text.into_inner())
        })?;
    }
    writeln!(out, "{}{after}", if gradebook.students.is_empty() { "" } else { "\n  " })
}

/// Changes when the late policy or the scope of a compile failure does.
pub(super) fn policy_digest(assignment: &Assignment) -> Digest {
    let policy = &assignment.policy;
    let penalty = (policy.late_penalty.as_ref())
        .map(|late| (&late.percent, late.per as u8, late.of as u8, &late.max_percent));
    let [due, cut_off] = [policy.due, policy.cut_off].map(|given| given.map(|it| it.time));
    let settings = (due, policy.grace, cut_off, penalty, policy.compile_failure as u8);
    Digest::builder("policy").value(&settings).finish()
}

/// Changes when a weight other than 1 is given, changed or taken away.
pub(super) fn weights_digest(problem: &Problem) -> Digest {
    let one = Marks::from(1_u32);
    (problem.cases.iter().filter(|case| case.weight != one))
        .fold(Digest::builder("weights"), |hash, case| hash.field(&case.name).value(&case.weight))
        .finish()
}

/// `None` without groups.
pub(super) fn groups_digest(problem: &Problem) -> Option<Digest> {
    (!problem.groups.is_empty()).then(|| Digest::builder("groups").value(&problem.groups).finish())
}

/// Cases are most of the document, so they are written without building a tree for each.
#[derive(Serialize)]
struct StudentJson<'a> {
    #[serde(flatten)]
    fields: Value,
    problems: Vec<ProblemJson<'a>>,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    #[serde(flatten)]
    fields: Value,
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    timed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Box<Hint>>,
    #[serde(flatten)]
    failure: Option<Box<Failure>>,
    /// These two are given for a failure.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    args: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
}

fn student<'a>(
    class: &'a Class<'_>,
    reader: Reader,
    members: &[&Person],
    record: &'a StudentRecord,
    marks: &'a StudentMarks,
) -> StudentJson<'a> {
    let fields = json!({
        "id": marks.id,
        "name": record.identity.name,
        "shown_name": marks.name,
        "automatic": rounded(&marks.automatic),
        "total": rounded(&marks.total),
        "raw": rounded(&marks.raw),
        "penalty": rounded(&marks.penalty),
        "level": marks.level,
        "excused": marks.excused,
        "reason": marks.reason,
        "submitted": marks.lateness.submitted,
        "due": marks.lateness.due,
        "lateness": marks.lateness.timing,
        "submission": record.digest,
        "notes": reader.notes(record),
        "flags": reader.flags(class, record, marks),
        "members": members.iter().copied().map(person).collect_vec(),
        "manual": marks.manual.iter().map(part).collect_vec(),
        "comments": marks.remarks,
    });
    let shown = |id: &str| reader.problems(class, record).find(|it| it.problem.id == id);
    let problems =
        marks.problems.iter().map(|it| problem(it, record.problem(&it.id), shown(&it.id)));
    StudentJson { fields, problems: problems.collect() }
}

fn person(person: &Person) -> Value {
    json!({
        "id": person.id,
        "name": person.name_in_download.as_ref().or(person.name.as_ref()),
        "shown_name": person.name,
        "total": rounded(&person.total),
        "excused": person.excused,
        "reason": person.reason,
    })
}

fn part(part: &PartMarks) -> Value {
    json!({
        "name": part.name,
        "state": part.state,
        "marks": rounded(&part.marks),
        "maximum": part.maximum.rounded(2),
        "reason": part.reason,
        "by": part.by,
        "comments": part.remarks,
    })
}

fn problem<'a>(
    marks: &ProblemMarks,
    record: Option<&ProblemRecord>,
    shown: Option<ShownProblem<'a>>,
) -> ProblemJson<'a> {
    let program = record.and_then(|record| record.program.as_ref());
    let mut fields = json!({
        "id": marks.id,
        "status": marks.status,
        "passed": marks.passed,
        "tests": marks.tests,
        "marks": rounded(&marks.marks),
        "maximum": marks.maximum.rounded(2),
        "reason": marks.reason,
        "message": shown.and_then(ShownProblem::message),
        "language": program.map(|program| &program.language),
        "sources": program.map_or(&[][..], |program| &program.sources),
        "toolchain": program.and_then(|program| program.toolchain.as_ref()),
        "sandbox": program.and_then(|program| program.sandbox),
        "suite": record.map(|record| record.suite),
    });
    if let Some(hunt) = shown.and_then(ShownProblem::hunt) {
        fields["hunt"] = json!({ "agreed": hunt.agreed, "found": hunt.found });
    }
    if let Some(shown) = shown {
        add_findings(&mut fields, marks, shown);
    }
    if let Some(program) = program.filter(|it| !it.passed_over.is_empty()) {
        fields["passed_over"] = json!(program.passed_over);
    }
    if let Some((shown, cases)) = shown.zip(shown.and_then(ShownProblem::despite_warnings)) {
        let passed = count_passed(cases);
        let marks = marks_for(shown.problem, cases).rounded(2);
        fields["if_warnings_forgiven"] = json!({ "passed": passed, "marks": marks });
    }
    let is_marked =
        |record: &&ProblemRecord| record.status == Status::Graded && marks.marks.is_some();
    if let Some((shown, record)) = shown.zip(record.filter(is_marked))
        && !shown.problem.groups.is_empty()
    {
        fields["groups"] = groups(shown.problem, &record.cases);
    }
    let cases = shown.iter().flat_map(|it| it.cases().map(|each| case(it.problem, each)));
    ProblemJson { fields, cases: cases.collect() }
}

/// Each field is there only if it has something to say.
fn add_findings(fields: &mut Value, marks: &ProblemMarks, shown: ShownProblem<'_>) {
    let style = shown.style_reports().map(|StyleReport { checker, findings, total, trouble, .. }| {
        json!({ "checker": checker, "findings": findings, "total": total, "trouble": trouble })
    });
    let rules = shown.broken_rules().map(|check| json!(check)).collect_vec();
    for (key, list) in [("broken_rules", rules), ("style", style.collect())] {
        if !list.is_empty() {
            fields[key] = list.into();
        }
    }
    if !marks.deducted.is_zero() {
        fields["deducted"] = json!(marks.deducted.rounded(2));
    }
    if let Some(diagnosis) = shown.diagnosis() {
        fields["diagnosis"] = diagnosis_json(diagnosis);
    }
}

fn groups(problem: &Problem, cases: &[CaseRecord]) -> Value {
    let Some(formula) = Formula::over(problem, cases) else { return json!([]) };
    let each = |group: &CaseGroup| {
        let own = || cases.iter().filter(|case| group.has(&case.name));
        let lost = formula.lost.iter().find(|lost| lost.group.name == group.name);
        json!({
            "name": group.name,
            "marks": formula.marks_of(own()).rounded(2),
            "maximum": formula.worth_of(own()).rounded(2),
            "lost_to": lost.map_or(&[][..], |lost| &lost.failed),
            "reason": lost.map(LostGroup::reason).unwrap_or_default(),
        })
    };
    problem.groups.iter().map(each).collect()
}

fn case<'a>(problem: &Problem, case: ShownCase<'a>) -> CaseJson<'a> {
    let details = case.details.map(|details| {
        let CaseRecord { cpu_ms, peak_memory_kib, near_limit, timed, failure, note, .. } =
            details.record.into_owned();
        let (args, files) = match failure {
            Some(_) => {
                (details.given.args.to_vec(), details.given.files().map(str::to_owned).collect())
            }
            None => Default::default(),
        };
        DetailsJson { cpu_ms, peak_memory_kib, near_limit, timed, note, failure, args, files }
    });
    // This field reports the setting, which a case that has left the suite does not have.
    let hidden = case.hidden && problem.case(case.name).is_some();
    CaseJson { name: case.name, verdict: case.verdict, hidden, details }
}
