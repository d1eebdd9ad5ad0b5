//! What a problem supplies to every submission.

use super::JavaToolchain;
use super::class_path::ClassPath;
use super::javac::{Rejection, SOURCES};
use super::missing::absent_classes;
use super::parsed::ParsedSources;
use crate::lang::disk::with_extension;
use crate::prelude::*;

/// `beneath` is on the class path too.
pub fn compile(
    java: &JavaToolchain,
    files: &FileSet,
    beneath: &ClassPath,
) -> Result<ClassPath, Fault> {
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
    match java.compile(&sources, &roots, &[beneath, &only_jars])? {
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
