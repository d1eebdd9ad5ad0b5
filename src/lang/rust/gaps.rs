//! The modules and the library that provided code uses and does not have, which are left to students.

use super::outline::module_name;
use super::profile::PROFILE;
use super::survey::RustSurvey;
use crate::lang::lexer::Token::{self, Mark, Word};
use crate::lang::provided::ProvidedEntry;
use crate::lang::survey::{Candidate, Clash, Survey};
use crate::paths::{self, join, resolve};
use crate::prelude::*;

pub const MANIFEST: &str = "Cargo.toml";
/// What a gap for a package's library is called.
pub const LIBRARY: &str = "lib";

/// Paths that start with these need no other crate.
const BUILT_IN: &str = "std core alloc crate self super clippy rustfmt str char bool f32 f64 \
                        i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

#[derive(Clone)]
pub struct Gap {
    /// Of the module, or [`LIBRARY`].
    pub name: String,
    /// What a library's code calls it.
    pub crate_name: Option<String>,
    pub place: RelPath,
}

/// The provided files as a program that starts in one of them.
pub struct Frame {
    /// With a manifest of our own, if it uses a library and none is provided.
    pub files: FileSet,
    pub used: Vec<RelPath>,
    pub gaps: Vec<Gap>,
}

impl Frame {
    /// `settings` are the manifest's edition and dependencies, should one be made.
    pub fn new(provided: &FileSet, root: &RelPath, settings: impl FnOnce() -> toml::Table) -> Self {
        let plain = Self::of(provided.clone(), root);
        let has_manifest = RustSurvey::new(provided).binary_at(root).is_some();
        let library = provided.keys().find(|path| path.file_name() == "lib.rs");
        let texts =
            plain.used.iter().map(|path| String::from_utf8_lossy(&provided[path])).join("\n");
        let name = outer_names(&PROFILE.syntax.tokens(&texts)).next();
        let Some(name) =
            name.filter(|_| !has_manifest && (plain.gaps.is_empty() || library.is_some()))
        else {
            return plain;
        };
        let (library, binary) = (library.map_or("src/lib.rs", RelPath::as_str), root.as_str());
        let mut manifest = toml::toml! {
            [package]
            name = "program"
            edition = "2021"
            build = false
            autobins = false
            [lib]
            name = name
            path = library
            [[bin]]
            name = "program"
            path = binary
        };
        let mut settings = settings();
        if let Some((package, edition)) =
            manifest["package"].as_table_mut().zip(settings.remove("edition"))
        {
            package.insert("edition".into(), edition);
        }
        manifest.extend(settings);
        let mut files = plain.files;
        files.extend(
            RelPath::new(MANIFEST).map(|path| (path, manifest.to_string().as_bytes().into())),
        );
        Self::of(files, root)
    }

    pub fn of(files: FileSet, root: &RelPath) -> Self {
        let survey = RustSurvey::new(&files);
        let manifest = survey.binary_at(root).map(|(number, _)| &survey.manifests[number]);
        let roots = files.get_key_value(root).map(|(root, _)| root).into_iter();
        let roots =
            roots.chain(manifest.iter().flat_map(|it| it.shared_roots.clone())).collect_vec();
        let mut used =
            survey.layout(roots.clone()).into_iter().map(|(_, it)| it.clone()).collect_vec();
        let mut gaps =
            used.iter().flat_map(|it| gaps_in(&survey, it, roots.contains(&it))).collect_vec();
        if let Some((name, place)) = manifest.and_then(|it| it.library.clone()) {
            let mentions = |path: &RelPath| {
                let text = String::from_utf8_lossy(&files[path]);
                PROFILE.syntax.tokens(&text).windows(2).any(|pair| pair == [Word(&name), Mark(':')])
            };
            let is_a_module = gaps.iter().any(|gap| gap.name == name);
            if !files.contains_key(&place) && !is_a_module && used.iter().any(mentions) {
                gaps.push(Gap { name: LIBRARY.to_owned(), crate_name: Some(name), place });
            }
        }
        used.extend(manifest.map(|it| it.path.clone()));
        Self { files, used, gaps }
    }
}

fn gaps_in(survey: &RustSurvey<'_>, path: &RelPath, is_root: bool) -> Vec<Gap> {
    let Some(outline) = survey.outlines.get(path) else { return Vec::new() };
    let (folder, stem) = (paths::folder(path.as_str()), paths::stem(path.as_str()));
    let home = if is_root || stem == "mod" { folder.to_owned() } else { join(folder, stem) };
    let modules = outline.modules.iter().filter(|it| !outline.modules_elsewhere.contains(it));
    let named = outline.named_files.iter().filter(|name| PROFILE.is_source(name));
    let places = (modules.map(|module| join(&home, &format!("{module}.rs"))))
        .chain(named.filter_map(|name| resolve(folder, name)));
    let present = survey.children(path).iter().map(|(place, _)| module_name(place)).collect_vec();
    let gap = |place: RelPath| Gap { name: module_name(&place), crate_name: None, place };
    places
        .filter_map(|it| RelPath::new(&it))
        .map(gap)
        .filter(|it| !present.contains(&it.name))
        .collect()
}

