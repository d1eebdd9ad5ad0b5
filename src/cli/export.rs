//! `grader export`.

use std::io::{IsTerminal, stderr, stdin};
use std::path::{Path, PathBuf};

use super::Outcome;
use super::context::{Context, Globals};
use super::marks::{amount, list, tell, who};
use super::output::{note, warn};
use crate::class::Class;
use crate::error::{Error, Result};
use crate::model::{Marks, StudentId};
use crate::report;
use crate::report::gradebook::export;
use crate::report::gradebook::export::{Entry, Feedback, Options, Plan};
use crate::report::terminal::wrap;
use crate::score::{Directory, Match};
use crate::store::atomic;
use crate::store::marks::MarksStore;
use crate::store::marks::sheet::{Lms, LmsSheet};
use crate::text::count;

const EXAMPLES: &str = "\
Examples:
  grader export --to canvas --gradebook export.csv --output upload.csv
  grader export --to sakai --gradebook download.zip --output upload.zip";

/// Fill in the LMS's gradebook file, and pack the feedback
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Which LMS the file came from
    #[arg(long, value_name = "LMS", ignore_case = true)]
    to: Lms,
    /// The LMS's own export, which is never changed; for Sakai, grades.csv or the download
    #[arg(long, value_name = "FILE")]
    gradebook: PathBuf,
    /// The file to upload; for Sakai, a name ending in .zip gets marks and feedback together
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// The column to fill, where several could be meant
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
    /// Scale the marks to this maximum
    #[arg(long, value_name = "N", value_parser = amount)]
    out_of: Option<Marks>,
    /// Round to this many decimal places
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(..=2))]
    decimals: u32,
    /// Give 0 to those who handed in nothing
    #[arg(long)]
    zeros: bool,
    /// Say which row is a student's, by its username or id; it is remembered
    #[arg(long = "match", value_name = "STUDENT=KEY")]
    matches: Vec<String>,
    /// For Brightspace, write only the keys and the marks that change
    #[arg(long)]
    bare: bool,
    /// Say what would change, and write no file to upload
    #[arg(long)]
    dry_run: bool,
    /// The feedback archive [default: OUTPUT-feedback.zip]
    #[arg(long, value_name = "FILE", conflicts_with = "no_feedback")]
    feedback: Option<PathBuf>,
    /// Pack no feedback
    #[arg(long)]
    no_feedback: bool,
    /// Pack the feedback as plain text, not as pages
    #[arg(long, conflicts_with = "no_feedback")]
    text_feedback: bool,
    /// Sakai's name for the feedback folder, if the download is not in English
    #[arg(long, value_name = "NAME", default_value = "Feedback Attachment(s)")]
    feedback_folder: String,
}

impl Args {
    /// Whether the output is itself Sakai's archive.
    fn is_one_zip(&self) -> bool {
        self.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
    }

    fn archive_path(&self) -> Option<PathBuf> {
        if self.is_one_zip() {
            return Some(self.output.clone());
        }
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let beside = self.output.with_file_name(format!("{stem}-feedback.zip"));
        let wanted = !self.no_feedback && self.to != Lms::Blackboard;
        wanted.then(|| self.feedback.clone().unwrap_or(beside))
    }
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let context = Context::load(globals)?;
    let sheet = LmsSheet::read(args.to, &args.gradebook)?;
    let options = Options {
        column: args.column.as_deref(),
        out_of: args.out_of.as_ref(),
        decimals: args.decimals,
        zeros: args.zeros,
    };
    let class = context.class()?;
    check_usage(args, &class)?;
    let draft = Plan::new(&class, &sheet, &options)?;
    let store = MarksStore::new(context.assignment(), &context.folder);
    let given = given_matches(args, &class, &sheet)?;
    given.iter().try_for_each(|(id, key)| remember(&store, id, key))?;
    if stdin().is_terminal() && stderr().is_terminal() {
        let is_open = |entry: &&Entry| given.iter().all(|(id, _)| *id != entry.person.id);
        draft.entries.iter().filter(is_open).try_for_each(|entry| ask(&store, &sheet, entry))?;
    }

