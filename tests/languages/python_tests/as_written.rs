//! Suites that were written for the instructor's own folders and ways of running them.

use super::{CALC, assert_failures, course};
use crate::common::assert_class;

const BY_PATH: &str = r#"
import importlib, os, pathlib, runpy, unittest
from gradescope_utils.autograder_utils.files import check_submitted_files
HERE = os.path.dirname(__file__)
SOURCE = pathlib.Path(HERE).parent / "src"

class TestPaths(unittest.TestCase):
    def adds(self, path): self.assertEqual(runpy.run_path(str(path))["add"](1, 1), 2)
    def test_beside(self): self.adds(os.path.join(HERE, "calc.py"))
    def test_below(self): self.adds(SOURCE / "calc.py")
    def test_gradescope(self): self.adds("/autograder/submission/calc.py")
    def test_computed(self): self.assertTrue(runpy.run_path(f"part{1}.py")["done"])
    def test_files(self): self.assertEqual(check_submitted_files(["README.md", "notes.txt"]), [])
    def test_written(self):
        runpy.run_path("calc.py")["save"]("out.txt")
        self.assertTrue(os.path.exists("out.txt"))
"#;

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn scripts_and_other_files_are_where_the_tests_look() {
    let right = format!("{CALC}def save(name): open(name, 'w').close()\n");
    let wrong = "def add(a, b): return 1 / 0\ndef save(name): pass\n";
    let part = ("part1.py", "done = True\n");
    assert_failures(
        &course("", &[("tests/test_paths.py", BY_PATH)]),
        &[
            ("right", &[("calc.py", &right), part, ("README.md", "a"), ("notes.txt", "b")], "", ""),
            (
                "wrong",
                &[("calc.py", wrong), part, ("out.txt", "old")],
                "below=error beside=error files=assertion gradescope=error written=assertion",
                "return 1 / 0",
            ),
        ],
    );
}

const RUNS_ITSELF: &str = r#"
import importlib, sys, unittest
NAME = "calc"
calc = importlib.import_module(NAME)
def adding(a): return lambda self: self.assertEqual(calc.add(a, 0), a)

class TestForms(unittest.TestCase):
    def test_data(self): self.assertEqual(calc.add(2, 3), int(open("five.txt").read()))
    test_alias = test_data
    test_made = adding(2)

class TestSingle(unittest.TestCase):
    def runTest(self): self.assertEqual(calc.sub(1, 1), 0)

class TestSeries(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.seen = []
    def test_1(self): self.seen.append(1)
    def test_2(self): self.assertEqual(self.seen, [1])

result = unittest.TextTestRunner().run(unittest.TestLoader().loadTestsFromTestCase(TestForms))
sys.exit(not result.wasSuccessful())
"#;

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_file_that_runs_itself_from_its_own_folder_is_marked() {
    assert_class(
        &course("", &[("tests/test_all.py", RUNS_ITSELF), ("tests/five.txt", "5")]),
        &[
            ("right", &[("calc.py", CALC)], "6", ""),
            ("wrong", &[("calc.py", &CALC.replace("a + b", "a"))], "4", ""),
            ("exits", &[("calc.py", &format!("{CALC}exit()\n"))], "2", ""),
            ("misnamed", &[("calculator.py", CALC)], "needs-attention", "calculator.py"),
        ],
    );
}
