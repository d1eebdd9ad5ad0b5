//! Reads the course, chooses the assignment and finds each one's results.

use super::location::{COURSE_ROSTER, DEFAULT_OUT, Homes, nearest_config, options_from_course};
use super::{Observer, ResultsPlace, Workspace, graded, owners, position};
use crate::config;
use crate::prelude::*;
use crate::store::{Owner, ResultsFolder};

/// Chooses the assignment for a whole shell.
pub const ASSIGNMENT_VARIABLE: &str = "GRADER_ASSIGNMENT";

/// What the user asked for; anything else takes its default.
#[derive(Default, Clone, Copy)]
pub struct Selection<'a> {
    pub config: Option<&'a Path>,
    pub assignment: Option<&'a str>,
    /// The value of [`ASSIGNMENT_VARIABLE`], which gives way to `assignment`.
    pub shell_assignment: Option<&'a str>,
    pub out: Option<&'a Path>,
    /// Settings are never taken from a folder inside this, unless `config` names them.
    pub submissions: Option<&'a Path>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChosenBy {
    /// With `--assignment`, or in answer to a question.
    User,
    Shell,
    /// It is the first.
    Default,
}

impl Workspace {
    pub fn open(selection: Selection<'_>, observer: &'static dyn Observer) -> Result<Self> {
        let path = selection
            .config
            .map_or_else(|| nearest_config(selection.submissions), |it| Ok(it.into()))?;
        let homes = Homes::new(selection.config.is_none().then_some(&path));
        let outer = Owner::of(&homes.outer());
        let root = selection.out.map_or_else(|| homes.outer(), Path::to_owned);
        let owner = selection.out.map_or_else(|| outer.clone(), Owner::of);
        let (mut course, mut warnings) = config::load(&path)?;
        if let Some(owner) = owner.filter(|it| owners::remains_default(&course, it, &root)) {
            (course, warnings) = config::load_with_default(&path, &owner.problems)?;
            warnings.extend(owners::doubt_about_default(&course, &root));
        }
        warnings.iter().for_each(|warning| observer.warn(warning));
        let (index, chosen_by) = choose(&course, selection)?;

        let mut places = homes.places(&course, outer.as_ref());
        let (home, out) = &mut places[index];
        if let Some(named) = selection.out {
            (*home, *out) = (PathBuf::new(), named.to_owned());
        } else if let Some(usual) = homes.passed_over(home, out) {
            let (out, usual) = (out.display(), usual.display());
            observer.warn(&format!(
                "using the results in ./{out}; the course has others in {usual}, with their own manual marks"
            ));
        }
        let place = |((home, out), assignment): ((PathBuf, PathBuf), &Assignment)| {
            let root = home.join(out);
            let owner =
                Owner::of(&root).filter(|it| it.is_unnamed() || it.assignment == assignment.name);
            let added_since =
                owner.map(|it| graded::added_since(assignment, &it)).unwrap_or_default();
            ResultsPlace { is_named: selection.out == Some(&root), home, root, added_since }
        };
        let places: Arc<[_]> = places.into_iter().zip(&course.assignments).map(place).collect();
        for (index, place) in places.iter().enumerate() {
            let listed = place.added_since.iter().filter(|id| graded::is_listed(&course, id));
            let listed = listed.collect_vec();
            course.assignments[index].problems.retain(|it| !listed.contains(&&it.id));
        }
        let (assignment, folder) = with_folder(&course, &places[index], index);
        let (course, named_config) = (Arc::new(course), selection.config.map(Path::to_owned));
        Ok(Self { course, folder, observer, chosen_by, index, named_config, assignment, places })
    }

    /// One for each assignment of the course, in its order.
    pub fn each_assignment(&self) -> impl Iterator<Item = Self> {
        self.places.iter().enumerate().map(|(index, place)| {
            let (assignment, folder) = with_folder(&self.course, place, index);
            Self { index, assignment, folder, chosen_by: ChosenBy::User, ..self.clone() }
        })
    }

    pub fn other_assignments(&self) -> impl Iterator<Item = Self> {
        self.each_assignment().filter(|other| other.index != self.index)
    }
}

fn with_folder(course: &Course, place: &ResultsPlace, index: usize) -> (Assignment, ResultsFolder) {
    let mut assignment = course.assignments[index].clone();
    assignment.problems.retain(|it| !place.added_since.contains(&it.id));
    let roster = course.root.join(DEFAULT_OUT).join(COURSE_ROSTER);
    let options = options_from_course(course, &assignment.name, &place.root);
    let folder = ResultsFolder::new(place.root.clone(), &assignment, roster, options);
    (assignment, folder)
}

fn choose(course: &Course, selection: Selection<'_>) -> Result<(usize, ChosenBy)> {
    let find = |name| position("assignment", name, course.assignments.iter().map(|it| &*it.name));
    match (selection.assignment, selection.shell_assignment) {
        (Some(name), _) => Ok((find(name)?, ChosenBy::User)),
        (None, Some(name)) => (find(name).map(|index| (index, ChosenBy::Shell)))
            .map_err(|cause| Error::input(format!("{ASSIGNMENT_VARIABLE} is set, but {cause}"))),
        (None, None) => Ok((0, ChosenBy::Default)),
    }
}
