//! The folder that holds one assignment's results.

use std::fs::{self, File, TryLockError};
use std::io;

use serde::de::DeserializeOwned;

use super::attachments::Attachments;
use super::large_record::NeedsDetails;
use super::{Owner, atomic, large_record, sources};
use crate::lms;
use crate::prelude::*;

pub(super) const RECORD_NAME: &str = "run.json";
pub(super) const MARKS_NAME: &str = "marks";
const LOCK_NAME: &str = ".lock";
const REPORT_SO_FAR: &str = "report-so-far.html";
const IMPORTED_NAME: &str = "imported.json";
const IMPORTED_FORMAT: u32 = 1;
/// What grading makes again. Folders end in `/`.
const GENERATED: [&str; 12] = [
    RECORD_NAME,
    LOCK_NAME,
    IMPORTED_NAME,
    "marks.csv",
    "results.json",
    "report.html",
    REPORT_SO_FAR,
    "feedback/",
    "sources/",
    "cache/",
    "shards/",
    "slurm/",
];

#[derive(Serialize, Deserialize)]
struct Imported {
    format: u32,
    cells: BTreeSet<String>,
}

#[derive(Debug, Clone)]
pub struct ResultsFolder {
    root: PathBuf,
    assignment: String,
    problems: BTreeSet<String>,
    marks: PathBuf,
    course_roster: PathBuf,
    /// What leads a command that is run in the course's folder to these results.
    pub command_options: String,
}

/// Held while the record and the files made from it are rewritten.
pub struct Lock {
    _file: File,
}

impl ResultsFolder {
    /// Touches nothing on disk.
    pub fn new(
        root: PathBuf,
        assignment: &Assignment,
        course_roster: PathBuf,
        command_options: String,
    ) -> Self {
        let marks = assignment.marks_folder.clone().unwrap_or_else(|| root.join(MARKS_NAME));
        let problems = assignment.problems.iter().map(|problem| problem.id.clone()).collect();
        Self {
            root,
            assignment: assignment.name.clone(),
            problems,
            marks,
            course_roster,
            command_options,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Markers' work, which no run deletes.
    pub fn marks(&self) -> &Path {
        &self.marks
    }

    /// Where that is without `marks_folder`.
    pub fn usual_marks(&self) -> PathBuf {
        self.root.join(MARKS_NAME)
    }

    /// The roster of every assignment that has none of its own.
    pub fn course_roster(&self) -> &Path {
        &self.course_roster
    }

    /// How the instructor settled doubtful submissions.
    pub fn settlements(&self) -> PathBuf {
        self.marks.join("overrides")
    }

    pub fn cache(&self) -> PathBuf {
        self.root.join("cache")
    }

    pub fn record_path(&self) -> PathBuf {
        self.root.join(RECORD_NAME)
    }

    pub fn report_so_far(&self) -> PathBuf {
        self.root.join(REPORT_SO_FAR)
    }

    /// Whether its file system takes `A` and `a` for one name, as those of macOS and Windows do.
    pub fn ignores_case(&self) -> bool {
        self.root.join(RECORD_NAME.to_uppercase()).exists()
    }

    /// Makes the folder and waits for any other grader that is writing to it, calling
    /// `on_wait` first if there is one. The system releases the lock however we end.
    pub fn lock(&self, on_wait: impl FnOnce()) -> Result<Lock, Fault> {
        let path = self.root.join(LOCK_NAME);
        let file = self.lock_file().map_err(|cause| {
            let fix = match self.record_path().exists() {
                true => "this command changes the results, so it needs write access",
                false => "choose another folder with --out",
            };
            Fault::new(format!("cannot write to {}: {cause}; {fix}", self.root.display()))
        })?;
        match file.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock()
            }
            Err(TryLockError::Error(cause)) => Err(cause),
        }
        .map_err(cannot("lock", &path))?;
        // These two folders are written only under the lock, so a partial file is a killed run's.
        atomic::remove_partial_files(&self.root);
        atomic::remove_partial_files(&self.root.join("feedback"));
        Ok(Lock { _file: file })
    }

    fn lock_file(&self) -> io::Result<File> {
        fs::create_dir_all(&self.root).and_then(|()| File::create(self.root.join(LOCK_NAME)))
    }

