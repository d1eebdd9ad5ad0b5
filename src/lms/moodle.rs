//! Moodle: folders named `Name_PARTICIPANT_assignsubmission_file`, or files with that prefix.
//!
//! A team's number is its group's, which may equal any participant's. Older releases instead give
//! each member a copy, named `Team-Name_PARTICIPANT_…`.

use super::columns::IdColumns;
use super::listing::Listing;
use super::system::{FeedbackFile, GradeItem, GradebookFormat, Lms, one_name};
use crate::prelude::*;
use crate::sheet::{Row, Sheet, plain_title};
use crate::unpack::Node;

pub static MOODLE: Lms = Lms {
    id: "moodle",
    facts: DownloadFacts { id_of: IdOf::StudentOrOther, ..Lms::USUAL.facts },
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
        groups_thousands: false,
        shares_ids: true,
        feedback_path: Some(feedback_path),
        ..GradebookFormat::USUAL
    }),
    ..Lms::USUAL
};

/// The title of the column of teams. In any other language the teams go unrecognised.
const GROUP: [&str; 13] = [
    "group",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
    "grupp",
    "grupa",
    "grup",
    "skupina",
    "ryhmä",
    "группа",
    "グループ",
];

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
    let names: Vec<_> = entries.iter().filter_map(|node| parse(node.name())).collect();
    // Blind marking gives everybody one name, in the language of the download.
    let is_blind = names.iter().map(|name| name.person).all_equal()
        && !names.iter().map(|name| name.participant).all_equal();
    for node in entries {
        let Some(name) = parse(node.name()) else {
            listing.reject(node);
            continue;
        };
        let upload = listing.upload(name.participant, name.participant, node);
        let is_hidden = is_blind || name.person.rsplit('-').next() == Some("Participant");
        upload.identity.name = unless_blank(name.person).filter(|_| !is_hidden);
        upload.identity.is_group = !is_number(name.participant);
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
        None => IdColumns { group: titles.find(&GROUP), ..IdColumns::by_place(vec![0], vec![1]) },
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
    let maximums = titles.find(&["maximum grade"]).unwrap_or(column + 1);
    let maximum = sheet.body().next().map(|(_, row)| row.get(maximums));
    titles
        .find(&["grade"])
        .is_none_or(|grade| grade == column)
        .then(|| (titles.get(column), maximum))
}

fn objection(sheet: &Sheet) -> Option<String> {
    let why = "it is graded on a scale; set the grade type to points in Moodle";
    sheet.titles().has(&["scale"]).then(|| why.to_owned())
}

/// Each release reads back the names that it writes, and older ones no others. It skips hidden
/// files, and the default team, which has no number.
fn feedback_path(file: &FeedbackFile<'_>) -> Option<String> {
    let entry = file.downloaded_as().last().filter(|_| file.is_own_download)?;
    let own = parse(entry).filter(|own| is_number(own.participant))?;
    let name = one_name(own.person).replace('_', " ");
    let name = name.trim_start_matches(['.', '~']);
    let gap = match own.file {
        "" if entry.ends_with('_') => "_/",
        "" => "/",
        _ => "_",
    };
    Some(format!("{name}_{}_assignsubmission_file{gap}{}", own.participant, file.name))
}
