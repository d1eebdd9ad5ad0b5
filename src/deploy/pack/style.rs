//! The style checkers in a pack: their files, and their settings without the marker's `rubric`.

use toml::Value;

use super::{Pack, Packed};
use crate::lang;
use crate::prelude::*;

/// Copied as they were written.
pub const STYLE_KEYS: [&str; 8] =
    ["command", "language", "format", "deduct", "deduct_max", "time_limit", "env", "readable"];

/// Those of the `packed` problems, each once.
pub fn checkers<'a>(packed: &[Packed<'a>]) -> Vec<&'a StyleChecker> {
    packed.iter().flat_map(|it| &it.problem.style).unique_by(|it| &it.id).collect()
}

/// The settings that say where its files lie in the pack, and what it checks there.
pub fn places(checker: &StyleChecker, packed: &[Packed<'_>]) -> Vec<(&'static str, Value)> {
    let checked = packed.iter().filter(|it| it.problem.style.iter().any(|it| it.id == checker.id));
    let problems = ("problems", checked.map(|it| &*it.problem.id).collect_vec().into());
    let files =
        (!checker.command.files.is_empty()).then(|| ("files", vec![folder(checker)].into()));
    files.into_iter().chain([problems]).collect()
}

fn folder(checker: &StyleChecker) -> String {
    format!("style/{}", checker.id)
}

impl Pack {
    pub(super) fn add_style(&mut self, checker: &StyleChecker) -> Result<()> {
        let StyleCommand { words, readable, files, course, .. } = &*checker.command;
        for (name, file) in files {
            self.add(&format!("{}/{name}", folder(checker)), &file.bytes)?;
        }
        let script = lang::script_in_course(&words[0], course);
        if let Some(script) = &script {
            self.add(script.as_str(), &read_file(&script.under(course))?)?;
        }
        let program = words.first().filter(|it| script.is_none() && lang::is_a_path(it));
        self.warnings.extend(program.into_iter().chain(readable).map(|path| {
            format!(
                "`{path}` in [style.{}] is not in the pack, so that checker runs only on machines \
                 that have it",
                checker.id
            )
        }));
        Ok(())
    }
}
