//! Puts what the interpreter said of a test in the terms that every report uses.

use super::process::PyResult;
use super::requests::PyRequests;
use super::selector::{PySelector, STARTER_ENDING};
use crate::lang::unit::{UnitOutcome, UnitReport, quote};
use crate::prelude::*;

/// Of each text in a report.
const LONGEST_TEXT: usize = 8 << 10;

/// The steps in which partial credit is kept. Many small numbers divide it, so thirds are exact.
const CREDIT_STEPS: u64 = 720_720_000;

pub fn report(told: &PyResult, test: &PySelector, program: &Program) -> UnitReport {
    let place = |file: &String| match *file == test.file && test.is_starter {
        true => PyRequests::place_of(test),
        false => RelPath::new(file),
    };
    // An example's own place comes first, and has the name of the student's module if it is a starter's.
    let frames = told.frames.iter().enumerate().filter_map(|(at, (file, line, function))| {
        let path = if at == 0 { place(file) } else { RelPath::new(file) };
        Some((path.filter(|it| program.files.contains_key(it))?, *line, function))
    });
    let frames = frames.collect_vec();
    let quoted = |(path, line, _): &(RelPath, usize, &String)| {
        let quote = quote(program, path, *line)?;
        let file = quote
            .file
            .strip_suffix(STARTER_ENDING)
            .map_or(quote.file.clone(), |it| format!("the course's {it}"));
        Some(Quote { file, ..quote })
    };
    let own_line = frames.iter().rfind(|it| !program.provided.contains(&it.0)).and_then(quoted);
    let is_the_machines =
        told.outcome == UnitOutcome::Skipped && test.skips_by_machine && frames.is_empty();
    let earned =
        told.credit.map(|share| (share.clamp(0.0, 1.0) * CREDIT_STEPS as f64).round() as u64);
    let short = |text: &String| clip(text, LONGEST_TEXT).into_owned();
    UnitReport {
        selector: String::new(),
        outcome: if is_the_machines { UnitOutcome::Refused } else { told.outcome },
        message: if is_the_machines {
            format!("it is skipped on this machine: {}", short(&told.message))
        } else {
            short(&told.message)
        },
        values: told.values.as_ref().map(|(expected, actual)| (short(expected), short(actual))),
        assertion: frames.iter().find(|it| program.tests.contains(&it.0)).and_then(quoted),
        trace: if told.error.is_empty() {
            String::new()
        } else {
            trace(&frames, &short(&told.message), program)
        },
        own_line,
        printed: both_ends(&told.printed, 40, 200),
        cpu_ms: told.cpu_ms,
        credit: earned
            .filter(|it| (1..CREDIT_STEPS).contains(it))
            .map(|earned| Credit { earned, out_of: CREDIT_STEPS }),
    }
}

/// As Python prints one, without the lines themselves.
fn trace(frames: &[(RelPath, usize, &String)], error: &str, program: &Program) -> String {
    let frame = |(path, line, function): &(RelPath, usize, &String)| {
        let file = program.original(path).as_str().trim_end_matches(STARTER_ENDING);
        let within = if function.is_empty() {
            String::new()
        } else {
            format!(", in {}", clip(function, 80))
        };
        format!("  File \"{file}\", line {line}{within}\n")
    };
    format!(
        "Traceback (most recent call last):\n{}{error}\n",
        frames.iter().map(frame).collect::<String>()
    )
}
