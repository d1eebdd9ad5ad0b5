//! Where provided code could start, and what it then needs of students.

use super::parts::Parts;
use super::profile::PROFILE;
use super::survey::JavaSurvey;
use crate::lang::provided::{Provided, ProvidedEntry};
use crate::lang::survey::{Candidate, Clash, Survey, simple_name};
use crate::paths;
use crate::prelude::*;

impl<'a> JavaSurvey<'a> {
    /// For a survey of the provided files alone.
    pub fn as_provided(&self) -> Result<Vec<ProvidedEntry>, Clash> {
        if let Some(&path) = self.library_copies.first() {
            let name = format!("{} (it is among the `libraries` too)", paths::stem(path.as_str()));
            return Err(Clash { name, paths: vec![path.clone()] });
        }
        if let Some((name, declarers)) = self.declarers.iter().find(|(_, all)| all.len() > 1) {
            let paths = declarers.iter().map(|&index| self.sources[index].path.clone()).collect();
            return Err(Clash { name: name.clone(), paths });
        }
        let known = self.declarers.keys().chain(&self.supplied).map(|name| simple_name(name));
        let nested = self.sources.iter().flat_map(|each| &each.outline.nested_types);
        let known: BTreeSet<&str> = known.chain(nested.map(String::as_str)).collect();
        let parts = self.sources.iter().map(|each| Parts::of(each, &known)).collect_vec();
        let entry = |candidate: Candidate<'a>| {
            let needed =
                self.needed_by(&[self.index_of(candidate.path, false)], &mut Vec::new())?;
            let (all, own) = (needed.iter().map(|&index| &parts[index]), &self.sources[needed[0]]);
            let has_parents = own.outline.lineages.iter().any(|it| !it.parents.is_empty());
            let is_inherited = has_parents
                && (needed.iter().map(|&index| &self.sources[index].outline))
                    .any(|outline| outline.types.iter().any(|each| each.main.is_some()));
            Ok(ProvidedEntry {
                language: PROFILE.id,
                path: candidate.path.clone(),
                names: candidate.names,
                class: candidate.class,
                has_main: candidate.has_main || candidate.is_broken || is_inherited,
                files: needed.iter().map(|&index| self.sources[index].path.clone()).collect(),
                parts: all.clone().flat_map(|it| it.certain.clone()).unique().collect(),
                possible_parts: all.flat_map(|it| it.possible.clone()).unique().collect(),
            })
        };
        self.candidates().into_iter().map(entry).collect()
    }

    /// The same for a build of unit tests, which starts in all of them at once.
    pub fn as_tests(&self, provided: &Provided) -> Result<ProvidedEntry, Clash> {
        let tests =
            self.as_provided()?.into_iter().filter(|it| provided.with_tests.contains(&it.path));
        let mut entry = tests
            .reduce(|mut all, more| {
                all.files.extend(more.files);
                all.parts.extend(more.parts);
                all.possible_parts.extend(more.possible_parts);
                all
            })
            .expect("a build of tests has a test");
        for names in [&mut entry.parts, &mut entry.possible_parts] {
            *names = names.iter().unique().cloned().collect();
        }
        Ok(ProvidedEntry { class: None, ..entry })
    }
}
