//! The kind of test that is built with a student's code, and judges that code itself.

use super::ending::describe_ending;
use super::judge::Judge;
use super::runnable::Runnable;
use super::unit_failure::failure_of;
use crate::exec::Exchange;
use crate::intake::{Wanted, load_tests};
use crate::lang::{self, Invocation, Provided, Session, UnitOutcome, UnitReport};
use crate::prelude::*;

/// What one build of a problem's unit tests takes from the course.
pub struct TestSources {
    provided: Provided,
    /// The problem's `files`, and what lies among the tests.
    data: DataFiles,
}

impl TestSources {
    /// The visible tests are built without the hidden ones, so nothing that they run can read those.
    pub fn load(judge: &Judge<'_>, suite: &UnitSuite, with_hidden: bool) -> Result<Self> {
        let files = if with_hidden {
            suite.files.clone()
        } else {
            lang::visible_tests(judge.problem, suite)
        };
        let beside = files.iter().filter(|(path, _)| !lang::is_source(path.as_str()));
        let mut data: DataFiles =
            beside.map(|(path, bytes)| (path.clone(), DataFile::new(bytes.to_vec()))).collect();
        data.extend(judge.data.clone());
        let provided = load_tests(judge.wanted(), judge.problem, suite, files, with_hidden)?;
        Ok(Self { provided, data })
    }

    pub fn wanted<'a>(&'a self, judge: &'a Judge<'_>) -> Wanted<'a> {
        Wanted { provided: &self.provided, main: None, ..judge.wanted() }
    }

    /// A test that ends its process fails, and the step is run again without it for the others.
    pub fn run(
        &self,
        step: &UnitStep,
        runnable: &Runnable<'_>,
        session: &mut Session,
        fresh: bool,
    ) -> Result<Vec<CaseRecord>, Fault> {
        let (mut selectors, mut records) = (step.selectors.clone(), BTreeMap::new());
        while records.len() < step.cases.len() {
            let exchange = Exchange { data: &self.data, ..Exchange::default() };
            let invocation = Invocation { args: &selectors, exchange, limits: step.limits, fresh };
            let execution = runnable.run_units(session, invocation)?;
            let mut reports = UnitReport::all_in(&execution);
            let last = reports.last().filter(|it| it.outcome == UnitOutcome::Unfinished);
            match last.and_then(|last| selectors.iter().position(|it| *it == last.selector)) {
                Some(fatal) => drop(selectors.remove(fatal)),
                // It ended before any test began, or without a word about some.
                None => reports.extend(step.selectors.iter().map(|selector| UnitReport {
                    selector: selector.clone(),
                    ..UnitReport::default()
                })),
            }
            for (name, selector) in step.cases.iter().zip(&step.selectors) {
                let report = reports.iter().find(|report| report.selector == *selector);
                if let Some(report) = report.filter(|_| !records.contains_key(name)) {
                    records.insert(name, record(name, report, &execution, step.limits, runnable)?);
                }
            }
        }
        Ok(records.into_values().collect())
    }
}

fn record(
    name: &str,
    report: &UnitReport,
    execution: &Execution,
    limits: Limits,
    runnable: &Runnable<'_>,
) -> Result<CaseRecord, Fault> {
    let ending = describe_ending(execution.ending, limits);
    let verdict = match report.outcome {
        UnitOutcome::Passed => Verdict::Passed,
        UnitOutcome::Failed | UnitOutcome::Skipped => Verdict::WrongOutput,
        UnitOutcome::Threw | UnitOutcome::Unbuilt | UnitOutcome::Refused => Verdict::Crashed,
        UnitOutcome::Unfinished => ending.map_or(Verdict::Crashed, |(verdict, _)| verdict),
    };
    let failure = failure_of(report, execution.ending, limits, &runnable.program);
    if failure.is_some() && report.outcome != UnitOutcome::Unbuilt {
        runnable.refuse_if_short(limits, execution.ending, verdict)?;
    }
    let usage = Usage { cpu_ms: report.cpu_ms, ..execution.usage };
    Ok(CaseRecord {
        name: name.to_owned(),
        verdict,
        cpu_ms: usage.cpu_ms,
        peak_memory_kib: usage.peak_memory_kib,
        timed: false,
        near_limit: verdict == Verdict::Passed && limits.is_near(&usage),
        failure: failure.map(Box::new),
        note: None,
    })
}
