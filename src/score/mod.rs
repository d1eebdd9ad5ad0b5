//! Turns verdicts, policy and markers' work into exact marks.

use crate::model::{Marks, Status, StudentId};

#[derive(Debug, Clone)]
pub struct Gradebook {
    /// Sorted by id.
    pub students: Vec<StudentMarks>,
    pub automatic_maximum: Marks,
    pub maximum: Marks,
}

#[derive(Debug, Clone)]
pub struct StudentMarks {
    pub id: StudentId,
    pub name: Option<String>,
    /// In the assignment's order.
    pub problems: Vec<ProblemMarks>,
    /// From tests alone; `None` while any problem is withheld.
    pub automatic: Option<Marks>,
    pub level: Option<String>,
    /// `None` until every mark is in.
    pub total: Option<Marks>,
}

#[derive(Debug, Clone)]
pub struct ProblemMarks {
    pub id: String,
    pub status: Status,
    pub passed: usize,
    pub tests: usize,
    /// `None` if withheld.
    pub marks: Option<Marks>,
}
