//! `grader merge`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::{Context, Globals};
use super::output::warn;
use super::running::{own_cache, withheld_or};
use super::saving::SaveArgs;
use super::{Outcome, saving};
use crate::cluster;
use crate::cluster::{Setup, Shard, shard_files, shards_folder};
use crate::error::{Error, Result};
use crate::exec::Containment;
use crate::lang::profiles;
use crate::model::{Identity, RunRecord};
use crate::runner::{Engine, Settings, Suite};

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
    merge(&Context::load(globals)?, &args.places, &args.save)
}

/// With no `places`, merges the shards in the results folder.
pub fn merge(context: &Context, places: &[PathBuf], save: &SaveArgs) -> Result<Outcome> {
    let default = [context.folder.root().to_owned()];
    let mut shards = Vec::new();
    for place in if places.is_empty() { &default } else { places } {
        for path in files_at(place, &context.assignment().name)? {
            let shard = Shard::read(&path)?;
            shards.push((path, shard));
        }
    }
    let record = cluster::join(&shards)?;
    refuse_outdated(context, &shards[0].0, &shards[0].1.setup)?;
    let students: Vec<Identity> = record.students.iter().map(|it| it.identity.clone()).collect();
    (record.origins.iter())
        .try_for_each(|origin| saving::refuse_mixing(context, save, origin, &students).map(drop))?;
    shards.into_iter().try_for_each(|(_, shard)| shard.restore_sources(&context.folder))?;
    warn_of_mixed_toolchains(&record);
    let outcome = withheld_or(&record.students, Outcome::Done);
    saving::save_and_show(context, save, record, &students, None)?;
    Ok(outcome)
}

fn files_at(place: &Path, assignment: &str) -> Result<Vec<PathBuf>> {
    if place.is_file() {
        return Ok(vec![place.to_owned()]);
    }
    let folders = [place.to_owned(), shards_folder(place), shards_folder(&place.join(assignment))];
    (folders.iter().map(|folder| shard_files(folder)).find(|files| !files.is_empty())).ok_or_else(
        || {
            Error::in_file(
                place,
                "there is no shard here; make them with `grader grade PATH --shard K/N`",
            )
        },
    )
}

/// Shards can agree with each other, and still not be of this course as it is now.
fn refuse_outdated(context: &Context, path: &Path, setup: &Setup) -> Result<()> {
    let assignment = context.assignment();
    if setup.assignment != assignment.name {
        let (theirs, ours) = (&setup.assignment, &assignment.name);
        let cause =
            format!("it is of assignment `{theirs}`, not `{ours}`; choose with --assignment");
        return Err(Error::in_file(path, cause));
    }
    // Nothing is run: suites only need an engine to be read.
    let engine = Engine::new(Settings {
        containment: Containment::Required,
        secrets: Vec::new(),
        cache_folder: own_cache(context),
        use_cache: false,
        always_fresh: true,
        jobs: 1,
    });
    for problem in &assignment.problems {
        let now = Suite::load(&engine, problem)?.digest;
        if setup.suites.get(&problem.id) != Some(&now) {
            return Err(Error::in_file(
                path,
                format!(
                    "the suite or settings of {} have changed since it was graded; grade the shards again",
                    problem.id
                ),
            ));
        }
    }
    Ok(())
}

fn warn_of_mixed_toolchains(record: &RunRecord) {
    for language in profiles().map(|profile| profile.id) {
        let problems = record.students.iter().flat_map(|student| &student.problems);
        let programs = problems.filter_map(|problem| problem.program.as_ref());
        let used = programs.filter(|program| program.language == language);
        let versions: BTreeSet<&str> = used.filter_map(|it| it.toolchain.as_deref()).collect();
        if versions.len() > 1 {
            let versions = Vec::from_iter(versions).join(", ");
            warn(format!("the shards used different compilers: {versions}"));
        }
    }
}
