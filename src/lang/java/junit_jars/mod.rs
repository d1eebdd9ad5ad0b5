//! Finds the JUnit, and the libraries that go with it, that a suite needs.

mod catalogue;
mod choice;
mod declarations;
mod install;
mod jar;
mod places;
#[cfg(test)]
mod tests;

use choice::Chosen;
use jar::Jar;
pub use jar::is_frameworks;
use places::Places;

use super::jdk::Jdk;
use super::source_file::{Author, JavaFile};
use crate::lang::disk::with_extension;
use crate::lang::{Framework, Libraries};
use crate::prelude::*;

const FOLDER: &str = ".framework/";

/// The problem's libraries, with the framework's jars numbered in class-path order, and sources for
/// the annotations that nothing declares.
pub fn with_framework(suite: &UnitSuite, given: &Libraries) -> Result<Libraries, Fault> {
    assemble(&suite.files, given, &Places::of_this_machine())
}

/// What [`with_framework`] would use.
pub fn frameworks(suite: &UnitSuite, given: &Libraries) -> Result<Vec<Framework>, Fault> {
    let choices = choose(&suite.files, given, &jars_in(given), &Places::of_this_machine())?;
    Ok(choices.iter().map(Chosen::describe).collect())
}

/// The framework's jars, and the rest.
pub fn split(libraries: &Libraries) -> (Libraries, Libraries) {
    let files = libraries.files.iter().map(|(path, bytes)| (path.clone(), bytes.clone()));
    let (framework, rest) = files.partition(|(path, _)| path.as_str().starts_with(FOLDER));
    (Libraries::new(framework), Libraries::new(rest))
}

fn assemble(tests: &FileSet, given: &Libraries, places: &Places) -> Result<Libraries, Fault> {
    let own = jars_in(given);
    let choices = choose(tests, given, &own, places)?;
    let mut files = (*given.files).clone();
    let moved = own.iter().filter(|jar| jar.has_framework_classes()).cloned().collect_vec();
    files.retain(|path, _| !moved.iter().any(|jar| jar.name == path.as_str()));
    for (number, jar) in choice::class_path(&moved, &choices).into_iter().enumerate() {
        let path = RelPath::new(&format!("{FOLDER}{number:02}-{}", jar.file_name()));
        files.extend(path.map(|path| (path, jar.bytes.clone())));
    }
    files.extend(declarations::missing(tests, given, &own));
    Ok(Libraries::new(files))
}

/// A damaged one stays among the libraries, whose build reports it.
fn jars_in(given: &Libraries) -> Vec<Arc<Jar>> {
    let jars = with_extension(&given.files, "jar").into_iter();
    jars.filter_map(|(path, bytes)| Jar::new(path.into(), bytes, None)).collect()
}

fn choose(
    tests: &FileSet,
    given: &Libraries,
    own: &[Arc<Jar>],
    places: &Places,
) -> Result<Vec<Chosen>, Fault> {
    let sources = [tests, &given.files].into_iter().flat_map(|it| with_extension(it, "java"));
    let names = sources.flat_map(|(path, text)| {
        let source = JavaFile::new(&path, text, Author::Instructor);
        source.mentions().iter().chain(&source.outline.imports).cloned().collect_vec()
    });
    let names = names.collect();
    let release = Jdk::find().ok().map(|jdk| jdk.release);
    choice::for_names(&names, own, places, release).map_err(|missing| install::advice(&missing))
}
