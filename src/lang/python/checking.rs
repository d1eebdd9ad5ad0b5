//! Has the interpreter parse sources. One that stays up serves a whole class, since it runs nothing.

use std::sync::Mutex;

use super::interpreter::PythonInterpreter;
use crate::exec::{Command, Sandbox};
use crate::lang::compiling;
use crate::lang::wire::{Channel, HelperRequest};
use crate::prelude::*;
use crate::threads::lock;

pub const CHECKER: &str = include_str!("helpers/check.py");

/// What our helpers start each reply with.
pub const REPLY_MARK: &[u8] = b"\0reply\0";

#[derive(Default, Serialize)]
pub struct PythonQuestion<'a> {
    pub sources: BTreeMap<&'a RelPath, String>,
    /// Those of `sources` whose bytecode is wanted.
    pub to_compile: Vec<&'a RelPath>,
    /// Outermost names, each of which the interpreter may have.
    pub modules: Vec<String>,
}

#[derive(Deserialize)]
pub struct PythonAnswer {
    /// The first in each file that has any.
    pub errors: Vec<PythonSyntaxError>,
    /// Each as a `.pyc` file.
    pub compiled: BTreeMap<RelPath, Vec<u8>>,
    pub absent: Vec<String>,
}

#[derive(Deserialize)]
pub struct PythonSyntaxError {
    pub file: RelPath,
    /// Such as `IndentationError`.
    pub kind: String,
    pub message: String,
    /// From 1, or 0 if it has no place.
    pub line: usize,
    pub column: usize,
}

impl PythonSyntaxError {
    /// As Python shows it, under the student's name for the file, and without any hidden line.
    pub fn describe(&self, program: &Program) -> String {
        let Self { file, kind, message, line, column } = self;
        let mut text = format!("File \"{}\"", program.original(file));
        let source = String::from_utf8_lossy(&program.files[file]);
        let quoted = line.checked_sub(1).and_then(|at| source.lines().nth(at));
        text.extend((*line > 0).then(|| format!(", line {line}")));
        if let Some(whole) = quoted.filter(|_| !program.hidden.contains(file)) {
            let code = clip(whole.trim(), 200);
            let margin = whole.chars().take_while(|c| c.is_whitespace()).count();
            text += &format!("\n    {code}");
            let caret = column.checked_sub(margin + 1).filter(|at| *at <= code.chars().count());
            text.extend(caret.map(|at| format!("\n    {}^", " ".repeat(at))));
        }
        format!("{text}\n{kind}: {message}")
    }
}

#[derive(Default)]
pub struct PythonCheckers {
    idle: Mutex<Vec<Channel>>,
}

impl PythonCheckers {
    /// The inner error names the limit that parsing reached. With `fresh`, no process is reused.
    pub fn ask(
        &self,
        sandbox: &Sandbox,
        interpreter: &PythonInterpreter,
        question: &PythonQuestion<'_>,
        fresh: bool,
    ) -> Result<Result<PythonAnswer, String>, Fault> {
        let mut request = HelperRequest::new();
        request.bytes(serde_json::to_vec(question).expect("a question is plain data"));
        let ask = |checker: &mut Channel| {
            let reply = checker.ask(Some(&request), compiling::LIMITS.cpu_ms, |channel| {
                channel.skip_to(REPLY_MARK, &mut Vec::new(), compiling::LIMITS.output_bytes)?;
                channel.bytes()
            });
            serde_json::from_slice::<PythonAnswer>(&reply.ok()?).ok()
        };
        let idle = lock(&self.idle).pop();
        // Only a new one's death says anything about these sources.
        let (answer, checker) = match idle.and_then(|mut it| Some((ask(&mut it)?, it))) {
            Some(answered) => answered,
            None => {
                let command = Command {
                    args: vec!["-c".into(), CHECKER.into()],
                    limits: compiling::LIMITS,
                    is_compiler: true,
                    ..interpreter.command()
                };
                let mut checker = Channel::new(sandbox.spawn(&command, &NO_DATA)?);
                let Some(answer) = ask(&mut checker) else {
                    let Execution { ending, stderr, .. } = checker.end()?;
                    let limit = compiling::exit_code("python", ending)?.err();
                    let broke = || compiling::broke("python", &String::from_utf8_lossy(&stderr));
                    return limit.map(Err).ok_or_else(broke);
                };
                (answer, checker)
            }
        };
        lock(&self.idle).extend((!fresh).then_some(checker));
        Ok(Ok(answer))
    }
}
