//! Moodle: folders named `Name_PARTICIPANT_assignsubmission_file`, or files with that prefix.

use super::columns::IdColumns;
use super::listing::Listing;
use super::system::{FeedbackFile, GradeItem, GradebookFormat, Lms, one_name};
use crate::prelude::*;
use crate::sheet::{Row, Sheet, parse_lms_number, plain_title};
use crate::unpack::Node;

pub static MOODLE: Lms = Lms {
    id: "moodle",
    read: |_, entries, _| read(entries),
    gradebook: Some(GradebookFormat {
        name: "Moodle",
        where_to_get_it: "use the assignment's Download grading worksheet",
        how_to_upload: "Moodle skips rows that were graded there after you got the worksheet.",
        is_header: |row| row.has(&["identifier"]) && row.has(&["grade"]),
        header_by_place,
        id_columns,
        student,
        item,
        objection,
        changeable_column: Some("grade can be changed"),
        maximum_column: Some(MAXIMUM),
        shares_ids: true,
        feedback_path: Some(feedback_path),
        ..GradebookFormat::USUAL
    }),
    ..Lms::USUAL
};

const MAXIMUM: &str = "maximum grade";

#[derive(Debug, PartialEq, Eq)]
pub struct MoodleName<'a> {
    pub person: &'a str,
    pub participant: &'a str,
    /// Such as `file` or `onlinetext`.
    pub plugin: &'a str,
    /// Empty for a folder.
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<MoodleName<'_>> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    // The default team has no number, so its name must serve.
    let unnumbered = who.trim_end_matches('_');
    let (person, participant) =
        who.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((unnumbered, unnumbered));
    (!participant.is_empty()).then_some(MoodleName { person, participant, plugin, file })
}

fn read(entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    for node in entries {
        let Some(name) = parse(node.name()) else {
            listing.reject(node);
            continue;
        };
        let upload = listing.upload(name.participant, name.participant, node);
        upload.identity.name = unless_blank(name.person).filter(|name| name != "Participant");
        let under = if name.file.is_empty() && !node.is_folder { node.name() } else { name.file };
        let parts = if name.plugin == "file" { &mut upload.parts } else { &mut upload.typed };
        parts.push((node.clone(), under.to_owned()));
    }
    listing
}

/// The number in Moodle's `Participant 730114`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty() && !plain_title(word).is_empty())
}

fn header_by_place(rows: &[Row]) -> Option<usize> {
    let [header, first, ..] = rows else { return None };
    (header.cells.len() >= 3 && participant(first.get(0)).is_some()).then_some(0)
}

fn id_columns(titles: &Row) -> IdColumns {
    match titles.find(&["identifier"]) {
        None => IdColumns::by_place(vec![0], vec![1]),
        identifier => IdColumns::of(titles).led_by(identifier),
    }
}

fn student(columns: &IdColumns, row: &Row) -> Option<Enrolled> {
    let student = columns.student(row)?;
    let id = StudentId(participant(&student.id.0).unwrap_or(&student.id.0).to_owned());
    Some(Enrolled { id, ..student })
}

/// In a translated worksheet it could be any column.
fn item(sheet: &Sheet, column: usize) -> Option<GradeItem<'_>> {
    let titles = sheet.titles();
    let maximums = titles.find(&[MAXIMUM]).unwrap_or(column + 1);
    let maximum = sheet.body().next().and_then(|(_, row)| parse_lms_number(row.get(maximums)));
    titles
        .find(&["grade"])
        .is_none_or(|grade| grade == column)
        .then(|| (titles.get(column), maximum))
}

fn objection(sheet: &Sheet) -> Option<String> {
    let why = "it is graded on a scale; set the grade type to points in Moodle";
    sheet.titles().has(&["scale"]).then(|| why.to_owned())
}

/// Moodle ignores the person's name, but splits the whole at underscores and skips hidden files.
fn feedback_path(file: &FeedbackFile<'_>) -> Option<String> {
    let Identity { id, name, .. } = file.identity;
    let name = one_name(name.as_deref().unwrap_or("Participant")).replace('_', " ");
    let name = name.trim_start_matches(['.', '~']);
    file.is_own_download.then(|| format!("{name}_{id}_assignsubmission_file/{}", file.name))
}
