//! Finding a student's work where the problem starts in provided code.

use super::doubt::doubt;
use super::likeness::is_near;
use super::{Located, Search};
use crate::lang::{self, Assembled, Clash, Driven};
use crate::paths;
use crate::prelude::*;

/// The file that an instructor chose, by its path, the end of its path or its name.
pub fn chosen_file<'a>(
    submission: &Submission,
    files: &'a FileSet,
    problem: &str,
) -> Option<&'a RelPath> {
    let choice = submission.chosen_mains.get(problem)?.replace('\\', "/");
    let sources = || files.keys().filter(|path| lang::is_source(path.as_str()));
    let is_like = |path: &&RelPath| {
        path.as_str().ends_with(&format!("/{choice}")) || paths::stem(path.as_str()) == choice
    };
    let exact = sources().find(|path| path.as_str() == choice);
    exact.or_else(|| sources().filter(is_like).exactly_one().ok())
}

impl<'a> Search<'a> {
    /// `None` if no driver would use any of the student's code.
    pub(super) fn by_driver(&self, choice: Option<&String>) -> Option<Located> {
        let chosen = chosen_file(self.submission, self.files, self.wanted.problem);
        let mut programs = match self.driven_programs() {
            Ok(programs) => programs,
            Err(clash) => return Some(self.several_versions(&clash)),
        };
        if let Some(choice) = choice {
            let Some(chosen) = chosen else { return Some(self.choice_is_gone(choice)) };
            programs.retain(|each| each.assembled.program.sources.contains(chosen));
            if programs.is_empty() {
                let what = format!(
                    "The {} does not use {}",
                    self.wanted.provided.title(),
                    shown(chosen.as_str())
                );
                let remedy = self.or_missing(PATCHED).after("mend a copy and ");
                return Some(doubt(what, "Give it the name that the course asks for", remedy));
            }
        }
        if programs.len() > 1 {
            let firsts = programs.iter().map(|each| each.assembled.program.sources[0].clone());
            let name = "one language's part".to_owned();
            return Some(self.several_versions(&Clash { name, paths: firsts.collect() }));
        }
        let Driven { assembled: Assembled { mut program, notes }, absent, borrowed } =
            programs.pop()?;
        if let Some(doubt) = self.part_in_another_form(&program) {
            return Some(doubt);
        }
        program.spare = self.spare_sources(&program, &[]);
        let possible = self.wanted.drivers().filter(|it| it.language == program.language);
        let outside = possible.flat_map(|driver| &driver.possible_parts).map(|name| {
            OutsideCause::LibraryNamesake { name: name.clone(), is_own: !borrowed.contains(name) }
        });
        let found = Located::Found {
            outside: outside.collect(),
            program: program.into(),
            notes,
            doubt: None,
        };
        Some(found.unless_it_fails(|program| self.misnamed_part(program, &absent)))
    }

    /// One for each language in which the student wrote something that its driver uses.
    pub(super) fn driven_programs(&self) -> Result<Vec<Driven>, Clash> {
        let mut all: Vec<Driven> =
            self.surveys.values().filter_map(|it| it.drive()).try_collect()?;
        let has_code = |path: &RelPath| !self.files[path].trim_ascii().is_empty();
        all.retain(|each| each.assembled.program.sources.iter().any(has_code));
        Ok(all)
    }

    fn several_versions(&self, clash: &Clash) -> Located {
        let Some((first, _)) = clash.paths.iter().find_map(|it| self.files.get_key_value(it))
        else {
            return self.clash(clash);
        };
        let (name, found) = (shown(&clash.name), listed(clash.paths.iter().map(RelPath::as_str)));
        let what = format!("There are different versions of {name}: {found}");
        let choose = self.choosing_part(first);
        let remedy = self.choose_one(&choose);
        doubt(what, "Remove or rename all but one", remedy)
    }

    /// Some parts are there, and a file that is left over looks like one that is not.
    fn misnamed_part(&self, program: &Program, absent: &[String]) -> Option<Explanation> {
        let spare = self.select(|each| {
            !(program.sources.contains(each.path) || each.is_test || self.is_claimed(each))
        });
        let (part, file) = absent.iter().cartesian_product(spare).find(|(part, file)| {
            file.names.iter().any(|name| is_near(name, part, self.wanted.other_parts, false))
        })?;
        let (part, file) = (shown(part), shown(file.path.as_str()));
        let what = format!(
            "The {} needs {part}, and cannot use {file} for it. Give it the name and place that \
             the course asks for.",
            self.wanted.provided.title()
        );
        Some(Explanation::new(what, self.run(PATCHED).after("mend a copy and ")))
    }

    pub(super) fn expected_parts(&self) -> String {
        let drivers = self.wanted.drivers().filter(|it| self.wanted.languages.accepts(it.language));
        let files = drivers.flat_map(|driver| {
            driver.parts.iter().map(|part| lang::with_id(driver.language).file_for(part))
        });
        unless_blank(&files.take(6).join(" or "))
            .unwrap_or_else(|| format!("source that the {} uses", self.wanted.provided.title()))
    }

    /// Sources that no language offers as a program, such as a library's, and that nothing uses.
    pub(super) fn unplaced_sources(&self) -> Option<Located> {
        let is_anothers =
            |path: &RelPath| self.wanted.other_parts.contains(&paths::stem(path.as_str()));
        if !self.is_driven || self.files.keys().any(is_anothers) {
            return None;
        }
        let mut placed = self.claimed_sources();
        placed.extend(self.candidates.iter().map(|each| each.path.clone()));
        placed.extend(self.replaced().map(|each| each.path.clone()));
        let spare = self.files.iter().filter(|(path, bytes)| {
            lang::is_source(path.as_str())
                && !placed.contains(path)
                && !bytes.trim_ascii().is_empty()
        });
        let spare = spare.map(|(path, _)| path).collect_vec();
        let options = self.choosing_part(spare.first()?);
        let (wanted, found) = (self.expected_files(), listed(spare.iter().map(|it| it.as_str())));
        let what = format!("There is no {wanted}, but there is {found}");
        Some(doubt(what, "If that is the work, rename it", self.or_missing(&options)))
    }

    /// The options of `settle` that would have the file graded.
    pub(super) fn choosing_part(&self, path: &'a RelPath) -> String {
        let search = Search::choosing_file(self.submission, self.files, self.wanted, Some(path));
        let programs = search.driven_programs().unwrap_or_default();
        match programs.iter().any(|each| each.assembled.program.sources.contains(path)) {
            true => self.choosing_path(path),
            false => PATCHED.to_owned(),
        }
    }
}
