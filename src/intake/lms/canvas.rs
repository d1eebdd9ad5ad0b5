//! Canvas: files named `name[_LATE]_USER_ATTACHMENT_file`.

use std::collections::BTreeMap;

use super::Listing;
use crate::intake::tree::Node;
use crate::paths::without_archive_ending;
use crate::text::{is_number, unless_blank};

#[derive(Debug, PartialEq, Eq)]
pub struct Name<'a> {
    pub person: &'a str,
    pub is_late: bool,
    pub user: &'a str,
    /// Empty for a text or link entry.
    pub attachment: &'a str,
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    // Groups, and old releases, have underscores in the name too.
    name.match_indices('_').find_map(|(at, _)| {
        let (person, rest) = (&name[..at], &name[at + 1..]);
        let late = rest.strip_prefix("LATE_").or(rest.strip_prefix("late_"));
        let (user, rest) = late.unwrap_or(rest).split_once('_')?;
        let (attachment, file) = match rest {
            "text.html" | "link.html" => ("", rest),
            _ => rest.split_once('_').filter(|(id, file)| is_number(id) && !file.is_empty())?,
        };
        let is_anonymous = person == "anon";
        let person = if is_anonymous { "" } else { person };
        (is_number(user) || is_anonymous).then_some(Name {
            person,
            is_late: late.is_some(),
            user,
            attachment,
            file,
        })
    })
}

/// Archives named like `lab_2024_10_ann.zip` fit the pattern, but give their "ids" away by
/// sharing them.
pub fn is_likely(entries: &[Node]) -> bool {
    let mut seen: BTreeMap<&str, Name<'_>> = BTreeMap::new();
    entries.iter().filter_map(|node| parse(node.name())).all(|name| {
        let is_archive = without_archive_ending(name.file).is_some();
        let clashes = seen.get(name.user).is_some_and(|other| {
            other.person != name.person || (is_archive && other.attachment == name.attachment)
        });
        seen.insert(name.user, name);
        !clashes
    })
}

pub fn read(entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    for node in entries {
        let Some(name) = parse(node.name()).filter(|_| !node.is_folder) else {
            listing.reject(node);
            continue;
        };
        let upload = listing.upload(name.user, name.user, node);
        upload.identity.name = unless_blank(name.person);
        upload.identity.flagged_late |= name.is_late;
        let parts = if name.attachment.is_empty() { &mut upload.typed } else { &mut upload.parts };
        parts.push((node.clone(), name.file.to_owned()));
    }
    listing
}
