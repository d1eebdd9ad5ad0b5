//! Replacing and restoring a settlement, so that no earlier one is lost.

use super::markbook::Markbook;
use crate::intake::{self, Settlement};
use crate::prelude::*;
use crate::score::Decided;
use crate::store::atomic;

/// Among the settlement files. It holds a copy of each patch that was replaced, by its hash.
const KEPT: &str = "kept";

impl Markbook<'_> {
    pub fn settlement(&self, id: &StudentId) -> Result<Settlement> {
        Settlement::read(&self.workspace.folder.settlements(), id)
    }

    /// The id under which a student is settled: their own or their group's. One who has left the
    /// results is still known by their file.
    pub fn settled_as(&self, student: &str) -> Result<StudentId> {
        let typed = StudentId(student.to_owned());
        match Settlement::file_of(&self.workspace.folder.settlements(), &typed).exists() {
            true => Ok(typed),
            false => Ok(self.submission(student)?.identity.id.clone()),
        }
    }

    pub fn settle(&self, id: &StudentId, new: &Settlement) -> Result<()> {
        self.keep_if_replaced(id, self.settlement(id)?, new)?;
        Ok(atomic::write_durably(&new.file, new.to_toml()?)?)
    }

    /// Whether there was anything to clear.
    pub fn clear_settlement(&self, id: &StudentId) -> Result<bool> {
        let folder = self.workspace.folder.settlements();
        let file = Settlement::file_of(&folder, id);
        match self.settlement(id) {
            Ok(old) => self.keep_if_replaced(id, old, &Settlement::default())?,
            Err(_) => {
                let kept = folder.join(Patch::read(&file)?.save(&folder)?);
                let (file, kept) = (file.display(), kept.display());
                self.workspace.warn(format!("{file} cannot be read; it is kept as {kept}"));
            }
        }
        Ok(atomic::remove(&file)?)
    }

    /// Uses the `kept` copy of its patch if the instructor's own has changed or gone.
    pub(super) fn restore_settlement(
        &self,
        id: &StudentId,
        former: &Settlement,
        kept: Option<&String>,
    ) -> Result<()> {
        let folder = self.workspace.folder.settlements();
        let mut restored = Settlement { file: Settlement::file_of(&folder, id), ..former.clone() };
        let own = Patch::of(&restored).map(|patch| patch.place());
        if let Some(kept) = kept.filter(|kept| own.as_ref() != Some(kept)) {
            restored.patched = Some(kept.clone());
            let kept = folder.join(kept);
            let text = "The patched copy has changed or gone since, so this one is graded:";
            self.workspace.observer.tell(&format!("{text} {}", kept.display()));
        }
        self.settle(id, &restored)
    }

    fn keep_if_replaced(&self, id: &StudentId, old: Settlement, new: &Settlement) -> Result<()> {
        if old.is_part_of(new) {
            return Ok(());
        }
        let folder = self.workspace.folder.settlements();
        let kept = Patch::of(&old).map(|patch| patch.save(&folder)).transpose()?;
        self.marker.store.add_to_history(id, Decided::Settled { settlement: old, kept })
    }
}

/// A patched copy, with its own name first in every path, since a file's name says how it is used.
struct Patch {
    name: String,
    files: FileSet,
}

impl Patch {
    /// `None` if it has none that can be read.
    fn of(settlement: &Settlement) -> Option<Self> {
        Self::read(&settlement.patched_path()?).ok().filter(|patch| !patch.files.is_empty())
    }

    fn read(path: &Path) -> Result<Self> {
        let name = path.file_name().map_or("copy".into(), |it| it.to_string_lossy().into_owned());
        let files: Vec<(String, Arc<[u8]>)> = match path.is_dir() {
            true => (intake::load_one(path, &[])?.files.into_iter())
                .map(|(file, bytes)| (format!("{name}/{file}"), bytes))
                .collect(),
            false => vec![(name.clone(), read_file(path)?.into())],
        };
        let files = files.into_iter().filter_map(|(file, it)| Some((RelPath::new(&file)?, it)));
        Ok(Self { name, files: files.collect() })
    }

    fn folder(&self) -> String {
        format!("{KEPT}/{}", digest_files(&self.files).short())
    }

    /// As a settlement names it.
    fn place(&self) -> String {
        format!("{}/{}", self.folder(), self.name)
    }

    /// Gives its [`Self::place`].
    fn save(&self, settlements: &Path) -> Result<String> {
        let folder = settlements.join(self.folder());
        for (path, bytes) in &self.files {
            atomic::write_durably(&path.under(&folder), bytes)?;
        }
        Ok(self.place())
    }
}
