//! Markers' work: a small TOML file for each student, the rubric and the roster.
//!
//! Every change reads the file afresh under a lock, and is on the disk when it returns.

mod anchors;
mod comment_ids;
mod history;
mod journal;
mod line_files;
mod placed;
mod roster;
mod student_file;

use std::fs::{self, File};
use std::sync::Mutex;

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use self::student_file::{
    ParsedWork, STUDENT_FORMAT, parse_student, parse_student_text, student_file,
};
use super::{ResultsFolder, atomic};
use crate::config::{TomlFile, text_if_present};
use crate::paths::sorted_entries;
use crate::prelude::*;
use crate::score::{
    self, Class, Dated, Decided, FormerDecision, ManualMarks, Part, Rubric, Split, StudentWork,
};
use crate::threads::{both, lock, map_each};

const FORMAT: u32 = 1;
const SPLIT: &str = "split.toml";
const STUDENTS: &str = "students";
const RUBRIC: &str = "rubric.toml";

#[derive(Debug)]
pub struct MarksStore {
    folder: PathBuf,
    results: ResultsFolder,
    starting_rubric: Option<PathBuf>,
    course_roster: PathBuf,
    parts: Vec<Part>,
    /// Who is making changes, and when.
    editor: (String, Timestamp),
    /// What those changes have replaced so far.
    replaced: Mutex<Vec<Decided>>,
    changes: Mutex<Vec<MarksChange>>,
    /// The students' files that those changes have written.
    written: Mutex<BTreeSet<PathBuf>>,
    parsed: Option<Mutex<ParsedFiles>>,
}

/// Each student's file as it was last loaded, and what that text said.
type ParsedFiles = HashMap<PathBuf, (Option<String>, ParsedWork)>;

/// A file's contents, with the hash that tells whether anyone has changed it since.
#[derive(Debug, Clone)]
pub struct Stored<T> {
    pub value: T,
    pub revision: Digest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Saved,
    /// The file was not at the revision expected, so nothing was written.
    Conflict,
}

/// What one file held before and after it was saved.
#[derive(Debug)]
pub enum MarksChange {
    Work(StudentId, Box<[StudentWork; 2]>),
    Rubric([Rubric; 2]),
    Split([Split; 2]),
}

impl MarksStore {
    /// Touches nothing on disk.
    pub fn new(assignment: &Assignment, folder: &ResultsFolder) -> Self {
        Self {
            folder: folder.marks().to_owned(),
            results: folder.clone(),
            starting_rubric: assignment.rubric.clone(),
            course_roster: folder.course_roster().to_owned(),
            parts: Part::all(assignment),
            editor: Default::default(),
            replaced: Mutex::default(),
            changes: Mutex::default(),
            written: Mutex::default(),
            parsed: None,
        }
    }

    /// Parsing is most of the cost of a large class's files, and few change between two loads.
    pub fn for_many_loads(self) -> Self {
        Self { parsed: Some(Mutex::default()), ..self }
    }

    /// The history names this marker for whatever the store replaces.
    pub fn edited_by(self, name: String, now: Timestamp) -> Self {
        Self { editor: (name, now), ..self }
    }

    /// The decisions that changes through this store have replaced or taken back.
    pub fn replaced(&self) -> Vec<Decided> {
        lock(&self.replaced).clone()
    }

    /// What has been saved through this store since this was last asked.
    pub fn take_changes(&self) -> Vec<MarksChange> {
        std::mem::take(&mut lock(&self.changes))
    }

    fn note<T: PartialEq>(&self, states: [T; 2], change: impl FnOnce([T; 2]) -> MarksChange) {
        if states[0] != states[1] {
            lock(&self.changes).push(change(states));
        }
    }

    /// A student's replaced decisions, oldest first.
    pub fn history(&self, id: &StudentId) -> Result<Vec<FormerDecision>> {
        self.recover()?;
        history::read(&self.folder, id)
    }

    /// For a decision that is kept elsewhere, and is about to be replaced.
    pub fn add_to_history(&self, id: &StudentId, lost: Decided) -> Result<()> {
        let _lock = self.lock()?;
        journal::commit(&self.folder, self.history_write(id, vec![lost])?.into_iter().collect())
    }

    /// Reads everything. The error names every student's file that cannot be read.
    pub fn load(&self) -> Result<ManualMarks> {
        self.recover()?;
        self.load_only(&self.student_files()?)
    }

    fn load_only(&self, student_files: &[PathBuf]) -> Result<ManualMarks> {
        let mut manual = ManualMarks {
            rubric: self.rubric()?.value,
            roster: self.roster()?,
            ..ManualMarks::default()
        };
        let mut faults = Vec::new();
        for read in map_each(student_files, |path| self.read_once(path)) {
            match read {
                Ok((Some(id), work)) => drop(manual.students.insert(id, work)),
                Ok((None, _)) => {}
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        if faults.is_empty() { Ok(manual) } else { Err(Error::input(faults.join("\n"))) }
    }

    pub fn mark<'a>(&self, assignment: &'a Assignment, mut record: RunRecord) -> Result<Class<'a>> {
        bring_up_to_date(assignment, &mut record);
        self.joined(assignment, record, self.load()?)
    }

