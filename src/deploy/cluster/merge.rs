//! Grading one shard, and saving the class that all of them make.

use super::join::join;
use super::setup::Setup;
use super::shard::{Shard, Share, shard_files, shards_folder};
use crate::grading::{ClassRun, Joining, Saved, refuse_mixing, save};
use crate::lang::profiles;
use crate::prelude::*;
use crate::runner::Suite;
use crate::store::atomic;
use crate::workspace::{RunOptions, Workspace};

/// Leaves the saved results and the reports alone, so that shards can share a results folder.
/// Gives the engine's statistics too.
pub fn grade_shard(run: ClassRun<'_>, share: Share) -> Result<(RunRecord, serde_json::Value)> {
    let (workspace, suites) = (run.workspace, run.suites()?);
    let setup = Setup::new(&run, &suites);
    let record = run.grade(&suites, |id| share.holds(id), |so_far, _| so_far);
    drop(suites);
    let stats = workspace.finish(run.engine);
    let shard = Shard::new(share, setup, record, &workspace.folder)?;
    shard.write(&workspace.folder)?;
    let faults = shard.record.results().filter(|result| result.status == Status::GraderFault);
    let messages: BTreeSet<&String> = faults.filter_map(|result| result.message.as_ref()).collect();
    messages.iter().for_each(|message| workspace.warn(message));
    Ok((shard.record, stats))
}

/// Removes the shards that hold anyone whom `run` is about to grade, in `share` or at all, so
/// that no later merge brings back their older results.
pub fn discard_shards(run: &ClassRun<'_>, share: Option<Share>) -> Result<(), Fault> {
    let chosen = run.chosen.iter().map(|index| &run.download.students()[*index].id);
    let graded = chosen.filter(|id| share.is_none_or(|share| share.holds(id))).collect_vec();
    let holds_any = |old: Share| graded.iter().any(|id| old.holds(id));
    let files = shard_files(&shards_folder(run.workspace.folder.root()));
    let mut outdated = files.iter().filter(|path| Share::of_file(path).is_some_and(holds_any));
    outdated.try_for_each(|path| atomic::remove(path).map(drop))
}

/// With no `places`, merges the shards in the results folder.
pub fn merge_shards<'w>(
    workspace: &'w Workspace,
    places: &[PathBuf],
    joining: Joining,
) -> Result<Saved<'w>> {
    let default = [workspace.folder.root().to_owned()];
    let mut shards = Vec::new();
    for place in if places.is_empty() { &default } else { places } {
        for path in files_at(place, &workspace.assignment().name)? {
            let shard = Shard::read(&path)?;
            shards.push((path, shard));
        }
    }
    let record = join(&shards)?;
    refuse_outdated(workspace, &shards[0].0, &shards[0].1.setup)?;
    let students: Vec<Identity> = record.students.iter().map(|it| it.identity.clone()).collect();
    refuse_mixing(
        workspace,
        workspace.folder.saved_verdicts()?.as_ref(),
        joining,
        &record.origins,
        &students,
    )?;
    shards
        .into_iter()
        .try_for_each(|(path, shard)| shard.restore_files(&path, &workspace.folder))?;
    warn_of_mixed_toolchains(workspace, &record);
    save(workspace, joining, record, &students)
}

fn files_at(place: &Path, assignment: &str) -> Result<Vec<PathBuf>> {
    if place.is_file() {
        return Ok(vec![place.to_owned()]);
    }
    let folders = [place.to_owned(), shards_folder(place), shards_folder(&place.join(assignment))];
    (folders.iter().map(|folder| shard_files(folder)).find(|files| !files.is_empty())).ok_or_else(
        || {
            let cause = "there is no shard here; make them with `grader grade PATH --shard K/N`";
            Error::in_file(place, cause)
        },
    )
}

/// Shards can agree with each other, and still not be of this course as it is now.
fn refuse_outdated(workspace: &Workspace, path: &Path, setup: &Setup) -> Result<()> {
    let assignment = workspace.assignment();
    if setup.assignment != assignment.name {
        let (theirs, ours) = (&setup.assignment, &assignment.name);
        let cause =
            format!("it is of assignment `{theirs}`, not `{ours}`; choose with --assignment");
        return Err(Error::in_file(path, cause));
    }
    // Nothing is run: suites only need an engine to be read.
    let engine =
        workspace.engine_for_own_code(RunOptions { no_cache: true, ..RunOptions::default() });
    for problem in &assignment.problems {
        let now = Suite::load(&engine, problem)?.digest;
        if setup.suites.get(&problem.id) != Some(&now) {
            let cause = format!(
                "the suite or settings of {} have changed since it was graded; grade the shards again",
                problem.id
            );
            return Err(Error::in_file(path, cause));
        }
    }
    Ok(())
}

fn warn_of_mixed_toolchains(workspace: &Workspace, record: &RunRecord) {
    for language in profiles().map(|profile| profile.id) {
        let programs = record.results().filter_map(|problem| problem.program.as_ref());
        let used = programs.filter(|program| program.language == language);
        let versions: BTreeSet<&str> = used.filter_map(|it| it.toolchain.as_deref()).collect();
        if versions.len() > 1 {
            let versions = Vec::from_iter(versions).join(", ");
            workspace.warn(format!("the shards used different compilers: {versions}"));
        }
    }
}
