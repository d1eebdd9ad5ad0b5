//! Canvas: files named `name[_LATE]_USER_ATTACHMENT_file`.

use super::columns::IdColumns;
use super::listing::Listing;
use super::system::{FeedbackFile, GradeItem, GradebookFormat, Lms};
use crate::paths::without_archive_ending;
use crate::prelude::*;
use crate::sheet::{Sheet, parse_lms_number};
use crate::unpack::Node;

pub static CANVAS: Lms = Lms {
    id: "canvas",
    facts: DownloadFacts { untimed: Untimed::OnTimeUnlessFlagged, ..Lms::USUAL.facts },
    read: |_, entries, _| read(entries),
    is_likely,
    lists_everybody: false,
    gradebook: Some(GradebookFormat {
        name: "Canvas",
        where_to_get_it: "use Export in the Gradebook",
        how_to_upload: "Import it in the Gradebook; Re-Upload Submissions takes the feedback.",
        is_header: |row| {
            row.has(&["student", "lastname"]) && row.has(&["id"]) && row.has(&["section"])
        },
        id_columns: |titles| IdColumns::of(titles).led_by(titles.find(&["id"])),
        // The rows of maximums and of posting policies have no id.
        student: |columns, row| {
            columns.student(row).filter(|_| !row.get(columns.keys[0]).is_empty())
        },
        item,
        excused_mark: Some("EX"),
        shares_ids: true,
        feedback_path: Some(feedback_path),
        ..GradebookFormat::USUAL
    }),
};

#[derive(Debug, PartialEq, Eq)]
pub struct CanvasName<'a> {
    pub person: &'a str,
    pub is_late: bool,
    pub user: &'a str,
    /// Empty for a text or link entry.
    pub attachment: &'a str,
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<CanvasName<'_>> {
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
        let name = CanvasName { person, is_late: late.is_some(), user, attachment, file };
        (is_number(user) || is_anonymous).then_some(name)
    })
}

/// Archives named like `lab_2024_10_ann.zip` fit the pattern, but give their "ids" away by
/// sharing them.
fn is_likely(entries: &[Node]) -> bool {
    let mut seen: BTreeMap<&str, CanvasName<'_>> = BTreeMap::new();
    entries.iter().filter_map(|node| parse(node.name())).all(|name| {
        let is_archive = without_archive_ending(name.file).is_some();
        let clashes = seen.get(name.user).is_some_and(|other| {
            other.person != name.person || (is_archive && other.attachment == name.attachment)
        });
        seen.insert(name.user, name);
        !clashes
    })
}

fn read(entries: &[Node]) -> Listing {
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

/// Titled like `Lab 1 (4471)`.
fn item(sheet: &Sheet, column: usize) -> Option<GradeItem<'_>> {
    let (item, id) = sheet.titles().get(column).strip_suffix(')')?.rsplit_once('(')?;
    let maximums = sheet.body().take(3).find(|(_, row)| row.has(&["points possible"]));
    is_number(id).then(|| (item, maximums.and_then(|(_, row)| parse_lms_number(row.get(column)))))
}

/// It must start like the student's own file, up to the attachment's id.
fn feedback_path(file: &FeedbackFile<'_>) -> Option<String> {
    let name = file.downloaded_as().last().filter(|_| file.is_own_download)?;
    let own = parse(name).filter(|own| !own.attachment.is_empty())?;
    Some(format!("{}{}", name.strip_suffix(own.file)?, file.name))
}
