//! Reads the files that `unit_tests` names, and has their language list the tests in them.

use super::Table;
use super::data::{check_size, list_data};
use crate::lang::{self, Clutter, TestListing, languages, profiles};
use crate::prelude::*;

const KEY: &str = "unit_tests";

/// A project keeps its tests in one of these, or below it. The first comes before the others.
const HOMES: [&str; 3] = ["src", "tests", "test"];

/// The script at the top of a Gradescope autograder, whatever that folder is called.
pub const AUTOGRADER: &str = "run_autograder";

pub fn read(
    at: &Table<'_>,
    written: &[String],
    provided: &ProvidedPlaces,
    warnings: &mut Vec<String>,
) -> Result<UnitSuite> {
    let places: Vec<_> =
        written.iter().map(|it| at.existing_without_links_out(KEY, it)).try_collect()?;
    if places.iter().any(|place| at.root.starts_with(place)) {
        let cause = "this is the whole course; name the file or folder that holds only the tests";
        return Err(at.error(KEY, cause));
    }
    let projects = places.iter().map(|place| project_of(place, at.root));
    let Some(project) = projects.reduce(|one, other| shared_folder(&one, &other)) else {
        return Err(at.error(KEY, "this list is empty; name the tests' files or folders"));
    };
    let (mut own, mut data) = (FileSet::new(), FileSet::new());
    for place in &places {
        let files = files_at(place, &project).map_err(|why| at.error(KEY, why))?;
        // A language keeps only the data that it sees a use for, but this was asked for.
        if places.len() > 1 && !files.keys().any(|path| lang::is_code(path.as_str())) {
            data.extend(files.clone());
        }
        own.extend(files);
    }
    let written = written.join("`, `");
    let in_course = |text: &String| {
        let folder = project.strip_prefix(at.root).unwrap_or(&project);
        crate::paths::join(&folder.to_string_lossy(), text)
    };
    let mut found = Vec::new();
    for language in languages() {
        let has_sources = own.keys().any(|path| language.profile().is_source(path.as_str()));
        let testing = language.unit_testing().filter(|it| has_sources || it.has_tests_in_text());
        let Some(testing) = testing else { continue };
        let mut files = own.clone();
        for beside in testing.beside_tests().iter().map(|path| project.join(path)) {
            if beside.exists() && beside.starts_with(at.root) {
                let place = at.existing_without_links_out(KEY, &beside.to_string_lossy())?;
                files.extend(files_at(&place, &project).map_err(|why| at.error(KEY, why))?);
            }
        }
        if testing.folder_apart().is_some() {
            add_provided(&mut files, provided, &project, at.root)
                .map_err(|why| at.error("provided", why))?;
        }
        let listing = testing.list(files).map_err(|why| at.error(KEY, in_course(&why)))?;
        warnings.extend(listing.warnings.iter().map(in_course));
        found.extend((!listing.tests.is_empty()).then_some((language.profile(), listing)));
    }
    let (profile, TestListing { files, tests, .. }) = found.into_iter().exactly_one().map_err(|all| {
        let cause = match unless_blank(&all.map(|(profile, _)| profile.name).join(" and ")) {
            Some(names) => format!("`{written}` has tests in {names}; give each a problem of its own"),
            None => format!(
                "`{written}` holds no unit test; name the tests' sources, or use `suite` for inputs \
                 and outputs"
            ),
        };
        at.error(KEY, cause)
    })?;
    let setting = at.source.place(&at.keys(&[KEY]));
    data.extend(files);
    Ok(UnitSuite { places, project, language: profile.id, files: data, tests, setting })
}

fn shared_folder(one: &Path, other: &Path) -> PathBuf {
    one.ancestors().find(|above| other.starts_with(above)).unwrap_or(one).to_owned()
}

/// Provided sources, whose tests run too, unless they are hidden or `files` has its own version.
fn add_provided(
    files: &mut FileSet,
    provided: &ProvidedPlaces,
    project: &Path,
    course: &Path,
) -> Result<()> {
    for (place, _) in &provided.places {
        let own = if place.starts_with(project.join(HOMES[0])) {
            project.to_owned()
        } else {
            project_of(place, course)
        };
        for (path, bytes) in files_at(place, &own)? {
            let is_hidden = provided.hidden().any(|it| path.under(&own).starts_with(it));
            let is_known = files.iter().any(|it| lang::are_tests_of((it.0, it.1), (&path, &bytes)));
            if lang::is_source(path.as_str()) && !is_hidden && !is_known {
                files.entry(path).or_insert(bytes);
            }
        }
    }
    Ok(())
}

/// The folder in which the course's own tools would run the tests.
fn project_of(place: &Path, course: &Path) -> PathBuf {
    let is_called = |path: &Path, name: &str| path.file_name().is_some_and(|own| own == name);
    let folder = if place.is_dir() { place } else { place.parent().unwrap_or(place) };
    let is_a_home = HOMES.iter().any(|name| is_called(folder, name));
    if !is_a_home && HOMES.iter().any(|name| place.join(name).is_dir()) {
        return place.to_owned();
    }
    let is_a_top = |above: &Path| course.starts_with(above) || above.join(AUTOGRADER).is_file();
    let way = || folder.ancestors().take_while(|above| !is_a_top(above));
    let home = HOMES.iter().find_map(|name| way().find(|above| is_called(above, name)));
    home.and_then(Path::parent).unwrap_or(folder).to_owned()
}

fn files_at(place: &Path, project: &Path) -> Result<FileSet> {
    let base = if place.is_dir() { place } else { place.parent().unwrap_or(place) };
    let folder = base.strip_prefix(project).unwrap_or(base).to_string_lossy();
    let (mut files, mut bytes) = (FileSet::new(), 0);
    let mut entries = walkdir::WalkDir::new(place).follow_links(true).into_iter();
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(in_file(place))?;
        let is_file = !entry.file_type().is_dir();
        if entry.depth() > 0 && is_clutter(&entry.file_name().to_string_lossy(), is_file) {
            if !is_file {
                entries.skip_current_dir();
            }
        } else if is_file {
            let inside = entry.path().parent().and_then(|it| it.strip_prefix(base).ok());
            let inside = inside.unwrap_or(Path::new("")).to_string_lossy();
            for (name, source) in list_data(entry.path())? {
                bytes += source.size;
                check_size(files.len(), bytes).map_err(in_file(place))?;
                let path = RelPath::new(&format!("./{folder}/{inside}/{name}")).unwrap_or(name);
                let saved = read_file(&source.path)?;
                let is_code = lang::is_code(path.as_str());
                files
                    .insert(path, if is_code { decode_lines(&saved).into() } else { saved }.into());
            }
        }
    }
    Ok(files)
}

fn is_clutter(name: &str, is_file: bool) -> bool {
    let is_built = |(kind, _)| kind == Clutter::BuildOutput || kind == Clutter::Ide;
    name.starts_with('.')
        || crate::paths::is_system_clutter(name)
        || (is_file && crate::paths::is_backup(name))
        || (!is_file && name == "target")
        || profiles().any(|profile| profile.clutter("", name, is_file).is_some_and(is_built))
}
