//! Keeps work from being graded for another assignment than its own.

use super::fit::{BetterFit, Certainty, WorkSample};
use super::save::Joining;
use crate::prelude::*;
use crate::score;
use crate::workspace::{ChosenBy, Workspace};

/// Refuses a download that would spoil the chosen assignment's results, and warns of a lesser doubt.
pub fn check_download(
    workspace: &Workspace,
    sample: &WorkSample<'_>,
    path: &Path,
    joining: Joining,
) -> Result<()> {
    let Some(fit) = sample.better_fit(workspace) else { return Ok(()) };
    let (is_named, has_results) =
        (workspace.chosen_by == ChosenBy::User, workspace.folder.saved_verdicts()?.is_some());
    let refuses = match fit.certainty {
        Certainty::Possible => has_results && !is_named && !sample.is_usual_for(workspace),
        _ if is_named => has_results && joining == Joining::IfRelated,
        Certainty::Likely => has_results,
        Certainty::Evident => true,
    };
    let text = advice(workspace, &fit, "grade", path);
    if !refuses {
        workspace.warn(text);
        return Ok(());
    }
    let own = &workspace.assignment().name;
    let insist =
        if is_named { "--merge".to_owned() } else { format!("--assignment {}", quoted(own)) };
    Err(Error::input(format!(
        "{text}\nNothing was graded. If it is for `{own}` after all, add {insist}."
    )))
}

/// Says so if one student's work is for another assignment.
pub fn check_work(workspace: &Workspace, path: &Path) -> Result<()> {
    if workspace.course.assignments.len() > 1
        && let Some(fit) =
            WorkSample::of_one(path, workspace.submission(path)?).better_fit(workspace)
    {
        workspace.warn(advice(workspace, &fit, "check", path));
    }
    Ok(())
}

fn advice(
    workspace: &Workspace,
    BetterFit { name, why, .. }: &BetterFit,
    command: &str,
    path: &Path,
) -> String {
    let (own, path) = (&workspace.assignment().name, quoted(&path.to_string_lossy()));
    format!(
        "{path} looks like work for `{name}`, not `{own}`:\n  {why}. To {command} it for `{name}`, run\n  \
         grader {command} {path}{}",
        workspace.options_for(name)
    )
}

/// An assignment that lists no problems gains a new one only when its own download holds that too.
pub fn take_in_held_problems(workspace: &mut Workspace, sample: &WorkSample<'_>) -> Result<()> {
    if !sample.holds_new_problems(workspace)? {
        return Ok(());
    }
    let new = listed(workspace.new_problems().iter().map(|problem| &problem.id));
    let before = score::maximum(workspace.assignment());
    workspace.take_in_new_problems()?;
    let assignment = workspace.assignment();
    workspace.warn(format!(
        "`{}` lists no `problems`, and this download holds {new}, so that joins it:\n  \
         it is now out of {}, not {before}",
        assignment.name,
        score::maximum(assignment)
    ));
    Ok(())
}
