//! What was last published. It is saved last, so after a killed command it fits none of the files
//! that the command replaced.

use std::fs;
use std::io::Write;

use crate::paths::file_facts;
use crate::prelude::*;
use crate::report::spliced::PieceSpan;
use crate::store::{ResultsFolder, atomic};

/// It has no format number, since `basis` covers the binary that wrote it.
#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub basis: Digest,
    /// The [`fingerprint`] of each of the two large files.
    pub results: Digest,
    pub report: Digest,
    pub report_details: PieceSpan,
    /// In the record's order.
    pub students: Vec<LedgerLine>,
    pub feedback: FeedbackLedger,
}

#[derive(Serialize, Deserialize)]
pub struct LedgerLine {
    pub key: Digest,
    pub results: PieceSpan,
    pub report: PieceSpan,
}

/// By the hash of what somebody's feedback was made from, the [`fingerprint`] of its files.
pub type FeedbackLedger = Vec<(Digest, Digest)>;

impl Ledger {
    /// Its first line is the hash of the rest.
    pub fn read(folder: &ResultsFolder) -> Option<Self> {
        let text = fs::read_to_string(path(folder)).ok()?;
        let (hash, json) = text.split_once('\n')?;
        serde_json::from_str(json).ok().filter(|_| hash == Digest::of(json).to_string())
    }

    /// Failing to save it costs only time, as when another user owns the cache.
    pub fn save(&self, folder: &ResultsFolder) {
        let json = serde_json::to_string(self).expect("it is plain data");
        let _ =
            atomic::replace(&path(folder), |file| write!(file, "{}\n{json}", Digest::of(&json)));
    }
}

fn path(folder: &ResultsFolder) -> PathBuf {
    folder.cache().join("published")
}

/// Changes when any of the files is edited, replaced or removed.
pub fn fingerprint(paths: &[PathBuf]) -> Digest {
    Digest::of_value(&paths.iter().map(|path| file_facts(path)).collect_vec())
}
