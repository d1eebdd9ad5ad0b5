//! Panics traced to the student's own line, and writers never flushed.

use memchr::memmem;

use super::profile::PROFILE;
use crate::lang::code::{Code, quote, trace_from};
use crate::lang::gist::without_values;
use crate::lang::language::FailedRun;
use crate::prelude::*;

const PANICKED: &str = " panicked at ";
/// Enough to reach the kind of error that `unwrap` met.
const LONGEST_ERROR: usize = 160;

pub fn has_crashed(status: i32, stderr: &[u8]) -> bool {
    status == 101 && memmem::find(stderr, PANICKED.as_bytes()).is_some()
}

pub fn crash(run: &FailedRun<'_>) -> Option<Hint> {
    if run.crashed && memmem::find(run.stderr, b"has overflowed its stack").is_some() {
        let hint = Hint::new("stack-overflow", true, "A recursion went too deep, or never ends.");
        return Some(hint.about("stack overflow".to_owned()));
    }
    let at = memmem::find(run.stderr, PANICKED.as_bytes())? + PANICKED.len();
    panic(run.program, &trace_from(run.stderr, at), run.crashed)
}

/// `report` starts with `FILE:LINE:COLUMN:`, and has the message on its next line.
fn panic(program: &Program, report: &str, certain: bool) -> Option<Hint> {
    let mut lines = report.lines();
    let mut place = lines.next()?.trim_end_matches(':').rsplitn(3, ':').skip(1);
    let (number, file) = (place.next()?, place.next()?.replace('\\', "/"));
    let said = lines.next().unwrap_or_default();
    let message = snippet(said.as_bytes());
    // Cargo names files from the package's folder.
    let is_named = |own: &str| own == file || own.ends_with(&format!("/{file}"));
    let own = program.texts().find(|(own, _)| is_named(own.as_str()));
    let text = match own.and_then(|(own, source)| quote(own.as_str(), source, number)) {
        Some(place) => format!("The program panicked ({message}) at {place}."),
        None if program.provided.iter().any(|path| is_named(path.as_str())) => {
            format!("The program panicked ({message}) in the provided code.")
        }
        None => format!("The program panicked ({message}) in a call to the standard library."),
    };
    let error = without_values(&clip(&visible(said), LONGEST_ERROR));
    Some(Hint::new("panics", certain, text).about(error))
}

/// It failed on a line that takes an argument, or just past the end of those that it was given.
pub fn wants_arguments(run: &FailedRun<'_>, arguments: usize) -> bool {
    let says = |text: &[u8], words: &str| memmem::find(text, words.as_bytes()).is_some();
    // The first argument is the program's own name.
    let past_the_end = format!("the len is {0} but the index is {0}", arguments + 1);
    let on_that_line = || crash(run).is_some_and(|hint| hint.text.contains("args"));
    run.program.files.values().any(|source| says(source, "args()"))
        && (says(run.stderr, &past_the_end) || (arguments == 0 && on_that_line()))
}

pub fn panicked_in_provided(run: &FailedRun<'_>) -> bool {
    let is_at = |path: &RelPath| {
        memmem::find(run.stderr, format!("{PANICKED}{path}:").as_bytes()).is_some()
    };
    run.crashed && run.program.provided.iter().any(is_at)
}

pub fn unflushed_writer(program: &Program) -> Option<String> {
    let sources = Code::all(program, &PROFILE.syntax);
    let first = |pattern| {
        sources.iter().find_map(|code| code.find(pattern).next().map(|at| code.place(at)))
    };
    let exit = first("BufWriter::").and(first("exit(")).filter(|_| first("flush(").is_none())?;
    Some(format!(
        "The exit at {exit} ends the program before its BufWriter is flushed. Call flush() first."
    ))
}

/// `rustc` suggests them as lines to add.
pub fn missing_imports(message: &str) -> Vec<String> {
    let added = message.lines().filter_map(|line| Some(line.split_once(" + use ")?.1));
    added.map(|path| format!("use {path}")).unique().collect()
}
