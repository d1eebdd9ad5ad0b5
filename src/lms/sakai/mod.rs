//! Sakai: a folder for each student, `Last, First(login)`, or files with that prefix.

mod gradebook;

use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

use super::dates;
use super::listing::{Listing, Upload, name_and_id, rows};
use super::system::Lms;
use crate::prelude::*;
use crate::unpack::Node;

pub static SAKAI: Lms = Lms {
    id: "sakai",
    read: |folder, entries, _| read(folder, entries),
    is_likely,
    lists_everybody: true,
    gradebook: Some(gradebook::FORMAT),
    ..Lms::USUAL
};

pub const FEEDBACK_FOLDER: &str = "Feedback Attachment(s)";

/// Folder labels are translated. These words mark the instructor's own attachments.
const FEEDBACK_WORDS: [&str; 8] =
    ["feedback", "comment", "coment", "komment", "retroa", "rétroa", "correc", "terugkoppeling"];

/// A student's row in `grades.csv` has seven, or five in old releases.
const GROUP_COLUMNS: usize = 6;

/// The name and the id in a student's folder's name.
pub fn parse(name: &str) -> Option<(&str, &str)> {
    name_and_id(name).or_else(|| name.ends_with(" anonymous").then_some(("", name)))
}

/// In a flat download, the folder that a file would be in, and the rest of its name.
pub fn parse_flat(name: &str) -> Option<(&str, &str)> {
    let ends = [")_", " anonymous_"].map(|end| name.find(end).map(|at| at + end.len()));
    let end = ends.into_iter().flatten().min()?;
    Some((&name[..end - 1], &name[end..]))
}

fn is_grades(node: &Node) -> bool {
    matches!(node.name(), "grades.csv" | "grades.xls" | "grades.xlsx")
}

fn is_own_file(name: &str) -> bool {
    let names = ["timestamp.txt", "comments.txt", "feedbackText.html", "members.txt"];
    names.contains(&name) || name.ends_with("submissionText.html")
}

/// A plain folder may be named `Name (something)` too, so more than that is asked for.
fn is_likely(entries: &[Node]) -> bool {
    let has_grades = entries.iter().any(is_grades);
    let is_sign = |name: &str| is_own_file(name) || name.contains("ttachment(s)");
    let holds_sign =
        |node: &Node| node.children().unwrap_or_default().iter().any(|child| is_sign(child.name()));
    let fits = |node: &&Node| match node.is_folder {
        true => parse(node.name()).is_some() && (has_grades || holds_sign(node)),
        false => parse_flat(node.name()).is_some_and(|(_, rest)| has_grades || is_sign(rest)),
    };
    let (fitting, others): (Vec<&Node>, Vec<&Node>) = entries.iter().partition(fits);
    let strays = others.iter().filter(|node| node.is_folder && parse(node.name()).is_none());
    !fitting.is_empty() && fitting.len() >= strays.count()
}

fn read(folder: &Node, entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    for node in entries.iter().filter(|node| !is_grades(node)) {
        let split = if node.is_folder { Some((node.name(), "")) } else { parse_flat(node.name()) };
        let Some(((key, rest), (name, id))) = split.zip(split.and_then(|(key, _)| parse(key)))
        else {
            listing.reject(node);
            continue;
        };
        let upload = listing.upload(key, id, node);
        upload.identity.name = unless_blank(name);
        match node.is_folder {
            true => read_folder(upload, node),
            false => read_flat_file(upload, node, rest),
        }
    }
    let is_empty =
        |_: &String, upload: &mut Upload| upload.parts.is_empty() && upload.typed.is_empty();
    let empty: Vec<_> = listing.uploads.extract_if(.., is_empty).collect();
    for (_, Upload { identity, .. }) in empty {
        let node = entries.iter().find(|node| node.entry == identity.entry);
        if let Some(node) = node.filter(|_| identity.submitted.is_some()) {
            listing.unmatched.push((node.clone(), "it has a submission time but no work"));
        }
    }

    let grades = entries.iter().find(|node| node.name() == "grades.csv").and_then(Node::text);
    let grades = grade_rows(&grades.unwrap_or_default());
    let title = grades.first().and_then(|row| row.get(0)).unwrap_or(folder.name());
    listing.assignment = unless_blank(title);
    let by_id: BTreeMap<&str, &StringRecord> =
        grades.iter().flat_map(|row| row.iter().take(2).map(move |id| (id, row))).collect();
    for upload in listing.uploads.values_mut() {
        if let Some(row) = by_id.get(upload.identity.id.as_str()) {
            read_row(upload, row);
        }
    }
    listing
}

