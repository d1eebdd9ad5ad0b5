//! Finds every exercise in a folder, of whatever kind, and names each.

use toml_edit::value;

use super::exercise::{Exercise, Reader, Site};
use super::plain::{Draft, PlainFolder, labels_of, natural_order};
use super::writing::unused;
use super::{inputs, kattis, project};
use crate::lang::profiles;
use crate::paths;
use crate::prelude::*;

/// The kinds of folder that have a layout of their own. The first to know a folder reads it.
const READERS: &[Reader] = &[kattis::read, project::read];

/// As in `term/week1/hello`.
const MOST_DEPTH: usize = 3;
const STARTER_CASES: [(&str, &str, &str); 2] =
    [("small", "1 2\n", "3\n"), ("negative", "-7 4\n", "-3\n")];

/// Gives an exercise its id, from the names that tell it from the others. One alone has none.
pub type Naming<'a> = &'a mut dyn FnMut(&[String]) -> Result<String>;

pub struct NewProblem {
    pub id: String,
    pub labels: Vec<String>,
    pub exercise: Exercise,
}

#[derive(Default)]
pub struct FoundProblems {
    /// None in a folder that holds nothing to start from.
    pub problems: Vec<NewProblem>,
    /// What was left out.
    pub warnings: Vec<String>,
}

enum Unnamed<'a> {
    Read(Box<Exercise>),
    Plain(Box<Draft<'a>>),
}

pub fn find(site: Site<'_>, naming: Naming<'_>) -> Result<FoundProblems> {
    let mut found = FoundProblems::default();
    if !site.folder().is_dir() {
        return Ok(found);
    }
    if let Some(exercise) = read(&site)? {
        found.problems.push(NewProblem { id: naming(&[])?, labels: Vec::new(), exercise });
        return Ok(found);
    }
    let mut below = Vec::new();
    read_below(site, "", &mut below)?;
    let taken = below.iter().map(|(path, _)| site.folder().join(path)).collect_vec();
    let plain = PlainFolder::of(site, &taken)?;
    let mut all = below
        .into_iter()
        .map(|(path, read)| (labels_of(&path), read.map(|it| Unnamed::Read(it.into()))))
        .collect_vec();
    if plain.has_tests() || (all.is_empty() && !plain.is_empty()) {
        for (index, labels) in plain.labels().enumerate() {
            let refuse =
                |why| Error::in_file(&site.folder(), format!("nothing was written, because {why}"));
            let read = plain
                .read(index, site.languages)
                .map(|it| Unnamed::Plain(it.into()))
                .map_err(|error| match error {
                    Error::Input(why) if all.is_empty() && plain.labels().count() == 1 => {
                        refuse(why)
                    }
                    error => error,
                });
            let labels =
                if labels.is_empty() && !taken.is_empty() { plain.home() } else { labels.to_vec() };
            all.push((labels, read));
        }
        found.warnings.extend(plain.warnings());
    }
    all.sort_by_cached_key(|(labels, _)| natural_order(&labels.join("/")));
    let (is_alone, has_any) = (all.len() == 1, all.iter().any(|(_, read)| read.is_ok()));
    for (labels, read) in all {
        let read = match read {
            Err(Error::Input(why)) if has_any => {
                found.warnings.push(format!("left out {}: {why}", labels.join("/")));
                continue;
            }
            Err(Error::Input(why)) if !is_alone => {
                return Err(Error::input(format!(
                    "nothing was written; in {}, {why}",
                    labels.join("/")
                )));
            }
            read => read?,
        };
        let labels = if is_alone { Vec::new() } else { labels };
        let id = naming(&labels)?;
        let exercise = match read {
            Unnamed::Read(exercise) => *exercise,
            Unnamed::Plain(draft) => draft.exercise(&id, is_alone && site.inside.is_none())?,
        };
        found.problems.push(NewProblem { id, labels, exercise });
    }
    Ok(found)
}

fn read(site: &Site<'_>) -> Result<Option<Exercise>> {
    READERS.iter().find_map(|read| read(site).transpose()).transpose()
}

/// What the readers make of the folders in `within`.
fn read_below(
    site: Site<'_>,
    within: &str,
    found: &mut Vec<(String, Result<Exercise>)>,
) -> Result<()> {
    let folder = site.folder().join(within);
    for entry in paths::sorted_entries(&folder).map_err(in_file(&folder))? {
        let Some(name) = entry.file_name().and_then(|name| name.to_str()) else { continue };
        if !entry.is_dir() || entry.is_symlink() || !inputs::is_searched(&entry) {
            continue;
        }
        let path = paths::join(within, name);
        let Some(inside) = RelPath::new(&site.setting(&path)) else { continue };
        // A folder such as `tests/` is only a part of what was looked at already.
        let is_whole = !labels_of(name).is_empty();
        let read = is_whole.then(|| read(&Site { inside: Some(&inside), ..site }).transpose());
        match read.flatten() {
            Some(read) => found.push((path, read)),
            None if path.split('/').count() < MOST_DEPTH => read_below(site, &path, found)?,
            None => {}
        }
    }
    Ok(())
}

/// A small problem to edit, for a folder that holds nothing to start from.
pub fn starter(root: &Path, id: &str) -> Exercise {
    let found = "no solution or test, so this is a starter to edit".to_owned();
    let mut exercise = Exercise { found, ..Exercise::default() };
    let (suite, reference) = (unused(root, &format!("suites/{id}")), unused(root, "reference"));
    let Exercise { files, settings, .. } = &mut exercise;
    let mut add = |path: String, text: &str| {
        files.extend(RelPath::new(&path).map(|path| (path, text.as_bytes().into())));
    };
    for (name, input, output) in STARTER_CASES {
        add(format!("{suite}/{name}.in"), input);
        add(format!("{suite}/{name}.out"), output);
    }
    if let Some((file, source)) = profiles().find_map(|profile| profile.starter) {
        add(format!("{reference}/{file}"), source);
        settings["main"] = value(paths::stem(file));
    }
    (settings["suite"], settings["reference"]) = (value(suite), value(reference));
    exercise
}
