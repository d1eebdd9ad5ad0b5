//! What Gradescope must install to stand in for the interpreter that a course names.

use std::fs;

use super::interpreter::PythonInterpreter;
use super::profile::INTERPRETER;
use crate::paths;
use crate::prelude::*;

/// Every environment has its own.
const INSTALLERS: [&str; 4] = ["pip", "setuptools", "wheel", "uv"];

/// `python3.N`, and `NAME==VERSION` for each package of an environment.
pub fn wants(settings: &LanguageSettings) -> Result<Vec<String>, Fault> {
    if settings.text(INTERPRETER).is_none() {
        return Ok(Vec::new());
    }
    let interpreter = PythonInterpreter::find(settings)?;
    let sites = interpreter.sites.iter().filter(|_| interpreter.is_an_environment);
    let packages = sites.flat_map(paths::entries).filter_map(|entry| requirement(&entry.path()));
    let release = format!("python3.{}", interpreter.minor);
    Ok([release].into_iter().chain(packages.sorted().dedup()).collect())
}

/// `None` unless `folder` describes a package that an index could have.
fn requirement(folder: &Path) -> Option<String> {
    let (name, version) =
        folder.file_name()?.to_str()?.strip_suffix(".dist-info")?.split_once('-')?;
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
    // Conda records the folder in which it built each package.
    let is_local = !read("direct_url.json").is_empty() && read("INSTALLER").trim() != "conda";
    (!is_local && !INSTALLERS.contains(&name)).then(|| format!("{name}=={version}"))
}
