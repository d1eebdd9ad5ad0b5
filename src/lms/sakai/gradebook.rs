//! Sakai's `grades.csv`, and the archive that takes it back with the feedback.

use crate::lms::columns::IdColumns;
use crate::lms::system::{FeedbackFile, GradeItem, GradebookFormat, one_name};
use crate::sheet::{Row, Sheet};

pub const FORMAT: GradebookFormat = GradebookFormat {
    name: "Sakai",
    where_to_get_it: "use grades.csv from the assignment's Download All, or that zip itself",
    how_to_upload: "Upload All takes the zip. Uploading again adds a second copy of the feedback.",
    is_header,
    header_by_place,
    id_columns,
    item,
    objection,
    lists_groups: |sheet| is_for_groups(sheet.titles()),
    blank_erases: true,
    groups_thousands: false,
    // Each note on a student takes a cell, under the one title.
    has_long_rows: |titles| titles.cells.len() > 7,
    feedback_path: Some(feedback_path),
    feedback_by_row: true,
    path_in_archive: Some(|sheet| format!("{}/grades.csv", root(sheet))),
    ..GradebookFormat::USUAL
};

fn is_header(row: &Row) -> bool {
    row.find(&["id"]) == Some(1)
        && row.has(&["display id", "users"])
        && matches!(row.find(&["grade"]), Some(3 | 4))
}

fn header_by_place(rows: &[Row]) -> Option<usize> {
    let [title, gap, header, ..] = rows else { return None };
    (!title.get(1).is_empty() && gap.is_blank() && header.cells.len() >= 4).then_some(2)
}

/// For reading it, as against sending it back, the header may have moved.
pub fn any_header(rows: &[Row]) -> Option<usize> {
    (rows.iter().position(is_header).or_else(|| header_by_place(rows)))
        .or_else(|| rows.iter().position(|row| !row.get(3).is_empty()))
}

/// With anonymous grading both names are one translated word, which also ends the id.
pub fn is_anonymous(row: &Row) -> bool {
    row.get(2) == row.get(3) && row.get(1).ends_with(&format!(" {}", row.get(2)))
}

pub fn grade_column(titles: &Row) -> usize {
    if is_for_groups(titles) { 3 } else { 4 }
}

/// The groups' sheet lacks one of the two name columns.
pub fn is_for_groups(titles: &Row) -> bool {
    let width = titles.values().filter(|title| !title.is_empty()).count();
    titles.find(&["grade"]).map_or(matches!(width, 4 | 6), |column| column == 3)
}

fn id_columns(titles: &Row) -> IdColumns {
    match is_for_groups(titles) {
        true => IdColumns::by_place(vec![1], vec![0]),
        false => IdColumns::by_place(vec![1, 0], vec![3, 2]),
    }
}

fn item(sheet: &Sheet, column: usize) -> Option<GradeItem<'_>> {
    (column == grade_column(sheet.titles())).then(|| (sheet.titles().get(column), None))
}

fn objection(sheet: &Sheet) -> Option<String> {
    if sheet.header != 2 {
        return Some("Sakai needs its header in the third row; use the file as downloaded".into());
    }
    let kind = sheet.rows[0].get(1);
    let has = |word: &&str| kind.to_lowercase().contains(*word);
    (["letter", "pass", "check", "ungraded"].iter().any(has))
        .then(|| format!("its grade type is {kind}; set it to points in Sakai"))
}

/// Sakai takes any path with one of these in it for a file of its own.
fn misleads_sakai(name: &str) -> bool {
    let words = ["comments", "timestamp", "feedbackText", "_submissionText"];
    words.iter().any(|word| name.contains(word)) || name.starts_with('.') || name.is_empty()
}

fn root(sheet: &Sheet) -> String {
    Some(one_name(sheet.rows[0].get(0)))
        .filter(|name| !misleads_sakai(name))
        .unwrap_or("Assignment".to_owned())
}

fn feedback_path(file: &FeedbackFile<'_>) -> Option<String> {
    Some(format!("{}/{}/{}/{}", root(file.sheet), own_folder(file)?, file.folder, file.name))
}

/// Sakai looks an anonymous folder up by its whole name. Of any other it reads only what is inside
/// the last parentheses, so any name before them serves, unless it seems anonymous.
fn own_folder(file: &FeedbackFile<'_>) -> Option<String> {
    let id = file.row.id.as_str();
    if file.sheet.body().any(|(_, row)| row.get(1) == id && is_anonymous(row)) {
        return Some(one_name(id));
    }
    let key = format!("({id})");
    let downloaded = file.downloaded_as().find_map(|part| Some(&part[..part.find(&key)?]));
    let names = downloaded.into_iter().chain(file.row.name.as_deref()).chain(["Student"]);
    let mut names = names.map(|name| one_name(&format!("{name}{key}")));
    names.find(|name| !misleads_sakai(name) && !name.contains("anonymous"))
}
