//! Starts a course, or adds to one. None of the user's files is changed, moved or removed.

mod adding;
mod check;
mod exercise;
mod inputs;
mod kattis;
mod naming;
mod plain;
mod project;
mod search;
mod settings;
mod writing;

use std::io::{self, Read};

pub use adding::add_to_course;
pub use check::SolutionCheck;
pub use search::NewProblem;

use self::exercise::Site;

use self::settings::SettingsText;
use crate::paths::real;
use crate::prelude::*;
use crate::workspace::{CONFIG_NAME, Observer, RunOptions, Selection, Workspace};

/// Made by the build script.
const EXAMPLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/example.tar.gz"));
const FIRST_PROBLEM: &str = "p1";

#[derive(Clone, Copy)]
pub struct InitRequest<'a> {
    pub folder: &'a Path,
    /// Chooses among several programs.
    pub main: Option<&'a str>,
    pub problem: Option<&'a str>,
    pub assignment: Option<&'a str>,
    pub options: RunOptions,
    pub observer: &'static dyn Observer,
}

/// What was written.
pub struct NewSettings {
    pub config: PathBuf,
    pub problems: Vec<NewProblem>,
    /// What was done to the course as a whole.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// Gives the number of files.
pub fn write_example(folder: &Path) -> Result<usize> {
    require_folder(folder)?;
    let files = example()?;
    writing::write_all(folder, &files).map(|()| files.len())
}

/// Makes a course of what the folder holds.
pub fn start_course(request: InitRequest<'_>) -> Result<NewSettings> {
    let (folder, config) = (request.folder, request.folder.join(CONFIG_NAME));
    request.check()?;
    if config.exists() {
        let cause = "this is a course already; to add an assignment or a problem, run `grader init --add FOLDER`; to add a test, put it in its suite";
        return Err(Error::in_file(&config, cause));
    }
    let site = request.site(folder, None);
    let mut ids = HashSet::new();
    let mut name = |labels: &[String]| {
        let id = request.id_for(labels, FIRST_PROBLEM)?;
        Ok(free_name(&id, |id| ids.insert(id.to_lowercase())))
    };
    let search::FoundProblems { mut problems, warnings } = search::find(site, &mut name)?;
    if problems.is_empty() {
        let id = name(&[])?;
        problems.push(NewProblem {
            exercise: search::starter(folder, &id),
            id,
            labels: Vec::new(),
        });
    }
    let all = problems.iter().map(|it| it.id.clone()).collect_vec();
    let assignments = match request.assignment {
        Some(name) => vec![(name.to_owned(), all.clone())],
        None => naming::by_folder(&problems).unwrap_or_default(),
    };
    let mut settings = SettingsText::new();
    for (name, ids) in &assignments {
        settings.list_problems(name, ids, &[]);
        naming::tell_apart(problems.iter_mut().filter(|it| ids.contains(&it.id)).collect(), &[]);
    }
    if assignments.is_empty() {
        naming::tell_apart(problems.iter_mut().collect(), &[]);
    }
    let what = match &assignments[..] {
        [] if all.len() == 1 => format!("the problem {}", all[0]),
        [] => format!("one assignment of {}", count(all.len(), "problem")),
        [(name, _)] => format!("the assignment {name}, which has {}", listed(&all)),
        _ => format!("the assignments {}", listed(assignments.iter().map(|(name, _)| name))),
    };
    let mut notes = vec![format!("Wrote {CONFIG_NAME}, with {what}.")];
    let written = NewSettings { config, problems, notes: Vec::new(), warnings }.write(settings)?;
    notes.extend(course_above(folder).map(|outer| {
        format!(
            "This is a course of its own. To make it an assignment of {} instead, remove what was written and run `grader init --add {}`.",
            crate::paths::relative(&outer, &real(".")).display(),
            quoted(&folder.to_string_lossy())
        )
    }));
    Ok(NewSettings { notes, ..written })
}

impl InitRequest<'_> {
    fn check(&self) -> Result<()> {
        require_folder(self.folder)?;
        naming::require_plain("--problem", self.problem)?;
        naming::require_plain("--assignment", self.assignment)
    }

    fn site<'s>(&'s self, root: &'s Path, inside: Option<&'s RelPath>) -> Site<'s> {
        Site {
            root,
            inside,
            main: self.main,
            options: self.options,
            observer: self.observer,
            languages: None,
        }
    }

    /// `usual` is for an exercise that is alone, and so has no `labels`.
    fn id_for(&self, labels: &[String], usual: &str) -> Result<String> {
        match (self.problem, naming::plain_name(&labels.join("-"))) {
            (Some(_), Some(_)) => Err(Error::in_file(
                self.folder,
                "it holds several exercises, and --problem names one; leave that out, or name one exercise's folder",
            )),
            (given, own) => Ok(own.unwrap_or(given.unwrap_or(usual).to_owned())),
        }
    }
}

impl NewSettings {
    fn write(self, mut settings: SettingsText) -> Result<Self> {
        let mut files = FileSet::new();
        for NewProblem { id, exercise, .. } in &self.problems {
            settings.add_table("problems", id, exercise.settings.clone());
            files.extend(exercise.files.clone());
        }
        writing::write_course(&self.config, &settings.bytes(), &files).map(|()| self)
    }

    /// Opens the course as any command would, and grades the new problems' solutions.
    pub fn check(&self, request: InitRequest<'_>) -> Result<(Workspace, Vec<SolutionCheck>)> {
        let selection = Selection { config: Some(&self.config), ..Selection::default() };
        let workspace = Workspace::open(selection, request.observer)?;
        let ids = self.problems.iter().map(|problem| problem.id.clone()).collect_vec();
        let checks = check::check_all(&workspace, &ids, request.options)?;
        Ok((workspace, checks))
    }
}

/// The settings of the course that `folder` lies in.
fn course_above(folder: &Path) -> Option<PathBuf> {
    real(folder).ancestors().skip(1).map(|it| it.join(CONFIG_NAME)).find(|it| it.is_file())
}

fn require_folder(folder: &Path) -> Result<()> {
    let cause = "this is a file; name the folder that holds the solution and its inputs";
    if folder.is_file() { Err(Error::in_file(folder, cause)) } else { Ok(()) }
}

fn example() -> Result<FileSet, Fault> {
    let read = || -> io::Result<FileSet> {
        let mut files = FileSet::new();
        for entry in tar::Archive::new(flate2::read::GzDecoder::new(EXAMPLE)).entries()? {
            let (mut entry, mut bytes) = (entry?, Vec::new());
            entry.read_to_end(&mut bytes)?;
            let path = RelPath::new(&String::from_utf8_lossy(&entry.path_bytes()));
            files.extend(path.map(|path| (path, bytes.into())));
        }
        Ok(files)
    };
    read().map_err(|cause| Fault::new(format!("the example in this binary is damaged: {cause}")))
}
