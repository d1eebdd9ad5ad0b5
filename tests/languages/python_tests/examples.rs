//! Doctests, which are always the course's.

use super::{CALC, assert_failures, course};

const STARTER: &str = r#"
"""Lab 1."""

def add(a, b):
    """
    >>> add(1, 2)
    3
    >>> print(add("a\\n", "b"))
    a
    b
    """
    return a + b  # the model solution

def sub(a, b):
    """
    >>> sub("a", 1)
    Traceback (most recent call last):
    TypeError: ...
    """

def max(a, b):
    """
    >>> max(41, 977)
    977
    """

if __name__ == "__main__":
    import doctest
    doctest.testmod(optionflags=doctest.ELLIPSIS)
"#;

#[test]
#[ignore = "needs Python; run by .ci/steps/45-languages.sh"]
fn a_starters_examples_are_tried_on_the_students_functions() {
    let text = "\u{feff}Sums\r\n\r\n    >>> from calc import add\r\n    >>> x = add(2, 2)\r\n    >>> x\r\n    4\r\n";
    let project = course(
        "cases.\"calc.max\".hidden = true",
        &[("tests/calc.py", STARTER), ("tests/sums.txt", text)],
    );
    let right = format!("{CALC}def max(a, b): return b if b > a else a\n");
    let own_examples = "def add(a, b):\n    '''\n    >>> add(1, 2)\n    0\n    '''\n    return 0\n";
    assert_failures(
        &project,
        &[
            ("right", &[("calc.py", &right)], "", r#""tests":4"#),
            (
                "own-examples",
                &[("calc.py", own_examples)],
                "add=assertion max=missing-code sub=missing-code examples=assertion",
                r#"expected 3, but got 0|"line":6,"text":">>> add(1, 2)""#,
            ),
        ],
    );
    project.run(&["pack", "--output", "pack"]).exits(0);
    let packed = project.read("pack/unit-tests/for-p/tests/calc.py");
    assert!(!packed.contains("977") && !packed.contains("a + b"), "{packed}");
    project.run(&["check", "class/right", "--config", "pack/grader.toml"]).exits(0).says("3 of 3");

    let only_text = course("", &[("tests/sums.txt", text)]);
    assert_failures(&only_text, &[("right", &[("calc.py", CALC)], "", r#""tests":1"#)]);
}
