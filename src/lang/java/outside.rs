//! What the JVM says when something outside a program is amiss.

use super::hints::wants_a_terminal;
use super::profile::PROFILE;
use crate::lang::code::{sources_in, trace_from};
use crate::lang::language::FailedRun;
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::paths;
use crate::prelude::*;

pub fn causes(run: &FailedRun<'_>, arguments: usize) -> Vec<OutsideCause> {
    let trace = trace_from(run.stderr, 0);
    let after = |words: &str| trace.split_once(words).and_then(|(_, rest)| rest.lines().next());
    let opened = after("FileNotFoundException: ").and_then(|it| it.split_once(" (No such file"));
    let file = opened.map(|(name, _)| name).or_else(|| after("NoSuchFileException: "));
    let class = after("ClassNotFoundException: ").filter(|_| trace.contains("NoClassDefFound"));
    let past_the_end = format!("Index {arguments} out of bounds for length {arguments}\n\tat ");
    let wants_more = (after(&format!("ArrayIndexOutOfBoundsException: {past_the_end}")))
        .is_some_and(|frame| frame.contains(".main("))
        && sources_in(run.program).any(|(_, text)| reads_arguments(&PROFILE.syntax.tokens(&text)));
    let name = |text: &str| snippet(paths::without_leading_dot(text).as_bytes());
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
        wants_a_terminal(run).then_some(OutsideCause::Terminal),
    ];
    signs.into_iter().flatten().collect()
}

/// The parameter of a `main` is named again, other than as that of another `main`.
pub fn reads_arguments(tokens: &[Token<'_>]) -> bool {
    let parameters = tokens.windows(2).positions(|pair| pair == [Word("main"), Mark('(')]);
    let names = parameters.filter_map(|at| {
        let list = tokens[at + 2..].iter().take(8).take_while(|it| **it != Mark(')'));
        list.skip_while(|it| **it != Word("String")).skip(1).find(|it| matches!(it, Word(_)))
    });
    let names = names.take(8).collect_vec();
    tokens.iter().filter(|token| names.contains(token)).count() > names.len()
}

pub fn reads_files(tokens: &[Token<'_>]) -> bool {
    tokens.windows(3).any(|near| match near {
        [Word("new"), Word("File" | "FileReader" | "FileInputStream"), _] => true,
        [Word("Files"), Mark('.'), Word(method)] => {
            method.starts_with("read") || ["lines", "newBufferedReader"].contains(method)
        }
        _ => false,
    })
}
