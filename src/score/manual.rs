//! What people decide: marks by inspection, extensions, excusals and overrides.
//!
//! These types are also the layout of the files in the marks folder.

use jiff::Timestamp;

use super::{Anchor, CommentPlace, Roster, Rubric};
use crate::prelude::*;

/// Everything in the marks folder.
#[derive(Debug, Clone, Default)]
pub struct ManualMarks {
    pub rubric: Rubric,
    pub roster: Roster,
    pub students: BTreeMap<StudentId, StudentWork>,
}

impl ManualMarks {
    /// Those to whom a rubric item is applied.
    pub fn users(&self, item: &String) -> impl Iterator<Item = &StudentId> {
        let has_it = |work: &StudentWork| work.parts.values().any(|it| it.items.contains(item));
        self.students.iter().filter(move |(_, work)| has_it(work)).map(|(id, _)| id)
    }
}

/// A part of the assignment that a person marks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// `p1.quality` for a problem's part, `clarity` for the assignment's.
    pub name: String,
    pub problem: Option<String>,
    pub maximum: Marks,
}

impl Part {
    /// Each problem's parts, then the assignment's.
    pub fn all(assignment: &Assignment) -> Vec<Self> {
        let of_problems = assignment.problems.iter().flat_map(|problem| {
            problem.manual.iter().map(|(part, maximum)| Self {
                name: format!("{}.{part}", problem.id),
                problem: Some(problem.id.clone()),
                maximum: maximum.clone(),
            })
        });
        let of_assignment = (assignment.manual.iter()).map(|(part, maximum)| Self {
            name: part.clone(),
            problem: None,
            maximum: maximum.clone(),
        });
        of_problems.chain(of_assignment).collect()
    }

    /// The short hash of the code that this part judges.
    pub fn code(&self, student: &StudentRecord) -> String {
        code_hash(student, self.problem.as_deref())
    }
}

/// The most that an assignment can earn, from tests and by hand.
pub fn maximum(assignment: &Assignment) -> Marks {
    assignment.automatic_maximum()
        + Part::all(assignment).into_iter().map(|part| part.maximum).sum()
}

/// The short hash of one problem's code or, failing that, of the whole submission.
pub fn code_hash(student: &StudentRecord, problem: Option<&str>) -> String {
    let program = problem.and_then(|id| student.problem(id)?.program.as_ref());
    program.map_or(student.digest, |program| program.digest).short()
}

/// All that people have decided about one student or group.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudentWork {
    /// Whose row in the LMS's gradebook is theirs; empty if they have none.
    pub gradebook_key: Option<String>,
    /// For a group whose download does not list its members.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<StudentId>,
    /// For staff alone.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub private: String,
    pub extension: Option<Dated>,
    /// When the work came in, where the download does not say or is wrong.
    pub submitted: Option<Dated>,
    pub excused: Option<Decision>,
    #[serde(rename = "override", skip_serializing_if = "is_default")]
    pub overrides: Overrides,
    /// By [`Part::name`].
    #[serde(rename = "marks", skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, Marking>,
    /// On the submission as a whole. Their deductions come off the raw mark.
    #[serde(rename = "comment", skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
}

impl StudentWork {
    /// The work on one part, started if need be.
    pub fn marking(&mut self, part: &str) -> &mut Marking {
        self.parts.entry(part.to_owned()).or_default()
    }

    /// The comments on a part, or else on the submission as a whole.
    pub fn comments_on(&self, part: Option<&str>) -> &[Comment] {
        part.map_or(&self.comments, |part| self.parts.get(part).map_or(&[], |it| &it.comments))
    }

    /// Every comment, with the name of any part that it is on.
    pub fn comments_by_part(&mut self) -> impl Iterator<Item = (Option<&str>, &mut Comment)> {
        let lists = self.parts.iter_mut().map(|(name, it)| (Some(&**name), &mut it.comments));
        let lists = lists.chain([(None, &mut self.comments)]);
        lists.flat_map(|(part, comments)| comments.iter_mut().map(move |it| (part, it)))
    }

    pub fn points_into_files(&self) -> bool {
        let comments = self.parts.values().flat_map(|marking| &marking.comments);
        comments.chain(&self.comments).any(|comment| comment.file.is_some())
    }

    pub fn is_empty(&self) -> bool {
        is_default(self)
    }
}

/// A marker's work on one part.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Marking {
    /// Given directly. Items and comments are then shown, but deduct nothing.
    pub mark: Option<Marks>,
    /// The ids of the rubric items that apply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// The marker has finished, so what was not deducted is earned.
    #[serde(skip_serializing_if = "is_default")]
    pub done: bool,
    /// For staff alone.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub private: String,
    pub by: Option<String>,
    pub at: Option<Timestamp>,
    /// [`Part::code`] when it was marked.
    pub code: Option<String>,
    #[serde(rename = "comment", skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
}

impl Marking {
    pub fn is_marked(&self) -> bool {
        self.done || self.mark.is_some()
    }
}

/// A one-off remark that the student sees.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comment {
    /// Tells it from the others on its part, and outlasts edits. The store gives it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// It was sent to a group, whose members all have it under this id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: bool,
    pub text: String,
    #[serde(default, skip_serializing_if = "Marks::is_zero")]
    pub deduct: Marks,
    /// A path in the version that it was made on. To show a comment, ask [`Self::place`].
    pub file: Option<String>,
    /// From 1.
    pub line: Option<u32>,
    pub by: Option<String>,
    /// The store keeps it in a file of its own.
    #[serde(skip)]
    pub anchor: Option<Anchor>,
    /// Where it has gone since a resubmission. The store works it out.
    #[serde(skip)]
    pub followed: Option<CommentPlace>,
}

impl Comment {
    pub fn place(&self) -> CommentPlace {
        let as_made = || CommentPlace { file: self.file.clone(), line: self.line, adrift: None };
        self.followed.clone().unwrap_or_else(as_made)
    }

    /// The same words, deduction, place and author.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.text, &self.deduct, self.place(), &self.by)
            == (&other.text, &other.deduct, other.place(), &other.by)
    }

    /// Takes the words, deduction and author of `new`, unless it says just that already.
    pub fn reword(&mut self, new: &Self) -> bool {
        let differs = (&self.text, &self.deduct) != (&new.text, &new.deduct);
        if differs {
            let Self { text, deduct, by, .. } = new.clone();
            (self.text, self.deduct, self.by) = (text, deduct, by);
        }
        differs
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    pub by: String,
    pub at: Timestamp,
}

/// A decision that names a time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dated {
    pub time: Timestamp,
    /// An extension that was typed as `16:00:00`, and so does not include the rest of that minute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to_the_second: bool,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    pub by: String,
    pub at: Timestamp,
    /// For a time of submission, [`StudentRecord::handed_in`] of the work that it was given for.
    pub work: Option<String>,
}

impl Dated {
    pub fn deadline(&self) -> Deadline {
        Deadline { time: self.time, to_the_second: self.to_the_second }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    pub total: Option<Override>,
    pub penalty: Option<Override>,
    /// Replaces what a problem's tests gave.
    #[serde(rename = "problem", skip_serializing_if = "BTreeMap::is_empty")]
    pub problems: BTreeMap<String, Override>,
}

/// A number that takes the place of a computed one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub mark: Marks,
    pub reason: String,
    pub by: String,
    pub at: Timestamp,
    /// [`code_hash`] when it was decided.
    pub code: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Who marks whom.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Split {
    /// Each student's marker.
    pub students: BTreeMap<StudentId, String>,
}
