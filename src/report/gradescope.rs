//! One submission's results as Gradescope's `results.json`.
//!
//! Gradescope has no way to withhold a mark: it needs a number. So a withheld problem adds
//! nothing to the score, has no score of its own, and is announced before anything else.

use serde_json::{Value, json};

use super::terminal::{case_text, plain};
use super::visibility::{Reader, ShownProblem};
use crate::prelude::*;
use crate::score::{Class, Formula, LostGroup, ProblemMarks};

const NOT_A_MARK: &str = "NOT GRADED IN FULL: the score shown is not your mark.";
const OUR_FAULT: &str = "The autograder failed or ran out of time before it finished this \
    problem. Submit again, and tell your instructor if this comes back.";
const FORFEIT: &str = "It earns nothing, because another problem does not compile.";

/// When students may see a test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

#[derive(Serialize)]
struct TestJson {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Marks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Marks>,
    status: &'static str,
    output: String,
    visibility: Visibility,
}

/// `class` is one student. Nothing outside a hidden test's own entry tells how that test went.
pub fn results(class: &Class<'_>, hidden_tests: Visibility) -> Value {
    let shown = class.record.students.iter().flat_map(|it| Reader::Student.problems(class, it));
    let marks = || class.gradebook.students.iter().flat_map(|student| &student.problems);
    let mut tests = Vec::new();
    for (shown, marks) in shown.zip(marks()) {
        let record = class.record.results().find(|record| record.id == marks.id);
        match marks.marks.as_ref().zip(record) {
            Some((earned, record)) if shown.status() == Status::Graded => {
                tests.extend(cases(
                    shown,
                    &record.cases,
                    &(earned + &marks.deducted),
                    hidden_tests,
                ));
                tests.extend(code_entries(shown, marks, hidden_tests));
            }
            _ => tests.push(whole_problem(shown, marks)),
        }
    }
    let withheld: Vec<&str> =
        marks().filter(|problem| problem.marks.is_none()).map(|problem| &*problem.id).collect();
    let mut lines = Vec::new();
    if !withheld.is_empty() {
        lines.push(format!("{NOT_A_MARK} It leaves out {}; see why below.", withheld.join(", ")));
    }
    let notes = class.record.students.iter().flat_map(|it| Reader::Student.notes(it));
    lines.extend(notes.map(|note| format!("Note: {note}")));
    json!({
        "score": marks().filter_map(|problem| problem.marks.clone()).sum::<Marks>().rounded(2),
        "output": lines.join("\n"),
        // The default would render a program's output as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": Visibility::Visible,
        "stdout_visibility": Visibility::Hidden,
        "extra_data": { "withheld": !withheld.is_empty() },
        "tests": tests,
    })
}

fn cases(
    shown: ShownProblem<'_>,
    records: &[CaseRecord],
    earned: &Marks,
    hidden_tests: Visibility,
) -> Vec<TestJson> {
    let problem = shown.problem;
    let Some(formula) = Formula::over(problem, records) else { return Vec::new() };
    let scores = Scores { is_forfeit: earned.is_zero() && !formula.marks().is_zero(), formula };
    let secretive =
        if hidden_tests == Visibility::Visible { Vec::new() } else { on_hidden(problem) };
    let held_back_name = format!("{}: marks that depend on hidden tests", problem.id);
    let (mut tests, mut held_back) = (Vec::new(), Vec::new());
    for (case, record) in shown.cases().zip(records) {
        let detail = case.details.as_ref().map(|details| plain(&case_text(details)));
        let mut output = format!("{}\n{}", case.short_verdict(), detail.unwrap_or_default())
            .trim_end()
            .to_owned();
        if let Some(note) = case.details.as_ref().and_then(|it| it.record.note.as_ref()) {
            output += &format!("\nAlso found, at no cost in marks: {}", note.text);
        }
        let mut scored = vec![record];
        // Its own score would tell how a hidden test went.
        if !case.hidden && secretive.iter().any(|group| group.has(case.name)) {
            output += &format!("\nIt is scored under \"{held_back_name}\".");
            held_back.append(&mut scored);
        }
        let name = format!("{} {}", problem.id, case.name);
        let visibility = if case.hidden { hidden_tests } else { Visibility::Visible };
        let status = status(case.verdict == Verdict::Passed);
        tests.push(TestJson { status, ..scores.entry(name, output, &scored, visibility) });
    }
    if !held_back.is_empty() {
        let output = format!("For {}.", listed(held_back.iter().map(|case| &case.name)));
        tests.push(scores.entry(held_back_name, output, &held_back, hidden_tests));
    }
    tests
}

