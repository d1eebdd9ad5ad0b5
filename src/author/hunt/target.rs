//! Finds and builds the program to be hunted or audited.

use crate::intake::{
    Located, Wanted, {self},
};
use crate::lang::Libraries;
use crate::prelude::*;
use crate::runner::{Engine, Runnable, locate};

/// The program that grading finds for `problem`, in an assignment with these `mains`; or why not.
pub fn program_for(
    submission: &Submission,
    problem: &Problem,
    mains: &[Option<&str>],
    libraries: &Libraries,
) -> Result<Program, String> {
    found(submission, locate(submission, problem, mains, libraries))
}

/// The program of a submission that is known to be for `problem`, whatever it is called.
pub fn only_program(
    submission: &Submission,
    problem: &Problem,
    libraries: &Libraries,
) -> Result<Program, String> {
    let wanted = |main| Wanted::alone(&problem.id, main, libraries);
    let named = |main| found(submission, intake::locate(submission, wanted(main)));
    named(problem.main.as_deref()).or_else(|_| named(None))
}

fn found(submission: &Submission, located: Located) -> Result<Program, String> {
    submission.attention.clone().map_or_else(|| located.program(), |why| Err(why.for_all))
}

/// A program ready to run, or the compiler's complaint.
pub fn compile<'a>(
    engine: &'a Engine,
    program: Program,
    libraries: &Libraries,
) -> Result<Result<Runnable<'a>, String>> {
    let runnable = Runnable::new(engine, program, libraries)?;
    let complaint =
        |why: BuildFailure| format!("it does not compile:\n{}", why.to_string().trim_end());
    Ok(runnable.compile()?.map(|()| runnable).map_err(complaint))
}
