//! Signs that the reference caught an error, so that what it left is no answer.

use super::answer::ReferenceRun;
use super::{OutputState, Review};
use crate::judge::compare;
use crate::judge::outside::Circumstances;
use crate::prelude::*;
use crate::runner::Written;

/// Warns on one case's `reviews`, or puts a failure in their place. A test may leave out a file on
/// purpose, so files that are saved already are taken as meant.
pub fn heed(reviews: &mut Vec<Review<'_>>, answer: &ReferenceRun, reference: &Program) {
    let Some(test) = reviews.first().map(|it| it.test) else { return };
    let is_blank = answer.status == 0 && is_blank(answer);
    let new = reviews.iter().position(|it| it.state.to_write().is_some());
    // An empty file in `NAME.outputs/` may only name an output, and so shows nothing of what is meant.
    let only_named = (is_blank && test.outputs.values().any(|it| it.size == 0)).then_some(0);
    let Some(first) = new.or(only_named) else { return };
    let stderr = excerpt(answer.execution.stderr.trim_ascii(), 3, 200);
    let Some(file) = absent_file(answer, reference) else {
        if is_blank && !stderr.is_empty() && !answer.given.io.check_stderr {
            let said = "the reference gave no output, and said on standard error";
            reviews[first].warnings.push(format!("{said}:\n{stderr}"));
        }
        return;
    };
    let fix = "add it to `files`, or to the test's .files folder";
    if is_blank && new.is_some() && reviews[first].path != test.place_for(CaseFile::Stderr) {
        let how = format!(
            "It could not open {file}, and gave no output; {fix}. If that is what the test is \
             for, write its empty expected output yourself.\n{stderr}"
        );
        let state = OutputState::ReferenceFailed(how.trim_end().to_owned());
        *reviews = vec![Review::new(test, test.place().to_owned(), state)];
    } else {
        reviews[first].warnings.push(format!(
            "the reference says that it could not open {file}; unless that is what the test is \
             for, {fix}"
        ));
    }
}

/// It printed and wrote nothing of its own.
fn is_blank(ReferenceRun { given, execution, .. }: &ReferenceRun) -> bool {
    let head_start = |written: Written<'_>| written.head_start(&given.io, given.question());
    let echo = head_start(Written::Stdout);
    execution.stdout.trim_ascii() == compare::typed_in(&execution.stdout, &echo).trim_ascii()
        && execution.files.iter().all(|(name, bytes)| {
            bytes.trim_ascii().is_empty() || **bytes == *head_start(Written::Text(name))
        })
}

/// Words for a file that it said is not there.
fn absent_file(answer: &ReferenceRun, program: &Program) -> Option<String> {
    let ReferenceRun { given, execution, .. } = answer;
    let circumstances = Circumstances {
        program,
        execution,
        io: &given.io,
        input: &given.input,
        data: &given.data,
        expected: &Expected::default(),
        rules: Comparison::default(),
        hints: &[],
    };
    circumstances.stated_causes().into_iter().find_map(|cause| match cause {
        OutsideCause::AbsentFile(name) => Some(shown(name)),
        OutsideCause::UnnamedFile => Some("a file".to_owned()),
        _ => None,
    })
}
