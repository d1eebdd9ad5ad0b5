//! A problem's tests, read once and shared by every student.

use std::sync::OnceLock;

use super::fair_time::undecided_yet;
use super::output_test::LoadedOutputTest;
use super::quick::{LIGHT_INPUT_BYTES, QuickOutlook};
use super::unit_test::TestSources;
use super::{Engine, Judge, Runnable, TestSessions, each_expected};
use crate::config::require_cases;
use crate::intake::Wanted;
use crate::lang::{self, Libraries};
use crate::prelude::*;

pub struct Suite<'a> {
    pub problem: &'a Problem,
    pub judge: Judge<'a>,
    /// In the order of the problem's.
    steps: Vec<LoadedStep<'a>>,
    /// For each kind of build that some unit test needs.
    test_sources: BTreeMap<BuildKind, TestSources>,
    /// With the framework, which is looked for when the first build needs it.
    test_libraries: OnceLock<Result<Libraries, Fault>>,
    /// By name, once some student's test has not run. `None` if there is no reference to ask.
    pub(super) reference_failures: OnceLock<Option<BTreeMap<String, Failure>>>,
    quick_outlook: Arc<QuickOutlook>,
    pub digest: Digest,
}

/// What a submission is built as. Each step runs one of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BuildKind {
    Program,
    VisibleTests,
    HiddenTests,
}

enum LoadedStep<'a> {
    Output(Box<LoadedOutputTest<'a>>),
    Unit(&'a UnitStep, BuildKind),
}

impl<'a> LoadedStep<'a> {
    fn output_test(&self) -> Option<&LoadedOutputTest<'a>> {
        match self {
            Self::Output(test) => Some(test),
            Self::Unit(..) => None,
        }
    }

    fn kind(&self) -> BuildKind {
        match self {
            Self::Output(_) => BuildKind::Program,
            Self::Unit(_, kind) => *kind,
        }
    }

    fn is_hidden(&self) -> bool {
        self.output_test().map_or(self.kind() == BuildKind::HiddenTests, |test| test.hidden)
    }

    fn add_to(&self, hash: DigestBuilder) -> DigestBuilder {
        match self {
            Self::Output(test) => test.add_to(hash),
            Self::Unit(step, _) => hash.value(&(&step.cases, &step.selectors, step.limits)),
        }
    }
}

