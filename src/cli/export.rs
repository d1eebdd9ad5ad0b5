//! `grader export`.

use super::Outcome;
use super::globals::Globals;
use super::output::{self, can_ask, list, note, tell, warn};
use crate::export::{
    Destination, ExportPlan, Feedback, Filling, MarkChange, PlannedMark, parse_matches,
};
use crate::lms::{FEEDBACK_FOLDER, LmsSheet, gradebooks};
use crate::marking::{Marker, marker_name};
use crate::prelude::*;
use crate::report::terminal::wrap;
use crate::score::{Class, Match};
use crate::sheet::parse_mark;
use crate::store::exports::{ExportLog, PastExport};

const EXAMPLES: &str = "\
Examples:
  grader export --to canvas --gradebook export.csv --output upload.csv
  grader export --to sakai --gradebook download.zip --output upload.zip";

/// Fill in the LMS's gradebook file, and pack the feedback
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Which LMS the file came from
    #[arg(long, value_name = "LMS", ignore_case = true, value_parser = systems())]
    to: String,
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
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_mark(text, &1_000_000_u32.into(), false))]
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
    #[arg(long, value_name = "NAME", default_value = FEEDBACK_FOLDER)]
    feedback_folder: String,
}

fn systems() -> clap::builder::PossibleValuesParser {
    gradebooks().map(|(id, it)| clap::builder::PossibleValue::new(id).aliases(it.aliases)).into()
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open_to_change()?;
    let sheet = LmsSheet::read(&args.to, &args.gradebook)?;
    let (column, out_of) = (args.column.as_deref(), args.out_of.as_ref());
    let options = Filling { column, out_of, decimals: args.decimals, zeros: args.zeros };
    let class = workspace.class()?;
    let ending = if args.text_feedback { "txt" } else { "html" };
    let destination = Destination {
        gradebook: &args.gradebook,
        output: &args.output,
        archive: args.feedback.as_deref(),
        feedback: (!args.no_feedback).then_some(Feedback { ending, folder: &args.feedback_folder }),
        bare: args.bare,
    };
    destination.check(&class, sheet.format)?;
    let draft = ExportPlan::new(&class, &sheet, &options)?;
    if column.is_none() {
        draft.check_column(workspace.assignment(), &workspace.course.assignments)?;
    }
    let marker = Marker::new(workspace.assignment(), &workspace.folder, marker_name(None));
    let given = parse_matches(&args.matches, &class, &sheet)?;
    given.iter().try_for_each(|(id, key)| marker.link(id, Some(key.clone())))?;
    if can_ask() {
        let is_open = |entry: &&PlannedMark| given.iter().all(|(id, _)| *id != entry.person.id);
        draft.entries.iter().filter(is_open).try_for_each(|entry| ask(&marker, &sheet, entry))?;
    }

    let (class, lock) = workspace.locked_class()?;
    let plan = ExportPlan::new(&class, &sheet, &options)?;
    plan.check_overlap()?;
    describe(&class, &plan);
    if args.dry_run {
        tell("Nothing was written for upload.");
    } else {
        tell("");
        let log = ExportLog::read(&workspace.folder)?;
        destination.write(&workspace, &class, &plan)?;
        if lock.is_some() {
            let totals = plan.totals().collect_vec();
            let export = PastExport {
                at: marker.now,
                by: marker.name,
                lms: args.to.to_lowercase(),
                column: plan.column.item.clone(),
                file: args.output.display().to_string(),
                marks: totals.len(),
            };
            log.add(&workspace.folder, export, totals)?;
        }
        tell(sheet.format.how_to_upload);
    }
    Ok(Outcome::Done)
}

fn ask(marker: &Marker<'_>, sheet: &LmsSheet, entry: &PlannedMark) -> Result<()> {
    let Match::Unsure(rows) = &entry.found else { return Ok(()) };
    note(format!("Which row is {}?", entry.person.id.with_name(entry.person.name.as_deref())));
    for (place, &row) in rows.iter().enumerate() {
        let keys = sheet.students[row].keys().map(String::as_str).join(", ");
        note(format!("  {}  {}", place + 1, keys));
    }
    while let Some(answer) =
        output::ask("Type its number, or press Enter to leave this student out:")
    {
        let place = answer.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        if let Some(&row) = place.and_then(|place| rows.get(place)) {
            return marker.link(&entry.person.id, Some(sheet.students[row].id.0.clone()));
        }
    }
    Ok(())
}

fn describe(class: &Class<'_>, plan: &ExportPlan<'_>) {
    let (mut changed, mut left_out, mut flagged, mut same) = (vec![], vec![], vec![], 0);
    for PlannedMark { person, outcome, .. } in &plan.entries {
        let who = person.id.with_name(person.name.as_deref());
        match outcome {
            MarkChange::LeftOut(reason) => {
                left_out.push(format!("{who}: {reason}"));
                continue;
            }
            MarkChange::Unchanged => same += 1,
            MarkChange::Changed { from, to } => {
                let text =
                    format!("{who}: {} → {to}", if from.is_empty() { "blank" } else { from });
                changed.push(text);
            }
        }
        let flags = person.submission.iter().flat_map(|&it| &class.gradebook.students[it].flags);
        flagged.extend(flags.map(|flag| (person.id.as_str(), flag)));
    }
    left_out.extend(plan.other_rows.iter().map(|&row| {
        let row = &plan.sheet.students[row];
        format!("{}: not in the results", row.id.with_name(row.name.as_deref()))
    }));
    let (item, lms) = (&plan.column.item, plan.sheet.format.name);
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
    let is_open = |it: &PlannedMark| matches!(it.found, Match::Unsure(_) | Match::SameNumber(_));
    if plan.entries.iter().any(is_open) {
        warn("where a student's row is in doubt, say which with --match STUDENT=KEY");
    }
    if plan.entries.iter().any(|entry| entry.person.is_held_back) {
        let text = "zeros are held back until it is known whose each submission is; say so with \
                    `grader marks link`, or list everyone it is from with `grader marks members`";
        warn(wrap(text, "warning: ".len(), 2).trim_start());
    }
}
