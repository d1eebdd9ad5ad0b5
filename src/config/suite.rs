//! Lists a suite's steps, by the names of its files.

use walkdir::{DirEntry, WalkDir};

use super::{case_files, names};
use crate::paths;
use crate::prelude::*;

/// In order of preference.
const OUTPUT_ENDINGS: [&str; 4] = ["out", "ans", "expected", "gold"];

const COMPANIONS: [CaseFile; 6] = [
    CaseFile::Input,
    CaseFile::Args,
    CaseFile::Files,
    CaseFile::Outputs,
    CaseFile::Status,
    CaseFile::Stderr,
];

/// Endings that people write for one of ours.
const NEAR_MISSES: [(&str, CaseFile); 5] = [
    ("arg", CaseFile::Args),
    ("argv", CaseFile::Args),
    ("file/", CaseFile::Files),
    ("output/", CaseFile::Outputs),
    ("out/", CaseFile::Outputs),
];

/// Paths by their ending in lower case. A folder's ends in `/`.
type ByEnding = BTreeMap<String, PathBuf>;

pub struct SuiteSettings<'a> {
    pub suite: &'a Path,
    /// The course's folder.
    pub root: &'a Path,
    pub layout: SuiteLayout,
    pub limits: Limits,
    pub check_stderr: bool,
}

/// Every case below the suite's folder, sorted by name.
pub fn list_steps(settings: &SuiteSettings<'_>, warnings: &mut Vec<String>) -> Result<Vec<Step>> {
    let (mut steps, mut unjudged) = (Vec::new(), Vec::new());
    for (name, mut files) in files_by_name(settings.suite, warnings)? {
        if settings.layout == SuiteLayout::Kattis {
            if name.split_once('/').is_some_and(|(top, _)| !["sample", "secret"].contains(&top)) {
                // The other folders test the package's validators.
                continue;
            }
            if files.contains_key("ans") {
                // It is only an example to show in the statement.
                files.remove("out");
            }
        }
        let mut paths = case_paths(&files, warnings);
        let is_case = paths.keys().any(|file| file.is_given());
        if !settings.check_stderr {
            unjudged.extend(paths.remove(&CaseFile::Stderr).filter(|_| is_case));
        }
        if is_case {
            warnings.extend(near_misses(&files));
            let homes = [settings.root, settings.suite];
            steps.push(Step::Output(case_files::read(name, paths, settings.limits, &homes)?));
        } else {
            warnings.extend(stray(&name, &files, &paths)?);
        }
    }
    warnings.extend(unjudged.first().map(|first| not_judged(first)));
    Ok(steps)
}

/// The same, for a suite whose files have other `names`.
pub fn named_steps(
    settings: &SuiteSettings<'_>,
    names: &FileNaming,
    warnings: &mut Vec<String>,
) -> Result<Vec<Step>> {
    let (mut tests, mut unjudged) = (BTreeMap::new(), Vec::new());
    for (label, mut paths) in names::named_files(settings.suite, names)? {
        let place = |file| Some((file, settings.suite.join(names.path(file, &label)?)));
        let named: BTreeMap<_, _> = CaseFile::ALL.into_iter().filter_map(place).collect();
        let is_alone = names.outputs_alone && paths.contains_key(&CaseFile::Output);
        if !is_alone && !paths.keys().any(|file| file.is_given()) {
            let given = names.path(CaseFile::Input, &label).unwrap_or_default();
            warnings.extend(paths.values().next().map(|orphan| {
                format!("{} is not a test, because there is no {given}", orphan.display())
            }));
            continue;
        }
        if !settings.check_stderr {
            unjudged.extend(paths.remove(&CaseFile::Stderr));
        }
        let (name, homes) = (names.case_name(&label), [settings.root, settings.suite]);
        let test = OutputTest { named, ..case_files::read(name, paths, settings.limits, &homes)? };
        if let Some(twin) = tests.insert(test.name.clone(), test) {
            let cause = format!("another test is named {} too; rename one", shown(&twin.name));
            return Err(Error::in_file(twin.place(), cause));
        }
    }
    warnings.extend(unjudged.first().map(|first| not_judged(first)));
    Ok(tests.into_values().map(Step::Output).collect())
}

/// The files that `folder` would have as a suite with the usual names, by each case's name.
pub fn usual_files(folder: &Path) -> Result<names::NamedFiles> {
    let found = files_by_name(folder, &mut Vec::new())?.into_iter();
    let cases = found.map(|(name, files)| (name, case_paths(&files, &mut Vec::new())));
    Ok(cases.filter(|(_, paths)| !paths.is_empty()).collect())
}

fn not_judged(first: &Path) -> String {
    let fix = "set `check_stderr = true` to judge standard error";
    format!("{} is not used, and nor is any other .err file there; {fix}", first.display())
}

