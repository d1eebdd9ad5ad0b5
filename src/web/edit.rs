//! The changes that the page may ask for. Each is on the disk before it is answered.

use jiff::Timestamp;
use serde::Deserialize;

use super::desk::Results;
use crate::error::{Error, Result};
use crate::model::{Digest, Marks, RelPath, StudentId};
use crate::score::{Comment, Component, Marking, Rubric, RubricItem, StudentWork};
use crate::store::marks::Update;
use crate::text::{count, unix_newlines};

#[derive(Deserialize)]
pub struct StudentEdit {
    student: String,
    revision: Digest,
    submission: Digest,
    /// `None` for the submission as a whole.
    component: Option<String>,
    change: Change,
}

/// Numbers come as they were typed.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Change {
    Item {
        id: String,
        applied: bool,
    },
    Done {
        done: bool,
    },
    /// Blank to go back to the rubric.
    Direct {
        mark: String,
    },
    Private {
        text: String,
    },
    AddComment {
        text: String,
        deduct: String,
        file: Option<usize>,
        line: Option<u32>,
    },
    EditComment {
        index: usize,
        text: String,
        deduct: String,
    },
    DeleteComment {
        index: usize,
    },
}

pub fn student(results: &Results, marker: &str, edit: StudentEdit) -> Result<Update> {
    let student = results.student(&edit.student)?;
    if student.digest != edit.submission {
        return Ok(Update::Conflict);
    }
    let component = edit.component.as_deref().map(|name| component(results, name)).transpose()?;
    let files: Vec<RelPath> = results.folder.sources(student)?.into_keys().collect();
    let rubric = results.store.rubric()?.value;
    let editor = Editor { marker, files: &files, rubric: &rubric };
    let update =
        results.store.update_student(&student.identity.id, Some(edit.revision), |work| {
            let Some(component) = &component else {
                return editor.annotate(edit.change, &mut work.comments, &mut work.private);
            };
            let marking = work.marking(&component.name);
            if editor.mark(edit.change, component, marking)? {
                marking.sign(marker, Timestamp::now(), component.code(student));
            }
            Ok(())
        })?;
    Ok(update)
}

struct Editor<'a> {
    marker: &'a str,
    files: &'a [RelPath],
    rubric: &'a Rubric,
}

impl Editor<'_> {
    /// True if the change was a judgement of the code, rather than a note.
    ///
    /// The first deduction makes a component marked. Taking the last one off undoes that, so
    /// that a slip of the finger never awards full marks.
    fn mark(&self, change: Change, component: &Component, marking: &mut Marking) -> Result<bool> {
        let before = deductions(marking);
        match change {
            Change::Item { id, applied } => {
                if applied && self.rubric.item(&id).is_none() {
                    return Err(Error::input("that item is no longer in the rubric"));
                }
                marking.items.retain(|other| *other != id);
                marking.items.extend(applied.then_some(id));
            }
            Change::Done { done } => {
                marking.done = done;
                marking.mark.take_if(|_| !done);
                return Ok(true);
            }
            Change::Direct { mark } => {
                let Component { name, maximum, .. } = component;
                marking.mark = (!mark.trim().is_empty()).then(|| number(&mark)).transpose()?;
                if marking.mark.as_ref().is_some_and(|mark| mark.is_negative() || mark > maximum) {
                    return Err(Error::input(format!("{name} is marked from 0 to {maximum}")));
                }
                return Ok(true);
            }
            note => self.annotate(note, &mut marking.comments, &mut marking.private)?,
        }
        let after = deductions(marking);
        if after != before {
            // What is left after the last item may be a group's comment, which marks nobody.
            let last_item_gone = before.0 > 0 && after.0 == 0;
            marking.done = !last_item_gone && after != (0, Marks::zero());
        }
        Ok(after != before)
    }

    fn annotate(
        &self,
        change: Change,
        comments: &mut Vec<Comment>,
        private: &mut String,
    ) -> Result<()> {
        let gone = |what: &str| Error::input(format!("that {what} is no longer there"));
        match change {
            Change::Private { text } => *private = unix_newlines(text.trim()).into_owned(),
            Change::AddComment { text, deduct, file, line } => {
                let file = file.map(|index| self.files.get(index).ok_or_else(|| gone("file")));
                let file = file.transpose()?.map(RelPath::to_string);
                let line = line.filter(|&line| line > 0 && file.is_some());
                comments.push(Comment { file, line, ..comment(&text, &deduct, self.marker)? });
            }
            Change::EditComment { index, text, deduct } => {
                let old = comments.get_mut(index).ok_or_else(|| gone("comment"))?;
                let new = comment(&text, &deduct, self.marker)?;
                *old = Comment { file: old.file.take(), line: old.line, ..new };
            }
            Change::DeleteComment { index } if index < comments.len() => {
                drop(comments.remove(index))
            }
            Change::DeleteComment { .. } => return Err(gone("comment")),
            Change::Item { .. } | Change::Done { .. } | Change::Direct { .. } => {
                return Err(Error::input("only a component takes a mark"));
            }
        }
        Ok(())
    }
}

