//! Runs the reference on one case, and decides which of the things that it did are its answer.

use crate::config::is_data_clutter;
use crate::exec::EVERY_FILE;
use crate::lang::Session;
use crate::prelude::*;
use crate::runner::{
    GENERAL_FAILURE, Judge, Runnable, Stimulus, how_it_ended, tool_limits, uncaught_error,
};

/// A run of the reference that ended as the author meant, and wrote all of `given.io.outputs`.
pub struct ReferenceRun {
    pub given: Stimulus,
    pub execution: Execution,
    pub status: i32,
}

/// The inner error says how the reference failed.
pub fn answer(
    test: &OutputTest,
    reference: &Runnable<'_>,
    judge: &Judge<'_>,
    session: &mut Session,
) -> Result<Result<ReferenceRun, String>> {
    let (problem, limits) = (judge.problem, tool_limits(test.limits));
    let mut given = Stimulus::of(problem, test)?;
    let mut execution = reference.run(session, given.request(limits, false))?;
    let failed = |advice: &str| {
        let (how, stderr) =
            (how_it_ended(execution.ending, limits), excerpt(&execution.stderr, 10, 200));
        Ok(Err(format!("{how}{advice}\n{stderr}").trim_end().to_owned()))
    };
    let Ending::Exited(status) = execution.ending else { return failed("") };
    if uncaught_error(&reference.program, &execution).is_some() {
        if test.status != Some(status) || status == GENERAL_FAILURE {
            return failed("");
        }
    } else if status != 0 && !may_fail(problem, test, status) {
        let file = test.place_for(CaseFile::Status);
        let name = file.file_name().unwrap_or_default().display();
        return failed(&format!(" If it should, write {status} in {name}."));
    }
    if takes_every_file(problem, test, judge.output(&execution)) {
        given.io.outputs = vec![EVERY_FILE.to_owned()];
        let digests = reference.run(session, given.request(limits, true))?.files;
        given.io.outputs = changed(&given, digests);
        if !given.io.outputs.is_empty() {
            execution.files = reference.run(session, given.request(limits, false))?.files;
        }
        // A temporary file has another name each time.
        given.io.outputs.retain(|name| execution.files.contains_key(name));
        if given.io.outputs.is_empty() && test.has(CaseFile::Outputs) {
            let fix = "If it should not, remove the test's .outputs folder.";
            return Ok(Err(format!("It wrote no file. {fix}")));
        }
    }
    if let Some(name) = given.io.outputs.iter().find(|name| !execution.files.contains_key(*name)) {
        let fix = "If it should not, remove that from the test's .outputs folder.";
        return Ok(Err(format!("It did not write {}. {fix}", shown(name))));
    }
    Ok(Ok(ReferenceRun { given, execution, status }))
}

/// An empty `NAME.outputs/` asks for them. So does a new case that prints nothing, or where programs
/// work with files; elsewhere, what a reference leaves behind is only scratch.
fn takes_every_file(problem: &Problem, test: &OutputTest, output: Option<&[u8]>) -> bool {
    let works_with_files = || {
        !test.has_only_input()
            || output.is_some_and(<[u8]>::is_empty)
            || !problem.data.is_empty()
            || problem.output_tests().any(|other| other.has(CaseFile::Outputs))
    };
    match test.has(CaseFile::Outputs) {
        _ if problem.comparison.mode.is_hand_written() => false,
        true => test.outputs.is_empty(),
        false => !test.has(CaseFile::Output) && works_with_files(),
    }
}

/// Of the files that a run left, with their digests, those that it wrote or changed.
fn changed(given: &Stimulus, digests: BTreeMap<String, Vec<u8>>) -> Vec<String> {
    let before = |name: &str| match given.io.input_file.as_deref() == Some(name) {
        true => Some(Digest::of(&given.input)),
        false => Some(given.data.get(&RelPath::new(name)?)?.digest),
    };
    let is_output = |(name, digest): &(String, Vec<u8>)| {
        given.io.output_file.as_ref() != Some(name)
            && !name.split('/').any(|part| is_data_clutter(part.as_ref()))
            && before(name).is_none_or(|before| before.as_ref() != digest)
    };
    digests.into_iter().filter(is_output).map(|(name, _)| name).collect()
}

/// Where a program only reads standard input, failing is more likely a bug than an answer.
fn may_fail(problem: &Problem, test: &OutputTest, status: i32) -> bool {
    test.has(CaseFile::Status)
        || !test.has_only_input()
        || problem.io.check_stderr
        || problem.output_tests().any(|other| other.status == Some(status))
}
