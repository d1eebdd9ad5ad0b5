//! Brightspace: a folder for each upload, `USER-ASSIGNMENT - NAME - DATE`, or files with that prefix.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::{Listing, dates};
use crate::intake::tree::Node;
use crate::paths::without_archive_ending;
use crate::text::{is_number, unless_blank};

#[derive(Debug, PartialEq, Eq)]
pub struct Name<'a> {
    pub user: &'a str,
    pub assignment: &'a str,
    pub person: &'a str,
    pub time: Option<DateTime>,
    /// Empty for a folder.
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    let (ids, rest) = name.split_once(" - ")?;
    let (user, assignment) = ids.split_once('-')?;
    if !is_number(user) || !is_number(assignment) {
        return None;
    }
    // A name may hold hyphens, so the date is whatever first reads as one.
    let dated = rest.match_indices("- ").find_map(|(at, _)| {
        let after = &rest[at + 2..];
        let (date, file) = after.split_once(" - ").unwrap_or((after, ""));
        // Drops the " (2)" of a second upload in the same minute.
        let date = date.split_once('(').map_or(date, |(date, _)| date);
        let time = dates::in_words(without_archive_ending(date).unwrap_or(date))?;
        Some((&rest[..at], Some(time), file))
    });
    // A date in another language still leaves us the student.
    let (person, time, file) = dated.or_else(|| {
        let (person, after) = rest.split_once(" - ")?;
        let (date, file) = after.split_once(" - ").unwrap_or((after, ""));
        date.contains("20").then_some((person, None, file))
    })?;
    Some(Name { user, assignment, person: person.trim(), time, file })
}

pub fn read(entries: &[Node], zone: &TimeZone) -> Listing {
    let mut listing = Listing::default();
    let parsed: Vec<_> = entries.iter().map(|node| (node, parse(node.name()))).collect();
    // One name may start in lower case; most of them do only where a username comes first.
    let people = parsed.iter().filter_map(|(_, name)| name.as_ref());
    let with_login = people.clone().filter(|name| split_login(name.person).is_some());
    let has_logins = with_login.count() * 2 > people.clone().count();
    let mut uploads_to: BTreeMap<&str, usize> = BTreeMap::new();
    people.for_each(|name| *uploads_to.entry(name.assignment).or_default() += 1);
    let commonest = uploads_to.into_iter().max_by_key(|(_, uploads)| *uploads);
    listing.assignment = commonest.map(|(assignment, _)| assignment.to_owned());

    for (node, name) in parsed {
        let Some(name) = name else {
            if !node.name().eq_ignore_ascii_case("index.html") {
                listing.reject(node);
            }
            continue;
        };
        if listing.assignment.as_deref() != Some(name.assignment) {
            listing.unmatched.push((node.clone(), "it was handed in for another assignment"));
            continue;
        }
        let (key, under) = match (node.is_folder, name.file) {
            (true, _) => (node.name(), ""),
            (false, "") => (node.name(), node.name()),
            (false, file) => (&node.name()[..node.name().len() - file.len()], file),
        };
        let upload = listing.upload(key, name.user, node);
        upload.parts.push((node.clone(), under.to_owned()));
        let (login, person) = (split_number(name.person))
            .or_else(|| split_login(name.person).filter(|_| has_logins))
            .unwrap_or(("", name.person));
        upload.identity.name = unless_blank(person);
        upload.identity.username = unless_blank(login);
        upload.identity.submitted = name.time.and_then(|time| dates::in_zone(time, zone));
    }
    listing
}

/// `login First Last`.
fn split_login(person: &str) -> Option<(&str, &str)> {
    let (first, rest) = person.split_once(' ')?;
    let is_lower = first.is_ascii() && !first.contains(char::is_uppercase);
    let is_login = is_lower && rest.contains(char::is_uppercase);
    (is_login || first.contains(|c: char| c.is_ascii_digit())).then_some((first, rest))
}

/// A student number in a field of its own, before or after the name.
fn split_number(person: &str) -> Option<(&str, &str)> {
    let is_id = |field: &str| !field.contains(' ') && field.contains(|c: char| c.is_ascii_digit());
    let before = person.split_once(" - ");
    let after = person.rsplit_once(" - ").map(|(name, id)| (id, name));
    before.into_iter().chain(after).find(|(id, _)| is_id(id))
}
