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
    feedback_path: Some(feedback_path),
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

/// The groups' sheet lacks one of the two name columns.
fn is_for_groups(titles: &Row) -> bool {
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
    let grade = if is_for_groups(sheet.titles()) { 3 } else { 4 };
    (column == grade).then(|| (sheet.titles().get(column), None))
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

/// Sakai takes any path with `comments` in it for the instructor's comment.
fn misleads_sakai(name: &str) -> bool {
    name.contains("comments") || name.starts_with('.') || name.is_empty()
}

fn root(sheet: &Sheet) -> String {
    Some(one_name(sheet.rows[0].get(0)))
        .filter(|name| !misleads_sakai(name))
        .unwrap_or("Assignment".to_owned())
}

/// Sakai reads only what is inside the last parentheses, so any name before them serves.
fn feedback_path(file: &FeedbackFile<'_>) -> Option<String> {
    let key = format!("({})", file.row.id);
    let downloaded = file.downloaded_as().find_map(|part| Some(&part[..part.find(&key)?]));
    let names = downloaded.into_iter().chain(file.row.name.as_deref()).chain(["Student"]);
    let own =
        names.map(|name| one_name(&format!("{name}{key}"))).find(|name| !misleads_sakai(name))?;
    Some(format!("{}/{own}/{}/{}", root(file.sheet), file.folder, file.name))
}
