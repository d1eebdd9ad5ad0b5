//! `grader pack`.

use super::Outcome;
use super::globals::Globals;
use super::output::{note, say, warn};
use crate::deploy::pack::write_pack;
use crate::lang;
use crate::prelude::*;

/// Write what students need to check their own work
///
/// The pack holds the settings, the visible tests, the provided code, the libraries, the checker,
/// the unit tests' framework and a how-to. It holds no hidden test or code, no solution and
/// nothing of the markers'.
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
    let workspace = globals.open()?;
    let pack = write_pack(&workspace, &args.output)?;
    pack.warnings.iter().for_each(warn);
    for (id, language) in &pack.checkers {
        let name = lang::with_id(language).profile().name;
        note(format!(
            "the checker of {id} is in {name}, so students need that language installed, whatever they write in"
        ));
    }
    let left_out = match pack.tests_left_out {
        0 => "none is hidden".to_owned(),
        hidden => format!("left out {}", count(hidden, "hidden test")),
    };
    let (tests, output) = (count(pack.tests, "test"), args.output.display());
    say(format!("Packed {tests} into {output}; {left_out}."));
    say("Students run `grader check` in that folder, as its HOW-TO.md explains.");
    Ok(Outcome::Done)
}
