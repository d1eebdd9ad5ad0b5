//! `grader grade`.

mod slurm;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::{Context, Globals};
use super::output::{note, say, warn};
use super::running::{RunArgs, finish, withheld_or};
use super::saving::SaveArgs;
use super::{Outcome, hunt, saving};
use crate::class::Class;
use crate::cluster::{Setup, Shard};
use crate::error::{Error, Result};
use crate::exec::interrupt;
use crate::intake::{Download, DownloadOptions};
use crate::model::{Identity, Layout, RECORD_FORMAT, RunRecord, Status};
use crate::report::terminal::{Progress, wrap};
use crate::runner::{Batch, Engine, Suite};
use crate::text::{count, suggestion};
use crate::{class, runner};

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
    #[arg(long, value_name = "LMS")]
    lms: Option<Layout>,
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
    cluster: slurm::ClusterArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load_outside(globals, Some(&args.path))?;
    let download = open(args, &context)?;
    let mut chosen = choose(&download, &args.students)?;
    let (origin, everyone) = (download.origin(), download.students());
    if let Some(saved) = saving::refuse_mixing(&context, &args.save, origin, everyone)? {
        saving::warn_of_departed(&saved, origin, everyone);
    }
    // Finds an unwritable folder now, and not after an hour's grading.
    drop(context.lock()?);

    let running = RunArgs { granted_cores: args.cluster.cores(), ..args.running };
    let engine = running.engine_for_class(&context, &args.path, context.folder.cache());
    let assignment = context.assignment();
    let suites = Suite::load_all(&engine, &assignment.problems)?;
    let setup = |chosen: &[usize]| {
        let options = format!("{:?}", (running.sandbox, running.always_fresh, &args.hunt));
        Setup::new(&engine, assignment, &suites, &download, chosen, &options)
    };
    let shard = args.cluster.share().map(|share| (share, setup(&chosen)));
    if let Some((share, _)) = &shard {
        chosen.retain(|index| share.holds(&download.students()[*index].id));
    } else if args.cluster.slurm {
        return slurm::run(args, &context, &setup(&chosen), chosen.len());
    }

    let record = grade(args, &context, &engine, &suites, &download, &chosen)?;
    drop(suites);
    let stats = Some(finish(engine));
    interrupt::checkpoint();
    let outcome = withheld_or(&record.students, Outcome::Done);
    match shard {
        None => saving::save_and_show(&context, &args.save, record, everyone, stats)?,
        Some((share, setup)) => {
            save_shard(args, &context, Shard::new(share, setup, record, &context.folder)?, stats)?;
        }
    }
    Ok(outcome)
}

/// Leaves the saved results and the reports alone, so that shards can share a results folder.
fn save_shard(
    args: &Args,
    context: &Context,
    shard: Shard,
    stats: Option<serde_json::Value>,
) -> Result<()> {
    let path = shard.write(&context.folder)?;
    let problems = shard.record.students.iter().flat_map(|student| &student.problems);
    let faults = problems.filter(|problem| problem.status == Status::GraderFault);
    BTreeSet::from_iter(faults.filter_map(|problem| problem.message.as_ref()))
        .iter()
        .for_each(warn);
    let summary = format!(
        "Shard {}: {} in {}. `grader merge` joins the shards.",
        shard.share,
        count(shard.record.students.len(), "student"),
        path.display()
    );
    if !args.save.json {
        say(wrap(&summary, 0, 0));
        return Ok(());
    }
    note(summary);
    let mut class = Class::new(context.assignment(), shard.record, &context.folder)?;
    class.stats = stats;
    saving::show(context, &class, None, true)
}

fn open(args: &Args, context: &Context) -> Result<Download> {
    let assignment = context.assignment();
    let ours = context.course_paths_within(&args.path);
    let options = DownloadOptions {
        layout: args.lms,
        policy: &assignment.policy,
        settlements: &context.folder.settlements(),
        deadline: &class::deadlines(assignment, &context.folder)?,
        ignore: &ours.iter().map(PathBuf::as_path).collect::<Vec<&Path>>(),
    };
    Download::open(&args.path, &options)
}

/// The places in the download of the students named, or of everyone.
fn choose(download: &Download, ids: &[String]) -> Result<Vec<usize>> {
    let all = || download.students().iter().map(|student| student.id.as_str());
    if let Some(id) = ids.iter().find(|id| !all().any(|known| known == *id)) {
        return Err(Error::input(format!(
            "there is no student `{id}` in {}{}",
            download.origin().path,
            suggestion(id, all())
        )));
    }
    Ok(all()
        .enumerate()
        .filter(|(_, id)| ids.is_empty() || ids.iter().any(|named| named == id))
        .map(|(index, _)| index)
        .collect())
}

fn grade(
    args: &Args,
    context: &Context,
    engine: &Engine,
    suites: &[Suite<'_>],
    download: &Download,
    chosen: &[usize],
) -> Result<RunRecord> {
    let assignment = context.assignment();
    let students: Vec<Identity> =
        chosen.iter().map(|index| download.students()[*index].clone()).collect();
    let progress = Progress::new(students.len(), suites);
    let batch = Batch {
        suites,
        mains: assignment.mains(),
        students: &students,
        origin: &download.origin().path,
        load: &|index| {
            let submission = download.load(chosen[index])?;
            context.folder.save_sources(&submission.files).map(|()| submission)
        },
        on_event: &|event| progress.show(event),
    };
    let mut students = runner::grade(engine, &batch);
    progress.finish();
    hunt::after_grading(&args.hunt, engine, &batch, &mut students);
    Ok(RunRecord {
        format: RECORD_FORMAT,
        assignment: assignment.name.clone(),
        origins: vec![download.origin().clone()],
        suites: Suite::records(suites),
        students,
    })
}
