//! What students must not be given, from every assignment of the course.

use crate::intake;
use crate::intake::locate_reference;
use crate::lang::{self, Provided};
use crate::paths::real;
use crate::prelude::*;

#[derive(Default)]
pub struct Secrets {
    /// Where each reference, generator, validator and set of known solutions is kept.
    staff_places: Vec<PathBuf>,
    /// Files that solve a problem, and folders in which any file may.
    solutions: Vec<PathBuf>,
    /// The contents of references' entries and hidden code, which no copy makes less of a secret.
    entries: HashSet<Digest>,
    /// Where hidden provided code and hidden unit tests are kept.
    hidden_places: Vec<PathBuf>,
    /// The contents of hidden provided code, and of all that a reference has of its own.
    never_provided: HashSet<Digest>,
}

impl Secrets {
    pub fn of(course: &Course) -> Self {
        let mut secrets = Self::default();
        for problem in course.assignments.iter().flat_map(|assignment| &assignment.problems) {
            let tools = [&problem.reference, &problem.generator, &problem.validator];
            secrets.staff_places.extend(tools.into_iter().flatten().map(|tool| tool.path.clone()));
            secrets.staff_places.extend(problem.solutions.clone());
            secrets.solutions.extend(problem.solutions.clone());
            secrets.hidden_places.extend(problem.provided.hidden().cloned());
            let libraries = intake::load_libraries(&problem.libraries);
            let provided =
                libraries.as_ref().ok().and_then(|it| intake::load_provided(problem, it).ok());
            let provided = provided.unwrap_or_default();
            for hidden in provided.hidden.iter().map(|path| text_digest(&provided.files[path])) {
                secrets.entries.insert(hidden);
                secrets.never_provided.insert(hidden);
            }
            problem.unit_tests.iter().for_each(|suite| secrets.add_hidden_tests(problem, suite));
            if let Some(tool) = &problem.reference {
                let located = libraries.and_then(|it| locate_reference("it", tool, &it, &provided));
                secrets.add_reference(tool, located);
            }
        }
        secrets
    }

    fn add_hidden_tests(&mut self, problem: &Problem, suite: &UnitSuite) {
        let visible = lang::visible_tests(problem, suite);
        for (path, whole) in suite.files.iter().filter(|(path, it)| visible.get(path) != Some(it)) {
            self.hidden_places.push(path.under(&suite.project));
            self.never_provided.insert(text_digest(whole));
        }
    }

    /// Tests may lie inside a solution's project, but no solution inside them.
    pub fn check_unit_tests(&self, suite: &UnitSuite) -> Result<()> {
        let is_inner = |it: &&PathBuf| suite.places.iter().any(|place| it.starts_with(place));
        let inner = self.staff_places.iter().filter(is_inner).collect_vec();
        let is_secret = |(path, bytes): &(&RelPath, &Arc<[u8]>)| {
            let (file, testing) = (path.under(&suite.project), lang::unit_testing(suite));
            // Of code that has tests inside it, the suite holds only those.
            let is_stripped =
                testing.folder_apart().is_some() || testing.name_apart(suite, path).is_some();
            inner.iter().any(|place| file.starts_with(place) && !(is_stripped && **place == file))
                || self.entries.contains(&text_digest(bytes))
        };
        suite.files.iter().find(is_secret).map_or(Ok(()), |(path, _)| {
            let cause = format!(
                "a pack would hand out {path}, which is part of a solution or for staff alone; keep \
                 the tests in a folder of their own"
            );
            Err(Error::Input(suite.setting.describe(&cause)))
        })
    }

    fn add_reference(&mut self, tool: &Tool, located: Result<Program>) {
        let Ok(program) = located else { return self.solutions.push(tool.path.clone()) };
        self.solutions.extend(program.sources.iter().map(|source| on_disk(tool, source)));
        self.entries.extend(program.texts().next().map(|(_, bytes)| text_digest(bytes)));
        self.never_provided.extend(program.texts().map(|(_, bytes)| text_digest(bytes)));
    }

    /// Refuses visible provided code that is a solution, or that another setting hides.
    pub fn check_provided(&self, problem: &Problem, provided: &Provided) -> Result<()> {
        let places = problem.provided.places.iter().filter(|(_, is_hidden)| !is_hidden);
        let is_a_solution =
            |place: &&PathBuf| self.solutions.iter().any(|it| it.is_dir() && place.starts_with(it));
        let held = |place: &PathBuf| self.staff_places.iter().find(|it| it.starts_with(place));
        let mut places = places.map(|(place, _)| place);
        let place = places.clone().find_map(held).or_else(|| places.find(is_a_solution));
        let mut visible = provided.files.iter().filter(|(path, _)| !provided.hidden.contains(path));
        let file = visible.find(|(_, bytes)| self.never_provided.contains(&text_digest(bytes)));
        let what = place.map(|it| it.display().to_string()).or(file.map(|it| it.0.to_string()));
        what.map_or(Ok(()), |what| {
            let cause = format!(
                "a pack would hand out {what}, which is part of a solution or for staff alone; take \
                 it out, or list it as {{ path = \"…\", hidden = true }}"
            );
            Err(Error::Input(problem.provided.setting.describe(&cause)))
        })
    }

    pub fn check_library(&self, library: &Path) -> Result<()> {
        let inside = self.staff_places.iter().find(|place| place.starts_with(library));
        let overlaps = |place: &&PathBuf| place.starts_with(library) || library.starts_with(place);
        let inside = inside.or(self.hidden_places.iter().find(overlaps));
        let Some(place) = inside.map(|place| place.display()) else { return Ok(()) };
        let fix = "give the library a folder of its own";
        let cause =
            format!("students get all of this library, and {place} is for staff alone; {fix}");
        Err(Error::in_file(library, cause))
    }

    /// Refuses a source of `tool` that is also part of a solution.
    pub fn check_source(
        &self,
        role: &str,
        tool: &Tool,
        path: &RelPath,
        bytes: &[u8],
    ) -> Result<()> {
        let file = on_disk(tool, path);
        let is_shared = self.solutions.iter().any(|solution| file.starts_with(solution));
        if is_shared || self.entries.contains(&text_digest(bytes)) {
            let cause = format!(
                "{role} needs this file, which is part of a solution, so a pack would hand it out; \
                 give the checker a folder of its own, with only the code that students may see"
            );
            return Err(Error::in_file(&file, cause));
        }
        Ok(())
    }
}

/// The same however the file was saved.
fn text_digest(bytes: &[u8]) -> Digest {
    Digest::of(decode_lines(bytes).as_bytes())
}

/// A tool that is one file, or an archive, is itself the place of all its sources.
fn on_disk(tool: &Tool, source: &RelPath) -> PathBuf {
    if tool.path.is_dir() { real(source.under(&tool.path)) } else { tool.path.clone() }
}
