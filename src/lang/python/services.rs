//! What works on a student's own machine and may not in the sandbox.

use super::imports::imports_of;
use super::profile::PROFILE;
use crate::lang::code::sources_in;
use crate::lang::indented::{IndentedLine, headings_of, statements};
use crate::lang::lexer::Token::Text;
use crate::prelude::*;

const NO_SHARED_MEMORY: &str =
    "`multiprocessing`, whose locks, queues and pools do not work in the sandbox";

pub fn refused_service(program: &Program) -> Option<Explanation> {
    let service = sources_in(program).find_map(|(_, text)| {
        let has_processes = imports_of(&text).iter().any(|import| {
            import.top() == Some("multiprocessing")
                || import.names.iter().any(|it| it == "ProcessPoolExecutor")
        });
        let lines = statements(&PROFILE.syntax, &text);
        let is_tried = |at| headings_of(&lines, at).any(|it| lines[it].starts_with("try"));
        let mut calls = (0..lines.len()).filter_map(|at| Some((at, refusable(&lines[at])?)));
        let call = calls.find(|(at, _)| !is_tried(*at)).map(|(_, call)| call);
        has_processes.then_some(NO_SHARED_MEMORY).or(call)
    })?;
    let what = format!("The program fails, and uses {service}.");
    Some(Explanation::new(what, "run it by hand, and use `grader marks override`"))
}

fn refusable(line: &IndentedLine<'_>) -> Option<&'static str> {
    let names_a_locale = line.tokens.iter().any(|it| matches!(it, Text(name) if name.len() > 1));
    if line.has("setrlimit") {
        Some("`setrlimit`, which cannot raise a limit in the sandbox")
    } else if line.has("setlocale") && names_a_locale {
        Some("a locale that the marker's machine may not have")
    } else {
        line.has("getlogin").then_some("`getlogin`, though nobody is logged in to the sandbox")
    }
}
