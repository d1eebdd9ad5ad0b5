//! What an instructor has decided about one student's submission.

use crate::config::TomlFile;
use crate::prelude::*;

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settlement {
    /// The name or number of the upload that counts.
    pub upload: Option<String>,
    /// A mended copy, relative to the file's folder.
    pub patched: Option<String>,
    /// Problems that were not handed in, whatever looks like them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub missing: BTreeSet<String>,
    /// The fingerprint of the uploads that the decision was about.
    pub seen: Option<String>,
    #[serde(skip_serializing_if = "ChosenMains::is_empty")]
    pub main: ChosenMains,
    #[serde(skip)]
    pub file: PathBuf,
}

impl Settlement {
    pub fn file_of(folder: &Path, student: &StudentId) -> PathBuf {
        folder.join(format!("{}.toml", student.file_stem()))
    }

    /// A student without a file has none.
    pub fn read(folder: &Path, student: &StudentId) -> Result<Self> {
        let file = Self::file_of(folder, student);
        let saved = TomlFile::read_or_empty(&file, FORMAT)?.parse()?;
        Ok(Self { file, ..saved })
    }

    pub fn patched_path(&self) -> Option<PathBuf> {
        let patched = self.patched.as_ref()?.replace('\\', "/");
        Some(self.file.parent()?.join(patched))
    }

    /// The file's new text, with any comments that a person added.
    pub fn to_toml(&self) -> Result<String> {
        Ok(TomlFile::read_or_empty(&self.file, FORMAT)?.rewritten(FORMAT, self))
    }

    /// Whether `later` only adds to it.
    pub fn is_part_of(&self, later: &Self) -> bool {
        (self.upload.is_none() || self.upload == later.upload)
            && (self.patched.is_none() || self.patched == later.patched)
            && self.missing.is_subset(&later.missing)
            && self.main.iter().all(|(problem, main)| later.main.get(problem) == Some(main))
    }

    /// As [`Self::summary`], but for staff, who are also told which copy is meant.
    pub fn summary_for_staff(&self) -> Option<String> {
        let copy = self.patched.as_ref().map(|path| shown(path.trim_start_matches("../")));
        self.summary_with(&copy.map(|copy| format!(" ({copy})")).unwrap_or_default())
    }

    /// What has been decided, if anything.
    pub fn summary(&self) -> Option<String> {
        self.summary_with("")
    }

    fn summary_with(&self, which_copy: &str) -> Option<String> {
        let upload = self.upload.iter().map(|name| format!("the upload {} counts", shown(name)));
        let patched = self.patched.iter().map(|_| format!("a patched copy is graded{which_copy}"));
        let mains = (self.main.iter())
            .map(|(problem, main)| format!("{} starts in {}", shown(problem), shown(main)));
        let missing = (!self.missing.is_empty())
            .then(|| format!("nothing was handed in for {}", listed(&self.missing)));
        let all: Vec<String> = upload.chain(patched).chain(mains).chain(missing).collect();
        (!all.is_empty()).then(|| all.join("; "))
    }

    pub fn note(&self) -> Option<String> {
        self.summary().map(|summary| format!("The instructor has decided that {summary}"))
    }
}
