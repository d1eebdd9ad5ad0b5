//! Grades each new problem's solution, as a student's would be.

use crate::author::leniency;
use crate::exec::interrupt;
use crate::intake::{Located, Sought};
use crate::prelude::*;
use crate::runner::{self, Batch, Engine, Suite};
use crate::workspace::{RunOptions, Workspace};

pub struct SolutionCheck {
    pub id: String,
    pub assignment: String,
    /// As the settings name it.
    pub reference: Option<String>,
    /// `None` without a solution. An error says why the tests could not be run.
    pub result: Result<Option<ProblemRecord>>,
    /// `grader check` takes the solution for this problem's program.
    pub is_recognised: bool,
    /// `grader regen` would put the solution's output in place of one that it fails on.
    pub regen_would_replace: bool,
}

pub fn check_all(
    workspace: &Workspace,
    ids: &[String],
    options: RunOptions,
) -> Result<Vec<SolutionCheck>> {
    let engine = workspace.engine_for_own_code(options);
    let mut checks = Vec::new();
    for id in ids {
        let (assignment, problem) = workspace.problem(id)?;
        leniency::warn(workspace, [problem]);
        let mut is_recognised = false;
        let result = grade(workspace, &engine, assignment, problem, &mut is_recognised);
        let cases = result.iter().flatten().flat_map(|record| &record.cases);
        let failed = cases
            .filter(|case| case.verdict == Verdict::WrongOutput)
            .map(|case| &case.name)
            .collect_vec();
        let mut replaced = problem.output_tests().filter(|test| !problem.keeps_outputs_of(test));
        checks.push(SolutionCheck {
            id: id.clone(),
            assignment: assignment.name.clone(),
            reference: problem.reference.as_ref().map(|tool| workspace.relative(&tool.path)),
            regen_would_replace: replaced.any(|test| failed.contains(&&test.name)),
            is_recognised,
            result,
        });
    }
    workspace.finish(engine);
    Ok(checks)
}

fn grade(
    workspace: &Workspace,
    engine: &Engine,
    assignment: &Assignment,
    problem: &Problem,
    is_recognised: &mut bool,
) -> Result<Option<ProblemRecord>> {
    // The solution may well go by another name than students' programs.
    let main = problem.reference.as_ref().map_or(&problem.main, |tool| &tool.main).clone();
    let problems = vec![Problem { main, style: Vec::new(), ..problem.clone() }];
    let alone = Assignment { problems, ..assignment.clone() };
    let suites = Suite::load_all(engine, &alone.problems)?;
    let Some(reference) = &problem.reference else { return Ok(None) };
    let submission = workspace.submission(&reference.path)?;
    let batch = Batch {
        suites: &suites,
        mains: Sought::in_assignment(&alone),
        students: std::slice::from_ref(&submission.identity),
        origin: "",
        tries_despite_warnings: false,
        stop_after_timeouts: None,
        load: &|_| Ok(submission.clone()),
    };
    let mut students = runner::grade(engine, &batch, &workspace.observer.grading(1, &suites));
    interrupt::checkpoint();
    let (judge, mains) = (runner::Judge::new(engine, problem)?, Sought::in_assignment(assignment));
    *is_recognised = problem.has_only_unit_tests()
        || matches!(runner::locate(&submission, &judge, &mains).0, Located::Found { .. });
    Ok(students.pop().and_then(|mut student| student.problems.pop()))
}
