//! One comment that several students have. It marks nobody, since their code is unread.

use super::comments::CommentEdit;
use super::deductions::change_unread;
use super::marker::Marker;
use crate::prelude::*;
use crate::score::{Comment, Part};
use crate::store::marks::{MarksStore, Update};
use crate::token::random_hex;

/// Older files do not say what was sent to a group, so there a copy is one that says the same.
fn is_copy(comment: &Comment, other: &Comment) -> bool {
    match (comment.group, other.group) {
        (true, true) => comment.id == other.id,
        (false, false) => comment.file.is_none() && comment.is_like(other),
        _ => false,
    }
}

/// The students who have a copy of `comment` on this part.
pub fn holders_of(
    store: &MarksStore,
    part: Option<&str>,
    comment: &Comment,
) -> Result<Vec<StudentId>> {
    let students = store.load()?.students.into_iter();
    let holders =
        students.filter(|(_, work)| work.comments_on(part).iter().any(|it| is_copy(comment, it)));
    Ok(holders.map(|(id, _)| id).collect())
}

/// By chance, since the same words may be sent to two groups.
fn new_group_id() -> Result<String> {
    Ok(Digest::of(random_hex()?).short())
}

impl Marker<'_> {
    /// Gives one comment to several students, or takes it away. It touches nothing else, so it
    /// needs no revision.
    pub fn comment_to_all(
        &self,
        students: BTreeSet<&StudentId>,
        part: Option<&str>,
        (text, deduct): (&str, &str),
        remove: bool,
    ) -> Result<()> {
        let part = part.map(|name| self.part(name)).transpose()?;
        let new = self.comment(part.as_ref(), text, deduct)?;
        let has_its_words = |comment: &Comment| comment.text == new.text && comment.file.is_none();
        // A group that has grown shares the comment that its first members were sent.
        let mut sent_before = None;
        for student in &students {
            let work = self.store.student(student)?.value;
            let mut comments = work.comments_on(part.as_ref().map(|part| &*part.name)).iter();
            sent_before = comments.find(|it| it.group && has_its_words(it)).map(|it| it.id.clone());
            if sent_before.is_some() {
                break;
            }
        }
        let id = sent_before.map_or_else(new_group_id, Ok)?;
        self.change_each(students, part.as_ref(), |comments| {
            let has_reworded_it = comments.iter().any(|comment| comment.id == id);
            match comments.iter_mut().find(|comment| has_its_words(comment)) {
                _ if remove => comments.retain(|comment| !has_its_words(comment)),
                None if has_reworded_it => {}
                None => comments.push(Comment { id: id.clone(), group: true, ..new.clone() }),
                Some(given) if given.deduct == new.deduct => {
                    (given.id, given.group) = (id.clone(), true);
                }
                Some(Comment { deduct, .. }) => {
                    return Err(Error::input(format!(
                        "someone in the group has this comment with a deduction of {deduct}; edit \
                         that one, or word this one differently"
                    )));
                }
            }
            Ok(())
        })
    }

    /// Edits or deletes one of a student's comments for all who have it.
    /// With a `revision`, nothing is saved if that student's file has changed since.
    pub fn edit_for_everyone(
        &self,
        student: &StudentId,
        part: Option<&str>,
        edit: CommentEdit,
        revision: Option<Digest>,
    ) -> Result<Update> {
        let part = part.map(|name| self.part(name)).transpose()?;
        let name = part.as_ref().map(|part| &*part.name);
        let (which, new) = match edit {
            CommentEdit::EditComment { which, text, deduct } => {
                (which, Some(self.comment(part.as_ref(), &text, &deduct)?))
            }
            CommentEdit::DeleteComment { which } => (which, None),
            _ => return Err(Error::input("only a comment can be edited or deleted for everyone")),
        };
        let work = self.store.student(student)?;
        if revision.is_some_and(|revision| revision != work.revision) {
            return Ok(Update::Conflict);
        }
        let comments = work.value.comments_on(name);
        let old = &comments[which.place_in(comments)?];
        let holders = holders_of(&self.store, name, old)?;
        if holders.is_empty() {
            return Err(Error::input("a comment on a file or a line is one student's alone"));
        }
        let id = if old.group { old.id.clone() } else { new_group_id()? };
        self.change_each(&holders, part.as_ref(), |comments| {
            match (comments.iter().position(|comment| is_copy(old, comment)), &new) {
                (Some(place), Some(new)) => {
                    let copy = &mut comments[place];
                    copy.reword(new);
                    (copy.id, copy.group) = (id.clone(), true);
                }
                (Some(place), None) => drop(comments.remove(place)),
                (None, _) => {}
            }
            Ok(())
        })?;
        Ok(Update::Saved)
    }

    fn change_each<'a>(
        &self,
        students: impl IntoIterator<Item = &'a StudentId>,
        part: Option<&Part>,
        change: impl Fn(&mut Vec<Comment>) -> Result<()>,
    ) -> Result<()> {
        let rubric = self.store.rubric()?.value;
        self.store.update_students(students, |_, work| match part {
            Some(part) => {
                change_unread(work.marking(&part.name), &rubric, |it| change(&mut it.comments))
            }
            None => change(&mut work.comments),
        })
    }
}
