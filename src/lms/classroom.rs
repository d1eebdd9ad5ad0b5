//! GitHub Classroom's grades file, which says whose each clone is and when it was handed in.

use super::dates;
use super::listing::{Listing, up_to_limit};
use crate::paths;
use crate::prelude::*;
use crate::sheet::{Row, plain_title, unwrapped};
use crate::unpack::Node;

const REPOSITORY: &str = "student_repository_name";

/// A team has a row for each member, all with one repository.
struct GradesRow {
    login: Option<String>,
    /// Whatever the instructor's roster has: a login, an email address, a number or a name.
    identifier: Option<String>,
    group: Option<String>,
    submitted: Option<jiff::Timestamp>,
}

pub fn read_grades(entries: &[Node], listing: &mut Listing) {
    let mut rows = Vec::new();
    for node in entries.iter().filter(|node| !node.is_folder && paths::ending(node.name()) == "csv")
    {
        let bytes = listing.keep(node, up_to_limit);
        if !plain_title(&decode(&bytes).0).contains(&plain_title(REPOSITORY)) {
            continue;
        }
        let header = |rows: &[Row]| rows.iter().position(|row| row.has(&[REPOSITORY]));
        let Some(sheet) = listing.sheet(node, &bytes, header) else { continue };
        for (_, row) in sheet.body() {
            let field = |title| unless_blank(unwrapped(row.get(sheet.titles().find(&[title])?)));
            let details = GradesRow {
                login: field("github_username"),
                identifier: field("roster_identifier"),
                group: field("group_name"),
                submitted: field("submission_timestamp").and_then(|time| dates::absolute(&time)),
            };
            if let Some(name) = field(REPOSITORY).filter(|it| listing.uploads.contains_key(it)) {
                rows.push((name, details));
                listing.unmatched.retain(|(stray, _)| stray.entry != node.entry);
            }
        }
    }
    for (repository, rows) in grouped(rows) {
        if let Some(upload) = listing.uploads.get_mut(&repository) {
            identify(&mut upload.identity, &rows);
        }
    }
}

fn identify(identity: &mut Identity, rows: &[GradesRow]) {
    let member = |row: &GradesRow| {
        let id = row.login.as_ref().or(row.identifier.as_ref())?;
        let aliases = row.identifier.iter().cloned().collect();
        Some(Member { aliases, ..Member::new(id, row.identifier.clone()) })
    };
    let people: Vec<Member> =
        rows.iter().filter_map(member).unique_by(|member| member.id.clone()).collect();
    let group = rows.iter().find_map(|row| row.group.clone());
    identity.submitted = rows.iter().filter_map(|row| row.submitted).max();
    identity.is_group = group.is_some() || people.len() > 1;
    if identity.is_group {
        (identity.name, identity.username, identity.members) = (group, None, people);
    } else {
        identity.username = rows.iter().find_map(|row| row.login.clone());
        identity.name = rows.iter().find_map(|row| row.identifier.clone());
        identity.aliases = identity.name.iter().cloned().collect();
    }
}
