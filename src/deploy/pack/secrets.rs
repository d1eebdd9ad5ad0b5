//! What students must not be given, from every assignment of the course.

use crate::intake;
use crate::intake::locate_tool;
use crate::paths::real;
use crate::prelude::*;

#[derive(Default)]
pub struct Secrets {
    /// Where each reference, generator, validator and set of known solutions is kept.
    staff_places: Vec<PathBuf>,
    /// Files that solve a problem, and folders in which any file may.
    solutions: Vec<PathBuf>,
    /// The contents of each reference's entry, which no copy makes less of a secret.
    entries: HashSet<Digest>,
}

impl Secrets {
    pub fn of(course: &Course) -> Self {
        let mut secrets = Self::default();
        for problem in course.assignments.iter().flat_map(|assignment| &assignment.problems) {
            let tools = [&problem.reference, &problem.generator, &problem.validator];
            secrets.staff_places.extend(tools.into_iter().flatten().map(|tool| tool.path.clone()));
            secrets.staff_places.extend(problem.solutions.clone());
            secrets.solutions.extend(problem.solutions.clone());
            if let Some(reference) = &problem.reference {
                secrets.add_reference(problem, reference);
            }
        }
        secrets
    }

    fn add_reference(&mut self, problem: &Problem, tool: &Tool) {
        let located = intake::load_libraries(&problem.libraries)
            .and_then(|with| locate_tool("it", tool, &with));
        let Ok(program) = located else { return self.solutions.push(tool.path.clone()) };
        self.solutions.extend(program.sources.iter().map(|source| on_disk(tool, source)));
        self.entries.extend(program.texts().next().map(|(_, bytes)| Digest::of(bytes)));
    }

    pub fn check_library(&self, library: &Path) -> Result<()> {
        let inside = self.staff_places.iter().find(|place| place.starts_with(library));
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
        if is_shared || self.entries.contains(&Digest::of(bytes)) {
            let cause = format!(
                "{role} needs this file, which is part of a solution, so a pack would hand it out; \
                 give the checker a folder of its own, with only the code that students may see"
            );
            return Err(Error::in_file(&file, cause));
        }
        Ok(())
    }
}

/// A tool that is one file, or an archive, is itself the place of all its sources.
fn on_disk(tool: &Tool, source: &RelPath) -> PathBuf {
    if tool.path.is_dir() { real(source.under(&tool.path)) } else { tool.path.clone() }
}
