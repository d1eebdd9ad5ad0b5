//! `grader merge`.

use super::Outcome;
use super::globals::Globals;
use super::saving::{self, SaveArgs};
use crate::deploy::cluster::merge_shards;
use crate::prelude::*;

/// Join the shards of a class
///
/// It refuses gaps, duplicates, and shards made from different suites, settings or downloads.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  grader merge                              the shards in the results folder
  grader merge 1-of-2.json 2-of-2.json      shards brought from other machines")]
pub struct Args {
    /// Shard files, or folders that hold them [default: the results folder]
    #[arg(value_name = "PATH")]
    places: Vec<PathBuf>,
    #[command(flatten)]
    save: SaveArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_to_change()?;
    let saved = merge_shards(&workspace, &args.places, args.save.joining())?;
    saving::show(&workspace, &saved, None, args.save.json)
}
