//! `grader init`.

use super::Outcome;
use super::globals::Globals;
use super::output::{Terminal, say, warn};
use super::running::RunArgs;
use crate::author::init::{PROBLEM, start_course, write_example};
use crate::prelude::*;
use crate::report::terminal::{BOLD, DIM, styled, wrap};
use crate::workspace::CONFIG_NAME;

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

pub fn run(args: &Args, _: &Globals) -> Result<Outcome> {
    let folder = &args.dir;

    if args.example {
        let files = write_example(folder)?;
        say(format!("Wrote the example course, {}.", count(files, "file")));
        let steps = [
            ("grader grade examples/class", "grade a class; then open its report.html"),
            ("grader check examples/class/crash", "see what a student sees"),
            ("grader audit", "see which test catches which bug"),
        ];
        next_steps(folder, &steps);
        return Ok(Outcome::Done);
    }
    let draft = start_course(folder, args.main.as_deref(), args.running.options(), &Terminal)?;
    draft.warnings.iter().for_each(warn);
    let (tests, suite) = (count(draft.cases(), "test"), visible(&draft.suite));
    let what = match (&draft.reference, draft.is_starter) {
        (Some(_), true) => "There was no solution or input, so it is a starter to edit.",
        (Some(_), false) => "Read the expected outputs before you rely on them.",
        (None, _) => "There was no solution, so it has no reference.",
    };
    let text =
        format!("Wrote {CONFIG_NAME}: the problem {PROBLEM}, with {tests} in {suite}/. {what}");
    let text = draft.found.as_ref().map_or(text, |it| format!("Found {it}. Wrote {CONFIG_NAME}."));
    say(wrap(&text, 0, 0));
    draft.notes.iter().for_each(|note| say(wrap(note, 0, 0)));
    let check =
        format!("grader check {}", draft.reference.as_deref().map_or("SOLUTION".into(), quoted));
    let steps = [
        (&*check, "try a solution on the tests"),
        ("grader regen", "write the output for each new NAME.in"),
        ("grader grade download.zip", "grade a class"),
    ];
    next_steps(folder, &steps);
    Ok(Outcome::Done)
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
