//! Looks for a mending edit for each program of a class that fails.

use super::problem::ProblemDiagnoser;
use super::search::Effort;
use crate::exec::interrupt;
use crate::prelude::*;
use crate::runner::{Batch, Engine};
use crate::workspace::Workspace;

/// Fills in `ProblemRecord::diagnosis`. `students` are in the batch's order. Whatever goes wrong
/// is only a warning, since the grading is done and must be saved.
pub fn diagnose_class<'s>(
    workspace: &Workspace,
    effort: Effort,
    engine: &'s Engine,
    batch: &Batch<'s, '_>,
    students: &mut [StudentRecord],
) {
    for suite in batch.suites {
        let id = &suite.problem.id;
        let has_failed = |it: &ProblemRecord| {
            it.status == Status::CompileError || (it.status == Status::Graded && !it.is_solved())
        };
        let failing = students.iter().positions(|it| it.problem(id).is_some_and(has_failed));
        let failing = failing.collect_vec();
        if failing.is_empty() {
            continue;
        }
        let threads = (engine.jobs / failing.len()).max(1);
        let diagnoser = ProblemDiagnoser::new(engine, suite, &batch.mains, threads);
        let bar = workspace.observer.progress(format!("diagnosing {id}"), Some(failing.len()));
        let diagnoses = engine.map(&failing, |_, &index| {
            let diagnosis = (batch.load)(index).map_err(Error::from);
            let diagnosis =
                diagnosis.and_then(|it| diagnoser.diagnose(&it, effort)?.map_err(Error::Input));
            bar();
            diagnosis
        });
        drop(bar);
        interrupt::checkpoint();

        let found = diagnoses.iter().flatten().filter(|it| it.found.is_some()).count();
        let is_cut_short = |it: &&Diagnosis| it.out_of_time && it.found.is_none();
        let cut_short = diagnoses.iter().flatten().filter(is_cut_short).count();
        let mut troubles = Vec::new();
        for (&index, diagnosis) in failing.iter().zip(diagnoses) {
            let StudentRecord { identity, problems, .. } = &mut students[index];
            let record = problems.iter_mut().find(|record| record.id == *id);
            match (record, diagnosis) {
                (Some(record), Ok(diagnosis)) => record.diagnosis = Some(Box::new(diagnosis)),
                (_, Err(error)) => troubles.push((error.to_string(), identity.id.to_string())),
                (None, _) => {}
            }
        }
        for (why, who) in grouped(troubles) {
            let who = listed(who);
            workspace
                .warn(format!("{id} of {who} was not diagnosed, which changes no mark: {why}"));
        }
        let of_all = count(failing.len(), "failing program");
        let more = match cut_short {
            0 => String::new(),
            _ => format!("; time ran out for {cut_short}, and --diagnose-for allows more"),
        };
        workspace.note(format!("diagnosed {id}: one edit helps {found} of {of_all}{more}"));
    }
}
