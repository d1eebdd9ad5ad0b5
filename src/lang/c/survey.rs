//! Finds the C or C++ programs in a submission, and in provided code.

use std::ops::Range;

use super::options::BuildOptions;
use super::outline::MainFunction;
use super::pool::{Included, Likeness, PoolFile, SourcePool};
use super::profile::{Dialect, is_source};
use super::recipe::CRecipe;
use super::selection::SourceSelection;
use super::{headers, make};
use crate::lang::namesakes::{copies_of_provided, is_a_test, is_same_name};
use crate::lang::provided::{ProvidedContext, ProvidedEntry};
use crate::lang::survey::{Assembled, Candidate, Clash, Driven, Replaced, Survey};
use crate::lang::toolchain::Libraries;
use crate::paths;
use crate::prelude::*;

static NO_FILES: FileSet = FileSet::new();

pub struct CSurvey<'a> {
    dialect: Dialect,
    pool: SourcePool<'a>,
    libraries: Libraries,
    given: ProvidedContext<'a>,
    replaced: Vec<Replaced<'a>>,
}

impl<'a> CSurvey<'a> {
    pub fn new(
        dialect: Dialect,
        files: &'a FileSet,
        libraries: &Libraries,
        given: ProvidedContext<'a>,
    ) -> Self {
        let files = if files.keys().any(|it| is_source(it.as_str())) { files } else { &NO_FILES };
        let pool = SourcePool::new(files, &given.provided.files, libraries);
        let replaced = copies_of_provided(dialect.profile(), files, given.provided);
        Self { dialect, pool, libraries: libraries.clone(), given, replaced }
    }

    fn select(&self, start: &RelPath) -> Result<SourceSelection<'_, 'a>, Clash> {
        SourceSelection::from(&self.pool, self.dialect, self.given, &self.pool.files[start])
    }

    fn lay_out(&self, mut selection: SourceSelection<'_, 'a>) -> Assembled {
        let (start, mut notes) = (selection.units[0], selection.notes.clone());
        let main = start.outline().main.as_ref();
        let listed = |units: &[&PoolFile<'_>]| {
            units.iter().filter_map(|it| Some((it.path.clone(), it.unit?))).collect_vec()
        };
        let sources = selection.own().map(|it| it.path.clone());
        let sources = sources.filter(|it| is_source(it.as_str())).collect();
        let declared = selection.files.iter().filter(|it| it.is_provided);
        let declared =
            declared.flat_map(|it| it.outline().declares.iter().chain(&it.outline().calls));
        let mut recipe = CRecipe {
            units: listed(&selection.units),
            is_main_void: main.is_some_and(|it| it.is_void),
            main_returns_a_value: main.is_none_or(|it| it.returns_a_value),
            wanted: declared.filter_map(|it| it.rsplit("::").next()).map(String::from).collect(),
            ..CRecipe::default()
        };
        for file in selection.files[1..].iter().filter(|_| main.is_some()) {
            if let Some(own) = file.outline().main.as_ref().filter(|it| !it.is_optional) {
                recipe.repairs.insert(file.path.clone(), set_aside(own));
                notes.push(format!("The main in {} was not run", shown(file.path.as_str())));
            }
        }
        for unit in selection.reserve() {
            if !selection.has(unit) && selection.add_unit(unit).is_ok() {
                recipe.reserve.extend(listed(&[unit]));
            }
        }
        for (path, range, text) in &selection.repairs {
            recipe.repairs.entry((*path).clone()).or_default().push((range.clone(), text.clone()));
        }
        let mut files = selection.files.clone();
        if let Some(makefile) = selection.own().next().and_then(|it| make::nearest(&self.pool, it))
        {
            // It could print hidden code.
            let is_allowed = BuildOptions::of(self.dialect, self.given.settings).make;
            if is_allowed && self.given.provided.hidden.is_empty() {
                recipe.names = self
                    .given
                    .main
                    .map(String::from)
                    .into_iter()
                    .chain(names_of(start.path))
                    .collect();
                recipe.makefile = Some(makefile.clone());
                files.extend(self.pool.files.values().filter(|it| !it.is_provided));
            } else {
                notes.push(format!("{} was not used", shown(makefile.as_str())));
            }
        }
        let mut program = Program::new(self.dialect.profile().id, EntryPoint::new(&recipe));
        for PoolFile { path, bytes, is_provided, .. } in files {
            match is_provided {
                true => self.given.provided.add_to(
                    &mut program,
                    path,
                    (*path).clone(),
                    (*bytes).clone(),
                ),
                false => drop(program.files.insert((*path).clone(), (*bytes).clone())),
            }
        }
        program.sources = sources;
        Assembled { program, notes }
    }

    /// Whether a header of its own has the main, as in a small framework that calls back.
    fn includes_a_main(&self, unit: &PoolFile<'a>) -> bool {
        unit.outline().includes.iter().any(|include| {
            let Ok(Included::File(file)) = self.pool.resolve(unit, include, None, None) else {
                return false;
            };

            file.outline().has_main() && file.unit.is_none() && !file.is_provided
        })
    }

    /// The student's unit that was meant for `driver`, though it defines nothing that is needed.
    fn misfit(&self, driver: &ProvidedEntry) -> Option<&PoolFile<'a>> {
        let own = || self.pool.units(self.dialect).filter(|it| !it.is_provided);
        let is_named = |file: &&PoolFile<'_>| {
            Some(file.path) == self.given.chosen
                || driver
                    .parts
                    .iter()
                    .any(|it| is_same_name(paths::bare_name(file.path.as_str()), it))
        };
        let is_alone = self.given.other_mains.is_empty() && self.given.other_parts.is_empty();
        let only = own().exactly_one().ok().filter(|it| is_alone && !it.outline().has_main());
        own().filter(is_named).exactly_one().ok().or(only)
    }
}

