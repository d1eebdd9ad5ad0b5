//! Comments and private notes, for one student.

use super::file_choice::FileChoice;
use super::marker::{Marker, deduction, words};
use crate::prelude::*;
use crate::score::{Comment, Part, maximum};
use crate::store::Placer;

#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum CommentEdit {
    /// On the whole, on a file or on a line.
    AddComment { text: String, deduct: String, file: Option<FileChoice>, line: Option<u32> },
    /// If it was a group's, it becomes this student's own.
    EditComment {
        #[serde(flatten)]
        which: CommentChoice,
        text: String,
        deduct: String,
    },
    DeleteComment {
        #[serde(flatten)]
        which: CommentChoice,
    },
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
#[serde(rename_all = "kebab-case")]
pub enum CommentChoice {
    Id(String),
    /// Its place in the list.
    Index(usize),
}

impl CommentChoice {
    pub fn place_in(&self, comments: &[Comment]) -> Result<usize> {
        let place = match self {
            Self::Id(id) => comments.iter().position(|comment| comment.id == *id),
            Self::Index(index) => Some(*index).filter(|&index| index < comments.len()),
        };
        place.ok_or_else(|| Error::input("that comment is no longer there"))
    }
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
        match edit {
            CommentEdit::AddComment { text, deduct, file, line } => {
                let line = line.filter(|&line| line > 0 && file.is_some());
                let mut placer = Placer::new(self.folder, student);
                let place = file
                    .map(|file| file.anchored(student, &placer.current_files()?, line))
                    .transpose()?;
                let (file, anchor) = place.unzip();
                let comment = Comment { file, line, anchor, ..self.comment(part, &text, &deduct)? };
                let others: Vec<_> = comments.iter().map(|it| placer.placed(it)).try_collect()?;
                if !others.iter().any(|other| other.is_like(&comment)) {
                    comments.push(comment);
                }
            }
            CommentEdit::EditComment { which, text, deduct } => {
                let place = which.place_in(comments)?;
                if comments[place].reword(&self.comment(part, &text, &deduct)?) {
                    comments[place].group = false;
                }
            }
            CommentEdit::DeleteComment { which } => {
                comments.remove(which.place_in(comments)?);
            }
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

    pub(super) fn comment(&self, part: Option<&Part>, text: &str, deduct: &str) -> Result<Comment> {
        let maximum = part.map_or_else(|| maximum(self.assignment), |part| part.maximum.clone());
        let (text, deduct) = (words(text)?, deduction(deduct, &maximum)?);
        Ok(Comment { text, deduct, by: Some(self.name.clone()), ..Comment::default() })
    }
}
