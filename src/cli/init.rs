//! `grader init`.

use std::path::{Path, PathBuf};

use super::context::{Context, Globals};
use super::output::{say, warn};
use super::running::RunArgs;
use super::{Outcome, running};
use crate::error::{Error, Fault, Result};
use crate::exec::interrupt;
use crate::report::terminal::{BOLD, DIM, styled, wrap};
use crate::scaffold::{CONFIG, Draft, PROBLEM};
use crate::text::{count, visible};
use crate::{expected, scaffold};

/// Start a course from a solution and a few inputs
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Put a solution and some inputs, such as *.in or *.txt, in a folder.
`init` adds a grader.toml and the expected outputs, and changes none of your
files. An empty folder gets a small course to edit.

Examples:
  grader init
  grader init --example course     the shipped course, with a class to grade")]
pub struct Args {
    /// The course's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Write the shipped example course instead
    #[arg(long)]
    example: bool,
    /// The solution's class or program, if the folder has several
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    main: Option<String>,
    #[command(flatten)]
    running: RunArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let folder = &args.dir;
    if folder.is_file() {
        return Err(Error::in_file(
            folder,
            "this is a file; name the folder that holds the solution and its inputs",
        ));
    }
    if args.example {
        let files = scaffold::example()?;
        scaffold::write_new(folder, &files)?;
        say(format!("Wrote the example course, {}.", count(files.len(), "file")));
        next_steps(
            folder,
            &[
                ("grader grade examples/class", "grade a class; then open its report.html"),
                ("grader check examples/class/crash", "see what a student sees"),
                ("grader audit", "see which test catches which bug"),
            ],
        );
        return Ok(Outcome::Done);
    }
    if folder.join(CONFIG).exists() {
        let cause = "this is a course already; to add a test, put NAME.in in its suite and run `grader regen`";
        return Err(Error::in_file(&folder.join(CONFIG), cause));
    }

    let mut draft = Draft::of(folder, args.main.as_deref())?;
    if draft.reference.is_some() && !draft.is_starter {
        work_out_outputs(&mut draft, args, globals)?;
    }
    interrupt::checkpoint();
    scaffold::write_new(folder, &draft.files)?;
    draft.warnings.iter().for_each(warn);
    let (tests, suite) = (count(draft.cases(), "test"), visible(draft.suite.as_bytes()));
    let what = match (&draft.reference, draft.is_starter) {
        (Some(_), true) => "There was no solution or input, so it is a starter to edit.",
        (Some(_), false) => "Read the expected outputs before you rely on them.",
        (None, _) => "There was no solution, so it has no reference.",
    };
    say(wrap(
        &format!("Wrote {CONFIG}: the problem {PROBLEM}, with {tests} in {suite}/. {what}"),
        0,
        0,
    ));
    draft.notes.iter().for_each(|note| say(wrap(note, 0, 0)));
    let check =
        format!("grader check {}", draft.reference.as_deref().map_or("SOLUTION".into(), quoted));
    next_steps(
        folder,
        &[
            (&check, "try a solution on the tests"),
            ("grader regen", "write the output for each new NAME.in"),
            ("grader grade download.zip", "grade a class"),
        ],
    );
    Ok(Outcome::Done)
}

/// Runs the solution in a copy of the course, so that a failure leaves the user's folder as it was.
fn work_out_outputs(draft: &mut Draft, args: &Args, globals: &Globals) -> Result<()> {
    let copy = tempfile::tempdir()
        .map_err(|cause| Fault::io("create a folder in", &std::env::temp_dir(), cause))?;
    let place = copy.path().to_owned();
    interrupt::on_interrupt(move || drop(std::fs::remove_dir_all(place)));
    scaffold::write_new(copy.path(), &draft.files)?;
    let mut globals = globals.clone();
    (globals.config, globals.assignment) = (Some(copy.path().join(CONFIG)), None);
    let context = Context::load(&globals)?;
    let (_, problem) = context.problem(PROBLEM)?;
    let Some(reference) = &problem.reference else { return Ok(()) };

    let engine = args.running.engine_for_own_code(&context);
    let standings = expected::review(&engine, problem, reference).map_err(|error| match error {
        Error::Input(why) => {
            let why = why.strip_prefix(&format!("{}: ", reference.path.display())).unwrap_or(&why);
            Error::in_file(&args.dir, format!("nothing was written, because {why}"))
        }
        fault => fault,
    })?;
    running::finish(engine);
    standings.into_iter().try_for_each(|(case, standing)| draft.settle(case, standing))
}

fn next_steps(folder: &Path, steps: &[(&str, &str)]) {
    say(styled(BOLD, "\nNext:"));
    if folder != Path::new(".") {
        say(format!("  cd {}", quoted(&folder.to_string_lossy())));
    }
    for (command, why) in steps {
        say(format!("  {command:35} {}", styled(DIM, format!("# {why}"))));
    }
}

fn quoted(word: &str) -> String {
    visible(shlex::try_quote(word).unwrap_or_default().as_bytes())
}
