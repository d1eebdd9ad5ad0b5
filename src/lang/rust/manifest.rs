//! Takes out of a Cargo package whatever would change how it is built.

use toml_edit::DocumentMut;

use super::package::{Dependency, dependencies};
use crate::prelude::*;

/// Lock files go too: offline they can only name crates that are missing, or a newer Cargo.
pub fn without_build_settings(files: &FileSet) -> FileSet {
    let is_setting = |path: &RelPath| {
        matches!(path.file_name(), "rust-toolchain" | "rust-toolchain.toml" | "Cargo.lock")
            || path.as_str().split('/').any(|part| part.eq_ignore_ascii_case(".cargo"))
    };
    (files.iter().filter(|(path, _)| !is_setting(path)))
        .map(|(path, bytes)| {
            let pinned = (path.file_name() == "Cargo.toml").then(|| pinned(bytes)).flatten();
            (path.clone(), pinned.unwrap_or_else(|| bytes.clone()))
        })
        .collect()
}

/// `None` for a manifest that does not parse, which Cargo will explain.
fn pinned(manifest: &[u8]) -> Option<Arc<[u8]>> {
    let mut manifest: DocumentMut = str::from_utf8(manifest).ok()?.parse().ok()?;
    // Cargo looks for the crates that only tests use, even when it builds no tests.
    for table in ["profile", "dev-dependencies", "dev_dependencies"] {
        manifest.remove(table);
    }
    Some(manifest.to_string().into_bytes().into())
}

/// Takes the crates that come from elsewhere out of every manifest, and gives them.
pub fn take_outside_crates(files: &mut FileSet) -> Vec<(String, Dependency)> {
    let mut taken = Vec::new();
    for (_, bytes) in files.iter_mut().filter(|(path, _)| path.file_name() == "Cargo.toml") {
        let Ok(mut manifest) = String::from_utf8_lossy(bytes).parse::<toml::Table>() else {
            continue;
        };
        let mut names = Vec::new();
        for section in ["dependencies", "build-dependencies"] {
            let Some(toml::Value::Table(all)) = manifest.remove(section) else { continue };
            let (own, outside): (toml::Table, toml::Table) =
                all.into_iter().partition(|(_, it)| it.get("path").is_some());
            names.extend(outside.keys().cloned());
            taken.extend(dependencies(Some(&outside.into())));
            manifest.insert(section.to_owned(), own.into());
        }
        // Cargo refuses a feature that names a crate which is no longer there.
        let features = manifest.get_mut("features").and_then(toml::Value::as_table_mut);
        for implied in features.into_iter().flatten().filter_map(|(_, it)| it.as_array_mut()) {
            implied.retain(|it| {
                let name = it
                    .as_str()
                    .and_then(|it| it.trim_start_matches("dep:").split(['/', '?']).next());
                !names.iter().any(|taken| name == Some(taken))
            });
        }
        if !names.is_empty() {
            *bytes = manifest.to_string().into_bytes().into();
        }
    }
    taken
}

/// Those of the only manifest among `files`, by those names.
pub fn edition_and_dependencies(files: &FileSet) -> toml::Table {
    let manifests = files.iter().filter(|(path, _)| path.file_name() == "Cargo.toml");
    let text = manifests.exactly_one().ok().map(|(_, bytes)| String::from_utf8_lossy(bytes));
    let mut table: toml::Table = text.and_then(|text| text.parse().ok()).unwrap_or_default();
    let edition = table.get("package").and_then(|it| it.get("edition")).filter(|it| it.is_str());
    let edition = edition.map(|it| ("edition".to_owned(), it.clone()));
    edition.into_iter().chain(table.remove_entry("dependencies")).collect()
}

/// The editions asked for that a later Rust could have.
pub fn recent_editions(files: &FileSet) -> impl Iterator<Item = String> {
    let edition = |manifest: &[u8]| {
        let manifest: DocumentMut = str::from_utf8(manifest).ok()?.parse().ok()?;
        let own = manifest.get("package").and_then(|it| it.get("edition")?.as_str());
        let shared = || manifest.get("workspace")?.get("package")?.get("edition")?.as_str();
        own.or_else(shared).map(str::to_owned)
    };
    (files.iter().filter(|(path, _)| path.file_name() == "Cargo.toml"))
        .filter_map(move |(_, manifest)| edition(manifest))
        .filter(|edition| edition.parse().is_ok_and(|year: u32| (2024..=2050).contains(&year)))
}
