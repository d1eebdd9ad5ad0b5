//! A crate's modules, followed from its root as the compiler would follow them.

use std::ops::Range;

use super::attributes::Conditions;
use super::items::{Atom, CALL, INNER_ATTRIBUTE, RustItem, atoms_in, inside, items, text_of};
use crate::paths::{self, join, resolve};
use crate::prelude::*;

/// Files may bring each other in without end.
const MOST_MODULES: usize = 2000;
const MOST_BYTES: usize = 16 << 20;
const DEEPEST: usize = 24;

#[derive(Clone)]
pub struct RustModule {
    /// From the root.
    pub path: Vec<String>,
    pub file: RelPath,
    /// Of its items. Empty if its file is absent.
    pub range: Range<usize>,
    /// The module that declares it, and where.
    pub declared: Option<(usize, Range<usize>)>,
    /// No `cfg` leaves it out.
    pub is_built: bool,
    pub is_inline: bool,
    /// Its file was named by a path.
    pub is_elsewhere: bool,
    /// Where the files of its own modules are.
    home: String,
}

impl RustModule {
    pub fn atoms<'a>(&self, files: &'a FileSet) -> Vec<Atom<'a>> {
        atoms_in(text_of(files, &self.file), self.range.clone())
    }

    fn of_file(files: &FileSet, file: RelPath, home: String) -> Self {
        let range = 0..text_of(files, &file).len();
        let (path, declared, is_inline, is_elsewhere) = Default::default();
        Self { path, file, range, declared, is_built: true, is_inline, is_elsewhere, home }
    }

    /// The module that `item` declares, or the file that it includes.
    fn child(
        &self,
        item: &RustItem<'_>,
        files: &FileSet,
        conditions: Conditions<'_>,
    ) -> Option<Self> {
        let (folder, name) =
            (paths::folder(self.file.as_str()), item.name.trim_start_matches("r#"));
        let named = |base: &str, path: &Atom<'_>| {
            let file = RelPath::new(&resolve(base, path.string()?)?)?;
            let home = paths::folder(file.as_str()).to_owned();
            Some(Self { is_elsewhere: true, ..Self::of_file(files, file, home) })
        };
        let home = join(&self.home, name);
        let child = match (item.kind, item.body) {
            (CALL, _) if name == "include" => {
                return Some(Self {
                    path: self.path.clone(),
                    ..named(folder, inside(item.body).first()?)?
                });
            }
            ("mod", [opening, .., closing]) => {
                let range = opening.end()..closing.start;
                Self { range, home, is_inline: true, is_elsewhere: false, ..self.clone() }
            }
            ("mod", []) => match conditions.attribute(item, "path") {
                Some(path) => {
                    named(if self.is_inline { &self.home } else { folder }, path.get(1)?)?
                }
                None => {
                    let nested =
                        RelPath::new(&join(&home, "mod.rs")).filter(|it| files.contains_key(it));
                    Self::of_file(files, nested.or(RelPath::new(&format!("{home}.rs")))?, home)
                }
            },
            _ => return None,
        };
        Some(Self { path: [&self.path[..], &[item.name.to_owned()]].concat(), ..child })
    }
}

/// The root first, and each module after the one that declares it.
pub fn modules(files: &FileSet, root: &RelPath, conditions: Conditions<'_>) -> Vec<RustModule> {
    let home = paths::folder(root.as_str()).to_owned();
    modules_at(files, root, home, conditions)
}

/// The same, from a file whose own modules lie in `home`.
pub fn modules_at(
    files: &FileSet,
    file: &RelPath,
    home: String,
    conditions: Conditions<'_>,
) -> Vec<RustModule> {
    let mut all = vec![RustModule::of_file(files, file.clone(), home)];
    let (mut next, mut bytes) = (0, 0);
    while next < all.len() && bytes < MOST_BYTES {
        bytes += all[next].range.len();
        let atoms = all[next].atoms(files);
        for item in items(&atoms) {
            let is_built = all[next].is_built && conditions.is_built(&item);
            if item.kind == INNER_ATTRIBUTE {
                all[next].is_built = is_built;
            } else if all.len() < MOST_MODULES
                && all[next].path.len() < DEEPEST
                && let Some(child) = all[next].child(&item, files, conditions)
            {
                all.push(RustModule { is_built, declared: Some((next, item.range())), ..child });
            }
        }
        next += 1;
    }
    all
}