/// The number of rubric items applied, and what the comments deduct.
fn deductions(marking: &Marking) -> (usize, Marks) {
    (marking.items.len(), marking.comments.iter().map(|comment| comment.deduct.clone()).sum())
}

#[derive(Deserialize)]
pub struct GroupEdit {
    students: Vec<String>,
    component: Option<String>,
    text: String,
    deduct: String,
    /// Takes the comment away instead.
    remove: bool,
}

/// Touches only the one comment, so it needs no revision. It marks nobody: their code is unread.
pub fn group(results: &Results, marker: &str, edit: GroupEdit) -> Result<Update> {
    let component = edit.component.as_deref().map(|name| component(results, name)).transpose()?;
    let shared = comment(&edit.text, &edit.deduct, marker)?;
    let mut ids: Vec<&StudentId> = (edit.students.iter())
        .map(|key| Ok(&results.student(key)?.identity.id))
        .collect::<Result<_>>()?;
    ids.sort();
    ids.dedup();
    results.store.update_students(ids, |_, work: &mut StudentWork| {
        let comments = match &component {
            Some(component) => &mut work.marking(&component.name).comments,
            None => &mut work.comments,
        };
        let is_shared = |comment: &Comment| comment.text == shared.text && comment.file.is_none();
        match comments.iter().find(|comment| is_shared(comment)) {
            _ if edit.remove => comments.retain(|comment| !is_shared(comment)),
            None => comments.push(shared.clone()),
            Some(given) if given.deduct == shared.deduct => {}
            Some(given) => {
                return Err(Error::input(format!(
                    "someone in the group has this comment with a deduction of {}; delete it for \
                     the group first, or word this one differently",
                    given.deduct
                )));
            }
        }
        Ok(())
    })?;
    Ok(Update::Saved)
}

#[derive(Deserialize)]
pub struct RubricEdit {
    revision: Digest,
    change: ItemChange,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum ItemChange {
    Add { component: String, text: String, deduct: String },
    Edit { id: String, text: String, deduct: String },
    Delete { id: String },
}

pub fn rubric(results: &Results, edit: RubricEdit) -> Result<Update> {
    if let ItemChange::Delete { id } = &edit.change {
        let uses =
            |work: &&StudentWork| work.components.values().any(|part| part.items.contains(id));
        let users = results.store.load()?.students.values().filter(uses).count();
        if users > 0 {
            let users = count(users, "student");
            return Err(Error::input(format!(
                "this item is applied to {users}; take it off first, or make it deduct 0"
            )));
        }
    }
    let update = results.store.update_rubric(Some(edit.revision), |rubric| {
        match edit.change {
            ItemChange::Add { component: name, text, deduct } => {
                let (text, deduct) = (words(&text)?, deduction(&deduct)?);
                let component = component(results, &name)?.name;
                rubric.items.push(RubricItem {
                    id: rubric.fresh_id(&text),
                    component,
                    text,
                    deduct,
                });
            }
            ItemChange::Edit { id, text, deduct } => {
                let item = (rubric.items.iter_mut().find(|item| item.id == id))
                    .ok_or_else(|| Error::input("that item is no longer in the rubric"))?;
                (item.text, item.deduct) = (words(&text)?, deduction(&deduct)?);
            }
            ItemChange::Delete { id } => rubric.items.retain(|item| item.id != id),
        }
        Ok(())
    })?;
    Ok(update)
}

fn component(results: &Results, name: &str) -> Result<Component> {
    (Component::all(&results.assignment).into_iter().find(|component| component.name == name))
        .ok_or_else(|| Error::input(format!("there is no component `{name}`")))
}

fn comment(text: &str, deduct: &str, marker: &str) -> Result<Comment> {
    let by = Some(marker.to_owned());
    Ok(Comment { text: words(text)?, deduct: deduction(deduct)?, by, ..Comment::default() })
}

fn words(typed: &str) -> Result<String> {
    match typed.trim() {
        "" => Err(Error::input("write something for the student to read")),
        text => Ok(unix_newlines(text).into_owned()),
    }
}

/// The page shows deductions with a minus sign, so people type them either way.
fn deduction(typed: &str) -> Result<Marks> {
    match typed.trim() {
        "" => Ok(Marks::zero()),
        typed => number(typed.strip_prefix(['-', '−']).unwrap_or(typed)),
    }
}

fn number(typed: &str) -> Result<Marks> {
    typed.trim().replace(',', ".").parse().map_err(Error::input)
}