    /// There are results here, and this user may only read them.
    pub fn is_read_only(&self) -> bool {
        let denials = [io::ErrorKind::PermissionDenied, io::ErrorKind::ReadOnlyFilesystem];
        self.record_path().exists()
            && self.lock_file().is_err_and(|cause| denials.contains(&cause.kind()))
    }

    /// Whether a grader has kept results or markers' work in `root`.
    pub fn is_in_use(root: &Path) -> bool {
        [RECORD_NAME, MARKS_NAME, LOCK_NAME].iter().any(|name| root.join(name).exists())
    }

    /// Whether a results folder may hold a folder of this name for its own use.
    pub fn has_own_folder(name: &str) -> bool {
        let mut own = GENERATED.iter().filter_map(|it| it.strip_suffix('/')).chain([MARKS_NAME]);
        own.any(|it| it.eq_ignore_ascii_case(name))
    }

    /// Says whose folder this is, and what git should leave out. Another's is left alone.
    pub fn label(&self) -> Result<()> {
        let owner = Owner::on_label(&self.root)?.or_else(|| Owner::of(&self.root));
        if owner.as_ref().is_none_or(|it| self.may_own(it)) {
            Owner::new(&self.assignment, owner.map(|it| it.problems).unwrap_or_default())
                .save(&self.root)?;
        }
        let ignored = self.root.join(".gitignore");
        if !ignored.exists() {
            let patterns: String = GENERATED.iter().map(|name| format!("/{name}\n")).collect();
            let heading = "# `grader grade` makes these again. Commit the rest.";
            atomic::write(&ignored, format!("{heading}\n{patterns}{}*\n", atomic::PARTIAL_PREFIX))?;
        }
        Ok(())
    }

    /// Clears what killed commands left where this run may never write.
    pub fn remove_abandoned(&self) {
        for folder in ["sources", "shards", "slurm"].map(|name| self.root.join(name)) {
            atomic::remove_abandoned_below(&folder);
        }
        atomic::remove_abandoned_below(&self.marks);
    }

    /// The saved results, if there are any. Another assignment's are refused.
    pub fn saved_record(&self) -> Result<Option<RunRecord>> {
        self.saved_record_for(&|_| true)
    }

    /// The same without any details of failures, which are most of its size.
    pub fn saved_verdicts(&self) -> Result<Option<RunRecord>> {
        self.saved_record_for(&|_| false)
    }

    /// The same, with those details at least for the students who `need_details`.
    pub fn saved_record_for(&self, need_details: NeedsDetails<'_>) -> Result<Option<RunRecord>> {
        let path = self.record_path();
        let in_parts =
            File::open(&path).ok().and_then(|file| large_record::read(file, need_details));
        // The usual way says what is wrong with a file.
        let whole = || read_versioned(&path, RECORD_FORMAT);
        let Some(mut record) = in_parts.map_or_else(whole, |record| Ok(Some(record)))? else {
            // A second marker's copy has the marks before it has a record.
            let label = Owner::on_label(&self.root)?.filter(|_| self.usual_marks().exists());
            if let Some(other) = label.filter(|it| !self.may_own(it)) {
                return Err(self.belongs_to(&other));
            }
            return self.refuse_to_strand().map(|()| None);
        };
        let recorded = Owner::new(&record.assignment, record.suites.keys().cloned().collect());
        // The label has the name that was given after the last run.
        let label = Owner::on_label(&self.root)?.filter(|_| recorded.is_unnamed());
        if !self.may_own(&recorded) && label.is_none_or(|it| it.assignment != self.assignment) {
            return Err(self.belongs_to(&recorded));
        }
        record.assignment.clone_from(&self.assignment);
        lms::fill_in_facts(&mut record);
        Ok(Some(record))
    }

    /// Giving the one assignment a name, as a deadline needs, does not make it another.
    pub fn may_own(&self, owner: &Owner) -> bool {
        let has_its_problems = owner.problems.is_empty() || owner.problems == self.problems;
        owner.assignment == self.assignment || (owner.is_unnamed() && has_its_problems)
    }

    fn belongs_to(&self, Owner { assignment, problems, .. }: &Owner) -> Error {
        let with =
            unless_blank(&listed(problems)).map(|ids| format!(" ({ids})")).unwrap_or_default();
        let cause = format!(
            "it holds the results of assignment `{assignment}`{with}, not `{}`.\n\
             Keep [assignments.{assignment}] in the settings, or choose another folder with --out.\n\
             To rename it instead, delete run.json and assignment.json there and grade again.",
            self.assignment
        );
        Error::in_file(&self.root, cause)
    }

