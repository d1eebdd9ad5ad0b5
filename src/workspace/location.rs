//! Where a command finds its settings and its results.

use crate::paths::{real, relative};
use crate::prelude::*;
use crate::store::ResultsFolder;

pub const CONFIG_NAME: &str = "grader.toml";
pub const DEFAULT_OUT: &str = "results";

/// The default results folder, from the folder that holds it.
pub fn default_out(course: &Course, assignment: &Assignment) -> PathBuf {
    match course.assignments.len() {
        1 => PathBuf::from(DEFAULT_OUT),
        _ => Path::new(DEFAULT_OUT).join(&assignment.name),
    }
}

/// The way to the folder that holds `out`, for settings that were found by looking upward: beside
/// them, unless the current folder already has results. Empty for the current folder.
pub fn home_of(out: &Path, course: &Course) -> PathBuf {
    let has_own = [out, Path::new(DEFAULT_OUT)].into_iter().any(ResultsFolder::is_in_use);
    if has_own { PathBuf::new() } else { way_to(course) }
}

pub fn way_to(course: &Course) -> PathBuf {
    relative(&real(&course.root), &real("."))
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
