//! A problem's tests, read once and shared by every student.

use super::output_test::LoadedOutputTest;
use super::{Engine, Judge, Runnable, TestSessions, each_expected};
use crate::config::require_cases;
use crate::prelude::*;

pub struct Suite<'a> {
    pub problem: &'a Problem,
    pub judge: Judge<'a>,
    /// In the order of the problem's.
    steps: Vec<LoadedStep<'a>>,
    pub digest: Digest,
}

enum LoadedStep<'a> {
    Output(LoadedOutputTest<'a>),
}

impl<'a> Suite<'a> {
    /// Refuses a suite that could not give everyone a fair mark.
    pub fn load(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let judge = Judge::new(engine, problem)?;
        require_cases(problem)?;
        let load = |step: &'a Step| match step {
            Step::Output(test) => LoadedOutputTest::load(&judge, test).map(LoadedStep::Output),
        };
        let steps: Vec<_> = problem.steps.iter().map(load).collect::<Result<_>>()?;
        let wants_a_number = |LoadedStep::Output(it): &LoadedStep<'_>| {
            each_expected(problem, it.test, &it.expected)
                .any(|output| output.is_text() && output.wants_a_number(&it.given))
        };
        if problem.comparison.mode == CompareMode::Numbers && !steps.iter().any(wants_a_number) {
            let (but, or) = match problem.io.echo_input {
                true => (" but those that are typed", ", or remove `echo_input`"),
                false => ("", ""),
            };
            let cause = format!(
                "no expected output has a number{but}, so with `compare = \"numbers\"` any words \
                 would pass; choose another `compare`{or}"
            );
            return Err(Error::in_file(&problem.suite, cause));
        }

        let settings = Digest::builder("suite")
            .value(&problem.main)
            .field(judge.libraries.digest)
            .field(judge.digest());
        let digest =
            steps.iter().fold(settings, |hash, LoadedStep::Output(it)| it.add_to(hash)).finish();
        Ok(Self { problem, judge, steps, digest })
    }

    pub fn load_all(engine: &'a Engine, problems: &'a [Problem]) -> Result<Vec<Self>> {
        problems.iter().map(|problem| Self::load(engine, problem)).collect()
    }

    pub fn run_record(
        suites: &[Self],
        assignment: &Assignment,
        origins: Vec<Origin>,
        students: Vec<StudentRecord>,
    ) -> RunRecord {
        let suites = suites.iter().map(|it| (it.problem.id.clone(), it.record())).collect();
        let assignment = assignment.name.clone();
        RunRecord { format: RECORD_FORMAT, assignment, origins, suites, students }
    }

    fn record(&self) -> SuiteRecord {
        let inputs = self.output_tests().map(LoadedOutputTest::excerpt);
        SuiteRecord {
            digest: self.digest,
            inputs: inputs.collect(),
            files: self.judge.data.keys().map(|name| visible(name.as_str())).collect(),
            given: self.output_tests().filter_map(LoadedOutputTest::given).collect(),
        }
    }

    pub fn output_tests(&self) -> impl Iterator<Item = &LoadedOutputTest<'a>> {
        self.steps.iter().map(|LoadedStep::Output(test)| test)
    }

    /// The numbers of the hidden steps, or of the visible ones.
    pub(super) fn steps_that_are(&self, hidden: bool) -> impl Iterator<Item = usize> {
        self.steps.iter().positions(move |LoadedStep::Output(test)| test.hidden == hidden)
    }

    /// Runs one step, and gives a record for each case that it decides and for no other.
    pub fn run(
        &self,
        step: usize,
        runnable: &Runnable<'_>,
        sessions: &mut TestSessions,
        fresh: bool,
    ) -> Vec<CaseRecord> {
        let records = match &self.steps[step] {
            LoadedStep::Output(test) => {
                test.run(&self.judge, runnable, sessions, fresh).map(|it| vec![it])
            }
        };
        one_for_each(self.problem.steps[step].cases(), records)
    }
}

/// A case that its step left undecided is our fault: it neither passes nor leaves the count.
fn one_for_each(cases: &[String], records: Result<Vec<CaseRecord>, Fault>) -> Vec<CaseRecord> {
    let why = records.as_ref().err().map_or("the test gave no result", |fault| &fault.0).to_owned();
    let mut by_name: HashMap<String, CaseRecord> =
        records.into_iter().flatten().map(|record| (record.name.clone(), record)).collect();
    let undecided = |name: &String| {
        let failure = Failure { message: why.clone(), ..Failure::default() };
        CaseRecord::failed(name, Verdict::GraderFault, failure)
    };
    cases.iter().map(|name| by_name.remove(name).unwrap_or_else(|| undecided(name))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_can_neither_add_nor_drop_a_case() {
        let ran = ["c", "extra", "a"]
            .map(|name| CaseRecord::failed(name, Verdict::Crashed, Failure::default()));
        let records = one_for_each(&["a", "b", "c"].map(String::from), Ok(ran.into()));
        let verdicts: Vec<_> = records.iter().map(|it| (&*it.name, it.verdict)).collect();
        assert_eq!(
            verdicts,
            [("a", Verdict::Crashed), ("b", Verdict::GraderFault), ("c", Verdict::Crashed)]
        );
    }
}