fn key(file: CaseFile) -> String {
    format!("{}{}", file.ending(), if file.is_folder() { "/" } else { "" })
}

fn case_paths(files: &ByEnding, warnings: &mut Vec<String>) -> BTreeMap<CaseFile, PathBuf> {
    let mut outputs = OUTPUT_ENDINGS.iter().filter_map(|ending| files.get(*ending));
    let (expected, unused) = (outputs.next(), outputs.next());
    if let (Some(used), Some(unused)) = (expected, unused) {
        let (unused, used) = (unused.display(), used.display());
        warnings.push(format!("{unused} is not used, because {used} is; remove one"));
    }
    let others = COMPANIONS.into_iter().filter_map(|file| Some((file, files.get(&key(file))?)));
    let found = others.chain(expected.map(|path| (CaseFile::Output, path)));
    found.map(|(file, path)| (file, path.clone())).collect()
}

fn near_misses(files: &ByEnding) -> impl Iterator<Item = String> {
    let misspelt = NEAR_MISSES.into_iter().filter_map(|(ending, meant)| {
        let path = files.get(ending)?.display();
        Some(format!("{path} is not part of the test; end its name with .{}", meant.ending()))
    });
    let not_folders = COMPANIONS.into_iter().filter(|file| file.is_folder()).filter_map(|file| {
        let path = files.get(file.ending())?.display();
        Some(format!("{path} is not used; it must be a folder that holds the files themselves"))
    });
    misspelt.chain(not_folders)
}

/// What to say of files that belong to no case.
fn stray(
    name: &str,
    files: &ByEnding,
    paths: &BTreeMap<CaseFile, PathBuf>,
) -> Result<Option<String>> {
    if let Some((_, unused)) = paths.iter().find(|(file, _)| **file != CaseFile::Output) {
        let cause = format!(
            "it belongs to no test, because there is no {name}.in, {name}.args or {name}.files/; \
             rename it, or add one of those, which may be empty"
        );
        return Err(Error::in_file(unused, cause));
    }
    if let Some(orphan) = paths.get(&CaseFile::Output) {
        let orphan = orphan.display();
        return Ok(Some(format!("{orphan} is not a test, because there is no {name}.in")));
    }
    let what = match &*paths::ending(name) {
        "in" => "a test",
        "args" | "rc" => "used",
        _ => return Ok(None),
    };
    let misnamed = files.get("txt");
    Ok(misnamed
        .map(|path| format!("{} is not {what}; drop the .txt from its name", path.display())))
}

/// Files and folders by their path without its ending. What a case's own folders hold is left out.
fn files_by_name(folder: &Path, warnings: &mut Vec<String>) -> Result<BTreeMap<String, ByEnding>> {
    let is_clutter = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || name == "__MACOSX")
    };
    let mut found: BTreeMap<String, ByEnding> = BTreeMap::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let mut entries = walk.into_iter().filter_entry(|entry| !is_clutter(entry));
    while let Some(entry) = entries.next() {
        let entry = entry
            .map_err(|cause| Error::in_file(folder, format!("cannot read the suite: {cause}")))?;
        let inside = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let Some(ending) = inside.extension() else { continue };
        let name = inside.with_extension("").to_string_lossy().replace('\\', "/");
        let mut ending = ending.to_string_lossy().to_lowercase();
        if entry.file_type().is_dir() {
            ending.push('/');
            if CaseFile::names_a_folder(inside) {
                if is_folder_of_tests(entry.path(), warnings) {
                    continue;
                }
                entries.skip_current_dir();
            }
        } else if !entry.file_type().is_file() {
            continue;
        }
        found.entry(name).or_default().insert(ending, entry.into_path());
    }
    Ok(found)
}

/// A folder that is named like a case's may only group other cases: it has some, and no case of its
/// name lies beside it.
fn is_folder_of_tests(folder: &Path, warnings: &mut Vec<String>) -> bool {
    let is_test = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("in"))
            && OUTPUT_ENDINGS.iter().any(|ending| path.with_extension(ending).is_file())
    };
    let mut inside = WalkDir::new(folder).into_iter().flatten().map(DirEntry::into_path);
    let Some(test) = inside.find(is_test) else { return false };
    let endings = COMPANIONS.into_iter().map(CaseFile::ending).chain(OUTPUT_ENDINGS);
    let has_case =
        endings.map(|it| folder.with_extension(it)).any(|it| it != folder && it.exists());
    let (test, folder) = (test.display(), folder.display());
    warnings.push(match has_case {
        true => format!(
            "{test} is not a test, because {folder} holds one test's own files; if it should be, \
             rename that folder"
        ),
        false => format!(
            "{folder} is read as a folder of tests; rename it, or, if it holds one test's own \
             files, add that test's .in, which may be empty"
        ),
    });
    !has_case
}
