//! From the file with the main to all that it needs: what it includes, and what defines the rest.

use std::ops::Range;

use super::directives::Include;
use super::pool::{Included, PoolFile, SourcePool};
use super::profile::{Dialect, is_source};
use crate::lang::namesakes::{is_a_test, is_same_name};
use crate::lang::provided::ProvidedContext;
use crate::lang::survey::Clash;
use crate::paths;
use crate::prelude::*;

/// Each is compiled by itself when a program does not link.
const MOST_SPARES: usize = 24;

pub struct SourceSelection<'p, 'a> {
    pool: &'p SourcePool<'a>,
    dialect: Dialect,
    given: ProvidedContext<'p>,
    /// The one with the main first.
    pub units: Vec<&'p PoolFile<'a>>,
    /// Those, and what they include.
    pub files: Vec<&'p PoolFile<'a>>,
    /// For includes that the compiler would not find as they are written.
    pub repairs: Vec<(&'a RelPath, Range<usize>, String)>,
    /// What they ask for in quotes, and nobody has.
    pub unresolved: Vec<&'p Include>,
    pub notes: Vec<String>,
}

impl<'p, 'a> SourceSelection<'p, 'a> {
    pub fn from(
        pool: &'p SourcePool<'a>,
        dialect: Dialect,
        given: ProvidedContext<'p>,
        start: &'p PoolFile<'a>,
    ) -> Result<Self, Clash> {
        let (units, files, repairs, unresolved, notes) = Default::default();
        let mut selection = Self { pool, dialect, given, units, files, repairs, unresolved, notes };
        selection.add_unit(start)?;
        while let Some(unit) = selection.next_unit()? {
            selection.add_unit(unit)?;
        }
        Ok(selection)
    }

    pub fn add_unit(&mut self, unit: &'p PoolFile<'a>) -> Result<(), Clash> {
        let mut read = self.files.len();
        self.units.push(unit);
        self.files.push(unit);
        while let Some(&file) = self.files.get(read) {
            read += 1;
            file.outline().includes.iter().try_for_each(|it| self.follow(file, it))?;
        }
        Ok(())
    }

    fn follow(&mut self, from: &'p PoolFile<'a>, include: &'p Include) -> Result<(), Clash> {
        let folder = paths::folder(from.path.as_str());
        let near = if from.is_provided { self.folder() } else { Some(folder) };
        let written = &include.name;
        let (found, repair) = match self.pool.resolve(from, include, near, self.given.chosen)? {
            Included::Unknown => {
                self.unresolved.extend(include.is_quoted.then_some(include));
                return Ok(());
            }
            Included::Installed(name) => {
                (name.clone(), (name != *written).then(|| format!("<{name}>")))
            }
            Included::File(file) => {
                if !self.has(file) {
                    self.files.push(file);
                } else if file.path != self.units[0].path && file.path != from.path {
                    // What is included is not also compiled by itself.
                    self.units.retain(|unit| unit.path != file.path);
                }
                let is_found = include.is_quoted
                    && !written.contains(['\\', '/'])
                    && paths::join(folder, written) == file.path.as_str();
                (file.path.to_string(), (!is_found).then(|| format!("\"{}\"", file.path)))
            }
        };
        if !from.is_provided && (paths::file_name(&found) != paths::file_name(written)) {
            let (from, written, found) = (shown(from.path.as_str()), shown(written), shown(found));
            self.notes.push(format!("{from} includes {written}; {found} was used"));
        }
        self.repairs.extend(repair.map(|text| (from.path, include.range.clone(), text)));
        Ok(())
    }

    pub fn has(&self, file: &PoolFile<'_>) -> bool {
        self.files.iter().any(|it| it.path == file.path)
    }

    pub fn own(&self) -> impl Iterator<Item = &'p PoolFile<'a>> {
        self.files.iter().copied().filter(|it| !it.is_provided)
    }

    /// Where the student's work is, once some of it is known.
    fn folder(&self) -> Option<&'a str> {
        self.own().next().map(|file| paths::folder(file.path.as_str()))
    }

