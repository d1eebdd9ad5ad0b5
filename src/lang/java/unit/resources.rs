//! The files that tests and students' classes find on the class path.

use crate::lang::provided::Provided;
use crate::lang::{is_code, is_library};
use crate::prelude::*;

/// Where they lie among a program's files.
pub const RESOURCES: &str = ".resources/";

/// The first of these that a test's file is in stands for the top of the class path.
const TEST_ROOTS: [&str; 8] = [
    "src/test/resources/",
    "src/test/java/",
    "src/test/",
    "test/resources/",
    "tests/resources/",
    "test/",
    "tests/",
    "src/",
];

const STUDENTS_ROOT: &str = "src/main/resources/";

/// These could change what the framework does, so only the instructor's count.
const SETTINGS: [&str; 3] = ["META-INF/", "junit-platform.properties", "mockito-extensions/"];

/// `own` are the submission's files. The tests' prevail over them.
pub fn add_resources(program: &mut Program, own: &FileSet, provided: &Provided) {
    let is_data = |path: &RelPath| !is_code(path.as_str()) && !is_library(path.as_str());
    let place = |name: &str| RelPath::new(&format!("{RESOURCES}{name}"));
    for (path, bytes) in own.iter().filter(|(path, _)| is_data(path)) {
        let Some((_, name)) = path.as_str().split_once(STUDENTS_ROOT) else { continue };
        // Some systems find a file whatever its case.
        let is_setting = |start: &&str| name.to_lowercase().starts_with(&start.to_lowercase());
        if !SETTINGS.iter().any(is_setting) && !crate::lang::is_built(name) {
            program.files.extend(place(name).map(|place| (place, bytes.clone())));
        }
    }
    for path in provided.tests.iter().filter(|path| is_data(path)) {
        let name = TEST_ROOTS.iter().find_map(|root| path.as_str().strip_prefix(root));
        if let Some(place) = place(name.unwrap_or(path.as_str())) {
            provided.add_to(program, path, place, provided.files[path].clone());
        }
    }
}
