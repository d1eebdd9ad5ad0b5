//! Shares a class among the cores.
//!
//! A thread takes one student at a time, so that one process can serve all of that student's tests.
//! When no student is left it joins those still in progress, down to single tests, so that one
//! slow submission, or a lone `check`, uses every core too.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock, Weak};
use std::thread;

use super::judge::Judge;
use super::{Builds, Engine, Suite, TestSessions, style};
use crate::intake::{Located, Sought, Wanted};
use crate::lang;
use crate::prelude::*;
use crate::threads::lock;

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
    pub load: &'a (dyn Fn(usize) -> Result<Submission, Fault> + Sync),
}

/// A record for each student, in their order.
pub fn grade(
    engine: &Engine,
    batch: &Batch<'_, '_>,
    on_event: &(dyn Fn(Event) + Sync),
) -> Vec<StudentRecord> {
    let count = batch.students.len();
    let started: Vec<Mutex<Option<Weak<Work<'_, '_>>>>> =
        (0..count).map(|_| Mutex::new(None)).collect();
    let records: Vec<OnceLock<StudentRecord>> = (0..count).map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);

    let join = |index: usize| {
        let mut slot = lock(&started[index]);
        match &*slot {
            Some(work) => work.upgrade(),
            None => Some(Arc::new(Work::load(batch, on_event, index)))
                .inspect(|work| *slot = Some(Arc::downgrade(work))),
        }
    };
    let serve = || {
        let mut sessions = TestSessions::default();
        let own = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|index| *index < count);
        for index in own.chain((0..count).rev()) {
            let Some(work) = join(index) else { continue };
            work.run(&mut sessions);
            // No process outlives one student's tests.
            sessions.end_student();
            work.check_style(engine);
            // The last thread to leave a student writes the record.
            if let Some(work) = Arc::into_inner(work) {
                let _ = records[index].set(work.into_record());
                on_event(Event::StudentDone);
            }
        }
    };
    let tests = count * batch.suites.iter().map(|suite| suite.problem.steps.len()).sum::<usize>();
    thread::scope(|scope| (0..engine.jobs.min(tests)).for_each(|_| drop(scope.spawn(serve))));
    records
        .into_iter()
        .map(|record| record.into_inner().expect("every student is taken by some thread"))
        .collect()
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
struct Work<'s, 'a> {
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
    visible: StepQueue,
    hidden: StepQueue,
    /// By step.
    cases: Vec<OnceLock<Vec<CaseRecord>>>,
    style_claimed: AtomicBool,
    style: OnceLock<Vec<StyleReport>>,
}

/// Steps that threads take in turn.
struct StepQueue {
    steps: Vec<usize>,
    next: AtomicUsize,
}

impl StepQueue {
    fn new(steps: impl Iterator<Item = usize>) -> Self {
        Self { steps: steps.collect(), next: AtomicUsize::new(0) }
    }

    fn take(&self) -> Option<usize> {
        self.steps.get(self.next.fetch_add(1, Relaxed)).copied()
    }
}

impl<'s, 'a> Work<'s, 'a> {
    fn load(batch: &'a Batch<'s, 'a>, on_event: &'a (dyn Fn(Event) + Sync), index: usize) -> Self {
        let loaded = (batch.load)(index);
        let unreadable = loaded.as_ref().err().cloned();
        let submission =
            loaded.unwrap_or_else(|_| Submission::empty(batch.students[index].clone()));
        let jobs = batch.suites.iter().map(|suite| Job {
            suite,
            claimed: AtomicBool::new(false),
            builds: OnceLock::new(),
            visible: StepQueue::new(suite.steps_that_are(false)),
            hidden: StepQueue::new(suite.steps_that_are(true)),
            cases: suite.problem.steps.iter().map(|_| OnceLock::new()).collect(),
            style_claimed: AtomicBool::new(false),
            style: OnceLock::new(),
        });
        Self { batch, on_event, submission, unreadable, jobs: jobs.collect() }
    }

    /// Returns when every test has been taken by some thread. The visible tests of all problems
    /// come first, so that the same process may go on to the hidden ones.
    fn run(&self, sessions: &mut TestSessions) {
        let unclaimed = self.jobs.iter().filter(|job| !job.claimed.swap(true, Relaxed));
        let visible = unclaimed.chain(&self.jobs).map(|job| (job, &job.visible));
        for (job, queue) in visible.chain(self.jobs.iter().map(|job| (job, &job.hidden))) {
            let builds = job.builds.get_or_init(|| self.build(job.suite));
            if !self.runs(builds) {
                continue;
            }
            while let Some(index) = queue.take() {
                let cases = job.cases[index].get_or_init(|| {
                    job.suite.run(index, builds.get(job.suite.kind_of(index)), sessions, false)
                });
                (self.on_event)(Event::Tests(cases.len()));
            }
        }
    }

    /// Call it after [`Work::run`], which leaves every job built.
    fn check_style(&self, engine: &Engine) {
        for job in self.jobs.iter().filter(|job| !job.style_claimed.swap(true, Relaxed)) {
            let builds = job.builds.get().map(Builds::compiled).unwrap_or_default();
            let (problem, files) = (job.suite.problem, &self.submission.files);
            job.style.get_or_init(|| style::reports(engine, problem, &builds, files));
        }
    }

    fn runs(&self, builds: &Builds<'_>) -> bool {
        builds.stopped.is_none() || (builds.has_only_warnings && self.batch.tries_despite_warnings)
    }

    fn build(&self, suite: &Suite<'s>) -> Builds<'s> {
        let builds = match self.unreadable.clone() {
            Some(Fault(why)) => Builds::stopped((Status::GraderFault, why.into())),
            None => Builds::of(suite, &self.submission, &self.batch.mains),
        };
        if !self.runs(&builds) {
            (self.on_event)(Event::Tests(suite.problem.cases.len()));
        }
        builds
    }

    fn into_record(self) -> StudentRecord {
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
        let cases = self.cases.into_iter().filter_map(OnceLock::into_inner).flatten();
        let mut cases = cases.sorted_by(|a, b| a.name.cmp(&b.name)).collect_vec();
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
        let credit = case.credit().map(|it| Failure { credit: Some(it), ..Failure::default() });
        (case.failure, case.note) = (credit.map(Box::new), None);
    }
    if cases.iter().any(|case| case.verdict == Verdict::GraderFault) { Vec::new() } else { cases }
}
