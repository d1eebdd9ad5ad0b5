//! The course's mistakes withhold the mark, and its own files never stand in for a student's.

use super::{CALC, course};
use crate::common::assert_class;

fn tests(imports: &str, body: &str) -> String {
    format!("import sys, unittest\n{imports}\nclass TestCalc(unittest.TestCase):\n    {body}\n")
}

const ADDS: &str = "def test_add(self): self.assertEqual(add(1, 1), 2)";
const WRONG: &str = "def add(a, b): return 0\n";

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_mistake_in_the_tests_is_never_the_students() {
    let mistakes = [
        (
            "import tensorflow",
            "def test_a(self): tensorflow.f(add)",
            "`tensorflow`, which this Python does not have",
        ),
        ("", "def test_a(self): self.assertEqual(ad(1, 1), 2)", "name 'ad' is not defined"),
        ("", "def test_a(self): self.assertEqul(add(1, 1), 2)", "assertEqul"),
        ("", "def test_a(self): add(open('expected.txt'))", "expected.txt"),
        ("", "def test_a(self): add(1 1)", "SyntaxError"),
        ("", "def test_a(self): add(1, 1) # \0", "null byte"),
        ("", "async def test_a(self): self.fail()", "IsolatedAsyncioTestCase"),
        (
            "",
            "@unittest.skipIf(sys.maxsize, 'not here')\n    def test_a(self): pass",
            "skipped on this machine",
        ),
    ];
    for (import, body, said) in mistakes {
        let project = course(
            "",
            &[("tests/test_calc.py", &tests(&format!("from calc import add\n{import}"), body))],
        );
        assert_class(&project, &[("right", &[("calc.py", CALC)], "needs-attention", said)]);
    }
    let project = course("", &[("tests/test_calc.py", "def test_a():\n    add(1,\n")]);
    project
        .write("a/calc.py", CALC)
        .run(&["check", "a"])
        .exits(2)
        .says("tests/test_calc.py:2: this bracket");
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_solution_among_the_tests_is_never_run_for_a_student() {
    for name in ["tests/test_calc.py", "tests/test_lab.py"] {
        let project =
            course("", &[(name, &tests("from calc import add", ADDS)), ("tests/calc.py", CALC)]);
        assert_class(&project, &[("wrong", &[("calc.py", WRONG)], "0", "")]);
    }
    let both = tests("from calc import add\nimport shapes", ADDS);
    let project = course("", &[("tests/test_lab.py", &both), ("tests/calc.py", CALC)]);
    let work = [("calc.py", WRONG), ("shapes.py", "x = 1\n")];
    assert_class(&project, &[("wrong", &work, "needs-attention", "calc.py would not be tested")]);
    let asks = tests("from calc import add\nimport answers, helpers", ADDS);
    let given = [
        ("tests/test_lab.py", &*asks),
        ("tests/answers.py", "Q = 1"),
        ("tests/helpers.py", "Q = 1"),
    ];
    assert_class(
        &course("", &given),
        &[
            (
                "answers",
                &[("calc.py", CALC), ("answers.py", "Q = 2")],
                "needs-attention",
                "answers.py would not",
            ),
            ("helpers", &[("calc.py", CALC), ("helpers.py", "Q = 2")], "1", ""),
        ],
    );
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn modules_are_found_in_a_messy_hand_in() {
    let imports = "from src.calc import add\nfrom queue import Queue\nimport helpers";
    let body = format!("{ADDS}\n    def test_own(self): self.assertTrue(Queue.is_own)");
    let project = course(
        "",
        &[("tests/test_calc.py", &tests(imports, &body)), ("tests/helpers.py", "x = 1\n")],
    );
    let queue = "class Queue:\n    is_own = True\n";
    let helped = "from helpers import plus\ndef add(a, b): return plus(a, b)\n";
    assert_class(
        &project,
        &[
            (
                "nested",
                &[("lab/src/calc.py", CALC), ("lab/queue.py", queue), ("lab/old.py", "def (")],
                "2",
                "",
            ),
            ("flat", &[("Calc.py", CALC), ("queue.py", queue)], "2", ""),
            ("unparsed", &[("calc.py", "def add(:\n")], "compile-error", "SyntaxError"),
            ("misnamed", &[("calculator.py", CALC)], "needs-attention", "calculator.py"),
            (
                "numpy",
                &[("calc.py", &format!("import tensorflow\n{CALC}"))],
                "needs-attention",
                "tensorflow",
            ),
            (
                "clashes",
                &[("calc.py", helped), ("helpers.py", "def plus(a, b): return a + b\n")],
                "needs-attention",
                "helpers",
            ),
        ],
    );
}
