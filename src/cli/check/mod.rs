//! `grader check`.

mod watch;

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::context::{Context, Globals};
use super::running::{RunArgs, finish, withheld_or};
use super::{Outcome, output};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::exec::interrupt;
use crate::model::{
    Assignment, Marks, ProblemRecord, RECORD_FORMAT, RunRecord, StudentRecord, Submission,
    digest_files,
};
use crate::report::terminal::{Progress, check_report};
use crate::report::{gradebook, junit};
use crate::runner::{Batch, Engine, Suite};
use crate::store::atomic;
use crate::text::suggestion;
use crate::{intake, runner};

/// Check one submission and show why tests fail
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  grader check                          the work in this folder
  grader check work.zip                 the file that you will hand in
  grader check --watch                  again whenever you save
  grader check --problem p1 --case 'sample*'")]
pub struct Args {
    /// A folder, an archive or one source file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Check only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Run only the tests with this name; * and ? match anything
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML, for a CI service
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Check again whenever the work, a test or the settings are saved
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    if args.watch {
        watch::forever(globals, &args.path, |context| run_once(args, context));
    }
    run_once(args, &Context::load(globals)?)
}

fn run_once(args: &Args, context: &Context) -> Result<Outcome> {
    let whole = match &args.problem {
        Some(id) => context.problem(id)?.0,
        None => context.assignment(),
    };
    let assignment = narrow(whole, args)?;
    let checking = Checking::new(context, &args.running, &args.path, whole)?;
    let suites = Suite::load_all(&checking.engine, &assignment.problems)?;
    let record = checking.record(&suites, checking.grade(&suites));
    drop(suites);
    let mut class = Class::from_tests(&assignment, record);
    class.stats = Some(finish(checking.engine));
    if args.json {
        output::document(|stdout| gradebook::write_json(&class, stdout))?;
    } else {
        output::say(check_report(&class));
    }
    if let Some(path) = &args.junit {
        atomic::write(path, junit::document(&class)?)?;
    }
    let students = &class.record.students;
    let all_pass =
        students.iter().flat_map(|student| &student.problems).all(ProblemRecord::is_solved);
    Ok(withheld_or(students, if all_pass { Outcome::Done } else { Outcome::FoundFailure }))
}

/// One submission, ready to be graded on any of an assignment's problems.
pub struct Checking<'a> {
    pub engine: Engine,
    assignment: &'a Assignment,
    submission: Submission,
}

impl<'a> Checking<'a> {
    pub fn new(
        context: &Context,
        running: &RunArgs,
        path: &Path,
        assignment: &'a Assignment,
    ) -> Result<Self> {
        let ours = context.course_paths_within(path);
        let submission =
            intake::load_one(path, &ours.iter().map(PathBuf::as_path).collect::<Vec<&Path>>())?;
        Ok(Self { engine: running.engine_for_own_code(context), assignment, submission })
    }

    pub fn grade(&self, suites: &[Suite<'_>]) -> StudentRecord {
        let progress = Progress::new(1, suites);
        let batch = Batch {
            suites,
            mains: self.assignment.mains(),
            students: std::slice::from_ref(&self.submission.identity),
            origin: "",
            load: &|_| Ok(self.submission.clone()),
            on_event: &|event| progress.show(event),
        };
        let student = runner::grade(&self.engine, &batch).remove(0);
        interrupt::checkpoint();
        student
    }

    /// The student's record before anything has run.
    pub fn ungraded(&self, problems: Vec<ProblemRecord>) -> StudentRecord {
        StudentRecord {
            identity: self.submission.identity.clone(),
            origin: String::new(),
            digest: digest_files(&self.submission.files),
            notes: Vec::new(),
            problems,
        }
    }

    pub fn record(&self, suites: &[Suite<'_>], student: StudentRecord) -> RunRecord {
        RunRecord {
            format: RECORD_FORMAT,
            assignment: self.assignment.name.clone(),
            origins: Vec::new(),
            suites: Suite::records(suites),
            students: vec![student],
        }
    }
}

/// The assignment with only the problem and cases asked for.
fn narrow(whole: &Assignment, args: &Args) -> Result<Assignment> {
    let mut assignment = whole.clone();
    if args.problem.is_some() || args.case.is_some() {
        assignment.levels.clear();
    }
    assignment.problems.retain(|problem| args.problem.as_ref().is_none_or(|id| problem.id == *id));
    let Some(pattern) = &args.case else { return Ok(assignment) };
    let wanted = WildMatch::new(pattern.strip_suffix(".in").unwrap_or(pattern));
    let names = || {
        assignment.problems.iter().flat_map(|problem| &problem.cases).map(|case| case.name.as_str())
    };
    if !names().any(|name| wanted.matches(name)) {
        return Err(Error::input(format!(
            "no test is named `{pattern}`{}",
            suggestion(pattern, names())
        )));
    }
    assignment
        .problems
        .retain(|problem| problem.cases.iter().any(|case| wanted.matches(&case.name)));
    for problem in &mut assignment.problems {
        // The chosen tests keep the marks that they are worth in the whole suite.
        let all: Marks = problem.cases.iter().map(|case| case.weight.clone()).sum();
        problem.cases.retain(|case| wanted.matches(&case.name));
        let chosen: Marks = problem.cases.iter().map(|case| case.weight.clone()).sum();
        problem.marks = &problem.marks * &(chosen / all);
    }
    Ok(assignment)
}
