//! Hunts every graded program of a class.

use super::adopt::add_find;
use super::{Budget, Oracle, Report, hunt, program_for};
use crate::exec::interrupt;
use crate::prelude::*;
use crate::runner::{Batch, Engine, Suite};
use crate::store::hunts;
use crate::store::secrets::conceal_afresh;
use crate::threads::Memo;
use crate::workspace::Workspace;

pub struct ClassHunt {
    pub budget: Budget,
    /// The name under which inputs that catch a student with full marks join the suite.
    pub add: Option<String>,
}

/// Fills in `ProblemRecord::hunt`. `students` are in the batch's order. Whatever goes
/// wrong is only a warning, since the grading is done and must be saved.
pub fn after_grading(
    workspace: &Workspace,
    hunting: &ClassHunt,
    engine: &Engine,
    batch: &Batch<'_, '_>,
    students: &mut [StudentRecord],
) {
    for suite in batch.suites.iter() {
        let id = &suite.problem.id;
        if let Some(why) = Oracle::lack(suite.problem) {
            workspace.note(format!("not hunted: {why}"));
        } else if let Err(error) = hunt_problem(workspace, hunting, engine, batch, suite, students)
        {
            interrupt::checkpoint();
            workspace.warn(format!("the hunt of {id} failed, which changes no mark: {error}"));
        }
    }
    if hunting.add.is_some() {
        conceal_afresh(&workspace.course.config, workspace.assignment(), students);
    }
}

fn hunt_problem(
    workspace: &Workspace,
    hunting: &ClassHunt,
    engine: &Engine,
    batch: &Batch<'_, '_>,
    suite: &Suite<'_>,
    students: &mut [StudentRecord],
) -> Result<()> {
    let id = &suite.problem.id;
    let is_graded = |index: &usize| {
        students[*index].problem(id).is_some_and(|record| record.status == Status::Graded)
    };
    let graded: Vec<usize> = (0..students.len()).filter(is_graded).collect();
    Oracle::blind_spot(suite.problem).into_iter().for_each(|text| workspace.note(text));
    let bar = workspace.observer.progress(format!("hunting {id}"), Some(graded.len()));
    let basis = Some(hunts::basis(suite.problem)?);
    let (oracle, threads) =
        (Oracle::new(engine, suite.problem)?, engine.jobs / graded.len().max(1));
    let by_program: Memo<Digest, Result<Report>> = Memo::new();
    let hunt_one = |index: usize| {
        let program =
            program_for(&(batch.load)(index)?, &suite.judge, &batch.mains).map_err(Error::Input)?;
        by_program.get(&program.digest(), || {
            let target =
                suite.judge.compile(program)?.map_err(|why| Error::Input(format!("it {why}")))?;
            hunt(&oracle, &target, hunting.budget, threads)
        })
    };
    let reports = engine.map(&graded, |_, index| {
        let report = hunt_one(*index);
        bar();
        report
    });
    drop(bar);
    interrupt::checkpoint();

    let mut doubts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let (mut found, mut missed_by_suite) = (0, Vec::new());
    for (index, report) in graded.iter().zip(&reports) {
        let StudentRecord { identity, problems, .. } = &mut students[*index];
        let own = report.as_ref().map_or_else(
            |error| vec![format!("it failed, which changes no mark: {error}")],
            Report::doubts,
        );
        own.into_iter()
            .for_each(|doubt| doubts.entry(doubt).or_default().push(identity.id.to_string()));
        let record = problems.iter_mut().find(|record| record.id == *id);
        let Some((record, report)) = record.zip(report.as_ref().ok()) else { continue };
        record.hunt = Some(Hunt { basis, ..report.record() });
        found += usize::from(report.found.is_some());
        missed_by_suite.extend(report.found.as_ref().filter(|_| record.is_solved()));
    }
    for (doubt, who) in doubts {
        workspace.warn(format!("in the hunt of {id} for {}, {doubt}", listed(who)));
    }
    workspace.note(format!(
        "hunted {id}: a failing input for {found} of {}, {} of whom passed every test",
        count(graded.len(), "student"),
        missed_by_suite.len()
    ));
    missed_by_suite.sort_by_key(|find| (find.input.len(), &find.input));
    missed_by_suite.dedup_by_key(|find| &find.input);
    let Some(name) = &hunting.add else { return Ok(()) };
    missed_by_suite.into_iter().try_for_each(|find| add_find(workspace, suite.problem, name, find))
}
