//! Which column of a gradebook takes the marks, and out of what.

use crate::lms::{LmsSheet, MarkColumn};
use crate::prelude::*;
use crate::score::Class;
use crate::sheet::plain_title;

/// Refuses a file that the LMS would misread, or that takes no numbers.
pub(super) fn check_layout(gradebook: &LmsSheet) -> Result<()> {
    let LmsSheet { format, sheet, students, .. } = gradebook;
    if students.is_empty() {
        return Err(sheet.error("it lists no students"));
    }
    let width = sheet.titles().cells.len();
    let mut rows =
        sheet.body().map(|(_, row)| row).filter(|_| !(format.has_long_rows)(sheet.titles()));
    if let Some(row) = rows.find(|row| row.values().skip(width).any(|cell| !cell.is_empty())) {
        let number = row.number;
        let cause = format!("row {number} has more cells than the header; export it again");
        return Err(sheet.error(cause));
    }
    (format.objection)(sheet).map_or(Ok(()), |why| Err(sheet.error(why)))
}

/// The column named, the only one, or the only one named like the assignment.
pub(super) fn choose(
    class: &Class<'_>,
    gradebook: &LmsSheet,
    named: Option<&str>,
) -> Result<MarkColumn> {
    let (lms, sheet) = (gradebook.format.name, &gradebook.sheet);
    let mut columns = gradebook.mark_columns();
    let title = |column: &MarkColumn| sheet.titles().get(column.index);
    let only =
        |fits: &dyn Fn(&MarkColumn) -> bool| columns.iter().positions(fits).exactly_one().ok();
    let is_item = |column: &MarkColumn, name: &str| plain_title(&column.item) == plain_title(name);
    let chosen = match named {
        Some(name) => (only(&|column| title(column) == name))
            .or_else(|| only(&|column| column.item == name))
            .or_else(|| only(&|column| is_item(column, name)))
            .or_else(|| only(&|column| starts_with_words(title(column), name))),
        None => only(&|_| true).or_else(|| {
            let assignment = class.assignment;
            let in_lms = class.record.origins.iter().flat_map(|origin| &origin.lms_assignment);
            let mut names = in_lms.chain([&assignment.title, &assignment.name]);
            names.find_map(|name| only(&|column| is_item(column, name)))
        }),
    };
    if let Some(place) = chosen {
        return Ok(columns.swap_remove(place));
    }
    let titles: Vec<&str> = columns.iter().map(title).collect();
    let list = titles.join("\n  ");
    Err(sheet.error(match named {
        _ if titles.is_empty() => format!(
            "it has no column for a mark in points; create the item in {lms}, then export again"
        ),
        Some(name) => format!("`{name}` is not exactly one of its columns of marks:\n  {list}"),
        None => format!("several columns could take the marks; choose with --column:\n  {list}"),
    }))
}

/// `Lab 1` starts `Lab 1 Points Grade`, but not `Lab 10`.
fn starts_with_words(title: &str, words: &str) -> bool {
    let title = title.to_lowercase();
    title.strip_prefix(&words.to_lowercase()).is_some_and(|rest| rest.starts_with(' '))
}

/// What each total is multiplied by. A different maximum is never assumed to be meant.
pub(super) fn scale(
    class: &Class<'_>,
    gradebook: &LmsSheet,
    column: &MarkColumn,
    out_of: Option<&Marks>,
) -> Result<Marks> {
    if out_of.is_some_and(Marks::is_zero) {
        return Err(Error::input("--out-of must be more than 0"));
    }
    let ours = &class.gradebook.maximum;
    let wanted = out_of.unwrap_or(ours);
    if let Some(theirs) = column.maximum.as_ref().filter(|it| it.rounded(2) != wanted.rounded(2)) {
        return Err(gradebook.sheet.error(format!(
            "`{}` is out of {theirs}, and the marks are out of {wanted}; scale them with --out-of \
             {theirs}, or change the maximum in {}",
            column.item, gradebook.format.name
        )));
    }
    Ok(if ours.is_zero() { Marks::zero() } else { wanted / ours })
}