    let (class, _lock) = context.locked_class()?;
    let plan = Plan::new(&class, &sheet, &options)?;
    let has_a_row =
        |entry: &Entry| entry.person.submission.is_some() && !entry.found.rows().is_empty();
    if !plan.entries.iter().any(has_a_row) {
        return Err(sheet.sheet.error(
            "none of its students is in the results; check that it is this assignment's, \
             and export it with names as well as ids",
        ));
    }
    describe(&class, &plan);
    if args.dry_run {
        tell("Nothing was written.");
    } else {
        write(args, &context, &class, &plan)?;
    }
    Ok(Outcome::Done)
}

fn check_usage(args: &Args, class: &Class<'_>) -> Result<()> {
    let refuse = |cause: &str| Err(Error::input(cause));
    if args.bare && args.to != Lms::Brightspace {
        return refuse("--bare is for Brightspace only");
    }
    if args.out_of.as_ref().is_some_and(Marks::is_zero) {
        return refuse("--out-of must be more than 0");
    }
    if args.feedback.is_some() && args.to == Lms::Blackboard {
        return refuse("Blackboard takes no feedback archive; leave out --feedback");
    }
    if args.is_one_zip() && (args.to != Lms::Sakai || args.feedback.is_some()) {
        return refuse("--output may be a zip only for Sakai, and then it holds the feedback too");
    }
    if !args.is_one_zip() && args.archive_path().as_ref() == Some(&args.output) {
        return refuse("--feedback and --output name the same file");
    }
    let downloads = class.record.origins.iter().map(|origin| Path::new(&origin.path));
    let inputs: Vec<PathBuf> =
        downloads.chain([&*args.gradebook]).filter_map(|path| path.canonicalize().ok()).collect();
    for output in [args.output.clone()].into_iter().chain(args.archive_path()) {
        if output.is_dir() {
            return Err(Error::in_file(&output, "it is a folder; name a file to write"));
        }
        let is_input = |path: PathBuf| {
            let in_gradebook = args.gradebook.canonicalize().is_ok_and(|it| path.starts_with(it));
            in_gradebook || inputs.contains(&path)
        };
        if output.canonicalize().is_ok_and(is_input) {
            return Err(Error::in_file(&output, "it came from the LMS; write to another file"));
        }
    }
    Ok(())
}

fn given_matches(
    args: &Args,
    class: &Class<'_>,
    sheet: &LmsSheet,
) -> Result<Vec<(StudentId, String)>> {
    let directory = Directory::new(&class.gradebook);
    let parse = |given: &String| {
        let (student, key) = (given.rsplit_once('='))
            .ok_or_else(|| Error::input(format!("--match takes STUDENT=KEY, not `{given}`")))?;
        let found = directory.find(student).map_err(Error::input)?;
        let row = sheet.students.iter().find(|row| row.has_key(key));
        let row = row.ok_or_else(|| sheet.sheet.error(format!("no row has the id `{key}`")))?;
        Ok((found.id.clone(), row.id.0.clone()))
    };
    args.matches.iter().map(parse).collect()
}

fn remember(store: &MarksStore, id: &StudentId, key: &str) -> Result<()> {
    store.update_students([id], |_, work| {
        work.gradebook_key = Some(key.to_owned());
        Ok(())
    })
}

fn ask(store: &MarksStore, sheet: &LmsSheet, entry: &Entry) -> Result<()> {
    let Match::Unsure(rows) = &entry.found else { return Ok(()) };
    note(format!("Which row is {}?", who(&entry.person.id, &entry.person.name)));
    for (place, &row) in rows.iter().enumerate() {
        let keys: Vec<&str> = sheet.students[row].keys().map(String::as_str).collect();
        note(format!("  {}  {}", place + 1, keys.join(", ")));
    }
    loop {
        note("Type its number, or press Enter to leave this student out:");
        let mut answer = String::new();
        if stdin().read_line(&mut answer).is_err() || answer.trim().is_empty() {
            return Ok(());
        }
        let place = answer.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        if let Some(&row) = place.and_then(|place| rows.get(place)) {
            return remember(store, &entry.person.id, sheet.students[row].id.as_str());
        }
    }
}

