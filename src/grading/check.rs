//! Grades one submission for its own author. Nothing is saved.

use wildmatch::WildMatch;

use super::settled_work::settled_work;
use crate::exec::interrupt;
use crate::intake::Sought;
use crate::prelude::*;
use crate::runner::{self, Batch, Engine, Suite};
use crate::score::worth;
use crate::workspace::{Observer, RunOptions, Workspace};

/// A program that has run out of time this often will most likely go on doing so.
const A_FEW_TIMEOUTS: usize = 3;

/// Which tests a check runs.
#[derive(Clone, Copy)]
pub struct CheckScope<'a> {
    pub problem: Option<&'a str>,
    pub case: Option<&'a str>,
    /// A problem stops after [`A_FEW_TIMEOUTS`], unless the course has a rule of its own.
    pub stops_early: bool,
}

pub struct CheckedWork {
    /// With only the problem and cases asked for.
    pub assignment: Assignment,
    pub record: RunRecord,
    pub clutter: ClutterNotes,
    /// The engine's.
    pub stats: serde_json::Value,
}

pub fn check_submission(
    workspace: &Workspace,
    path: &Path,
    follows_decisions: bool,
    CheckScope { problem, case, stops_early }: CheckScope<'_>,
    options: RunOptions,
) -> Result<CheckedWork> {
    let whole = problem
        .map_or(Ok(workspace.whole_assignment()), |id| workspace.problem(id).map(|it| it.0))?;
    let assignment = narrow(whole, problem, case)?;
    // Decisions are about one assignment, and `problem` may be another's.
    let follows = follows_decisions && whole.name == workspace.assignment().name;
    let checking = match follows.then(|| settled_work(workspace, path)).transpose()?.flatten() {
        Some(submission) => Checking::of(workspace, options, submission, whole),
        None => Checking::new(workspace, options, path, whole)?,
    };
    let checking =
        Checking { stop_after_timeouts: stops_early.then_some(A_FEW_TIMEOUTS), ..checking };
    let suites = Suite::load_all(&checking.engine, &assignment.problems)?;
    let record = Suite::run_record(&suites, whole, Vec::new(), vec![checking.grade(&suites)]);
    drop(suites);
    let (clutter, stats) = (checking.submission.clutter, workspace.finish(checking.engine));
    Ok(CheckedWork { assignment, record, clutter, stats })
}

/// One submission, ready to be graded on any of an assignment's problems.
pub struct Checking<'a> {
    pub engine: Engine,
    assignment: &'a Assignment,
    submission: Submission,
    observer: &'static dyn Observer,
    stop_after_timeouts: Option<usize>,
}

impl<'a> Checking<'a> {
    pub fn new(
        workspace: &Workspace,
        options: RunOptions,
        path: &Path,
        assignment: &'a Assignment,
    ) -> Result<Self> {
        Ok(Self::of(workspace, options, workspace.submission(path)?, assignment))
    }

    fn of(
        workspace: &Workspace,
        options: RunOptions,
        submission: Submission,
        assignment: &'a Assignment,
    ) -> Self {
        let engine = workspace.engine_for_own_code(options);
        Self {
            engine,
            assignment,
            submission,
            observer: workspace.observer,
            stop_after_timeouts: None,
        }
    }

    pub fn grade(&self, suites: &[Suite<'_>]) -> StudentRecord {
        let batch = Batch {
            suites,
            mains: Sought::in_assignment(self.assignment),
            tries_despite_warnings: false,
            stop_after_timeouts: self.stop_after_timeouts,
            students: std::slice::from_ref(&self.submission.identity),
            origin: "",
            load: &|_| Ok(self.submission.clone()),
        };
        let student =
            runner::grade(&self.engine, &batch, &self.observer.grading(1, suites)).remove(0);
        interrupt::checkpoint();
        student
    }

    /// The student's record before anything has run.
    pub fn ungraded(&self, problems: Vec<ProblemRecord>) -> StudentRecord {
        StudentRecord { problems, ..StudentRecord::of(&self.submission, "") }
    }
}

fn narrow(whole: &Assignment, only: Option<&str>, case: Option<&str>) -> Result<Assignment> {
    let mut assignment = whole.clone();
    if only.is_some() || case.is_some() {
        assignment.levels.clear();
    }
    assignment.problems.retain(|problem| only.is_none_or(|id| problem.id == id));
    let Some(pattern) = case else { return Ok(assignment) };
    let wanted = WildMatch::new(pattern.strip_suffix(".in").unwrap_or(pattern));
    let names = || {
        assignment.problems.iter().flat_map(|problem| &problem.cases).map(|case| case.name.as_str())
    };
    if !assignment.problems.iter().flat_map(|it| &it.cases).any(|case| case.matches(&wanted)) {
        let cause = format!("no test is named `{pattern}`{}", suggestion(pattern, names()));
        return Err(Error::input(cause));
    }
    assignment.problems.retain(|problem| problem.cases.iter().any(|case| case.matches(&wanted)));
    for problem in &mut assignment.problems {
        // The chosen tests keep the marks that they are worth in the whole suite.
        let chosen = problem.cases.iter().filter(|case| case.matches(&wanted));
        let chosen: BTreeSet<_> = chosen.map(|case| &case.name).collect();
        problem.steps.retain(|step| step.cases().iter().any(|name| chosen.contains(name)));
        let kept: BTreeSet<&str> =
            problem.steps.iter().flat_map(Step::cases).map(String::as_str).collect();
        // What the code as a whole costs cannot be taken from a few tests' share.
        problem.rules.deduction = Marks::zero();
        problem.style.clear();
        problem.marks = worth(problem, kept.iter().copied());
        // Once it is no case, only the test itself can say that it is hidden.
        let hides: HashMap<_, _> = problem.cases.iter().map(|it| (&it.name, it.hidden)).collect();
        for test in problem.unit_tests.iter_mut().flat_map(|it| &mut Arc::make_mut(it).tests) {
            test.is_hidden = hides.get(&test.name).copied().unwrap_or(test.is_hidden);
        }
        problem.cases.retain(|case| kept.contains(&*case.name));
    }
    Ok(assignment)
}
