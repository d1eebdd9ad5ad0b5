//! One student's work in progress, which any number of threads may share.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::judge::Judge;
use super::step_queue::{StepChoice, StepQueue};
use super::{Builds, Engine, Suite, TestSessions, style};
use crate::intake::{Located, Sought, Wanted};
use crate::lang;
use crate::prelude::*;

/// Progress, from any thread.
pub enum Event {
    /// This many more tests are settled.
    Tests(usize),
    StudentDone,
}

/// What to grade. `load` gives the submission of `students[index]`.
pub struct Batch<'s, 'a> {
    pub suites: &'a [Suite<'s>],
    /// What every problem in the assignment looks for, graded now or not.
    pub mains: Vec<Sought>,
    pub students: &'a [Identity],
    pub origin: &'a str,
    /// Also run the programs that fail only on warnings, to see what they would have scored.
    pub tries_despite_warnings: bool,
    /// For a problem that has no `stop_after_timeouts` of its own.
    pub stop_after_timeouts: Option<usize>,
    pub load: &'a (dyn Fn(usize) -> Result<Submission, Fault> + Sync),
}

/// Finds a submission's program for `problem`. `mains` is as in [`Batch`].
pub fn locate(
    submission: &Submission,
    judge: &Judge,
    mains: &[Sought],
) -> (Located, Vec<OutsideCause>) {
    let compiles = &|program| judge.compile(program).is_ok_and(|built| built.is_ok());
    Sought::locate(mains, submission, Wanted { compiles, ..judge.wanted() })
}

/// One student in progress.
pub struct Work<'s, 'a> {
    batch: &'a Batch<'s, 'a>,
    on_event: &'a (dyn Fn(Event) + Sync),
    submission: Submission,
    unreadable: Option<Fault>,
    jobs: Vec<Job<'s, 'a>>,
}

/// One problem of one student.
struct Job<'s, 'a> {
    suite: &'a Suite<'s>,
    claimed: AtomicBool,
    builds: OnceLock<Builds<'s>>,
    steps: StepQueue,
    style_claimed: AtomicBool,
    style: OnceLock<Vec<StyleReport>>,
}

impl<'s, 'a> Work<'s, 'a> {
    pub fn load(
        batch: &'a Batch<'s, 'a>,
        on_event: &'a (dyn Fn(Event) + Sync),
        index: usize,
    ) -> Self {
        let loaded = (batch.load)(index);
        let unreadable = loaded.as_ref().err().cloned();
        let submission =
            loaded.unwrap_or_else(|_| Submission::empty(batch.students[index].clone()));
        let jobs = batch.suites.iter().map(|suite| Job {
            suite,
            claimed: AtomicBool::new(false),
            builds: OnceLock::new(),
            steps: StepQueue::new(
                suite,
                suite.problem.stop_after_timeouts.or(batch.stop_after_timeouts),
            ),
            style_claimed: AtomicBool::new(false),
            style: OnceLock::new(),
        });
        Self { batch, on_event, submission, unreadable, jobs: jobs.collect() }
    }

    /// Returns when every test has been taken by some thread, with `true`, or when a program has
    /// used up its time and `can_wait` says so. The visible tests of all problems come first, so
    /// that the same process may go on to the hidden ones.
    pub fn run(
        &self,
        sessions: &mut TestSessions,
        joins: bool,
        can_wait: impl Fn() -> bool,
    ) -> bool {
        let unclaimed = self.jobs.iter().filter(|job| !job.claimed.swap(true, Relaxed));
        let visible = unclaimed.chain(&self.jobs).map(|job| (job, false));
        for (job, with_hidden) in visible.chain(self.jobs.iter().map(|job| (job, true))) {
            let builds = job.builds.get_or_init(|| self.build(job));
            let next = || match builds.times().any(|it| it.seems_stuck()) {
                // If any test shows that it is only slow, that one will.
                true => StepChoice::Smallest,
                false if joins => StepChoice::Largest,
                false => StepChoice::InOrder,
            };
            let stop_waiting = || builds.times().for_each(|it| it.allow_waiting(false));
            while self.runs(builds)
                && let Some(step) = job.steps.take(with_hidden, next())
            {
                let cases =
                    job.suite.run_or_wait(step, builds.get(job.suite.kind_of(step)), sessions);
                (self.on_event)(Event::Tests(cases.as_ref().map_or(0, Vec::len)));
                job.steps.finish(step, cases, stop_waiting);
                if builds.times().any(|it| it.has_overrun()) && can_wait() {
                    return false;
                }
            }
        }
        true
    }

