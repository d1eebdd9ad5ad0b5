//! What one student is told. Both forms of feedback are made from this alone.

use super::addressee::{Addressee, Recipient, Standing};
use super::commented::{CommentedFile, commented_files, quoted_sources};
use super::headline::Headline;
use super::mistakes::Mistake;
use crate::prelude::*;
use crate::report::pages::wording::{sentence, status_words};
use crate::report::visibility::{Reader, ShownCase, ShownProblem};
use crate::score::{AccountLine, Class, ProblemMarks, StudentMarks};
use crate::store::ResultsFolder;

pub const TO_FIX: &str = "What to fix";
pub const FOUND_IN_CODE: &str = "Found in your code";
pub const ALL_PASSED: &str = "Every test passed.";
pub const SIMPLEST: &str = "Simplest example";

pub struct FeedbackSheet<'a> {
    pub assignment: &'a str,
    /// The name and id.
    pub student: String,
    pub headline: Headline,
    /// `None` if they handed in nothing.
    pub work: Option<WorkSheet<'a>>,
}

pub struct WorkSheet<'a> {
    /// For a member, says whose work it is.
    pub group: Option<String>,
    pub level: Option<&'a str>,
    pub waiting: Vec<Waiting<'a>>,
    pub mistakes: Vec<Mistake<'a>>,
    pub passes_all: bool,
    /// A mending edit, broken rules and style findings, as far as the course shows them.
    pub found_in_code: Vec<String>,
    /// The account of the mark.
    pub lines: Vec<AccountLine<'a>>,
    pub notes: Vec<&'a str>,
    pub files: Vec<CommentedFile<'a>>,
    pub problems: Vec<ProblemSheet<'a>>,
}

/// A problem whose mark is withheld.
pub struct Waiting<'a> {
    pub title: String,
    pub why: String,
    /// Such as a compiler's.
    pub quoted: &'a str,
}

pub struct ProblemSheet<'a> {
    pub title: String,
    pub summary: String,
    /// What groups cost, and what the runs showed beside their verdicts.
    pub remarks: Vec<String>,
    pub passed: Vec<ShownCase<'a>>,
    pub not_passed: Vec<ShownCase<'a>>,
}

impl<'a> FeedbackSheet<'a> {
    pub fn new(
        class: &'a Class<'_>,
        to: &Addressee<'a>,
        folder: &ResultsFolder,
    ) -> Result<Self, Fault> {
        let name = to.name.filter(|name| *name != to.id.as_str());
        let who = name.map_or(to.id.to_string(), |name| format!("{name} ({})", to.id));
        Ok(Self {
            assignment: match &*class.assignment.title {
                DEFAULT_ASSIGNMENT => "Your assignment",
                title => title,
            },
            student: visible(&who),
            headline: Headline::new(&class.gradebook, to),
            work: to
                .submission
                .map(|index| WorkSheet::new(class, to, index, folder))
                .transpose()?,
        })
    }
}

impl<'a> WorkSheet<'a> {
    fn new(
        class: &'a Class<'_>,
        to: &Addressee<'a>,
        index: usize,
        folder: &ResultsFolder,
    ) -> Result<Self, Fault> {
        let (student, marks) = (&class.record.students[index], &class.gradebook.students[index]);
        let lines = account(class, marks, to.standing);
        let problems = Reader::Student.problems(class, student).filter_map(|shown| {
            Some((shown, marks.problems.iter().find(|it| it.id == shown.problem.id)?))
        });
        let problems = problems.collect_vec();
        let withheld =
            problems.iter().filter(|it| it.1.marks.is_none() && !to.standing.is_settled());
        let group = marks.name.as_deref().unwrap_or(marks.id.as_str());
        let is_solved = |it: &ProblemMarks| it.status == Status::Graded && it.passed == it.tests;
        Ok(Self {
            group: (to.role == Recipient::Member)
                .then(|| format!("Group work: {}", visible(group))),
            level: marks.level.as_deref(),
            waiting: withheld.map(|(shown, marks)| Waiting::new(*shown, marks)).collect(),
            mistakes: Mistake::all(problems.iter().map(|(shown, it)| (*shown, it.is_overridden))),
            passes_all: marks.problems.iter().all(is_solved),
            found_in_code: problems
                .iter()
                .flat_map(|it| found_in_code(it.0, problems.len()))
                .collect(),
            notes: Reader::Student.notes(student),
            files: commented_files(&lines, quoted_sources(student, marks, folder)?),
            problems: problems.iter().map(|(shown, it)| ProblemSheet::new(*shown, it)).collect(),
            lines,
        })
    }

