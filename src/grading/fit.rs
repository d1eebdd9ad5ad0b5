//! Tells which assignment a download or a student's folder is for, from a few of its submissions.

use crate::intake::{Download, Sought, count_holding};
use crate::prelude::*;
use crate::workspace::{Workspace, problems_line};

/// Enough for a majority to mean something, and few enough to cost nothing.
const SAMPLED: usize = 7;

pub struct WorkSample<'a> {
    path: &'a Path,
    origin: Option<&'a Origin>,
    submissions: Vec<Submission>,
}

/// Another assignment, which the work fits better.
pub struct BetterFit {
    pub name: String,
    /// Completes "because".
    pub why: String,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The chosen assignment would take any program, so it may be meant all the same.
    Possible,
    /// Such as by what the work is called, or by the other's results.
    Likely,
    /// The chosen assignment's programs are not there.
    Evident,
}

impl<'a> WorkSample<'a> {
    /// `None` where the course leaves no choice.
    pub fn of_download(
        workspace: &Workspace,
        path: &'a Path,
        download: &'a Download,
    ) -> Option<Self> {
        let has_choice =
            workspace.course.assignments.len() > 1 || !workspace.new_problems().is_empty();
        let size = download.students().len();
        let places = (0..size).step_by(size.div_ceil(SAMPLED).max(1));
        has_choice.then(|| Self {
            path,
            origin: Some(download.origin()),
            submissions: places.filter_map(|place| download.load(place).ok()).collect(),
        })
    }

    pub fn of_one(path: &'a Path, submission: Submission) -> Self {
        Self { path, origin: None, submissions: vec![submission] }
    }

    /// Whether it fits the chosen assignment, and no other.
    pub fn leaves_no_doubt(&self, chosen: &Workspace) -> bool {
        let holds = |workspace: &Workspace| {
            self.held_by_most(workspace.assignment(), true).next().is_some()
        };
        self.was_graded_for(chosen).is_some()
            || (holds(chosen) && !chosen.other_assignments().any(|other| holds(&other)))
    }

    pub fn better_fit(&self, chosen: &Workspace) -> Option<BetterFit> {
        if self.was_graded_for(chosen).is_some() {
            return None;
        }
        let own = chosen.assignment();
        let (named, nameless): (Vec<_>, Vec<_>) =
            own.problems.iter().partition(|it| has_a_name(it));
        let sought = Sought::in_assignment(own);
        let lacks_named =
            named.iter().all(|it| self.holding(it, &sought) * 4 <= self.submissions.len());
        let lacks_own = lacks_named && nameless.is_empty();
        let fit = |other: Workspace| {
            let assignment = other.assignment();
            let held = |is_named| {
                let mut held = self.held_by_most(assignment, is_named);
                held.find(|it| own.problem(&it.id).is_err()).map(|it| &it.id)
            };
            let by_files = held(true);
            // A name such as `final` is in many a file's, so the programs count for more.
            let is_ruled_out = !lacks_named
                && assignment.problems.iter().all(has_a_name)
                && self.held_by_most(assignment, true).next().is_none();
            let by_name = || self.called_after(assignment, own).filter(|_| !is_ruled_out);
            let (why, certainty) = match (by_files, self.was_graded_for(&other).or_else(by_name)) {
                (Some(id), _) if lacks_own => {
                    (format!("it holds programs for {id}"), Certainty::Evident)
                }
                (_, Some(why)) => {
                    (why, if lacks_own { Certainty::Evident } else { Certainty::Likely })
                }
                // Students keep their earlier work beside the new, and a folder of one's own may hold any.
                (Some(id), None)
                    if lacks_named || (self.origin.is_some() && other.comes_after(chosen)) =>
                {
                    (format!("it holds programs for {id}"), Certainty::Possible)
                }
                _ => {
                    let id = lacks_own.then(|| held(false))??;
                    // A lone problem accepts a program of any name.
                    let certainty =
                        if named.len() > 1 { Certainty::Likely } else { Certainty::Possible };
                    (format!("its programs have other names, which {id} accepts"), certainty)
                }
            };
            Some(BetterFit { name: assignment.name.clone(), why, certainty })
        };
        // Of equals, the first.
        chosen.other_assignments().filter_map(fit).min_by_key(|it| std::cmp::Reverse(it.certainty))
    }

