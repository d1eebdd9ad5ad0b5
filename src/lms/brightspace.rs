//! Brightspace: a folder for each upload, `USER-ASSIGNMENT - NAME - DATE`, or files with that prefix.
//! Some sites join the fields after the ids with underscores.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::columns::number_after;
use super::dates;
use super::listing::{Listing, OTHER_ASSIGNMENT};
use super::system::{FeedbackFile, GradeItem, GradebookFormat, Lms};
use crate::paths::without_archive_ending;
use crate::prelude::*;
use crate::sheet::{Row, Sheet, SheetEdit};
use crate::unpack::Node;

pub static BRIGHTSPACE: Lms = Lms {
    id: "brightspace",
    facts: DownloadFacts {
        untimed: Untimed::Unreadable,
        private_ids: true,
        unique_assignment: true,
        ..Lms::USUAL.facts
    },
    read: |_, entries, zone| read(entries, zone),
    gradebook: Some(GradebookFormat {
        name: "Brightspace",
        aliases: &["d2l"],
        where_to_get_it: "export Grades with Username or OrgDefinedId, names and Points grade",
        how_to_upload: "Importing it publishes the marks, if the item is linked to an assignment.",
        is_header,
        item,
        bare: Some(bare),
        feedback_path: Some(feedback_path),
        ..GradebookFormat::USUAL
    }),
    ..Lms::USUAL
};

const KEYS: [&str; 2] = ["orgdefinedid", "username"];
const POINTS: &str = " points grade";

#[derive(Debug, PartialEq, Eq)]
pub struct BrightspaceName<'a> {
    pub user: &'a str,
    pub assignment: &'a str,
    pub person: &'a str,
    pub time: Option<DateTime>,
    /// Empty for a folder.
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<BrightspaceName<'_>> {
    let (ids, rest) = name.split_once(" - ")?;
    let (user, assignment) = ids.split_once('-')?;
    if !is_number(user) || !is_number(assignment) {
        return None;
    }
    // A name may hold hyphens, so the date is whatever first reads as one.
    let dated = rest.match_indices("- ").find_map(|(at, _)| {
        let after = &rest[at + 2..];
        let (date, file) = after.split_once(" - ").unwrap_or((after, ""));
        Some((&rest[..at], Some(time_in(date)?), file))
    });
    // A date in another language still leaves us the student.
    let undated = |separator: &str| {
        rest.match_indices(separator).find_map(|(at, _)| {
            let after = &rest[at + separator.len()..];
            let (date, file) = after.split_once(separator).unwrap_or((after, ""));
            (date.contains("20") && date.contains(' ')).then_some((&rest[..at], None, file))
        })
    };
    let (person, time, file) =
        dated.or_else(|| underscored(rest)).or_else(|| undated(" - ")).or_else(|| undated("_"))?;
    Some(BrightspaceName { user, assignment, person: person.trim(), time, file })
}

/// Drops the " (2)" of a second upload in the same minute.
fn time_in(date: &str) -> Option<DateTime> {
    let date = date.split_once('(').map_or(date, |(date, _)| date);
    // `Marco_Jan 23` only seems to start with a month.
    date.trim_start().split(' ').next().filter(|first| !first.contains('_'))?;
    dates::in_words(without_archive_ending(date).unwrap_or(date))
}

/// `First_Last_DATE_file`. The time may hold an underscore too, as in `9_26 PM`.
fn underscored(fields: &str) -> Option<(&str, Option<DateTime>, &str)> {
    fields.match_indices('_').find_map(|(at, _)| {
        let after = &fields[at + 1..];
        let ends = after.match_indices('_').map(|(end, _)| end).chain([after.len()]);
        let (end, time) = ends.take(2).find_map(|end| Some((end, time_in(&after[..end])?)))?;
        Some((&fields[..at], Some(time), after.get(end + 1..).unwrap_or("")))
    })
}

