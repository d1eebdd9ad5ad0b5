//! Checks the `[style.ID]` tables.

use super::style_table::StyleTable;
use super::values::Amount;
use super::{Table, assignment, data, exposure, read_data};
use crate::lang::{self, SOURCES_FOLDER};
use crate::prelude::*;

const DEFAULT_CPU_MS: u64 = 30_000;

/// Gives the checker to each of the `problems` that it is for.
pub fn add(
    at: &Table<'_>,
    table: &StyleTable,
    problems: &mut [Problem],
    warnings: &mut Vec<String>,
) -> Result<()> {
    at.check_name()?;
    let ids = lang::profiles().map(|profile| profile.id);
    let unknown = || at.error("language", no_such("language", &table.language, ids));
    let language = lang::find(&table.language).ok_or_else(unknown)?;
    let takes = |problem: &Problem| problem.languages.accepts(language.id);
    if let Some(ids) = &table.problems {
        let named = assignment::select(at, &["problems"], ids, problems)?;
        if let Some(Problem { id, .. }) = named.into_iter().find(|it| !takes(it)) {
            let cause =
                format!("{id} takes no {}; remove it, or correct `language`", language.name);
            return Err(at.error("problems", cause));
        }
    }
    if !problems.iter().any(takes) {
        let message = format!("no problem takes {}, so this checker never runs", language.name);
        warnings.push(at.source.describe(&at.keys(&["language"]), message));
    }
    let (command, digest) = command(at, table, problems)?;
    let checker = StyleChecker {
        id: at.name.to_owned(),
        language: table.language.clone(),
        digest,
        rubric: table.rubric.clone(),
        scoring: scoring(at, table)?,
        command: Arc::new(command),
        gradescope_packages: table.gradescope_packages.clone(),
    };
    let is_named = |id: &String| table.problems.as_ref().is_none_or(|ids| ids.contains(id));
    let chosen = problems.iter_mut().filter(|it| takes(it) && is_named(&it.id));
    chosen.for_each(|problem| problem.style.push(checker.clone()));
    Ok(())
}

fn command(at: &Table<'_>, table: &StyleTable, all: &[Problem]) -> Result<(StyleCommand, Digest)> {
    let (mut places, files) = data::shared(at, &table.files)?;
    exposure::check_shared(at, &files, all)?;
    if let Some(name) = files.keys().find(|it| Path::new(it.as_str()).starts_with(SOURCES_FOLDER)) {
        let cause = format!("`{name}` would lie where the student's sources go; rename it");
        return Err(at.error("files", cause));
    }
    let script = table.command.first().and_then(|first| lang::script_in_course(first, at.root));
    let script = script.map(|it| it.under(at.root));
    places.extend(script.clone());
    let command = StyleCommand {
        words: table.command.clone(),
        env: table.env.clone(),
        readable: table.readable.clone(),
        course: at.root.to_owned(),
        format: table.format,
        cpu_ms: table.time_limit.map_or(DEFAULT_CPU_MS, |seconds| seconds.times(1000)),
        files: read_data(&files)?,
        places,
    };
    lang::check_style_command(&command).map_err(|(key, why)| at.error(key, why))?;

    let settings = (&table.language, &table.command, table.format, &table.env, &table.readable);
    let script = script.map(|path| read_file(&path)).transpose()?.map(|it| text_digest(&it));
    let files = command.files.iter().map(|(name, file)| (name, text_digest(&file.bytes)));
    let hash = Digest::builder("style").value(&settings).value(&script);
    let digest = hash.value(&files.collect_vec()).finish();
    Ok((command, digest))
}

/// The same whatever line endings a checkout gave the file.
fn text_digest(bytes: &[u8]) -> Digest {
    str::from_utf8(bytes).map_or_else(|_| Digest::of(bytes), |it| Digest::of(&*unix_newlines(it)))
}

fn scoring(at: &Table<'_>, table: &StyleTable) -> Result<Option<StyleScoring>> {
    match (table.deduct.clone(), table.deduct_max.clone()) {
        (None, None) => Ok(None),
        (Some(Amount(per_finding)), Some(Amount(most))) => {
            Ok(Some(StyleScoring { per_finding, most }))
        }
        (Some(_), None) => {
            let cause =
                "one habit can make a hundred findings, so `deduct` needs a cap; add `deduct_max`";
            Err(at.error("deduct", cause))
        }
        (None, Some(_)) => {
            let cause = "`deduct_max` caps `deduct`; add that, as the marks lost for each finding";
            Err(at.error("deduct_max", cause))
        }
    }
}
