//! `grader grade`.

use std::path::{Path, PathBuf};

use super::context::{Context, Globals};
use super::running::{RunArgs, withheld_or};
use super::saving::{self, SaveArgs};
use super::{Outcome, hunt, interrupt};
use crate::class;
use crate::error::{Error, Result};
use crate::intake::{Download, DownloadOptions};
use crate::model::{Identity, Layout, RECORD_FORMAT, RunRecord};
use crate::report::terminal::Progress;
use crate::runner::{self, Batch, Engine, Suite, Supplies};
use crate::text::suggestion;

/// Grade a class from an LMS download or a folder of submissions
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  grader grade download.zip
  grader grade submissions --assignment lab2
  grader grade download.zip --student 48213     one student again; the rest are kept")]
pub struct Args {
    /// An LMS download, or a folder with a sub-folder or archive for each student
    path: PathBuf,
    /// The download's layout [default: recognised by its shape]
    #[arg(long, value_name = "LMS")]
    lms: Option<Layout>,
    /// Grade only this student; may be repeated
    #[arg(long = "student", value_name = "ID")]
    students: Vec<String>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    running: RunArgs,
    #[command(flatten)]
    hunt: hunt::GradeArgs,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load_outside(globals, Some(&args.path))?;
    let download = open(args, &context)?;
    let chosen = choose(&download, &args.students)?;
    saving::refuse_mixing(&context, &args.save, download.origin(), download.students())?;
    // Finds an unwritable folder now, and not after an hour's grading.
    drop(context.lock()?);

    let engine = args.running.engine_for_class(&context, &args.path, context.folder.cache());
    let record = grade(args, &context, &engine, &download, &chosen)?;
    let stats = engine.stats();
    drop(engine);
    interrupt::checkpoint();
    let outcome = withheld_or(&record.students, Outcome::Done);
    saving::save_and_show(&context, &args.save, record, Some(stats))?;
    Ok(outcome)
}

fn open(args: &Args, context: &Context) -> Result<Download> {
    let assignment = context.assignment();
    let ours = context.course_paths_within(&args.path);
    let options = DownloadOptions {
        layout: args.lms,
        policy: &assignment.policy,
        overrides: &context.folder.overrides(),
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
    download: &Download,
    chosen: &[usize],
) -> Result<RunRecord> {
    let assignment = context.assignment();
    let supplies: Vec<Supplies> =
        assignment.problems.iter().map(Supplies::of).collect::<Result<_>>()?;
    let suites = Suite::load_all(engine, &assignment.problems, &supplies)?;
    let students: Vec<Identity> =
        chosen.iter().map(|index| download.students()[*index].clone()).collect();
    let progress = Progress::new(students.len(), &suites);
    let batch = Batch {
        suites: &suites,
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
        suites: Suite::records(&suites),
        students,
    })
}
