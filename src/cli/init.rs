//! `grader init`.

use super::Outcome;
use super::globals::Globals;
use super::output::{Terminal, say, tell, warn};
use super::running::RunArgs;
use crate::author::init::{
    InitRequest, NewProblem, NewSettings, SolutionCheck, add_to_course, start_course, write_example,
};
use crate::paths::{real, relative};
use crate::prelude::*;
use crate::report::terminal::{BOLD, DIM, indent, styled, wrap};
use crate::workspace::{CONFIG_NAME, Workspace};

/// Start a course from the folder that you have, or add to one
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The folder may hold inputs and outputs with or without a solution, a project
with unit tests, a Gradescope autograder, a Kattis package, or several of these.
`init` writes a grader.toml, checks the solution, and changes none of your
files. An empty folder gets a small course to edit.

Examples:
  grader init
  grader init --add lab2                     a new assignment, lab2
  grader init --add extra --assignment lab2  one more problem for it
  grader init --example course               the shipped course, with a class")]
pub struct Args {
    /// The course's folder; with --add, the folder in it that is new
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Add the folder to the course around it, as a new assignment or to the one named
    #[arg(long, conflicts_with = "example")]
    add: bool,
    /// Write the shipped example course instead
    #[arg(long)]
    example: bool,
    /// The solution's class or program, if the folder has several
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    main: Option<String>,
    /// The new problem's id [default: p1; with --add, the folder's name]
    #[arg(long, value_name = "ID", conflicts_with = "example")]
    problem: Option<String>,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let folder = &args.dir;
    if args.example {
        let files = write_example(folder)?;
        say(format!("Wrote the example course, {}.", count(files, "file")));
        let steps = [
            ("grader grade examples/class", "grade a class; then open its report.html"),
            ("grader check examples/class/crash", "see what a student sees"),
            ("grader audit", "see which test catches which bug"),
        ];
        next_steps(folder, &steps.map(|(command, why)| (command.to_owned(), why)));
        return Ok(Outcome::Done);
    }
    let request = InitRequest {
        folder,
        main: args.main.as_deref(),
        problem: args.problem.as_deref(),
        assignment: globals.assignment.as_deref(),
        options: args.running.options(),
        observer: &Terminal,
    };
    let written = match args.add {
        true => add_to_course(request, globals.config.as_deref())?,
        false => start_course(request)?,
    };
    show_found(&written);
    let (workspace, checks) = written.check(request)?;
    show_checks(&checks);
    let home = if args.add { &relative(&workspace.course.root, &real(".")) } else { folder };
    next_steps(home, &steps(&workspace, &checks));
    Ok(Outcome::Done)
}

fn show_found(NewSettings { problems, notes, warnings, .. }: &NewSettings) {
    if let [NewProblem { exercise, .. }] = &problems[..] {
        tell(format!("Found {}.", exercise.found));
        exercise.notes.iter().for_each(tell);
        exercise.warnings.iter().for_each(warn);
    } else {
        say(format!("Found {}:", count(problems.len(), "exercise")));
        for NewProblem { id, exercise, .. } in problems {
            say(wrap(&visible(format!("{id}: {}", exercise.found)), 2, 4));
            exercise.notes.iter().for_each(|note| say(wrap(&visible(note), 4, 4)));
            exercise.warnings.iter().for_each(|warning| warn(format!("in {id}, {warning}")));
        }
    }
    warnings.iter().for_each(warn);
    notes.iter().for_each(tell);
}

