//! A copy of a course that stands alone: enough to check work, and nothing that solves it.
//!
//! Every copy has the same layout, wherever the course keeps its files:
//!
//! ```text
//! grader.toml   suites/PROBLEM/   data/PROBLEM/   libraries/NAME/   checkers/PROBLEM/
//! provided/PROBLEM/   hidden/PROBLEM/   unit-tests/for-PROBLEM/   frameworks/NAME/   crates/NAME/
//! style/CHECKER/
//! ```

mod case_settings;
mod crates;
mod folder;
mod how_to;
mod languages;
mod provided;
mod secrets;
mod settings;
mod style;
mod units;

pub use self::folder::is_pack;
use self::secrets::Secrets;
use crate::config::{read_all_expected, read_data, require_cases, require_expected};
use crate::intake;
use crate::prelude::*;
use crate::runner::{Stimulus, check_expected};
use crate::workspace::Workspace;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// They get no hidden test.
    Students,
    /// Only staff can open it.
    Autograder,
}

#[derive(Default)]
pub struct Pack {
    pub files: FileSet,
    pub tests: usize,
    pub tests_left_out: usize,
    /// The language of each problem's checker.
    pub checkers: BTreeMap<String, &'static str>,
    pub warnings: Vec<String>,
    /// The files that each problem's driver and unit tests need of students.
    parts: BTreeMap<String, Vec<String>>,
    /// Where each of the course's libraries went.
    libraries: BTreeMap<PathBuf, String>,
}

/// A problem, and where its parts lie in the pack.
struct Packed<'a> {
    problem: &'a Problem,
    cases: Vec<&'a Case>,
    suite: Option<String>,
    unit_tests: Option<toml::Value>,
    data: Option<String>,
    provided: Vec<toml::Value>,
    libraries: Vec<String>,
    crates: Option<String>,
    checker: Option<Tool>,
}

impl Pack {
    pub fn new(course: &Course, assignments: &[Assignment], audience: Audience) -> Result<Self> {
        let secrets = match audience {
            Audience::Students => Secrets::of(course),
            Audience::Autograder => Secrets::default(),
        };
        let mut pack = Self::default();
        let mut seen = HashSet::new();
        let mut packed = Vec::new();
        for problem in assignments.iter().flat_map(|assignment| &assignment.problems) {
            if seen.insert(&problem.id) {
                packed.extend(pack.add_problem(problem, &secrets, audience)?);
            }
        }
        if packed.is_empty() {
            let cause = match assignments
                .iter()
                .flat_map(|it| &it.problems)
                .any(|it| it.provided.hidden().next().is_some())
            {
                true => {
                    "every problem needs hidden provided code or has only hidden tests, so there is nothing to pack; leave one visible"
                }
                false => "every test is hidden, so there is nothing to pack; leave one visible",
            };
            return Err(Error::in_file(&course.config, cause));
        }
        style::checkers(&packed).into_iter().try_for_each(|checker| pack.add_style(checker))?;
        let languages = pack.course_tables(course, &packed);
        let settings = settings::rewrite(course, assignments, &packed, languages)?;
        pack.add("grader.toml", settings.as_bytes())?;
        if audience == Audience::Students {
            pack.add("HOW-TO.md", how_to::page(assignments, &packed, &pack.parts).as_bytes())?;
        }
        Ok(pack)
    }

