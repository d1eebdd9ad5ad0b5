//! A package around a program's sources, so that one `cargo clippy` serves loose files and packages
//! alike. The manifest is ours, since a student's could turn lints off or run a build script.

use super::EDITIONS;
use super::cargo::Manifest;
use super::gaps::MANIFEST;
use super::manifest::without_build_settings;
use super::outline::RustFile;
use super::package::PackageSettings;
use super::profile::PROFILE;
use crate::paths::{self, join};
use crate::prelude::*;

/// What Cargo takes for a package that names no edition.
const FIRST_EDITION: &str = "2015";

/// The manifest, and the data that the `sources` include. There is at least one source.
pub fn around(program: &Program, sources: &[RelPath], folder: &str) -> FileSet {
    let mut files = without_build_settings(&program.files);
    files.retain(|path, _| {
        let is_data = !PROFILE.is_source(path.as_str()) && paths::ending(path.as_str()) != "toml";
        is_data && !program.provided.contains(path)
    });
    let data = files.into_iter().map(|(path, bytes)| (join(folder, path.as_str()), bytes));
    let manifest = (MANIFEST.to_owned(), manifest(program, sources, folder).into_bytes().into());
    data.chain([manifest]).filter_map(|(path, bytes)| Some((RelPath::new(&path)?, bytes))).collect()
}

fn manifest(program: &Program, sources: &[RelPath], folder: &str) -> String {
    let manifests = program.files.keys().filter(|path| path.file_name() == MANIFEST);
    let nearest = manifests
        .filter(|path| paths::is_within(sources[0].as_str(), paths::folder(path.as_str())))
        .max_by_key(|path| path.as_str().len());
    let settings = nearest.and_then(|path| PackageSettings::read(&program.files[path]).ok());
    let edition =
        settings.as_ref().map_or(EDITIONS[0], |it| it.edition.as_deref().unwrap_or(FIRST_EDITION));
    let has_main = program.files.get(&sources[0]).is_some_and(|it| RustFile::of(it).has_main);
    let library = nearest.and_then(|path| Manifest::read(path, &program.files).library);
    let library = (library.filter(|(_, root)| sources.contains(root)))
        .or_else(|| (!has_main).then(|| ("program".to_owned(), sources[0].clone())));

    let mut manifest = toml::toml! {
        [workspace]
        [package]
        name = "program"
        version = "0.0.0"
        edition = edition
        autolib = false
        autobins = false
    };
    let target = |name: &str, root: &RelPath| {
        let path = join(folder, root.as_str());
        toml::toml! {
            name = name
            path = path
        }
    };
    manifest.extend(library.map(|(name, root)| ("lib".to_owned(), target(&name, &root).into())));
    if has_main {
        manifest.insert("bin".to_owned(), vec![target("program", &sources[0])].into());
    }
    manifest.to_string()
}
