//! The settings and results being marked, read again whenever their files change.

use std::sync::{Mutex, OnceLock};

use super::mask::Mask;
use super::mask::vocabulary::{self, Vocabulary};
use crate::paths::file_facts;
use crate::prelude::*;
use crate::report::efficiency::ClassTimes;
use crate::report::pages::groups::failure_groups;
use crate::score::Gradebook;
use crate::store::ResultsFolder;
use crate::store::marks::MarksStore;
use crate::threads::lock;
use crate::workspace::{Selection, Silent, Workspace};

pub struct PageState {
    pub config: PathBuf,
    pub marker: String,
    latest: Mutex<Arc<Snapshot>>,
}

/// One reading of the settings and the record.
pub struct Snapshot {
    pub assignment: Assignment,
    pub folder: ResultsFolder,
    pub store: MarksStore,
    pub record: RunRecord,
    pub stamp: Digest,
    /// Each student's position in the record, by [`key`].
    positions: HashMap<String, usize>,
    /// By problem id.
    pub patterns: BTreeMap<String, Patterns>,
    /// It names everyone, so that hiding names need not score the class at each key.
    last_gradebook: Mutex<Option<Arc<Gradebook>>>,
    vocabulary: OnceLock<Arc<Vocabulary>>,
}

/// What the class as a whole did on one problem.
pub struct Patterns {
    /// Each failure group's summary and members.
    pub groups: Vec<(String, Vec<usize>)>,
    pub times: ClassTimes,
}

/// Stands for a student in the page, and gives nothing away when names are hidden.
pub fn key(id: &StudentId) -> String {
    Digest::builder("marking key").field(id.as_str()).finish().short()
}

impl PageState {
    /// Fails if the results or any marker's file cannot be read.
    pub fn open(config: PathBuf, assignment: &str, root: &Path, marker: String) -> Result<Self> {
        let results = Snapshot::read(&config, assignment, root)?;
        results.store.load()?;
        results.store.split()?;
        Ok(Self { config, marker, latest: Mutex::new(Arc::new(results)) })
    }

    /// The results as they are on the disk now.
    pub fn results(&self) -> Result<Arc<Snapshot>> {
        let mut latest = lock(&self.latest);
        let Snapshot { assignment, folder, .. } = &**latest;
        if latest.stamp != stamp([&self.config, &folder.record_path()]) {
            *latest = Arc::new(Snapshot::read(&self.config, &assignment.name, folder.root())?);
        }
        Ok(Arc::clone(&latest))
    }
}

impl Snapshot {
    fn read(config: &Path, assignment: &str, root: &Path) -> Result<Self> {
        // Stamps are taken before reading, so that a change made meanwhile is noticed next time.
        let config_stamp = file_stamp(config);
        let (config, assignment, out) = (Some(config), Some(assignment), Some(root));
        let selection = Selection { config, assignment, out, ..Selection::default() };
        let workspace = Workspace::open(selection, &Silent)?;
        let (assignment, folder) = (workspace.assignment().clone(), workspace.folder);
        let stamp = Digest::of(config_stamp + &file_stamp(&folder.record_path()));
        let mut record = folder.record()?;
        crate::store::marks::bring_up_to_date(&assignment, &mut record);
        let keys = record.students.iter().map(|student| key(&student.identity.id));
        let patterns = (assignment.problems.iter())
            .map(|problem| (problem.id.clone(), Patterns::of(&record, &problem.id)))
            .collect();
        let store = MarksStore::new(&assignment, &folder).for_many_loads();
        let positions = keys.zip(0..).collect();
        let (last_gradebook, vocabulary) = Default::default();
        Ok(Self {
            assignment,
            folder,
            store,
            record,
            stamp,
            positions,
            patterns,
            last_gradebook,
            vocabulary,
        })
    }

    /// With the markers' work as it is now.
    pub fn gradebook(&self) -> Result<Arc<Gradebook>> {
        let gradebook = Gradebook::new(&self.assignment, &self.record, &self.store.load()?);
        Ok(Arc::clone(lock(&self.last_gradebook).insert(Arc::new(gradebook))))
    }

    /// For the student with this key.
    pub fn mask(&self, key: &str, hide_names: bool) -> Result<Mask> {
        let position = self.position(key)?;
        if !hide_names {
            return Ok(Mask::default());
        }
        let last = lock(&self.last_gradebook).clone();
        let gradebook = last.map_or_else(|| self.gradebook(), Ok)?;
        let people = gradebook.people.iter().filter(|it| it.submission == Some(position));
        let common = || Arc::new(vocabulary::of_class(&self.record, &self.folder));
        let common = Arc::clone(self.vocabulary.get_or_init(common));
        Ok(Mask::hiding(&self.record.students[position].identity, people, common))
    }

    pub fn position(&self, key: &str) -> Result<usize> {
        (self.positions.get(key).copied())
            .ok_or_else(|| Error::input("that student is no longer in the results"))
    }

    pub fn student(&self, key: &str) -> Result<&StudentRecord> {
        Ok(&self.record.students[self.position(key)?])
    }

    /// Changes when the results or anything in the marks folder does.
    pub fn stamp_with_marks(&self) -> Digest {
        let marks = walkdir::WalkDir::new(self.folder.marks()).max_depth(2).sort_by_file_name();
        let files = (marks.into_iter().flatten().map(walkdir::DirEntry::into_path))
            .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
            .chain(self.assignment.rubric.clone());
        Digest::builder("marks").field(self.stamp).field(stamp(files)).finish()
    }
}

impl Patterns {
    fn of(record: &RunRecord, problem: &str) -> Self {
        // Work that was not handed in has nothing for a comment to address.
        let groups = (failure_groups(record, problem).into_iter())
            .filter(|group| group.example.status != Status::Missing)
            .map(|group| (group.summary(), group.members));
        Self { groups: groups.collect(), times: ClassTimes::of(record, problem) }
    }
}

fn stamp(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Digest {
    Digest::of(paths.into_iter().map(|path| file_stamp(path.as_ref())).collect::<String>())
}

fn file_stamp(path: &Path) -> String {
    Digest::of_value(&(path, file_facts(path))).to_string()
}
