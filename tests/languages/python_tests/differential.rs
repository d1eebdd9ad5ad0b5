//! Verdicts are those of the frameworks' own runners, and the same from a fork as from a new process.

use std::collections::BTreeMap;
use std::process::Command;

use super::{CALC, assert_failures, cases, course, failures, grade, name_of};
use crate::common::{Files, Project, Ran};

const WRONG: &str = "def add(a, b):\n    return abs(a) + b\n\ndef sub(a, b):\n    return a // b\n";

const UNITTEST: &str = r#"
import unittest
from unittest import mock
import calc
from calc import add, sub

class Shared:
    def test_inherited(self): self.assertEqual(add(self.start, 1), self.start + 1)

class TestUp(Shared, unittest.TestCase):
    start = 1
    def test_mocked(self):
        with mock.patch("builtins.input", return_value="2"), mock.patch.object(calc, "sub") as fake:
            calc.sub(int(input()), 1)
        fake.assert_called_once_with(2, mock.ANY)
    def test_subtests(self):
        for a in (1, -1, 2):
            with self.subTest(a=a):
                self.assertEqual(add(a, 0), a)

class TestDown(Shared, unittest.TestCase):
    start = -5
    def test_torn_down(self): self.addCleanup(lambda: sub(1, 0))

class TestSetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.one = sub(1, 0)
    def test_set_up(self): self.assertEqual(self.one, 1)

class TestAsync(unittest.IsolatedAsyncioTestCase):
    async def test_awaited(self): self.assertEqual(sub(5, 2), 3)
"#;

const PYTEST: &str = r#"
import pathlib, pytest
from calc import add, sub

ROWS = [(1, 2), (-1, 0), pytest.param(-2, -1, id="low")]

@pytest.mark.parametrize("b", [0, 1])
@pytest.mark.parametrize("a, more", ROWS)
def check_rows(a, more, b): assert b == 0 or add(a, b) == more

@pytest.mark.parametrize("a", [it - 2 for it in range(4)])
def check_uncounted(a): assert add(a, 0) == a

def check_fixture(start): assert add(start, 1) == start + 1

def check_data(tmp_path, capsys):
    (tmp_path / "own").write_text("x")
    print(sub(int((pathlib.Path(__file__).parent / "five.txt").read_text()), 2))
    assert capsys.readouterr().out == "3\n"

class TestOuter:
    def check_close(self): assert add(0.1, 0.2) == pytest.approx(0.3)
    class TestInner:
        def check_raises(self):
            with pytest.raises(ZeroDivisionError):
                1 / sub(2, 2)

def test_not_named_as_the_settings_ask(): assert False
"#;

/// Records each test's name, without any parameters, and whether it passed.
const RECORDER: &str = r#"
import pytest, sys
class Recorder:
    def pytest_runtest_logreport(self, report):
        if report.when == "call" or report.failed:
            print("\n@", report.nodeid.split("::")[-1].split("[")[0], report.passed)
pytest.main(["-s", "-p", "no:cacheprovider", "tests"], [Recorder()])
"#;

