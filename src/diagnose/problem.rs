//! Diagnoses submissions on one problem, and remembers what it finds.

use std::sync::OnceLock;

use super::search::{EditSearch, Effort};
use super::trials::{Workbench, stop_of};
use crate::author::hunt::Oracle;
use crate::intake::Sought;
use crate::prelude::*;
use crate::runner::{Engine, Suite};
use crate::store::hunts;

pub struct ProblemDiagnoser<'a, 's> {
    engine: &'s Engine,
    bench: Workbench<'a, 's>,
    basis: Digest,
    /// Built when the first search needs it.
    oracle: OnceLock<Result<Option<Oracle<'s>>>>,
}

impl<'a, 's> ProblemDiagnoser<'a, 's> {
    /// `threads` is for each submission.
    pub fn new(
        engine: &'s Engine,
        suite: &'a Suite<'s>,
        mains: &'a [Sought],
        threads: usize,
    ) -> Self {
        let basis = hunts::diagnosis_basis(suite.problem, hunts::basis(suite.problem).ok());
        let bench = Workbench { suite, mains, threads };
        Self { engine, bench, basis, oracle: OnceLock::new() }
    }

    /// The inner error says why there is no program.
    pub fn diagnose(
        &self,
        submission: &Submission,
        effort: Effort,
    ) -> Result<Result<Diagnosis, String>> {
        let (bench, suite) = (&self.bench, self.bench.suite);
        let builds = bench.build(submission);
        let before = match stop_of(&builds)? {
            None => Ok(bench.run_all(&builds, false)?),
            Some((Status::CompileError, why)) => Err(why.for_all.clone()),
            Some((_, why)) => {
                let id = &suite.problem.id;
                return Ok(Err(format!("there is no program for {id} to diagnose. {why}")));
            }
        };
        let program = builds.record();
        let sources = program.as_ref().map_or(&[][..], |program| &program.sources);
        let key = Digest::builder("diagnosis")
            .field(suite.digest)
            .field(self.basis)
            .field(digest_files(&submission.files))
            .value(&(&program, &submission.wrapper, effort.seed, effort.edits));
        let search = || {
            let oracle = self.oracle()?;
            let found = EditSearch { bench, oracle, submission, sources, before, effort }.run()?;
            Ok(Diagnosis { basis: Some(self.basis), ..found })
        };
        self.engine.remembered(key.finish(), search, |it| !it.out_of_time).map(Ok)
    }

    fn oracle(&self) -> Result<Option<&Oracle<'s>>> {
        let suite = self.bench.suite;
        let can_hunt =
            Oracle::lack(suite.problem).is_none() && suite.output_tests().next().is_some();
        let build = || can_hunt.then(|| Oracle::new(self.engine, suite.problem)).transpose();
        self.oracle.get_or_init(build).as_ref().map(Option::as_ref).map_err(Error::clone)
    }
}
