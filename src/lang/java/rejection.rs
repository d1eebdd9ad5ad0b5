//! Decides whose mistake a failed compile is, and what its message may show.

use std::path::MAIN_SEPARATOR_STR;

use super::diagnostics::JavacError;
use super::javac::{Rejection, SOURCES};
use super::misfit::Misfits;
use super::parsed::ParsedSources;
use super::release::JavaRelease;
use super::{missing, other_jdks};
use crate::lang::disk_names::refused_name;
use crate::lang::file_names::FileNames;
use crate::lang::provided::verdict_on;
use crate::prelude::*;

/// `sources` are those of `program` that were compiled, for this `release`.
pub fn explain(
    program: &Program,
    sources: &FileSet,
    Rejection { message, errors }: Rejection,
    library_classes: &[String],
    release: JavaRelease,
) -> BuildFailure {
    if let Some(class) = errors.iter().find_map(|error| error.diagnostic.unwritten_class()) {
        return refused_name(class, "no file can be made for that class");
    }
    let (mut own, mut provided) = (Vec::new(), Vec::new());
    for error in errors {
        match provided_file(program, &message, &error) {
            Some(path) => provided.push((path, error)),
            None => own.push(error),
        }
    }
    let parsed = ParsedSources::of(sources);
    let shown = file_names(program).restore_text(without_hidden(program, &message).trim_end());
    if let Some(why) = other_jdks::explain(&own, &parsed, release.number) {
        let is_pinned = release.is_pinned && !own.iter().any(other_jdks::is_later_class_file);
        return JavaRelease { is_pinned, ..release }.refuse(why, &shown);
    }
    if let Some(why) = missing::explain(&own, &parsed, library_classes) {
        return BuildFailure::NeedsAttention(why);
    }
    let mut blames = Vec::new();
    // A file that cannot be parsed seems to lack all that it declares.
    if !provided.is_empty() && !own.iter().any(|error| error.diagnostic.is_about_syntax()) {
        let misfits = Misfits::new(program, &parsed, library_classes);
        blames.extend(provided.iter().map(|(path, error)| misfits.blame(path, error)));
    }
    let absent = (!own.is_empty()).then(|| missing::absent_classes(&own, &parsed));
    verdict_on(program, blames, absent, &account(program, &message), &shown)
}

fn file_names(program: &Program) -> FileNames {
    FileNames::of_paths(program, |path| Some(format!("{SOURCES}/{path}")))
}

/// Tells of every error, and quotes no hidden code.
pub fn account(program: &Program, message: &str) -> String {
    let is_told = |line: &&str| {
        program.hidden.is_empty() || program.files.keys().any(|it| line.starts_with(&heading(it)))
    };
    file_names(program).restore_text(&message.lines().filter(is_told).join("\n"))
}

/// How the compiler's message begins an error in the file.
pub fn heading(path: &RelPath) -> String {
    format!("{SOURCES}/{path}:").replace('/', MAIN_SEPARATOR_STR)
}

/// An error's code comes without a folder, which only the `message` has.
pub fn provided_file<'p>(
    program: &'p Program,
    message: &str,
    error: &JavacError,
) -> Option<&'p RelPath> {
    let namesakes = program.files.keys().filter(|path| path.file_name() == error.file);
    let has_it = |path: &&RelPath| {
        let start = format!("{}{}:", heading(path), error.line);
        message.lines().any(|line| line.starts_with(&start))
    };
    let path = namesakes.clone().find(has_it).or(namesakes.into_iter().next());
    path.filter(|path| program.provided.contains(path))
}

/// Leaves out each error in a hidden file, since the compiler quotes its line.
fn without_hidden(program: &Program, message: &str) -> String {
    if program.hidden.is_empty() {
        return message.to_owned();
    }
    let headings = program.files.keys().map(|path| (heading(path), path)).collect_vec();
    let mut is_hidden = false;
    let is_shown = |line: &&str| {
        if let Some((_, path)) = headings.iter().find(|(start, _)| line.starts_with(start)) {
            is_hidden = program.hidden.contains(path);
        }
        !is_hidden
    };
    message.lines().filter(is_shown).join("\n")
}
