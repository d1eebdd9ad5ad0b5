//! Errors traced to the student's own line, and programs that never start their work.

use super::names::is_standard;
use super::outline::PythonOutline;
use super::profile::PROFILE;
use super::traceback::PythonTraceback;
use crate::lang::code::{Code, quote};
use crate::lang::gist::without_values;
use crate::lang::language::FailedRun;
use crate::prelude::*;

/// What the commonest errors mean, by their kind and words of their message. The first that fits counts.
const MEANINGS: [(&str, &str, &str); 19] = [
    ("EOFError", "", "It asked for more input when none was left."),
    ("ValueError", "invalid literal for int", NOT_A_NUMBER),
    ("ValueError", "could not convert string", NOT_A_NUMBER),
    ("ValueError", "values to unpack", "There were more or fewer values than names to hold them."),
    ("IndexError", "", "An index was past the end, or there was nothing to take."),
    ("KeyError", "", "That key was not there."),
    ("NameError", "'raw_input'", "That is Python 2; in Python 3 it is `input`."),
    ("NameError", "'xrange'", "That is Python 2; in Python 3 it is `range`."),
    ("NameError", "", "The name is misspelt, not imported, or used before it has a value."),
    (
        "UnboundLocalError",
        "",
        "The function assigns to that name, which makes it the function's own, and reads it first.",
    ),
    ("RecursionError", "", "A recursion went too deep, or never ends."),
    ("ZeroDivisionError", "", "It divided by zero."),
    (
        "FileNotFoundError",
        ": '",
        "Your own files, other than modules, are not there when the program is tested.",
    ),
    ("ModuleNotFoundError", "", "Check its spelling, and hand in every module of your own."),
    (
        "ImportError",
        "cannot import name",
        "The module has nothing of that name; check its spelling.",
    ),
    ("TypeError", "'NoneType'", NO_VALUE),
    ("AttributeError", "'NoneType'", NO_VALUE),
    ("TypeError", "'str' and 'int'", TEXT_AND_NUMBER),
    ("TypeError", "can only concatenate str", TEXT_AND_NUMBER),
];

const NOT_A_NUMBER: &str =
    "That text is not one number. `input()` gives a whole line, which may need `split()`.";
const NO_VALUE: &str = "A value was `None`, as from a function that ends without `return`.";
const TEXT_AND_NUMBER: &str = "Text was mixed with a number; `input()` always gives text.";

/// Certain only where it ended the program: one that was caught may have done no harm.
pub fn raised(run: &FailedRun<'_>) -> Option<Hint> {
    let PythonTraceback { frames, kind, message } = PythonTraceback::last_in(run.stderr)?;
    let own_line = |(file, line): &(String, usize)| {
        let (path, source) = run.program.texts().find(|(path, _)| path.as_str() == file)?;
        quote(path.as_str(), source, &line.to_string())
    };
    let fits = |(own, words, _): &&(&str, &str, &str)| *own == kind && message.contains(words);
    let meaning = MEANINGS.iter().find(fits).map(|(.., meaning)| meaning.to_string());
    let meaning = hidden_module(run.program, &message).or(meaning);
    let place = frames.iter().rev().find_map(own_line).or_else(|| {
        let lacks_a_part =
            ["ImportError", "ModuleNotFoundError", "AttributeError"].contains(&&*kind);
        (lacks_a_part && !run.program.provided.is_empty())
            .then(|| "a line of the provided code".into())
    })?;
    let said = unless_blank(&message).map(|it| format!(" ({})", visible(&*clip(&it, 120))));
    let (kind, said) = (snippet(kind.as_bytes()), said.unwrap_or_default());
    let text = format!("{kind}{said} was raised at {place}. {}", meaning.unwrap_or_default());
    Some(Hint::new("exceptions", run.crashed, text.trim_end()).about(kind + &without_values(&said)))
}

/// A file such as `random.py` is imported in place of the standard module.
fn hidden_module(program: &Program, message: &str) -> Option<String> {
    let hides = |path: &&RelPath| {
        path.as_str()
            .strip_suffix(".py")
            .is_some_and(|name| is_standard(name) && message.contains(&format!("'{name}'")))
    };
    let file = program.files.keys().filter(|it| !program.provided.contains(it)).find(hides)?;
    Some(format!(
        "Your {file} is imported in place of Python's own module of that name; rename it."
    ))
}

pub fn never_called(run: &FailedRun<'_>) -> Option<Hint> {
    let text = "The program defines things but never calls any of them, so it does nothing.";
    (!run.crashed && does_nothing(run.program)).then(|| Hint::new("never-called", false, text))
}

pub fn does_nothing(program: &Program) -> bool {
    let is_idle = |text: &Arc<[u8]>| {
        let outline = PythonOutline::of(text);
        !outline.acts && !outline.has_guard
    };
    program.files.values().all(is_idle)
}

pub fn abrupt_exit(program: &Program) -> Option<String> {
    let sources = Code::all(program, &PROFILE.syntax);
    let place = sources.iter().find_map(|code| Some(code.place(code.find("os._exit(").next()?)))?;
    Some(format!(
        "`os._exit` at {place} ends the program before its output is written. Use `sys.exit`."
    ))
}

/// For a module of the standard library that is used without its import.
pub fn missing_imports(message: &str) -> Vec<String> {
    let names = message.split("name '").filter_map(|it| it.split_once("' is not defined"));
    names.filter(|(name, _)| is_standard(name)).map(|(name, _)| format!("import {name}")).collect()
}
