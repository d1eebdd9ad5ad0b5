//! What one student is told. Both forms of feedback are made from this alone.

use super::commented::{CommentedFile, commented_files, quoted_sources};
use crate::prelude::*;
use crate::report::pages::wording::status_words;
use crate::report::visibility::{CaseDetails, Reader, ShownCase, ShownProblem};
use crate::score::{AccountLine, Class, StudentMarks};
use crate::store::ResultsFolder;

pub struct FeedbackSheet<'a> {
    pub assignment: &'a str,
    /// The name and id.
    pub student: String,
    pub level: Option<&'a str>,
    /// The account of the mark. The last line is the total.
    pub lines: Vec<AccountLine<'a>>,
    pub notes: &'a [String],
    pub files: Vec<CommentedFile<'a>>,
    /// Some comments were made on an earlier version of the code.
    pub code_changed: bool,
    pub problems: Vec<ProblemSheet<'a>>,
}

pub struct ProblemSheet<'a> {
    pub title: String,
    pub summary: String,
    pub message: Option<&'a str>,
    /// What groups cost, and what the runs showed beside their verdicts.
    pub remarks: Vec<String>,
    pub smallest_input: Option<&'a Counterexample>,
    pub failures: Vec<CaseDetails<'a>>,
    /// Tests that passed, and those of which only the verdict may be told.
    pub verdicts: Vec<ShownCase<'a>>,
}

impl<'a> FeedbackSheet<'a> {
    pub fn new(
        class: &'a Class<'_>,
        student: &'a StudentRecord,
        marks: &'a StudentMarks,
        folder: &ResultsFolder,
    ) -> Result<Self, Fault> {
        let id = &student.identity.id;
        let name = student.identity.name.as_ref().filter(|name| *name != id.as_str());
        let who = name.map_or(id.to_string(), |name| format!("{name} ({id})"));
        let lines = marks.lines(&class.gradebook);
        let problems = Reader::Student.problems(class, student).map(ProblemSheet::new);
        Ok(Self {
            assignment: &class.assignment.title,
            student: visible(&who),
            level: marks.level.as_deref(),
            notes: &student.notes,
            files: commented_files(&lines, quoted_sources(student, marks, folder)?),
            code_changed: marks.manual.iter().any(|part| part.code_changed),
            problems: problems.collect(),
            lines,
        })
    }
}

impl<'a> ProblemSheet<'a> {
    fn new(shown: ShownProblem<'a>) -> Self {
        let problem = shown.problem;
        let (mut failures, mut verdicts) = (Vec::new(), Vec::new());
        for case in shown.cases() {
            match case.details {
                Some(details) if case.verdict != Verdict::Passed => failures.push(details),
                _ => verdicts.push(case),
            }
        }
        let passed = verdicts.iter().filter(|case| case.verdict == Verdict::Passed).count();
        Self {
            title: match problem.title == problem.id {
                true => problem.id.clone(),
                false => format!("{}: {}", problem.id, problem.title),
            },
            summary: match shown.status() {
                Status::Graded => {
                    format!("{passed} of {} passed", count(failures.len() + verdicts.len(), "test"))
                }
                Status::NeedsAttention => "not marked yet: your instructor must look at it".into(),
                Status::GraderFault => "not marked yet: the grader failed, not your code".into(),
                status => status_words(status).into(),
            },
            message: shown.message(),
            remarks: [shown.group_losses(), shown.notes()].concat(),
            smallest_input: shown.hunt().and_then(|hunt| hunt.found.as_ref()),
            failures,
            verdicts,
        }
    }
}

pub const SMALLEST_INPUT: &str = "A small input that your program gets wrong";
pub const SMALLEST_INPUT_NOTE: &str = "This input was found to help you. It costs no marks.";
