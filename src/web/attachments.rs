//! What a student handed in beside the source, and the bytes of those files.

use serde_json::{Value, json};

use super::http::{HttpStatus, Response};
use super::mask::Mask;
use super::state::Snapshot;
use crate::prelude::*;
use crate::score::ReadableFile;
use crate::store::attachments::{Attachment, AttachmentForm};
use crate::unpack::{kinds, limits};
use crate::{lang, paths};

/// Should an address be opened by hand, what it gives has no origin and runs no script.
const POLICY: &str = "sandbox; default-src 'none'";
/// A folder with more text files than this is taken to hold data.
const FEW: usize = 5;

/// Most likely meant for the marker first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Readme,
    Document,
    Prose,
    Image,
    Text,
    /// Settings, data, and what tools made.
    Minor,
}

/// In the types of `assets/server.js`. `files` are those that take comments.
pub fn view(
    results: &Snapshot,
    list: &[Attachment],
    files: &[ReadableFile],
    mask: &Mask,
) -> Vec<Value> {
    let crowds = list.iter().counts_by(|it| paths::folder(it.path.as_str()));
    let given = results.record.suites.values().flat_map(|suite| &suite.files);
    let given: HashSet<&str> = given.map(|path| paths::file_name(path)).collect();
    let texts: HashMap<&RelPath, usize> = files.iter().map(|(path, _)| path).zip(0..).collect();
    let ranked = list
        .iter()
        .zip(0_usize..)
        .map(|(it, position)| (interest(it, &given, &crowds), position, it));
    let ranked = ranked.sorted_by(|a, b| a.0.cmp(&b.0)).map(|(interest, position, attachment)| {
        let Attachment { path, size, form } = attachment;
        let (form, why) = match *form {
            AttachmentForm::Text(_) => ("text", None),
            AttachmentForm::Image(_) => ("image", None),
            AttachmentForm::Pdf(_) => ("pdf", None),
            AttachmentForm::Other(_) => ("other", Some(NOT_VIEWABLE.to_owned())),
            AttachmentForm::Listed(why) => ("listed", Some(why_not_kept(path, why))),
        };
        json!({
            "position": position, "name": mask.path(path), "size": size_in_words(*size),
            "form": form, "why": why, "file": texts.get(path), "minor": interest == Interest::Minor,
        })
    });
    ranked.collect()
}

/// The attachment at `position`, if the page still has the student's `version`.
pub fn contents(
    results: &Snapshot,
    student: &StudentRecord,
    version: Option<&str>,
    position: Option<&str>,
) -> Result<Response> {
    if version != Some(&student.hand_in().short()) {
        return Ok(Response::text(HttpStatus::Conflict, "this student has been graded again"));
    }
    let kept = results.folder.attachments();
    let list = kept.list(student.hand_in())?.unwrap_or_default();
    let attachment = position.and_then(|position| list.get(position.parse::<usize>().ok()?));
    let Some(body) = attachment.map(|it| kept.read(it)).transpose()?.flatten() else {
        return Ok(Response::text(HttpStatus::NotFound, "that file is not kept; grade again"));
    };
    let content_type = viewable_type(&body).unwrap_or("application/octet-stream");
    Ok(Response { status: HttpStatus::Ok, content_type, policy: Some(POLICY.into()), body })
}

/// `given` are the names of the course's data files, and `crowds` how many files each folder has.
fn interest(
    Attachment { path, form, .. }: &Attachment,
    given: &HashSet<&str>,
    crowds: &HashMap<&str, usize>,
) -> Interest {
    let (name, folder) = (path.file_name(), paths::folder(path.as_str()));
    let is_data = !folder.is_empty() && crowds[folder] > FEW;
    match form {
        _ if name.starts_with('.') || lang::is_code(name) || given.contains(name) => {
            Interest::Minor
        }
        _ if name.to_lowercase().starts_with("readme") => Interest::Readme,
        AttachmentForm::Image(_) => Interest::Image,
        AttachmentForm::Pdf(_) => Interest::Document,
        _ if kinds::is_document(name) => Interest::Document,
        _ if is_data => Interest::Minor,
        _ if kinds::is_prose(name) => Interest::Prose,
        AttachmentForm::Listed(NotKept::Built) | AttachmentForm::Other(_) => Interest::Minor,
        _ => Interest::Text,
    }
}

const NOT_VIEWABLE: &str =
    "Not shown, since it is not plain text, a PDF or an image that a browser reads.";

fn why_not_kept(path: &RelPath, why: NotKept) -> String {
    let is_document = kinds::is_document(path.as_str());
    let (kind, each, all) = match is_document {
        true => ("documents and images", limits::DOCUMENT, limits::DOCUMENTS),
        false => ("text and data", limits::RESOURCE, limits::SHOWN_TEXT),
    };
    let [each, all] = [each, all].map(size_in_words);
    let cause = match why {
        NotKept::Built => return "Not kept, since it is a compiled program or library.".into(),
        NotKept::TooLarge => format!("Too large to show: the limit for {kind} is {each} a file"),
        NotKept::NoRoom => format!("No room to show it: the limit for {kind} is {all} a student"),
        NotKept::Damaged => "Not shown, since it is damaged in its archive".to_owned(),
    };
    format!("{cause}. Look for it in the download.")
}

fn size_in_words(bytes: u64) -> String {
    match bytes {
        0..1024 => count(bytes as usize, "byte"),
        1024..limits::MIB => format!("{} KiB", bytes.div_ceil(1024)),
        // Rounded up, so that what is over a limit never seems to be at it.
        _ => format!("{} MiB", (bytes as f64 * 10.0 / limits::MIB as f64).ceil() / 10.0),
    }
}
