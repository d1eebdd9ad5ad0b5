//! The settings for a project, and what its owner should know about them.

use toml_edit::{Array, InlineTable, Value, value};

use super::code::{self, ProjectSolution, SortedCode};
use super::declared::DeclaredFiles;
use super::suite::FoundSuite;
use super::tree::{PartKind, ProjectTree};
use super::trial::ProjectTrial;
use super::{marks, pairs, supplies};
use crate::author::init::exercise::{Exercise, Site};
use crate::author::init::inputs::is_said;
use crate::author::init::writing::{copy_into, unused};
use crate::config::AUTOGRADER;
use crate::lang;
use crate::paths::{self, real};
use crate::prelude::*;

struct ProjectTable<'a> {
    site: &'a Site<'a>,
    tree: &'a ProjectTree,
    suite: &'a FoundSuite<'a>,
    exercise: Exercise,
}

pub fn exercise(
    site: &Site<'_>,
    tree: &ProjectTree,
    suite: &FoundSuite<'_>,
    declared: &DeclaredFiles,
) -> Result<Exercise> {
    let (code, pairs) = (code::sort(tree, suite, declared)?, pairs::find(tree, suite));
    let mut table = ProjectTable { site, tree, suite, exercise: Exercise::default() };
    table.set("languages", Array::from_iter([suite.language.profile.id]));
    table.add_tests(&code, &pairs, declared)?;
    let tests = marks::choose_tests(&mut table.exercise, &suite.tests);
    table.add_given(&code)?;
    table.add_supplies(declared)?;
    let solution = match &code.solution {
        Some(solution) => table.add_solution(solution)?.then_some(solution),
        None => None,
    };
    let outputs = if pairs.is_empty() { 0 } else { table.add_pairs(&pairs, &code, solution)? };
    marks::add(&mut table.exercise, &tests, outputs);

    let others = Some(outputs)
        .filter(|it| *it > 0)
        .map(|it| format!(" and {} of output", count(it, "test")));
    let found = format!(
        "{} with {}{}",
        table.kind(),
        count(tests.len(), "unit test"),
        others.unwrap_or_default()
    );
    Ok(Exercise { found, ..table.exercise })
}

