//! Grades a class's download.

use std::sync::Once;

use super::save::{Joining, Saved, refuse_mixing, save};
use crate::author::hunt::{ClassHunt, after_grading};
use crate::author::leniency;
use crate::diagnose::{Effort, diagnose_class};
use crate::exec::interrupt;
use crate::intake::Download;
use crate::intake::Sought;
use crate::prelude::*;
use crate::report::pages::write_report_so_far;
use crate::runner::{self, Batch, Engine, Pacing, Suite};
use crate::score::Class;
use crate::store::atomic;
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
    /// What each student's tests took in the saved results.
    earlier_cpu_ms: HashMap<StudentId, u64>,
}

impl<'w> ClassRun<'w> {
    pub fn new(
        workspace: &'w Workspace,
        options: &'w GradeOptions<'w>,
        download: Download,
    ) -> Result<Self> {
        let chosen = choose(&download, options.students)?;
        let (origin, everyone) = (download.origin(), download.students());
        let saved = workspace.folder.saved_verdicts()?;
        refuse_mixing(
            workspace,
            saved.as_ref(),
            options.joining,
            std::slice::from_ref(origin),
            everyone,
        )?;
        if let Some(saved) = saved.as_ref().filter(|_| options.joining != Joining::Replace) {
            warn_of_departed(workspace, saved, origin, everyone);
        }
        let earlier_cpu_ms = saved.into_iter().flat_map(|it| it.students).map(|student| {
            let cases = student.problems.iter().flat_map(|problem| &problem.cases);
            (student.identity.id, cases.map(|case| case.cpu_ms).sum())
        });
        let earlier_cpu_ms = earlier_cpu_ms.collect();
        leniency::warn(workspace, &workspace.assignment().problems);
        // Finds an unwritable folder now, and not after an hour's grading.
        drop(workspace.lock()?);
        workspace.folder.remove_abandoned();
        let mut engine =
            workspace.engine_for_class(options.running, options.path, workspace.folder.cache());
        engine.toolchains.expect_students(chosen.len());
        Ok(Self { workspace, options, download, chosen, engine, earlier_cpu_ms })
    }

    /// Gives the engine's statistics too.
    pub fn grade_and_save(self) -> Result<(Saved<'w>, serde_json::Value)> {
        let (workspace, so_far) = (self.workspace, self.workspace.folder.report_so_far());
        // An interrupted run leaves its own.
        atomic::remove(&so_far)?;
        let is_told = Once::new();
        let record = self.grade(
            &self.suites()?,
            |_| true,
            |record, running| {
                interrupt::checkpoint();
                let class = Class::from_tests(workspace.assignment(), record);
                if write_report_so_far(&class, &workspace.folder, &running).is_ok() {
                    let (finished, so_far) = (class.record.students.len(), so_far.display());
                    let all = count(finished + running.len(), "student");
                    is_told.call_once(|| {
                        workspace.note(format!(
                            "{finished} of {all} graded; while the rest run, see {so_far}"
                        ))
                    });
                }
                class.record
            },
        );
        let stats = workspace.finish(self.engine);
        let saved = save(workspace, self.options.joining, record, self.download.students())?;
        atomic::remove(&so_far)?;
        Ok((saved, stats))
    }

    pub fn suites(&self) -> Result<Vec<Suite<'_>>> {
        let suites = Suite::load_all(&self.engine, &self.workspace.assignment().problems)?;
        Ok(suites.into_iter().map(Suite::timed).collect())
    }

    /// Those of the chosen students who are `wanted`. While some hold the run up, `show_so_far` is
    /// lent the others' results now and then.
    pub fn grade<'s>(
        &'s self,
        suites: &[Suite<'s>],
        wanted: impl Fn(&StudentId) -> bool,
        show_so_far: impl Fn(RunRecord, Vec<&Identity>) -> RunRecord,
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
            stop_after_timeouts: None,
            origin: &download.origin().path,
            load: &|index| {
                let submission = download.load(places[index])?;
                workspace.folder.keep_for_markers(&submission).map(|()| submission)
            },
        };
        let record_of = |students| {
            Suite::run_record(
                suites,
                workspace.assignment(),
                vec![download.origin().clone()],
                students,
            )
        };
        let pacing = Pacing {
            earlier_cpu_ms: &|id| self.earlier_cpu_ms.get(id).copied().unwrap_or(0),
            show_finished: &|finished, running| show_so_far(record_of(finished), running).students,
        };
        let progress = workspace.observer.grading(students.len(), suites);
        let mut students = runner::grade_paced(engine, &batch, &progress, &pacing);
        drop(progress);
        if let Some(hunting) = &self.options.hunting {
            after_grading(workspace, hunting, engine, &batch, &mut students);
        }
        if let Some(effort) = self.options.diagnosing {
            diagnose_class(workspace, effort, engine, &batch, &mut students);
        }
        let mut record = record_of(students);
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