    /// Whether the work is for the problems that the course has gained, as well as for the older ones.
    pub fn holds_new_problems(&self, chosen: &Workspace) -> Result<bool> {
        let (new, sought) =
            (chosen.new_problems(), Sought::in_assignment(chosen.whole_assignment()));
        let is_held = |problem: &Problem| self.holding(problem, &sought) > 0;
        if new.is_empty() || !new.iter().all(|problem| is_held(problem)) {
            return Ok(false);
        }
        let old = chosen.assignment();
        let is_alike = |a: &Problem, b: &Problem| {
            !has_a_name(a) || !has_a_name(b) || (a.main.is_some() && a.main == b.main)
        };
        let can_tell = !new.iter().any(|new| old.problems.iter().any(|old| is_alike(new, old)));
        if can_tell && old.problems.iter().any(is_held) {
            return Ok(true);
        }
        if !can_tell && self.was_graded_for(chosen).is_some() {
            return Ok(false);
        }
        Err(Error::input(format!(
            "{} may be for {}, not for the problems in {}, so nothing was graded.\n\
             Make it an assignment of its own in {}, and grade with --assignment NAME:\n  \
             [assignments.NAME]\n  {}\n\
             Or list all of `{}`'s problems:\n  [assignments.{}]\n  {}",
            self.path.display(),
            listed(new.iter().map(|problem| &problem.id)),
            chosen.folder.root().display(),
            chosen.relative(&chosen.course.config),
            problems_line(new.iter().copied()),
            old.name,
            old.name,
            problems_line(&chosen.whole_assignment().problems),
        )))
    }

    fn holding(&self, problem: &Problem, sought: &[Sought]) -> usize {
        count_holding(problem, sought, &self.submissions)
    }

    fn is_most(&self, count: usize) -> bool {
        count * 2 > self.submissions.len()
    }

    /// Among its problems that have a name, or among those that have none.
    fn held_by_most<'p>(
        &self,
        assignment: &'p Assignment,
        is_named: bool,
    ) -> impl Iterator<Item = &'p Problem> {
        let sought = Sought::in_assignment(assignment);
        let problems = assignment.problems.iter().filter(move |it| has_a_name(it) == is_named);
        problems.filter(move |problem| self.is_most(self.holding(problem, &sought)))
    }

    /// Whether the assignment has been graded from this very place, as by a script that runs again.
    pub fn is_usual_for(&self, workspace: &Workspace) -> bool {
        let record = workspace.folder.saved_verdicts().ok().flatten();
        let mut earlier = record.iter().flat_map(|record| &record.origins);
        self.origin.is_some_and(|origin| earlier.any(|it| it.path == origin.path))
    }

    /// What shows that the assignment's saved results are of this download, or of an earlier one like it.
    fn was_graded_for(&self, workspace: &Workspace) -> Option<String> {
        let origin = self.origin?;
        let record = workspace.folder.saved_verdicts().ok()??;
        let is_alike = |old: &Origin| {
            old.layout == origin.layout && old.lms_assignment == origin.lms_assignment
        };
        if let Some(title) =
            origin.lms_assignment.as_ref().filter(|_| record.origins.iter().any(is_alike))
        {
            return Some(format!("its results are of the LMS's assignment {title:?} too"));
        }
        let is_saved = |submission: &&Submission| {
            let saved = record.student(&submission.identity.id);
            saved.is_some_and(|saved| saved.digest == digest_files(&submission.files))
        };
        let why = "its results are of the same submissions";
        self.is_most(self.submissions.iter().filter(is_saved).count()).then(|| why.to_owned())
    }

    fn called_after(&self, other: &Assignment, chosen: &Assignment) -> Option<String> {
        let file = self.path.file_name().map(|it| it.display().to_string());
        let mut names = self.origin?.lms_assignment.clone().into_iter().chain(file);
        let name = names.find(|name| mentioned(name, other) > mentioned(name, chosen))?;
        Some(format!("it is called {name:?}"))
    }
}

/// Without one, any program could be the problem's.
fn has_a_name(problem: &Problem) -> bool {
    problem.main.is_some() || problem.unit_tests.is_some() || !problem.provided.places.is_empty()
}

/// The length of the assignment's name or title, if `text` has it. `Lab 2.zip` has `lab2` and, less
/// exactly, `lab`; `lab20.zip` does not have `lab2`.
fn mentioned(text: &str, assignment: &Assignment) -> Option<usize> {
    let words = name_parts(text);
    let is_there =
        |name: &Vec<String>| !name.is_empty() && words.windows(name.len()).contains(&name[..]);
    let names = [&assignment.name, &assignment.title].map(|name| name_parts(name));
    names.into_iter().filter(is_there).map(|name| name.len()).max()
}
