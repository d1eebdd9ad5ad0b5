//! Hints from the account of a crash, and from what a source does.

use super::incident::{AT, HEADINGS};
use crate::lang::code::quote;
use crate::lang::gist::without_values;
use crate::lang::language::FailedRun;
use crate::prelude::*;

/// From the last account in `stderr`, with the innermost line of the student's.
pub fn from_account(program: &Program, stderr: &[u8]) -> Option<Hint> {
    let (heading, kind, lines) = account(stderr)?;
    let own_place = |line: &String| {
        let (file, number) = place_in(line)?;
        let (own, source) = program.texts().find(|(own, _)| own.as_str() == file)?;
        quote(own.as_str(), source, number)
    };
    let mut traces = lines.split(|line| !line.starts_with(AT));
    let place = traces.next()?.iter().find_map(own_place);
    let error = heading.trim_end_matches(", allocated").trim_end_matches(", which showed");
    let mut text = match place {
        Some(place) => format!("{heading} at {place}."),
        None => format!("{error}."),
    };
    for (lead, trace) in lines.iter().filter(|line| !line.starts_with(AT)).zip(traces) {
        text.extend(trace.iter().find_map(own_place).map(|place| format!(" {lead} at {place}.")));
    }
    Some(Hint::new(kind, true, text).about(without_values(&snippet(error.as_bytes()))))
}

/// Its heading, its kind of hint, and its other lines.
fn account(stderr: &[u8]) -> Option<(String, &'static str, Vec<String>)> {
    let end = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(32 << 10)..]);
    let lines = end.lines().map(String::from).collect_vec();
    lines.iter().enumerate().rev().find_map(|(at, line)| {
        let (_, kind) = HEADINGS.iter().find(|(heading, _)| line.starts_with(heading))?;
        Some((line.clone(), *kind, lines[at + 1..].to_vec()))
    })
}

/// The file and the line's number.
fn place_in(line: &str) -> Option<(&str, &str)> {
    let place = line.strip_prefix(AT)?;
    place.rsplit_once(", in ").map_or(place, |it| it.0).rsplit_once(':')
}

pub fn crashed_in_provided(run: &FailedRun<'_>) -> bool {
    let lines = account(run.stderr).filter(|_| run.crashed).map(|it| it.2).unwrap_or_default();
    let is_provided =
        |(file, _): (&str, &str)| run.program.provided.iter().any(|it| it.as_str() == file);
    lines.iter().filter_map(|line| place_in(line)).map(is_provided).all_equal_value() == Ok(true)
}

/// It used a null pointer on a line that takes an argument.
pub fn wants_arguments(run: &FailedRun<'_>) -> bool {
    run.crashed && from_account(run.program, run.stderr).is_some_and(|it| it.text.contains("argv["))
}

/// The compilers' notes name the header in angle brackets.
pub fn missing_imports(message: &str) -> Vec<String> {
    let notes = message.lines().filter(|line| line.contains("note: ") && line.contains("include"));
    let headers = notes.filter_map(|note| Some(note.rsplit_once('<')?.1.split_once('>')?.0));
    headers.map(|header| format!("#include <{header}>")).unique().collect()
}