fn read(entries: &[Node], zone: &TimeZone) -> Listing {
    let mut listing = Listing::default();
    let parsed: Vec<_> = entries.iter().map(|node| (node, parse(node.name()))).collect();
    // One name may start in lower case; most of them do only where a username comes first.
    let people = parsed.iter().filter_map(|(_, name)| name.as_ref());
    let with_login = people.clone().filter(|name| split_login(&spaced(name.person)).is_some());
    let has_logins = with_login.count() * 2 > people.clone().count();
    let uploads_to = grouped(people.map(|name| (name.assignment, ())));
    let commonest = uploads_to.into_iter().max_by_key(|(_, uploads)| uploads.len());
    listing.assignment = commonest.map(|(assignment, _)| assignment.to_owned());

    for (node, name) in parsed {
        let Some(name) = name else {
            if !node.name().eq_ignore_ascii_case("index.html") {
                listing.reject(node);
            }
            continue;
        };
        if listing.assignment.as_deref() != Some(name.assignment) {
            listing.unmatched.push((node.clone(), OTHER_ASSIGNMENT));
            continue;
        }
        let (key, under) = match (node.is_folder, name.file) {
            (true, _) => (node.name(), ""),
            (false, "") => (node.name(), node.name()),
            (false, file) => (&node.name()[..node.name().len() - file.len()], file),
        };
        let upload = listing.upload(key, name.user, node);
        upload.parts.push((node.clone(), under.to_owned()));
        let person = spaced(name.person);
        let (login, person) = (split_number(&person))
            .or_else(|| split_login(&person).filter(|_| has_logins))
            .unwrap_or(("", &person));
        upload.identity.name = unless_blank(person);
        upload.identity.username = unless_blank(login);
        upload.identity.submitted = name.time.and_then(|time| dates::in_zone(time, zone));
    }
    listing
}

/// Where spaces part the words, an underscore is part of a login.
fn spaced(person: &str) -> String {
    let first = person.split(' ').next().and_then(|word| word.split_once('_'));
    let is_joined = first.is_some_and(|(_, rest)| rest.contains(char::is_uppercase));
    if is_joined { person.replace('_', " ") } else { person.to_owned() }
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

fn is_header(row: &Row) -> bool {
    let has_points = || row.values().any(|title| title.to_lowercase().contains(POINTS));
    row.has(&KEYS) && (row.has(&["end-of-line indicator", "orgdefinedid"]) || has_points())
}

fn item(sheet: &Sheet, column: usize) -> Option<GradeItem<'_>> {
    let title = sheet.titles().get(column);
    let (item, rest) = title.split_at(title.to_ascii_lowercase().rfind(POINTS)?);
    Some((item, number_after(rest, "maxpoints:")))
}

/// The keys, the marks that change and the end of the line.
fn bare(sheet: &Sheet, item: &str, marks: &[(usize, Option<&str>)]) -> Vec<SheetEdit> {
    let keys: Vec<usize> = KEYS.iter().filter_map(|key| sheet.titles().find(&[key])).collect();
    let line = |row: usize, rest: [&str; 2]| {
        let keys = keys.iter().map(|&key| sheet.rows[row].get(key));
        sheet.rewrite(row, &keys.chain(rest).collect::<Vec<_>>())
    };
    let header = line(sheet.header, [&format!("{item} Points Grade"), "End-of-Line Indicator"]);
    let rows = marks
        .iter()
        .map(|&(row, mark)| mark.map_or_else(|| sheet.remove(row), |mark| line(row, [mark, "#"])));
    rows.chain([header]).collect()
}

/// In the upload's folder or, for a flat download, in what would have been that.
fn feedback_path(file: &FeedbackFile<'_>) -> Option<String> {
    let (name, parts) = file.downloaded_as().find_map(|name| Some((name, parse(name)?)))?;
    let without_file = |gap| name.strip_suffix(parts.file)?.strip_suffix(gap);
    let folder = without_file(" - ").or_else(|| without_file("_")).unwrap_or(name);
    file.is_own_download.then(|| format!("{folder}/{}", file.name))
}
