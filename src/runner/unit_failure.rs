//! Words for a unit test that did not pass.

use super::ending::{LINE_WIDTH, how_it_ended, stderr_shown};
use crate::judge::compare;
use crate::lang::{self, FailedRun, UnitOutcome, UnitReport};
use crate::prelude::*;

const MESSAGE_LINES: usize = 12;
const PRINTED_LINES: usize = 20;

/// `None` if it passed. `ending` is that of its process.
pub fn failure_of(
    report: &UnitReport,
    ending: Ending,
    limits: Limits,
    program: &Program,
) -> Option<Failure> {
    let said = excerpt(without_long_values(report).trim().as_bytes(), MESSAGE_LINES, LINE_WIDTH);
    let said = said.trim_end();
    let is_outside = report.own_line.is_none();
    let (lead, outside) = match report.outcome {
        UnitOutcome::Passed => return None,
        UnitOutcome::Failed => ("An assertion failed".to_owned(), None),
        UnitOutcome::Threw => (
            "The test ended with an error that it did not expect".to_owned(),
            is_outside.then_some(OutsideCause::CrashInTests),
        ),
        UnitOutcome::Unbuilt => (
            lang::with_id(program.language)
                .unit_testing()
                .map_or("", |it| it.for_missing_code())
                .to_owned(),
            Some(OutsideCause::Unbuilt(said.to_owned())),
        ),
        UnitOutcome::Skipped => {
            ("The test was skipped, which is not a pass".to_owned(), Some(OutsideCause::Skipped))
        }
        UnitOutcome::Refused => {
            ("The test could not be run".to_owned(), Some(OutsideCause::Refused))
        }
        UnitOutcome::Unfinished => {
            let is_early = matches!(ending, Ending::Exited(_));
            let when = if is_early { " before the test had finished" } else { "" };
            (format!("{}{when}", how_it_ended(ending, limits).trim_end_matches('.')), None)
        }
    };
    let run = FailedRun {
        program,
        stderr: report.trace.as_bytes(),
        crashed: matches!(report.outcome, UnitOutcome::Threw | UnitOutcome::Unfinished),
        stopped_early: false,
    };
    let exactly = Comparison { mode: CompareMode::Exact, ..Comparison::default() };
    let difference = (report.values.as_ref()).and_then(|(expected, actual)| {
        compare::difference(expected.as_bytes(), actual.as_bytes(), exactly)
    });
    Some(Failure {
        message: match said.lines().count() {
            0 => format!("{lead}."),
            1 => format!("{lead}: {said}"),
            _ => format!("{lead}:\n{said}"),
        },
        difference,
        credit: report.credit,
        stderr: stderr_shown(run.stderr).into(),
        hints: if run.crashed { lang::with_id(program.language).explain(&run) } else { Vec::new() },
        outside: outside.into_iter().collect(),
        unit: Some(Box::new(UnitFailure {
            cause: cause_of(report.outcome),
            assertion: report.assertion.clone(),
            own_line: report.own_line.clone(),
            printed: both_ends(report.printed.trim_end().as_bytes(), PRINTED_LINES, LINE_WIDTH),
        })),
        ..Failure::default()
    })
}

/// Values of several lines are read better in their difference, which is shown too.
fn without_long_values(report: &UnitReport) -> String {
    let values = report.values.iter().filter(|(expected, actual)| expected != actual);
    let long = values.flat_map(|(expected, actual)| [expected, actual]);
    let long = long.filter(|value| value.trim().contains('\n'));
    let longest_first = long.sorted_by_key(|value| std::cmp::Reverse(value.len()));
    longest_first.fold(report.message.clone(), |message, value| message.replacen(value, "…", 1))
}

fn cause_of(outcome: UnitOutcome) -> UnitCause {
    match outcome {
        UnitOutcome::Passed | UnitOutcome::Failed => UnitCause::Assertion,
        UnitOutcome::Threw => UnitCause::Error,
        UnitOutcome::Unbuilt => UnitCause::MissingCode,
        UnitOutcome::Skipped => UnitCause::Skipped,
        UnitOutcome::Refused => UnitCause::Refused,
        UnitOutcome::Unfinished => UnitCause::Unfinished,
    }
}
