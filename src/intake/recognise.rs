//! Tells which problems a submission holds, without building anything.

use super::{Located, Sought, Wanted, load_libraries, load_provided, load_tests};
use crate::prelude::*;

/// How many of `submissions` hold `problem`, among all that are `sought`. A program counts only
/// under the name that the problem asks for. A mistake in the problem is left for grading to report.
pub fn count_holding(problem: &Problem, sought: &[Sought], submissions: &[Submission]) -> usize {
    let count = || -> Result<usize> {
        let libraries = load_libraries(&problem.libraries)?;
        let provided = load_provided(problem, &libraries)?;
        let wanted = Wanted { only_problem: false, ..Wanted::of(problem, &libraries, &provided) };
        let tests = problem.unit_tests.as_ref();
        let tests =
            tests.map(|suite| load_tests(wanted, problem, suite, suite.files.clone(), true));
        let tests = tests.transpose()?;
        let wanted =
            tests.as_ref().map_or(wanted, |provided| Wanted { provided, main: None, ..wanted });
        let holds = |submission: &&Submission| {
            matches!(Sought::locate(sought, submission, wanted).0, Located::Found { .. })
        };
        Ok(submissions.iter().filter(holds).count())
    };
    count().unwrap_or(0)
}
