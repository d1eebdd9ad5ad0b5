//! Marking one student's work by hand.

use super::not_blank;
use crate::marking::{CommentEdit, FileChoice, Markbook, WorkEdit};
use crate::prelude::*;

/// Give one part a mark directly
#[derive(Debug, clap::Args)]
pub struct SetArgs {
    /// An id, a login or a name
    student: String,
    /// Such as p1.quality
    part: String,
    /// From 0 to the part's maximum
    #[arg(required_unless_present = "undo", allow_negative_numbers = true, value_parser = not_blank)]
    mark: Option<String>,
    /// Take the mark away; any deductions count again
    #[arg(long, conflicts_with = "mark")]
    undo: bool,
}

/// Apply rubric items to a part, which then counts as marked
#[derive(Debug, clap::Args)]
pub struct DeductArgs {
    /// An id, a login or a name
    student: String,
    /// Such as p1.quality
    part: String,
    /// Ids from `grader marks rubric`
    #[arg(required = true, value_name = "ITEM")]
    items: Vec<String>,
    /// Take the items off
    #[arg(long)]
    undo: bool,
}

/// Add a comment, perhaps with a deduction, or a private note
#[derive(Debug, clap::Args)]
pub struct CommentArgs {
    /// An id, a login or a name
    student: String,
    /// What the student will read
    text: String,
    /// Such as p1.quality [default: the submission as a whole]
    #[arg(long)]
    part: Option<String>,
    /// Take this many marks off; the part then counts as marked
    #[arg(long, value_name = "N", value_parser = not_blank)]
    deduct: Option<String>,
    /// The source or text file that it is about
    #[arg(long)]
    file: Option<String>,
    /// The line that it is about
    #[arg(long, requires = "file", value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// Keep it from the student
    #[arg(long, conflicts_with_all = ["deduct", "file"])]
    private: bool,
    /// Remove this student's comments, or note, with this text; `marks comments` picks out one
    #[arg(long, conflicts_with_all = ["deduct", "file"])]
    undo: bool,
}

/// Count parts as marked just as they stand, for the code as it is now
#[derive(Debug, clap::Args)]
pub struct ConfirmArgs {
    /// An id, a login or a name
    student: String,
    /// With no deductions, a part gets full marks [default: all that were marked before]
    #[arg(value_name = "PART")]
    parts: Vec<String>,
    /// Count the parts as not yet marked; comments and items are kept
    #[arg(long, requires = "parts")]
    undo: bool,
}

fn apply(
    book: &Markbook<'_>,
    student: &str,
    edits: Vec<(Option<&str>, WorkEdit)>,
) -> Result<StudentId> {
    let student = book.submission(student)?;
    match edits.is_empty() {
        true => book.marker.confirm_marked(student)?,
        false => book.marker.edit(student, edits, None)?,
    };
    Ok(student.identity.id.clone())
}

pub fn set(args: &SetArgs, book: &Markbook<'_>) -> Result<StudentId> {
    let mark = args.mark.clone().unwrap_or_default();
    apply(book, &args.student, vec![(Some(&args.part), WorkEdit::Direct { mark })])
}

pub fn deduct(args: &DeductArgs, book: &Markbook<'_>) -> Result<StudentId> {
    let edit =
        |id: &String| (Some(&*args.part), WorkEdit::Item { id: id.clone(), applied: !args.undo });
    apply(book, &args.student, args.items.iter().map(edit).collect())
}

pub fn comment(args: &CommentArgs, book: &Markbook<'_>) -> Result<StudentId> {
    let (part, text) = (args.part.as_deref(), args.text.clone());
    let edit = match (args.private, args.undo) {
        (false, false) => CommentEdit::AddComment {
            text,
            deduct: args.deduct.clone().unwrap_or_default(),
            file: args.file.clone().map(FileChoice::Named),
            line: args.line,
        },
        (false, true) => CommentEdit::DeleteText { text },
        (true, false) => CommentEdit::AddPrivate { text },
        (true, true) => CommentEdit::DeletePrivate { text },
    };
    // Even `--deduct 0` is a judgement of the part.
    let done = part.and(args.deduct.as_ref()).map(|_| (part, WorkEdit::Done { done: true }));
    apply(book, &args.student, [(part, WorkEdit::Comment(edit))].into_iter().chain(done).collect())
}

pub fn confirm(args: &ConfirmArgs, book: &Markbook<'_>) -> Result<StudentId> {
    let edits = args.parts.iter().map(|part| (Some(&**part), WorkEdit::Done { done: !args.undo }));
    apply(book, &args.student, edits.collect())
}
