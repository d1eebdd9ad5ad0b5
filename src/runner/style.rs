//! Runs a problem's style checkers on a program. Whatever goes wrong stays inside their reports.

use super::Engine;
use crate::lang::{StyleSources, StyleTool};
use crate::prelude::*;

/// More would only swell the record and the pages.
const MOST_FINDINGS: usize = 200;

/// The first findings and how many there were, or the end of "the checker …".
type Checked = Result<(Vec<StyleFinding>, usize), String>;

/// One for each of the `problem`'s checkers that reads the language of some of the `builds`.
pub fn reports(
    engine: &Engine,
    problem: &Problem,
    builds: &[&Program],
    submission: &FileSet,
) -> Vec<StyleReport> {
    let report = |checker: &StyleChecker| {
        let builds =
            builds.iter().copied().filter(|it| it.language == checker.language).collect_vec();
        builds.first()?;
        let ((findings, total), trouble) =
            match check(engine, checker, &StyleSources::of(&builds, submission)) {
                Ok(found) => (found, None),
                Err(why) => {
                    (Default::default(), Some(format!("The style checker `{}` {why}", checker.id)))
                }
            };
        let (checker, settings) = (checker.id.clone(), checker.digest);
        Some(StyleReport { checker, settings, findings, total, trouble: trouble.map(printable) })
    };
    problem.style.iter().filter_map(report).collect()
}

/// Why a checker whose findings cost marks gave none, which withholds the mark.
pub fn trouble_with_marks(problem: &Problem, reports: &[StyleReport]) -> Option<String> {
    let mut scored = problem.style.iter().filter(|checker| checker.scoring.is_some());
    scored.find_map(|checker| reports.iter().find(|it| it.checker == checker.id)?.trouble.clone())
}

fn check(engine: &Engine, checker: &StyleChecker, sources: &StyleSources) -> Checked {
    if sources.is_empty() {
        return Ok(Default::default());
    }
    let find = || StyleTool::find(&engine.sandbox, checker).map(Arc::new);
    let tool = engine.style_tools.get(&checker.id, find)?;
    let key = Digest::builder("style").field(&checker.id).field(checker.digest).field(tool.digest);
    let run = || {
        let all = engine.cores.beside_others(|| tool.run(&engine.sandbox, sources));
        Ok(all.map(|all| (all.iter().take(MOST_FINDINGS).cloned().collect(), all.len())))
    };
    let checked = engine.remembered(key.field(sources.digest()).finish(), run, Checked::is_ok);
    checked.map_err(|error| error.to_string())?
}
