//! Finds a project's unit tests, and the fewest files and folders that hold them and no more.

use super::sources::{ProjectSource, TestedLanguage};
use super::tree::{
    PartKind, ProjectPart, ProjectTree, is_a_solution_name, is_a_test_folder, is_at,
};
use crate::lang::{self, SourceRole};
use crate::paths;
use crate::prelude::*;

pub struct FoundSuite<'a> {
    pub language: TestedLanguage,
    pub part: &'a ProjectPart,
    /// Files and folders, for `unit_tests`.
    pub places: Vec<String>,
    /// The sources there.
    pub sources: Vec<ProjectSource>,
    pub tests: Vec<UnitTest>,
}

/// Every suite, with the one to mark first. `handed_in` are files that students are known to write.
pub fn find_all<'a>(tree: &'a ProjectTree, handed_in: &[String]) -> Result<Vec<FoundSuite<'a>>> {
    let mut all = Vec::new();
    for (language, part) in
        TestedLanguage::all().collect_vec().into_iter().cartesian_product(&tree.parts)
    {
        all.extend(FoundSuite::of(tree, part, language, handed_in)?);
    }
    // A solution's tests may be its author's own, unless they only add to those that students get.
    let others = all.iter().filter(|it| it.part.kind != PartKind::Solution).collect_vec();
    let is_for_marks = |suite: &FoundSuite<'_>| {
        suite.part.kind != PartKind::Solution
            || others.iter().all(|it| it.lacking_in(suite).is_empty())
    };
    let ranks = all.iter().map(|it| {
        let is_of_a_starter = it.part.kind != PartKind::Solution;
        std::cmp::Reverse((is_for_marks(it), it.tests.len(), is_of_a_starter))
    });
    let ranked = ranks.collect_vec().into_iter().zip(all).sorted_by_key(|(rank, _)| *rank);
    Ok(ranked.map(|(_, suite)| suite).collect())
}

impl<'a> FoundSuite<'a> {
    fn of(
        tree: &ProjectTree,
        part: &'a ProjectPart,
        language: TestedLanguage,
        handed_in: &[String],
    ) -> Result<Option<Self>> {
        let all = language.sources(tree, part)?;
        let is_a_project =
            part.kind == PartKind::Autograder || !tree.build_files(part, language.rules).is_empty();
        let with_tests = with_tests(&all, language, is_a_project);
        if with_tests.is_empty() {
            return Ok(None);
        }
        let search = SuiteSearch { tree, language, all: &all, with_tests, handed_in };
        let mut places =
            search.with_tests.iter().map(|it| search.place_of(it)).unique().collect_vec();
        let beside = language.testing.beside_tests().iter().map(|it| paths::join(&part.folder, it));
        let read = places.iter().cloned().chain(beside).collect_vec();
        let (within, outside): (Vec<_>, Vec<_>) =
            all.iter().partition(|source| read.iter().any(|it| is_at(&source.path, it)));
        let helpers = search.helpers(&within, &outside);
        places.extend(helpers.iter().map(|it| it.path.clone()));

        let sources = within.into_iter().chain(helpers).cloned().collect();
        let tests = list(tree, part, language, &places)?;
        Ok((!tests.is_empty()).then_some(Self { language, part, places, sources, tests }))
    }

    /// The names of its tests that `other` does not have.
    pub fn lacking_in(&self, other: &FoundSuite<'_>) -> Vec<&str> {
        let known: HashSet<_> = other.tests.iter().map(|test| &test.name).collect();
        self.tests
            .iter()
            .map(|test| &test.name)
            .filter(|it| !known.contains(it))
            .map(String::as_str)
            .collect()
    }

    /// The sources that run, or that those may use.
    pub fn run_sources(&self) -> impl Iterator<Item = &ProjectSource> {
        self.sources.iter().filter(|it| !self.language.is_a_runner(it))
    }

    /// Whether it takes `source` for the tests' own, and so for none of the students' code.
    pub fn owns(&self, source: &ProjectSource) -> bool {
        self.sources.iter().any(|it| it.path == source.path && it.role != SourceRole::CodeWithTests)
    }

    pub fn is_inside_code(&self) -> bool {
        self.sources.iter().all(|it| it.role != SourceRole::Tests)
    }
}

