//! Markers' work: a small TOML file for each student, the rubric and the roster.
//!
//! Every change reads the file afresh under a lock, and is on the disk when it returns.

mod file;
mod journal;
pub mod sheet;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{ResultsFolder, atomic};
use crate::error::{Error, Fault, Result};
use crate::model::{Assignment, Digest, RelPath, StudentId};
use crate::score::{Component, ManualMarks, Marking, Roster, Rubric, StudentWork};
use file::Source;

const STUDENTS: &str = "students";
const RUBRIC: &str = "rubric.toml";
const ROSTER: &str = "roster.toml";

#[derive(Debug, Clone)]
pub struct MarksStore {
    folder: PathBuf,
    starting_rubric: Option<PathBuf>,
    components: Vec<Component>,
}

/// A file's contents, with the hash that tells whether anyone has changed it since.
#[derive(Debug, Clone)]
pub struct Stored<T> {
    pub value: T,
    pub revision: Digest,
}

#[derive(Debug, Clone)]
pub enum Update<T> {
    Saved(Stored<T>),
    /// The file was not at the revision expected, so nothing was written. This is what it holds.
    Conflict(Stored<T>),
}

/// Who is marking, unless they say otherwise.
pub fn default_marker() -> String {
    (["GRADER_MARKER", "USER", "USERNAME", "LOGNAME"].iter())
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.trim().is_empty()))
        .unwrap_or_else(|| "staff".to_owned())
}

impl MarksStore {
    /// Touches nothing on disk.
    pub fn new(assignment: &Assignment, folder: &ResultsFolder) -> Self {
        Self {
            folder: folder.marks().to_owned(),
            starting_rubric: assignment.rubric.clone(),
            components: Component::all(assignment),
        }
    }