    /// Call it after a whole [`Work::run`], which leaves every job built.
    pub fn check_style(&self, engine: &Engine) {
        for job in self.jobs.iter().filter(|job| !job.style_claimed.swap(true, Relaxed)) {
            let builds = job.builds.get().map(Builds::compiled).unwrap_or_default();
            let (problem, files) = (job.suite.problem, &self.submission.files);
            job.style.get_or_init(|| style::reports(engine, problem, &builds, files));
        }
    }

    fn runs(&self, builds: &Builds<'_>) -> bool {
        builds.stopped.is_none() || (builds.has_only_warnings && self.batch.tries_despite_warnings)
    }

    fn build(&self, job: &Job<'s, 'a>) -> Builds<'s> {
        let suite = job.suite;
        let builds = match self.unreadable.clone() {
            Some(Fault(why)) => Builds::stopped((Status::GraderFault, why.into())),
            None => Builds::of(suite, &self.submission, &self.batch.mains),
        };
        builds.times().for_each(|it| it.allow_waiting(job.steps.tries_all()));
        if !self.runs(&builds) {
            (self.on_event)(Event::Tests(suite.problem.cases.len()));
        }
        builds
    }

    pub fn into_record(self) -> StudentRecord {
        let (blank, mut notes) =
            (StudentRecord::of(&self.submission, self.batch.origin), self.submission.notes);
        let files = &self.submission.files;
        let problems =
            self.jobs.into_iter().map(|job| job.into_record(files, &mut notes)).collect();
        let notes = notes.iter().unique().map(printable).collect();
        StudentRecord { notes, problems, ..blank }
    }
}

impl Job<'_, '_> {
    fn into_record(self, files: &FileSet, notes: &mut Vec<String>) -> ProblemRecord {
        let mut builds = self.builds.into_inner().unwrap_or_default();
        let program = builds.record();
        let rules = &self.suite.problem.rules.list;
        let rules = builds.check_rules(rules).unwrap_or_else(|Fault(why)| {
            builds.stopped = Some((Status::GraderFault, why.into()));
            Vec::new()
        });
        let Builds { notes: own_notes, doubt, outside, stopped, has_only_warnings, .. } = builds;
        notes.extend(own_notes);
        let mut cases = self.steps.into_records(self.suite);
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        let if_warnings_forgiven = match has_only_warnings {
            true => only_verdicts(std::mem::take(&mut cases)),
            false => Vec::new(),
        };
        let fault = cases
            .iter()
            .find(|case| case.verdict == Verdict::GraderFault)
            .and_then(|case| case.failure.as_ref());
        let mut stopped = stopped
            .or_else(|| fault.map(|failure| (Status::GraderFault, failure.message.clone().into())));
        let has_failed = match &stopped {
            Some((status, _)) => *status == Status::CompileError,
            None => cases.iter().any(|case| case.verdict != Verdict::Passed),
        };
        let doubt = doubt.filter(|_| has_failed).map(|doubt| *doubt);
        if let Some(doubt) = doubt.or_else(|| self.suite.doubt_about(&mut cases)) {
            (stopped, cases) = (Some((Status::NeedsAttention, doubt)), Vec::new());
        }
        let style = self.style.into_inner().unwrap_or_default();
        let trouble = style::trouble_with_marks(self.suite.problem, &style);
        let stopped = stopped.or(trouble.map(|why| (Status::GraderFault, why.into())));
        let why = stopped.as_ref().map(|(_, why)| why);
        let status = stopped.as_ref().map_or(Status::Graded, |(status, _)| *status);
        let is_open = status.is_withheld() && program.is_none();
        let sources = files.iter().filter(|(path, _)| is_open && lang::is_source(path.as_str()));
        ProblemRecord {
            candidates: sources.map(|(_, source)| digest_code([source])).sorted().dedup().collect(),
            id: self.suite.problem.id.clone(),
            status,
            message: why.map(|why| printable(why.to_string().trim_end())),
            student_message: why
                .filter(|why| !why.for_staff.is_empty())
                .map(|why| printable(&why.for_all)),
            settle_options: why.map(|why| why.settle_options.clone()).unwrap_or_default(),
            suite: self.suite.digest,
            program,
            cases,
            hunt: None,
            outside,
            before_doubt: None,
            if_warnings_forgiven,
            rules,
            diagnosis: None,
            style,
        }
    }
}

/// What a mark is worked out from; nothing, if a fault of ours leaves it unknown.
fn only_verdicts(mut cases: Vec<CaseRecord>) -> Vec<CaseRecord> {
    for case in &mut cases {
        case.failure.iter_mut().for_each(|failure| failure.outside.clear());
        case.drop_details();
    }
    if cases.iter().any(|case| case.verdict == Verdict::GraderFault) { Vec::new() } else { cases }
}
