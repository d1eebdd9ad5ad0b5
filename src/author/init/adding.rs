//! Adds a folder's exercises to a course, and leaves its assignments as they were.

use super::exercise::Site;
use super::search::{self, FoundProblems, NewProblem};
use super::settings::SettingsText;
use super::{FIRST_PROBLEM, InitRequest, NewSettings, course_above, naming};
use crate::paths::{real, relative};
use crate::prelude::*;
use crate::workspace::{CONFIG_NAME, Selection, Silent, Workspace, course_if_any};

/// `config` is the course's settings, if the user named them.
pub fn add_to_course(request: InitRequest<'_>, config: Option<&Path>) -> Result<NewSettings> {
    request.check()?;
    let (config, inside) = course_of(request.folder, config)?;
    // Results are found beside settings that are not named, from whichever folder of the course.
    let is_nearest = course_if_any(None).is_some_and(|it| real(it.config) == real(&config));
    let selection =
        Selection { config: Some(&*config).filter(|_| !is_nearest), ..Selection::default() };
    let workspace = Workspace::open(selection, &Silent)?;
    // Each as it has been graded, which may be without the course's newest problems.
    let old = workspace.each_assignment().map(|it| it.assignment().clone()).collect_vec();
    let mut settings = SettingsText::read(&config)?;
    let own = naming::plain_name(inside.file_name()).unwrap_or(FIRST_PROBLEM.to_owned());
    let name = request.assignment.unwrap_or(&own);
    let joined = old.iter().find(|it| it.name.eq_ignore_ascii_case(name));
    if let Some(taken) = joined.map(|it| &it.name).filter(|it| request.assignment != Some(it)) {
        return Err(Error::input(format!(
            "there is an assignment {taken} already; add to it with `--assignment {}`, or give a new name there",
            quoted(taken)
        )));
    }

    let tables = settings.get("problems").and_then(|it| it.as_table_like());
    let mut ids: HashSet<_> =
        tables.into_iter().flat_map(|it| it.iter()).map(|it| it.0.to_lowercase()).collect();
    if let Some(id) = request.problem.filter(|id| ids.contains(&id.to_lowercase())) {
        return Err(Error::input(format!(
            "there is a problem {id} already; choose another --problem"
        )));
    }
    let mut naming = |labels: &[String]| {
        let id = request.id_for(labels, &own)?;
        let id =
            if ids.contains(&id.to_lowercase()) && id != own { format!("{own}-{id}") } else { id };
        Ok(free_name(&id, |id| ids.insert(id.to_lowercase())))
    };
    let site = request.site(&workspace.course.root, Some(&inside));
    let site = Site { languages: settings.get("languages"), ..site };
    let FoundProblems { mut problems, mut warnings } = search::find(site, &mut naming)?;
    if problems.is_empty() {
        return Err(Error::in_file(
            request.folder,
            "it holds no solution or test, so nothing was added",
        ));
    }
    let known =
        problems.extract_if(.., |it| twin_of(it, &workspace.course).is_some()).collect_vec();
    let known = listed(known.iter().filter_map(|it| twin_of(it, &workspace.course)));
    if problems.is_empty() {
        return Err(Error::in_file(
            request.folder,
            format!("the course has its tests already, in {known}, so nothing was added"),
        ));
    }
    require_apart(&workspace.course, request.folder, &problems)?;
    warnings.extend(
        unless_blank(&known)
            .map(|ids| format!("left out the tests that the course has already, in {ids}")),
    );
    naming::tell_apart(problems.iter_mut().collect(), joined.map_or(&[], |it| &it.problems));

    let added = problems.iter().map(|it| it.id.clone()).collect_vec();
    let has_tables = old.iter().any(|it| settings.has("assignments", &it.name));
    for assignment in &old {
        let is_joined = assignment.name == name;
        // A first assignment that the course's results alone keep would lose its place.
        if is_joined || !has_tables || settings.has("assignments", &assignment.name) {
            let own = assignment.problems.iter().map(|it| it.id.clone()).collect_vec();
            settings.list_problems(&assignment.name, &own, if is_joined { &added } else { &[] });
        }
    }
    if joined.is_none() {
        settings.list_problems(name, &added, &[]);
    }
    warnings.extend(joined.and_then(nameless));
    let mut written =
        NewSettings { config, problems, notes: Vec::new(), warnings }.write(settings)?;
    written.notes.push(match joined {
        Some(before) => growth(&written.config, before, &added),
        None => format!(
            "Added the assignment {name} to {CONFIG_NAME}, with the problem{} {}. Without `--assignment {}`, commands still work on the first assignment, {}.",
if added.len() > 1 { "s" } else { "" }, listed(&added), quoted(name), old[0].name
        ),
    });
    Ok(written)
}

