//! The example classes, graded by the real binary, against marks worked out from the inputs.

use std::collections::HashSet;

use serde_json::Value;

use crate::common::{Project, Ran, repository, student};
use crate::model::{ALL_DIRECTIONS, Case, suite};

/// What a submission should get for one problem.
#[derive(Clone, Copy)]
enum Outcome {
    /// No test runs, for this reason.
    Status(&'static str),
    /// The cases that meet the rule get this verdict, and the others pass.
    Fails(&'static str, fn(&Case) -> bool),
    Right,
}
use Outcome::{Fails, Right, Status};

const MISSING: Outcome = Status("missing");

fn run(args: &[&str]) -> Ran {
    let config = repository().join("grader.toml");
    Project::empty().run(&[args, &["--config", config.to_str().unwrap()]].concat())
}

fn grade(class: &str, assignment: &str) -> Value {
    let class = repository().join(class);
    let args =
        ["grade", class.to_str().unwrap(), "--assignment", assignment, "--out", "out", "--json"];
    run(&args).exits(0).json()
}

fn assert_class<const N: usize>(
    results: &Value,
    problems: [(&'static str, f64); N],
    class: &[(&str, [Outcome; N])],
) {
    assert_eq!(results["students"].as_array().unwrap().len(), class.len());
    let suites = problems.map(|(problem, _)| suite(problem));
    for (id, outcomes) in class {
        let student = student(results, id);
        let mut total = 0.0;
        for (at, (problem, marks)) in problems.into_iter().enumerate() {
            let result = &student["problems"][at];
            assert_eq!(result["id"], problem);
            let name = format!("{id} {problem}");
            let earned = marks * assert_cases(&name, result, &suites[at], outcomes[at]);
            assert_shown(&name, &result["marks"], earned);
            total += earned;
        }
        assert_shown(id, &student["automatic"], total);
    }
}

/// Returns the share of cases that should pass.
fn assert_cases(name: &str, result: &Value, suite: &[Case], outcome: Outcome) -> f64 {
    if let Status(status) = outcome {
        assert_eq!(result["status"], status, "{name}");
        return 0.0;
    }
    assert_eq!(result["status"], "graded", "{name}: {result:#}");
    let cases = result["cases"].as_array().unwrap();
    assert_eq!(cases.len(), suite.len(), "{name}");
    let mut passed = 0;
    for case in suite {
        let expected = match outcome {
            Fails(verdict, rule) if rule(case) => verdict,
            _ => "passed",
        };
        let graded = cases.iter().find(|graded| graded["name"] == case.name.as_str()).unwrap();
        assert_eq!(graded["verdict"], expected, "{name} {}", case.name);
        passed += usize::from(expected == "passed");
    }
    assert_eq!(passed == suite.len(), matches!(outcome, Right), "{name}: the fault never shows");
    passed as f64 / suite.len() as f64
}

/// Marks are shown to two places.
fn assert_shown(name: &str, shown: &Value, exact: f64) {
    let shown = shown.as_f64().unwrap_or_else(|| panic!("{name}: the mark is withheld"));
    assert!((shown - exact).abs() < 0.00501, "{name}: {shown} for {exact}");
}

fn side(case: &Case) -> usize {
    case.input.grids[0].len()
}

#[test]
#[ignore = "slow; run by .ci/steps/20-course.sh"]
fn the_example_class_gets_the_marks_that_its_behaviour_earns() {
    let no_diagonals =
        Fails("wrong-output", |case| case.input.answer(&ALL_DIRECTIONS[..4]) != case.expected);
    let no_full_stop = Fails("wrong-output", |case| case.expected.ends_with(".\n"));
    let only_p1 = |verdict, rule| [Fails(verdict, rule), MISSING, MISSING];
    let repeats_a_word = |case: &Case| {
        case.input.words.iter().collect::<HashSet<_>>().len() < case.input.words.len()
    };
    let class = [
        ("right-java", [Right; 3]),
        ("right-rust", [Right; 3]),
        ("partial-in-packages", [Right, Right, MISSING]),
        ("compile-error", [Right, Status("compile-error"), Right]),
        ("misses-diagonals", [no_diagonals; 3]),
        ("no-full-stop", [Right, no_full_stop, no_full_stop]),
        ("crash", only_p1("crashed", |case| side(case) > 25)),
        ("endless-loop", only_p1("time-limit", repeats_a_word)),
        ("output-flood", only_p1("output-limit", |case| side(case) == 2)),
        (
            "memory-hog",
            only_p1("memory-limit", |case| 8 * case.input.words.len().pow(2) > 256 << 20),
        ),
    ];
    let results = grade("examples/class", "csci2110");
    assert_class(&results, [("p1", 25.0), ("p2", 5.0), ("p3", 10.0)], &class);
}

/// Whether some word occurs, but never at a start cell and direction that a program tries.
fn loses_a_word(case: &Case, directions: usize, columns: usize) -> bool {
    case.input.words.iter().any(|word| {
        let tried = case.input.locations(0, word, &ALL_DIRECTIONS[..directions]);
        tried.iter().all(|location| location.cells[0].1 as usize >= columns)
            && !case.input.locations(0, word, &ALL_DIRECTIONS).is_empty()
    })
}

#[test]
#[ignore = "slow; run by .ci/steps/20-course.sh"]
fn the_brock_class_gets_the_marks_that_its_behaviour_earns() {
    let class = [
        ("drjava-project", [Right]),
        ("other-wording", [Right]),
        ("letter-by-letter", [Right]),
        ("handout-size-only", [Fails("wrong-output", |case| side(case) != 18)]),
        ("square-only", [Fails("wrong-output", |case| loses_a_word(case, 8, side(case)))]),
        ("misses-diagonals", [Fails("wrong-output", |case| loses_a_word(case, 4, usize::MAX))]),
    ];
    assert_class(&grade("examples/brock-class", "brock"), [("brock", 100.0)], &class);
}

#[test]
#[ignore = "builds the reference four times; the course's CI step runs it"]
fn every_expected_output_is_the_references() {
    run(&["regen", "--check"]).exits(0);
}