fn with_tests(
    all: &[ProjectSource],
    language: TestedLanguage,
    is_a_project: bool,
) -> Vec<&ProjectSource> {
    let with_role = |role| all.iter().filter(move |it| it.role == role);
    let (mut found, elsewhere): (Vec<_>, Vec<_>) =
        with_role(SourceRole::Tests).partition(|it| it.is_in_a_usual_place());
    // As in a package that holds its own tests.
    if found.is_empty() && is_a_project && elsewhere.iter().map(|it| it.top_folder()).all_equal() {
        found = elsewhere;
    }
    if found.is_empty() || language.rules.always_runs_inner_tests {
        found.extend(with_role(SourceRole::CodeWithTests).filter(|it| it.is_in_a_usual_place()));
    }
    found
}

struct SuiteSearch<'a> {
    tree: &'a ProjectTree,
    language: TestedLanguage,
    all: &'a [ProjectSource],
    with_tests: Vec<&'a ProjectSource>,
    handed_in: &'a [String],
}

impl<'a> SuiteSearch<'a> {
    /// Whether students write it, whatever it looks like and wherever it lies.
    fn is_tested(&self, source: &ProjectSource) -> bool {
        self.with_tests.iter().any(|test| test.is_named_after(source))
            || self.handed_in.iter().any(|name| name == source.name())
    }

    /// Its folder of tests, so that new ones count too; but the file itself, if there is no such
    /// folder or that holds the code that is tested.
    fn place_of(&self, source: &ProjectSource) -> String {
        let part = source.path.len() - source.inside.len();
        let folders = source.path.match_indices('/').map(|(at, _)| &source.path[..at]);
        let mut folders = folders.filter(|folder| folder.len() > part);
        let holds_code = |folder: &&str| {
            let (inner, outer): (Vec<_>, Vec<_>) =
                self.all.iter().partition(|it| is_at(&it.path, folder));
            // A stand-in for the students' code has its name, in a package of its own.
            let is_a_stand_in = |it: &ProjectSource| {
                paths::folder(&it.path) != paths::folder(&source.path)
                    && outer.iter().any(|other| other.name() == it.name())
            };
            inner.into_iter().filter(|it| it.role != SourceRole::Tests).any(|it| {
                (self.is_tested(it) && !is_a_stand_in(it))
                    || paths::below(&it.path, folder).split('/').any(is_a_solution_name)
            })
        };
        let folder = folders.find(|folder| is_a_test_folder(paths::file_name(folder)));
        folder.filter(|it| !holds_code(it)).unwrap_or(&source.path).to_owned()
    }

    /// Those of the `others` that serve the `tests` alone. One that the code uses is part of the code.
    fn helpers(
        &self,
        tests: &[&ProjectSource],
        others: &[&'a ProjectSource],
    ) -> Vec<&'a ProjectSource> {
        let language = self.language;
        let tests = || tests.iter().copied().filter(|it| !language.is_a_runner(it));
        let solutions = self.tree.parts.iter().filter(|part| part.kind == PartKind::Solution);
        let solved = solutions.flat_map(|part| self.tree.files_of(part)).collect_vec();
        let is_solved = |it: &ProjectSource| {
            solved.iter().any(|path| *path != it.path && paths::file_name(path) == it.name())
        };
        let (mut helpers, code): (Vec<_>, Vec<_>) = (others.iter().copied())
            .partition(|it| it.role == SourceRole::Helper && !self.is_tested(it) && !is_solved(it));
        let code = language.reached(tests(), code);
        // The tests must be testing something.
        if code.is_empty() && solved.is_empty() && self.handed_in.is_empty() {
            helpers.retain(|it| words_of(it.name()).any(is_a_test_folder));
        }
        let of_code = language.reached(code, helpers.clone());
        helpers.retain(|it| !of_code.iter().any(|other| other.path == it.path));
        language.reached(tests(), helpers)
    }
}

fn list(
    tree: &ProjectTree,
    part: &ProjectPart,
    language: TestedLanguage,
    places: &[String],
) -> Result<Vec<UnitTest>> {
    let beside = language.testing.beside_tests().iter().map(|it| paths::join(&part.folder, it));
    let mut files = FileSet::new();
    for place in places.iter().cloned().chain(beside) {
        for path in tree.within(&place) {
            let bytes = match lang::is_code(path) {
                true => tree.text(path)?.into_bytes(),
                false => read_file(&tree.folder.join(path))?,
            };
            files.extend(
                RelPath::new(paths::below(path, &part.folder)).map(|it| (it, bytes.into())),
            );
        }
    }
    let listing = language.testing.list(files);
    Ok(listing.map_err(|why| Error::in_file(&tree.folder, paths::join(&part.folder, &why)))?.tests)
}
