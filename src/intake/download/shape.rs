//! Finding the level of a download at which its students are, and the layout they are in.

use super::DownloadOptions;
use crate::intake::{canonical, existing};
use crate::lang::is_code;
use crate::lms::{self, FOLDERS, GIT, Listing, Lms};
use crate::paths::ending;
use crate::prelude::*;
use crate::unpack::{Node, Refusal};

/// Wrapper folders around a download.
const MOST_WRAPPERS: usize = 4;
/// More parts than this, all about one id, are students who named their files alike.
const MOST_PARTS_OF_ONE: usize = 32;

/// One listing for each part of the download.
pub fn list(path: &Path, options: &DownloadOptions<'_>) -> Result<(&'static Lms, Vec<Listing>)> {
    let place = existing(path)?;
    let is_packed = !place.is_dir();
    let top = match is_packed {
        false => Node::folder(place, canonical(options.ignore)),
        true if is_code(&place.to_string_lossy()) => return Err(one_submission(path)),
        true if !place.is_file() => return Err(Error::in_file(path, "not a file or a folder")),
        true => Node::archive(&place).map_err(|why| refused(path, why))?,
    };
    let entries = top.children().map_err(in_file(path))?;
    if let Some(found) = known_shape(&top, options).map(|(layout, listing)| (layout, vec![listing]))
    {
        return nonempty(path, &entries, found);
    }
    if let Some(found) = split_download(&entries, options) {
        return nonempty(path, &entries, found);
    }
    // Zipping a class's folder wraps it. On disk, a lone folder is a class of one.
    let inner = lone_folder(&entries).filter(|_| is_packed).and_then(|only| only.children().ok());
    let is_class = |inner: &Vec<Node>| {
        let students = inner.iter().filter(|node| node.is_folder || node.is_archive());
        students.count() > 1 && !is_one_submission(inner)
    };
    let entries = inner.filter(is_class).unwrap_or(entries);
    if options.layout.is_none() && is_one_submission(&entries) {
        return Err(one_submission(path));
    }
    let layout = options.layout.unwrap_or(&FOLDERS);
    let listing = (layout.read)(&top, &entries, &options.policy.time_zone);
    nonempty(path, &entries, (layout, vec![listing]))
}

/// Looks through any wrapper folders.
fn known_shape(top: &Node, options: &DownloadOptions<'_>) -> Option<(&'static Lms, Listing)> {
    let zone = &options.policy.time_zone;
    let (mut folder, mut beside) = (top.clone(), Vec::new());
    for depth in 0..=MOST_WRAPPERS {
        let entries = folder.children().ok()?;
        let recognised = || lms::recognise(&folder, &entries, zone);
        let found = match options.layout {
            Some(layout) if layout == &FOLDERS => return None,
            Some(layout) if layout == &GIT => recognised().filter(|(layout, _)| *layout == &GIT),
            Some(layout) => Some((layout, (layout.read)(&folder, &entries, zone)))
                .filter(|(_, listing)| !listing.uploads.is_empty()),
            None => recognised(),
        };
        // One clone further down is a student's own project, not a folder of clones.
        let is_own_project = |(layout, listing): &(&'static Lms, Listing)| {
            *layout == &GIT && depth > 0 && listing.uploads.len() < 2
        };
        if let Some((layout, mut listing)) = found.filter(|found| !is_own_project(found)) {
            listing.unmatched.extend(beside);
            return Some((layout, listing));
        }
        // The zip itself may lie beside the folder that it was unpacked into.
        let mut folders = entries.iter().filter(|node| node.is_folder);
        let (Some(only), None) = (folders.next(), folders.next()) else { return None };
        let files = entries.iter().filter(|node| !node.is_folder);
        if files.clone().filter(|node| node.is_archive()).count() > 1 {
            return None;
        }
        beside.extend(files.map(|node| (node.clone(), "it lies outside the download's folder")));
        folder = only.clone();
    }
    None
}

/// A folder of nothing but downloads from one LMS, zipped or not.
fn split_download(
    entries: &[Node],
    options: &DownloadOptions<'_>,
) -> Option<(&'static Lms, Vec<Listing>)> {
    let parts = entries.iter().map(|node| match node.is_folder {
        true => known_shape(node, options),
        false if ending(node.name()) != "zip" => None,
        false => known_shape(&Node::archive(node.plain_file()?).ok()?, options),
    });
    let parts = parts.map(|part| part.filter(|(layout, _)| *layout != &GIT));
    let (layouts, listings): (Vec<&Lms>, Vec<Listing>) = parts.collect::<Option<_>>()?;
    let layout = *layouts.first()?;
    let uploads = listings.iter().flat_map(|part| part.uploads.values());
    let is_class =
        listings.len() <= MOST_PARTS_OF_ONE || !uploads.map(|it| &it.identity.id).all_equal();
    (is_class && layouts.iter().all(|each| *each == layout)).then_some((layout, listings))
}

fn lone_folder(entries: &[Node]) -> Option<&Node> {
    entries.first().filter(|only| only.is_folder && entries.len() == 1)
}

/// A project's own folders, or code with nothing beside it that could be a student.
fn is_one_submission(entries: &[Node]) -> bool {
    let is_projects = |node: &Node| {
        node.name().starts_with('.')
            || ["src", "bin", "out", "build", "target", "lib", "test", "tests", "dist", "nbproject"]
                .contains(&node.name())
    };
    let has_code = entries.iter().any(|node| node.name() == "src" || is_code(node.name()));
    let mut students = entries.iter().filter(|node| node.is_folder || node.is_archive());
    has_code && students.all(is_projects)
}

fn nonempty(
    path: &Path,
    entries: &[Node],
    (layout, listings): (&'static Lms, Vec<Listing>),
) -> Result<(&'static Lms, Vec<Listing>)> {
    if listings.iter().any(|listing| !listing.uploads.is_empty()) {
        return Ok((layout, listings));
    }
    let found = match entries {
        [] => "it is empty".to_owned(),
        _ => format!("it holds {}", listed(entries.iter().map(Node::name))),
    };
    let advice = match layout == &FOLDERS {
        false => format!("It was read as a {} download; see --lms", layout.id),
        true => {
            "Give an LMS download, or a folder with a sub-folder or archive for each student".into()
        }
    };
    Err(Error::in_file(path, format!("no submissions here: {found}. {advice}")))
}

fn one_submission(path: &Path) -> Error {
    let command = format!("grader check {}", quoted(&path.to_string_lossy()));
    Error::in_file(path, format!("this looks like one submission, not a class; try `{command}`"))
}

fn refused(path: &Path, why: Refusal) -> Error {
    match why {
        Refusal::Scratch(cause) => Fault::io("write to", &std::env::temp_dir(), cause).into(),
        Refusal::File(what) | Refusal::Said(what) => Error::input(format!(
            "{} {what}; download it again, or unpack it and grade the folder",
            path.display()
        )),
    }
}
