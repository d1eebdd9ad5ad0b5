//! Checks one `[problems.ID]` table.

use super::file::ProblemTable;
use super::suite::SuiteSettings;
use super::values::{PathOr, ProvidedTable, ToolTable};
use super::{
    Table, cases, comparison, data, groups, languages, names, rules, suite, timed, unit_suite,
};
use crate::lang;
use crate::prelude::*;

const DEFAULT_MARKS: u32 = 100;
pub const DEFAULT_INPUT_FILE: &str = "input.txt";

/// How a program is run and its output judged, which means nothing to a unit test.
pub const OUTPUT_KEYS: [&str; 16] = [
    "main",
    "compare",
    "ignore_case",
    "ignore_punctuation",
    "float_tolerance",
    "tolerance_kind",
    "any_order",
    "partial_credit",
    "raw_files",
    "crlf_input",
    "input_file",
    "args",
    "output_file",
    "allow_stdout",
    "check_stderr",
    "echo_input",
];

/// These name files and programs, which packs move or keep back. They too mean nothing to a unit test.
const OUTPUT_TOOL_KEYS: [&str; 5] =
    ["names", "reference_main", "checker", "generator", "validator"];

pub fn check(
    at: &Table<'_>,
    table: &ProblemTable,
    settings: &SettingsById,
    warnings: &mut Vec<String>,
) -> Result<Problem> {
    at.check_name()?;
    let languages = languages::of_problem(at, table.languages.as_ref(), settings)?;
    let provided = provided(at, &table.provided);
    let mut read =
        |written| unit_suite::read(at, written, provided.as_ref().map_err(Error::clone)?, warnings);
    let mut units = table.unit_tests.as_ref().map(|it| read(it.paths())).transpose()?;
    if let Some(units) = units.as_ref().filter(|units| !languages.accepts(units.language)) {
        let (id, name) = (units.language, lang::with_id(units.language).profile().name);
        let cause = format!("the unit tests are in {name}; add \"{id}\", or remove `languages`");
        return Err(at.error("languages", cause));
    }
    let limits = limits(table);
    let names = table.names.as_ref().map(|it| names::check(at, it)).transpose()?;
    let default_suite = format!("suites/{}", at.name);
    let usual = at.path(&default_suite);
    let (suite, mut steps) = match &units {
        Some(units)
            if table.suite.is_none() && (!usual.exists() || units.places.contains(&usual)) =>
        {
            (units.places[0].clone(), Vec::new())
        }
        _ => {
            let suite = at.existing("suite", table.suite.as_deref().unwrap_or(&default_suite))?;
            if !suite.is_dir() {
                let cause = "the suite must be a folder of NAME.in and NAME.out files";
                return Err(at.error("suite", cause));
            }
            let (check_stderr, layout) = (table.check_stderr, table.layout);
            let settings =
                SuiteSettings { suite: &suite, root: at.root, layout, limits, check_stderr };

            let steps = match &names {
                Some(names) => suite::named_steps(&settings, names, warnings)?,
                None => suite::list_steps(&settings, warnings)?,
            };
            (suite, steps)
        }
    };
    match &units {
        Some(units) => steps.extend(cases::unit_steps(at, table, units, limits, warnings)?),
        None => require_no_unit_settings(at, table)?,
    }
    if units.is_some() && table.suite.is_none() && steps.iter().all(|it| it.output_test().is_none())
    {
        warnings.extend(idle_output_settings(at));
    }
    if let Some(units) = &mut units {
        cases::hide_disabled(units, at, table);
    }
    let mut cases = cases::decided_by(&mut steps, units.as_ref(), at, table, warnings)?;
    let groups = groups::check(at, &table.groups, &cases, warnings)?;
    groups::weigh(at, &table.groups, &groups, &mut cases)?;
    let rules = rules::check(at, table, &languages, warnings)?;
    let timed = timed::check(at, &table.timed, (&cases, &steps), warnings);

    let main = entry_name(at, "main", table.main.as_deref())?;
    let reference_main = entry_name(at, "reference_main", table.reference_main.as_deref())?;
    let reference = (table.reference.as_deref()).map(|path| Tool {
        path: at.path(path),
        main: reference_main.or_else(|| main.clone()),
        args: Vec::new(),
    });
    // Students' copies of a course lack the other tools, so those are looked for only when used.
    if let Some(checker) = &table.checker {
        at.existing("checker", checker.path())?;
    }
    if table.crlf_input && table.raw_files {
        let cause = "`raw_files` leaves line endings as they were saved; remove one setting";
        return Err(at.error("crlf_input", cause));
    }
    let (files, data) = data::shared(at, &table.files)?;
    Ok(Problem {
        id: at.name.to_owned(),
        title: table.title.clone().unwrap_or_else(|| at.name.to_owned()),
        main,
        languages,
        suite,
        names,
        unit_tests: units.map(Arc::new),
        layout: table.layout,
        groups,
        cases,
        steps,
        marks: table.marks.clone().map_or(Marks::from(DEFAULT_MARKS), |marks| marks.0),
        manual: at.manual(&table.manual)?,
        limits,
        stop_after_timeouts: table.stop_after_timeouts.map(|count| count.0 as usize),
        comparison: comparison::check(at, table, warnings)?,
        partial_credit: table.partial_credit,
        io: io(at, table)?,
        raw_files: table.raw_files,
        crlf_input: table.crlf_input,
        files,
        data,
        libraries: table.libraries.iter().map(|it| at.existing("libraries", it)).try_collect()?,
        crates: table.crates.as_deref().map(|it| crates(at, it)).transpose()?,
        provided: provided?,
        checker: table.checker.as_ref().map(|setting| tool(at, setting)),
        reference,
        generator: table.generator.as_ref().map(|setting| tool(at, setting)),
        validator: table.validator.as_ref().map(|setting| tool(at, setting)),
        solutions: table.solutions.as_deref().map(|path| at.path(path)),
        trust_setup: table.trust_setup,
        style: Vec::new(),
        rules,
        timed,
        show_diagnosis: table.show_diagnosis,
    })
}

