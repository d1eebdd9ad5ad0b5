//! Reads Clippy's JSON, from Cargo or from `clippy-driver`. Its short form names no lint.

use super::raw::{NoReport, RawFinding};
use crate::lang::rust::{RustcMessage, Transcript};
use crate::prelude::*;

/// How each line of Cargo's JSON begins.
const FROM_CARGO: &str = r#"{"reason":"#;

/// Also gives the lines that are not its JSON.
pub fn read(run: &Execution) -> Result<(Vec<RawFinding>, String), NoReport> {
    let (direct, through_cargo) = (Transcript::of_rustc(run, ""), Transcript::of_cargo(run));
    let errors = direct.errors().chain(through_cargo.errors()).collect_vec();
    // Clippy reads little of code that does not compile. Its count of errors is an error too.
    let is_fatal = |it: &&&RustcMessage| it.lint().is_none() && !it.message.starts_with("aborting");
    if let Some(error) = errors.iter().find(is_fatal) {
        return Err(NoReport::Failed(error.message.clone()));
    }
    if errors.is_empty() && run.ending != Ending::Exited(0) {
        return Err(NoReport::Unreadable);
    }
    let given = direct.messages.iter().chain(&through_cargo.messages).filter_map(|message| {
        let place = message.spans.iter().find(|span| span.is_primary)?.with_calls().last()?;
        Some(RawFinding {
            rule: Some(message.lint()?.to_owned()),
            file: place.file_name.clone(),
            line: place.line_start.try_into().ok(),
            message: message.message.clone(),
        })
    });
    let stdout = String::from_utf8_lossy(&run.stdout);
    let others = stdout.lines().filter(|line| !line.starts_with(FROM_CARGO));
    Ok((given.collect(), others.chain(direct.plain.lines()).join("\n")))
}
