//! Matches saved results to the course's assignments, which may have changed since.

use super::Workspace;
use super::graded::{is_listed, problems_line};
use crate::paths;
use crate::prelude::*;
use crate::store::Owner;

/// The assignment whose results these are, among those that `may_own` them.
pub fn find_owner(
    course: &Course,
    owner: &Owner,
    may_own: impl Fn(&Assignment) -> bool,
) -> Option<usize> {
    let is_by_name =
        !owner.is_unnamed() || course.assignments.iter().any(|it| it.name == owner.assignment);
    let has_just_its_problems = |each: &Assignment| {
        let is_own = |id: &&String| {
            each.lists_problems || owner.problems.contains(*id) || !is_listed(course, id)
        };
        each.problems.iter().map(|it| &it.id).filter(is_own).sorted().eq(&owner.problems)
    };
    let fits = |each: &Assignment| match is_by_name {
        true => each.name == owner.assignment,
        false => has_just_its_problems(each),
    };
    let fitting = course.assignments.iter().positions(|each| fits(each) && may_own(each));
    fitting.min_by_key(|&index| !course.assignments[index].lists_problems)
}

/// Whether results from before the course had assignments remain one of their own, `default`.
pub fn remains_default(course: &Course, owner: &Owner, root: &Path) -> bool {
    // An older release made such an assignment start again, and left these behind.
    let has_started_again = |each: &Assignment| {
        owner.problems.iter().all(|id| each.problem(id).is_ok())
            && Owner::of(&root.join(&each.name)).is_some()
    };
    owner.is_unnamed()
        && !owner.problems.is_empty()
        && find_owner(course, owner, |_| true).is_none()
        && (Owner::has_label(root) || !course.assignments.iter().any(has_started_again))
}

/// What to say where they may have been meant for an assignment that has some of their problems.
pub fn doubt_about_default(course: &Course, root: &Path) -> Option<String> {
    let (default, others) = course.assignments.split_first()?;
    let shares =
        |each: &&Assignment| each.problems.iter().any(|it| default.problem(&it.id).is_ok());
    let other = &others.iter().find(shares).filter(|_| default.name == DEFAULT_ASSIGNMENT)?.name;
    Some(format!(
        "the results in {} fit no assignment exactly, so they remain `{DEFAULT_ASSIGNMENT}`.\n  \
         If they are not `{other}`'s, add [assignments.{DEFAULT_ASSIGNMENT}] first, with this line:\n  {}\n  \
         If they are, give `{other}` that line and run `grader report`; then add to it.",
        root.display(),
        problems_line(&default.problems)
    ))
}

impl Workspace {
    /// Warns of markers' work that may be this assignment's, and that it does not read.
    pub fn warn_of_stranded_marks(&self) {
        let (name, usual) = (&self.assignment.name, self.folder.usual_marks());
        if usual != self.folder.marks() && paths::entries(&usual.join("students")).next().is_some()
        {
            let (usual, marks) = (usual.display(), self.relative(self.folder.marks()));
            self.warn(format!("the marks in {usual} are not used, since `marks_folder` is {marks}; move them there"));
        }
        if self.has_named_folder() || self.folder.record_path().exists() {
            return;
        }
        let outer = self.home().join(super::DEFAULT_OUT);
        let roots =
            paths::entries(&outer).map(|entry| entry.path()).sorted().chain([outer.clone()]);
        for root in roots.filter(|root| self.places.iter().all(|place| place.root != *root)) {
            let may_be_ours = |it: &Owner| {
                it.problems.is_empty()
                    || it.problems.iter().any(|id| self.assignment.problem(id).is_ok())
            };
            if Owner::of(&root).is_some_and(|owner| may_be_ours(&owner)) {
                self.warn(format!(
                    "no assignment uses the marks in {root}. If they are `{name}`'s, delete\n  \
                     run.json and assignment.json there, and grade with\n  --assignment {} --out {root}",
                    quoted(name),
                    root = root.display(),
                ));
            }
        }
    }
}
