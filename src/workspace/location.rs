//! Where a command finds its settings and its results.

use super::owners::find_owner;
use crate::paths::{real, relative};
use crate::prelude::*;
use crate::store::{Owner, ResultsFolder};

pub const CONFIG_NAME: &str = "grader.toml";
pub const DEFAULT_OUT: &str = "results";
/// In the results beside the settings, since it names students.
pub const COURSE_ROSTER: &str = "course-roster.toml";

/// Where the results of a course's assignments lie, unless `--out` names a folder.
#[derive(Clone)]
pub struct Homes {
    /// From the current folder to the settings, if they were found by looking upward.
    way_to_course: PathBuf,
}

impl Homes {
    /// With `--config`, results lie in the current folder.
    pub fn new(found_config: Option<&Path>) -> Self {
        let root = found_config.and_then(Path::parent);
        Self { way_to_course: root.map(|it| relative(&real(it), &real("."))).unwrap_or_default() }
    }

    /// The way to the folder that holds `out`: the course's, unless the current one already has
    /// results. Empty for the current one.
    fn home_of(&self, out: &Path) -> PathBuf {
        let has_own = [out, Path::new(DEFAULT_OUT)].into_iter().any(ResultsFolder::is_in_use);
        if has_own { PathBuf::new() } else { self.way_to_course.clone() }
    }

    /// The folder of a lone assignment's results, which also holds those of later ones.
    pub fn outer(&self) -> PathBuf {
        self.home_of(Path::new(DEFAULT_OUT)).join(DEFAULT_OUT)
    }

    /// For each assignment, its home and its results folder from there. Results stay where they
    /// were first written, however many assignments the course has since. `outer` owns [`Self::outer`].
    pub fn places(&self, course: &Course, outer: Option<&Owner>) -> Vec<(PathBuf, PathBuf)> {
        let inner = |assignment: &Assignment| {
            let name = &assignment.name;
            let clashes = outer.is_some() && ResultsFolder::has_own_folder(name);
            let out = Path::new(DEFAULT_OUT).join(if clashes {
                format!("_{name}")
            } else {
                name.clone()
            });
            (self.home_of(&out), out)
        };
        let has_no_inner = |assignment: &Assignment| {
            let (home, out) = inner(assignment);
            Owner::of(&home.join(out)).is_none()
        };
        let in_outer = match &course.assignments[..] {
            [only] => {
                let is_its_own = outer.is_some_and(|it| it.assignment == only.name);
                (is_its_own || has_no_inner(only)).then_some(0)
            }
            _ => outer.and_then(|owner| find_owner(course, owner, has_no_inner)),
        };
        let place = |(index, assignment)| match in_outer == Some(index) {
            true => (self.home_of(Path::new(DEFAULT_OUT)), DEFAULT_OUT.into()),
            false => inner(assignment),
        };
        course.assignments.iter().enumerate().map(place).collect()
    }

    /// The course's own folder of this name, if it has results that `home` keeps from being used.
    pub fn passed_over(&self, home: &Path, out: &Path) -> Option<PathBuf> {
        let usual = self.way_to_course.join(out);
        (usual != home.join(out) && ResultsFolder::is_in_use(&usual)).then_some(usual)
    }
}

/// The options that lead to an assignment, each after a space.
pub fn options(
    course: &Course,
    assignment: &str,
    config: Option<&Path>,
    out: Option<&Path>,
) -> String {
    let assignment = Some(Path::new(assignment)).filter(|_| course.assignments.len() > 1);
    let options = [("--assignment", assignment), ("--config", config), ("--out", out)];
    let given =
        options.into_iter().filter_map(|(flag, value)| Some((flag, value?.to_string_lossy())));
    given.map(|(flag, value)| format!(" {flag} {}", quoted(&value))).collect()
}

/// Those for a command that is run in the course's folder. They do not depend on how this one was
/// run, so every command publishes the same report.
pub fn options_from_course(course: &Course, assignment: &str, results: &Path) -> String {
    let config = course.config.file_name().filter(|name| *name != CONFIG_NAME).map(Path::new);
    let (root, results) = (real(&course.root), real_once_made(results));
    let outer = root.join(DEFAULT_OUT);
    let is_usual = [outer.join(assignment), outer].iter().any(|it| real_once_made(it) == results);
    options(course, assignment, config, (!is_usual).then_some(&*relative(&results, &root)))
}

/// As [`real`], for a folder that may not exist yet.
fn real_once_made(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |above: &Path| {
        let rest = path.strip_prefix(above).ok()?;
        Some(above.canonicalize().ok()?.iter().chain(rest).collect())
    };
    path.ancestors().find_map(through).unwrap_or_else(|| path.clone())
}

/// For a command that needs no course, and leaves its mistakes for others to report.
pub fn course_if_any(named: Option<&Path>) -> Option<Course> {
    let path = named.map(Path::to_owned).or_else(|| nearest_config(None).ok())?;
    Some(crate::config::load(&path).ok()?.0)
}

pub fn nearest_config(submissions: Option<&Path>) -> Result<PathBuf> {
    let here = (std::env::current_dir().and_then(|here| here.canonicalize()))
        .map_err(|cause| Error::input(format!("cannot read the current folder: {cause}")))?;
    let submissions = submissions.and_then(|path| path.canonicalize().ok());
    let is_a_students = |folder: &Path| {
        (submissions.as_deref()).is_some_and(|class| folder != class && folder.starts_with(class))
    };
    (here.ancestors().filter(|folder| !is_a_students(folder)))
        .map(|folder| folder.join(CONFIG_NAME))
        .find(|path| path.is_file())
        .ok_or_else(|| Error::input(format!(
            "no {CONFIG_NAME} in {} or above it; name one with --config, or start a course with `grader init`",
            here.display()
        )))
}
