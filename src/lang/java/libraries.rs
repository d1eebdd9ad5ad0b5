//! What a problem supplies to every submission.

use super::JavaToolchain;
use super::class_path::ClassPath;
use super::diagnostics::JavacError;
use super::javac::{Rejection, SOURCES};
use super::parsed::ParsedSources;
use super::parts::jdk_packages_with;
use crate::lang::disk::with_extension;
use crate::prelude::*;

pub fn compile(java: &JavaToolchain, files: &FileSet) -> Result<ClassPath, Fault> {
    let jars = with_extension(files, "jar");
    if let Some((name, _)) = jars.iter().find(|(_, jar)| !super::class_path::is_jar(jar)) {
        let cause = format!("the library {name} is damaged or is not a jar; replace it");
        return Err(Fault::new(cause));
    }
    let only_jars = ClassPath::new(FileSet::new(), jars.clone());
    let sources = with_extension(files, "java");
    if sources.is_empty() {
        return Ok(only_jars);
    }
    let roots: Vec<_> = sources.keys().cloned().collect();
    match java.compile(&sources, &roots, &[&only_jars])? {
        Ok(classes) => Ok(ClassPath::new(classes, jars)),
        Err(Rejection { message, errors }) => {
            let absent = absent_classes(&errors, &ParsedSources::of(&sources));
            Err(Fault::new(match absent.is_empty() {
                true => format!(
                    "the problem's `libraries` do not compile; mend them and grade again:\n{}",
                    message.replace(&format!("{SOURCES}/"), "").trim_end()
                ),
                false => format!(
                    "the problem's `libraries` do not compile without {}; if students write that, \
                     list the code that uses it under `provided` instead",
                    listed(absent)
                ),
            }))
        }
    }
}

/// The classes that the libraries use, and that are neither theirs nor the JDK's.
fn absent_classes(errors: &[JavacError], sources: &ParsedSources<'_>) -> BTreeSet<String> {
    let class = |error: &JavacError| {
        let unresolved = error.diagnostic.unresolved();
        let name = unresolved.filter(|it| sources.means_a_class(it, error))?.name;
        let is_imported = sources.imports_at(error).any(|it| it.ends_with(&format!(".{name}")));
        (!is_imported && jdk_packages_with(&name).next().is_none()).then_some(name)
    };
    errors.iter().filter_map(class).collect()
}
