//! What one student is told. Both forms of feedback are made from this alone.

use crate::prelude::*;
use crate::report::pages::highlight::source_text;
use crate::report::pages::wording::status_words;
use crate::report::visibility::{CaseDetails, Reader, ShownCase, ShownProblem};
use crate::score::{AccountLine, Class, Remark, StudentMarks};
use crate::store::ResultsFolder;

/// Lines of source shown on either side of a comment.
const CONTEXT: usize = 3;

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

pub struct CommentedFile<'a> {
    pub path: RelPath,
    pub source: String,
    /// The lines to show, by number from 1, each with its comments.
    pub shown: BTreeMap<usize, Vec<&'a Remark>>,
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

/// The student's code, if any comment points into it.
pub fn quoted_sources(
    student: &StudentRecord,
    marks: &StudentMarks,
    folder: &ResultsFolder,
) -> Result<FileSet, Fault> {
    let mut remarks = marks.manual.iter().flat_map(|part| &part.remarks).chain(&marks.remarks);
    match remarks.any(|remark| remark.file.is_some() && remark.line.is_some()) {
        true => folder.sources(student),
        false => Ok(FileSet::new()),
    }
}

fn commented_files<'a>(lines: &[AccountLine<'a>], sources: FileSet) -> Vec<CommentedFile<'a>> {
    let placed: Vec<(RelPath, usize, &Remark)> = (lines.iter().flat_map(|line| line.remarks))
        .filter_map(|remark| {
            Some((RelPath::new(remark.file.as_ref()?)?, remark.line? as usize, remark))
        })
        .collect();
    let mut files = Vec::new();
    for (path, bytes) in sources {
        let source = source_text(&bytes);
        let last = source.lines().count();
        let mut shown: BTreeMap<usize, Vec<&Remark>> = BTreeMap::new();
        for (_, line, remark) in placed.iter().filter(|(file, ..)| *file == path) {
            if (1..=last).contains(line) {
                for near in line.saturating_sub(CONTEXT).max(1)..=last.min(line + CONTEXT) {
                    shown.entry(near).or_default().extend((near == *line).then_some(remark));
                }
            }
        }
        if !shown.is_empty() {
            files.push(CommentedFile { path, source, shown });
        }
    }
    files
}

/// The file and line, for a comment that has a place.
pub fn place(remark: &Remark) -> Option<String> {
    let file = visible(remark.file.as_ref()?);
    Some(match remark.line {
        Some(line) => format!("{file}, line {line}"),
        None => file,
    })
}

pub const CODE_CHANGED: &str =
    "Your code has changed since it was marked, so a comment may have moved from its line.";

pub const SMALLEST_INPUT: &str = "A small input that your program gets wrong";
pub const SMALLEST_INPUT_NOTE: &str = "This input was found to help you. It costs no marks.";
