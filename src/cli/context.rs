//! The options that every command shares, and what they select.

use std::path::{Path, PathBuf};

use super::output::warn;
use crate::class::Class;
use crate::config;
use crate::error::{Error, Result};
use crate::model::{Assignment, Course, Problem};
use crate::store::ResultsFolder;
use crate::text::{suggestion, visible};

pub const CONFIG_NAME: &str = "grader.toml";
const DEFAULT_OUT: &str = "results";

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Course options")]
pub struct Globals {
    /// The course's settings [default: the nearest grader.toml at or above here]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Which assignment [default: the first; for regen, audit and pack, all]
    #[arg(long, global = true, value_name = "NAME")]
    pub assignment: Option<String>,
    /// The results folder [default: results, or results/NAME if there are several assignments]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

/// A loaded course, with the assignment and results folder that the options select.
pub struct Context {
    pub course: Course,
    pub folder: ResultsFolder,
    named: Option<usize>,
}

impl Context {
    pub fn load(globals: &Globals) -> Result<Self> {
        Self::load_outside(globals, None)
    }

    /// Never takes the settings from a folder inside `submissions`, unless `--config` names them.
    pub fn load_outside(globals: &Globals, submissions: Option<&Path>) -> Result<Self> {
        let path = match &globals.config {
            Some(path) => path.clone(),
            None => nearest_config(submissions)?,
        };
        let (course, warnings) = config::load(&path)?;
        warnings.iter().for_each(warn);
        let named = (globals.assignment.as_deref())
            .map(|name| {
                position(
                    "assignment",
                    name,
                    course.assignments.iter().map(|each| each.name.as_str()),
                )
            })
            .transpose()?;
        let assignment = &course.assignments[named.unwrap_or(0)];
        let root = globals.out.clone().unwrap_or_else(|| match course.assignments.len() {
            1 => PathBuf::from(DEFAULT_OUT),
            _ => Path::new(DEFAULT_OUT).join(&assignment.name),
        });
        let folder = ResultsFolder::new(root, assignment);
        Ok(Self { course, folder, named })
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

    /// The problems of [`Context::assignments`], each once; or only the one named.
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

    /// A problem and the first of [`Context::assignments`] that has it.
    pub fn problem(&self, id: &str) -> Result<(&Assignment, &Problem)> {
        let problem = self.problems(Some(id))?[0];
        let has_it =
            |assignment: &&Assignment| assignment.problems.iter().any(|each| each.id == id);
        let assignment = self.assignments().iter().find(has_it);
        Ok((assignment.unwrap_or(self.assignment()), problem))
    }

    /// Every file and folder that belongs to the course or its results, and so to no student.
    pub fn course_paths(&self) -> Vec<PathBuf> {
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
        paths.into_iter().map(|path| path.canonicalize().unwrap_or(path)).collect()
    }

    /// Those of [`Context::course_paths`] that lie inside `work`, and are not part of it.
    pub fn course_paths_within(&self, work: &Path) -> Vec<PathBuf> {
        let work = work.canonicalize().unwrap_or_else(|_| work.to_owned());
        let mut paths = self.course_paths();
        paths.extend(
            Path::new(DEFAULT_OUT)
                .canonicalize()
                .ok()
                .filter(|_| self.folder.root().starts_with(DEFAULT_OUT)),
        );
        paths.retain(|path| path.starts_with(&work) && *path != work);
        paths
    }

    /// The saved results, marked.
    pub fn class(&self) -> Result<Class<'_>> {
        Class::new(self.assignment(), self.folder.record()?, &self.folder)
    }

    /// The saved results, marked, and the lock under which they were read and may be published.
    pub fn locked_class(&self) -> Result<(Class<'_>, impl Sized + use<>)> {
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
    pub fn lock(&self) -> Result<impl Sized + use<>> {
        let notice = || {
            warn(format!(
                "waiting for another grader that is using {}",
                self.folder.root().display()
            ))
        };
        Ok(self.folder.lock(notice)?)
    }
}

fn position<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Result<usize> {
    let names: Vec<&str> = names.collect();
    names.iter().position(|each| *each == name).ok_or_else(|| {
        let hint = suggestion(name, names.iter().copied());
        Error::input(format!("there is no {kind} `{name}`, only {}{hint}", names.join(", ")))
    })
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
