//! `grader pack`.

use std::path::{Path, PathBuf};

use super::Outcome;
use super::context::{Context, Globals};
use super::output::{note, say, warn};
use crate::error::{Error, Result};
use crate::pack::{Audience, Pack};
use crate::text::count;
use crate::{lang, pack};

/// Write what students need to check their own work
///
/// The pack holds the settings, the visible tests, the libraries, the checker and a how-to. It
/// holds no hidden test, no solution and nothing of the markers'.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  grader pack --output handout                      every assignment
  grader pack --output handout --assignment lab2")]
pub struct Args {
    /// A new or empty folder, or an earlier pack to bring up to date
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load(globals)?;
    refuse_inside_course(&context, &args.output)?;
    let pack = Pack::new(&context.course, context.assignments(), Audience::Students)?;
    pack::write_folder(&args.output, &pack.files)?;
    pack.warnings.iter().for_each(warn);
    for (id, language) in &pack.checkers {
        let name = lang::with_id(language).profile().name;
        note(format!(
            "the checker of {id} is in {name}, so students need its compiler, whatever they write in"
        ));
    }
    let left_out = match pack.tests_left_out {
        0 => "none is hidden".to_owned(),
        hidden => format!("left out {}", count(hidden, "hidden test")),
    };
    say(format!(
        "Packed {} into {}; {left_out}.",
        count(pack.tests, "test"),
        args.output.display()
    ));
    say("Students run `grader check` in that folder, as its HOW-TO.md explains.");
    Ok(Outcome::Done)
}

/// A pack inside a suite or a library would become part of it.
fn refuse_inside_course(context: &Context, output: &Path) -> Result<()> {
    let output = std::path::absolute(output).map_err(|cause| Error::in_file(output, cause))?;
    let existing = output.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
    let problems = context.course.assignments.iter().flat_map(|assignment| &assignment.problems);
    let mut folders = problems.flat_map(|problem| problem.libraries.iter().chain([&problem.suite]));
    match folders.find(|folder| existing.starts_with(folder)) {
        None => Ok(()),
        Some(folder) => Err(Error::in_file(
            &output,
            format!("it would become part of {}; name a folder outside it", folder.display()),
        )),
    }
}
