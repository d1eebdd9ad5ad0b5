//! A course, with the assignment and results folder that a command works on.

mod engine;
mod observer;

pub use engine::RunOptions;
pub use observer::Observer;

use crate::config;
use crate::intake::{self, Download, DownloadOptions};
use crate::lms::Lms;
use crate::paths::real;
use crate::prelude::*;
use crate::score::Class;
use crate::store::{self, Lock, ResultsFolder};

pub const CONFIG_NAME: &str = "grader.toml";
const DEFAULT_OUT: &str = "results";

/// What the user asked for; anything else takes its default.
#[derive(Default, Clone, Copy)]
pub struct Selection<'a> {
    pub config: Option<&'a Path>,
    pub assignment: Option<&'a str>,
    pub out: Option<&'a Path>,
    /// Settings are never taken from a folder inside this, unless `config` names them.
    pub submissions: Option<&'a Path>,
}

pub struct Workspace {
    pub course: Course,
    pub folder: ResultsFolder,
    pub observer: &'static dyn Observer,
    named: Option<usize>,
}

impl Workspace {
    pub fn open(selection: Selection<'_>, observer: &'static dyn Observer) -> Result<Self> {
        let path = selection
            .config
            .map_or_else(|| nearest_config(selection.submissions), |it| Ok(it.into()))?;
        let (course, warnings) = config::load(&path)?;
        warnings.iter().for_each(|warning| observer.warn(warning));
        let names = course.assignments.iter().map(|each| each.name.as_str());
        let named =
            selection.assignment.map(|name| position("assignment", name, names)).transpose()?;
        let assignment = &course.assignments[named.unwrap_or(0)];
        let root = match (selection.out, course.assignments.len()) {
            (Some(out), _) => out.to_owned(),
            (None, 1) => PathBuf::from(DEFAULT_OUT),
            (None, _) => Path::new(DEFAULT_OUT).join(&assignment.name),
        };
        let folder = ResultsFolder::new(root, assignment);
        Ok(Self { course, folder, observer, named })
    }

    pub fn note(&self, text: impl AsRef<str>) {
        self.observer.note(text.as_ref());
    }

    pub fn warn(&self, text: impl AsRef<str>) {
        self.observer.warn(text.as_ref());
    }

    /// The assignment named, or the first.
    pub fn assignment(&self) -> &Assignment {
        &self.course.assignments[self.named.unwrap_or(0)]
    }

    /// The assignment named, or all of them.
    pub fn assignments(&self) -> &[Assignment] {
        match self.named {
            Some(index) => &self.course.assignments[index..=index],
            None => &self.course.assignments,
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

    /// Every file and folder that belongs to the course or its results, and so to no student.
    fn course_paths(&self) -> Vec<PathBuf> {
        let results = [self.folder.root(), self.folder.marks()];
        let mut paths: Vec<PathBuf> =
            results.iter().filter_map(|path| std::path::absolute(path).ok()).collect();
        paths.push(self.course.config.clone());
        for problem in self.course.assignments.iter().flat_map(|each| &each.problems) {
            let tools =
                [&problem.checker, &problem.reference, &problem.generator, &problem.validator];
            paths.extend(tools.into_iter().flatten().map(|tool| tool.path.clone()));
            paths.extend(
                problem.libraries.iter().chain(&problem.solutions).chain([&problem.suite]).cloned(),
            );
        }
        paths.into_iter().map(real).collect()
    }

    /// Those of [`Workspace::course_paths`] that lie inside `work`, and are not part of it.
    fn course_paths_within(&self, work: &Path) -> Vec<PathBuf> {
        let work = real(work);
        let mut paths = self.course_paths();
        let is_in_default = self.folder.root().starts_with(DEFAULT_OUT);
        paths.extend(Path::new(DEFAULT_OUT).canonicalize().ok().filter(|_| is_in_default));
        paths.retain(|path| path.starts_with(&work) && *path != work);
        paths
    }

    /// One student's work, without any of the course's own files that lie inside it.
    pub fn submission(&self, path: &Path) -> Result<Submission> {
        intake::load_one(path, &self.course_paths_within(path))
    }

    pub fn download(&self, path: &Path, layout: Option<&'static Lms>) -> Result<Download> {
        let options = DownloadOptions {
            layout,
            policy: &self.assignment().policy,
            settlements: &self.folder.settlements(),
            deadline: &store::deadlines(self.assignment(), &self.folder)?,
            ignore: &self.course_paths_within(path),
        };
        Download::open(path, &options)
    }

    /// The saved results, marked.
    pub fn class(&self) -> Result<Class<'_>> {
        store::mark(self.assignment(), self.folder.record()?, &self.folder)
    }

    /// The saved results, marked, and the lock under which they were read and may be published.
    pub fn locked_class(&self) -> Result<(Class<'_>, Lock)> {
        // Checked first, so that a mistyped --out leaves no empty folder behind.
        if !self.folder.record_path().exists() {
            self.folder.record()?;
        }
        let lock = self.lock()?;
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
        Ok(self.folder.lock(notice)?)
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

fn nearest_config(submissions: Option<&Path>) -> Result<PathBuf> {
    let here = (std::env::current_dir().and_then(|here| here.canonicalize()))
        .map_err(|cause| Error::input(format!("cannot read the current folder: {cause}")))?;
    let submissions = submissions.and_then(|path| path.canonicalize().ok());
    let is_a_students = |folder: &Path| {
        (submissions.as_deref()).is_some_and(|class| folder != class && folder.starts_with(class))
    };
    (here.ancestors().filter(|folder| !is_a_students(folder)))
        .map(|folder| folder.join(CONFIG_NAME))
        .find(|path| path.is_file())
        .ok_or_else(|| Error::input(format!(
            "no {CONFIG_NAME} in {} or above it; name one with --config, or start a course with `grader init`",
            here.display()
        )))
}
