//! Where one assignment stands, and what to do next. Nothing is run or written.

use crate::prelude::*;
use crate::runner::{Engine, Suite};
use crate::score::{self, Class, FlagKind, LateCounts, Person, StudentMarks};
use crate::store;
use crate::store::exports::{ExportLog, PastExport};
use crate::workspace::Workspace;

/// This is also the JSON of `grader status`.
#[derive(Serialize)]
pub struct AssignmentStatus {
    pub name: String,
    pub title: String,
    pub maximum: Marks,
    pub due: Option<jiff::Timestamp>,
    pub folder: String,
    /// Why its results or tests cannot be read.
    pub error: Option<String>,
    /// `None` before the first run.
    pub results: Option<ResultsStatus>,
    /// `None` if all is done.
    pub next: Option<NextStep>,
}

#[derive(Serialize)]
pub struct ResultsStatus {
    pub submissions: usize,
    /// Those with every mark from tests.
    pub graded: usize,
    /// Those with a total, or excused.
    pub finished: usize,
    pub withheld: Vec<StudentId>,
    /// `None` without a roster.
    pub absent: Option<Vec<StudentId>>,
    /// With those after the cut-off.
    pub late: Vec<StudentId>,
    #[serde(skip)]
    pub late_counts: LateCounts,
    /// By part, how many submissions wait for a marker.
    pub left_to_mark: BTreeMap<String, usize>,
    /// Those with any flag but a withheld mark's.
    pub flagged: Vec<StudentId>,
    /// The problems whose tests are not those that everyone was graded on.
    pub changed_suites: Vec<String>,
    pub exports: Vec<PastExport>,
    /// Those whose total is not the one that was last exported.
    pub not_exported: Vec<StudentId>,
}

#[derive(Serialize)]
pub struct NextStep {
    pub command: String,
    pub why: String,
}

impl AssignmentStatus {
    pub fn of(workspace: &Workspace, engine: &Engine) -> Self {
        let assignment = workspace.assignment();
        let (error, results, next) = match standing(workspace, engine) {
            Ok((results, next)) => (None, results, next),
            Err(error) => (Some(error.to_string()), None, None),
        };
        let step = |(words, why): (String, &str)| NextStep {
            command: workspace.command(&words),
            why: why.to_owned(),
        };
        Self {
            name: assignment.name.clone(),
            title: assignment.title.clone(),
            maximum: score::maximum(assignment),
            due: assignment.policy.due.map(|due| due.time),
            folder: workspace.folder.root().display().to_string(),
            error,
            results,
            next: next.map(step),
        }
    }
}

/// The words of a command, and why to run it.
type Advice = Option<(String, &'static str)>;

fn standing(workspace: &Workspace, engine: &Engine) -> Result<(Option<ResultsStatus>, Advice)> {
    let (assignment, folder) = (workspace.assignment(), &workspace.folder);
    let Some(record) = folder.saved_record()? else {
        return Ok((None, Some(("grade DOWNLOAD".to_owned(), "grade the class"))));
    };
    let (class, log) = (store::mark(assignment, record, folder)?, ExportLog::read(folder)?);
    let suites = Suite::load_all(engine, &assignment.problems)?;
    let is_behind = |student: &StudentRecord, suite: &Suite<'_>| {
        student.problem(&suite.problem.id).is_none_or(|result| result.suite != suite.digest)
    };
    let (gradebook, records) = (&class.gradebook, &class.record.students);
    let changed = suites.iter().filter(|suite| records.iter().any(|it| is_behind(it, suite)));
    let who = |test: &dyn Fn(&StudentMarks) -> bool| {
        gradebook.students.iter().filter(|it| test(it)).map(|it| it.id.clone()).collect_vec()
    };
    let waiting = gradebook.left_to_mark().map(|(part, ids)| (part.name.clone(), ids.len()));
    // Some gradebooks take one mark for a whole group.
    let exported = |it: &Person| log.total_of(&it.id).or_else(|| log.total_of(it.group.as_ref()?));
    let to_export = gradebook.people.iter().filter(|it| {
        let has_a_row = it.gradebook_key.as_deref() != Some("");
        has_a_row && it.total.as_ref().is_some_and(|total| Some(&total.rounded(2)) != exported(it))
    });
    // An export with --zeros decides for them too.
    let has_undecided = gradebook.absent_and_undecided().any(|person| exported(person).is_none());
    let has_roster = !class.manual.roster.students.is_empty();
    let results = ResultsStatus {
        submissions: records.len(),
        graded: who(&|it| it.automatic.is_some()).len(),
        finished: gradebook.finished(),
        withheld: who(&StudentMarks::is_withheld),
        absent: has_roster.then(|| gradebook.absent().map(|person| person.id.clone()).collect()),
        late: who(&|it| it.is_late()),
        late_counts: gradebook.late_counts(),
        left_to_mark: waiting.collect(),
        flagged: who(&|it| it.flags.iter().any(|flag| flag.kind != FlagKind::Withheld)),
        changed_suites: changed.map(|suite| suite.problem.id.clone()).collect(),
        not_exported: to_export.map(|person| person.id.clone()).collect(),
        exports: log.exports,
    };
    let to_regrade = records.iter().find(|student| {
        let has_fault = student.problems.iter().any(|it| it.status == Status::GraderFault);
        let is_open = results.withheld.contains(&student.identity.id);
        (has_fault && is_open) || suites.iter().any(|suite| is_behind(student, suite))
    });
    let advice = match to_regrade {
        Some(student) => Some(regrade(workspace, &class, student, &results)),
        None => after_grading(&class, &results, has_undecided),
    };
    Ok((Some(results), advice))
}

fn regrade(
    workspace: &Workspace,
    class: &Class<'_>,
    student: &StudentRecord,
    results: &ResultsStatus,
) -> (String, &'static str) {
    let place = class.record.origin_of(student).map(|origin| workspace.place_of(origin));
    let place = place.map_or("DOWNLOAD".to_owned(), |it| quoted(&it.to_string_lossy()));
    let why = match results.changed_suites.is_empty() {
        true => "try again where the grader failed",
        false => "grade on the tests as they are now",
    };
    (format!("grade {place}"), why)
}

fn after_grading(class: &Class<'_>, results: &ResultsStatus, has_undecided: bool) -> Advice {
    let has_doubt = (class.gradebook.students.iter().filter(|it| !it.is_decided))
        .any(|it| !it.is_finished() || it.manual.iter().any(|part| part.code_changed));
    let is_held_back = class.gradebook.absent().any(|person| person.is_held_back);
    Some(if let Some(id) = results.withheld.first() {
        (format!("explain {}", quoted(id.as_str())), "see why a mark is withheld, and settle it")
    } else if !results.left_to_mark.is_empty() {
        ("mark".to_owned(), "mark what is left")
    } else if has_doubt || is_held_back {
        ("marks".to_owned(), "see what needs a look")
    } else if has_undecided {
        ("marks roster --zeros".to_owned(), "give 0 for no work; or excuse them")
    } else if !results.not_exported.is_empty() {
        let lms = results.exports.last().map_or("LMS", |export| &export.lms);
        (format!("export --to {lms} --gradebook FILE --output upload.csv"), "fill in the gradebook")
    } else {
        return None;
    })
}
