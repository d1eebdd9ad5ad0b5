//! Renames an item of the tests' own where the student has one of the same name.

use super::blame::file_of;
use super::items::{atoms, starts_with, text_of};
use crate::lang::provided::edited;
use crate::lang::rust::transcript::{RustcMessage, SourceSpan, Transcript};
use crate::prelude::*;

/// Goes after such a name.
pub const OF_THE_TESTS: &str = "_of_the_tests_alone";

/// A name is defined twice, is both defined and imported, or comes from two `*`s.
const CLASHES: [&str; 3] = ["E0428", "E0255", "E0659"];
/// For some of the last kind the compiler only warns, and takes the student's item.
pub const AMBIGUITY_LINT: &str = "ambiguous_glob_imports";
/// A module's name is also its file's.
const RENAMED: [&str; 7] = ["fn", "const", "static", "struct", "enum", "type", "trait"];

/// Whether anything was renamed.
pub fn rename(
    transcript: &Transcript,
    program: &Program,
    library: &str,
    files: &mut FileSet,
) -> bool {
    let is_a_clash = |it: &&RustcMessage| {
        it.lint() == Some(AMBIGUITY_LINT) || it.code().is_some_and(|it| CLASHES.contains(&it))
    };
    let is_in_tests = |it: &SourceSpan| file_of(it).is_some_and(|it| program.tests.contains(&it));
    let clashes =
        transcript.messages.iter().filter(is_a_clash).filter(|it| it.places().any(is_in_tests));
    let mut names = clashes.filter_map(|it| it.names().next()).collect_vec();
    if names.is_empty() {
        return false;
    }
    let whole = files.clone();
    let sources = program.tests.iter().filter(|it| crate::lang::is_source(it.as_str()));
    let sources = sources.map(|path| (path, text_of(&whole, path))).collect_vec();
    names.retain(|name| {
        let defines = |text| {
            atoms(text).windows(2).any(|it| RENAMED.contains(&it[0].text) && it[1].text == *name)
        };
        !name.ends_with(OF_THE_TESTS) && sources.iter().any(|(_, text)| defines(text))
    });
    for (path, text) in sources {
        let atoms = atoms(text);
        let is_anothers = |at: &usize| match &atoms[..*at] {
            [.., owner, first, second] if starts_with(&[*first, *second], &[":", ":"]) => {
                owner.text.starts_with(char::is_uppercase) || owner.text == library
            }
            [.., first, second] => second.text == "." && first.text != ".",
            _ => false,
        };
        let uses = atoms.iter().positions(|it| names.contains(&it.text));
        let ends = uses.filter(|at| !is_anothers(at)).map(|at| atoms[at].end());
        let text = edited(text, ends.map(|end| (end..end, OF_THE_TESTS.to_owned())));
        files.insert(path.clone(), text.as_bytes().into());
    }
    !names.is_empty()
}
