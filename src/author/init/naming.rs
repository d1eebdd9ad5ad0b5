//! Names new problems and assignments, and the programs that tell hand-ins apart.

use toml_edit::value;

use super::inputs::words;
use super::plain::without_solution;
use super::search::NewProblem;
use crate::prelude::*;

/// A folder's name as an id. `None` if nothing is left of it.
pub fn plain_name(name: &str) -> Option<String> {
    let parts = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    unless_blank(parts.filter(|part| !part.is_empty()).join("-").trim_start_matches(['_', '-']))
}

/// Refuses a name that the user gave with `flag`, before any work is done.
pub fn require_plain(flag: &str, name: Option<&str>) -> Result<()> {
    match name.filter(|name| !crate::config::is_plain_name(name)) {
        Some(name) => Err(Error::input(format!(
            "{flag} cannot be `{}`; use letters and digits, with - or _ between them",
            shown(name)
        ))),
        None => Ok(()),
    }
}

/// The assignments that a new course's folders suggest, as `lab1/ex1` and `lab2/ex1` do.
pub fn by_folder(problems: &[NewProblem]) -> Option<Vec<(String, Vec<String>)>> {
    let outer = |problem: &NewProblem| plain_name(problem.labels.split_last()?.1.first()?);
    let names: Vec<String> = problems.iter().map(outer).collect::<Option<_>>()?;
    let groups = names.into_iter().zip(problems).chunk_by(|(name, _)| name.clone());
    let groups =
        groups.into_iter().map(|(name, group)| (name, group.map(|it| it.1.id.clone()).collect()));
    Some(groups.collect_vec())
        .filter(|groups| groups.len() > 1 && groups.iter().map(|it| &it.0).all_unique())
}

/// Gives each of one assignment's new `problems` a `main` that none of the others has, old or new.
pub fn tell_apart(mut problems: Vec<&mut NewProblem>, old: &[Problem]) {
    if problems.len() + old.len() < 2 {
        return;
    }
    let main_of = |it: &NewProblem| it.exercise.settings.get("main")?.as_str().map(str::to_owned);
    let mains = problems
        .iter()
        .filter_map(|it| main_of(it))
        .chain(old.iter().filter_map(|it| it.main.clone()));
    let uses = mains.map(|main| words(&main)).counts();
    for problem in &mut problems {
        let (own, settings) = (main_of(problem), &mut problem.exercise.settings);
        // Unit tests and drivers say for themselves what they need.
        let is_settled = ["unit_tests", "provided"].iter().any(|key| settings.contains_key(key));
        let is_telling = |main: &String| uses[&words(main)] == 1 && without_solution(main) == *main;
        if is_settled || own.as_ref().is_some_and(is_telling) {
            continue;
        }
        let main =
            problem.labels.last().and_then(|it| plain_name(it)).unwrap_or(problem.id.clone());
        let main = main.replace(' ', "-");
        settings["main"] = value(&main);
        settings.sort_values_by(|a, _, b, _| (a.get() != "main").cmp(&(b.get() != "main")));
        problem.exercise.notes.push(format!(
            "A student's program must be named {main}, or lie in a folder of that name; `main` sets this."
        ));
    }
}
