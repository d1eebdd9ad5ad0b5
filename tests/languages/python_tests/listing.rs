//! Which cases a suite has, and what they weigh.

use super::{CALC, assert_failures, cases, course, grade, name_of};
use crate::common::{assert_example, student};

#[test]
#[ignore = "needs pytest; run by .ci/steps/45-languages.sh"]
fn the_example_course_is_marked() {
    assert_example("pytest", &[("right", 20.0), ("no-median", 12.0), ("unsorted", 16.0)]);
}

const GRADESCOPE: &str = r#"
import unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
from calc import add, sub

POINTS = 3

class TestCalc(unittest.TestCase):
    @weight(POINTS / 2)
    @number("1.1")
    def test_add(self): self.assertEqual(add(1, 1), 2)
    @weight(0.5)
    @hide_errors("Try again")
    def test_sub(self): self.assertEqual(sub(9000, 1), 8999)
    @partial_credit(6)
    def test_partly(self, set_score=None): set_score(6 if sub(1, 1) == 0 else 2)
    @weight(2)
    @visibility("after_published")
    def test_late(self): self.assertEqual(check_submitted_files(["calc.py", "x.py"]), ["x.py"])
    @leaderboard("speed")
    def test_board(self, set_leaderboard_value=None): set_leaderboard_value(1)
"#;

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn gradescopes_decorators_are_read_on_an_interpreter_with_no_packages() {
    let project = course(
        "marks = 10\n[languages.python]\ninterpreter = \"./bare\"",
        &[("tests/test_calc.py", GRADESCOPE)],
    );
    let mut venv = std::process::Command::new("python3");
    assert!(
        venv.args(["-m", "venv", "--without-pip"])
            .arg(project.path("bare"))
            .status()
            .unwrap()
            .success()
    );
    let wrong = CALC.replace("a - b", "a");
    let results = assert_failures(
        &project,
        &[
            ("right", &[("calc.py", CALC)], "", ""),
            ("wrong", &[("calc.py", &wrong)], "partly=assertion sub=assertion", "Try again"),
        ],
    );
    assert_eq!(student(&results, "wrong")["automatic"], 5.5);
    assert!(!student(&results, "wrong").to_string().contains("8999"));
    project.run(&["doctor"]).exits(0).says("unittest from");

    project.write(
        "tests/test_more.py",
        "from calc import add\ndef test_add(): assert add(1, 1) == 2\n",
    );
    project.run(&["doctor"]).exits(3).says("-m pip install pytest");
    let results = grade(&project, &[], &[]);
    assert_eq!(student(&results, "right")["problems"][0]["status"], "grader-fault");
    assert!(student(&results, "right").to_string().contains("pip install pytest"));
}

#[test]
#[ignore = "needs pytest; run by .ci/steps/45-languages.sh"]
fn disabled_tests_are_cases_only_on_request_and_must_then_pass() {
    let tests = r#"
import sys, unittest, pytest
from pytest_utils.decorators import max_score
from calc import add, sub
later = pytest.mark.skip(reason="later")

@later
def test_alias(): assert sub(1, 1) == 0
@pytest.mark.xfail(strict=True)
def test_expected(): assert sub(1, 1) == 0
@pytest.mark.skipif(sys.platform == "nowhere", reason="")
async def test_awaited(): assert sub(1, 1) == 0
@pytest.mark.parametrize("a", [1, pytest.param(2, marks=later)])
def test_row(a): assert add(a, 0) == a

class TestOld(unittest.TestCase):
    @unittest.skip("later")
    def test_skipped(self): self.assertEqual(sub(1, 1), 0)
    @unittest.skipIf(True, "later")
    def test_always(self): self.assertEqual(add(1, 1), 2)
    @unittest.expectedFailure
    def test_failing(self): self.assertEqual(sub(1, 1), 0)
"#;
    let wrong = CALC.replace("a - b", "a");
    let results =
        grade(&course("", &[("tests/test_calc.py", tests)]), &[("a", &[("calc.py", CALC)])], &[]);
    let names: Vec<_> = cases(&results, "a").iter().map(name_of).collect();
    assert_eq!(names, ["test_calc.test_awaited", "test_calc.test_row[1]"]);
    assert_failures(
        &course("run_disabled = true", &[("tests/test_calc.py", tests)]),
        &[
            ("right", &[("calc.py", CALC)], "", r#""tests":8"#),
            (
                "wrong",
                &[("calc.py", &wrong)],
                "failing=assertion skipped=assertion alias=assertion awaited=assertion expected=assertion",
                "",
            ),
        ],
    );
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn tests_that_are_made_as_a_file_runs_never_vanish() {
    let tests = r#"
import unittest
from calc import add, sub
class TestCalc(unittest.TestCase):
    def test_add(self): self.assertEqual(add(1, 1), 2)
for n in range(3):
    setattr(TestCalc, f"test_sub_{n}", lambda self, n=n: self.assertEqual(sub(n, n), 0))
"#;
    let project = course("", &[("tests/test_calc.py", tests)]);
    let wrong = CALC.replace("a - b", "a");
    assert_failures(
        &project,
        &[
            ("right", &[("calc.py", CALC)], "", r#""tests":2"#),
            ("wrong", &[("calc.py", &wrong)], "made_at_run_time=assertion", ""),
        ],
    );
    project.write("tests/test_calc.py", tests.replace("setattr(", "type.__setattr__("));
    let results = grade(&project, &[], &[]);
    let problem = &student(&results, "right")["problems"][0];
    assert_eq!(problem["status"], "needs-attention");
    assert!(problem["message"].as_str().unwrap().contains("TestCalc.test_sub_0"));
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn gradescope_is_asked_for_pytest_only_if_the_tests_need_it() {
    for (tests, is_wanted) in [(GRADESCOPE, false), ("import calc\ndef test_a(): pass\n", true)] {
        let project = course("", &[("tests/test_calc.py", tests)]);
        // The debug binary is large, and only its first bytes are looked at.
        let binary = std::fs::read(crate::common::GRADER).unwrap();
        project.write("small", &binary[..4096]);
        project.run(&["gradescope", "--output", "a.zip", "--binary", "small"]).exits(0);
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(project.path("a.zip")).unwrap()).unwrap();
        let settings = std::io::read_to_string(zip.by_name("settings.sh").unwrap()).unwrap();
        let wants = settings.lines().find(|line| line.starts_with("python_wants=")).unwrap();
        assert_eq!(wants.contains("pytest"), is_wanted, "{wants}");
    }
}
