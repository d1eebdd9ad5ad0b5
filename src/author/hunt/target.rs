//! Finds the program to be hunted or audited.

use crate::intake::{self, Located, Sought, Wanted};
use crate::prelude::*;
use crate::runner::{Judge, locate};

/// The program that grading finds, in an assignment with these `mains`; or why not.
pub fn program_for(work: &Submission, judge: &Judge, mains: &[Sought]) -> Result<Program, String> {
    found(work, locate(work, judge, mains).0)
}

/// The program of a submission that is known to be for `problem`, whatever it is called.
pub fn only_program(submission: &Submission, judge: &Judge) -> Result<Program, String> {
    let wanted = judge.wanted();
    let named = |main| found(submission, intake::locate(submission, Wanted { main, ..wanted }));
    let is_driven = wanted.drivers().next().is_some();
    named(wanted.main).or_else(|why| if is_driven { Err(why) } else { named(None) })
}

fn found(submission: &Submission, located: Located) -> Result<Program, String> {
    submission.attention.clone().map_or_else(|| located.program(), |why| Err(why.for_all))
}
