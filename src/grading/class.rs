//! Grades a class's download.

use super::save::{Joining, Saved, refuse_mixing, save};
use crate::author::hunt::{ClassHunt, after_grading};
use crate::author::leniency;
use crate::diagnose::{Effort, diagnose_class};
use crate::exec::interrupt;
use crate::intake::Download;
use crate::intake::Sought;
use crate::prelude::*;
use crate::runner::{self, Batch, Engine, Suite};
use crate::workspace::{RunOptions, Workspace};

pub struct GradeOptions<'a> {
    pub path: &'a Path,
    /// Empty for everyone.
    pub students: &'a [String],
    pub joining: Joining,
    pub running: RunOptions,
    pub hunting: Option<ClassHunt>,
    pub diagnosing: Option<Effort>,
}

/// A download that has been opened and checked, with nothing run yet.
pub struct ClassRun<'w> {
    pub workspace: &'w Workspace,
    pub options: &'w GradeOptions<'w>,
    pub download: Download,
    /// Places in the download.
    pub chosen: Vec<usize>,
    pub engine: Engine,
}

impl<'w> ClassRun<'w> {
    pub fn new(
        workspace: &'w Workspace,
        options: &'w GradeOptions<'w>,
        download: Download,
    ) -> Result<Self> {
        let chosen = choose(&download, options.students)?;
        let (origin, everyone) = (download.origin(), download.students());
        if let Some(saved) =
            refuse_mixing(workspace, options.joining, std::slice::from_ref(origin), everyone)?
        {
            warn_of_departed(workspace, &saved, origin, everyone);
        }
        leniency::warn(workspace, &workspace.assignment().problems);
        // Finds an unwritable folder now, and not after an hour's grading.
        drop(workspace.lock()?);
        workspace.folder.remove_abandoned();
        let engine =
            workspace.engine_for_class(options.running, options.path, workspace.folder.cache());
        Ok(Self { workspace, options, download, chosen, engine })
    }

    /// Gives the engine's statistics too.
    pub fn grade_and_save(self) -> Result<(Saved<'w>, serde_json::Value)> {
        let record = self.grade(&self.suites()?, |_| true);
        let stats = self.workspace.finish(self.engine);
        Ok((save(self.workspace, self.options.joining, record, self.download.students())?, stats))
    }

    pub fn suites(&self) -> Result<Vec<Suite<'_>>> {
        let suites = Suite::load_all(&self.engine, &self.workspace.assignment().problems)?;
        Ok(suites.into_iter().map(Suite::timed).collect())
    }

    /// Those of the chosen students who are `wanted`.
    pub fn grade<'s>(
        &'s self,
        suites: &[Suite<'s>],
        wanted: impl Fn(&StudentId) -> bool,
    ) -> RunRecord {
        let Self { workspace, download, engine, .. } = self;
        let chosen = self.chosen.iter().map(|&index| (index, download.students()[index].clone()));
        let (places, students): (Vec<usize>, Vec<Identity>) =
            chosen.filter(|(_, it)| wanted(&it.id)).unzip();
        let batch = Batch {
            suites,
            mains: Sought::in_assignment(workspace.assignment()),
            students: &students,
            tries_despite_warnings: true,
            origin: &download.origin().path,
            load: &|index| {
                let submission = download.load(places[index])?;
                workspace.folder.keep_for_markers(&submission).map(|()| submission)
            },
        };
        let mut students =
            runner::grade(engine, &batch, &workspace.observer.grading(students.len(), suites));
        if let Some(hunting) = &self.options.hunting {
            after_grading(workspace, hunting, engine, &batch, &mut students);
        }
        if let Some(effort) = self.options.diagnosing {
            diagnose_class(workspace, effort, engine, &batch, &mut students);
        }
        let origins = vec![download.origin().clone()];
        let mut record = Suite::run_record(suites, workspace.assignment(), origins, students);
        self.time_references(suites, &mut record);
        record
    }

    /// Only where somebody has a time to compare.
    fn time_references(&self, suites: &[Suite<'_>], record: &mut RunRecord) {
        let timed = record.results().filter(|it| it.cases.iter().any(|case| case.timed));
        let timed: HashSet<&String> = timed.map(|it| &it.id).collect();
        let suites = suites.iter().filter(|it| timed.contains(&it.problem.id)).collect_vec();
        let times = self.engine.map(&suites, |_, suite| suite.time_reference());
        interrupt::checkpoint();
        for (id, times) in suites.iter().map(|it| &it.problem.id).zip(times) {
            match (record.suites.get_mut(id), times) {
                (Some(suite), Ok(times)) => suite.reference_times = times,
                (_, Err(error)) => self.workspace.warn(format!(
                    "the reference of {id} was not timed, which changes no mark: {error}"
                )),
                (None, _) => {}
            }
        }
    }
}

/// The places in the download of the students named, or of everyone.
fn choose(download: &Download, ids: &[String]) -> Result<Vec<usize>> {
    let all = || download.students().iter().map(|student| student.id.as_str());
    if let Some(id) = ids.iter().find(|id| !all().any(|known| known == *id)) {
        return Err(Error::input(format!(
            "there is no student `{id}` in {}{}",
            download.origin().path,
            suggestion(id, all())
        )));
    }
    Ok(all().positions(|id| ids.is_empty() || ids.iter().any(|named| named == id)).collect())
}

/// A renamed folder would otherwise leave one student with two marks, unnoticed.
fn warn_of_departed(
    workspace: &Workspace,
    saved: &RunRecord,
    origin: &Origin,
    everyone: &[Identity],
) {
    let present: BTreeSet<&StudentId> = everyone.iter().map(|student| &student.id).collect();
    let from_there = saved.students.iter().filter(|student| student.origin == origin.path);
    for id in from_there.map(|student| &student.identity.id).filter(|id| !present.contains(id)) {
        workspace.warn(format!(
            "{id} is no longer in {}, and keeps the saved results; --afresh drops them",
            origin.path
        ));
    }
}