/// Broken rules, and the style findings that cost marks.
fn code_entries(
    shown: ShownProblem<'_>,
    marks: &ProblemMarks,
    hidden_tests: Visibility,
) -> Vec<TestJson> {
    let Some(output) = unless_blank(&shown.code_remarks().join("\n")) else { return Vec::new() };
    let entry = |what: &str, output, is_scored: bool, visibility| TestJson {
        name: format!("{}: {what}", marks.id),
        score: is_scored.then(|| Marks::zero() - marks.deducted.rounded(4)),
        max_score: is_scored.then(Marks::zero),
        status: "failed",
        output,
        visibility,
    };
    // No more is taken than was earned, so the amount could tell how hidden tests went.
    let is_secret = hidden_tests != Visibility::Visible && shown.cases().any(|case| case.hidden);
    let told = entry("rules and style", output, !is_secret, Visibility::Visible);
    let cost = || entry("marks lost for rules and style", String::new(), true, hidden_tests);
    [told].into_iter().chain(is_secret.then(cost)).collect()
}

struct Scores<'a> {
    formula: Formula<'a>,
    /// Another problem's failure to compile has cost the whole assignment.
    is_forfeit: bool,
}

impl Scores<'_> {
    /// It holds the marks of `cases`, and adds to `output` why any that they earned are lost.
    fn entry(
        &self,
        name: String,
        output: String,
        cases: &[&CaseRecord],
        visibility: Visibility,
    ) -> TestJson {
        let (mut lines, cases) = (vec![output], || cases.iter().copied());
        let (mut score, most) = (self.formula.marks_of(cases()), self.formula.worth_of(cases()));
        if self.is_forfeit && !score.is_zero() {
            score = Marks::zero();
            lines.push(FORFEIT.to_owned());
        }
        let losses = self.formula.lost.iter().filter(|lost| cases().any(|case| lost.costs(case)));
        lines.extend(losses.map(LostGroup::reason));
        TestJson {
            name,
            status: status(score == most),
            // Finer than a mark, so that the tests still add up to the score.
            score: Some(score.rounded(4)),
            max_score: Some(most.rounded(4)),
            output: lines.join("\n"),
            visibility,
        }
    }
}

/// The groups that a hidden test can lose.
fn on_hidden(problem: &Problem) -> Vec<&CaseGroup> {
    let has_hidden = |group: &&CaseGroup| group.cases.iter().any(|case| problem.hides(case));
    let with_hidden = problem.groups.iter().filter(has_hidden).collect_vec();
    problem.groups.iter().filter(|group| with_hidden.iter().any(|it| group.requires(it))).collect()
}

fn status(has_passed: bool) -> &'static str {
    if has_passed { "passed" } else { "failed" }
}

fn whole_problem(shown: ShownProblem<'_>, marks: &ProblemMarks) -> TestJson {
    let message = shown.message().unwrap_or_default();
    let (what, output) = match shown.status() {
        Status::CompileError => ("does not compile", message),
        Status::Missing => ("not handed in", message),
        Status::NeedsAttention => ("NOT GRADED", message),

        Status::Graded | Status::GraderFault => ("NOT GRADED", OUR_FAULT),
    };
    TestJson {
        name: format!("{}: {what}", marks.id),
        score: marks.marks.clone(),
        max_score: marks.marks.as_ref().map(|_| marks.maximum.clone()),
        status: "failed",
        output: output.to_owned(),
        visibility: Visibility::Visible,
    }
}
