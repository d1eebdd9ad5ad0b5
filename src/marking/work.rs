//! A marker's edits to the work on one submission.

use super::comments::{Absent, CommentEdit};
use super::deductions::Deductions;
use super::marker::{Marker, deduction, undone};
use crate::prelude::*;
use crate::score::{Marking, Part};
use crate::sheet::parse_mark;
use crate::store::Placer;
use crate::store::marks::Update;

/// Numbers come as they were typed. The page sends these as JSON.
#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum WorkEdit {
    /// Puts a rubric item on, or takes it off.
    Item { id: String, applied: bool },
    /// Whether the part counts as marked.
    Done { done: bool },
    /// Blank to go back to the rubric.
    Direct { mark: String },
    #[serde(untagged)]
    Comment(CommentEdit),
}

impl Marker<'_> {
    /// Makes all of `edits` or none. Each is to a part, or else to the submission as a whole.
    /// With a `revision`, nothing is saved if the student's file has changed since.
    pub fn edit(
        &self,
        student: &StudentRecord,
        edits: Vec<(Option<&str>, WorkEdit)>,
        revision: Option<Digest>,
    ) -> Result<Update> {
        self.store.update_student(&student.identity.id, revision, |work| {
            Placer::new(self.folder, student).anchor_older(work)?;
            for (part, edit) in edits {
                let part = part.map(|name| self.part(name)).transpose()?;
                let absent = match (&part, edit) {
                    (Some(part), edit) => {
                        self.edit_part(student, part, work.marking(&part.name), edit)?
                    }
                    (None, WorkEdit::Comment(edit)) => self.edit_comments(
                        student,
                        None,
                        (&mut work.comments, &mut work.private),
                        edit,
                    )?,
                    (None, _) => {
                        let cause = "name the part to mark; only a comment needs none";
                        return Err(Error::input(cause));
                    }
                };
                // Whoever quotes the revision can see that there is nothing to take back.
                undone(absent.is_none() || revision.is_some(), &absent.unwrap_or_default())?;
            }
            Ok(())
        })
    }

    /// The first deduction makes a part marked, and taking the last one off undoes that.
    fn edit_part(
        &self,
        student: &StudentRecord,
        part: &Part,
        marking: &mut Marking,
        edit: WorkEdit,
    ) -> Result<Absent> {
        let rubric = self.store.rubric()?.value;
        let deductions = |marking: &Marking| Deductions::of(marking, &rubric);
        let before = deductions(marking);
        let (absent, deducts) = match edit {
            WorkEdit::Done { done: false } => {
                let absent = (!marking.is_marked()).then(|| format!("mark for {}", part.name));
                (marking.done, marking.mark) = (false, None);
                return Ok(absent);
            }
            WorkEdit::Done { done: true } => {
                marking.done |= marking.mark.is_none();
                self.sign(marking, part, student);
                return Ok(None);
            }
            WorkEdit::Direct { mark } if mark.trim().is_empty() => {
                return Ok(marking.mark.take().is_none().then(|| "direct mark".into()));
            }
            WorkEdit::Direct { mark } => {
                let mark = parse_mark(&mark, &part.maximum, false)
                    .map_err(|cause| Error::input(format!("{}: {cause}", part.name)))?;
                marking.mark = Some(mark);
                self.sign(marking, part, student);
                return Ok(None);
            }
            WorkEdit::Item { id, applied: false } => {
                let taken = marking.items.extract_if(.., |other| *other == id).count();
                ((taken == 0).then(|| format!("item `{id}`")), false)
            }
            WorkEdit::Item { id, applied: true } => {
                let known = || rubric.items_for(&part.name).map(|item| item.id.as_str());
                if !known().any(|known| known == id) {
                    let kind = format!("{} rubric item", part.name);
                    return Err(Error::input(no_such(&kind, &id, known())));
                }
                marking.items.extend((!marking.items.contains(&id)).then_some(id));
                (None, true)
            }
            WorkEdit::Comment(edit) => {
                let adds = match &edit {
                    CommentEdit::AddComment { deduct, .. } => deduction(deduct, &part.maximum)?,
                    _ => Marks::zero(),
                };
                let notes = (&mut marking.comments, &mut marking.private);
                let absent = self.edit_comments(student, Some(part), notes, edit)?;
                (absent, !adds.is_zero() || deductions(marking).by_comments > before.by_comments)
            }
        };
        if let Some(mark) = marking.mark.as_ref().filter(|_| deducts) {
            return Err(Error::input(format!(
                "{} was given {mark} directly, so a deduction would not count; first clear that \
                 mark on the page, or with `grader marks set --undo`",
                part.name
            )));
        }
        let after = deductions(marking);
        if deducts || after != before {
            marking.done = deducts || (marking.done && !after.lack_the_last_of(&before));
            self.sign(marking, part, student);
        }
        Ok(absent)
    }

    /// Vouches for every part that is already marked, for the code as it is now.
    pub fn confirm_marked(&self, student: &StudentRecord) -> Result<Update> {
        let (work, parts) =
            (self.store.student(&student.identity.id)?.value, Part::all(self.assignment));
        let marked =
            parts.iter().filter(|part| work.parts.get(&part.name).is_some_and(Marking::is_marked));
        let edits: Vec<_> =
            marked.map(|part| (Some(&*part.name), WorkEdit::Done { done: true })).collect();
        if edits.is_empty() {
            return Err(Error::input("nothing of theirs has been marked; name the parts"));
        }
        self.edit(student, edits, None)
    }
}
