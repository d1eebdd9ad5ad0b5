//! A share of a class, and the file that holds its results.

use std::fmt;
use std::str::FromStr;

use super::Setup;
use super::attached::ShardAttachments;
use crate::paths;
use crate::prelude::*;
use crate::store::{ResultsFolder, hunts, read_versioned, save_json};

const FORMAT: u32 = 1;

/// The highest index that Slurm allows a job array unless it is configured otherwise.
pub const MOST_SHARDS: u32 = 1000;

/// Shard `number` of `count`, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Share {
    pub number: u32,
    pub count: u32,
}

impl Share {
    pub fn all(count: u32) -> impl Iterator<Item = Self> {
        (1..=count).map(move |number| Self { number, count })
    }

    /// By the id alone, so that nobody moves when others join or leave the class.
    pub fn holds(self, id: &StudentId) -> bool {
        let hash = Digest::of(id.as_str());
        let start = hash.as_ref()[..8].iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
        start % u64::from(self.count) + 1 == u64::from(self.number)
    }

    pub fn path(self, results: &Path) -> PathBuf {
        shards_folder(results).join(format!("{}-of-{}.json", self.number, self.count))
    }

    /// Going by the file's name.
    pub fn of_file(path: &Path) -> Option<Self> {
        path.file_name()?.to_str()?.strip_suffix(".json")?.replace("-of-", "/").parse().ok()
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        (text.split_once('/').and_then(numbers))
            .filter(|share| (1..=share.count).contains(&share.number) && share.count <= MOST_SHARDS)
            .ok_or_else(|| {
                format!("write K/N, such as 2/8, with K from 1 to N and N up to {MOST_SHARDS}")
            })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl From<Share> for String {
    fn from(share: Share) -> Self {
        share.to_string()
    }
}

impl TryFrom<String> for Share {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// It stands alone, so it is the only file to bring back from another machine.
#[derive(Serialize, Deserialize)]
pub struct Shard {
    format: u32,
    pub share: Share,
    pub setup: Setup,
    pub record: RunRecord,
    /// The code that markers read.
    sources: BTreeMap<StudentId, BTreeMap<RelPath, String>>,
    /// It can be large, so it is read one shard at a time, and only to be restored.
    #[serde(skip_deserializing)]
    attached: ShardAttachments,
}

/// What reading a [`Shard`] passes over.
#[derive(Deserialize)]
struct RestOfShard {
    #[serde(default)]
    attached: ShardAttachments,
}

impl Shard {
    /// `folder` is where grading kept the sources.
    pub fn new(
        share: Share,
        setup: Setup,
        record: RunRecord,
        folder: &ResultsFolder,
    ) -> Result<Self, Fault> {
        let mut sources = BTreeMap::new();
        for student in &record.students {
            let files = folder.sources(student)?.into_iter();
            let texts = files.map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into()));
            sources.insert(student.identity.id.clone(), texts.collect());
        }
        let attached = ShardAttachments::of(&record, folder)?;
        Ok(Self { format: FORMAT, share, setup, record, sources, attached })
    }

    pub fn read(path: &Path) -> Result<Self> {
        read_versioned(path, FORMAT)?.ok_or_else(|| Error::in_file(path, "there is no such shard"))
    }

    pub fn write(&self, folder: &ResultsFolder) -> Result<(), Fault> {
        save_json(&self.share.path(folder.root()), self)
    }

    /// Whether grading it again could be of any use.
    pub fn is_final(&self, setup: &Setup, assignment: &Assignment) -> bool {
        self.setup == *setup
            && !self.record.has_fault()
            && !hunts::drop_outdated(assignment, &mut self.record.clone())
    }

    /// Keeps its students' files for markers. `path` is where it was read from.
    pub fn restore_files(&self, path: &Path, folder: &ResultsFolder) -> Result<()> {
        for student in &self.record.students {
            let texts = self.sources.get(&student.identity.id).into_iter().flatten();
            let files: FileSet =
                texts.map(|(path, text)| (path.clone(), text.as_bytes().into())).collect();
            folder.save_sources_of(student.digest, &files)?;
        }
        let rest = read_versioned::<RestOfShard>(path, FORMAT)?;
        rest.map_or(Ok(()), |rest| rest.attached.restore(path, folder))
    }
}

pub fn shards_folder(results: &Path) -> PathBuf {
    results.join("shards")
}

/// The files directly in `folder` that are named as shards, in order.
pub fn shard_files(folder: &Path) -> Vec<PathBuf> {
    let paths = paths::entries(folder).map(|entry| entry.path());
    let named =
        paths.filter_map(|path| Share::of_file(&path).map(|it| (it.count, it.number, path)));
    named.sorted().map(|(_, _, path)| path).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn every_student_is_in_exactly_one_shard(id in ".*", count in 1..40_u32) {
            let id = StudentId(id);
            prop_assert_eq!(Share::all(count).filter(|share| share.holds(&id)).count(), 1);
        }
    }

    #[test]
    fn ids_in_sequence_are_spread_evenly() {
        let ids: Vec<StudentId> =
            (0..2000).map(|n| StudentId((40_000 + n * 8).to_string())).collect();
        for share in Share::all(8) {
            let held = ids.iter().filter(|id| share.holds(id)).count();
            assert!((200..300).contains(&held), "{share} holds {held}");
        }
    }

    #[test]
    fn only_a_real_share_parses() {
        assert_eq!("2/8".parse(), Ok(Share { number: 2, count: 8 }));
        for text in ["", "2", "0/8", "9/8", "1/0", "-1/2", "1/2/3", "a/b", "1/1001"] {
            assert!(text.parse::<Share>().is_err(), "{text}");
        }
    }
}
