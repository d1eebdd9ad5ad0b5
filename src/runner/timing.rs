//! Times the reference on the cases by which a class's efficiency is compared.

use super::{Suite, TestSessions};
use crate::prelude::*;

impl Suite<'_> {
    /// As students are timed, and from the cache if it has been done. `None` if there is nothing to do.
    pub fn time_reference(&self) -> Result<Option<ReferenceTimes>> {
        let mut tests = self.output_tests().filter(|test| test.is_timed).peekable();
        let Some(reference) = self.problem.reference.as_ref().filter(|_| tests.peek().is_some())
        else {
            return Ok(None);
        };
        let (reference, mut sessions) =
            (self.judge.tool("reference", reference)?, TestSessions::default());
        let mut cpu_ms = BTreeMap::new();
        for test in tests {
            let case = test.run(&self.judge, &reference, &mut sessions, false)?;
            cpu_ms.extend((case.verdict == Verdict::Passed).then_some((case.name, case.cpu_ms)));
        }
        Ok(Some(ReferenceTimes { language: reference.program.language.to_owned(), cpu_ms }))
    }
}
