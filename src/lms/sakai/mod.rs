//! Sakai: a folder for each student, `Last, First(login)`, or files with that prefix.

mod gradebook;
mod grades;
mod labels;

use labels::{Attached, Label, Labels};

use super::dates;
use super::listing::{Listing, Upload, name_and_id, up_to_limit};
use super::system::Lms;
use crate::paths;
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

/// The name and the id in a student's folder's name.
pub fn parse(name: &str) -> Option<(&str, &str)> {
    name_and_id(name).or_else(|| is_anonymous(name).then_some(("", name)))
}

/// The submission's id, and a word that Sakai translates.
fn is_anonymous(name: &str) -> bool {
    let Some((id, word)) = name.split_once(' ') else { return false };
    let is_hexadecimal = id.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_submission = is_hexadecimal && id.contains('-') && id.contains(char::is_alphabetic);
    name.ends_with(" anonymous") || (is_submission && word.chars().all(char::is_alphabetic))
}

/// In a flat download, the folder that a file would be in, and the rest of its name.
pub fn parse_flat(name: &str) -> Option<(&str, &str)> {
    let mut splits = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
    splits.find(|(folder, _)| parse(folder).is_some())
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
    // A student's own `submission` folder is one word.
    let is_label = |name: &str| {
        let label = name.split('_').next().unwrap_or(name);
        let is_phrase = label.contains(' ') || !label.is_ascii();
        name.contains("ttachment(s)") || (is_phrase && Label::of(label) == Label::Submission)
    };
    let is_sign = |name: &str| is_own_file(name) || is_label(name);
    let holds_sign =
        |node: &Node| node.children().unwrap_or_default().iter().any(|child| is_sign(child.name()));
    let fits = |node: &&Node| match node.is_folder {
        true => parse(node.name()).is_some() && (has_grades || holds_sign(node)),
        false => parse_flat(node.name()).is_some_and(|(_, rest)| has_grades || is_sign(rest)),
    };
    let entries = with_inner_groups(entries);
    let (fitting, others): (Vec<&Node>, Vec<&Node>) = entries.iter().partition(fits);
    let strays = others.iter().filter(|node| node.is_folder && parse(node.name()).is_none());
    !fitting.is_empty() && fitting.len() >= strays.count()
}

/// A slash in a group's title is written as it is, so `A/B (id)` lies one folder down.
fn with_inner_groups(entries: &[Node]) -> Vec<Node> {
    let is_folder_of_ours = |node: &Node| node.is_folder && parse(node.name()).is_some();
    let is_top = entries.iter().any(|node| is_grades(node) || is_folder_of_ours(node));
    let opened = |node: &Node| {
        let inner = (is_top && !is_folder_of_ours(node)).then(|| node.children().ok()).flatten();
        let inner = inner.filter(|all| !all.is_empty() && all.iter().all(is_folder_of_ours));
        inner.unwrap_or_else(|| vec![node.clone()])
    };
    entries.iter().flat_map(opened).collect()
}

fn read(folder: &Node, entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    let entries = with_inner_groups(entries);
    let mut attached: BTreeMap<&str, Vec<Attached>> = BTreeMap::new();
    for node in entries.iter().filter(|node| !is_grades(node)) {
        let split = if node.is_folder { Some((node.name(), "")) } else { parse_flat(node.name()) };
        let Some(((key, rest), (name, id))) = split.zip(split.and_then(|(key, _)| parse(key)))
        else {
            // Sakai's page of notes on the students has a translated name.
            if paths::ending(node.name()) != "html" {
                listing.reject(node);
            }
            continue;
        };
        let identity = &mut listing.upload(key, id, node).identity;
        identity.name = unless_blank(name);
        // Several submitters, who are no group, share one folder.
        if key.contains("); ") {
            identity.members = grades::members(key);
        }
        let found = match node.is_folder {
            true => read_folder(&mut listing, key, node),
            false => read_flat_file(&mut listing, key, node, rest).into_iter().collect(),
        };
        attached.entry(key).or_default().extend(found);
    }
    let labels = Labels::new(attached.values());
    for (key, own) in attached {
        let (work, beside) = labels.split(own);
        let why = "it is not among the submitted attachments";
        let doubt = labels.doubt(&work, &beside);
        listing.unmatched.extend(beside.into_iter().map(|it| (it.node, why)));
        if let Some(upload) = listing.uploads.get_mut(key) {
            upload.doubt = doubt;
            add_work(upload, work);
        }
    }
    drop_empty(&mut listing, &entries);

    let grades = entries.iter().find(|node| node.name() == "grades.csv").and_then(|node| {
        let bytes = listing.keep(node, up_to_limit);
        listing.sheet(node, &bytes, gradebook::any_header)
    });
    let with_title = grades.as_ref().filter(|sheet| sheet.header > 0);
    let title = with_title.map(|sheet| sheet.rows[sheet.header.saturating_sub(2)].get(0));
    listing.assignment = unless_blank(title.unwrap_or(folder.name()));
    grades.iter().for_each(|sheet| grades::read_rows(sheet, &mut listing));
    listing.tell_namesakes_apart();
    listing
}

