//! Modules that a program imports and nobody supplies, which may be the course's omission.

use super::imports::imports_of;
use super::libraries::libraries_used;
use super::modules::{is_among, module_names};
use super::names::{is_fixed, is_standard, is_well_known, standard_modules, well_known};
use super::profile::INTERPRETER;
use super::toolchain::PythonToolchain;
use crate::lang::code::sources_in;
use crate::lang::toolchain::Libraries;
use crate::prelude::*;

/// Those that beginners use, and so misspell. Many another is one letter from a likely name of their own.
const COMMON: &str = "bisect collections copy csv dataclasses datetime decimal fractions functools \
    heapq itertools json math operator random statistics string sys time turtle typing";

/// Bounds the questions that one submission can put to the interpreter.
const MOST_ASKED: usize = 64;

pub fn unsupplied_modules(
    python: &PythonToolchain,
    program: &Program,
    libraries: &Libraries,
) -> Result<Option<Explanation>, Fault> {
    let supplied = &module_names(&program.files) | &module_names(&libraries.files);
    let mut wanted = BTreeMap::new();
    // Unit tests are given their framework in another way.
    for (path, text) in sources_in(program).filter(|(path, _)| !program.tests.contains(path)) {
        for import in imports_of(&text).into_iter().filter(|it| !it.is_optional) {
            // What else the course's code lacks is a part that the student did not write.
            let may_be_installed = |top: &&str| {
                !program.provided.contains(path) || is_well_known(top) || is_standard(top)
            };
            let top = import.top().filter(|top| !is_fixed(top) && !is_among(top, &supplied));
            if let Some(top) = top.filter(may_be_installed) {
                wanted.entry(top.to_owned()).or_insert((program.original(path), import.line));
            }
        }
    }
    for (path, text) in libraries_used(program, libraries) {
        for import in imports_of(&text).into_iter().filter(|it| it.is_certain) {
            if let Some(top) = import.top().filter(|top| !is_among(top, &supplied)) {
                wanted.entry(top.to_owned()).or_insert((path, import.line));
            }
        }
    }
    let mut absent = Vec::new();
    for (name, (file, line)) in wanted.into_iter().take(MOST_ASKED) {
        let is_theirs = libraries.files.contains_key(file);
        if !python.is_installed(&name)? && (is_theirs || !is_a_slip(python, &name, &supplied)?) {
            absent.push(format!("{name} ({file}:{line})"));
        }
    }
    let what = format!(
        "The program fails, and imports {}, which is not in {}, the course's libraries or the \
         submission. If that is a module of your own, hand it in too.",
        listed(&absent),
        python.interpreter.id.version
    );
    let remedy = format!(
        "install it in the `{INTERPRETER}` of [languages.python] or add it to `libraries`, and grade \
         again; or, if it is not allowed, use `grader marks override`"
    );
    Ok((!absent.is_empty()).then(|| Explanation::new(what, &remedy)))
}

/// It is one keystroke from a module that is there.
fn is_a_slip(
    python: &PythonToolchain,
    name: &str,
    supplied: &BTreeSet<String>,
) -> Result<bool, Fault> {
    if is_standard(name) || is_well_known(name) {
        return Ok(false);
    }
    let is_near =
        |known: &str| strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) <= 1;
    // `part2` is no slip for `part1`.
    let is_numbered = name.ends_with(|c: char| c.is_ascii_digit());
    if COMMON.split_whitespace().any(is_near)
        || standard_modules().any(|it| it.eq_ignore_ascii_case(name))
        || (!is_numbered && supplied.iter().any(|it| it.len() > 3 && is_near(it)))
    {
        return Ok(true);
    }
    well_known().find(|it| is_near(it)).map_or(Ok(false), |known| python.is_installed(known))
}
