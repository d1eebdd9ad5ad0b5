//! A problem's tests, read once and shared by every student.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use super::{Attempt, Engine, Judge, Request, Runnable};
use crate::config::read_case_file;
use crate::error::{Error, Fault, Result};
use crate::intake;
use crate::lang::{Libraries, Session};
use crate::model::{Case, CaseRecord, Digest, Failure, Problem, SuiteRecord, Usage, Verdict};
use crate::text::both_ends;

const INPUT_LINES: usize = 30;
const INPUT_WIDTH: usize = 72;

pub struct Suite<'a> {
    engine: &'a Engine,
    pub problem: &'a Problem,
    pub libraries: Libraries,
    pub judge: Judge<'a>,
    /// In the order of the problem's cases.
    pub tests: Vec<Test<'a>>,
    pub digest: Digest,
}

pub struct Test<'a> {
    pub case: &'a Case,
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    /// Leaves out the name and the expected output.
    run_key: Digest,
}

impl<'a> Suite<'a> {
    /// Refuses a suite that could not give everyone a fair mark.
    pub fn load(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let libraries = intake::load_libraries(&problem.libraries)?;
        if problem.cases.is_empty() {
            return Err(Error::in_file(
                &problem.suite,
                "the suite is empty; add tests as NAME.in with NAME.out",
            ));
        }
        let tests: Vec<Test<'a>> =
            problem.cases.iter().map(|case| Test::load(problem, case)).collect::<Result<_>>()?;
        let judge = Judge::new(engine, problem, &libraries)?;
        let settings = Digest::builder("suite")
            .value(&problem.main)
            .field(libraries.digest)
            .field(judge.digest());
        let digest = (tests.iter())
            .fold(settings, |hash, test| {
                hash.field(&test.case.name).field(test.run_key).field(&test.expected)
            })
            .finish();
        Ok(Self { engine, problem, libraries, judge, tests, digest })
    }

    pub fn load_all(engine: &'a Engine, problems: &'a [Problem]) -> Result<Vec<Self>> {
        problems.iter().map(|problem| Self::load(engine, problem)).collect()
    }

    pub fn records(suites: &[Self]) -> BTreeMap<String, SuiteRecord> {
        suites.iter().map(|suite| (suite.problem.id.clone(), suite.record())).collect()
    }

    fn record(&self) -> SuiteRecord {
        let inputs = self
            .tests
            .iter()
            .map(|test| (test.case.name.clone(), both_ends(&test.input, INPUT_LINES, INPUT_WIDTH)));
        SuiteRecord { digest: self.digest, inputs: inputs.collect() }
    }

    /// Runs one test in the student's session, and judges it in the instructor's.
    pub fn run(
        &self,
        runnable: &Runnable<'_>,
        test: &Test<'_>,
        student: &mut Session,
        instructor: &mut Session,
    ) -> CaseRecord {
        let Test { case, input, expected, run_key } = test;
        let limits = case.limits;
        let mut usage = Usage::default();
        let mut attempt = || -> Result<_, Fault> {
            let request = Request { io: &self.problem.io, input, limits, fresh: false };
            let (execution, was_kept) = request.invoke(|invocation| {
                runnable.run_cached(student, *run_key, invocation, |_| true)
            })?;
            let stats = &self.engine.stats;
            (if was_kept { &stats.tests_from_cache } else { &stats.tests_run })
                .fetch_add(1, Relaxed);
            usage = execution.usage;
            self.judge.verdict(
                instructor,
                Attempt {
                    program: &runnable.program,
                    execution: &execution,
                    input,
                    expected,
                    limits,
                },
            )
        };
        let (verdict, failure) = attempt().unwrap_or_else(|Fault(message)| {
            (Verdict::GraderFault, Some(Failure { message, ..Failure::default() }))
        });
        CaseRecord {
            name: case.name.clone(),
            verdict,
            cpu_ms: usage.cpu_ms,
            peak_memory_kib: usage.peak_memory_kib,
            near_limit: verdict == Verdict::Passed && limits.is_near(&usage),
            failure: failure.map(Box::new),
        }
    }
}

impl<'a> Test<'a> {
    fn load(problem: &Problem, case: &'a Case) -> Result<Self> {
        if !case.expected.exists() {
            let fix = if problem.reference.is_some() {
                "run `grader regen`"
            } else {
                "write it, or set `reference` and run `grader regen`"
            };
            let name = case.expected.file_name().unwrap_or_default().display();
            return Err(Error::in_file(
                &case.input,
                format!("it has no expected output, {name}; {fix}"),
            ));
        }
        let (input, expected) =
            (read_case_file(problem, &case.input)?, read_case_file(problem, &case.expected)?);
        if expected.len() as u64 > case.limits.output_bytes {
            return Err(Error::in_file(
                &case.expected,
                "it is larger than the output limit, so nobody could pass; raise `output_limit`",
            ));
        }
        let run_key =
            Request { io: &problem.io, input: &input, limits: case.limits, fresh: false }.key();
        Ok(Self { case, input, expected, run_key })
    }
}