impl<'a> Suite<'a> {
    /// Refuses a suite that could not give everyone a fair mark.
    pub fn load(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let judge = Judge::new(engine, problem)?;
        require_cases(problem)?;
        let load = |step: &'a Step| match step {
            Step::Output(test) => {
                LoadedOutputTest::load(&judge, test).map(|it| LoadedStep::Output(Box::new(it)))
            }
            Step::Unit(step) if step.cases.iter().any(|name| problem.hides(name)) => {
                Ok(LoadedStep::Unit(step, BuildKind::HiddenTests))
            }
            Step::Unit(step) => Ok(LoadedStep::Unit(step, BuildKind::VisibleTests)),
        };
        let steps: Vec<_> = problem.steps.iter().map(load).collect::<Result<_>>()?;
        let wants_a_number = |it: &LoadedOutputTest<'_>| {
            each_expected(problem, it.test, &it.expected)
                .any(|output| output.is_text() && output.wants_a_number(&it.given))
        };
        let mut outputs = steps.iter().filter_map(LoadedStep::output_test).peekable();
        let has_outputs = outputs.peek().is_some();
        if problem.comparison.mode == CompareMode::Numbers
            && has_outputs
            && !outputs.any(wants_a_number)
        {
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
        let mut hash = steps.iter().fold(settings, |hash, step| step.add_to(hash));
        let mut test_sources = BTreeMap::new();
        if let Some(units) = &problem.unit_tests {
            hash = with_data(hash.field(digest_files(&units.files)), &judge.data);
            let kinds = steps.iter().map(LoadedStep::kind).unique();
            for kind in kinds.filter(|kind| *kind != BuildKind::Program) {
                let with_hidden = kind == BuildKind::HiddenTests;
                test_sources.insert(kind, TestSources::load(&judge, units, with_hidden)?);
            }
        }
        if let Some(most) = problem.stop_after_timeouts {
            hash = hash.value(&("stop after", most));
        }
        let (test_libraries, reference_failures, quick_outlook) = Default::default();
        let digest = hash.finish();
        Ok(Self {
            problem,
            judge,
            steps,
            test_sources,
            test_libraries,
            reference_failures,
            quick_outlook,
            digest,
        })
    }

    pub fn load_all(engine: &'a Engine, problems: &'a [Problem]) -> Result<Vec<Self>> {
        problems.iter().map(|problem| Self::load(engine, problem)).collect()
    }

    /// For grading a class, whose times on the problem's `timed` cases are compared.
    pub fn timed(mut self) -> Self {
        for step in &mut self.steps {
            if let LoadedStep::Output(it) = step {
                it.is_timed = self.problem.timed.contains(&it.test.name);
            }
        }
        self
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
            earlier: Vec::new(),
            reference_times: None,
        }
    }

    pub fn output_tests(&self) -> impl Iterator<Item = &LoadedOutputTest<'a>> {
        self.steps.iter().filter_map(LoadedStep::output_test)
    }

    /// The numbers of the hidden steps, or of the visible ones.
    pub(super) fn steps_that_are(&self, hidden: bool) -> impl Iterator<Item = usize> {
        self.steps.iter().positions(move |step| step.is_hidden() == hidden)
    }

    /// How much a step is given to read, which is the best guess at how long it takes.
    pub(super) fn size_of(&self, step: usize) -> usize {
        self.steps[step].output_test().map_or(0, |test| {
            test.given.input.len()
                + test.given.data.values().map(|it| it.bytes.len()).sum::<usize>()
        })
    }

    /// `None` if some test is sure to need the usual build.
    pub(super) fn quick_outlook(&self) -> Option<&Arc<QuickOutlook>> {
        let is_light =
            |it: &LoadedOutputTest<'_>| !it.is_timed && it.given.input.len() <= LIGHT_INPUT_BYTES;
        self.output_tests().all(is_light).then_some(&self.quick_outlook)
    }

    /// The builds that its steps need, with what students may see first.
    pub fn kinds(&self) -> impl Iterator<Item = BuildKind> {
        self.steps.iter().map(LoadedStep::kind).unique().sorted()
    }

    pub fn kind_of(&self, step: usize) -> BuildKind {
        self.steps[step].kind()
    }

    /// What to look for in a submission that is for this problem alone.
    pub(super) fn wanted(&self, kind: BuildKind) -> Wanted<'_> {
        self.test_sources.get(&kind).map_or(self.judge.wanted(), |it| it.wanted(&self.judge))
    }

    pub(super) fn libraries(&self, kind: BuildKind) -> Result<&Libraries, Fault> {
        let Some(units) = self.problem.unit_tests.as_ref().filter(|_| kind != BuildKind::Program)
        else {
            return Ok(&self.judge.libraries);
        };
        let find = || lang::unit_testing(units).libraries(units, &self.judge.libraries);
        self.test_libraries.get_or_init(find).as_ref().map_err(Fault::clone)
    }

    /// Runs one step on the build of its kind, or fails it for want of that. Gives a record for each
    /// case that it decides and for no other.
    pub fn run(
        &self,
        step: usize,
        build: Result<&Runnable<'_>, &Failure>,
        sessions: &mut TestSessions,
        fresh: bool,
    ) -> Vec<CaseRecord> {
        one_for_each(self.problem.steps[step].cases(), self.records(step, build, sessions, fresh))
    }

    /// The same, or `None` if its timeout waits for what the program's other tests show.
    pub(super) fn run_or_wait(
        &self,
        step: usize,
        build: Result<&Runnable<'_>, &Failure>,
        sessions: &mut TestSessions,
    ) -> Option<Vec<CaseRecord>> {
        let records = self.records(step, build, sessions, false);
        let waits = records.as_ref().is_err_and(|fault| *fault == undecided_yet());
        (!waits).then(|| one_for_each(self.problem.steps[step].cases(), records))
    }

    fn records(
        &self,
        step: usize,
        build: Result<&Runnable<'_>, &Failure>,
        sessions: &mut TestSessions,
        fresh: bool,
    ) -> Result<Vec<CaseRecord>, Fault> {
        let cases = self.problem.steps[step].cases();
        match (&self.steps[step], build) {
            (_, Err(why)) => Ok(cases
                .iter()
                .map(|it| CaseRecord::failed(it, Verdict::Crashed, why.clone()))
                .collect()),
            (LoadedStep::Output(test), Ok(runnable)) => {
                test.run(&self.judge, runnable, sessions, fresh).map(|it| vec![it])
            }
            (loaded @ LoadedStep::Unit(step, kind), Ok(runnable)) => {
                let (session, _) = sessions.for_test(loaded.is_hidden());
                self.test_sources[kind].run(step, runnable, session, fresh)
            }
        }
    }
}

/// A case that its step left undecided is our fault: it neither passes nor leaves the count.
pub(super) fn one_for_each(
    cases: &[String],
    records: Result<Vec<CaseRecord>, Fault>,
) -> Vec<CaseRecord> {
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