fn own_runner(project: &Project, code: &str, args: &[&str]) -> Ran {
    project.write("calc.py", code);
    Ran::of(Command::new("python3").arg("-B").args(args).current_dir(project.root()))
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn verdicts_are_those_of_unittest() {
    let project = course("", &[("tests/test_calc.py", UNITTEST), ("tests/__init__.py", "")]);
    let results =
        grade(&project, &[("right", &[("calc.py", CALC)]), ("wrong", &[("calc.py", WRONG)])], &[]);
    for (id, code, passes) in [("right", CALC, 7), ("wrong", WRONG, 2)] {
        let report = own_runner(&project, code, &["-m", "unittest", "-v"]).stderr;
        let passed = |name: &str| {
            let (class, method) = name.split_once('.').unwrap();
            report.lines().any(|it| {
                it.starts_with(&format!("{method} (tests.test_calc.{class}"))
                    && it.ends_with("... ok")
            })
        };
        for case in cases(&results, id) {
            assert_eq!(
                case["verdict"] == "passed",
                passed(name_of(case)),
                "{id}: {case}\n{report}"
            );
        }
        assert_eq!(report.matches("... ok").count(), passes);
        assert_eq!(cases(&results, id).len(), 7);
    }
}

#[test]
#[ignore = "needs pytest; run by .ci/steps/45-languages.sh"]
fn verdicts_are_those_of_pytest_with_the_courses_settings() {
    let conftest = "import pytest\n@pytest.fixture(params=[1, -1])\ndef start(request): return request.param\n";
    let project = course(
        "",
        &[
            ("tests/test_calc.py", PYTEST),
            ("tests/conftest.py", conftest),
            ("tests/five.txt", "5\n"),
            ("pytest.ini", "[pytest]\npython_functions = check_*\naddopts = -v --strict-markers\n"),
        ],
    );
    let results =
        grade(&project, &[("right", &[("calc.py", CALC)]), ("wrong", &[("calc.py", WRONG)])], &[]);
    for (id, code) in [("right", CALC), ("wrong", WRONG)] {
        let mut theirs: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
        let report = own_runner(&project, code, &["-c", RECORDER]).stdout;
        for (name, passed) in report.lines().filter_map(|it| it.strip_prefix("@ ")?.split_once(' '))
        {
            theirs.entry(name).or_default().push(passed == "True");
        }
        for uncounted in ["check_uncounted", "check_fixture"] {
            theirs.insert(uncounted, vec![!theirs[uncounted].contains(&false)]);
        }
        let mut ours: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
        for case in cases(&results, id) {
            let name = name_of(case).rsplit('.').next().unwrap().split('[').next().unwrap();
            ours.entry(name).or_default().push(case["verdict"] == "passed");
        }
        assert_eq!(ours, theirs, "{id}");
    }
    assert_eq!(failures(&results, "right"), "");
}

/// Each test passes only if it is the first to call `fresh`.
const IN_TURN: &str = r#"
import unittest, state
class TestState(unittest.TestCase):
    def test_1(self): self.assertTrue(state.fresh())
    def test_2(self): self.assertTrue(state.fresh())
"#;

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn nothing_carries_over_in_a_fork_that_would_not_in_a_new_process() {
    let leaks = [
        ("memory", "seen = []\ndef fresh():\n    seen.append(1)\n    return len(seen) == 1\n"),
        ("new-file", "def fresh():\n    return open('mark', 'x').write('x')\n"),
        (
            "data",
            "def fresh():\n    with open('tests/data.txt', 'r+') as it:\n        return it.read() == 'ab' and it.write('c')\n",
        ),
        (
            "offset",
            "it = open('tests/data.txt', 'rb', 0)\ndef fresh():\n    return it.read(1) == b'a'\n",
        ),
        (
            "seed",
            "import random\nrandom.seed(1)\ndef fresh():\n    return random.random() == random.Random(1).random()\n",
        ),
        (
            "thread",
            "import threading, time\nit = threading.Thread(target=time.sleep, args=[60], daemon=True)\nit.start()\nfresh = it.is_alive\n",
        ),
        (
            "at-import",
            "open('log', 'a').write('x')\ndef fresh():\n    return open('log').read() == 'x' and open('log', 'a').write('y')\n",
        ),
    ];
    let files = leaks.map(|(_, code)| [("state.py", code)]);
    let class: Vec<(&str, Files<'_>)> =
        leaks.iter().zip(&files).map(|(it, files)| (it.0, &files[..])).collect();
    let tests = [("tests/test_state.py", IN_TURN), ("tests/data.txt", "ab")];
    let project = course("", &tests);
    for options in [&["--jobs", "1"][..], &["--fresh-jvm", "--no-cache"]] {
        let results = grade(&project, &class, options);
        leaks.iter().for_each(|(id, _)| assert_eq!(failures(&results, id), "", "{id} {options:?}"));
    }
    assert_failures(
        &course("shared_state = true", &tests),
        &[("memory", &files[0], "2=assertion", "")],
    );
}