    /// The same for the saved results, if there are any.
    pub fn mark_saved<'a>(&self, assignment: &'a Assignment) -> Result<Option<Class<'a>>> {
        let read = || {
            let mut record = self.results.saved_record()?;
            record.iter_mut().for_each(|record| bring_up_to_date(assignment, record));
            Result::<_>::Ok(record)
        };
        let (record, manual) = both(read, || self.load());
        record?.map(|record| self.joined(assignment, record, manual?)).transpose()
    }

    fn joined<'a>(
        &self,
        assignment: &'a Assignment,
        record: RunRecord,
        manual: ManualMarks,
    ) -> Result<Class<'a>> {
        let manual = self.placed(manual, &record)?;
        Ok(Class::new(assignment, record, manual))
    }

    fn read_once(&self, path: &PathBuf) -> Result<ParsedWork> {
        let text = text_if_present(path)?;
        let Some(parsed) = &self.parsed else { return parse_student_text(path, text.as_deref()) };
        if let Some((_, work)) = lock(parsed).get(path).filter(|(old, _)| *old == text) {
            return Ok(work.clone());
        }
        let work = parse_student_text(path, text.as_deref())?;
        lock(parsed).insert(path.clone(), (text, work.clone()));
        Ok(work)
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
    ) -> Result<Update> {
        let _lock = self.lock()?;
        let (source, work) = self.read_student(id)?;
        if expected.is_some_and(|revision| revision != source.revision()) {
            return Ok(Update::Conflict);
        }
        journal::commit(&self.folder, self.student_writes(id, &source, work, change)?)?;
        Ok(Update::Saved)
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
            let (source, work) = self.read_student(id)?;
            writes.extend(self.student_writes(id, &source, work, |work| change(id, work))?);
        }
        writes.retain(|write| write.replaces != Digest::of(&write.text));
        journal::commit(&self.folder, writes)
    }

    /// A time of submission given ahead of the work, or in format 1, names no work. Before `saved`
    /// gives way to `new`, this ties each such time to the work that is about to be replaced.
    pub fn tie_times_to_work(&self, saved: &RunRecord, new: &RunRecord) -> Result<()> {
        let is_loose =
            |work: &StudentWork| work.submitted.as_ref().is_some_and(|it| it.work.is_none());
        let loose = self.load()?.students.into_iter().filter(|(_, work)| is_loose(work));
        let replaced: BTreeMap<StudentId, String> = loose
            .filter_map(|(id, _)| {
                let old = saved.student(&id)?.handed_in();
                (!new.student(&id)?.is_work(&old)).then_some((id, old))
            })
            .collect();
        if replaced.is_empty() {
            return Ok(());
        }
        self.update_students(replaced.keys(), |id, work| {
            if let Some(given) = &mut work.submitted {
                given.work.get_or_insert_with(|| replaced[id].clone());
            }
            Ok(())
        })
    }

    /// Lets `change` alter the rubric, unless it is no longer at `expected`.
    pub fn update_rubric(
        &self,
        expected: Option<Digest>,
        change: impl FnOnce(&mut Rubric) -> Result<()>,
    ) -> Result<Update> {
        let _lock = self.lock()?;
        let (source, mut value) = self.read_rubric()?;
        if expected.is_some_and(|revision| revision != source.revision()) {
            return Ok(Update::Conflict);
        }
        let before = value.clone();
        change(&mut value)?;
        value.check().map_err(Error::input)?;
        atomic::write_durably(&self.folder.join(RUBRIC), source.rewritten(FORMAT, &value))?;
        self.note([before, value], MarksChange::Rubric);
        Ok(Update::Saved)
    }

    pub fn split(&self) -> Result<Stored<Split>> {
        let source = self.open(SPLIT)?;
        Ok(Stored { value: source.parse()?, revision: source.revision() })
    }

    /// Lets `change` alter who marks whom, unless that is no longer at `expected`.
    pub fn update_split(
        &self,
        expected: Digest,
        change: impl FnOnce(&Split) -> Split,
    ) -> Result<Update> {
        let _lock = self.lock()?;
        let source = self.open(SPLIT)?;
        if source.revision() != expected {
            return Ok(Update::Conflict);
        }
        let before = source.parse()?;
        let after = change(&before);
        atomic::write_durably(&self.folder.join(SPLIT), source.rewritten(FORMAT, &after))?;
        self.note([before, after], MarksChange::Split);
        Ok(Update::Saved)
    }

    fn open(&self, name: &str) -> Result<TomlFile> {
        TomlFile::read_or_empty(&self.folder.join(name), FORMAT)
    }

    fn read_student(&self, id: &StudentId) -> Result<(TomlFile, StudentWork)> {
        let source =
            TomlFile::read_or_empty(&student_file(id).under(&self.folder), STUDENT_FORMAT)?;
        let (_, mut work) = parse_student(&source)?;
        anchors::attach(&self.folder, id, &mut work)?;
        Ok((source, work))
    }

    fn read_rubric(&self) -> Result<(TomlFile, Rubric)> {
        let own = self.folder.join(RUBRIC);
        let path = self.starting_rubric.as_ref().filter(|_| !own.exists()).unwrap_or(&own);
        let source = TomlFile::read_or_empty(path, FORMAT)?;
        let rubric: Rubric = parse(&source)?;
        rubric.check().map_err(in_file(path))?;
        Ok((source, rubric))
    }

    /// The student's file after `change`, its new anchors, and their history if a decision is replaced.
    fn student_writes(
        &self,
        id: &StudentId,
        source: &TomlFile,
        before: StudentWork,
        change: impl FnOnce(&mut StudentWork) -> Result<()>,
    ) -> Result<Vec<journal::PendingWrite>> {
        let mut work = before.clone();
        change(&mut work)?;
        student_file::tidy(&mut work).map_err(Error::input)?;
        let history = self.history_write(id, before.decisions_lost_in(&work))?;
        let anchors = anchors::saving(&self.folder, id, &work)?;
        let text = student_file::rewritten(source, id, work.clone(), &self.parts);
        self.note([before, work], |states| MarksChange::Work(id.clone(), Box::new(states)));
        lock(&self.written).insert(student_file(id).under(&self.folder));
        let own =
            journal::PendingWrite { file: student_file(id), replaces: source.revision(), text };
        Ok(history.into_iter().chain(anchors).chain([own]).collect())
    }

    fn history_write(
        &self,
        id: &StudentId,
        lost: Vec<Decided>,
    ) -> Result<Option<journal::PendingWrite>> {
        lock(&self.replaced).extend(lost.iter().cloned());
        let (name, now) = &self.editor;
        let former = |was| FormerDecision { was, replaced_by: name.clone(), replaced_at: *now };
        let lost = lost.into_iter().map(former).collect_vec();
        (!lost.is_empty()).then(|| history::adding(&self.folder, id, &lost)).transpose()
    }

    fn student_files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder.join(STUDENTS);
        let mut paths = match sorted_entries(&folder) {
            Err(cause) if is_absent(&cause) => Vec::new(),
            listed => listed.map_err(in_file(&folder))?,
        };
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".toml") && !name.starts_with('.')
        });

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
            .map_err(cannot("write to", &self.folder))?;
        let ignored = self.folder.join(".gitignore");
        if !ignored.exists() {
            let patterns = format!(".marks.lock\n.pending.json\n{}*\n", atomic::PARTIAL_PREFIX);
            atomic::write(&ignored, patterns)?;
        }
        for folder in [STUDENTS, history::FOLDER, anchors::FOLDER] {
            atomic::remove_partial_files(&self.folder.join(folder));
        }
        journal::finish(&self.folder)?;
        Ok(lock)
    }
}

