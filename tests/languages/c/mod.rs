//! C and C++.

mod crashes;
mod differential;
mod drivers;
mod finding;
mod sanitizers;
mod settings;

use crate::common::{Project, SUM_CONFIG, assert_example};

/// A program, in either language, that reads `a` and `b` and prints what `expression` gives after
/// `statements`. `before` is on line 3, and `statements` on line 6.
pub fn program(before: &str, statements: &str, expression: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{before}\nint main(void) {{\n    int a, b; \
         if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n    {statements}\n    \
         printf(\"%d\\n\", {expression});\n    return 0;\n}}\n"
    )
}

pub fn right() -> String {
    program("", "", "a + b")
}

/// It has its `add` from `header`.
pub fn including(header: &str) -> String {
    program(&format!("#include {header}"), "", "add(a, b)")
}

pub const ADD_HEADER: &str = "int add(int a, int b);\n";
pub const ADD: &str = "int add(int a, int b) { return a + b; }\n";
pub const WRONG_ADD: &str = "int add(int a, int b) { return a - b; }\n";

/// The course of `Sum`, with one test.
pub fn course(settings: &str) -> Project {
    let project = Project::empty();
    project.write("grader.toml", format!("{SUM_CONFIG}{settings}"));
    project.write("suite/only.in", "1 2\n").write("suite/only.out", "3\n");
    project
}

#[test]
#[ignore = "needs GCC; run by .ci/steps/45-languages.sh"]
fn the_example_courses_give_their_marks() {
    // Three tests of 4 marks. One has no numbers, and so nothing to leak.
    assert_example("c", &[("right", 12.0), ("leaks", 4.0), ("no-empty-list", 8.0)]);
    // Three tests of 2 marks, one of which pops an empty stack.
    assert_example("cpp", &[("right", 6.0), ("pops-nothing", 4.0), ("no-size", 0.0)]);
}
