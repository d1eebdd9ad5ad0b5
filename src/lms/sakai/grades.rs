//! What `grades.csv` and `members.txt` add to a folder's name.

use super::gradebook::{grade_column, is_for_groups};
use super::labels::without_accents;
use crate::lms::dates;
use crate::lms::listing::{Listing, name_and_id};
use crate::prelude::*;
use crate::sheet::{Row, Sheet};

pub fn read_rows(sheet: &Sheet, listing: &mut Listing) {
    let rows = || sheet.body().map(|(_, row)| row);
    // The second column is the id that folders have, and so comes last, to prevail.
    let by_id: BTreeMap<&str, &Row> =
        [0, 1].into_iter().flat_map(|at| rows().map(move |row| (row.get(at), row))).collect();
    let ids: BTreeSet<StudentId> =
        listing.uploads.values().map(|upload| upload.identity.id.clone()).collect();
    // A login with an accent gives way to an internal id, which the file does not hold.
    let unclaimed = rows().filter(|row| !ids.contains(&StudentId(row.get(1).to_owned())));
    let accented = unclaimed.filter(|row| !row.get(1).is_ascii());
    let by_name = grouped(accented.map(|row| (without_accents(&name_in(row)), row)));
    for upload in listing.uploads.values_mut() {
        let identity = &mut upload.identity;
        let namesakes = identity.name.as_ref().and_then(|name| by_name.get(name));
        match (by_id.get(identity.id.as_str()), namesakes.map(Vec::as_slice)) {
            (Some(row), _) => read_row(identity, row, sheet.titles()),
            (None, Some([row])) => {
                identity.username = unless_blank(row.get(1));
                read_row(identity, row, sheet.titles());
            }
            (None, _) => {}
        }
    }
}

fn name_in(row: &Row) -> String {
    format!("{}, {}", row.get(2), row.get(3))
}

/// Releases differ in the columns after the mark, and translate the titles.
fn read_row(identity: &mut Identity, row: &Row, titles: &Row) {
    let mut times = row.values().filter(|field| field.contains(':'));
    identity.submitted = identity.submitted.or_else(|| times.find_map(dates::absolute));
    identity.flagged_late = row.values().skip(grade_column(titles) + 1).any(|it| it == "Late");
    if is_for_groups(titles) {
        identity.is_group = true;
        if identity.members.is_empty() {
            identity.members = members(row.get(2));
        }
        return;
    }
    // The folder's name has lost its accents.
    let plain = |name: &str| without_accents(name).replace(|c: char| !c.is_ascii(), "");
    if identity.name.as_deref().map(plain) == Some(plain(&name_in(row))) {
        identity.name = Some(name_in(row));
    }
}

/// `Last, First(login)` or a name alone, each parted from the next by a semicolon.
pub fn members(list: &str) -> Vec<Member> {
    let member = |text: &str| match name_and_id(text) {
        // A nickname in parentheses has a space before it.
        Some((name, id)) if name.contains(',') || !text.ends_with(&format!(" ({id})")) => {
            Member::new(id, unless_blank(name))
        }
        _ => Member::named(text),
    };
    let list = unescaped(list);
    list.split([';', '\n']).map(str::trim).filter(|text| !text.is_empty()).map(member).collect()
}

/// Sakai writes `é` as `&#233;`, whose semicolon parts nothing.
fn unescaped(text: &str) -> String {
    let mut pieces = text.split("&#");
    let start = pieces.next().unwrap_or("").to_owned();
    pieces.fold(start, |text, piece| {
        let escape = piece.split_once(';');
        match escape.and_then(|(code, rest)| Some((char::from_u32(code.parse().ok()?)?, rest))) {
            Some((letter, rest)) => format!("{text}{letter}{rest}"),
            None => format!("{text}&#{piece}"),
        }
    })
}