/// The crates that code names, other than the standard ones, in the order in which it does.
pub fn other_crates<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let declared = tokens.windows(2).filter_map(|pair| match *pair {
        [Word("mod" | "as"), Word(name)] => Some(name),
        _ => None,
    });
    let declared: BTreeSet<&str> = declared.chain(BUILT_IN.split(' ')).collect();
    let imported = tokens.windows(3).filter_map(|near| match *near {
        [Word("use"), Word(name), _] | [Word("extern"), Word("crate"), Word(name)] => Some(name),
        _ => None,
    });
    let names = imported.chain(outer_names(tokens)).unique();
    names.filter(|name| name.starts_with(char::is_lowercase) && !declared.contains(name)).collect()
}

/// The names that start a path, and that nothing brings in.
fn outer_names<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let mut known: BTreeSet<&str> = BUILT_IN.split(' ').collect();
    for (at, token) in tokens.iter().enumerate() {
        let brought_in = match token {
            Word("use") => {
                tokens[at..].split(|it| *it == Mark(';')).next().and_then(|it| it.get(2..))
            }
            Word("mod") => tokens.get(at + 1..at + 2),
            _ => None,
        };
        known.extend(brought_in.into_iter().flatten().filter_map(|token| match token {
            Word(word) => Some(*word),
            _ => None,
        }));
    }
    tokens.windows(5).filter_map(move |near| match *near {
        [before, Word(name), Mark(':'), Mark(':'), next] if next != Mark('<') => {
            let is_inner = matches!(before, Mark(':' | '.'));
            (!is_inner && name.starts_with(char::is_lowercase) && !known.contains(name))
                .then_some(name)
        }
        _ => None,
    })
}

pub fn entries(files: &FileSet) -> Result<Vec<ProvidedEntry>, Clash> {
    let sources = files.keys().filter(|path| PROFILE.is_source(path.as_str()));
    let mut twice = grouped(sources.map(|path| (module_path(path), path.clone()))).into_iter();
    if let Some((name, paths)) = twice.find(|(_, paths)| paths.len() > 1) {
        return Err(Clash { name: format!("the module {name}"), paths });
    }
    let entry = |Candidate { path, mut names, has_main, .. }: Candidate<'_>| {
        let Frame { used, gaps, .. } = Frame::new(files, path, toml::Table::new);
        names.push(module_name(path));
        ProvidedEntry {
            language: PROFILE.id,
            path: path.clone(),
            names,
            class: None,
            has_main,
            files: used.into_iter().filter(|path| files.contains_key(path)).collect(),
            parts: gaps.into_iter().map(|gap| gap.name).unique().collect(),
            possible_parts: Vec::new(),
        }
    };
    Ok(RustSurvey::new(files)
        .candidates()
        .into_iter()
        .filter(|it| !it.is_test)
        .map(entry)
        .collect())
}

/// Files with the same one are the same module, on some system.
pub fn module_path(path: &RelPath) -> String {
    let folder = paths::folder(path.as_str());
    let is_a_folder = paths::stem(path.as_str()).eq_ignore_ascii_case("mod");
    join(if is_a_folder { paths::folder(folder) } else { folder }, &module_name(path))
        .to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_a_module_or_a_library_that_is_not_provided() {
        for (driver, expected) in [
            ("mod shelf; mod book; #[cfg(test)] mod tests;", "book/page.rs shelf.rs"),
            ("#[path = \"a/b.rs\"] mod c; mod d { pub mod e; }", "a/b.rs d/e.rs"),
            (
                "use std::{io, fmt}; fn f() { io::stdin(); i64::MAX; g::<u8>(); shop::f(); }",
                "src/lib.rs",
            ),
            ("use std::io::{self, Read}; fn f(x: io::Stdin) { std::process::exit(0) }", ""),
        ] {
            let files = [("main.rs", driver), ("book.rs", "mod page;")];
            let files =
                files.map(|(path, text)| (RelPath::new(path).unwrap(), text.as_bytes().into()));
            let frame = Frame::new(&files.clone().into(), &files[0].0, toml::Table::new);
            assert_eq!(frame.gaps.iter().map(|gap| &gap.place).sorted().join(" "), expected);
        }
    }
}
