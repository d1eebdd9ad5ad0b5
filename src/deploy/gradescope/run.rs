//! What the autograder does with each submission.

use crate::grading::Checking;
use crate::prelude::*;
use crate::report::gradescope::{Visibility, results};
use crate::runner::Suite;
use crate::score::Class;
use crate::store::save_json;
use crate::workspace::{RunOptions, Workspace};

/// Writes the results after every problem, so that what is done survives a crash or the timeout.
pub fn run_autograder(
    workspace: &Workspace,
    options: RunOptions,
    submission: &Path,
    output: &Path,
    hidden_tests: Visibility,
) -> Result<RunRecord> {
    let assignment = workspace.assignment();
    let checking = Checking::new(workspace, options, submission, assignment)?;
    checking.engine.sandbox.insist_on_guest();
    let suites = Suite::load_all(&checking.engine, &assignment.problems)?;
    let problems = suites.iter().map(unfinished).collect();
    let mut record =
        Suite::run_record(&suites, assignment, Vec::new(), vec![checking.ungraded(problems)]);
    let save = |record| {
        let class = Class::from_tests(assignment, record);
        save_json(output, &results(&class, hidden_tests)).map(|()| class.record)
    };
    for index in 0..suites.len() {
        record = save(record)?;
        let mut done = checking.grade(&suites[index..=index]);
        let student = &mut record.students[0];
        done.notes.retain(|note| !student.notes.contains(note));
        student.notes.extend(done.notes);
        student.problems.splice(index..=index, done.problems);
    }
    let record = save(record)?;
    for problem in record.students[0].problems.iter().filter(|it| it.status.is_withheld()) {
        let text = format!("{}: {}", problem.id, problem.message.as_deref().unwrap_or_default());
        workspace.warn(text);
    }
    drop(suites);
    workspace.finish(checking.engine);
    Ok(record)
}

fn unfinished(suite: &Suite<'_>) -> ProblemRecord {
    ProblemRecord {
        id: suite.problem.id.clone(),
        status: Status::GraderFault,
        message: None,
        student_message: None,
        settle_options: Vec::new(),
        suite: suite.digest,
        program: None,
        cases: Vec::new(),
        hunt: None,
        style: Vec::new(),
        rules: Vec::new(),
        diagnosis: None,
        outside: Vec::new(),
        before_doubt: None,
        if_warnings_forgiven: Vec::new(),
        candidates: Vec::new(),
    }
}
