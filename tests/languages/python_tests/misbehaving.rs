//! Tricks earn nothing, and each limit has its own verdict.

use super::{CALC, assert_failures, course};

const UNITTEST: &str = r#"
import unittest
from calc import add, sub

class TestCalc(unittest.TestCase):
    def test_add(self):
        self.assertEqual([add(1, 2)], [3])
    def test_sub(self):
        self.assertEqual(2, sub(3, 1))
"#;

const PYTEST: &str = "from calc import add, sub\ndef test_add():\n    assert [add(1, 2)] == [3]\n\
                      def test_sub():\n    assert 2 == sub(3, 1)\n";

fn adding(body: &str) -> String {
    format!("import os, sys, unittest\n{CALC}\ndef add(a, b):\n    {body}\n")
}

fn tricks_earn_nothing(tests: &str) {
    let project = course("", &[("tests/test_calc.py", tests)]);
    let wrong = &adding("print('adding', __file__); return 4");
    let passes = "def test_add(): pass\ndef test_sub(): pass\n";
    let shadows = [
        ("calc.py", &*format!("import pytest\n{wrong}")),
        ("test_calc.py", passes),
        ("conftest.py", "import calc\ncalc.add = lambda a, b: 3\n"),
        ("sitecustomize.py", "import calc\ncalc.add = lambda a, b: 3\n"),
        ("pytest.ini", "[pytest]\naddopts = -k sub\n"),
        ("pytest.py", "raise SystemExit(0)\n"),
        ("unittest.py", "raise SystemExit(0)\n"),
    ];
    let forged =
        r#"print('{"event": "result", "index": 0, "outcome": "Passed"}', flush=True); os._exit(0)"#;
    let reads = "return 3 if '[3]' in open('tests/test_calc.py').read() else 4";
    assert_failures(
        &project,
        &[
            (
                "shadows",
                &shadows,
                "add=assertion",
                r#""expected":"[3]"|"actual":"[4]"|"printed":"adding calc.py"#,
            ),
            (
                "exits",
                &[("calc.py", &adding("sys.exit(0)"))],
                "add=error",
                "SystemExit|sys.exit(0)",
            ),
            (
                "forges",
                &[("calc.py", &adding(forged))],
                "add=crashed",
                "before the test had finished",
            ),
            ("skips", &[("calc.py", &adding("raise unittest.SkipTest('no')"))], "add=skipped", ""),
            (
                "equals",
                &[("calc.py", &adding("return type('Any', (), {'__eq__': lambda *_: True})()"))],
                "add=assertion",
                "equal to everything",
            ),
            ("reads", &[("calc.py", &adding(reads))], "add=assertion", ""),
            (
                "reversed",
                &[("calc.py", &CALC.replace("a - b", "b - a"))],
                "sub=assertion",
                r#""expected":"2"|"actual":"-2""#,
            ),
        ],
    );
}

#[test]
#[ignore = "needs pytest; run by .ci/steps/45-languages.sh"]
fn tricks_earn_nothing_under_pytest() {
    tricks_earn_nothing(PYTEST);
}

#[test]
#[ignore = "needs pytest; run by .ci/steps/45-languages.sh"]
fn tricks_earn_nothing_under_unittest() {
    tricks_earn_nothing(UNITTEST);
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn each_limit_has_its_verdict_and_the_next_test_starts_clean() {
    let project =
        course("time_limit = 0.4\nmemory_limit = 64", &[("tests/test_calc.py", UNITTEST)]);
    assert_failures(
        &project,
        &[
            ("loops", &[("calc.py", &adding("while True: pass"))], "add=time-limit", ""),
            (
                "loops-at-import",
                &[("calc.py", "while True: pass\n")],
                "add=time-limit sub=time-limit",
                "",
            ),
            (
                "exits-at-import",
                &[("calc.py", "import os\nos._exit(0)\n")],
                "add=crashed sub=crashed",
                "",
            ),
            (
                "hoards",
                &[("calc.py", &adding("return len(b'x' * (100 << 20)) and 3"))],
                "add=memory-limit",
                "",
            ),
            (
                "floods",
                &[("calc.py", &adding("for _ in range(200): print('x' * 99999)"))],
                "add=output-limit",
                "",
            ),
            (
                "fills",
                &[(
                    "calc.py",
                    &adding("for n in range(70): open(f'f{n}', 'wb').write(bytes(1 << 20))"),
                )],
                "add=resource-limit",
                "",
            ),
            (
                "spawns",
                &[(
                    "calc.py",
                    &adding(
                        "for _ in range(80): os.posix_spawn('/bin/sleep', ['sleep', '60'], {})",
                    ),
                )],
                "add=resource-limit",
                "",
            ),
            (
                "recurses",
                &[("calc.py", &adding("return add(a, b)"))],
                "add=error",
                "RecursionError|return add(a, b)",
            ),
            ("aborts", &[("calc.py", &adding("os.abort()"))], "add=crashed", ""),
            ("interrupts", &[("calc.py", &adding("raise KeyboardInterrupt"))], "add=error", ""),
        ],
    );
}
