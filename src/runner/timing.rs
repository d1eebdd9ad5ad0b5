//! Times the reference on the cases by which a class's efficiency is compared.

use super::{Suite, TestSessions};
use crate::prelude::*;

impl Suite<'_> {
    /// As students are timed, and from the cache if it has been done. `None` without a reference.
    pub fn time_reference(&self) -> Result<Option<ReferenceTimes>> {
        let Some(reference) = &self.problem.reference else { return Ok(None) };
        let (reference, mut sessions) =
            (self.judge.tool("reference", reference)?, TestSessions::default());
        let mut cpu_ms = BTreeMap::new();
        for test in self.output_tests().filter(|test| test.is_timed) {
            let case = test.run(&self.judge, &reference, &mut sessions, false)?;
            cpu_ms.extend((case.verdict == Verdict::Passed).then_some((case.name, case.cpu_ms)));
        }
        Ok(Some(ReferenceTimes { language: reference.program.language.to_owned(), cpu_ms }))
    }
}