    /// Starting again in `results/NAME` would leave the marks and extensions in `results` behind, unread.
    fn refuse_to_strand(&self) -> Result<()> {
        let outer = self.root.parent().filter(|_| self.root.ends_with(&self.assignment));
        let is_ours =
            |outer: &&Path| Owner::of(outer).is_some_and(|it| it.assignment == self.assignment);
        match outer.filter(is_ours).filter(|_| Owner::of(&self.root).is_none()) {
            None => Ok(()),
            Some(outer) => Err(Error::input(format!(
                "the results and marks of `{}` are in {outer}; pass --out {outer}",
                self.assignment,
                outer = outer.display()
            ))),
        }
    }

    /// The saved results, for commands that can do nothing without them.
    pub fn record(&self) -> Result<RunRecord> {
        self.saved_record()?.ok_or_else(|| self.not_graded_yet())
    }

    pub fn not_graded_yet(&self) -> Error {
        let cause =
            "no results here yet; run `grader grade` first, or name their folder with --out";
        Error::in_file(&self.root, cause)
    }

    pub fn save_record(&self, record: &RunRecord) -> Result<(), Fault> {
        save_json(&self.record_path(), record)?;
        Owner::new(&self.assignment, record.suites.keys().cloned().collect()).save(&self.root)
    }

    /// The hashes of the cells that `marks import` has taken from our own sheets.
    pub fn imported_cells(&self) -> Result<BTreeSet<String>> {
        let saved = read_versioned::<Imported>(&self.root.join(IMPORTED_NAME), IMPORTED_FORMAT)?;
        Ok(saved.map(|saved| saved.cells).unwrap_or_default())
    }

    pub fn save_imported_cells(&self, cells: BTreeSet<String>) -> Result<(), Fault> {
        save_json(&self.root.join(IMPORTED_NAME), &Imported { format: IMPORTED_FORMAT, cells })
    }

    /// Keeps a submission's files for marking. They are filed by its digest, so that a
    /// run that is interrupted leaves the saved record with the code that it describes.
    pub fn keep_for_markers(&self, submission: &Submission) -> Result<(), Fault> {
        let student = StudentRecord::of(submission, "");
        self.save_sources_of(student.digest, &submission.files)?;
        self.attachments().keep(student.hand_in(), submission)
    }

    /// Keeps the sources among `files`, as those of the submission with this digest.
    pub fn save_sources_of(&self, submission: Digest, files: &FileSet) -> Result<(), Fault> {
        sources::save(&self.sources_folder(submission), files)
    }

    /// Every source file that a student handed in, after repairs.
    pub fn sources(&self, student: &StudentRecord) -> Result<FileSet, Fault> {
        self.sources_of(student.digest)
    }

    pub(super) fn sources_of(&self, submission: Digest) -> Result<FileSet, Fault> {
        sources::read(&self.sources_folder(submission))
    }

    pub fn attachments(&self) -> Attachments {
        Attachments { folder: self.kept() }
    }

    fn sources_folder(&self, submission: Digest) -> PathBuf {
        self.kept().join(&submission.to_string()[..24])
    }

    /// Holds all that is kept of students' work.
    pub(super) fn kept(&self) -> PathBuf {
        self.root.join("sources")
    }
}

/// Streams `value` to a JSON file, replacing it atomically.
pub fn save_json(path: &Path, value: &impl serde::Serialize) -> Result<(), Fault> {
    atomic::replace(path, |file| Ok(serde_json::to_writer(file, value)?))
}

/// Reads one of our JSON files, or `None` if it does not exist.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, supported: u32) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let bytes = match fs::read(path) {
        Err(cause) if is_absent(&cause) => return Ok(None),
        read => read.map_err(in_file(path))?,
    };
    let damaged = |cause| {
        let remedy = "delete it and grade again, which keeps the manual marks";
        Error::in_file(path, format!("it is damaged ({cause}); {remedy}"))
    };
    let Header { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    check_format(path, format, supported)?;
    serde_json::from_slice(&bytes).map_err(damaged)
}
