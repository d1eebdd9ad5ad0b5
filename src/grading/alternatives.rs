//! What an instructor can choose among when settling a student.

use super::settle::{locating, uploads};
use crate::intake::{Located, Settlement, Uploads, Wanted, entries, locate};
use crate::prelude::*;
use crate::score::show_time;
use crate::workspace::Workspace;

pub struct Alternatives {
    pub heading: String,
    pub each: Vec<Alternative>,
}

pub struct Alternative {
    pub what: String,
    /// Those of `settle` that choose it; `None` if it would be refused.
    pub options: Option<String>,
    /// It is what the next run would grade.
    pub counts: bool,
}

/// The uploads, then each problem's entries in the upload that counts.
/// `None` if the download cannot be opened.
pub fn alternatives(
    workspace: &Workspace,
    record: &RunRecord,
    student: &StudentId,
    settlement: &Settlement,
) -> Result<Option<Vec<Alternatives>>> {
    let Some(uploads) = uploads(workspace, record, student) else { return Ok(None) };
    let (assignment, submission) = (workspace.assignment(), uploads.load(settlement)?);
    let is_settled = submission.attention.is_none();
    let mut all = vec![of_uploads(&uploads, settlement, is_settled, &assignment.policy)?];
    if is_settled {
        all.extend(locating(assignment, |wanted| of_problem(&submission, wanted))?);
    }
    all.retain(|it| !it.each.is_empty());
    Ok(Some(all))
}

fn of_uploads(
    uploads: &Uploads,
    settlement: &Settlement,
    is_settled: bool,
    policy: &Policy,
) -> Result<Alternatives> {
    let counted = uploads.counted(settlement);
    let alternative = |(index, upload): (usize, &Identity)| -> Result<Alternative> {
        let choice = uploads.choice_of(index);
        let chosen = Settlement { upload: Some(choice.clone()), ..settlement.clone() };
        let is_usable = uploads.load(&chosen)?.attention.is_none();
        let time = upload.submitted.map(|it| format!(", handed in {}", show_time(it, policy)));
        Ok(Alternative {
            what: format!("{}. {}{}", index + 1, shown(upload.upload()), time.unwrap_or_default()),
            options: is_usable.then(|| format!("--upload {}", quoted(&choice))),
            counts: is_settled && index == counted,
        })
    };
    let each = uploads.identities().enumerate().map(alternative).try_collect()?;
    Ok(Alternatives { heading: "Uploads, oldest first".to_owned(), each })
}

fn of_problem(submission: &Submission, wanted: Wanted<'_>) -> Alternatives {
    let (problem, now) = (wanted.problem, locate(submission, wanted));
    let graded = now.found_program().map(|program| (&program.sources, program.digest()));
    let alternative = |entry: String| {
        let mut chosen = submission.clone();
        chosen.chosen_mains.insert(problem.to_owned(), entry.clone());
        let program = locate(&chosen, wanted).program().ok()?;
        Some(Alternative {
            options: Some(format!("--main {}={}", quoted(problem), quoted(&entry))),
            what: shown(entry),
            counts: graded == Some((&program.sources, program.digest())),
        })
    };
    let mut each = entries(submission, wanted).into_iter().filter_map(alternative).collect_vec();
    let is_confirmed = submission.confirmed_missing.contains(problem);
    let is_in_doubt = matches!(now, Located::NeedsAttention(_));
    // A program that is found is graded, whatever is said to be missing.
    let mut missing = submission.clone();
    missing.chosen_mains.remove(problem);
    if (is_confirmed || is_in_doubt) && locate(&missing, wanted).found_program().is_none() {
        let options = Some(format!("--missing {}", quoted(problem)));
        let what = "none: it was not handed in".to_owned();
        each.push(Alternative { what, options, counts: is_confirmed });
    }
    let doubt = if is_in_doubt { ", which needs attention" } else { "" };
    Alternatives { heading: format!("Entries for {problem}{doubt}"), each }
}