    /// What is declared and used, and not defined.
    pub fn undefined(&self) -> BTreeSet<&'p str> {
        let is_used = |name: &&String| {
            name.contains("::")
                || name.starts_with("operator")
                || self.files.iter().any(|it| it.outline().uses.contains(*name))
        };
        self.undefined_among(
            self.files.iter().flat_map(|it| &it.outline().declares).filter(is_used),
        )
    }

    fn undefined_among(&self, names: impl Iterator<Item = &'p String>) -> BTreeSet<&'p str> {
        let is_defined = |name: &String| {
            self.files.iter().any(|file| match self.units.iter().any(|it| it.path == file.path) {
                true if !file.outline().declares.contains(name)
                    && !file.outline().calls.contains(name) =>
                {
                    file.outline().exports.contains(name)
                }
                _ => file.outline().defines.contains(name),
            })
        };
        names.filter(|name| !is_defined(name)).map(String::as_str).collect()
    }

    fn next_unit(&self) -> Result<Option<&'p PoolFile<'a>>, Clash> {
        // C can call what it never declared.
        let in_c = self.units.iter().filter(|it| it.unit == Some(Dialect::C));
        let called = self.undefined_among(in_c.flat_map(|it| &it.outline().calls));
        let is_driven = self.units[0].is_provided;
        let mut others = self.pool.units(self.dialect).filter(|it| !self.has(it)).collect_vec();
        // Another program's functions are its own, unless this one includes its header.
        others.retain(|it| {
            !it.outline().has_main() || (!it.is_provided && (is_driven || self.pairing(it) < 2))
        });
        let rank = |file: &&PoolFile<'_>| {
            let is_anothers = (self.given.other_mains.iter().chain(self.given.other_parts))
                .any(|it| is_same_name(paths::stem(file.path.as_str()), it));
            let is_aside = (is_anothers, is_a_test(file.path), file.outline().has_main());
            (!file.is_provided, Some(file.path) != self.given.chosen, self.pairing(file), is_aside)
        };
        for name in self.undefined().into_iter().chain(called) {
            let rivals = others.iter().copied().filter(|it| it.outline().exports.contains(name));
            let best = self.of_one_overload(name, rivals.min_set_by_key(rank));
            if let Some(unit) = self.pool.pick(name, &best, self.folder(), self.given.chosen)? {
                return Ok(Some(unit));
            }
        }
        // A header's own source belongs to it, even if it is too broken to read.
        others.retain(|it| self.pairing(it) == 0 && !it.outline().has_main() && self.fits(it));
        others.retain(|it| self.units.iter().all(|unit| stem_of(unit) != stem_of(it)));
        let Some(first) = others.first().copied() else { return Ok(None) };
        others.retain(|it| stem_of(it) == stem_of(first));
        self.pool.pick(first.path.file_name(), &others, self.folder(), self.given.chosen)
    }

    /// Files that define `name` for other parameters are no versions of each other.
    fn of_one_overload(
        &self,
        name: &str,
        mut rivals: Vec<&'p PoolFile<'a>>,
    ) -> Vec<&'p PoolFile<'a>> {
        let forms = |file: &&'p PoolFile<'a>| {
            file.outline().overloads.get(name).filter(|_| self.dialect == Dialect::Cpp)
        };
        let declared = self.files.iter().filter_map(forms).flatten().collect_vec();
        let offered = rivals.iter().filter_map(forms).flatten();
        if let Some(form) = offered.min_by_key(|it| !declared.contains(it)) {
            rivals.retain(|it| forms(it).is_none_or(|it| it.contains(form)));
        }
        rivals
    }

    /// 0 if it has the name of a header of the program, 1 if so but for a copy's mark, or else 2.
    fn pairing(&self, unit: &PoolFile<'_>) -> u8 {
        let stem = stem_of(unit);
        let headers =
            self.files.iter().filter(|it| it.unit.is_none() && is_source(it.path.as_str()));
        let likeness = |header: String| match header == stem {
            true => 0,
            false => 1 + u8::from(paths::bare_name(&header) != paths::bare_name(&stem)),
        };
        headers.map(|it| likeness(stem_of(it))).min().unwrap_or(2)
    }

    /// It defines nothing that the program has already.
    fn fits(&self, unit: &PoolFile<'_>) -> bool {
        self.files.iter().all(|it| it.outline().exports.is_disjoint(&unit.outline().exports))
    }

    /// The units without a main that were not seen to be needed, and do not lie with another
    /// program. Those beside this one come first.
    pub fn reserve(&self) -> Vec<&'p PoolFile<'a>> {
        let folder = |file: &PoolFile<'a>| (file.is_provided, paths::folder(file.path.as_str()));
        let is_beside =
            |unit: &PoolFile<'a>| self.units.iter().any(|it| folder(it) == folder(unit));
        let programs = self.pool.files.values().filter(|it| it.unit.is_some() && !self.has(it));
        let taken = programs.filter(|it| it.outline().has_main()).map(folder).collect_vec();
        let is_spare = |unit: &&PoolFile<'a>| {
            let outline = unit.outline();
            !(self.has(unit) || outline.main.is_some() || outline.is_broken || is_a_test(unit.path))
                && (is_beside(unit) || !(unit.is_provided || taken.contains(&folder(unit))))
        };
        let spares = self.pool.units(self.dialect).filter(is_spare);
        spares.sorted_by_key(|it| (!is_beside(it), !self.fits(it))).take(MOST_SPARES).collect()
    }
}

fn stem_of(file: &PoolFile<'_>) -> String {
    paths::stem(file.path.as_str()).to_lowercase()
}