fn read_folder(upload: &mut Upload, folder: &Node) {
    // Loading an unreadable folder says why, which is better than taking it for empty.
    let Ok(children) = folder.children() else {
        return upload.parts.push((folder.clone(), String::new()));
    };
    let mut attachments = Vec::new();
    for child in children {
        if !child.is_folder && is_own_file(child.name()) {
            read_own_file(upload, &child, child.name());
        } else if !child.is_folder {
            upload.parts.push((child.clone(), child.name().to_owned()));
        } else if !is_feedback(child.name()) && !child.children().is_ok_and(|all| all.is_empty()) {
            attachments.push(child);
        }
    }
    let is_alone = attachments.len() == 1;
    for folder in attachments {
        let under = if is_alone { "" } else { folder.name() }.to_owned();
        upload.parts.push((folder, under));
    }
}

fn read_flat_file(upload: &mut Upload, node: &Node, rest: &str) {
    match rest.split_once('_') {
        _ if is_own_file(rest) => read_own_file(upload, node, rest),
        Some((label, _)) if is_feedback(label) => {}
        Some((_, file)) => upload.parts.push((node.clone(), file.to_owned())),
        None => upload.parts.push((node.clone(), rest.to_owned())),
    }
}

fn read_own_file(upload: &mut Upload, node: &Node, name: &str) {
    let text = || node.text().unwrap_or_default();
    match name {
        "timestamp.txt" => upload.identity.submitted = dates::absolute(&text()),
        "members.txt" => upload.identity.members = members(&text()),
        _ if name.ends_with("submissionText.html") && has_words(&text()) => {
            upload.typed.push((node.clone(), "submissionText.html".into()));
        }
        _ => {}
    }
}

fn is_feedback(label: &str) -> bool {
    let label = label.to_lowercase();
    FEEDBACK_WORDS.iter().any(|word| label.contains(word))
}

/// There is something outside the tags.
fn has_words(html: &str) -> bool {
    let html = format!(">{}", html.replace("&nbsp;", ""));
    html.split('<')
        .any(|part| part.split_once('>').is_some_and(|(_, text)| !text.trim().is_empty()))
}

fn members(list: &str) -> Vec<Member> {
    (list.split([';', '\n']).filter_map(name_and_id))
        .map(|(name, id)| Member { id: StudentId(id.to_owned()), name: unless_blank(name) })
        .collect()
}

/// The separator depends on the server's locale.
fn grade_rows(text: &str) -> Vec<StringRecord> {
    let width = |rows: &Vec<StringRecord>| rows.iter().take(3).map(StringRecord::len).max();
    let readings = [b'\t', b';', b','].map(|separator| rows(text, separator));
    readings.into_iter().max_by_key(width).unwrap_or_default()
}

/// Releases differ in their columns, and translate the titles, so each field is known by its look.
fn read_row(upload: &mut Upload, row: &StringRecord) {
    let identity = &mut upload.identity;
    let fields: Vec<&str> = row.iter().skip(2).map(str::trim).collect();
    let mut times = fields.iter().filter(|field| field.contains(':'));
    identity.submitted =
        identity.submitted.or_else(|| times.find_map(|time| dates::absolute(time)));
    identity.flagged_late = fields.iter().rfind(|field| !field.is_empty()) == Some(&"Late");
    // The folder's name has lost its accents.
    let plain = |name: &str| name.nfd().filter(char::is_ascii).collect::<String>();
    let name = fields.iter().take(2).copied().join(", ");
    if identity.name.as_deref().map(plain) == Some(plain(&name)) {
        identity.name = Some(name);
    } else if identity.members.is_empty() && row.len() == GROUP_COLUMNS {
        identity.members = members(fields[0]);
    }
}
