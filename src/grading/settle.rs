//! Works out which upload, main or patched copy counts for a student.

use std::fs;

use crate::intake::{self, Located, Settlement, Sought, Uploads, Wanted};
use crate::lms;
use crate::paths::relative;
use crate::prelude::*;
use crate::workspace::Workspace;

pub struct Choices<'a> {
    pub upload: Option<&'a str>,
    /// Each problem, with its file.
    pub mains: &'a [(String, String)],
    pub missing: &'a [String],
    pub patched: Option<&'a Path>,
}

impl Choices<'_> {
    pub fn is_empty(&self) -> bool {
        self.upload.is_none()
            && self.patched.is_none()
            && self.mains.is_empty()
            && self.missing.is_empty()
    }
}

/// Adds `choices` to what has been decided, and checks the whole. Nothing is saved.
pub fn amended_settlement(
    workspace: &Workspace,
    record: &RunRecord,
    student: &StudentId,
    choices: &Choices<'_>,
) -> Result<Settlement> {
    let mut settlement = Settlement::read(&workspace.folder.settlements(), student)?;
    amend(&mut settlement, choices, workspace)?;
    match uploads(workspace, record, student) {
        Some(uploads) => verify(&mut settlement, choices, workspace.assignment(), &uploads)?,
        None => workspace
            .warn("the download cannot be opened from here, so this was not checked against it"),
    }
    Ok(settlement)
}

fn amend(settlement: &mut Settlement, choices: &Choices<'_>, workspace: &Workspace) -> Result<()> {
    for id in choices.mains.iter().map(|(problem, _)| problem).chain(choices.missing) {
        workspace.assignment().problem(id).map_err(Error::Input)?;
    }
    for problem in choices.missing {
        settlement.main.remove(problem);
        settlement.missing.insert(problem.clone());
    }
    for (problem, file) in choices.mains {
        settlement.missing.remove(problem);
        settlement.main.insert(problem.clone(), file.clone());
    }
    settlement.upload = choices.upload.map(str::to_owned).or(settlement.upload.take());
    if let Some(path) = choices.patched {
        let patched = path.canonicalize().map_err(in_file(path))?;
        let folder = workspace.folder.settlements();
        let made = fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
        let folder = made.map_err(cannot("create", &folder))?;
        settlement.patched = Some(relative(&patched, &folder).to_string_lossy().into_owned());
    }
    Ok(())
}

/// From the last download that was graded with this student in it.
pub(super) fn uploads(
    workspace: &Workspace,
    record: &RunRecord,
    student: &StudentId,
) -> Option<Uploads> {
    record.origins.iter().rev().find_map(|origin| {
        let download = workspace.download(&workspace.place_of(origin), lms::named(&origin.layout));
        download.ok()?.into_uploads(student)
    })
}

/// Refuses a choice that would not grade, and records what it was a choice among.
fn verify(
    settlement: &mut Settlement,
    choices: &Choices<'_>,
    assignment: &Assignment,
    uploads: &Uploads,
) -> Result<()> {
    if let Some(upload) = choices.upload {
        settlement.upload = Some(uploads.find(upload).map_err(Error::Input)?);
    }
    settlement.seen = Some(uploads.fingerprint());
    let submission = uploads.load(settlement)?;
    let refuse = |why: &Explanation| {
        Err(Error::input(format!("that would not settle it, so nothing was saved. {why}")))
    };
    if let Some(why) = &submission.attention {
        return refuse(why);
    }
    let doubts = locating(assignment, |wanted| {
        choices.mains.iter().find(|(id, _)| id == wanted.problem)?;
        match intake::locate(&submission, wanted) {
            Located::NeedsAttention(why) => Some(why),
            _ => None,
        }
    })?;
    doubts.iter().flatten().next().map_or(Ok(()), refuse)
}

/// Lets `look` search for each problem's program, as grading would.
pub(super) fn locating<T>(
    assignment: &Assignment,
    look: impl Fn(Wanted<'_>) -> T,
) -> Result<Vec<T>> {
    let all = Sought::in_assignment(assignment);
    let each = |problem: &Problem| {
        let libraries = intake::load_libraries(&problem.libraries)?;
        let provided = &intake::load_provided(problem, &libraries)?;
        Ok(Sought::among(&all, Wanted::of(problem, &libraries, provided), &look))
    };
    assignment.problems.iter().map(each).collect()
}
