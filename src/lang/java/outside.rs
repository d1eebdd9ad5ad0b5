//! What the JVM says when something outside a program is amiss.

use crate::lang::code::trace_from;
use crate::lang::language::FailedRun;
use crate::prelude::*;

pub fn causes(run: &FailedRun<'_>, arguments: usize) -> Vec<OutsideCause> {
    let trace = trace_from(run.stderr, 0);
    let after = |words: &str| trace.split_once(words).and_then(|(_, rest)| rest.lines().next());
    let opened = after("FileNotFoundException: ").and_then(|it| it.split_once(" (No such file"));
    let file = opened.map(|(name, _)| name).or_else(|| after("NoSuchFileException: "));
    let class = after("ClassNotFoundException: ").filter(|_| trace.contains("NoClassDefFound"));
    let past_the_end = format!("Index {arguments} out of bounds for length {arguments}\n\tat ");
    let wants_more = (after(&format!("ArrayIndexOutOfBoundsException: {past_the_end}")))
        .is_some_and(|frame| frame.contains(".main("));
    let name = |text: &str| snippet(text.strip_prefix("./").unwrap_or(text).as_bytes());
    let has_frame = |path: &RelPath| trace.contains(&format!("({}:", path.file_name()));
    let is_in_provided = run.crashed
        && run.program.provided.iter().any(has_frame)
        && !run.program.sources.iter().any(has_frame);
    let signs = [
        is_in_provided.then_some(OutsideCause::CrashInProvided),
        file.map(name).map(OutsideCause::AbsentFile),
        class.map(name).map(OutsideCause::AbsentCode),
        wants_more.then_some(OutsideCause::Arguments),
        trace.starts_with("Error: Main method not found").then_some(OutsideCause::NoMain),
        trace.contains("java.awt.HeadlessException").then_some(OutsideCause::Window),
    ];
    signs.into_iter().flatten().collect()
}
