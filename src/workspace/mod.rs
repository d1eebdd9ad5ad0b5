//! A course, with the assignment and results folder that a command works on.

mod engine;
mod graded;
mod location;
mod observer;
mod opening;
mod owners;

pub use engine::RunOptions;
pub use graded::problems_line;
use location::DEFAULT_OUT;
pub use location::{CONFIG_NAME, course_if_any};
pub use observer::{Observer, Silent};
pub use opening::{ASSIGNMENT_VARIABLE, ChosenBy, Selection};

use crate::intake::{self, Download, DownloadOptions};
use crate::lms::{FILED_PROGRAMS, FOLDERS, Lms, PROGRAMS};
use crate::paths::{real, relative};
use crate::prelude::*;
use crate::score::Class;
use crate::store::{self, Lock, Owner, ResultsFolder};

#[derive(Clone)]
pub struct Workspace {
    pub course: Arc<Course>,
    pub folder: ResultsFolder,
    pub observer: &'static dyn Observer,
    pub chosen_by: ChosenBy,
    index: usize,
    /// With `--config`.
    named_config: Option<PathBuf>,
    /// Without the problems that are new since it was graded, and that no assignment lists.
    assignment: Assignment,
    /// One for each of the course's assignments.
    places: Arc<[ResultsPlace]>,
}

struct ResultsPlace {
    /// The folder that the default results lie in, and that their downloads are named from.
    /// Empty for the current one.
    home: PathBuf,
    root: PathBuf,
    /// With `--out`.
    is_named: bool,
    /// The problems that the course gained after these results.
    added_since: Vec<String>,
}

impl Workspace {
    pub fn note(&self, text: impl AsRef<str>) {
        self.observer.note(text.as_ref());
    }

    pub fn warn(&self, text: impl AsRef<str>) {
        self.observer.warn(text.as_ref());
    }

    /// The assignment named, or the first.
    pub fn assignment(&self) -> &Assignment {
        &self.assignment
    }

    /// The same with its [`Self::new_problems`], for commands that keep no results.
    pub fn whole_assignment(&self) -> &Assignment {
        &self.course.assignments[self.index]
    }

    /// The assignment's name, unless it is the only one and was never given any.
    pub fn name_to_show(&self) -> Option<&str> {
        let name = self.assignment().name.as_str();
        (self.course.assignments.len() > 1 || name != DEFAULT_ASSIGNMENT).then_some(name)
    }

    /// A command line for the user to run on this assignment.
    pub fn command(&self, words: &str) -> String {
        format!("grader {words}{}", self.options_for(&self.assignment.name))
    }

    /// The options that lead to an assignment of this course, each after a space.
    pub fn options_for(&self, assignment: &str) -> String {
        let out = Some(self.folder.root())
            .filter(|_| self.has_named_folder() && assignment == self.assignment.name);
        location::options(&self.course, assignment, self.named_config.as_deref(), out)
    }

    /// The assignment named, or all of them.
    pub fn assignments(&self) -> &[Assignment] {
        match self.chosen_by {
            ChosenBy::Default => &self.course.assignments,
            ChosenBy::User | ChosenBy::Shell => std::slice::from_ref(self.whole_assignment()),
        }
    }

    /// The problems of [`Workspace::assignments`], each once; or only the one named.
    pub fn problems(&self, only: Option<&str>) -> Result<Vec<&Problem>> {
        let mut problems: Vec<&Problem> = Vec::new();
        for problem in self.assignments().iter().flat_map(|each| &each.problems) {
            if problems.iter().all(|seen| seen.id != problem.id) {
                problems.push(problem);
            }
        }
        let Some(id) = only else { return Ok(problems) };
        let index = position("problem", id, problems.iter().map(|each| each.id.as_str()))?;
        Ok(vec![problems[index]])
    }

    /// A problem and the first of [`Workspace::assignments`] that has it.
    pub fn problem(&self, id: &str) -> Result<(&Assignment, &Problem)> {
        let problem = self.problems(Some(id))?[0];
        let has_it =
            |assignment: &&Assignment| assignment.problems.iter().any(|each| each.id == id);
        let assignment = self.assignments().iter().find(has_it);
        Ok((assignment.unwrap_or(self.assignment()), problem))
    }

    /// As [`Workspace::problem`], but the id may be left out where the assignment has only one.
    pub fn one_problem(&self, id: Option<&str>) -> Result<(&Assignment, &Problem)> {
        match (id, &self.whole_assignment().problems[..]) {
            (Some(id), _) => self.problem(id),
            (None, [only]) => Ok((self.whole_assignment(), only)),
            (None, several) => {
                let ids = several.iter().map(|problem| problem.id.as_str()).join(", ");
                Err(Error::input(format!("choose one of {ids} with --problem")))
            }
        }
    }

    /// Every file and folder that belongs to the course or its results, and so to no student.
    fn course_paths(&self) -> Vec<PathBuf> {
        let marks = self.course.assignments.iter().flat_map(|each| &each.marks_folder);
        let results = self.places.iter().map(|place| &place.root).chain(marks);
        let mut paths = results.filter_map(|path| std::path::absolute(path).ok()).collect_vec();
        paths.push(self.course.config.clone());
        for problem in self.course.assignments.iter().flat_map(|each| &each.problems) {
            let tools =
                [&problem.checker, &problem.reference, &problem.generator, &problem.validator];
            paths.extend(tools.into_iter().flatten().map(|tool| tool.path.clone()));
            paths.extend(problem.provided.paths().cloned());
            paths.extend(
                problem
                    .libraries
                    .iter()
                    .chain(&problem.crates)
                    .chain(&problem.solutions)
                    .chain(problem.test_places())
                    .cloned(),
            );
            paths.extend(problem.files.iter().cloned());
            paths.extend(problem.style.iter().flat_map(|it| it.command.places.clone()));
        }
        paths.into_iter().map(real).collect()
    }

