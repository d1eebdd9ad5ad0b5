//! The page that tells students how to use a pack.

use super::{Packed, problems_of};
use crate::prelude::*;

const PAGE: &str = include_str!("how-to.md");

const OUTPUT_TESTS: &str = "\
Each test is a pair of files under `suites/`: your program reads `NAME.in` and should
print `NAME.out`. You may add pairs of your own. A test may also have arguments (`NAME.args`),
files to read (`NAME.files/`, and any under `data/`), files to write (`NAME.outputs/`), an exit
status (`NAME.rc`) and an error message (`NAME.err`).";

const UNIT_TESTS: &str = "\
The unit tests are under `unit-tests/`. They are built with your code, so use the names that they
use. You may add tests of your own there; keep your work outside that folder.
`grader check --case NAME` runs one test.";

const STYLE: &str = "\
`grader check` also runs the course's style checkers on code that compiles. `grader doctor` says
whether they are installed; the tests run without them.";

/// `parts` has the files that each problem needs of students.
pub fn page(
    assignments: &[Assignment],
    packed: &[Packed<'_>],
    parts: &BTreeMap<String, Vec<String>>,
) -> String {
    let mut rows = String::new();
    for assignment in assignments {
        for problem @ Problem { id, title, main, .. } in problems_of(assignment, packed) {
            let named =
                ["--assignment", &assignment.name].into_iter().filter(|_| assignments.len() > 1);
            let words = ["grader", "check"].into_iter().chain(named).chain(["--problem", id]);
            let command = shlex::try_join(words).unwrap_or_default();
            let main = match main {
                _ if problem.has_only_unit_tests() => "what the tests use".to_owned(),
                Some(main) => format!("`{main}`"),
                None => "any one main".to_owned(),
            };
            let parts = parts.get(id).into_iter().flatten().unique();
            let parts = unless_blank(&parts.map(|file| format!("`{file}`")).join(", "));
            let has_both = problem.unit_tests.is_some() && !problem.has_only_unit_tests();
            let work = match parts {
                Some(parts) if has_both && problem.provided.places.is_empty() => {
                    format!("{main}, with {parts}")
                }
                parts => parts.unwrap_or(main),
            };
            rows += &format!("| {} | {work} | `{command}` |\n", title.replace('|', "\\|"));
        }
    }
    let kinds = [
        packed.iter().any(|it| it.suite.is_some()).then_some(OUTPUT_TESTS),
        packed.iter().any(|it| it.unit_tests.is_some()).then_some(UNIT_TESTS),
        packed.iter().any(|it| !it.problem.style.is_empty()).then_some(STYLE),
    ];
    PAGE.replace("{tests}", &kinds.iter().flatten().join("\n\n"))
        .replace("{problems}", rows.trim_end())
}
