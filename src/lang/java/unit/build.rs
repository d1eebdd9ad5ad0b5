//! Compiles the tests with one submission, until all that is left of them compiles.

use super::blame::ErrorBlamer;
use super::mending::Unbuilt;
use super::sources::TestTrees;
use crate::lang::disk::with_extension;
use crate::lang::java::class_path::ClassPath;
use crate::lang::java::javac::Rejection;
use crate::lang::java::misfit::Misfits;
use crate::lang::java::parsed::ParsedSources;
use crate::lang::java::rejection::{self, provided_file};
use crate::lang::java::{JavaToolchain, usable_jars};
use crate::lang::provided::own_error;
use crate::lang::toolchain::Libraries;
use crate::prelude::*;

/// Among the built files.
pub const UNBUILT: &str = "unbuilt.json";

/// `javac` gives 100 errors at a time, and each removal can lead to more.
const MOST_ROUNDS: usize = 40;

pub fn build(
    java: &JavaToolchain,
    program: &Program,
    libraries: &Libraries,
) -> Result<Build<FileSet>, Fault> {
    let framework = java.frameworks.get(java, libraries)?;
    let jars = ClassPath::new(FileSet::new(), usable_jars(program));
    let (mut sources, mut unbuilt) = (with_extension(&program.files, "java"), Unbuilt::default());
    let roots = sources.keys().cloned().collect_vec();
    let course_of = |sources: &FileSet| {
        let mut course = sources.clone();
        course.retain(|path, _| program.provided.contains(path));
        course
    };
    let mut first = None;
    for _ in 0..MOST_ROUNDS {
        let rejection = match java.compile(
            &sources,
            &roots,
            &[&framework.jars, &framework.libraries, &jars],
        )? {
            Ok(mut classes) => {
                let json = serde_json::to_vec(&unbuilt).expect("it is plain data");
                classes.extend(RelPath::new(UNBUILT).map(|path| (path, json.into())));
                return Ok(Ok(classes));
            }
            Err(rejection) => rejection,
        };
        let first: &Rejection = first.get_or_insert_with(|| rejection.clone());
        let library_classes = framework.libraries.names();
        let explain = |program, rejection| {
            rejection::explain(program, &sources, rejection, &library_classes, java.release)
        };
        let Rejection { message, errors } = rejection;
        let place = |error| (provided_file(program, &message, &error), error);
        let mut by_file = grouped(errors.into_iter().map(place));
        let own = by_file.remove(&None).unwrap_or_default();
        // The student's code needs provided code that itself needs what the student lacks.
        if own.iter().any(|error| unbuilt.earlier_reason(error).is_some()) {
            return Ok(Err(explain(program, first.clone())));
        }
        if !own.is_empty() || by_file.is_empty() {
            let unquoted = Program { hidden: program.provided.clone(), ..program.clone() };
            let is_told = |line: &&str| {
                by_file.is_empty() || !line.split_once(" error").is_some_and(|it| is_number(it.0))
            };
            let message = message.lines().filter(is_told).join("\n");
            return Ok(Err(explain(&unquoted, Rejection { message, errors: own })));
        }
        let parsed = ParsedSources::of(&sources);
        let misfits = Misfits::new(program, &parsed, &library_classes);
        let blamer = ErrorBlamer {
            program,
            parsed: &parsed,
            misfits,
            framework: &framework,
            errors_alone: &framework
                .errors_alone(java, &course_of(&with_extension(&program.files, "java")))?,
            release: java.release.number,
            message: &message,
        };
        let errors = by_file
            .into_iter()
            .flat_map(|(path, errors)| errors.into_iter().filter_map(move |it| Some((path?, it))));
        let (errors, course) = (errors.collect_vec(), course_of(&sources));
        let is_sound = !errors.iter().any(|(_, error)| error.diagnostic.is_about_syntax());
        let Some(trees) = TestTrees::of(&course).ok().filter(|_| is_sound) else {
            return Ok(Err(own_error(program, &rejection::account(program, &message))));
        };
        let mended = unbuilt.mend(&trees, &errors, |path, error| blamer.reason(path, error));
        if mended.is_empty() {
            break;
        }
        sources.extend(mended);
    }
    let message = first.map(|it| rejection::account(program, &it.message));
    Ok(Err(own_error(program, &message.unwrap_or_default())))
}
