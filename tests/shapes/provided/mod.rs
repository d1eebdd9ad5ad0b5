//! The instructor's code, built with each submission.

mod java;
mod rust;
mod set_up;

use crate::common::{Files, Project, assert_class};

/// The tests of [`Project::sum`], with these settings in place of its `main`.
fn course(settings: &str, files: Files<'_>) -> Project {
    let project = Project::sum("");
    let config = format!("[problems.sum]\nsuite = \"suite\"\ntime_limit = 10\n{settings}\n");
    project.write("grader.toml", config);
    files.iter().for_each(|(path, text)| _ = project.write(path, text));
    project
}