    /// Reads everything. The error names every student's file that cannot be read.
    pub fn load(&self) -> Result<ManualMarks> {
        self.recover()?;
        let mut manual = ManualMarks {
            rubric: self.rubric()?.value,
            roster: self.read_roster()?.1,
            ..ManualMarks::default()
        };
        let mut faults = Vec::new();
        for path in self.student_files()? {
            match Source::read(&path).and_then(|source| parse_student(&source, &path)) {
                Ok((Some(id), work)) => drop(manual.students.insert(id, work)),
                Ok((None, _)) => {}
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        if faults.is_empty() { Ok(manual) } else { Err(Error::input(faults.join("\n"))) }
    }

    /// Empty work if the student has no file yet.
    pub fn student(&self, id: &StudentId) -> Result<Stored<StudentWork>> {
        self.recover()?;
        let (source, value) = self.read_student(id)?;
        Ok(Stored { value, revision: source.revision() })
    }

    /// The markers' own rubric or, until they change it, the course's starting one.
    pub fn rubric(&self) -> Result<Stored<Rubric>> {
        let (source, value) = self.read_rubric()?;
        Ok(Stored { value, revision: source.revision() })
    }

    /// Lets `change` alter one student's work, unless the file is no longer at `expected`.
    pub fn update_student(
        &self,
        id: &StudentId,
        expected: Option<Digest>,
        change: impl FnOnce(&mut StudentWork) -> Result<()>,
    ) -> Result<Update<StudentWork>> {
        let _lock = self.lock()?;
        let (source, mut value) = self.read_student(id)?;
        if expected.is_some_and(|revision| revision != source.revision()) {
            return Ok(Update::Conflict(Stored { value, revision: source.revision() }));
        }
        change(&mut value)?;
        let write = self.student_write(id, &source, value.clone())?;
        let revision = Digest::of(&write.text);
        journal::commit(&self.folder, vec![write])?;
        Ok(Update::Saved(Stored { value, revision }))
    }

    /// Lets `change` alter the work of each of these distinct students. All are saved, or none.
    pub fn update_students<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a StudentId>,
        mut change: impl FnMut(&StudentId, &mut StudentWork) -> Result<()>,
    ) -> Result<()> {
        let _lock = self.lock()?;
        let mut writes = Vec::new();
        for id in ids {
            let (source, mut work) = self.read_student(id)?;
            change(id, &mut work)?;
            writes.push(self.student_write(id, &source, work)?);
        }
        writes.retain(|write| write.replaces != Digest::of(&write.text));
        journal::commit(&self.folder, writes)
    }

    /// Lets `change` alter the rubric, unless it is no longer at `expected`.
    pub fn update_rubric(
        &self,
        expected: Option<Digest>,
        change: impl FnOnce(&mut Rubric) -> Result<()>,
    ) -> Result<Update<Rubric>> {
        let _lock = self.lock()?;
        let (source, mut value) = self.read_rubric()?;
        if expected.is_some_and(|revision| revision != source.revision()) {
            return Ok(Update::Conflict(Stored { value, revision: source.revision() }));
        }
        change(&mut value)?;
        value.check().map_err(Error::input)?;
        let text = source.rewritten(None, &value)?;
        atomic::write_durably(&self.folder.join(RUBRIC), &text)?;
        Ok(Update::Saved(Stored { value, revision: Digest::of(text) }))
    }

    pub fn update_roster(&self, change: impl FnOnce(&mut Roster) -> Result<()>) -> Result<()> {
        let _lock = self.lock()?;
        let (source, mut roster) = self.read_roster()?;
        change(&mut roster)?;
        Ok(atomic::write_durably(&self.folder.join(ROSTER), source.rewritten(None, &roster)?)?)
    }

    fn read_student(&self, id: &StudentId) -> Result<(Source, StudentWork)> {
        let path = student_file(id).under(&self.folder);
        let source = Source::read(&path)?;
        let (_, work) = parse_student(&source, &path)?;
        Ok((source, work))
    }

    fn read_rubric(&self) -> Result<(Source, Rubric)> {
        let own = self.folder.join(RUBRIC);
        let path = self.starting_rubric.as_ref().filter(|_| !own.exists()).unwrap_or(&own);
        let source = Source::read(path)?;
        let (_, rubric): (_, Rubric) = source.parse(path)?;
        rubric.check().map_err(|cause| Error::in_file(path, cause))?;
        Ok((source, rubric))
    }

    fn read_roster(&self) -> Result<(Source, Roster)> {
        let path = self.folder.join(ROSTER);
        let source = Source::read(&path)?;
        let (_, roster) = source.parse(&path)?;
        Ok((source, roster))
    }

    fn student_write(
        &self,
        id: &StudentId,
        source: &Source,
        mut work: StudentWork,
    ) -> Result<journal::Write> {
        check_work(&work).map_err(Error::input)?;
        // With a heading for every component, git can merge work on different ones.
        for component in &self.components {
            work.marking(&component.name);
        }
        let text = source.rewritten(Some(id), &work)?;
        Ok(journal::Write { file: student_file(id), replaces: source.revision(), text })
    }

    fn student_files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder.join(STUDENTS);
        let listed = fs::read_dir(&folder).and_then(|entries| {
            entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
        });
        let mut paths = match listed {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Vec::new()
            }
            listed => listed.map_err(|cause| Error::in_file(&folder, cause))?,
        };
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".toml") && !name.starts_with('.')
        });
        paths.sort();
        Ok(paths)
    }

    /// Readers need the lock only to finish a change that was cut short.
    fn recover(&self) -> Result<()> {
        if journal::path(&self.folder).exists() {
            self.lock()?;
        }
        Ok(())
    }

    fn lock(&self) -> Result<File> {
        let path = self.folder.join(".marks.lock");
        let lock = (fs::create_dir_all(&self.folder).and_then(|()| File::create(&path)))
            // Another marker's lock file may be read-only to us, and locks as well.
            .or_else(|cause| File::open(&path).map_err(|_| cause))
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|cause| Fault::io("write to", &self.folder, cause))?;
        let ignored = self.folder.join(".gitignore");
        if !ignored.exists() {
            let patterns = format!(".marks.lock\n.pending.json\n{}*\n", atomic::PARTIAL_PREFIX);
            atomic::write(&ignored, patterns)?;
        }
        atomic::remove_partial_files(&self.folder.join(STUDENTS));
        journal::finish(&self.folder)?;
        Ok(lock)
    }
}

fn student_file(id: &StudentId) -> RelPath {
    RelPath::new(&format!("{STUDENTS}/{}.toml", id.file_stem())).expect("a file stem is one name")
}

/// The id is `None` only if there is no such file.
fn parse_student(source: &Source, path: &Path) -> Result<(Option<StudentId>, StudentWork)> {
    let (id, mut work): (_, StudentWork) = source.parse(path)?;
    match &id {
        None if source.exists() => {
            return Err(Error::in_file(path, "it needs a line such as `student = \"ID\"`"));
        }
        Some(id) if !path.ends_with(student_file(id).as_str()) => {
            let cause = format!(
                "it holds the marks of `{id}`, which belong in {}; merge or rename it",
                student_file(id)
            );
            return Err(Error::in_file(path, cause));
        }
        _ => {}
    }
    check_work(&work).map_err(|cause| Error::in_file(path, cause))?;
    work.components.retain(|_, marking| *marking != Marking::default());
    Ok((id, work))
}

fn check_work(work: &StudentWork) -> Result<(), String> {
    let comments = work.components.values().flat_map(|marking| &marking.comments);
    if comments.chain(&work.comments).any(|comment| comment.deduct.is_negative()) {
        return Err("a comment deducts less than 0; leave out the minus sign".to_owned());
    }
    let overrides = &work.overrides;
    let mut all =
        overrides.total.iter().chain(&overrides.penalty).chain(overrides.problems.values());
    if all.any(|decision| decision.mark.is_negative()) {
        return Err("an override is less than 0".to_owned());
    }
    Ok(())
}
