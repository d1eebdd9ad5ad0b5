//! The layouts in which a class's work arrives, and telling them apart.

mod blackboard;
mod brightspace;
mod canvas;
mod dates;
mod folders;
mod gradescope;
mod moodle;
mod sakai;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use super::tree::Node;
use crate::model::{Identity, Layout};

const SYSTEMS: [Layout; 6] = [
    Layout::Brightspace,
    Layout::Moodle,
    Layout::Blackboard,
    Layout::Gradescope,
    Layout::Sakai,
    Layout::Canvas,
];

/// What one student handed in at one time.
pub struct Upload {
    pub identity: Identity,
    /// Each folder or file, and the path that it takes in the submission.
    pub parts: Vec<(Node, String)>,
    /// What was typed into the LMS. It is looked at only where no file came with it.
    pub typed: Vec<(Node, String)>,
}

#[derive(Default)]
pub struct Listing {
    /// By whatever the files of one upload have in common.
    pub uploads: BTreeMap<String, Upload>,
    pub assignment: Option<String>,
    /// Entries that are no student's work, each with the reason.
    pub unmatched: Vec<(Node, &'static str)>,
}

impl Listing {
    /// The upload filed under `key`, which starts with `node` if it is new.
    fn upload(&mut self, key: &str, id: &str, node: &Node) -> &mut Upload {
        self.uploads.entry(key.to_owned()).or_insert_with(|| Upload {
            identity: super::identity(id, &node.entry),
            parts: Vec::new(),
            typed: Vec::new(),
        })
    }

    fn reject(&mut self, node: &Node) {
        self.unmatched.push((node.clone(), "its name does not follow the download's pattern"));
    }

    /// The uploads outnumber the strays that could be students in a plain folder.
    fn is_convincing(&self) -> bool {
        let strays = self.unmatched.iter().filter(|(node, _)| node.is_folder || node.is_archive());
        !self.uploads.is_empty() && self.uploads.len() >= strays.count()
    }
}

/// Reads the entries of `folder` as `layout`. Times without a zone are in `zone`.
pub fn read(layout: Layout, folder: &Node, entries: &[Node], zone: &TimeZone) -> Listing {
    match layout {
        Layout::Brightspace => brightspace::read(entries, zone),
        Layout::Sakai => sakai::read(folder, entries),
        Layout::Canvas => canvas::read(entries),
        Layout::Moodle => moodle::read(entries),
        Layout::Blackboard => blackboard::read(entries, zone),
        Layout::Gradescope => gradescope::read(folder, entries),
        Layout::Git => folders::read_clones(folder, entries),
        Layout::Folders => folders::read(entries),
    }
}

/// The layout that `entries` evidently have, other than plain folders.
pub fn recognise(folder: &Node, entries: &[Node], zone: &TimeZone) -> Option<(Layout, Listing)> {
    let is_likely = |layout: &Layout| match layout {
        Layout::Sakai => sakai::is_likely(entries),
        Layout::Canvas => canvas::is_likely(entries),
        Layout::Git => folders::are_clones(entries),
        _ => true,
    };
    (SYSTEMS.into_iter().chain([Layout::Git]).filter(is_likely))
        .map(|layout| (layout, read(layout, folder, entries, zone)))
        // Sakai has a folder for everybody, even before anybody has handed anything in.
        .find(|(layout, listing)| listing.is_convincing() || *layout == Layout::Sakai)
}

/// `Name (id)` as its two parts.
fn name_and_id(text: &str) -> Option<(&str, &str)> {
    let (name, id) = text.trim().strip_suffix(')')?.rsplit_once('(')?;
    (!id.is_empty()).then(|| (name.trim(), id))
}

/// The rows of a CSV file, however many fields each has.
fn rows(text: &str, separator: u8) -> Vec<csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    reader.from_reader(text.as_bytes()).into_records().flatten().collect()
}

/// The start that all of `names` share, up to its last `separator`.
fn shared_start<'a>(names: impl IntoIterator<Item = &'a str>, separator: char) -> Option<&'a str> {
    let shared = names.into_iter().reduce(|shared, name| {
        let same = shared.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
        &shared[..shared.floor_char_boundary(same)]
    })?;
    shared.rsplit_once(separator).map(|(start, _)| start)
}
