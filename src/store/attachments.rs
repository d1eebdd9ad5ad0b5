//! The copy of a submission's other files that markers read: all that is not source code.
//!
//! Each submission has a list, and contents are filed by their hash. So no student's name for a
//! file reaches the disk, and data that the whole class hands back is kept once.

use std::fs;

use super::atomic;
use crate::lang;
use crate::prelude::*;
use crate::unpack::{kinds, limits};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub path: RelPath,
    pub size: u64,
    pub form: AttachmentForm,
}

/// A digest is that of the contents.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttachmentForm {
    Text(Digest),
    Image(Digest),
    Pdf(Digest),
    /// It needs a program of its own.
    Other(Digest),
    Listed(NotKept),
}

impl Attachment {
    pub fn contents(&self) -> Option<Digest> {
        use AttachmentForm::*;
        match self.form {
            Text(digest) | Image(digest) | Pdf(digest) | Other(digest) => Some(digest),
            Listed(_) => None,
        }
    }
}

/// A results folder's attachments.
pub struct Attachments {
    pub(super) folder: PathBuf,
}

impl Attachments {
    /// `hand_in` is as [`StudentRecord::hand_in`].
    pub fn keep(&self, hand_in: Digest, submission: &Submission) -> Result<(), Fault> {
        let (list, contents) = sort_out(submission);
        contents.iter().try_for_each(|bytes| self.save_contents(bytes))?;
        self.save_list(hand_in, &list)
    }

    pub fn save_contents(&self, bytes: &[u8]) -> Result<(), Fault> {
        atomic::write(&self.contents_path(Digest::of(bytes)), bytes)
    }

    pub fn save_list(&self, hand_in: Digest, list: &[Attachment]) -> Result<(), Fault> {
        let json = serde_json::to_vec(list).expect("a list is plain data");
        atomic::write(&self.list_path(hand_in), json)
    }

    /// Sorted by path; `None` for work of which grading kept only the sources, or nothing.
    pub fn list(&self, hand_in: Digest) -> Result<Option<Vec<Attachment>>, Fault> {
        let path = self.list_path(hand_in);
        let list = read_if_present(&path)?.map(|json| serde_json::from_slice(&json));
        list.transpose().map_err(cannot("read", &path))
    }

    /// `None` if it was not kept, or has been deleted.
    pub fn read(&self, attachment: &Attachment) -> Result<Option<Vec<u8>>, Fault> {
        attachment.contents().map_or(Ok(None), |it| read_if_present(&self.contents_path(it)))
    }

    fn list_path(&self, hand_in: Digest) -> PathBuf {
        self.folder.join("lists").join(format!("{hand_in}.json"))
    }

    fn contents_path(&self, contents: Digest) -> PathBuf {
        self.folder.join("contents").join(contents.to_string())
    }
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Fault> {
    match fs::read(path) {
        Err(cause) if is_absent(&cause) => Ok(None),
        read => read.map(Some).map_err(cannot("read", path)),
    }
}

/// The list, and the contents to keep.
///
/// What counts as text depends on the submission's `files` alone. Their digest therefore fixes the
/// position of every file that takes comments, as an edit relies on.
fn sort_out(submission: &Submission) -> (Vec<Attachment>, Vec<&[u8]>) {
    let Submission { files, documents, .. } = submission;
    let others = files.iter().filter(|(path, _)| !lang::is_source(path.as_str()));
    // Smallest first, so that data never crowds out a README.
    let others = others.sorted_by_key(|(_, bytes)| bytes.len()).map(|file| (file, true));
    let (mut list, mut contents, mut text_room) = (Vec::new(), Vec::new(), limits::SHOWN_TEXT);
    for ((path, bytes), may_be_text) in others.chain(documents.read.iter().map(|it| (it, false))) {
        let (size, digest) = (bytes.len() as u64, Digest::of(bytes));
        let form = match viewable_type(bytes) {
            Some(media) if media.starts_with("image/") => AttachmentForm::Image(digest),
            Some(_) => AttachmentForm::Pdf(digest),
            None if is_built(path, bytes) => AttachmentForm::Listed(NotKept::Built),
            None if !may_be_text || !is_shown_as_text(path, bytes) => AttachmentForm::Other(digest),
            None if size > text_room => AttachmentForm::Listed(NotKept::NoRoom),
            None => {
                text_room -= size;
                AttachmentForm::Text(digest)
            }
        };
        let attachment = Attachment { path: path.clone(), size, form };
        contents.extend(attachment.contents().map(|_| &**bytes));
        list.push(attachment);
    }
    for (path, &(size, why)) in &documents.unread {
        list.push(Attachment { path: path.clone(), size, form: AttachmentForm::Listed(why) });
    }
    list.sort_by(|a, b| a.path.cmp(&b.path));
    (list, contents)
}

/// A stray control character should not hide a written answer.
fn is_shown_as_text(path: &RelPath, bytes: &[u8]) -> bool {
    kinds::is_prose(path.as_str()) || reads_as_text(bytes)
}

fn is_built(path: &RelPath, bytes: &[u8]) -> bool {
    lang::is_built(path.as_str()) || lang::is_native_library(bytes)
}
