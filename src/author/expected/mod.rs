//! Works out expected outputs from the reference.

mod answer;
mod standing;
mod trouble;

use crate::lang::Session;
use crate::prelude::*;
use crate::runner::{Engine, Judge};
use crate::store::atomic;
use crate::workspace::{RunOptions, Workspace};

/// One expected file of a case, or the case itself if the reference fails on it.
pub struct Review<'a> {
    pub test: &'a OutputTest,
    pub path: PathBuf,
    pub state: OutputState,
    /// About the file, which is written all the same.
    pub warnings: Vec<String>,
}

impl<'a> Review<'a> {
    fn new(test: &'a OutputTest, path: PathBuf, state: OutputState) -> Self {
        Self { test, path, state, warnings: Vec::new() }
    }
}

/// How a saved file stands against the reference's answer.
pub enum OutputState {
    /// They agree.
    Current,
    /// None is saved.
    Missing { output: Vec<u8> },
    /// A generated file that the reference no longer gives. Without `output`, none is needed now.
    Stale { output: Option<Vec<u8>>, line: Option<usize> },
    /// A hand-written file that the reference does not meet.
    Disagrees { message: String, difference: Option<Difference> },
    /// None is saved, and only a person can write one. `printed` is the start of the reference's.
    Unwritten { printed: String },
    /// Why the reference gave no output.
    ReferenceFailed(String),
}

impl OutputState {
    fn to_write(&self) -> Option<&[u8]> {
        match self {
            Self::Missing { output } | Self::Stale { output: Some(output), .. } => Some(output),
            _ => None,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Disagrees { .. } | Self::Unwritten { .. } | Self::ReferenceFailed(_))
    }
}

/// Reviews every problem that has a reference, or `only` that one.
pub fn review_course<'w>(
    workspace: &'w Workspace,
    only: Option<&str>,
    options: RunOptions,
) -> Result<Vec<Review<'w>>> {
    let (of_units, problems): (Vec<_>, Vec<_>) =
        workspace.problems(only)?.into_iter().partition(|problem| problem.has_only_unit_tests());
    if !of_units.is_empty() {
        let cause = format!(
            "regen does not apply to {}: unit tests hold their own expected values, and `grader \
             audit` checks them against the reference",
            listed(of_units.iter().map(|problem| &problem.id))
        );
        if problems.is_empty() {
            return Err(Error::input(cause));
        }
        workspace.note(cause);
    }
    if problems.iter().all(|problem| problem.reference.is_none()) {
        let cause =
            "no problem here has a reference; add `reference = \"FOLDER\"` with a solution in it";
        return Err(Error::in_file(&workspace.course.config, cause));
    }
    let engine = workspace.engine_for_own_code(options);
    let mut cases = Vec::new();
    for problem in problems {
        if problem.unit_tests.is_some() {
            workspace.note(format!("regen does not apply to the unit tests of {}", problem.id));
        }
        match &problem.reference {
            Some(reference) => cases.extend(review(&engine, problem, reference)?),
            None => workspace
                .note(format!("{} has no reference; its outputs are left as they are", problem.id)),
        }
    }
    workspace.finish(engine);
    Ok(cases)
}

/// Writes the outputs that are missing or stale, unless the reference is in doubt.
pub fn save_outputs(reviews: &[Review<'_>]) -> Result<()> {
    let failed = reviews.iter().filter(|it| it.state.is_failure()).map(|it| it.test.place());
    let failures = failed.dedup().count();
    if reviews.iter().any(|it| matches!(it.state, OutputState::Unwritten { .. })) {
        return Err(Error::input(
            "nothing was written; with this `compare`, you write the expected outputs and regen only checks them",
        ));
    }
    if failures > 0 {
        let is_own = |it: &Review<'_>| it.state.is_failure() && it.test.has_own_output();
        let or = if reviews.iter().any(is_own) {
            ", or remove an output to have it written anew"
        } else {
            ""
        };
        return Err(Error::input(format!(
            "the reference fails {}, so nothing was written; mend the reference or the test{or}",
            count(failures, "case")
        )));
    }
    let changes = reviews.iter().filter_map(|Review { path, state, .. }| match state {
        OutputState::Missing { output } => Some((&**path, Some(&**output))),
        OutputState::Stale { output, .. } => Some((path, output.as_deref())),
        _ => None,
    });
    Ok(atomic::write_together(changes)?)
}

/// Runs `reference` on every case of `problem`.
pub fn review<'a>(
    engine: &Engine,
    problem: &'a Problem,
    reference: &Tool,
) -> Result<Vec<Review<'a>>> {
    let judge = Judge::new(engine, problem)?;
    let reference = judge.tool("reference", reference)?;
    let each = |session: &mut Session, &test: &&'a OutputTest| match answer::answer(
        test, &reference, &judge, session,
    )? {
        Ok(answer) => {
            let mut reviews = standing::standings(test, &answer, &judge, session)?;
            trouble::heed(&mut reviews, &answer, &reference.program);
            Ok(reviews)
        }
        Err(how) => {
            let (path, state) = (test.place().to_owned(), OutputState::ReferenceFailed(how));
            Ok(vec![Review::new(test, path, state)])
        }
    };
    engine.map(&problem.output_tests().collect_vec(), each).into_iter().flatten_ok().collect()
}