impl ProjectTable<'_> {
    fn set(&mut self, key: &str, to: impl Into<Value>) {
        self.exercise.settings.insert(key, value(to));
    }

    fn note(&mut self, note: String) {
        self.exercise.notes.push(note);
    }

    fn named(&self, places: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        places.into_iter().map(|place| self.site.setting(place.as_ref())).collect()
    }

    fn unused(&self, name: &str) -> String {
        self.site.setting(&unused(&self.tree.folder, name))
    }

    /// No course may hold such a link.
    fn leaves_course(&self, places: &[String]) -> bool {
        let root = real(self.site.root);
        let mut files = places.iter().flat_map(|place| self.tree.within(place));
        files.any(|path| !real(self.tree.folder.join(path)).starts_with(&root))
    }

    /// Copies `places` to a new folder, at their paths in the project. Gives it, and then the copies.
    fn copy(&mut self, places: &[String], name: &str, why: &str) -> Result<(String, Vec<String>)> {
        let (tree, folder) = (self.tree, self.unused(name));
        let copy = |path: &str| format!("{folder}/{}", paths::below(path, &self.suite.part.folder));
        for path in places.iter().flat_map(|place| tree.within(place)) {
            copy_into(&mut self.exercise.files, &tree.folder.join(path), &copy(path))?;
        }
        let copies = places.iter().map(|place| copy(place)).collect();
        self.note(format!("{why} copied to {folder}/; from now on, edit them there."));
        Ok((folder, copies))
    }

    fn add_tests(
        &mut self,
        code: &SortedCode,
        pairs: &[String],
        declared: &DeclaredFiles,
    ) -> Result<()> {
        let (tree, suite) = (self.tree, self.suite);
        let solved = code.solution.iter().flat_map(|it| &it.sources);
        let data = supplies::data(tree, suite, code.own.iter().chain(solved), declared);
        if !data.is_empty() {
            self.note(format!("Every unit test is given {}.", listed(self.named(&data))));
        }
        let places =
            suite.places.iter().chain(&data).flat_map(|place| pairs::around(tree, place, pairs));
        let places = places.collect_vec();
        let places = match self.leaves_course(&places) {
            true => {
                self.copy(&places, "unit-tests", "Tests behind a link out of the course were")?.1
            }
            false => self.named(&places),
        };
        match &places[..] {
            [only] => self.set("unit_tests", only),
            places => self.set("unit_tests", Array::from_iter(places)),
        }
        let named: HashSet<_> =
            suite.run_sources().flat_map(|it| suite.language.mentions(it)).collect();
        let is_tested = |name: &String| named.contains(paths::stem(name));
        if tree.autograder().is_some()
            && !declared.handed_in.is_empty()
            && code.given.is_empty()
            && !suite.is_inside_code()
            && suite.language.testing.folder_apart().is_none()
            && !declared.handed_in.iter().any(is_tested)
        {
            let files = listed(&declared.handed_in);
            self.exercise.warnings.push(format!(
                "no test uses {files}, which {AUTOGRADER} takes from students; until one does, their marks are withheld"
            ));
        }
        if suite.part.kind == PartKind::Solution && !suite.tests.iter().any(|test| test.is_hidden) {
            self.note(
                "The tests are the solution's; students see all that `cases` does not hide.".into(),
            );
        }
        Ok(())
    }

    fn kind(&self) -> String {
        let (tree, language) = (self.tree, self.suite.language);
        let parts = [self.suite.part].into_iter().chain(&tree.parts);
        match parts.flat_map(|part| tree.build_files(part, language.rules)).next() {
            _ if tree.autograder().is_some() => {
                format!("a Gradescope autograder in {}", language.profile.name)
            }
            Some((_, kind)) => format!("a {kind} project"),
            None => format!("a {} project", language.profile.name),
        }
    }

    fn add_given(&mut self, code: &SortedCode) -> Result<()> {
        let (places, hidden): (Vec<_>, Vec<_>) = code.given.iter().cloned().unzip();
        if places.is_empty() {
            return Ok(());
        }
        // A provided file keeps no more of its path than lies within a provided folder.
        let is_in_a_package = |path: &String| {
            let folder = paths::folder(path);
            let is_a_top = paths::file_name(folder) == "src"
                || self.tree.parts.iter().any(|it| it.folder == folder);
            self.suite.language.rules.goes_by_path && !is_a_top
        };
        let (whole, files) = if places.iter().any(is_in_a_package) {
            let (folder, copies) =
                self.copy(&places, "provided", "Packages that students do not write were")?;
            (Some(folder), copies)
        } else if self.leaves_course(&places) {
            (
                None,
                self.copy(&places, "provided", "Sources behind a link out of the course were")?.1,
            )
        } else {
            (None, self.named(&places))
        };
        let entry = |(path, is_hidden): (String, bool)| match is_hidden {
            true => Some(
                InlineTable::from_iter([("path", Value::from(path)), ("hidden", true.into())])
                    .into(),
            ),
            false => whole.is_none().then(|| Value::from(path)),
        };
        let entries = files.into_iter().zip(hidden).filter_map(entry);
        self.set("provided", whole.iter().map(Value::from).chain(entries).collect::<Array>());
        let names = |only_hidden: bool| {
            let given = code.given.iter().filter(move |(_, is_hidden)| *is_hidden || !only_hidden);
            unless_blank(&listed(given.map(|(path, _)| paths::file_name(path))))
        };
        let all = names(false).unwrap_or_default();
        let hidden = names(true).map(|it| format!(" Students never see {it}; until you remove `hidden`, `pack` leaves this problem out."));
        self.note(format!(
            "Each submission is built with your {all}.{}",
            hidden.unwrap_or_default()
        ));
        Ok(())
    }

    fn add_supplies(&mut self, declared: &DeclaredFiles) -> Result<()> {
        let (tree, suite) = (self.tree, self.suite);
        let (libraries, crates) = (supplies::libraries(tree, suite), supplies::crates(tree, suite));
        if !libraries.is_empty() {
            self.set("libraries", Array::from_iter(self.named(&libraries)));
        }
        if let Some(crates) = &crates {
            self.set("crates", self.site.setting(crates));
        }
        for (file, why) in supplies::lacking(tree, suite, declared, &libraries, crates.as_deref())?
        {
            self.exercise.warnings.push(format!("{} {why}", self.site.setting(&file)));
        }
        Ok(())
    }

    /// Says whether it was kept. It is copied if it has no place of its own, since a reference
    /// that was the whole course would take in students' work.
    fn add_solution(&mut self, solution: &ProjectSolution) -> Result<bool> {
        let (place, copy) =
            (solution.place.as_ref().map(|it| self.site.setting(it)), self.unused("reference"));
        for source in solution.sources.iter().filter(|_| place.is_none()) {
            let path = RelPath::new(&format!("{copy}/{}", source.inside));
            self.exercise.files.extend(path.map(|path| (path, source.text.as_bytes().into())));
        }
        self.set("reference", place.as_ref().unwrap_or(&copy));
        let beside = self.suite.language.testing.beside_tests().iter().chain(&[AUTOGRADER]);
        let beside = self.named(beside.map(|path| paths::join(&self.suite.part.folder, path)));
        let trial = ProjectTrial { site: self.site, beside };
        let record = trial.run(&mut self.exercise)?;

        let code = place
            .clone()
            .unwrap_or_else(|| listed(self.named(solution.sources.iter().map(|it| &it.path))));
        let doubt = match record.filter(|_| solution.may_be_starter) {
            None if solution.may_be_starter => {
                "could not be graded, so it may be a starter".to_owned()
            }
            Some(it) if it.status == Status::CompileError => {
                "does not compile, so it is taken for a starter".to_owned()
            }
            Some(it) if !it.is_solved() => {
                format!(
                    "passes {} of {}, so it is taken for a starter",
                    it.passed(),
                    count(it.cases.len(), "test")
                )
            }
            _ if place.is_some() => {
                let slash = if self.site.root.join(&code).is_dir() { "/" } else { "" };
                self.note(format!("The solution is in {code}{slash}."));
                return Ok(true);
            }
            _ => {
                self.note(format!(
                    "The solution, {code}, was copied to {copy}/; from now on, edit it there."
                ));
                return Ok(true);
            }
        };
        self.note(format!("The code in {code} {doubt}. Once you have a solution that passes, name it as `reference`."));
        self.exercise.settings.remove("reference");
        self.exercise.files.retain(|path, _| !paths::is_within(path.as_str(), &copy));
        Ok(false)
    }

    fn add_pairs(
        &mut self,
        pairs: &[String],
        code: &SortedCode,
        solution: Option<&ProjectSolution>,
    ) -> Result<usize> {
        let is_of_solution = |path: &str| {
            let is_given = code.given.iter().any(|(place, _)| place == path);
            solution.is_some_and(|it| is_given || it.sources.iter().any(|it| it.path == path))
        };
        let is_unused = |path: &&str| match lang::is_source(path) {
            true => !is_of_solution(path),
            false => is_said(path) && !pairs.iter().any(|it| it == path),
        };
        let unused = self.tree.within("").filter(is_unused).map(|it| self.tree.folder.join(it));
        pairs::add(&mut self.exercise, *self.site, &unused.collect_vec())
    }
}
