//! One submission's results as Gradescope's `results.json`.
//!
//! Gradescope has no way to withhold a mark: it needs a number. So a withheld problem adds
//! nothing to the score, has no score of its own, and is announced before anything else.

use serde_json::{Value, json};

use super::terminal::{case_text, plain};
use super::visibility::{Reader, ShownProblem};
use crate::prelude::*;
use crate::score::{Class, Formula, ProblemMarks};

const NOT_A_MARK: &str = "NOT GRADED IN FULL: the score shown is not your mark.";
const OUR_FAULT: &str = "The autograder failed or ran out of time before it finished this \
    problem. Submit again, and tell your instructor if this comes back.";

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
        match &marks.marks {
            Some(earned) if shown.status() == Status::Graded => {
                tests.extend(cases(shown, earned, hidden_tests));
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
    let notes = class.record.students.iter().flat_map(|student| &student.notes);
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

fn cases(shown: ShownProblem<'_>, earned: &Marks, hidden_tests: Visibility) -> Vec<TestJson> {
    let problem = shown.problem;
    let formula = Formula::over(problem, shown.cases().map(|case| case.name));
    let tests = shown.cases().map(|case| {
        // Finer than a mark, so that the tests still add up to the score.
        let worth = formula.as_ref().map_or(Marks::zero(), |it| it.marks([case.name]).rounded(4));
        let passed = case.verdict == Verdict::Passed;
        // Another problem's failure to compile can cost the whole assignment.
        let is_forfeit = passed && earned.is_zero() && !worth.is_zero();
        let detail = match is_forfeit {
            true => Some("It earns nothing, because another problem does not compile.".to_owned()),
            false => case.details.as_ref().map(|details| plain(&case_text(details))),
        };
        TestJson {
            name: format!("{} {}", problem.id, case.name),
            score: Some(if passed && !is_forfeit { worth.clone() } else { Marks::zero() }),
            max_score: Some(worth),
            status: if passed { "passed" } else { "failed" },
            output: format!("{}\n{}", case.verdict, detail.unwrap_or_default()).trim_end().into(),
            visibility: if case.hidden { hidden_tests } else { Visibility::Visible },
        }
    });
    tests.collect()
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
