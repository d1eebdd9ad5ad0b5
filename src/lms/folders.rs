//! A folder, an archive or a git clone for each student.

use super::classroom;
use super::listing::{Listing, shared_start};
use super::system::Lms;
use crate::paths;
use crate::prelude::*;
use crate::unpack::Node;

const PLAIN: Lms =
    Lms { id: "folders", read: |_, entries, _| read(entries), is_likely: |_| false, ..Lms::USUAL };

pub static FOLDERS: Lms = PLAIN;

/// Known solutions as a class: each source file is a student too.
pub static PROGRAMS: Lms = Lms { read: |_, entries, _| read_programs(entries, false), ..PLAIN };

/// The same, in a folder for each verdict.
pub static FILED_PROGRAMS: Lms = Lms {
    read: |_, verdicts, _| {
        let folders = verdicts.iter().filter(|it| it.is_folder && !it.name().starts_with('.'));
        read_programs(&folders.flat_map(Node::children).flatten().collect_vec(), true)
    },
    ..PLAIN
};

pub static GIT: Lms = Lms {
    id: "git",
    read: |folder, entries, _| read_clones(folder, entries),
    is_likely: are_clones,
    ..Lms::USUAL
};

fn read(entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    for node in entries {
        let name = node.name();
        let (id, under) = match paths::without_archive_ending(name) {
            _ if name.starts_with('.') => {
                listing.unmatched.push((node.clone(), "it is hidden"));
                continue;
            }
            _ if node.is_folder => (name, ""),
            Some(id) => (id, name),
            None if node.is_link() => (name, name),
            None if node.is_archive() => (name, name),
            None => {
                listing.unmatched.push((node.clone(), "it is neither a folder nor an archive"));
                continue;
            }
        };
        listing.upload(name, id, node).parts.push((node.clone(), under.to_owned()));
    }
    listing
}

fn read_programs(entries: &[Node], names_folder: bool) -> Listing {
    let mut listing = Listing::default();
    for node in entries.iter().filter(|node| !node.name().starts_with('.')) {
        let id = if names_folder { node.entry.replace('/', "-") } else { node.name().to_owned() };
        let under = if node.is_folder { "" } else { node.name() };
        listing.upload(&id, &id, node).parts.push((node.clone(), under.to_owned()));
    }
    listing
}

fn are_clones(entries: &[Node]) -> bool {
    let folders = entries.iter().filter(|node| node.is_folder);
    folders.clone().filter(|node| node.child(".git").is_some()).count() * 2 > folders.count()
}

/// Nothing is read from a repository's history, where a student can write any name and time.
/// GitHub Classroom's grades file gives both, if it lies beside the clones.
fn read_clones(folder: &Node, entries: &[Node]) -> Listing {
    let mut listing = read(entries);
    let names: Vec<String> = listing.uploads.keys().cloned().collect();
    let shared = shared_start(names.iter().map(String::as_str), '-').filter(|_| names.len() > 1);
    let slug = folder.name().strip_suffix("-submissions").or(shared);
    listing.assignment = slug.map(String::from);
    for (name, upload) in &mut listing.uploads {
        let login = slug.and_then(|slug| name.strip_prefix(slug)?.strip_prefix('-'));
        upload.identity.username = login.and_then(unless_blank);
    }
    classroom::read_grades(entries, &mut listing);
    listing
}
