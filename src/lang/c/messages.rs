//! Reads what compilers and linkers say. GCC and Clang share only the form `FILE:LINE:COLUMN:`,
//! and linkers have no other.

use super::profile::is_source;
use crate::paths;
use crate::prelude::*;

pub struct CompilerError<'a> {
    /// `None` in a header of the system or the libraries.
    pub file: Option<&'a RelPath>,
    pub line: usize,
    /// As a missing header is.
    pub is_fatal: bool,
    pub text: &'a str,
}

impl CompilerError<'_> {
    /// The identifiers that it quotes.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_a_name = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "_:".contains(c));
        let before_advice = self.text.split("; did you mean").next().unwrap_or_default();
        before_advice.split(['‘', '’', '\'']).skip(1).step_by(2).filter(is_a_name).unique()
    }
}

/// The file of `program` that a tool, which ran in `folder`, calls `name`.
pub fn file_named<'a>(program: &'a Program, folder: &str, name: &str) -> Option<&'a RelPath> {
    let path = paths::resolve(folder, name).filter(|_| !name.starts_with('/'))?;
    program.files.get_key_value(&RelPath::new(&path)?).map(|(path, _)| path)
}

pub fn errors<'a>(program: &'a Program, folder: &str, said: &'a str) -> Vec<CompilerError<'a>> {
    let errors = said.lines().filter_map(error_in);
    errors
        .map(|(name, error)| CompilerError { file: file_named(program, folder, name), ..error })
        .collect()
}

/// The compiler's, and not the linker's.
pub fn has_an_error(said: &str) -> bool {
    said.lines().any(|line| error_in(line).is_some())
}

/// With the name that it gives its file.
fn error_in(line: &str) -> Option<(&str, CompilerError<'_>)> {
    let kinds = [(": fatal error: ", true), (": error: ", false)];
    let ((place, text), is_fatal) =
        kinds.iter().find_map(|it| Some((line.split_once(it.0)?, it.1)))?;
    let (column, number, name) = place.rsplitn(3, ':').collect_tuple()?;
    let line = number.parse().ok().filter(|_| is_number(column) && !is_quotation(line))?;
    Some((name, CompilerError { file: None, line, is_fatal, text }))
}

/// GCC's copy of a line of source, or its marks beneath one.
fn is_quotation(line: &str) -> bool {
    line.split_once('|')
        .is_some_and(|(margin, _)| margin.chars().all(|c| " +0123456789".contains(c)))
}

/// What the linker could not find.
pub fn undefined(said: &str) -> impl Iterator<Item = &str> {
    symbols(said, &["undefined reference to ", "undefined symbol: "])
}

pub fn defined_twice(said: &str) -> impl Iterator<Item = &str> {
    symbols(said, &["multiple definition of ", "duplicate symbol: "])
}

fn symbols<'a>(said: &'a str, leads: &'static [&str]) -> impl Iterator<Item = &'a str> {
    let symbol = |line: &'a str| {
        let rest = leads.iter().find_map(|lead| line.split_once(lead))?.1;
        rest.trim_start_matches(['`', '\'']).split('\'').next()
    };
    said.lines().filter(|line| !is_quotation(line)).filter_map(symbol).unique()
}

/// The compiler was killed, or could not start a part of itself.
pub fn shows_a_breakdown(said: &str, driver: &str) -> bool {
    const SIGNS: [&str; 4] =
        ["signal", "cannot execute", "unable to execute", "internal compiler error"];
    let is_own = |line: &&str| {
        [driver, "clang", "collect2"].iter().any(|it| line.starts_with(&format!("{it}: ")))
    };
    said.lines().filter(is_own).any(|line| SIGNS.iter().any(|sign| line.contains(sign)))
}

/// Without the linker's path and the names of temporary objects.
pub fn tidied(said: &str) -> String {
    let is_ours = |part: &&str| {
        let name = paths::file_name(part);
        (part.starts_with(['/', '.']) && name.ends_with(".o"))
            || name == "ld"
            || name.starts_with("ld.")
    };
    let tidy = |line: &str| match is_quotation(line) {
        true => line.to_owned(),
        false => {
            let parts = line.split(": ").filter(|part| !is_ours(part));
            let plain = |word: &str| match word.split_once(".o:") {
                Some((object, rest)) if object.starts_with(['/', '.']) => rest.to_owned(),
                _ => word.trim_start_matches("./").to_owned(),
            };
            parts.map(|part| part.split(' ').map(plain).join(" ")).join(": ")
        }
    };
    let is_summary =
        |line: &&str| line.starts_with("collect2: ") || line.contains("linker command failed");
    said.lines().filter(|line| !is_summary(line)).map(tidy).join("\n")
}

/// Only what is said of the files that students may see.
pub fn without_hidden(program: &Program, said: &str) -> String {
    if program.hidden.is_empty() {
        return said.to_owned();
    }
    let mut is_shown = false;
    let keep = |line: &&str| {
        let name = line.split_once(':').map(|it| it.0).filter(|_| !is_quotation(line));
        if let Some(name) = name.filter(|name| is_source(name) || !name.starts_with(' ')) {
            is_shown = file_named(program, "", name).is_some_and(|it| !program.hidden.contains(it));
        }
        is_shown
    };
    said.lines().filter(keep).join("\n")
}
