//! A pack, like the visible build, has nothing that only hidden tests use.

use super::{CALC, assert_failures, course};

const TESTS: &str = r#"
import pytest
from calc import add, sub
from helpers import double, model_SECRET
import oracle_helper, given

ROWS = [(1, 1)]
expected = "SECRET"
TABLE = []
TABLE.append("SECRET")
with open("tests/more.txt") as file:
    MORE = file.read()

def test_add(small):
    expected = double(small)
    assert add(small, small) == expected

# A SECRET comment.
@pytest.mark.parametrize("a, b", ROWS)
def test_hidden(a, b, large):
    assert sub(a, b) == model_SECRET(a, b) == oracle_helper.answer
    assert open("tests/answers.txt").read() == expected == TABLE[0] == large
    assert MORE and given.LIMIT
    # Another SECRET.

class TestMixed:
    limit = "SECRET"
    def small(self): return 1
    def prepare(self): return "SECRET"
    def test_open(self): assert f"{self.small()}" == open("tests/open.txt").read()
    def test_hidden(self): assert self.prepare() == self.limit

class TestHidden:
    def setup_method(self): self.word = "SECRET"
    def test_hidden(self): assert self.word
"#;

#[test]
#[ignore = "needs pytest; run by .ci/steps/45-languages.sh"]
fn what_only_hidden_tests_use_is_left_out() {
    let conftest = "import pytest\n@pytest.fixture\ndef small(): return 2\n@pytest.fixture\ndef large(): return 'SECRET'\n";
    let project = course(
        "cases.\"*.test_hidden\".hidden = true",
        &[
            ("tests/test_calc.py", TESTS),
            ("tests/conftest.py", conftest),
            (
                "tests/helpers.py",
                "def double(a): return 2 * a\ndef model_SECRET(a, b): return a - b\n",
            ),
            ("tests/oracle_helper.py", "answer = 0  # SECRET\n"),
            ("tests/solution/calc.py", "# SECRET\n"),
            ("tests/answers.txt", "SECRET"),
            ("tests/more.txt", "SECRET"),
            ("tests/solution.ipynb", "SECRET"),
            ("tests/calc.py", "from given import LIMIT\ndef add(a, b): pass\n"),
            ("tests/given.py", "LIMIT = 9\n"),
            ("tests/open.txt", "1"),
        ],
    );
    let calc = format!("from given import LIMIT\n{CALC}");
    assert_failures(&project, &[("right", &[("calc.py", &calc)], "", r#""tests":5"#)]);
    project.run(&["pack", "--output", "pack"]).exits(0);
    for entry in walkdir::WalkDir::new(project.path("pack")).into_iter().flatten() {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        assert!(!text.contains("SECRET") && !text.contains("test_hidden"), "{entry:?}\n{text}");
    }
    project.run(&["check", "class/right", "--config", "pack/grader.toml"]).exits(0).says("2 of 2");
}
