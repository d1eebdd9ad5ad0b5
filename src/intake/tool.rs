//! Finding one of the instructor's programs.

use super::{Wanted, load_one, locate};
use crate::lang::{Libraries, NOT_PROVIDED, Provided};
use crate::prelude::*;

pub fn locate_tool(role: &str, tool: &Tool, libraries: &Libraries) -> Result<Program> {
    locate_reference(role, tool, libraries, &NOT_PROVIDED)
}

/// Alone among them, it is built with the provided code, as a submission is.
pub fn locate_reference(
    role: &str,
    tool: &Tool,
    libraries: &Libraries,
    provided: &Provided,
) -> Result<Program> {
    if !tool.path.exists() {
        let cause = format!("{role} is not there; correct its path in grader.toml");
        return Err(Error::in_file(&tool.path, cause));
    }
    let files = load_one(&tool.path, &[])?;
    let found =
        locate(&files, Wanted { provided, ..Wanted::alone(role, tool.main.as_deref(), libraries) });
    let lost = |why| format!("cannot find {role}; name its entry in grader.toml\n{why}");
    found.program().map_err(lost).map_err(in_file(&tool.path))
}
