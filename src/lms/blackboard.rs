//! Blackboard: files named `Title_username_attempt_DATE_file`, and a receipt for each attempt.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::columns::number_after;
use super::dates;
use super::listing::{Listing, OTHER_ASSIGNMENT, name_and_id, shared_start};
use super::system::{GradeItem, GradebookFormat, Lms};
use crate::paths;
use crate::prelude::*;
use crate::unpack::Node;

pub static BLACKBOARD: Lms = Lms {
    id: "blackboard",
    facts: DownloadFacts { untimed: Untimed::Unreadable, ..Lms::USUAL.facts },
    read: |_, entries, zone| read(entries, zone),
    gradebook: Some(GradebookFormat {
        name: "Blackboard",
        where_to_get_it: "download the Grade Center with the assignment's column",
        how_to_upload: "Upload it in the Grade Center. Blackboard takes no feedback archive.",
        is_header: |row| row.has(&["username"]) && row.values().any(|it| item(it).is_some()),
        item: |sheet, column| item(sheet.titles().get(column)),
        ..GradebookFormat::USUAL
    }),
    ..Lms::USUAL
};

#[derive(Debug, PartialEq, Eq)]
pub struct BlackboardName<'a> {
    /// `Title_username`; either may hold underscores.
    pub owner: &'a str,
    pub time: DateTime,
    /// Everything up to the end of the date.
    pub attempt: &'a str,
    /// `None` for the receipt.
    pub file: Option<&'a str>,
}

pub fn parse(name: &str) -> Option<BlackboardName<'_>> {
    // The word before the date is `attempt` only in English.
    name.match_indices('_').find_map(|(at, _)| {
        let (attempt, rest) = name.split_at_checked(at + "_2020-01-23-21-26-07".len())?;
        let time = dates::dashed(&attempt[at + 1..])?;
        let (owner, _) = name[..at].rsplit_once('_').filter(|(owner, _)| owner.contains('_'))?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        Some(BlackboardName { owner, time, attempt, file })
    })
}

#[derive(Default)]
struct Receipt {
    name: Option<String>,
    username: Option<String>,
    /// The student's own name for each file in the download.
    originals: BTreeMap<String, String>,
}

impl Receipt {
    fn read(text: &str) -> Self {
        let mut receipt = Self::default();
        let first = text.lines().next().and_then(|line| line.split_once(':'));
        if let Some((name, username)) = first.and_then(|(_, who)| name_and_id(who)) {
            (receipt.name, receipt.username) = (unless_blank(name), unless_blank(username));
        }
        let mut original = "";
        for (label, value) in text.lines().filter_map(|line| line.trim().split_once(": ")) {
            match label {
                "Original filename" => original = paths::file_name(value),
                "Filename" if !original.is_empty() => {
                    receipt
                        .originals
                        .insert(value.to_owned(), std::mem::take(&mut original).into());
                }
                _ => {}
            }
        }
        receipt
    }
}

fn read(entries: &[Node], zone: &TimeZone) -> Listing {
    let mut listing = Listing::default();
    let mut named = Vec::new();
    for node in entries {
        match parse(node.name()).filter(|_| !node.is_folder) {
            Some(name) => named.push((node, name)),
            None => listing.reject(node),
        }
    }
    let receipts: BTreeMap<&str, Receipt> = (named.iter().filter(|(_, name)| name.file.is_none()))
        .map(|(node, name)| (name.attempt, Receipt::read(&listing.text(node))))
        .collect();
    let title_by_receipt = named.iter().find_map(|(_, name)| {
        let username = receipts.get(name.attempt)?.username.as_deref()?;
        name.owner.strip_suffix(username)?.strip_suffix('_')
    });
    let title =
        title_by_receipt.or_else(|| shared_start(named.iter().map(|(_, name)| name.owner), '_'));
    listing.assignment = title.and_then(unless_blank);

    for (node, name) in &named {
        let receipt = receipts.get(name.attempt);
        let after_title = title.and_then(|title| name.owner.strip_prefix(title)?.strip_prefix('_'));
        if title_by_receipt.is_some() && after_title.is_none() {
            listing.unmatched.push(((*node).clone(), OTHER_ASSIGNMENT));
            continue;
        }
        let username = after_title.or(name.owner.rsplit('_').next()).unwrap_or(name.owner);
        let upload = listing.upload(name.attempt, username, node);
        upload.identity.name = receipt.and_then(|receipt| receipt.name.clone());
        // Somebody handed it in under a name that is not their login.
        let login = receipt.and_then(|receipt| receipt.username.as_deref());
        upload.identity.is_group = login.is_some_and(|login| !name.owner.ends_with(login));
        upload.identity.submitted = dates::in_zone(name.time, zone);
        let original = receipt.and_then(|receipt| receipt.originals.get(node.name()));
        match name.file {
            Some(file) => {
                upload.parts.push(((*node).clone(), original.map_or(file, |name| name).into()))
            }
            None => upload.typed.push(((*node).clone(), "receipt.txt".into())),
        }
    }
    listing
}

/// Titled like `Lab 1 [Total Pts: 100 Score] |664201`.
fn item(title: &str) -> Option<GradeItem<'_>> {
    let (item, _) = title.rsplit_once('|').filter(|(_, id)| is_number(id.trim()))?;
    Some((item.rsplit_once('[').map_or(item, |(name, _)| name), number_after(title, "[total pts:")))
}
