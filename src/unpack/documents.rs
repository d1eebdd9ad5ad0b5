//! Reading an upload's documents for markers. Nothing that goes wrong here stops the grading.

use std::io::Read;

use super::limits;
use crate::prelude::*;

#[derive(Default)]
pub struct DocumentReader {
    pub documents: Documents,
    /// Kept or not, since an archive may understate a size.
    bytes_read: u64,
}

impl DocumentReader {
    pub fn add(&mut self, path: RelPath, size: u64, content: &mut dyn Read) {
        let most = limits::DOCUMENT.min(limits::DOCUMENTS.saturating_sub(self.bytes_read));
        let mut bytes = Vec::new();
        let is_damaged = size <= most && content.take(most + 1).read_to_end(&mut bytes).is_err();
        self.bytes_read += bytes.len() as u64;
        match size.max(bytes.len() as u64) {
            size if is_damaged => self.list(path, size, NotKept::Damaged),
            size if size > limits::DOCUMENT => self.list(path, size, NotKept::TooLarge),
            size if size > most => self.list(path, size, NotKept::NoRoom),
            _ => drop(self.documents.read.insert(path, bytes.into())),
        }
    }

    pub fn list(&mut self, path: RelPath, size: u64, why: NotKept) {
        self.documents.unread.insert(path, (size, why));
    }

    /// A later upload's document replaces those of its name, since students seldom pack twice alike.
    pub fn absorb(&mut self, later: Self) {
        let Documents { read, unread } = later.documents;
        let names: BTreeSet<&str> =
            read.keys().chain(unread.keys()).map(RelPath::file_name).collect();
        let is_replaced = |path: &RelPath| names.contains(path.file_name());
        self.documents.read.retain(|path, _| !is_replaced(path));
        self.documents.unread.retain(|path, _| !is_replaced(path));
        self.documents.read.extend(read);
        self.documents.unread.extend(unread);
    }
}
