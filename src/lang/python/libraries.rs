//! The course's libraries that a program reaches, whose mistakes are not the student's.

use super::checking::PythonQuestion;
use super::encoding::as_utf8;
use super::imports::imports_of;
use super::modules::module_name;
use super::profile::PROFILE;
use super::toolchain::PythonToolchain;
use crate::lang::code::sources_in;
use crate::lang::toolchain::Libraries;
use crate::prelude::*;

/// With their texts. Any module of a package that is imported may be reached.
pub fn libraries_used<'a>(
    program: &Program,
    libraries: &'a Libraries,
) -> BTreeMap<&'a RelPath, String> {
    let mut used = BTreeMap::new();
    let sources = libraries.files.iter().filter(|(path, _)| PROFILE.is_source(path.as_str()));
    let mut unused = sources.collect_vec();
    let mut waiting = sources_in(program).map(|(_, text)| text.into_owned()).collect_vec();
    while let Some(text) = waiting.pop().filter(|_| !unused.is_empty()) {
        let imports = imports_of(&text);
        let is_imported = |path: &RelPath| {
            imports.iter().any(|it| it.top() == module_name(path).split('.').next())
        };
        for (path, bytes) in unused.extract_if(.., |(path, _)| is_imported(path)) {
            let text = String::from_utf8_lossy(&as_utf8(bytes)).into_owned();
            waiting.push(text.clone());
            used.insert(path, text);
        }
    }
    used
}

pub fn broken_library(
    python: &PythonToolchain,
    program: &Program,
    libraries: &Libraries,
) -> Result<Option<Explanation>, Fault> {
    let sources = libraries_used(program, libraries);
    if sources.is_empty() {
        return Ok(None);
    }
    let answer = python.check(&PythonQuestion { sources, ..Default::default() })?.map_err(Fault)?;
    Ok(answer.errors.first().map(|error| {
        let what = format!(
            "The program fails, and {} refuses the course's library at {}:{}: {}.",
            python.interpreter.id.version, error.file, error.line, error.kind
        );
        Explanation::new(what, "mend that file in `libraries` and grade again")
    }))
}
