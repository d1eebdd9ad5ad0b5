//! Tells what lies beside an exercise and is no part of it: students' work, and lists of them.

use super::pairing::PairedTests;
use super::portions::{is_numbered, labels_of};
use crate::author::init::inputs::{is_one_of, is_said, words};
use crate::paths;
use crate::prelude::*;

const CLASS_LISTS: &str = "roster gradebook classlist";
/// An exercise may as well be about these.
const MARK_SHEETS: &str = "marks grades students";

/// The folders that have programs of one name in several folders, most of which no test is named
/// after, while the tests lie elsewhere.
pub fn classes(files: &[String], entries: &[String]) -> Vec<String> {
    let tests = files.iter().filter(|path| is_said(path)).collect_vec();
    let folders = entries.iter().flat_map(|entry| {
        let above = std::iter::successors(Some(paths::folder(entry)), |it| Some(paths::folder(it)));
        above.take_while(|it| !it.is_empty())
    });
    let by_parent = grouped(folders.unique().map(|it| (paths::folder(it), paths::file_name(it))));
    let has_tests = |name: &str| {
        let name = words(name);
        !name.is_empty()
            && tests.iter().any(|test| words(test).windows(name.len()).any(|run| run == name))
    };
    let is_a_class = |(folder, members): &(&str, Vec<&str>)| {
        let is_a_person =
            |name: &str| !(labels_of(name).is_empty() || is_numbered(name) || has_tests(name));
        let people = members.iter().filter(|name| is_a_person(name)).count();
        let is_general = |part: &str| labels_of(part).is_empty();
        let programs = entries.iter().filter(|it| paths::is_within(it, folder));
        !folder.split('/').any(is_general)
            && !programs.map(|it| paths::file_name(it)).all_unique()
            && people > 1
            && people * 2 > members.len()
            && tests.iter().any(|test| !paths::is_within(test, folder))
    };
    by_parent.into_iter().filter(is_a_class).map(|(folder, _)| folder.to_owned()).collect()
}

/// A list of the class is no input, and a pack would hand it out as one.
pub fn set_sheets_aside(found: &mut PairedTests) {
    let is_alone = found.tests.len() == 1;
    let is_a_sheet = |path: &str| {
        let says =
            |it: &String| is_one_of(CLASS_LISTS, it) || (!is_alone && is_one_of(MARK_SHEETS, it));
        paths::ending(path) == "csv" && words(paths::file_name(path)).iter().any(says)
    };
    let sheets = (found.tests)
        .extract_if(.., |test| test.is_guess && test.files.len() == 1 && is_a_sheet(test.path()));
    found.unused.extend(sheets.map(|test| test.path().to_owned()));
}
