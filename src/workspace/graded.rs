//! Keeps an assignment that lists no `problems` to those that it was graded on.

use super::Workspace;
use crate::prelude::*;
use crate::score;
use crate::store::Owner;

impl Workspace {
    /// The problems that were added to the course since this assignment was graded, and that no
    /// assignment lists. Its marks leave them out.
    pub fn new_problems(&self) -> Vec<&Problem> {
        let all = self.whole_assignment().problems.iter();
        all.filter(|problem| self.assignment.problem(&problem.id).is_err()).collect()
    }

    /// Makes [`Self::new_problems`] part of the assignment.
    pub fn take_in_new_problems(&mut self) -> Result<()> {
        // Results without a name are known by their problems, so they are given it first.
        drop(self.lock()?);
        self.assignment = self.whole_assignment().clone();
        Ok(())
    }

    pub fn warn_of_new_problems(&self) {
        let (new, name) = (self.new_problems(), &self.assignment.name);
        if !new.is_empty() {
            self.warn(format!(
                "`{name}` was graded without {}, and stays out of {}. Say which problems it has:\n  \
                 [assignments.{name}]\n  {}",
                listed(new.iter().map(|problem| &problem.id)),
                score::maximum(&self.assignment),
                problems_line(&self.assignment.problems),
            ));
        }
    }
}

/// The problems that the assignment has only because they were added to the course after it was graded.
pub fn added_since(assignment: &Assignment, owner: &Owner) -> Vec<String> {
    let ids = || assignment.problems.iter().map(|problem| &problem.id);
    let was_graded = |id: &String| owner.problems.contains(id);
    // With none in common, they were renamed.
    if assignment.lists_problems || !ids().any(was_graded) {
        return Vec::new();
    }
    let is_in_a_level = |id: &String| assignment.levels.iter().any(|it| it.problems.contains(id));
    ids().filter(|id| !was_graded(id) && !is_in_a_level(id)).cloned().collect()
}

pub fn is_listed(course: &Course, problem: &str) -> bool {
    course.assignments.iter().any(|each| each.lists_problems && each.problem(problem).is_ok())
}

/// The setting that gives an assignment just these.
pub fn problems_line<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> String {
    let ids = problems.into_iter().map(|problem| problem.id.as_str()).collect_vec();
    format!("problems = {}", toml::Value::from(ids))
}