impl<'a> Survey<'a> for CSurvey<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>> {
        let own =
            self.pool.files.values().filter(|it| !it.is_provided && it.unit == Some(self.dialect));
        let has_a_program = own.clone().any(|it| it.outline().has_main() && !is_a_test(it.path));
        let candidate = |file: &PoolFile<'a>| {
            let (outline, names) = (file.outline(), names_of(file.path));
            let is_wanted = self.given.main.is_some_and(|main| is_same_name(&names[0], main));
            let may_borrow = !has_a_program && self.given.driver.is_none();
            let has_main = outline.has_main() || (may_borrow && self.includes_a_main(file));
            Candidate {
                language: self.dialect.profile().id,
                path: file.path,
                class: None,
                has_main,
                is_broken: !has_main && (outline.is_broken || outline.main.is_some()),
                is_test: is_a_test(file.path)
                    && !is_wanted
                    && (has_a_program || self.given.driver.is_some()),
                is_notes: false,
                names,
            }
        };
        own.map(candidate).collect()
    }

    fn assemble(&self, candidate: &Candidate<'a>) -> Result<Assembled, Clash> {
        Ok(self.lay_out(self.select(candidate.path)?))
    }

    fn drive(&self) -> Option<Result<Driven, Clash>> {
        let driver = self.given.driver.filter(|it| self.pool.files.contains_key(&it.path))?;
        Some(self.select(&driver.path).and_then(|mut selection| {
            if let Some(unit) = self.misfit(driver).filter(|_| selection.own().next().is_none()) {
                selection.add_unit(unit)?;
            }
            let absent = parts_of(&selection);
            Ok(Driven { assembled: self.lay_out(selection), absent, borrowed: Vec::new() })
        }))
    }

    fn replaced(&self) -> &[Replaced<'a>] {
        &self.replaced
    }

    fn lacking<'p>(&self, program: &Program, mut unused: Vec<&'p RelPath>) -> Vec<&'p RelPath> {
        let start = &program.entry.read::<CRecipe>().units[0].0;
        let pool = SourcePool::new(&program.files, &NO_FILES, &self.libraries);
        let selected = pool
            .files
            .get(start)
            .map(|it| SourceSelection::from(&pool, self.dialect, self.given, it));
        let Some(Ok(selection)) = selected else { return Vec::new() };
        let parts = parts_of(&selection);
        let has_unit = |name: &str| {
            selection.units.iter().any(|it| is_same_name(paths::bare_name(it.path.as_str()), name))
        };
        unused.retain(|path| {
            let name = paths::bare_name(path.as_str());
            let endings = path.file_name().trim_end_matches('~').split('.').skip(1).collect_vec();
            let was_a_unit = endings.iter().any(|it| ["c", "cpp", "cc", "cxx", "o"].contains(it));
            let is_asked_for = |asked: &str| {
                Likeness::of(path, asked).is_some() || path.file_name().starts_with(asked)
            };
            selection.unresolved.iter().any(|it| !it.name.is_empty() && is_asked_for(&it.name))
                || (was_a_unit && !has_unit(name) && parts.iter().any(|it| is_same_name(it, name)))
        });
        unused
    }
}

pub fn provided_entries(
    dialect: Dialect,
    files: &FileSet,
    libraries: &Libraries,
) -> Result<Vec<ProvidedEntry>, Clash> {
    let pool = SourcePool::new(&NO_FILES, files, libraries);
    let entry = |unit| {
        let selection = SourceSelection::from(&pool, dialect, ProvidedContext::NOTHING, unit)?;
        Ok(ProvidedEntry {
            language: dialect.profile().id,
            path: unit.path.clone(),
            names: vec![paths::stem(unit.path.as_str()).to_owned()],
            class: None,
            has_main: unit.outline().main.is_some(),
            files: selection.files.iter().map(|it| it.path.clone()).collect(),
            parts: parts_of(&selection),
            possible_parts: Vec::new(),
        })
    };
    pool.files.values().filter(|it| it.unit == Some(dialect)).map(entry).collect()
}

/// What is still lacking: a header by its name, and a function by its header's or else its own.
fn parts_of(selection: &SourceSelection<'_, '_>) -> Vec<String> {
    let lacking = selection.unresolved.iter().filter(|it| !headers::is_standard(&it.name));
    let owners = selection.undefined().into_iter().map(|name| {
        let declares =
            |it: &&&PoolFile<'_>| it.unit.is_none() && it.outline().declares.contains(name);
        let header = selection.files.iter().find(declares);
        header.map_or(name.split("::").next().unwrap_or(name), |it| paths::stem(it.path.as_str()))
    });
    lacking.map(|it| paths::stem(&it.name)).chain(owners).unique().map(String::from).collect()
}

/// `sum/main.c` goes by its folder's name too.
fn names_of(path: &RelPath) -> Vec<String> {
    let stem = paths::stem(path.as_str());
    let unmarked = paths::without_copy_mark(stem);
    let folder = paths::folder(path.as_str()).rsplit('/').find(|it| *it != "src");
    let folder = folder.filter(|it| !it.is_empty() && unmarked.eq_ignore_ascii_case("main"));
    [stem, unmarked].into_iter().chain(folder).unique().map(String::from).collect()
}

/// Makes an unused function of a second main, in a way that earns no warning.
fn set_aside(main: &MainFunction) -> Vec<(Range<usize>, String)> {
    let (kind, last) = if main.is_void { ("void", "") } else { ("int", "return 0; ") };
    let heading = format!("__attribute__((unused)) static {kind} main_that_is_not_run");
    vec![(main.heading.clone(), heading), (main.end..main.end, last.to_owned())]
}
