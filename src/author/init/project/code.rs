//! Sorts the code beside a suite: what students write, what they are given, and the solution.

use super::declared::DeclaredFiles;
use super::sources::ProjectSource;
use super::suite::FoundSuite;
use super::tree::{PartKind, ProjectPart, ProjectTree, VENDOR, is_at, without_solution_mark};
use crate::lang::{self, SourceRole};
use crate::paths;
use crate::prelude::*;

pub struct SortedCode {
    /// The project's versions of what students write, which may be a starter's.
    pub own: Vec<ProjectSource>,
    /// Files for `provided`, and whether each is kept from students.
    pub given: Vec<(String, bool)>,
    pub solution: Option<ProjectSolution>,
}

pub struct ProjectSolution {
    /// With each `inside` as a student would hand it in.
    pub sources: Vec<ProjectSource>,
    /// The file or folder that would be graded as it lies.
    pub place: Option<String>,
    /// Only running the tests can tell it from a starter.
    pub may_be_starter: bool,
}

struct CodeSorter<'a> {
    tree: &'a ProjectTree,
    suite: &'a FoundSuite<'a>,
    declared: &'a DeclaredFiles,
}

pub fn sort(
    tree: &ProjectTree,
    suite: &FoundSuite<'_>,
    declared: &DeclaredFiles,
) -> Result<SortedCode> {
    let sorter = CodeSorter { tree, suite, declared };
    let solution = match sorter.declared_solution()? {
        None => sorter.in_own_folder()?,
        found => found,
    };
    let mut code = Vec::new();
    for part in tree.parts.iter().filter(|part| part.kind != PartKind::Solution) {
        code.extend(sorter.code_in(part, solution.as_ref().map_or(&[], |it| &it.sources))?);
    }
    // A starter and an autograder may each have a copy.
    let is_beside_tests = |it: &ProjectSource| is_at(&it.path, &suite.part.folder);
    let code =
        code.into_iter().sorted_by_key(|it| !is_beside_tests(it)).unique_by(|it| it.inside.clone());
    let code = code.collect_vec();
    let is_a_model = |it: &&ProjectSource| {
        let plain = without_solution_mark(it.name()).filter(|_| !sorter.is_handed_in(it));
        plain.is_some_and(|name| {
            declared.handed_in.contains(&name)
                || code.iter().any(|it| it.name() == name)
                || sorter.stands_for_tested(it)
        })
    };
    let (models, code): (Vec<_>, Vec<_>) = code.iter().partition(is_a_model);

    let given = sorter.given(&code, &models, solution.as_ref());
    let is_own = |it: &&ProjectSource| {
        !given.iter().any(|(path, _)| *path == it.path)
            && (declared.handed_in.is_empty() || sorter.is_handed_in(it))
    };
    let own = code.into_iter().filter(is_own).cloned().collect_vec();
    let solution = solution.or_else(|| sorter.among_the_code(&own, &models));
    Ok(SortedCode { own, given, solution })
}

