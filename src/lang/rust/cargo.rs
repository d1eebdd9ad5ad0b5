//! What a `Cargo.toml` says about a package's targets.

use toml::{Table, Value};

use crate::paths::{self, join, resolve};
use crate::prelude::*;

/// All paths are the submission's.
pub struct Manifest<'a> {
    pub path: &'a RelPath,
    pub is_workspace: bool,
    /// Each binary's name and root file.
    pub binaries: Vec<(String, &'a RelPath)>,
    /// The library and the build script, which every binary is built with.
    pub shared_roots: Vec<&'a RelPath>,
    /// The library's name and where its root would be, whether or not it has one.
    pub library: Option<(String, RelPath)>,
    /// Tests, examples and benchmarks.
    pub other_roots: Vec<&'a RelPath>,
    /// The folders of packages that it names by path.
    pub dependencies: Vec<String>,
}

impl<'a> Manifest<'a> {
    pub fn read(path: &'a RelPath, files: &'a FileSet) -> Self {
        let text = String::from_utf8_lossy(&files[path]);
        let table = Value::Table(text.parse().unwrap_or_else(|_| salvage(&text)));
        let folder = paths::folder(path.as_str());
        let file = |relative: &str| {
            let path = RelPath::new(&resolve(folder, relative)?)?;
            files.get_key_value(&path).map(|(path, _)| path)
        };
        let setting = |section: &str, key: &str| table.get(section)?.get(key)?.as_str();
        let declared = |kind: &str| table.get(kind).and_then(Value::as_array).into_iter().flatten();
        let found_in = |subfolder: &str| targets_in(&join(folder, subfolder), files);

        let package = setting("package", "name");
        let default = package.map(String::from).zip(file("src/main.rs"));
        let implied: Vec<_> = package.map(|_| found_in("src/bin")).unwrap_or_default();
        let implied: Vec<_> = default.into_iter().chain(implied).collect();
        let mut binaries: Vec<(String, &RelPath)> = Vec::new();
        for binary in declared("bin") {
            let Some(name) = binary.get("name").and_then(Value::as_str) else { continue };
            let root = match binary.get("path").and_then(Value::as_str) {
                Some(path) => file(path),
                None => (implied.iter().find(|(each, _)| each == name).map(|(_, root)| *root))
                    .or_else(|| file("src/main.rs")),
            };
            binaries.extend(root.map(|root| (name.to_owned(), root)));
        }
        let autobins = table.get("package").and_then(|package| package.get("autobins")?.as_bool());
        for (name, root) in implied.into_iter().filter(|_| autobins != Some(false)) {
            if binaries.iter().all(|(known, path)| *known != name && *path != root) {
                binaries.push((name, root));
            }
        }

        let library_path = setting("lib", "path").unwrap_or("src/lib.rs");
        let library_name = setting("lib", "name").or(package).map(|name| name.replace('-', "_"));
        let library = file(library_path);
        let script = file(setting("package", "build").unwrap_or("build.rs"));
        let other_roots =
            (["tests", "examples", "benches"].into_iter()).flat_map(found_in).map(|(_, root)| root);
        let mut dependencies = Vec::new();
        collect_paths(&table, &mut dependencies);
        Self {
            path,
            is_workspace: table.get("workspace").is_some(),
            binaries,
            shared_roots: library.into_iter().chain(script).collect(),
            library: library_name
                .zip(resolve(folder, library_path).and_then(|it| RelPath::new(&it))),
            other_roots: other_roots.collect(),
            dependencies: dependencies.iter().filter_map(|path| resolve(folder, path)).collect(),
        }
    }

    pub fn folder(&self) -> &'a str {
        paths::folder(self.path.as_str())
    }
}

/// The package's name from a manifest that does not parse, so that Cargo gets to say why.
fn salvage(text: &str) -> Table {
    let mut lines = text.lines().filter_map(|line| line.parse::<Table>().ok());
    let name = lines.find(|line| line.contains_key("name")).unwrap_or_default();
    Table::from_iter([("package".to_owned(), Value::Table(name))])
}

/// `NAME.rs` and `NAME/main.rs` in `folder`.
fn targets_in<'a>(folder: &str, files: &'a FileSet) -> Vec<(String, &'a RelPath)> {
    let Some(start) = RelPath::new(folder) else { return Vec::new() };
    let below = files.range(start..).map(|(path, _)| path);
    (below.take_while(|path| path.as_str().starts_with(folder)))
        .filter_map(|path| {
            let inside = path.as_str()[folder.len()..].strip_prefix('/')?;
            let name = inside.strip_suffix("/main.rs").or(inside.strip_suffix(".rs"))?;
            (!name.contains('/')).then(|| (name.to_owned(), path))
        })
        .collect()
}

fn collect_paths<'a>(value: &'a Value, paths: &mut Vec<&'a str>) {
    for (key, inner) in value.as_table().into_iter().flatten() {
        match inner.as_str() {
            Some(path) if key == "path" => paths.push(path),
            _ => collect_paths(inner, paths),
        }
    }
}

/// The package's name, for the files that every package has under the same names.
pub fn package_of(path: &RelPath, files: &FileSet) -> Option<String> {
    let is_usual =
        ["main.rs", "lib.rs", "build.rs", "Cargo.toml", "Cargo.lock"].contains(&path.file_name());
    let folder = paths::folder(path.as_str());
    let manifest_in = |folder: &str| files.get(&RelPath::new(&join(folder, "Cargo.toml"))?);
    let manifest =
        [folder, paths::folder(folder)].into_iter().filter(|_| is_usual).find_map(manifest_in)?;
    let text = decode(manifest).0;
    let table: Table = text.parse().unwrap_or_else(|_| salvage(&text));
    Some(table.get("package")?.get("name")?.as_str()?.to_owned())
}
