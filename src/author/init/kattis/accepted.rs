//! Runs a package's accepted solutions, to choose the reference and to work out the time limit.

use toml_edit::{DocumentMut, Value, value};

use super::limits::{self, TimeRule};
use super::package::KattisPackage;
use super::sources;
use super::tables::number;
use crate::author::audit::{self, ACCEPTED, Severity, Trial, programs_in};
use crate::author::init::exercise::{Exercise, Site};
use crate::author::init::settings::subtable;
use crate::exec::Scratch;
use crate::paths;
use crate::prelude::*;
use crate::runner::Suite;
use crate::store::atomic;
use crate::workspace::{CONFIG_NAME, Selection, Workspace};

const SUBMISSIONS: &str = "submissions";
/// Seconds for each test while the limit is not yet known.
const WHILE_TIMING: f64 = 20.0;

pub fn add(site: &Site<'_>, package: &KattisPackage, exercise: &mut Exercise) -> Result<()> {
    let (given, rule) = (limits::given_time(package)?, TimeRule::of(package)?);
    exercise.settings["time_limit"] = value(number(given.unwrap_or(WHILE_TIMING)));
    let accepted = package.folder.join(SUBMISSIONS).join(ACCEPTED.folder);
    let entries = programs_in(&accepted)?;
    let mut names = entries.iter().filter_map(|path| path.file_name()?.to_str()).collect_vec();
    names.sort_by_key(|name| site.main.is_none_or(|main| paths::stem(main) != paths::stem(name)));
    let solutions = match accepted.is_dir() {
        true => sources::setting(site, package, SUBMISSIONS, exercise)?,
        false => String::new(),
    };
    let place = |name: &str| format!("{solutions}/{}/{name}", ACCEPTED.folder);
    let places = names.iter().map(|name| place(name)).collect_vec();
    let passed = try_out(site, &places, given.is_none(), exercise)?;

    if given.is_none() {
        let seconds = derived_time(&rule, &passed, exercise);
        exercise.settings["time_limit"] = value(number(seconds));
    }
    match passed.first() {
        Some((place, _)) => exercise.settings["reference"] = value(*place),
        None => {
            let warning = "there is no `reference`, because no accepted solution runs and passes \
                           here; so nothing has checked these settings";
            exercise.warnings.push(warning.to_owned());
        }
    }
    exercise.settings.extend(unless_blank(&solutions).map(|folder| ("solutions", folder)));
    Ok(())
}

fn derived_time(rule: &TimeRule, passed: &[(&str, Trial)], exercise: &mut Exercise) -> f64 {
    let runs =
        passed.iter().flat_map(|(_, it)| it.cases.iter().map(|case| (case.cpu_ms, &it.name)));
    let (seconds, how) = match runs.max() {
        Some((ms, name)) => {
            let how = format!(
                "{} times the {:.2} s that the slowest accepted solution, {name}, takes on this \
                 machine, rounded up",
                rule.multiplier,
                ms as f64 / 1000.0
            );
            (rule.limit(ms), how)
        }
        None => (Limits::default().cpu_ms as f64 / 1000.0, "grader's default".to_owned()),
    };
    exercise.notes.push(format!("The package gives no time limit, so it is {seconds} s: {how}."));
    seconds
}

/// Those of the solutions at `places` that pass every test; only the first, unless `wants_all`.
/// They run in a course made for the purpose, so that a refusal leaves the user's folder as it was.
fn try_out<'p>(
    site: &Site<'_>,
    places: &'p [String],
    wants_all: bool,
    exercise: &mut Exercise,
) -> Result<Vec<(&'p str, Trial)>> {
    let scratch = Scratch::new()?;
    let is_copy =
        |path: &str| exercise.files.keys().any(|it| Path::new(it.as_str()).starts_with(path));
    let root = paths::real(site.root);
    let absolute = |path: &str| if is_copy(path) { scratch.path() } else { &root }.join(path);
    let config = write_course(scratch.path(), exercise, absolute)?;
    let selection = Selection { config: Some(&config), ..Selection::default() };
    let workspace = Workspace::open(selection, site.observer)?;
    let engine = workspace.engine_for_own_code(site.options);
    let suite = Suite::load(&engine, &workspace.assignment().problems[0])?;

    let spinner = site.observer.progress("running the accepted solutions".to_owned(), None);
    let run = |place: &String| audit::try_accepted(&suite, &absolute(place));
    let outcomes = match wants_all {
        true => engine.map(places, |_, place| run(place)),
        false => {
            places.iter().map(run).take_while_inclusive(|it| !matches!(it, Ok(Ok(_)))).collect()
        }
    };
    drop((spinner, suite));
    workspace.finish(engine);

    let (mut passed, mut left_out, mut troubles) = (Vec::new(), Vec::new(), Vec::new());
    for (place, outcome) in places.iter().zip(outcomes) {
        match outcome {
            Ok(Ok(trial)) => passed.push((place.as_str(), trial)),
            Ok(Err(it)) if it.severity == Severity::Warning => {
                left_out.push(paths::file_name(place))
            }
            Ok(Err(finding)) => troubles.push(finding.text),
            Err(error) => troubles.push(error.to_string()),
        }
    }
    exercise.warnings.extend(troubles.into_iter().unique());
    if !left_out.is_empty() {
        exercise.notes.push(format!(
            "{} cannot be run here ({}); work in such a language gets no mark until you define or \
             install it.",
            count(left_out.len(), "accepted solution"),
            listed(left_out)
        ));
    }
    Ok(passed)
}

/// Gives the path of its settings.
fn write_course(
    folder: &Path,
    exercise: &Exercise,
    absolute: impl Fn(&str) -> PathBuf,
) -> Result<PathBuf> {
    let mut settings = exercise.settings.clone();
    for key in ["suite", "checker", "provided", "files"] {
        let places = match settings.get_mut(key).and_then(|item| item.as_value_mut()) {
            Some(Value::Array(places)) => places.iter_mut().collect(),
            Some(Value::InlineTable(tool)) => Vec::from_iter(tool.get_mut("path")),
            place => Vec::from_iter(place),
        };
        for place in places {
            *place = absolute(place.as_str().unwrap_or_default()).display().to_string().into();
        }
    }
    let mut course = DocumentMut::new();
    *subtable(&mut course, "problems", "package") = settings;
    for (path, bytes) in &exercise.files {
        atomic::write_named(&path.under(folder), bytes)?;
    }
    let config = folder.join(CONFIG_NAME);
    atomic::write_named(&config, course.to_string().as_bytes())?;
    Ok(config)
}