fn show_checks(checks: &[SolutionCheck]) {
    let solved = checks
        .iter()
        .filter_map(|it| it.result.as_ref().ok()?.as_ref())
        .filter(|it| it.is_solved());
    let solved = solved.collect_vec();
    let tests: usize = solved.iter().map(|record| record.cases.len()).sum();
    let passed = format!("{tests} of {}", count(tests, "test"));
    match (&solved[..], checks.len()) {
        ([], _) => {}
        (_, 1) => tell(format!("The solution passes {passed}.")),
        ([only], _) => tell(format!("The solution of {} passes {passed}.", only.id)),
        (all, _) => tell(format!("{} solutions pass {passed}.", all.len())),
    }
    for check in checks {
        let of = if checks.len() > 1 { format!(" of {}", check.id) } else { String::new() };
        let not_run = |why: &str| {
            tell(format!("The settings are in place, but the tests{of} could not be run:"));
            say(indent(&printable(why), 2));
        };
        match &check.result {
            Err(why) => not_run(&why.to_string()),
            Ok(Some(record)) if record.is_solved() => {}
            Ok(Some(record)) if record.status == Status::Graded => {
                show_failures(check, record, &of)
            }
            Ok(Some(record)) => {
                let in_case =
                    record.cases.iter().find_map(|case| Some(&case.failure.as_ref()?.message));
                let why = record.message.as_ref().or(in_case).map_or("", String::as_str);
                if record.status == Status::CompileError {
                    tell(format!(
                        "The solution{of} does not compile, so it passes no test; mend it:"
                    ));
                    say(indent(&excerpt(why.as_bytes(), 12, 200), 2));
                } else {
                    not_run(why);
                }
            }
            Ok(None) => {}
        }
    }
}

fn show_failures(check: &SolutionCheck, record: &ProblemRecord, of: &str) {
    let failed = record.cases.iter().filter(|case| case.verdict != Verdict::Passed);
    let regen = if check.regen_would_replace {
        " `grader regen` would replace your outputs with the solution's."
    } else {
        ""
    };
    tell(format!(
        "The solution{of} passes only {} of {}; it fails {}. Your tests are kept, and students will be marked by them, so mend the solution, the tests or {CONFIG_NAME} first.{regen}",
        record.passed(),
        count(record.cases.len(), "test"),
        listed(failed.map(|case| format!("{} ({})", case.name, case.verdict))),
    ));
}

/// Each works as printed, once a word in capitals is filled in.
fn steps(workspace: &Workspace, checks: &[SolutionCheck]) -> Vec<(String, &'static str)> {
    let is_solved =
        |it: &SolutionCheck| matches!(&it.result, Ok(Some(record)) if record.is_solved());
    let tried = checks.iter().filter(|it| it.is_recognised).min_by_key(|it| is_solved(it));
    let Some(SolutionCheck { id, assignment, .. }) = tried.or(checks.first()) else {
        return Vec::new();
    };
    let assignments = &workspace.course.assignments;
    let flag = |is_needed: bool, flag: &str, name: &str| match is_needed {
        true => format!(" {flag} {}", quoted(name)),
        false => String::new(),
    };
    let config = workspace.course.config.file_name().unwrap_or_default().to_string_lossy();
    let config = flag(config != CONFIG_NAME, "--config", &config);
    let of_assignment = flag(assignments.len() > 1, "--assignment", assignment) + &config;
    let is_one_of_several =
        assignments.iter().any(|it| it.name == *assignment && it.problems.len() > 1);
    let of_problem = flag(is_one_of_several, "--problem", id) + &of_assignment;
    let check = match tried.and_then(|it| Some((it.reference.as_deref()?, is_solved(it)))) {
        Some((path, is_solved)) => (
            format!(
                "grader check {}{of_problem}",
                quoted(if path.is_empty() { "." } else { path })
            ),
            if is_solved { "see what a student sees" } else { "see why the solution fails" },
        ),
        None => (format!("grader check WORK{of_assignment}"), "try a file or folder on the tests"),
    };
    vec![
        check,
        (format!("grader grade DOWNLOAD{of_assignment}"), "grade a class, as a zip or folder"),
    ]
}

fn next_steps(folder: &Path, steps: &[(String, &str)]) {
    say(styled(BOLD, "\nNext:"));
    if folder != Path::new(".") && !folder.as_os_str().is_empty() {
        say(format!("  cd {}", quoted(&folder.to_string_lossy())));
    }
    for (command, why) in steps {
        let why = format!("# {why}");
        match format!("  {command:35} {why}").chars().count() > 80 {
            true => say(format!("  {}\n  {command}", styled(DIM, why))),
            false => say(format!("  {command:35} {}", styled(DIM, why))),
        }
    }
}