/// The course's settings, and the way from them to `folder`.
fn course_of(folder: &Path, named: Option<&Path>) -> Result<(PathBuf, RelPath)> {
    let refuse = |cause: &str| Error::in_file(folder, cause);
    if !folder.is_dir() {
        return Err(refuse("there is no such folder"));
    }
    let above = named.map(Path::to_owned).or_else(|| course_above(folder));
    if folder.join(CONFIG_NAME).exists() {
        return Err(refuse(match above.filter(|it| real(it) != real(folder.join(CONFIG_NAME))) {
            Some(_) => {
                "it is a course of its own; to add it to the one around it, remove its grader.toml"
            }
            None => "this is the course itself; name the folder in it that holds the new exercise",
        }));
    }
    let outside = || {
        refuse(
            "it lies in no course; move it into the folder that has grader.toml, or leave out --add to start a course",
        )
    };
    let config = above.ok_or_else(outside)?;
    let root =
        real(std::path::absolute(&config).map_err(in_file(&config))?.parent().unwrap_or(&config));
    let inside =
        RelPath::new(&relative(&real(folder), &root).to_string_lossy()).ok_or_else(outside)?;
    Ok((config, inside))
}

/// The problem of `course` that has the same tests.
fn twin_of<'c>(new: &NewProblem, course: &'c Course) -> Option<&'c str> {
    let settings = &new.exercise.settings;
    let place = |key: &str| {
        let item = settings.get(key)?;
        let first = item.as_str().or_else(|| item.as_array()?.get(0)?.as_str())?;
        Some(real(course.root.join(first)))
    };
    let output = settings.get("names").and_then(|names| names.get("out")?.as_str());
    let is_twin = |old: &&Problem| {
        let own = old.names.as_ref().and_then(|names| names.path(CaseFile::Output, "*"));
        place("suite").or(place("unit_tests")).is_some_and(|it| old.test_places().contains(&it))
            && own.as_deref() == output
    };
    course.assignments.iter().flat_map(|it| &it.problems).find(is_twin).map(|it| it.id.as_str())
}

/// Refuses to add what a problem of `course` would take for its own tests or data.
fn require_apart(course: &Course, folder: &Path, new: &[NewProblem]) -> Result<()> {
    let home = real(folder);
    let written = new.iter().flat_map(|it| it.exercise.files.keys());
    let written = written.map(|path| path.under(&real(&course.root))).collect_vec();
    for old in course.assignments.iter().flat_map(|it| &it.problems) {
        let id = &old.id;
        let mut tests = old.output_tests().map(OutputTest::place);
        let taken = tests.find(|it| it.parent().is_some_and(|it| real(it).starts_with(&home)));
        if let Some(test) = taken.filter(|_| !real(&old.suite).starts_with(&home)) {
            let test = relative(test, &course.root);
            let cause = format!(
                "{id} takes {} for a test of its own, so nothing was added; move this folder to where the `suite` and `names` of {id} do not reach",
                test.display()
            );
            return Err(Error::in_file(folder, cause));
        }
        let suite = [&old.suite].into_iter().filter(|_| old.names.is_none());
        let mut whole = suite.filter(|_| !old.has_only_unit_tests()).chain(&old.files).map(real);
        let is_reached = |place: &PathBuf| {
            !place.starts_with(&home) && written.iter().any(|it| it.starts_with(place))
        };
        if let Some(place) = whole.find(is_reached) {
            let cause = format!(
                "{id} takes all that this folder holds, and the new files belong there too, so nothing was added; give {id} a folder within it"
            );
            return Err(Error::in_file(&place, cause));
        }
    }
    Ok(())
}

/// An assignment's only problem takes any program, and one of several does not.
fn nameless(before: &Assignment) -> Option<String> {
    let [problem] = &before.problems[..] else { return None };
    let id = &problem.id;
    (!problem.has_only_unit_tests()).then(|| match &problem.main {
        Some(main) => format!("beside another problem, {id} takes only a program named {main}, and no longer a student's only one"),
        None => format!("beside another problem, {id} needs a `main` to find a student's program by; add one"),
    })
}

fn growth(config: &Path, before: &Assignment, added: &[String]) -> String {
    let (name, maximum) = (&before.name, crate::score::maximum(before));
    let course = course_if_any(Some(config));
    let problems = course
        .iter()
        .flat_map(|it| &it.assignments)
        .filter(|it| it.name == *name)
        .flat_map(|it| &it.problems);
    let problems =
        problems.filter(|it| added.contains(&it.id)).chain(&before.problems).cloned().collect();
    format!(
        "Added {} to the assignment {name} in {CONFIG_NAME}. Its maximum goes from {maximum} to {}; work that is graded already must be graded again.",
        listed(added),
        crate::score::maximum(&Assignment { problems, ..before.clone() }),
    )
}