fn idle_output_settings(at: &Table<'_>) -> Vec<String> {
    let table = at.source.get("problems").and_then(|problems| problems.get(at.name));
    let keys = OUTPUT_KEYS.into_iter().chain(OUTPUT_TOOL_KEYS);
    let set = keys.filter(|key| table.is_some_and(|it| it.get(key).is_some()));
    let warning = |key| {
        let message = format!(
            "`{key}` does nothing, because {} has only unit tests; remove it, or add a `suite`",
            at.name
        );
        at.source.describe(&at.keys(&[key]), message)
    };
    set.map(warning).collect()
}

fn require_no_unit_settings(at: &Table<'_>, table: &ProblemTable) -> Result<()> {
    let keys =
        [("run_disabled", table.run_disabled.is_some()), ("shared_state", table.shared_state)];
    keys.into_iter().find(|(_, is_set)| *is_set).map_or(Ok(()), |(key, _)| {
        Err(at.error(key, format!("`{key}` is for unit tests; add `unit_tests`, or remove it")))
    })
}

/// People write the file's name as often as the class's.
fn entry_name(at: &Table<'_>, key: &str, main: Option<&str>) -> Result<Option<String>> {
    let Some(main) = main.map(str::trim) else { return Ok(None) };
    let main = lang::without_extension(main);
    if main.is_empty() || main.contains(['/', '\\', ' ']) {
        let cause = format!("`{key}` must be the name of a class or program, such as \"Main\"");
        return Err(at.error(key, cause));
    }
    Ok(Some(main.to_owned()))
}

fn limits(table: &ProblemTable) -> Limits {
    let default = Limits::default();
    Limits {
        cpu_ms: table.time_limit.map_or(default.cpu_ms, |seconds| seconds.times(1000)),
        memory_mib: table.memory_limit.map_or(default.memory_mib, |mib| mib.0),
        output_bytes: table.output_limit.map_or(default.output_bytes, |mib| mib.times(1 << 20)),
        processes: table.process_limit.map_or(default.processes, |count| count.0),
        disk_mib: table.disk_limit.map_or(default.disk_mib, |mib| mib.0),
        ..default
    }
}

fn io(at: &Table<'_>, table: &ProblemTable) -> Result<ProgramIo> {
    for (key, name) in [("input_file", &table.input_file), ("output_file", &table.output_file)] {
        let is_bare = |name: &str| RelPath::new(name).is_some_and(|path| path.file_name() == name);
        if name.as_deref().is_some_and(|name| !is_bare(name)) {
            let cause =
                format!("`{key}` must be a file name without a folder, such as \"data.txt\"");
            return Err(at.error(key, cause));
        }
    }
    if table.allow_stdout && table.output_file.is_none() {
        let cause = "`allow_stdout` means standard output or the `output_file`; name that file, or remove this setting";
        return Err(at.error("allow_stdout", cause));
    }
    let takes_path = table.args.iter().any(|arg| arg.contains("{input}"));
    let input_file =
        table.input_file.clone().or_else(|| takes_path.then(|| DEFAULT_INPUT_FILE.to_owned()));
    let (args, output_file) = (table.args.clone(), table.output_file.clone());
    Ok(ProgramIo {
        input_file,
        args,
        output_file,
        echo_input: table.echo_input,
        allow_stdout: table.allow_stdout,
        check_stderr: table.check_stderr,
        outputs: Vec::new(),
    })
}

fn crates(at: &Table<'_>, written: &str) -> Result<PathBuf> {
    let place = at.existing_without_links_out("crates", written)?;
    let manifests = lang::profiles().filter_map(|it| it.project_files.first()).collect_vec();
    let is_a_crate = |folder: PathBuf| manifests.iter().any(|name| folder.join(name).is_file());
    if at.root.starts_with(&place) || !crate::paths::entries(&place).any(|it| is_a_crate(it.path()))
    {
        let cause = format!(
            "`{written}` is no folder of vendored crates; name one that holds a folder for each crate, and nothing else"
        );
        return Err(at.error("crates", cause));
    }
    Ok(place)
}

fn provided(at: &Table<'_>, entries: &[PathOr<ProvidedTable>]) -> Result<ProvidedPlaces> {
    let place = |entry: &PathOr<ProvidedTable>| {
        let is_hidden = matches!(entry, PathOr::Table(table) if table.hidden);
        at.existing_without_links_out("provided", entry.path()).map(|path| (path, is_hidden))
    };
    let setting = at.source.place(&at.keys(&["provided"]));
    Ok(ProvidedPlaces { places: entries.iter().map(place).try_collect()?, setting })
}

fn tool(at: &Table<'_>, setting: &PathOr<ToolTable>) -> Tool {
    let path = at.path(setting.path());
    match setting {
        PathOr::Path(_) => Tool { path, main: None, args: Vec::new() },
        PathOr::Table(table) => Tool { path, main: table.main.clone(), args: table.args.clone() },
    }
}
