//! `grader status`.

use super::Outcome;
use super::choosing::warn_of_loose_ends;
use super::globals::Globals;
use super::output::{self, say};
use crate::grading::{AssignmentStatus, ResultsStatus};
use crate::prelude::*;
use crate::report::terminal::{BOLD, DIM, styled, wrap};
use crate::score::show_time;
use crate::workspace::{ChosenBy, RunOptions};

const JSON_FORMAT: u32 = 1;
const LABEL_WIDTH: usize = 10;

/// Show where every assignment stands, and what to do next
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, globals: &Globals) -> Result<Outcome> {
    let workspace = globals.open()?;
    let shown = match workspace.chosen_by == ChosenBy::User || workspace.has_named_folder() {
        true => vec![workspace.clone()],
        false => workspace.each_assignment().collect(),
    };
    shown.iter().for_each(warn_of_loose_ends);
    let engine = workspace.engine_for_own_code(RunOptions::default());
    let all = shown.iter().map(|each| AssignmentStatus::of(each, &engine)).collect_vec();
    if args.json {
        output::json(&serde_json::json!({ "format": JSON_FORMAT, "assignments": all }))?;
    } else {
        let blocks = all.iter().zip(&shown).map(|(it, each)| block(it, &each.assignment().policy));
        say(blocks.format("\n\n"));
    }
    let unread = all.iter().filter(|it| it.error.is_some()).map(|it| &it.name).collect_vec();
    match unread.is_empty() {
        true => Ok(Outcome::Done),
        false => {
            Err(Error::input(format!("{} cannot be read, for the reason shown", listed(unread))))
        }
    }
}

fn block(status: &AssignmentStatus, policy: &Policy) -> String {
    let AssignmentStatus { name, title, maximum, due, folder, error, results, next } = status;
    let heading = if title == name { name.clone() } else { format!("{name}: {title}") };
    let due = due.map(|due| format!(", due {}", show_time(due, policy))).unwrap_or_default();
    let mut lines = vec![format!("{} (out of {maximum}{due})", styled(BOLD, visible(heading)))];
    let rows = match (error, results) {
        (Some(error), _) => vec![("Error", error.clone())],
        (_, Some(results)) => rows(results, folder, policy),
        (_, None) => vec![("Graded", "not yet".to_owned())],
    };
    let row = |(label, text): (&str, String)| {
        wrap(&printable(format!("{label:LABEL_WIDTH$}{text}")), 2, 2 + LABEL_WIDTH)
    };
    lines.extend(rows.into_iter().map(row));
    match next {
        // It stays on one line, to be copied.
        Some(next) => lines.extend([
            row(("Next", format!("{}:", next.why))),
            format!("    {}", styled(BOLD, visible(&next.command))),
        ]),
        None if error.is_none() => {
            lines.push(styled(DIM, row(("Next", "nothing; all is exported".into()))))
        }
        None => {}
    }
    lines.join("\n")
}

fn rows(results: &ResultsStatus, folder: &str, policy: &Policy) -> Vec<(&'static str, String)> {
    let names = |ids: &[StudentId]| listed(ids.iter().map(StudentId::as_str));
    let who =
        |ids: &[StudentId]| (!ids.is_empty()).then(|| format!("{}: {}", ids.len(), names(ids)));
    let ResultsStatus { submissions, graded, finished, changed_suites, .. } = results;
    let late = results.late_counts.in_words().map(|counts| match &results.late[..] {
        [] => counts,
        ids => format!("{counts} ({})", names(ids)),
    });
    let absent = match &results.absent {
        Some(ids) => who(ids).unwrap_or("nobody".to_owned()),
        None => "not known without a roster".to_owned(),
    };
    let to_mark =
        results.left_to_mark.iter().map(|(part, waiting)| format!("{part} for {waiting}"));
    let tests = match changed_suites.is_empty() {
        true => "the same as at grading".to_owned(),
        false => format!("changed since grading, in {}", listed(changed_suites)),
    };
    let exported = results.exports.last().map_or("not yet".to_owned(), |last| {
        let (marks, when) = (count(last.marks, "mark"), show_time(last.at, policy));
        let since = who(&results.not_exported).map(|who| format!("; new or changed since, {who}"));
        format!(
            "{marks} to `{}` in {} on {when}{}",
            last.column,
            last.file,
            since.unwrap_or_default()
        )
    });
    let submissions = count(*submissions, "submission");
    let rows = [
        ("Graded", Some(format!("{graded} of {submissions}, {finished} finished; in {folder}"))),
        ("Withheld", who(&results.withheld)),
        ("Absent", Some(absent)),
        ("Late", late),
        ("To mark", unless_blank(&to_mark.format(", ").to_string())),
        ("Flagged", who(&results.flagged)),
        ("Suite", Some(tests)),
        ("Exported", Some(exported)),
    ];
    rows.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}
