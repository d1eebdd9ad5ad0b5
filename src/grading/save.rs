//! The end of a run: joining it with the saved results, and writing the reports.

use super::merge::{MergeRules, merge, why_unrelated};
use crate::intake::Settlement;
use crate::prelude::*;
use crate::report::gradebook::changes;
use crate::score::Class;
use crate::store::marks::MarksStore;
use crate::workspace::Workspace;
use crate::{report, store};

/// What to do with results that are already saved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joining {
    /// Add to them, unless they seem to be another class's.
    IfRelated,
    Always,
    Replace,
}

pub struct Saved<'w> {
    pub class: Class<'w>,
    /// Whose marks moved; `None` where there was nothing to compare with.
    pub changes: Option<Vec<String>>,
    /// The grader failed in this run, whatever earlier ones did.
    pub has_fault: bool,
}

/// Stops a run that would mix two classes, or two assignments, in one results folder.
pub fn refuse_mixing(
    workspace: &Workspace,
    saved: Option<&RunRecord>,
    joining: Joining,
    origins: &[Origin],
    students: &[Identity],
) -> Result<()> {
    for (saved, origin) in
        saved.iter().flat_map(|saved| origins.iter().map(move |origin| (saved, origin)))
    {
        if let Some(why) =
            why_unrelated(saved, origin, students).filter(|_| joining == Joining::IfRelated)
        {
            let (path, root) = (&origin.path, workspace.folder.root().display());
            let ungraded =
                workspace.other_assignments().filter(|it| !it.folder.record_path().exists());
            let ungraded = ungraded.map(|it| quoted(&it.assignment().name)).collect_vec();
            let another = match &ungraded[..] {
                [] => "If it is another assignment, add that with `grader init --add`".to_owned(),
                names => {
                    format!("If it is another assignment, add --assignment {}", names.join(" or "))
                }
            };
            return Err(Error::input(format!(
                "{path} looks like another class than the one in {root}: {why}.\n{another}. Otherwise choose one of\n  \
                 --merge     keep both\n  \
                 --afresh    replace the saved results; manual marks are kept\n  \
                 --out DIR   put these results somewhere else"
            )));
        }
    }
    Ok(())
}

/// `everyone` is the whole download, of which `run` may hold only a few.
pub fn save<'w>(
    workspace: &'w Workspace,
    joining: Joining,
    run: RunRecord,
    everyone: &[Identity],
) -> Result<Saved<'w>> {
    let (assignment, folder, has_fault) =
        (workspace.assignment(), &workspace.folder, run.has_fault());
    // Read under the lock, since another run may have saved while this one was grading.
    let _lock = workspace.lock()?;
    // Results that are replaced afresh are read too, since markers' work outlives them.
    let (earlier, record) = match joining {
        Joining::Replace => (folder.saved_verdicts()?, run),
        _ => join(workspace, joining, run, everyone)?,
    };
    if let Some(earlier) = &earlier {
        MarksStore::new(assignment, folder).tie_times_to_work(earlier, &record)?;
        folder.remember_versions(earlier, &record)?;
    }
    let (saved, replaced) =
        if joining == Joining::Replace { (None, earlier) } else { (earlier, None) };
    let class = store::mark(assignment, record, folder)?;
    let changes = saved.map(|saved| changes(&class, &saved, folder));
    folder.save_record(&class.record)?;
    if let Some(RunRecord { students, origins, .. }) = &replaced {
        let (students, origins) =
            (count(students.len(), "student"), origins.iter().map(|it| &it.path));
        workspace.note(format!("Replaced the results of {students} from {}.", listed(origins)));
    }
    report::publish(&class, folder)?;
    Ok(Saved { class, changes, has_fault })
}

/// Rewrites the reports from the saved results.
pub fn republish(workspace: &Workspace) -> Result<Saved<'_>> {
    let (class, lock) = workspace.locked_class()?;
    if lock.is_none() {
        let root = workspace.folder.root().display();
        workspace.warn(format!("{root} is read-only, so the reports in it were not rewritten"));
        return Ok(Saved { class, changes: None, has_fault: false });
    }
    let changes =
        Some(changes(&class, &class.record, &workspace.folder)).filter(|it| !it.is_empty());
    report::publish(&class, &workspace.folder)?;
    Ok(Saved { class, changes, has_fault: false })
}

/// The saved results, and `run` with those of them that still count.
fn join(
    workspace: &Workspace,
    joining: Joining,
    run: RunRecord,
    everyone: &[Identity],
) -> Result<(Option<RunRecord>, RunRecord)> {
    let (folder, settlements) = (&workspace.folder, workspace.folder.settlements());
    let rules = MergeRules {
        uploads: workspace.assignment().policy.uploads,
        deadline: &store::deadlines(workspace.assignment(), folder)?,
        settlement: &|id| Settlement::read(&settlements, id).unwrap_or_default(),
    };
    let new: HashMap<_, _> = run.students.iter().map(|it| (&it.identity.id, it)).collect();
    let is_kept = |old: &StudentRecord| {
        new.get(&old.identity.id).is_none_or(|new| rules.prefers_saved(old, new))
    };
    let Some(saved) = folder.saved_record_for(&is_kept)? else { return Ok((None, run)) };
    refuse_mixing(workspace, Some(&saved), joining, &run.origins, everyone)?;
    let (record, notes) = merge(&saved, run, &rules);
    notes.iter().for_each(|text| workspace.note(text));
    Ok((Some(saved), record))
}