    /// `None` if it has no test to give.
    fn add_problem<'a>(
        &mut self,
        problem: &'a Problem,
        secrets: &Secrets,
        audience: Audience,
    ) -> Result<Option<Packed<'a>>> {
        let id = &problem.id;
        require_cases(problem)?;
        let is_kept_back = |case: &&Case| audience == Audience::Students && case.hidden;
        let (kept_back, cases): (Vec<_>, Vec<_>) = problem.cases.iter().partition(is_kept_back);
        self.tests_left_out += kept_back.len();

        if cases.is_empty() {
            self.warnings.push(format!("{id} is left out, because all its tests are hidden"));
            return Ok(None);
        }
        let units = units::suite_for(problem, audience);
        let Some(provided) = self.add_provided(problem, units.as_ref(), secrets, audience)? else {
            self.tests_left_out += cases.len();
            self.warnings.push(format!("{id} is left out, because it needs hidden provided code"));
            return Ok(None);
        };
        self.tests += cases.len();
        let suite = format!("suites/{id}");
        let is_packed = |test: &&OutputTest| cases.iter().any(|case| case.name == test.name);
        let outputs = problem.output_tests().filter(is_packed).collect_vec();
        outputs.iter().try_for_each(|test| self.add_case(problem, &suite, test))?;
        let suite = (!outputs.is_empty()).then_some(suite);
        let data = (!problem.data.is_empty()).then(|| format!("data/{id}"));
        data.iter().try_for_each(|folder| self.add_data(folder, &problem.data))?;
        let mut libraries = (problem.libraries.iter())
            .map(|library| self.add_library(library, secrets))
            .collect::<Result<_>>()?;
        let unit_tests = (units.filter(|_| outputs.len() < cases.len()))
            .map(|units| self.add_unit_tests(problem, &units, secrets, &mut libraries))
            .transpose()?;
        let checker = (problem.checker.as_ref().filter(|_| suite.is_some()))
            .map(|checker| self.add_checker(problem, checker, secrets))
            .transpose()?;
        self.add_languages(problem)?;
        let crates = problem.crates.as_ref().map(|it| self.add_crates(it, secrets)).transpose()?;
        Ok(Some(Packed {
            problem,
            cases,
            crates,
            suite,
            unit_tests,
            data,
            provided,
            libraries,
            checker,
        }))
    }

    fn add_case(&mut self, problem: &Problem, suite: &str, case: &OutputTest) -> Result<()> {
        require_expected(problem, case)?;
        let given = Stimulus::of(problem, case)?;
        check_expected(problem, case, &given, &read_all_expected(problem, case)?)?;
        let place = |file: CaseFile| format!("{suite}/{}.{}", case.name, file.ending());
        for (file, path) in case.paths.iter().filter(|(file, _)| !file.is_folder()) {
            self.add(&place(*file), &read_file(path)?)?;
        }
        // A pack has no empty folders and no `names`, either of which may be what makes it a case.
        if case.data.is_empty() && !case.has(CaseFile::Input) && !case.has(CaseFile::Args) {
            self.add(&place(CaseFile::Input), b"")?;
        }
        self.add_data(&place(CaseFile::Files), &case.data)?;
        self.add_data(&place(CaseFile::Outputs), &case.outputs)
    }

    fn add_data(&mut self, folder: &str, data: &DataSources) -> Result<()> {
        (read_data(data)?.iter())
            .try_for_each(|(name, file)| self.add(&format!("{folder}/{name}"), &file.bytes))
    }

    fn add_library(&mut self, library: &Path, secrets: &Secrets) -> Result<String> {
        if let Some(place) = self.libraries.get(library) {
            return Ok(place.clone());
        }
        secrets.check_library(library)?;
        let mut place = format!("libraries/{}", library.file_stem().unwrap_or_default().display());
        while self.libraries.values().any(|taken| taken.eq_ignore_ascii_case(&place)) {
            place += &format!("-{}", self.libraries.len() + 1);
        }
        for (path, bytes) in &*intake::load_libraries(&[library.to_owned()])?.files {
            self.add(&format!("{place}/{path}"), bytes)?;
        }
        self.libraries.insert(library.to_owned(), place.clone());
        Ok(place)
    }

    /// Only the files that it is built from, since its folder may hold the solution too.
    fn add_checker(&mut self, problem: &Problem, tool: &Tool, secrets: &Secrets) -> Result<Tool> {
        let role = format!("the checker of {}", problem.id);
        let program =
            intake::locate_tool(&role, tool, &intake::load_libraries(&problem.libraries)?)?;
        let place = format!("checkers/{}", problem.id);
        for (path, bytes) in &program.files {
            let path = program.original(path);
            secrets.check_source(&role, tool, path, bytes)?;
            self.add(&format!("{place}/{path}"), bytes)?;
        }
        self.checkers.insert(problem.id.clone(), program.language);
        Ok(Tool { path: place.into(), ..tool.clone() })
    }

    fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let path = RelPath::try_from(path.to_owned())
            .map_err(|cause| Error::input(format!("{cause}; rename it")))?;
        self.files.insert(path, bytes.into());
        Ok(())
    }
}

/// Writes the students' pack of the workspace's assignments.
pub fn write_pack(workspace: &Workspace, output: &Path) -> Result<Pack> {
    refuse_inside_course(workspace, output)?;
    let pack = Pack::new(&workspace.course, workspace.assignments(), Audience::Students)?;
    folder::write_folder(output, &pack.files).map(|()| pack)
}

/// A pack inside a suite or a library would become part of it.
fn refuse_inside_course(workspace: &Workspace, output: &Path) -> Result<()> {
    let output = std::path::absolute(output).map_err(in_file(output))?;
    let existing = output.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
    let problems = workspace.course.assignments.iter().flat_map(|assignment| &assignment.problems);
    let mut folders = problems.flat_map(|problem| {
        problem
            .libraries
            .iter()
            .chain(&problem.crates)
            .chain(&problem.files)
            .chain(problem.style.iter().flat_map(|it| &it.command.places))
            .chain(
                problem.test_places().filter(|it| problem.names.is_none() || **it != problem.suite),
            )
            .chain(problem.provided.paths())
    });
    let Some(folder) = folders.find(|folder| existing.starts_with(folder)) else { return Ok(()) };
    let cause = format!("it would become part of {}; name a folder outside it", folder.display());
    Err(Error::in_file(&output, cause))
}

/// The packed problems of one assignment, in its order.
fn problems_of<'a>(assignment: &Assignment, packed: &'a [Packed<'_>]) -> Vec<&'a Problem> {
    let find = |id: &str| packed.iter().map(|each| each.problem).find(|each| each.id == id);
    assignment.problems.iter().filter_map(|problem| find(&problem.id)).collect()
}
