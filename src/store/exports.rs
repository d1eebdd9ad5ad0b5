//! What has been exported to the LMS.

use jiff::Timestamp;

use super::{ResultsFolder, atomic, read_versioned};
use crate::prelude::*;

const NAME: &str = "exports.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct ExportLog {
    format: u32,
    /// Oldest first.
    pub exports: Vec<PastExport>,
    /// Each person's total when it was last exported, before any scaling.
    totals: BTreeMap<StudentId, Marks>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PastExport {
    pub at: Timestamp,
    pub by: String,
    /// As `export --to` takes it.
    pub lms: String,
    pub column: String,
    pub file: String,
    pub marks: usize,
}

impl ExportLog {
    pub fn read(folder: &ResultsFolder) -> Result<Self> {
        let empty = || Self { format: FORMAT, exports: Vec::new(), totals: BTreeMap::new() };
        Ok(read_versioned(&folder.root().join(NAME), FORMAT)?.unwrap_or_else(empty))
    }

    /// Hold the results folder's lock.
    pub fn add<'a>(
        mut self,
        folder: &ResultsFolder,
        export: PastExport,
        totals: impl IntoIterator<Item = (&'a StudentId, &'a Marks)>,
    ) -> Result<(), Fault> {
        self.exports.push(export);
        self.totals.extend(totals.into_iter().map(|(id, total)| (id.clone(), total.rounded(2))));
        let text = serde_json::to_string_pretty(&self).expect("what we store is plain data");
        atomic::write(&folder.root().join(NAME), text + "\n")
    }

    pub fn total_of(&self, person: &StudentId) -> Option<&Marks> {
        self.totals.get(person)
    }
}
