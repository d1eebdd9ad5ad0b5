//! Names the cause of a near miss.

use crate::model::{Comparison, Execution, Hint, Program, Verdict};

/// All that is known about one failed test.
pub struct Evidence<'a> {
    pub verdict: Verdict,
    pub program: &'a Program,
    pub execution: &'a Execution,
    /// What was judged: standard output, or the named file.
    pub output: &'a [u8],
    pub expected: &'a [u8],
    /// `None` where a checker judged the output.
    pub comparison: Option<Comparison>,
}

pub fn explain(evidence: &Evidence<'_>) -> Vec<Hint> {
    Vec::new()
}