fn read_folder(listing: &mut Listing, key: &str, folder: &Node) -> Vec<Attached> {
    // Loading an unreadable folder says why, which is better than taking it for empty.
    let Ok(children) = folder.children() else {
        return vec![Attached { node: folder.clone(), label: None, file: String::new() }];
    };
    let mut attached = Vec::new();
    for node in children {
        let name = node.name().to_owned();
        if node.is_folder {
            let folder = Attached { node, label: Some(name.clone()), file: String::new() };
            attached.extend(Some(folder).filter(|_| Label::of(&name) != Label::Feedback));
        } else if is_own_file(&name) {
            read_own_file(listing, key, &node, &name);
        } else if !is_rubric(&name) {
            attached.push(Attached { node, label: None, file: name });
        }
    }
    attached
}

/// Its name is translated, but it is the only PDF that lies outside the attachments.
fn is_rubric(name: &str) -> bool {
    paths::ending(name) == "pdf"
}

/// An underscore follows the label of the student's attachments, and none that of the feedback.
fn read_flat_file(listing: &mut Listing, key: &str, node: &Node, rest: &str) -> Option<Attached> {
    if is_own_file(rest) {
        read_own_file(listing, key, node, rest);
        return None;
    }
    let (label, file) = rest.split_once('_')?;
    let (node, file) = (node.clone(), file.to_owned());
    (Label::of(label) != Label::Feedback).then(|| Attached {
        node,
        label: Some(label.into()),
        file,
    })
}

fn read_own_file(listing: &mut Listing, key: &str, node: &Node, name: &str) {
    if matches!(name, "comments.txt" | "feedbackText.html") {
        return;
    }
    let text = listing.text(node);
    let Some(upload) = listing.uploads.get_mut(key) else { return };
    match name {
        "timestamp.txt" => upload.identity.submitted = dates::absolute(&text),
        "members.txt" => upload.identity.members = grades::members(&text),
        _ if has_words(&text) => upload.typed.push((node.clone(), "submissionText.html".into())),
        _ => {}
    }
}

/// There is something outside the tags.
fn has_words(html: &str) -> bool {
    let html = format!(">{}", html.replace("&nbsp;", ""));
    html.split('<')
        .any(|part| part.split_once('>').is_some_and(|(_, text)| !text.trim().is_empty()))
}

fn add_work(upload: &mut Upload, work: Vec<Attached>) {
    let is_alone = work.iter().filter_map(|it| it.label.as_ref()).all_equal();
    let is_link = |name: &str| name.strip_prefix("attached_URL_").is_some_and(is_number);
    for Attached { node, label, file } in work {
        let inside = node.children().unwrap_or_default();
        if is_link(&file) {
            upload.typed.push((node, "link.html".into()));
        } else if !inside.is_empty() && inside.iter().all(|child| is_link(child.name())) {
            upload.typed.extend(inside.into_iter().map(|link| (link, "link.html".into())));
        } else {
            let folder = label.filter(|_| !is_alone).unwrap_or_default();
            upload.parts.push((node, paths::join(&folder, &file)));
        }
    }
}

/// Sakai makes a folder for those who handed in nothing, too.
fn drop_empty(listing: &mut Listing, entries: &[Node]) {
    let is_empty = |_: &String, upload: &mut Upload| {
        upload.parts.is_empty() && upload.typed.is_empty() && upload.doubt.is_none()
    };
    let empty: Vec<_> = listing.uploads.extract_if(.., is_empty).collect();
    for (_, Upload { identity, .. }) in empty {
        let node = entries.iter().find(|node| node.entry == identity.entry);
        if let Some(node) = node.filter(|_| identity.submitted.is_some()) {
            listing.unmatched.push((node.clone(), "it has a submission time but no work"));
        }
    }
}
