//! Canvas: files named `name[_LATE]_USER_ATTACHMENT_file`, or a quiz's uploads.

pub(super) mod names;

use names::CanvasName;

use super::columns::IdColumns;
use super::listing::Listing;
use super::system::{FeedbackFile, GradeItem, GradebookFormat, Lms};
use crate::paths::without_archive_ending;
use crate::prelude::*;
use crate::sheet::Sheet;
use crate::unpack::Node;

pub static CANVAS: Lms = Lms {
    id: "canvas",
    facts: DownloadFacts {
        untimed: Untimed::OnTimeUnlessFlagged,
        id_of: IdOf::StudentOrMember,
        ..Lms::USUAL.facts
    },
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

/// A quiz has no groups and flags no late work.
const QUIZ: DownloadFacts = DownloadFacts { id_of: IdOf::StudentOrOther, ..Lms::USUAL.facts };

/// The readings that each entry's name is left with, the likeliest first.
fn parse_all(entries: &[Node]) -> Vec<Vec<CanvasName<'_>>> {
    let each = |parse: fn(&str) -> Vec<CanvasName<'_>>| -> Vec<_> {
        entries.iter().map(|it| if it.is_folder { Vec::new() } else { parse(it.name()) }).collect()
    };
    let (usual, quiz) = (each(names::readings), each(names::quiz_readings));
    let is_quiz = usual.iter().zip(&quiz).all(|(usual, quiz)| usual.is_empty() || !quiz.is_empty());
    if is_quiz {
        return quiz;
    }
    // Beside an assignment's files, a quiz's would be read with the question's id for a user's.
    let only_usual = |(usual, quiz): (_, Vec<_>)| if quiz.is_empty() { usual } else { Vec::new() };
    names::weigh(&usual.into_iter().zip(quiz).map(only_usual).collect_vec())
}

/// Archives named like `lab_2024_10_ann.zip` fit the pattern, but give their "ids" away by
/// sharing them, or by being days of the month.
fn is_likely(entries: &[Node]) -> bool {
    let all = parse_all(entries);
    let names = all.iter().filter_map(|readings| readings.first());
    let by_user = grouped(names.filter(|it| it.question.is_empty()).map(|it| (it.user, it)));
    by_user.values().all(|names| {
        let archives = names.iter().filter(|it| without_archive_ending(it.file).is_some());
        let dated = archives.clone().filter(|it| it.attachment.len() <= 2);
        names.iter().map(|it| it.person).all_equal()
            && archives.map(|it| it.attachment).all_unique()
            && (by_user.len() > 1 || dated.count() < 2)
    })
}

fn read(entries: &[Node]) -> Listing {
    let mut listing = Listing::default();
    let all = parse_all(entries);
    let has_questions = !all.iter().flatten().map(|name| name.question).all_equal();
    for (node, readings) in entries.iter().zip(&all) {
        let Some((name, others)) = readings.split_first() else {
            listing.reject(node);
            continue;
        };
        listing.facts = (!name.question.is_empty()).then_some(QUIZ);
        let owner = owner(name);
        let key = format!("{} {}", owner.id, name.person.unwrap_or(""));
        let upload = listing.upload(&key, owner.id.as_str(), node);
        upload.identity.name = owner.name;
        upload.identity.other_readings = others.iter().map(self::owner).collect();
        upload.identity.flagged_late |= name.is_late;
        let under = match has_questions {
            true => format!("question-{}/{}", name.question, name.file),
            false => name.file.to_owned(),
        };
        let parts = if name.attachment.is_empty() { &mut upload.typed } else { &mut upload.parts };
        parts.push((node.clone(), under));
    }
    listing
}

fn owner(name: &CanvasName<'_>) -> Member {
    let has_letters = |person: &&str| person.contains(char::is_alphanumeric);
    match name.person {
        // It must not pass for a user's id.
        None if is_number(name.user) => Member::new(&format!("anon_{}", name.user), None),
        person => Member::new(name.user, person.filter(has_letters).map(str::to_owned)),
    }
}

/// Titled like `Lab 1 (4471)`.
fn item(sheet: &Sheet, column: usize) -> Option<GradeItem<'_>> {
    let (item, id) = sheet.titles().get(column).strip_suffix(')')?.rsplit_once('(')?;
    let maximums = sheet.body().find(|(_, row)| row.has(&["points possible"]));
    is_number(id).then(|| (item, maximums.map(|(_, row)| row.get(column))))
}

/// It must start like the student's own file, up to the attachment's id. A quiz takes none back.
fn feedback_path(file: &FeedbackFile<'_>) -> Option<String> {
    let name = file.downloaded_as().last().filter(|_| file.is_own_download)?;
    let readings = names::readings(name);
    let of = |id: &StudentId| readings.iter().find(|it| owner(it).id == *id);
    let own = of(&file.row.id).or_else(|| of(&file.identity.id))?;
    let start = name.strip_suffix(own.file).filter(|_| !own.attachment.is_empty())?;
    // Canvas takes the first two numbers for the ids, so one in the name has to be closed up.
    let (person, ids) = start.split_at(own.person.map_or(0, str::len));
    let has_number = person.split('_').any(is_number);
    let person = if has_number { format!("n{}", person.replace('_', "")) } else { person.into() };
    Some(format!("{person}{ids}{}", file.name))
}