fn describe(class: &Class<'_>, plan: &Plan<'_>) {
    let (mut changed, mut left_out, mut flagged, mut same) = (vec![], vec![], vec![], 0);
    for Entry { person, outcome, .. } in &plan.entries {
        let who = who(&person.id, &person.name);
        match outcome {
            export::Outcome::LeftOut(reason) => {
                left_out.push(format!("{who}: {reason}"));
                continue;
            }
            export::Outcome::Unchanged => same += 1,
            export::Outcome::Changed { from, to } => {
                changed.push(format!(
                    "{who}: {} → {to}",
                    if from.is_empty() { "blank" } else { from }
                ));
            }
        }
        let flags = person.submission.iter().flat_map(|&it| &class.gradebook.students[it].flags);
        flagged.extend(flags.map(|flag| (person.id.as_str(), flag)));
    }
    left_out.extend(plan.other_rows.iter().map(|&row| {
        let row = &plan.sheet.students[row];
        format!("{}: not in the results", who(&row.id, &row.name))
    }));
    let (item, lms) = (&plan.column.item, plan.sheet.lms);
    tell(format!("{} to change in `{item}`; {same} already right.", count(changed.len(), "mark")));
    list("", changed);
    list(&format!("Left out, so {lms} keeps what it holds:"), left_out);
    super::marks::list_flags("Exported, but worth a look:", flagged);
    if plan.sheet.lists_groups() {
        let gradebook = &class.gradebook;
        let apart = gradebook.people.iter().filter(|person| {
            person.submission.is_some_and(|group| gradebook.students[group].total != person.total)
        });
        for person in apart {
            warn(format!("{} has a mark of their own; set it in {lms} by hand", person.id));
        }
    }
    if plan.entries.iter().any(|entry| matches!(entry.found, Match::Unsure(_))) {
        warn(wrap("say who each namesake is with --match STUDENT=USERNAME", 0, 2));
    }
}

fn write(args: &Args, context: &Context, class: &Class<'_>, plan: &Plan<'_>) -> Result<()> {
    report::publish(class, &context.folder)?;
    let save = |path: &Path, bytes: &[u8]| {
        atomic::write(path, bytes).map_err(|fault| Error::input(fault.to_string()))
    };
    tell("");
    if !args.is_one_zip() {
        save(&args.output, &if args.bare { plan.bare_file() } else { plan.file() })?;
        tell(format!("Wrote {}.", args.output.display()));
    }
    if let Some(path) = args.archive_path() {
        let ending = if args.text_feedback { "txt" } else { "html" };
        let feedback = Feedback { ending, sakai_folder: &args.feedback_folder };
        let feedback = Some(&feedback).filter(|_| !args.no_feedback);
        match export::archive(class, plan, &context.folder, feedback)? {
            Some(archive) => {
                save(&path, &archive.bytes)?;
                let pages = count(archive.pages, "feedback file");
                tell(format!("Wrote {}, with {pages}.", path.display()));
                if !archive.skipped.is_empty() {
                    warn(format!(
                        "it has no place for the feedback of {}",
                        archive.skipped.join(", ")
                    ));
                }
            }
            None => tell(format!(
                "No feedback archive: no exported mark is from a {} download.",
                args.to
            )),
        }
    }
    tell(match args.to {
        Lms::Brightspace => {
            "Importing it publishes the marks, if the item is linked to an assignment."
        }
        Lms::Sakai => {
            "Upload All takes the zip. Uploading again adds a second copy of the feedback."
        }
        Lms::Canvas => "Import it in the Gradebook; Re-Upload Submissions takes the feedback.",
        Lms::Moodle => {
            "Moodle skips rows that were graded there after the worksheet was downloaded."
        }
        Lms::Blackboard => "Upload it in the Grade Center. Blackboard takes no feedback archive.",
    });
    Ok(())
}