impl CodeSorter<'_> {
    fn is_handed_in(&self, source: &ProjectSource) -> bool {
        self.declared.handed_in.iter().any(|name| name == source.name())
    }

    /// The tests name the file that it is a finished version of, and it would work under that name.
    fn stands_for_tested(&self, source: &ProjectSource) -> bool {
        let language = self.suite.language;
        let plain = without_solution_mark(source.name()).filter(|_| language.rules.goes_by_path);
        plain.filter(|_| source.is_in_a_usual_place()).is_some_and(|name| {
            self.suite.run_sources().any(|it| language.mentions(it).contains(paths::stem(&name)))
        })
    }

    /// Without scripts and the like, which neither the tests nor the `solved` sources lead to.
    fn code_in(&self, part: &ProjectPart, solved: &[ProjectSource]) -> Result<Vec<ProjectSource>> {
        let language = self.suite.language;
        let mut all = language.sources(self.tree, part)?;
        all.retain(|it| it.role != SourceRole::Tests && !self.suite.owns(it));
        let reached = language.reached(self.suite.run_sources().chain(solved), &all);
        let is_kept = |it: &&ProjectSource| {
            let is_in_solution = part.kind == PartKind::Solution && it.is_code();
            let is_built = it.is_code() && it.is_in_a_usual_place() && !language.rules.goes_by_path;
            let is_declared = self.declared.given.contains(&it.path)
                || (self.is_handed_in(it) && it.is_in_a_usual_place());
            is_in_solution
                || is_built
                || is_declared
                || self.stands_for_tested(it)
                || it.role == SourceRole::CodeWithTests && self.suite.places.contains(&it.path)
                || reached.iter().any(|other| other.path == it.path)
        };
        Ok(all.iter().filter(is_kept).cloned().collect())
    }

    fn declared_solution(&self) -> Result<Option<ProjectSolution>> {
        let (language, declared) = (self.suite.language, self.declared);
        let is_source = |path: &&String| language.profile.is_source(path);
        let paths = declared.solution.iter().filter(is_source).collect_vec();
        let Some(folder) = shared_folder(paths.iter().map(|it| it.as_str())) else {
            return Ok(None);
        };
        let mut sources: Vec<_> =
            paths.iter().map(|it| language.source(self.tree, it, folder)).try_collect()?;
        let mut place = Some(folder.to_owned());
        if let ([only], Ok(name)) =
            (&mut sources[..], declared.handed_in.iter().filter(is_source).exactly_one())
            && only.name() != name
        {
            place = (!language.rules.goes_by_path).then(|| only.path.clone());
            only.inside.clone_from(name);
        }
        Ok(Some(ProjectSolution { sources, place, may_be_starter: false }))
    }

    fn in_own_folder(&self) -> Result<Option<ProjectSolution>> {
        for part in self.tree.parts.iter().filter(|part| part.kind == PartKind::Solution) {
            let sources = self.code_in(part, &[])?;
            if !sources.is_empty() {
                // It may hold several, of which some are wrong on purpose.
                let may_be_starter = part.folder.ends_with('s');
                let place = Some(self.without_crates(&part.folder));
                return Ok(Some(ProjectSolution { sources, place, may_be_starter }));
            }
        }
        Ok(None)
    }

    /// A file that is called just `solution` stands for the only one that students write.
    fn solution_beside(&self, own: &ProjectSource) -> Option<ProjectSource> {
        let folder = paths::folder(&own.path);
        let path = paths::join(folder, &format!("solution.{}", paths::ending(&own.path)));
        let solved = self.suite.language.source(self.tree, &path, folder).ok()?;
        (path != own.path).then(|| ProjectSource { inside: own.inside.clone(), ..solved })
    }

    /// Vendored crates would pass for more solutions.
    fn without_crates(&self, folder: &str) -> String {
        let has_crates = self.tree.folder.join(folder).join(VENDOR).is_dir();
        let code = self.suite.language.rules.code_folders.last().filter(|_| has_crates);
        code.map_or(folder.to_owned(), |code| paths::join(folder, code))
    }

    fn among_the_code(
        &self,
        own: &[ProjectSource],
        models: &[&ProjectSource],
    ) -> Option<ProjectSolution> {
        let rules = self.suite.language.rules;
        let (mut sources, mut is_renamed) = (own.to_vec(), false);
        // Elsewhere, a file's name is in its code too.
        for model in models.iter().filter(|_| rules.goes_by_path) {
            let inside =
                paths::join(paths::folder(&model.inside), &without_solution_mark(model.name())?);
            sources.retain(|it| it.inside != inside);
            sources.push(ProjectSource { inside, ..(*model).clone() });
            is_renamed = true;
        }
        if let [only] = own
            && rules.goes_by_path
            && !is_renamed
            && let Some(solved) = self.solution_beside(only)
        {
            (sources, is_renamed) = (vec![solved], true);
        }
        let first = sources.first()?;
        let part = first.path.strip_suffix(&first.inside).unwrap_or_default();
        let folders = rules.code_folders.iter().map(|folder| format!("{part}{folder}"));
        let holds_all = |place: &String| sources.iter().all(|it| is_at(&it.path, place));
        let alone =
            (!rules.goes_by_path || first.top_folder().is_none()).then(|| first.path.clone());
        let whole = part.strip_suffix('/').map(String::from);
        let mut place =
            folders.chain(alone).chain(whole.clone()).find(holds_all).filter(|_| !is_renamed);
        // A program knows the library beside it by the name that their manifest gives.
        let profile = self.suite.language.profile;
        let has_both = sources.len() > 1 && sources.iter().any(|it| profile.shows_a_main(&it.text));
        let manifest = profile.project_files.first().map(|name| format!("{part}{name}"));
        if let Some(manifest) = manifest.filter(|it| has_both && self.tree.has(it)) {
            place = whole.filter(|it| self.without_crates(it) == *it);
            let folder = paths::folder(&manifest);
            sources.push(self.suite.language.source(self.tree, &manifest, folder).ok()?);
        }
        Some(ProjectSolution { sources, place, may_be_starter: true })
    }

    /// Nothing is given unless it is known what students write, lest their work be replaced.
    fn given(
        &self,
        code: &[&ProjectSource],
        models: &[&ProjectSource],
        solution: Option<&ProjectSolution>,
    ) -> Vec<(String, bool)> {
        let language = self.suite.language;
        let syntax = &language.profile.syntax;
        let solved = solution.map_or(&[][..], |it| &it.sources);
        let is_in = |all: &[&ProjectSource], source: &ProjectSource, same: bool| {
            let mut namesakes = all.iter().filter(|it| it.name() == source.name());
            namesakes.any(|it| (syntax.tokens(&it.text) == syntax.tokens(&source.text)) == same)
        };
        let written = solved.iter().filter(|it| !is_in(code, it, true)).collect_vec();
        // A project may be a solution itself, and differ from the other in no more than a demonstration.
        let tested = language.reached(self.suite.run_sources(), solved);
        let is_a_starter = tested.iter().any(|it| !is_in(code, it, true));
        let is_students = |it: &&ProjectSource| match self.declared.handed_in.is_empty() {
            false => self.is_handed_in(it),
            true => {
                !is_a_starter
                    || self.suite.sources.iter().any(|test| test.is_named_after(it))
                    || is_in(&written, it, false)
                    || lang::is_unfinished(syntax, &it.text)
            }
        };
        let (starter, rest): (Vec<_>, Vec<_>) = code.iter().copied().partition(is_students);
        let others = || rest.iter().chain(models).copied();
        let mut shown =
            language.reached(starter.iter().copied().chain(solved), rest.iter().copied());
        shown.extend(rest.iter().filter(|it| self.declared.given.contains(&it.path)));

        let used =
            language.reached(self.suite.run_sources().chain(shown.iter().copied()), others());
        let entry = |source: &ProjectSource| {
            let is_among = |all: &[&ProjectSource]| all.iter().any(|it| it.path == source.path);
            // Students have never seen what an autograder keeps for its tests alone.
            let is_secret = self.suite.part.kind == PartKind::Autograder && !is_among(&shown);
            (source.path.clone(), is_secret || is_among(models))
        };
        shown.iter().chain(&used).map(|it| entry(it)).sorted().dedup().collect()
    }
}

fn shared_folder<'a>(files: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    files.map(paths::folder).reduce(|mut shared, other| {
        while !is_at(other, shared) {
            shared = paths::folder(shared);
        }
        shared
    })
}
