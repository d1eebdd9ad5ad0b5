//! Reads `grader.toml` and lists the suites.

use std::path::Path;

use crate::error::Result;
use crate::model::Course;

pub fn load(path: &Path) -> Result<(Course, Vec<String>)> {
    todo!()
}
