//! Comments and private notes, for one student or for a group.

use super::deductions::Deductions;
use super::marker::{Marker, deduction, words};
use crate::prelude::*;
use crate::score::{Comment, Part, maximum};

#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum CommentEdit {
    /// On the whole, on a file or on a line.
    AddComment { text: String, deduct: String, file: Option<FileChoice>, line: Option<u32> },
    /// The comment at this place in the list.
    EditComment { index: usize, text: String, deduct: String },
    /// The comment at this place in the list.
    DeleteComment { index: usize },
    /// Every comment with this text.
    DeleteText { text: String },
    /// Replaces all the private notes.
    Private { text: String },
    /// Adds a line to the private notes.
    AddPrivate { text: String },
    /// Takes this line out of the private notes.
    DeletePrivate { text: String },
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum FileChoice {
    /// Among the student's sources, since a path may give a hidden name away.
    Position(usize),
    /// A path, or the end of one.
    Named(String),
}

/// What an edit was to take back, if that was not there.
pub type Absent = Option<String>;

impl Marker<'_> {
    pub(super) fn edit_comments(
        &self,
        student: &StudentRecord,
        part: Option<&Part>,
        (comments, private): (&mut Vec<Comment>, &mut String),
        edit: CommentEdit,
    ) -> Result<Absent> {
        let gone = || Error::input("that comment is no longer there");
        match edit {
            CommentEdit::AddComment { text, deduct, file, line } => {
                let line = line.filter(|&line| line > 0 && file.is_some());
                let file = file.map(|file| self.source(student, &file, line)).transpose()?;
                let comment = Comment { file, line, ..self.comment(part, &text, &deduct)? };
                comments.extend((!comments.contains(&comment)).then_some(comment));
            }
            CommentEdit::EditComment { index, text, deduct } => {
                let new = self.comment(part, &text, &deduct)?;
                let old = comments.get_mut(index).ok_or_else(gone)?;
                *old = Comment { file: old.file.take(), line: old.line, ..new };
            }
            CommentEdit::DeleteComment { index } if index >= comments.len() => return Err(gone()),
            CommentEdit::DeleteComment { index } => drop(comments.remove(index)),
            CommentEdit::DeleteText { text } => {
                let text = words(&text)?;
                let deleted = comments.extract_if(.., |each| each.text == text).count();
                return Ok((deleted == 0).then(|| "such comment".into()));
            }
            CommentEdit::Private { text } => *private = words(&text).unwrap_or_default(),
            CommentEdit::AddPrivate { text } => {
                *private = words(&format!("{private}\n{}", words(&text)?))?
            }
            CommentEdit::DeletePrivate { text } => {
                let (notes, note) = (format!("\n{private}\n"), format!("\n{}\n", words(&text)?));
                notes.replacen(&note, "\n", 1).trim().clone_into(private);
                return Ok((!notes.contains(&note)).then(|| "such note".into()));
            }
        }
        Ok(None)
    }

    /// Gives one comment to several students, or takes it away. It touches nothing else, so it
    /// needs no revision, and it marks nobody: their code is unread.
    pub fn comment_to_all(
        &self,
        students: BTreeSet<&StudentId>,
        part: Option<&str>,
        (text, deduct): (&str, &str),
        remove: bool,
    ) -> Result<()> {
        let part = part.map(|name| self.part(name)).transpose()?;
        let shared = self.comment(part.as_ref(), text, deduct)?;
        let is_shared = |comment: &Comment| comment.text == shared.text && comment.file.is_none();
        let fix = "delete it for the group first, or word this one differently";
        let change = |comments: &mut Vec<Comment>| {
            match comments.iter().find(|comment| is_shared(comment)) {
                _ if remove => comments.retain(|comment| !is_shared(comment)),
                None => comments.push(shared.clone()),
                Some(given) if given.deduct == shared.deduct => {}
                Some(Comment { deduct, .. }) => {
                    let what = "someone in the group has this comment with a deduction of";
                    return Err(Error::input(format!("{what} {deduct}; {fix}")));
                }
            }
            Ok(())
        };
        let rubric = self.store.rubric()?.value;
        self.store.update_students(students, |_, work| {
            let Some(part) = &part else { return change(&mut work.comments) };
            let marking = work.marking(&part.name);
            let before = Deductions::of(marking, &rubric);
            change(&mut marking.comments)?;
            marking.done &= !Deductions::of(marking, &rubric).lack_the_last_of(&before);
            Ok(())
        })
    }

    fn comment(&self, part: Option<&Part>, text: &str, deduct: &str) -> Result<Comment> {
        let maximum = part.map_or_else(|| maximum(self.assignment), |part| part.maximum.clone());
        let (text, deduct) = (words(text)?, deduction(deduct, &maximum)?);
        Ok(Comment { text, deduct, by: Some(self.name.clone()), ..Comment::default() })
    }

    /// Its path in the submission.
    fn source(
        &self,
        student: &StudentRecord,
        file: &FileChoice,
        line: Option<u32>,
    ) -> Result<String> {
        let sources = self.folder.sources(student)?;
        let (path, bytes) = match file {
            FileChoice::Position(index) => sources
                .iter()
                .nth(*index)
                .ok_or_else(|| Error::input("that file is no longer there"))?,
            FileChoice::Named(given) => {
                let exact = sources.iter().find(|(path, _)| path.as_str() == given);
                let ends_so =
                    |(path, _): &(&RelPath, _)| path.as_str().ends_with(&format!("/{given}"));
                let found = exact.or_else(|| sources.iter().filter(ends_so).exactly_one().ok());
                found.ok_or_else(|| {
                    Error::input(no_such("source file", given, sources.keys().map(RelPath::as_str)))
                })?
            }
        };
        let lines = decode_lines(bytes).lines().count().max(1);
        if line.is_some_and(|line| line as usize > lines) {
            return Err(Error::input(format!("the file ends at line {lines}")));
        }
        Ok(path.to_string())
    }
}
