//! One missing function costs only its own tests, and never passes one.

use super::{CALC, assert_failures, course};

const ONLY_ADD: &str = "def add(a, b):\n    return a + b\n";

#[test]
#[ignore = "needs pytest; run by .ci/steps/45-languages.sh"]
fn a_missing_name_fails_the_pytest_tests_that_use_it() {
    let tests = r#"
import pytest
from calc import add, sub, max
from shapes import Square
from helpers import twice

TABLE = []
TABLE.append(sub(3, 1))
UNIT = Square(1)

@pytest.fixture
def square():
    return Square(2)

def test_add(): assert twice(add, 1) == 2
def test_sub(): assert sub(3, 1) == 2
def test_max(): assert max(1, 2) == 2
def test_table(): assert all(it == 2 for it in TABLE)
def test_unit(): assert UNIT is not None
def test_fixture(square): assert square.side == 2

@pytest.mark.parametrize("function, result", [(add, 4), (sub, 2)])
def test_row(function, result): assert function(3, 1) == result

def test_raises():
    with pytest.raises(Exception):
        sub("a", 1)

def test_method(square):
    with pytest.raises(Exception):
        square.grow("a")

def test_private(square):
    with pytest.raises(AttributeError):
        square.secret

def test_either_name():
    import calc
    try: plus = calc.plus
    except Exception: plus = calc.add
    assert plus(1, 1) == 2
"#;
    let helpers = "from calc import add, sub\ndef twice(f, x): return f(x, x)\n";
    let project = course("", &[("tests/test_all.py", tests), ("tests/helpers.py", helpers)]);
    let calc = &format!("{CALC}def max(a, b):\n    return a if a > b else b\n");
    let plain = "class Square:\n    def __init__(self, side): self.side = side\n";
    let shapes = &format!("{plain}    def grow(self, by): self.side += by\n");
    let of_shapes = |cause| {
        ["fixture", "method", "private", "unit"].map(|it| format!("{it}={cause}")).join(" ")
    };
    assert_failures(
        &project,
        &[
            ("right", &[("calc.py", calc), ("shapes.py", shapes)], "", ""),
            (
                "only-add",
                &[("calc.py", ONLY_ADD), ("shapes.py", plain)],
                "max=missing-code method=missing-code raises=missing-code row[2]=missing-code \
             sub=missing-code table=missing-code",
                "your `calc` has no `sub`|your `Square` has no `grow`",
            ),
            (
                "one-module",
                &[("calc.py", calc)],
                &of_shapes("missing-code"),
                "there is no shapes.py",
            ),
            (
                "asks",
                &[("calc.py", calc), ("shapes.py", "size = input()\n")],
                &of_shapes("error"),
                "EOFError|size = input()",
            ),
        ],
    );
}

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_missing_name_fails_the_unittest_tests_that_use_it() {
    let starred = r#"
import unittest
def check(value): assert value == 2
from calc import *

class TestStar(unittest.TestCase):
    answer = sub(3, 1)
    def test_star_add(self): check(add(1, 1))
    def test_star_field(self): self.assertIsNotNone(self.answer)
    def test_star_lambda(self): self.assertRaises(Exception, lambda: sub("a", 1))
    @unittest.skipIf(sub(1, 1), "never")
    def test_star_decorated(self): pass
"#;
    let tried = r#"
import unittest, calc
try:
    from calc import add, sub
except ImportError as error:
    raise ImportError("write both") from None

class TestTried(unittest.TestCase):
    def test_tried_add(self): self.assertEqual(add(1, 1), 2)
    def test_tried_caught(self):
        try:
            calc.sub("a", 1)
        except Exception:
            return
        self.fail()

class TestSetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.two = sub(3, 1)
    def test_set_up(self): pass
"#;
    let project = course("", &[("tests/test_star.py", starred), ("tests/test_tried.py", tried)]);
    let own_check =
        "def add(a, b): return 0\ndef sub(a, b): return a - b\ndef check(value): pass\n";
    assert_failures(
        &project,
        &[
            ("right", &[("calc.py", CALC)], "", ""),
            (
                "only-add",
                &[("calc.py", ONLY_ADD)],
                "set_up=missing-code star_decorated=missing-code star_field=missing-code \
             star_lambda=missing-code tried_caught=missing-code",
                "your code has no `sub`",
            ),
            ("own-check", &[("calc.py", own_check)], "star_add=assertion tried_add=assertion", ""),
        ],
    );
}
