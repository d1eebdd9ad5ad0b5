//! The kind of test that gives a program an input and judges what it prints.

use super::judge::Judge;
use super::runnable::{Request, Runnable};
use super::sessions::TestSessions;
use super::verdict::Attempt;
use crate::config::{read_expected, read_input, require_expected};
use crate::judge::compare;
use crate::prelude::*;

const INPUT_LINES: usize = 30;
const INPUT_WIDTH: usize = 72;

/// Its files, read once for the whole class.
pub struct LoadedOutputTest<'a> {
    pub test: &'a OutputTest,
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub hidden: bool,
    /// Leaves out the name and the expected output.
    run_key: Digest,
}

impl<'a> LoadedOutputTest<'a> {
    pub fn load(judge: &Judge<'_>, test: &'a OutputTest) -> Result<Self> {
        let Judge { problem, data, .. } = judge;
        require_expected(problem, test)?;
        let (input, expected) =
            (read_input(problem, &test.input)?, read_expected(problem, &test.expected)?);
        compare::check_expected(&test.expected, &expected, problem.comparison)?;
        if expected.len() as u64 > test.limits.output_bytes {
            let cause =
                "it is larger than the output limit, so nobody could pass; raise `output_limit`";
            return Err(Error::in_file(&test.expected, cause));
        }
        let run_key =
            Request { io: &problem.io, input: &input, data, limits: test.limits, fresh: false }
                .key();
        Ok(Self { test, input, expected, hidden: problem.hides(&test.name), run_key })
    }

    /// Adds all that could change its verdict.
    pub fn add_to(&self, hash: DigestBuilder) -> DigestBuilder {
        hash.field(&self.test.name).field(self.run_key).field(&self.expected)
    }

    /// A hidden test's output may come from a process that saw others, so it never stands for a
    /// visible test's, even with the same input.
    fn cache_key(&self) -> Digest {
        match self.hidden {
            true => Digest::builder("hidden").field(self.run_key).finish(),
            false => self.run_key,
        }
    }

    /// For [`crate::model::SuiteRecord::inputs`].
    pub fn excerpt(&self) -> (String, String) {
        (self.test.name.clone(), both_ends(&self.input, INPUT_LINES, INPUT_WIDTH))
    }

    /// With `fresh`, it runs in a new process and never comes from the cache.
    pub fn run(
        &self,
        judge: &Judge<'_>,
        runnable: &Runnable<'_>,
        sessions: &mut TestSessions,
        fresh: bool,
    ) -> Result<CaseRecord, Fault> {
        let (input, expected, limits) = (&self.input, &self.expected, self.test.limits);
        let request = Request { io: &judge.problem.io, input, data: &judge.data, limits, fresh };
        let (student, instructor) = sessions.for_test(self.hidden);
        let execution = &match fresh {
            true => runnable.run(student, request)?,
            false => request.invoke(|it| runnable.run_test(student, self.cache_key(), it))?,
        };
        let attempt = Attempt { program: &runnable.program, execution, input, expected, limits };
        let (verdict, failure) = judge.verdict(instructor, attempt)?;
        Ok(CaseRecord {
            name: self.test.name.clone(),
            verdict,
            cpu_ms: execution.usage.cpu_ms,
            peak_memory_kib: execution.usage.peak_memory_kib,
            near_limit: verdict == Verdict::Passed && limits.is_near(&execution.usage),
            failure: failure.map(Box::new),
        })
    }
}
