//! What Python says when something outside a program is amiss.

use super::hints::does_nothing;
use super::traceback::PythonTraceback;
use crate::lang::language::FailedRun;
use crate::lang::lexer::Token::{self, Mark, Text, Word};
use crate::paths;
use crate::prelude::*;

pub fn causes(run: &FailedRun<'_>) -> Vec<OutsideCause> {
    let program = run.program;
    let Some(PythonTraceback { frames, kind, message }) = PythonTraceback::last_in(run.stderr)
    else {
        return Vec::from_iter(does_nothing(program).then_some(OutsideCause::NoMain));
    };
    let quoted =
        message.split('\'').nth(1).map(|it| snippet(paths::without_leading_dot(it).as_bytes()));
    let is_in = |path: &RelPath| frames.iter().any(|(file, _)| file == path.as_str());
    let last_line = frames.last().and_then(|(file, line)| {
        let (_, text) =
            program.files.iter().find(|(it, _)| program.original(it).as_str() == file)?;
        String::from_utf8_lossy(text).lines().nth(line.checked_sub(1)?).map(String::from)
    });
    let is_a_window = kind == "TclError"
        || quoted.as_deref().is_some_and(|it| it.ends_with("tkinter"))
        || message.contains("libtk");
    let is_in_provided =
        run.crashed && program.provided.iter().any(is_in) && !program.sources.iter().any(is_in);
    let cause = match kind.as_str() {
        _ if is_a_window => Some(OutsideCause::Window),
        "FileNotFoundError" => quoted.map(OutsideCause::AbsentFile),
        "ModuleNotFoundError" | "ImportError" => quoted.map(OutsideCause::AbsentCode),
        "IndexError" | "ValueError" if last_line.as_ref().is_some_and(|it| it.contains("argv")) => {
            Some(OutsideCause::Arguments)
        }
        _ if ["setupterm", "Inappropriate ioctl"].iter().any(|it| message.contains(it)) => {
            Some(OutsideCause::Terminal)
        }
        _ => None,
    };
    cause.into_iter().chain(is_in_provided.then_some(OutsideCause::CrashInProvided)).collect()
}

pub fn reads_files(tokens: &[Token<'_>]) -> bool {
    let opens_to_read = |at: usize| {
        let mut arguments = tokens[at + 2..].iter().take(16).take_while(|it| **it != Mark(')'));
        let writes = |token: &Token<'_>| matches!(token, Text(mode) if mode.len() <= 3 && mode.starts_with(['w', 'a', 'x']));
        tokens.get(at + 2) != Some(&Word("0")) && !arguments.any(writes)
    };
    let mut opened = tokens.windows(2).positions(|pair| pair == [Word("open"), Mark('(')]);
    opened.any(opens_to_read)
        || tokens
            .iter()
            .any(|it| matches!(it, Word("read_text" | "read_bytes" | "read_csv" | "loadtxt")))
}
