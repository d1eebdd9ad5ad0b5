//! The files that a program could be made of, and which of them an `#include` means.

use std::cell::OnceCell;

use super::directives::Include;
use super::outline::COutline;
use super::profile::{Dialect, is_source};
use super::{formats, headers};
use crate::lang::namesakes::nearest;
use crate::lang::survey::Clash;
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

pub struct PoolFile<'a> {
    pub path: &'a RelPath,
    pub bytes: &'a Arc<[u8]>,
    pub is_provided: bool,
    /// `None` for what is only ever included.
    pub unit: Option<Dialect>,
    outline: OnceCell<COutline>,
}

impl PoolFile<'_> {
    pub fn outline(&self) -> &COutline {
        self.outline.get_or_init(|| COutline::of(&String::from_utf8_lossy(self.bytes)))
    }
}

/// A submission's files, with the course's in place of its copies of them.
pub struct SourcePool<'a> {
    pub files: BTreeMap<&'a RelPath, PoolFile<'a>>,
    contents: FileSet,
    libraries: Arc<FileSet>,
}

pub enum Included<'p, 'a> {
    File(&'p PoolFile<'a>),
    /// A header of the system or the libraries, which the compiler knows by this name.
    Installed(String),
    /// Left to the compiler.
    Unknown,
}

impl<'a> SourcePool<'a> {
    pub fn new(own: &'a FileSet, provided: &'a FileSet, libraries: &Libraries) -> Self {
        let supplied = provided.keys().chain(libraries.files.keys().filter(|it| is_at_top(it)));
        let supplied: HashSet<&str> = supplied.map(RelPath::file_name).collect();
        let own = own.iter().filter(|(path, _)| !supplied.contains(path.file_name()));
        let all = own.map(|it| (it, false)).chain(provided.iter().map(|it| (it, true)));
        let file = |((path, bytes), is_provided): ((&'a RelPath, &'a Arc<[u8]>), bool)| {
            let text = is_source(path.as_str()).then(|| String::from_utf8_lossy(bytes));
            let unit = text.and_then(|text| Dialect::of_unit(path, &text));
            (path, PoolFile { path, bytes, is_provided, unit, outline: OnceCell::new() })
        };
        let files: BTreeMap<_, _> =
            all.filter(|((_, bytes), _)| !formats::is_compiled(bytes)).map(file).collect();
        let contents = files.values().map(|it| (it.path.clone(), it.bytes.clone())).collect();
        Self { files, contents, libraries: libraries.files.clone() }
    }

    /// Those that a program in `dialect` can be linked with.
    pub fn units(&self, dialect: Dialect) -> impl Iterator<Item = &PoolFile<'a>> {
        self.files.values().filter(move |it| [Some(dialect), Some(Dialect::C)].contains(&it.unit))
    }

    /// Of `rivals`, the instructor's choice, or else the nearest to `folder`.
    pub fn pick<'p>(
        &'p self,
        name: &str,
        rivals: &[&'p PoolFile<'a>],
        folder: Option<&str>,
        chosen: Option<&RelPath>,
    ) -> Result<Option<&'p PoolFile<'a>>, Clash> {
        let paths = rivals.iter().map(|it| it.path);
        let path = match paths.clone().find(|path| Some(*path) == chosen) {
            None => nearest(name, paths, folder, &self.contents)?,
            chosen => chosen,
        };
        Ok(path.map(|path| &self.files[path]))
    }

    /// `near` is the folder to go by, among several files of the name.
    pub fn resolve(
        &self,
        from: &PoolFile<'_>,
        include: &Include,
        near: Option<&str>,
        chosen: Option<&RelPath>,
    ) -> Result<Included<'_, 'a>, Clash> {
        let name = &*include.name.replace('\\', "/");
        let beside = paths::resolve(paths::folder(from.path.as_str()), name);
        let beside = beside.and_then(|it| self.files.get(&RelPath::new(&it)?));
        let has_a_choice = from.is_provided && chosen.is_some();
        if let Some(file) =
            beside.filter(|it| include.is_quoted && (it.is_provided || !has_a_choice))
        {
            return Ok(Included::File(file));
        }
        let installed = headers::respelt(&include.name).or_else(|| self.in_libraries(name));
        let is_standard = headers::is_standard(&name.to_lowercase());
        // `"time.h"` means the student's `Time.h`, unless that is included by its own name too.
        let is_namesake = |it: &Include| {
            it.name != include.name && paths::file_name(&it.name).eq_ignore_ascii_case(name)
        };
        let has_both = from.outline().includes.iter().any(is_namesake);
        let loosest = match (is_standard || installed.is_some(), include.is_quoted) {
            (false, _) => Likeness::Copy,
            (true, true) if is_standard && !has_both && !from.is_provided => Likeness::OtherCase,
            (true, true) => Likeness::SameName,
            (true, false) => return Ok(installed.map_or(Included::Unknown, Included::Installed)),
        };
        let ranked = self.files.values().filter(|it| it.path != from.path).filter_map(|file| {
            let likeness = Likeness::of(file.path, name).filter(|it| *it <= loosest)?;
            // `<gsl/vector.h>` is not the student's `vector.h`.
            let is_foreign =
                !include.is_quoted && name.contains('/') && likeness != Likeness::SamePath;
            (!is_foreign && (include.is_quoted || is_source(name))).then_some((likeness, file))
        });
        let best = ranked.min_set_by_key(|(likeness, file)| (!file.is_provided, *likeness));
        let best = best.into_iter().map(|(_, file)| file).collect_vec();
        Ok(match self.pick(paths::file_name(name), &best, near, chosen)? {
            Some(file) => Included::File(file),
            None => installed.map_or(Included::Unknown, Included::Installed),
        })
    }

    fn in_libraries(&self, name: &str) -> Option<String> {
        let is_it = |path: &&RelPath| match Likeness::of(path, name) {
            Some(Likeness::SamePath) => true,
            Some(_) => is_at_top(path) && !headers::is_standard(name),
            None => false,
        };
        let found = self.libraries.keys().filter(is_it).min_by_key(|it| Likeness::of(it, name));
        found.map(RelPath::to_string)
    }
}

/// A student's file with the name of one of these is a copy of it.
fn is_at_top(in_library: &RelPath) -> bool {
    let mut folders = paths::folder(in_library.as_str()).split('/');
    folders.all(|it| ["", "include", "src", "lib"].contains(&it) || is_number(it))
}

/// Of a file to what an include asks for, the closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    SamePath,
    SameName,
    OtherCase,
    Copy,
}

impl Likeness {
    pub fn of(path: &RelPath, asked: &str) -> Option<Self> {
        let (name, wanted) = (path.file_name(), paths::file_name(asked));
        let unmarked = paths::without_copy_mark(paths::stem(name));
        if name == wanted {
            let is_whole = format!("/{path}").ends_with(&format!("/{asked}"));
            Some(if is_whole { Self::SamePath } else { Self::SameName })
        } else if name.eq_ignore_ascii_case(wanted) {
            Some(Self::OtherCase)
        } else {
            let is_copy = unmarked.eq_ignore_ascii_case(paths::stem(wanted));
            (is_copy && paths::ending(name) == paths::ending(wanted)).then_some(Self::Copy)
        }
    }
}
