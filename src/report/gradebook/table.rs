//! Our own CSV files: `marks.csv`, and the sheet that markers fill in.

use crate::prelude::*;
use crate::score::{Class, MarkingState, Person, STAMP_TITLE, Stamp, StudentMarks};
use crate::sheet::as_text;

/// A row for everyone who is owed a mark.
pub(super) fn marks_csv(class: &Class<'_>) -> Vec<u8> {
    let gradebook = &class.gradebook;
    let mut header = vec!["student".to_owned(), "name".to_owned()];
    header.extend(class.assignment.problems.iter().map(|problem| as_text(&problem.id)));
    header.push("automatic".to_owned());
    header.extend(gradebook.parts.iter().map(|part| as_text(&part.name)));
    header.extend(["raw", "penalty", "total", "level", "group", "remarks"].map(str::to_owned));
    let before_total = header.len() - 4;
    let can_be_imported = !gradebook.parts.is_empty();
    header.extend(can_be_imported.then(|| STAMP_TITLE.to_owned()));

    let row = |person: &Person| {
        let marks = person.submission.map(|index| &gradebook.students[index]);
        let mut row =
            vec![as_text(person.id.as_str()), as_text(person.name.as_deref().unwrap_or(""))];
        row.extend(marks.into_iter().flat_map(parts).map(number));
        row.resize(before_total, String::new());
        let flags =
            marks.iter().flat_map(|marks| &marks.flags).map(|flag| flag.text.trim_end_matches('.'));
        let remarks = [person.reason.as_str()].into_iter().chain(flags);
        let remarks = remarks.filter(|it| !it.is_empty()).join(". ");
        row.extend([
            number(&person.total),
            as_text(marks.and_then(|marks| marks.level.as_deref()).unwrap_or("")),
            as_text(person.group.as_ref().map_or("", |group| group.as_str())),
            as_text(&remarks),
        ]);
        let stamp = person.submission.zip(marks).map(|(index, marks)| {
            let shown = marks.manual.iter().map(|part| part.marks.clone()).collect_vec();
            Stamp::new(&class.record.students[index], &gradebook.parts, &shown).to_string()
        });
        row.extend(can_be_imported.then(|| stamp.unwrap_or_default()));
        row
    };
    csv([header].into_iter().chain(gradebook.people.iter().map(row)))
}

fn parts(marks: &StudentMarks) -> impl Iterator<Item = &Option<Marks>> {
    (marks.problems.iter().map(|problem| &problem.marks))
        .chain([&marks.automatic])
        .chain(marks.manual.iter().map(|part| &part.marks))
        .chain([&marks.raw, &marks.penalty])
}

/// A row for each submission, with the manual marks given so far if `filled`.
pub fn marking_sheet(class: &Class<'_>, filled: bool) -> Vec<u8> {
    let mut header = vec!["student".to_owned(), "name".to_owned()];
    header.extend(class.gradebook.parts.iter().map(|part| as_text(&part.name)));
    header.push(STAMP_TITLE.to_owned());
    let row = |(student, marks): (&StudentRecord, &StudentMarks)| {
        let mut row =
            vec![as_text(marks.id.as_str()), as_text(marks.name.as_deref().unwrap_or(""))];
        // A forfeit is no marker's work, so it stays blank.
        let shown = (marks.manual.iter())
            .map(|it| it.marks.clone().filter(|_| filled && it.state == MarkingState::Marked))
            .collect_vec();
        row.extend(shown.iter().map(number));
        row.push(Stamp::new(student, &class.gradebook.parts, &shown).to_string());
        row
    };
    csv([header].into_iter().chain(class.students().map(row)))
}

fn number(marks: &Option<Marks>) -> String {
    marks.as_ref().map(Marks::to_string).unwrap_or_default()
}

fn csv(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    // Semicolons are quoted too, since some spreadsheets split at them.
    let cell = |cell: &String| match cell.contains([',', ';', '"']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    let text: String = rows.map(|row| row.iter().map(cell).join(",") + "\n").collect();
    // Excel needs the mark to read accents; scripts are spared it when there are none.
    [if text.is_ascii() { &[][..] } else { BOM }, text.as_bytes()].concat()
}