    /// Those of [`Workspace::course_paths`] that lie inside `work`, and are not part of it.
    fn course_paths_within(&self, work: &Path) -> Vec<PathBuf> {
        let work = real(work);
        let mut paths = self.course_paths();
        let default = self.home().join(DEFAULT_OUT);
        let is_in_default = self.folder.root().starts_with(&default);
        paths.extend(default.canonicalize().ok().filter(|_| is_in_default));
        paths.retain(|path| path.starts_with(&work) && *path != work);
        paths
    }

    /// One student's work, without any of the course's own files that lie inside it.
    pub fn submission(&self, path: &Path) -> Result<Submission> {
        let mut others = self.course_paths_within(path);
        // In a starter or a solution, a file of unit tests may hold the code that they test.
        if !self.course.root.starts_with(real(path)) {
            let problems = self.course.assignments.iter().flat_map(|each| &each.problems);
            let tests =
                problems.flat_map(|it| &it.unit_tests).flat_map(|it| &it.places).collect_vec();
            others.retain(|place| !(place.is_file() && tests.contains(&place)));
        }
        let submission = intake::load_one(path, &others)?;
        if submission.files.keys().any(|file| crate::lang::is_source(file.as_str())) {
            return Ok(submission);
        }
        // With no other program there, a solution that lies loose in the folder is the one meant.
        let problems = self.course.assignments.iter().flat_map(|each| &each.problems);
        let solutions = problems.filter_map(|it| Some(&it.reference.as_ref()?.path)).collect_vec();
        let (work, known) = (real(path), others.len());
        others
            .retain(|it| !(solutions.contains(&it) && it.is_file() && it.parent() == Some(&work)));
        if others.len() == known { Ok(submission) } else { intake::load_one(path, &others) }
    }

    pub fn download(&self, path: &Path, layout: Option<&'static Lms>) -> Result<Download> {
        let own = self.layout_of_solutions(path).filter(|_| layout.is_none_or(|it| it == &FOLDERS));
        let options = DownloadOptions {
            layout: own.or(layout),
            origin: &self.name_of_download(path),
            policy: &self.assignment().policy,
            settlements: &self.folder.settlements(),
            deadline: &store::deadlines(self.assignment(), &self.folder)?,
            ignore: &if own.is_some() { Vec::new() } else { self.course_paths_within(path) },
        };
        Download::open(path, &options)
    }

    /// A Kattis package's `submissions/`, or a folder of it, can be graded as a class.
    fn layout_of_solutions(&self, path: &Path) -> Option<&'static Lms> {
        let path = real(path);
        let packages =
            self.assignment().problems.iter().filter(|it| it.layout == SuiteLayout::Kattis);
        packages.filter_map(|it| it.solutions.as_ref().map(real)).find_map(|solutions| {
            let is_verdict = path.parent() == Some(&solutions) && path.is_dir();
            (path == solutions).then_some(&FILED_PROGRAMS).or(is_verdict.then_some(&PROGRAMS))
        })
    }

    /// The same from every folder that shares the results.
    fn name_of_download(&self, path: &Path) -> PathBuf {
        match self.home().as_os_str().is_empty() || path.is_absolute() {
            true => path.to_owned(),
            false => Some(relative(&real(path), &real(self.home())))
                .filter(|way| !way.as_os_str().is_empty())
                .unwrap_or_else(|| ".".into()),
        }
    }

    pub fn comes_after(&self, other: &Self) -> bool {
        self.index > other.index
    }

    pub fn has_named_folder(&self) -> bool {
        self.places[self.index].is_named
    }

    fn home(&self) -> &Path {
        &self.places[self.index].home
    }

    /// Where a download that was graded earlier lies.
    pub fn place_of(&self, origin: &Origin) -> PathBuf {
        self.home().join(&origin.path)
    }

    /// The saved results, marked.
    pub fn class(&self) -> Result<Class<'_>> {
        store::mark(self.assignment(), self.folder.record()?, &self.folder)
    }

    /// The saved results, marked, and the lock under which they were read and may be published.
    /// Results that this user can only read have no lock.
    pub fn locked_class(&self) -> Result<(Class<'_>, Option<Lock>)> {
        // Checked first, so that a mistyped --out leaves no empty folder behind.
        if !self.folder.record_path().exists() {
            self.folder.record()?;
        }
        let lock = (!self.folder.is_read_only()).then(|| self.lock()).transpose()?;
        Ok((self.class()?, lock))
    }

    /// A course's file as the settings would name it.
    pub fn relative(&self, path: &Path) -> String {
        let path = path.strip_prefix(&self.course.root).unwrap_or(path);
        visible(path.as_os_str().as_encoded_bytes())
    }

    /// Locks the results folder, saying so if that means waiting.
    pub fn lock(&self) -> Result<Lock> {
        let root = self.folder.root().display();
        let notice = || self.warn(format!("waiting for another grader that is using {root}"));
        let lock = self.folder.lock(notice)?;
        self.folder.label()?;
        // Results that an older release left around these would otherwise go into git with them.
        let is_around = |it: &Self| self.folder.root().parent() == Some(it.folder.root());
        if let Some(outer) = self
            .other_assignments()
            .find(is_around)
            .filter(|it| !Owner::has_label(it.folder.root()))
        {
            outer.folder.label()?;
        }
        Ok(lock)
    }
}

fn position<'a>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    names
        .clone()
        .position(|each| each == name)
        .ok_or_else(|| Error::input(no_such(kind, name, names)))
}
