//! Reads a problem's `provided` code, and refuses what could not give anyone a fair mark.

use super::unit_tests::check_provided_tests;
use super::{Located, Wanted, files_at, load_one, locate};
use crate::lang::{self, Libraries, Provided, ProvidedEntry, Syntax, languages};
use crate::prelude::*;

const NEVER: &str = "a file that students must write is never provided";

/// Its mistakes are shown at the setting's line.
pub fn load_provided(problem: &Problem, libraries: &Libraries) -> Result<Provided> {
    let refuse = |why: String| Error::Input(problem.provided.setting.describe(&why));
    let provided = read(problem, libraries).map_err(refuse)?;
    check_provided_tests(problem, &provided).map_err(refuse)?;
    let has_only_units = problem.unit_tests.is_some() && problem.output_tests().next().is_none();
    if !provided.files.is_empty() && !has_only_units {
        let wanted = Wanted::of(problem, libraries, &provided);
        check_drivers(wanted).and_then(|()| check_reference(problem, wanted)).map_err(refuse)?;
    }
    Ok(provided)
}

pub(super) fn read(problem: &Problem, libraries: &Libraries) -> Result<Provided, String> {
    let mut provided = Provided::default();
    let mut origins: BTreeMap<String, PathBuf> = BTreeMap::new();
    for (place, is_hidden) in &problem.provided.places {
        let found =
            files_at(place, base_of(place, &problem.provided)).map_err(|it| it.to_string())?;
        let mut sources = Vec::new();
        for (_, file) in found.iter().filter(|(name, _)| lang::is_code(name)) {
            sources.push(decode_lines(&read_file(file).map_err(|it| it.to_string())?));
        }
        if sources.is_empty() {
            let place = place.display();
            return Err(format!(
                "{place} holds no source; built code belongs in `libraries`, and data in `files`"
            ));
        }
        for (name, file) in found {
            let includes = |source: &String| languages().any(|it| it.includes(source, &name));
            if !lang::is_code(&name) && !sources.iter().any(includes) {
                continue;
            }
            let bytes = read_file(&file).map_err(|it| it.to_string())?;
            let bytes =
                if lang::is_code(&name) { decode_lines(&bytes).into_bytes() } else { bytes };
            let path = RelPath::try_from(name)?;
            let first = origins.entry(path.as_str().to_lowercase()).or_insert_with(|| file.clone());
            if *first != file && provided.files.get(&path).is_none_or(|known| **known != bytes) {
                let (first, file) = (first.display(), file.display());
                return Err(format!("{first} and {file} would both be {path}; provide only one"));
            }
            provided.hidden.extend(is_hidden.then(|| path.clone()));
            provided.files.insert(path, bytes.into());
        }
    }
    for language in languages().filter(|_| !provided.files.is_empty()) {
        let entries = language.provided_entries(&provided.files, libraries);
        let entries = entries.map_err(|clash| clash.given_twice())?;
        provided.entries.extend(entries);
    }
    Ok(provided)
}

/// The folder that an entry's files are named from: that of another entry which holds it, or of a
/// project whose manifest is provided, so that a project can be listed file by file.
fn base_of<'a>(place: &'a Path, all: &'a ProvidedPlaces) -> &'a Path {
    let folder_of =
        |path: &'a Path| if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let is_a_root = |path: &&PathBuf| path.is_dir() || !lang::is_source(&path.to_string_lossy());
    let roots = all.paths().filter(is_a_root).map(|path| folder_of(path));
    roots.filter(|root| place.starts_with(root)).min().unwrap_or(folder_of(place))
}

fn check_drivers(wanted: Wanted<'_>) -> Result<(), String> {
    let shows = |sign: fn(&Syntax, &str) -> bool, path: &RelPath| {
        let source = String::from_utf8_lossy(&wanted.provided.files[path]);
        lang::of_source(path.as_str()).is_some_and(|it| sign(&it.profile().syntax, &source))
    };
    // Without `main`, a whole program may be only a provided class's demonstration.
    let is_unnamed = wanted.main.is_none() && wanted.drivers().next().is_none();
    let whole = wanted.provided.entries.iter().filter(|entry| is_unnamed && entry.has_main);
    let mut starts = wanted.drivers().chain(whole.clone()).map(|entry| &entry.path);
    if let Some(path) = starts.find(|path| shows(lang::has_blank_main, path)) {
        return Err(format!("the main in {path} does nothing yet, and {NEVER}; take it out"));
    }
    if let Some(path) = whole.flat_map(|it| &it.files).find(|it| shows(lang::is_unfinished, it)) {
        return Err(format!("{path} is left for students to finish, and {NEVER}; take it out"));
    }
    if let Some(driver) = wanted.drivers().next()
        && !wanted.drivers().any(|it| wanted.languages.accepts(it.language))
    {
        let (path, id) = (&driver.path, driver.language);
        return Err(format!("the problem starts in {path}, so `languages` must list \"{id}\""));
    }
    for (_, drivers) in grouped(wanted.drivers().map(|driver| (driver.language, driver))) {
        let ProvidedEntry { path, has_main, parts, possible_parts, files, .. } = drivers[0];
        if drivers.len() > 1 {
            let paths = listed(drivers.iter().map(|driver| driver.path.as_str()));
            return Err(format!(
                "the problem could start in any of {paths}; set `main` to one, or provide only that"
            ));
        }
        if !has_main {
            return Err(format!(
                "`main` names {path}, which is provided and has no main. If students write it, take it \
                 out, since {NEVER}; if not, set `main` to the program that is run"
            ));
        }
        if parts.is_empty() && possible_parts.is_empty() {
            let files = listed(files.iter().map(RelPath::as_str));
            return Err(format!(
                "the whole program is provided ({files}), so nothing of a student's would be \
                 tested; {NEVER}, so take theirs out"
            ));
        }
    }
    Ok(())
}

/// The reference shows what students write. Students' copies of a course do not have it.
fn check_reference(problem: &Problem, wanted: Wanted<'_>) -> Result<(), String> {
    let Some(tool) = problem.reference.as_ref().filter(|it| it.main == problem.main) else {
        return Ok(());
    };
    let Ok(reference) = load_one(&tool.path, &[]) else { return Ok(()) };
    let copies = super::locate::copies(&reference, wanted);
    let place = tool.path.display();
    for (original, versions) in grouped(copies.iter().map(|(path, text)| (path, text))) {
        let Some(language) = lang::of_source(original.as_str()) else { continue };
        let (syntax, provided) = (&language.profile().syntax, &wanted.provided.files[original]);
        let provided = String::from_utf8_lossy(provided);
        // The reference may have been tried with an earlier driver.
        let differs = |text: &&String| match wanted.drivers().any(|it| it.path == *original) {
            true => lang::fills_in(syntax, &provided, text),
            false => syntax.tokens(text) != syntax.tokens(&provided),
        };
        if versions.iter().all(differs) {
            return Err(format!(
                "the reference, {place}, has another version of {original}. If students write it, take \
                 it out, since {NEVER}; if not, remove the reference's copy"
            ));
        }
    }
    let sources = reference.files.keys().filter(|path| lang::is_source(path.as_str())).count();
    if sources > 0
        && sources <= copies.len()
        && matches!(locate(&reference, wanted), Located::Missing(_))
    {
        return Err(format!(
            "all of the reference, {place}, is provided, and {NEVER}; take theirs out"
        ));
    }
    Ok(())
}
