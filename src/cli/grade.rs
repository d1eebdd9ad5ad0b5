//! `grader grade`.

use std::ffi::OsString;

use super::choosing::{announce, ask_which, would_ask};
use super::globals::Globals;
use super::output::{self, note, tell};
use super::running::RunArgs;
use super::saving::{self, SaveArgs};
use super::{Outcome, diagnose, hunt};
use crate::deploy::cluster::{
    MOST_SHARDS, Share, SlurmEnd, SlurmOptions, TASK_VARIABLE, discard_shards, grade_shard,
    granted_cores, merge_shards, submit,
};
use crate::grading::{
    ClassRun, GradeOptions, Saved, WorkSample, check_download, take_in_held_problems,
};
use crate::intake::Download;
use crate::lms::{self, SYSTEMS};
use crate::prelude::*;
use crate::store;
use crate::workspace::{RunOptions, Workspace};

/// Grade a class from an LMS download or a folder of submissions
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  grader grade download.zip
  grader grade submissions --assignment lab2
  grader grade download.zip --student 48213     one student again; the rest are kept
  grader grade download.zip --slurm -- --partition=short --time=30")]
pub struct Args {
    /// An LMS download, or a folder with a sub-folder or archive for each student
    path: PathBuf,
    /// The download's layout [default: recognised by its shape]
    #[arg(long, value_name = "LMS", value_parser = clap::builder::PossibleValuesParser::new(SYSTEMS.map(|lms| lms.id)))]
    lms: Option<String>,
    /// Grade only this student; may be repeated
    #[arg(long = "student", value_name = "ID", conflicts_with = "afresh")]
    students: Vec<String>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    running: RunArgs,
    #[command(flatten)]
    hunt: hunt::GradeArgs,
    #[command(flatten)]
    diagnose: diagnose::ClassArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Clusters")]
struct ClusterArgs {
    /// Grade only the Kth of N shares of the class, for `grader merge` to join
    #[arg(long, value_name = "K/N", conflicts_with_all = ["slurm", "add"])]
    shard: Option<Share>,
    /// Grade on a Slurm cluster; a second run redoes only the shards that need it
    #[arg(long, conflicts_with = "add")]
    slurm: bool,
    /// How many shards to submit [default: one for every 25 students]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SHARDS)))]
    shards: Option<u32>,
    /// Leave the jobs in the queue instead of waiting for them
    #[arg(long, requires = "slurm", conflicts_with = "json")]
    detach: bool,
    /// Options for sbatch
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    sbatch: Vec<OsString>,
    #[arg(long, hide = true, env = TASK_VARIABLE)]
    slurm_task: Option<Share>,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let (workspace, download) = open(args, globals)?;
    let (ClusterArgs { shard, slurm, shards, detach, sbatch, slurm_task }, json) =
        (&args.cluster, args.save.json);
    let share = shard.or(slurm_task.filter(|_| *slurm));
    let options = GradeOptions {
        path: &args.path,
        students: &args.students,
        joining: args.save.joining(),
        running: RunOptions {
            granted_cores: share.and_then(|_| granted_cores()),
            ..args.running.options()
        },
        hunting: args.hunt.hunting(),
        diagnosing: args.diagnose.effort(),
    };
    let run = ClassRun::new(&workspace, &options, download)?;
    if options.running.no_cache && (share.is_some() || !slurm) {
        discard_shards(&run, share)?;
    }
    if let Some(share) = share {
        return run_shard(run, share, json);
    }
    if !slurm {
        let (saved, stats) = run.grade_and_save()?;
        return saving::show(&workspace, &saved, Some(&stats), json);
    }
    match submit(&run, &SlurmOptions { shards: *shards, detach: *detach, sbatch, json })? {
        SlurmEnd::AlreadyGraded => {
            saving::show(&workspace, &merge_shards(&workspace, &[], options.joining)?, None, json)
        }
        SlurmEnd::Detached => Ok(Outcome::Done),
        SlurmEnd::Merged { said, has_fault } => {
            output::document(|stdout| stdout.write_all(said.as_bytes()))?;
            Ok(Outcome::of(has_fault, false))
        }
    }
}

/// The download, and the assignment that it is for.
fn open(args: &Args, globals: &Globals) -> Result<(Workspace, Download)> {
    let layout = args.lms.as_deref().and_then(lms::named);
    let (path, cluster) = (&args.path, &args.cluster);
    let mut workspace = globals.open_outside(path)?;
    let mut download = workspace.download(path, layout)?;
    let is_plain = || {
        WorkSample::of_download(&workspace, path, &download)
            .is_none_or(|it| it.leaves_no_doubt(&workspace))
    };
    if would_ask(&workspace) && !is_plain() {
        workspace = ask_which(&workspace)?;
        download = workspace.download(path, layout)?;
    }
    // A Slurm task's download was checked when it was submitted.
    let sample =
        cluster.slurm_task.is_none().then(|| WorkSample::of_download(&workspace, path, &download));
    if let Some(sample) = sample.flatten() {
        check_download(&workspace, &sample, path, args.save.joining())?;
        // Shards and their merge could not agree on it.
        if cluster.shard.is_none() && !cluster.slurm {
            take_in_held_problems(&mut workspace, &sample)?;
        }
    }
    announce(&workspace);
    Ok((workspace, download))
}

fn run_shard(run: ClassRun<'_>, share: Share, json: bool) -> Result<Outcome> {
    let workspace = run.workspace;
    let (record, stats) = grade_shard(run, share)?;
    let (students, has_fault) = (count(record.students.len(), "student"), record.has_fault());
    let path = share.path(workspace.folder.root());
    let path = path.display();
    let summary = format!("Shard {share}: {students} in {path}. `grader merge` joins the shards.");
    if !json {
        tell(summary);
        return Ok(Outcome::of(has_fault, false));
    }
    note(summary);
    let class = store::mark(workspace.assignment(), record, &workspace.folder)?;
    saving::show(workspace, &Saved { class, changes: None, has_fault }, Some(&stats), true)
}