    /// Names its problem, if there are several.
    pub fn heading(&self, mistake: &Mistake<'_>) -> String {
        match self.problems.len() {
            1 => mistake.title.clone(),
            _ => format!("{}: {}", mistake.problem.id, mistake.title),
        }
    }
}

fn found_in_code(shown: ShownProblem<'_>, problems: usize) -> impl Iterator<Item = String> {
    let lead = if problems > 1 { format!("{}: ", shown.problem.id) } else { String::new() };
    shown.edit_in_words().into_iter().chain(shown.code_remarks()).map(move |it| lead.clone() + &it)
}

/// The work's, down to the reader's own total.
fn account<'a>(
    class: &'a Class<'_>,
    marks: &'a StudentMarks,
    standing: Standing<'a>,
) -> Vec<AccountLine<'a>> {
    let mut lines = marks.lines(&class.gradebook);
    let total = lines.pop();
    let parts = lines.iter_mut().filter(|line| line.marks.is_none() && line.maximum.is_some());
    parts.filter(|_| standing.is_settled()).for_each(|line| line.reason = "not needed");
    let (own, reason) = match standing {
        Standing::Final(total, reason) => (Some(total.clone()), reason),
        Standing::Excused => (None, "excused"),
        Standing::InDoubt(reason) => (None, reason),
        Standing::Unfinished | Standing::Absent => (None, &*marks.reason),
        Standing::EachTheirOwn => (None, "given to each member"),
    };
    lines.extend(total.map(|line| AccountLine { marks: own, reason, ..line }));
    lines
}

/// Whether a line is only the sum of its comments, each of which shows its own deduction.
pub fn is_only_comments(line: &AccountLine<'_>) -> bool {
    line.maximum.is_none() && !line.remarks.is_empty()
}

impl<'a> Waiting<'a> {
    fn new(shown: ShownProblem<'a>, marks: &ProblemMarks) -> Self {
        let message = shown.message().unwrap_or_default();
        let (first, quoted) = message.split_once('\n').unwrap_or((message, ""));
        let what_next = match shown.status() {
            Status::NeedsAttention => "Your instructor will look at it.",
            _ if marks.awaits_regrade => {
                "The course's checks have changed, so your instructor will grade it again."
            }
            _ => "The grader failed, not your code. Your instructor will run it again.",
        };
        let why =
            format!("{} {what_next} Until then it has no mark, which is not a 0.", sentence(first));
        let title = format!("{} is not marked yet", shown.problem.id);
        Self { title, why: why.trim_start().to_owned(), quoted }
    }
}

impl<'a> ProblemSheet<'a> {
    fn new(shown: ShownProblem<'a>, marks: &ProblemMarks) -> Self {
        let problem = shown.problem;
        let (passed, not_passed): (Vec<_>, Vec<_>) =
            shown.cases().partition(|case| case.verdict == Verdict::Passed);
        let result = match shown.status() {
            Status::Graded => {
                Some(format!("{} of {} passed", marks.passed, count(marks.tests, "test")))
            }
            status if !status.is_withheld() => Some(status_words(status).to_owned()),
            _ => (!marks.is_overridden).then(|| "no mark from tests".to_owned()),
        };
        let given = marks.marks.as_ref().filter(|_| marks.is_overridden);
        let given = given.map(|mark| format!("{mark} / {}, {}", marks.maximum, marks.reason));
        Self {
            title: match problem.title == problem.id {
                true => problem.id.clone(),
                false => format!("{}: {}", problem.id, problem.title),
            },
            summary: result.into_iter().chain(given).join("; "),
            remarks: [shown.group_losses(), shown.notes()].concat(),
            passed,
            not_passed,
        }
    }
}