fn parse<T: DeserializeOwned>(source: &TomlFile) -> Result<T> {
    if source.exists && source.get("format").is_none() {
        let cause = format!("it must start with the line `format = {FORMAT}`");
        return Err(Error::in_file(&source.path, cause));
    }
    // A roster's `student` is a list, and stays.
    let is_a_students = source.get("student").is_some_and(|student| student.is_str());
    source.parse_without(if is_a_students { &["student"] } else { &[] })
}

/// Applies to saved results what depends on today's settings, or on the class as a whole.
pub fn bring_up_to_date(assignment: &Assignment, record: &mut RunRecord) {
    super::hunts::drop_outdated(assignment, record);
    super::secrets::conceal_finds(&assignment.problems, record);
    score::setup::review(assignment, record);
}

/// Marks `record` with the markers' work kept for `folder`.
pub fn mark<'a>(
    assignment: &'a Assignment,
    record: RunRecord,
    folder: &ResultsFolder,
) -> Result<Class<'a>> {
    MarksStore::new(assignment, folder).mark(assignment, record)
}

/// Each student's own deadline, extension and grace included. Fails if any marker's file is
/// unreadable, so that a run can stop before it starts.
pub fn deadlines(
    assignment: &Assignment,
    folder: &ResultsFolder,
) -> Result<impl Fn(&StudentId) -> Option<Timestamp> + Sync + use<>> {
    let students = MarksStore::new(assignment, folder).load()?.students;
    let policy = assignment.policy.clone();
    Ok(move |id: &StudentId| {
        let extension = students.get(id).and_then(|work| work.extension.as_ref());
        score::deadline(&policy, extension.map(Dated::deadline))
    })
}
