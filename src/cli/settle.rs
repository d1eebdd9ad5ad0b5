//! `grader settle`.

use std::fs;
use std::path::{Path, PathBuf};

use super::Outcome;
use super::context::{Context, Globals};
use super::output::{say, warn};
use crate::error::{Error, Fault, Result};
use crate::intake;
use crate::intake::{Download, DownloadOptions, Located, Settlement, Uploads, Wanted};
use crate::model::{Assignment, RunRecord, StudentId};
use crate::store::atomic;
use crate::text::{suggestion, visible};

/// Decide which upload, main or patched copy counts for a student
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Decisions are kept in a small file for each student, which later runs remember.
With no option, shows what has been decided.

Examples:
  grader settle 48213 --main p1=final/Sum.java
  grader settle 48213 --upload 2
  grader settle 48213 --patched fixed/48213")]
pub struct Args {
    /// The student's id, as the results show it
    student: String,
    /// The upload that counts: its name, a part of that, or its number from the oldest
    #[arg(long, value_name = "UPLOAD")]
    upload: Option<String>,
    /// Where a problem's program starts; may be repeated
    #[arg(long = "main", value_name = "PROBLEM=FILE", value_parser = problem_and_file)]
    mains: Vec<(String, String)>,
    /// Confirm that a problem was not handed in; may be repeated
    #[arg(long, value_name = "PROBLEM")]
    missing: Vec<String>,
    /// Grade this folder or archive instead, or this source file in place of its namesake
    #[arg(long, value_name = "PATH")]
    patched: Option<PathBuf>,
    /// Forget every decision about this student
    #[arg(long, conflicts_with_all = ["upload", "mains", "missing", "patched"])]
    clear: bool,
}

fn problem_and_file(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.split_once('=').filter(|(problem, file)| !problem.is_empty() && !file.is_empty());
    let (problem, file) =
        parts.ok_or("write the problem's id, `=` and the file, as in p1=Sum.java")?;
    Ok((problem.to_owned(), file.replace('\\', "/")))
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load(globals)?;
    let (student, folder) = (StudentId(args.student.clone()), context.folder.settlements());
    let who = visible(args.student.as_bytes());
    let file = Settlement::file_of(&folder, &student);
    if args.clear && file.exists() {
        fs::remove_file(&file).map_err(|cause| Fault::io("remove", &file, cause))?;
        say(format!("Cleared the decisions about {who}. Run `grader grade` again."));
        return Ok(Outcome::Done);
    }
    let record = context.folder.record()?;
    if record.student(&student).is_none() {
        let hint = suggestion(&who, record.students.iter().map(|each| each.identity.id.as_str()));
        return Err(Error::in_file(
            context.folder.root(),
            format!("there is no student `{who}`{hint}"),
        ));
    }
    let _lock = context.lock()?;
    let mut settlement = Settlement::read(&folder, &student)?;
    let is_query = args.upload.is_none() && args.patched.is_none();
    if is_query && args.mains.is_empty() && args.missing.is_empty() {
        say(match settlement.summary() {
            Some(summary) => format!("For {who}, {summary} ({}).", file.display()),
            None => format!("Nothing has been decided about {who}."),
        });
        return Ok(Outcome::Done);
    }

    amend(&mut settlement, args, &context)?;
    match uploads(&context, &record, &student) {
        Some(uploads) => verify(&mut settlement, args, context.assignment(), &uploads)?,
        None => warn("the download cannot be opened from here, so this was not checked against it"),
    }
    atomic::write_durably(&file, settlement.to_toml()?)?;
    say(format!("For {who}, {}.", settlement.summary().unwrap_or_default()));
    say(format!("Saved in {}. Run `grader grade` again to apply it.", file.display()));
    Ok(Outcome::Done)
}

fn amend(settlement: &mut Settlement, args: &Args, context: &Context) -> Result<()> {
    let ids = || context.assignment().problems.iter().map(|problem| problem.id.as_str());
    let mut named = args.mains.iter().map(|(problem, _)| problem).chain(&args.missing);
    if let Some(unknown) = named.find(|name| !ids().any(|id| id == *name)) {
        let (known, hint) = (ids().collect::<Vec<_>>().join(", "), suggestion(unknown, ids()));
        return Err(Error::input(format!("there is no problem `{unknown}`, only {known}{hint}")));
    }
    for problem in &args.missing {
        settlement.main.remove(problem);
        settlement.missing.insert(problem.clone());
    }
    for (problem, file) in &args.mains {
        settlement.missing.remove(problem);
        settlement.main.insert(problem.clone(), file.clone());
    }
    settlement.upload = args.upload.clone().or(settlement.upload.take());
    if let Some(path) = &args.patched {
        let patched = path.canonicalize().map_err(|cause| Error::in_file(path, cause))?;
        let folder = context.folder.settlements();
        let made = fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
        let folder = made.map_err(|cause| Fault::io("create", &folder, cause))?;
        settlement.patched = Some(relative(&patched, &folder).to_string_lossy().into_owned());
    }
    Ok(())
}

/// The way from `folder` to `path`, so that the course can be moved or shared.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let mut shared = folder.ancestors().enumerate().filter(|(_, above)| above.parent().is_some());
    let way = shared.find_map(|(ups, above)| {
        Some(
            std::iter::repeat_n("..", ups)
                .collect::<PathBuf>()
                .join(path.strip_prefix(above).ok()?),
        )
    });
    way.unwrap_or_else(|| path.to_owned())
}

/// From the last download that was graded with this student in it.
fn uploads(context: &Context, record: &RunRecord, student: &StudentId) -> Option<Uploads> {
    let deadline = crate::class::deadlines(context.assignment(), &context.folder).ok()?;
    record.origins.iter().rev().find_map(|origin| {
        let path = Path::new(&origin.path);
        let ours = context.course_paths_within(path);
        let options = DownloadOptions {
            layout: Some(origin.layout),
            policy: &context.assignment().policy,
            settlements: &context.folder.settlements(),
            deadline: &deadline,
            ignore: &ours.iter().map(PathBuf::as_path).collect::<Vec<&Path>>(),
        };
        Download::open(path, &options).ok()?.into_uploads(student)
    })
}

/// Refuses a choice that would not grade, and records what it was a choice among.
fn verify(
    settlement: &mut Settlement,
    args: &Args,
    assignment: &Assignment,
    uploads: &Uploads,
) -> Result<()> {
    if let Some(upload) = &args.upload {
        settlement.upload = Some(uploads.find(upload).map_err(Error::Input)?.to_owned());
    }
    settlement.seen = Some(uploads.fingerprint());
    let submission = uploads.load(settlement)?;
    if let Some(why) = &submission.attention {
        return Err(Error::input(format!("that would not settle it, so nothing was saved. {why}")));
    }
    for problem in &assignment.problems {
        let wanted = Wanted {
            problem: &problem.id,
            main: problem.main.as_deref(),
            other_mains: &[],
            only_problem: false,
            libraries: &intake::load_libraries(&problem.libraries)?,
        };
        let is_named = args.mains.iter().any(|(id, _)| *id == problem.id);
        if is_named && let Located::NeedsAttention(why) = intake::locate(&submission, wanted) {
            return Err(Error::input(format!(
                "that would not settle it, so nothing was saved. {why}"
            )));
        }
    }
    Ok(())
}
