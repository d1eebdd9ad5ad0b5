//! What markers have decided about one student, in the types of `assets/server.js`.

use serde_json::{Value, json};

use super::mask::Mask;
use super::state::Snapshot;
use crate::marking::holders_of;
use crate::prelude::*;
use crate::report::pages::highlight::Colour;
use crate::score::{
    Adrift, Comment, CommentPlace, FlagKind, Gradebook, Marking, Part, PartMarks, Rubric,
    RubricItem, StudentMarks,
};
use crate::store::Placer;
use crate::store::marks::Stored;

/// How far each part has got.
pub fn standing(marks: &StudentMarks) -> Value {
    let is_finished = marks.is_finished();
    let progress = |part: &PartMarks| {
        let PartMarks { state, marks, by, code_changed: changed, .. } = part;
        // An excusal or an override gives the total without it.
        let waived = is_finished && marks.is_none();
        let marks = rounded(marks);
        json!({
            "state": state, "marks": marks, "by": by, "changed": changed, "waived": waived,
            "direct": part.is_direct,
        })
    };
    marks.manual.iter().map(progress).collect()
}

pub fn view(results: &Snapshot, student: &StudentRecord, mask: &Mask) -> Result<Value> {
    let Stored { value: mut work, revision } = results.store.student(&student.identity.id)?;
    let Stored { value: rubric, revision: rubric_revision } = results.store.rubric()?;
    let marks = Gradebook::of_one(&results.assignment, &results.record, student, &rubric, &work);
    let mut placer = Placer::new(&results.folder, student);
    placer.place(&mut work)?;
    let files = placer.current_files()?;
    let comment = |comment: &Comment| {
        let Comment { id, group, text, deduct, by, .. } = comment;
        let CommentPlace { file, line, adrift } = comment.place();
        // By position, since a path may give a name away.
        let file = files.iter().position(|(path, _)| Some(path.as_str()) == file.as_deref());
        json!({
            "id": id, "group": group, "adrift": adrift.map(|it| warning(it, mask)),
            "text": text, "deduct": deduct, "file": file, "line": line, "by": by,
        })
    };
    let part = |marks, reason, marking: Marking, offered: Vec<RubricItem>| {
        json!({
            "marks": rounded(marks),
            "reason": reason,
            "direct": marking.mark,
            "rubric": offered,
            "applied": marking.items,
            "comments": marking.comments.iter().map(comment).collect_vec(),
            "private": marking.private,
        })
    };
    let parts = marks.manual.iter().map(|it| {
        let marking = work.parts.get(&it.name).cloned().unwrap_or_default();
        let offered = offered(&rubric, &it.name, &marking.items);
        part(&it.marks, &it.reason, marking, offered)
    });
    let whole = Marking { comments: work.comments, private: work.private, ..Marking::default() };
    let flags = marks.flags.iter().filter(|flag| is_for_markers(flag.kind));
    Ok(json!({
        // An edit must quote these two.
        "revision": revision,
        "submission": student.digest,
        "rubric_revision": rubric_revision,
        "rubric_label": rubric.label,
        "flags": flags.map(|flag| &flag.text).collect_vec(),
        "parts": parts.chain([part(&marks.total, &marks.reason, whole, Vec::new())]).collect_vec(),
        "standing": standing(&marks),
    }))
}

fn warning(mut adrift: Adrift, mask: &Mask) -> Value {
    let mut since = None;
    if let Adrift::Lost { submission, file, quote, .. } = &mut adrift {
        since = Some(submission.clone());
        *file = RelPath::new(file).map(|path| mask.path(&path)).unwrap_or_default();
        // The line may be a comment or prose, in which the most is covered.
        *quote = quote.as_ref().map(|quote| mask.token(Colour::Comment, quote).into_owned());
    }
    json!({ "words": adrift.in_words(), "since": since })
}

/// How many students have one of this student's comments. The part goes by position.
pub fn holders(
    results: &Snapshot,
    student: &StudentRecord,
    part: Option<usize>,
    id: &str,
) -> Result<usize> {
    let parts = Part::all(&results.assignment);
    let part = part.and_then(|place| parts.get(place)).map(|part| &*part.name);
    let work = results.store.student(&student.identity.id)?.value;
    let comment = work.comments_on(part).iter().find(|comment| comment.id == id);
    comment.map_or(Ok(0), |comment| Ok(holders_of(&results.store, part, comment)?.len()))
}

/// The page shows changed code in its own way, and the other kinds may name the student.
fn is_for_markers(kind: FlagKind) -> bool {
    matches!(kind, FlagKind::MarksFile | FlagKind::Outdated)
}

/// An item that has left the rubric is listed too, so that it can be taken off.
fn offered(rubric: &Rubric, part: &str, applied: &[String]) -> Vec<RubricItem> {
    let current = rubric.items.iter().filter(|it| it.applies_to(part) || applied.contains(&it.id));
    let lost = applied.iter().filter(|id| rubric.item(id).is_none()).map(|id| {
        let text = format!("{id} (no longer in the rubric)");
        RubricItem { id: id.clone(), part: String::new(), text, deduct: Marks::zero() }
    });
    current.cloned().chain(lost).collect()
}
