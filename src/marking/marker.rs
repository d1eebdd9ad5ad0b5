//! Who is marking, and how what they type is read.

use jiff::Timestamp;

use crate::prelude::*;
use crate::score::{Marking, Part};
use crate::sheet::parse_mark;
use crate::store::ResultsFolder;
use crate::store::marks::MarksStore;

pub struct Marker<'a> {
    pub assignment: &'a Assignment,
    pub folder: &'a ResultsFolder,
    pub store: MarksStore,
    pub name: String,
    /// To the second, as the files keep it.
    pub now: Timestamp,
}

/// The name given or, failing that, the one in the environment.
pub fn marker_name(given: Option<&str>) -> String {
    let variables = ["GRADER_MARKER", "USER", "USERNAME", "LOGNAME"];
    let usual = || variables.iter().find_map(|name| unless_blank(&std::env::var(name).ok()?));
    given.and_then(unless_blank).or_else(usual).unwrap_or_else(|| "staff".to_owned())
}

impl<'a> Marker<'a> {
    pub fn new(assignment: &'a Assignment, folder: &'a ResultsFolder, name: String) -> Self {
        let now = Timestamp::now();
        let now = Timestamp::from_second(now.as_second()).unwrap_or(now);
        let store = MarksStore::new(assignment, folder).edited_by(name.clone(), now);
        Self { assignment, folder, store, name, now }
    }

    /// Letter case matters only between parts that differ in nothing else.
    pub fn part(&self, name: &str) -> Result<Part> {
        let parts = Part::all(self.assignment);
        let exact = parts.iter().find(|part| part.name == name);
        let found =
            exact.or_else(|| parts.iter().find(|part| part.name.eq_ignore_ascii_case(name)));
        let names = parts.iter().map(|part| part.name.as_str());
        found.cloned().ok_or_else(|| Error::input(no_such("part marked by hand", name, names)))
    }

    /// Records that this marker has judged the student's code as it is now.
    pub fn sign(&self, marking: &mut Marking, part: &Part, student: &StudentRecord) {
        marking.by = Some(self.name.clone());
        marking.at = Some(self.now);
        marking.code = Some(part.code(student));
    }
}

pub fn words(typed: &str) -> Result<String> {
    unless_blank(&unix_newlines(typed))
        .ok_or_else(|| Error::input("the text is empty; write something"))
}

/// Deductions are shown with a minus sign, so people type them either way.
pub fn deduction(typed: &str, maximum: &Marks) -> Result<Marks> {
    match typed.trim() {
        "" => Ok(Marks::zero()),
        typed if typed.trim_start_matches(['-', '−']).starts_with('+') => {
            Err(Error::input(format!(
                "`{typed}` looks like a bonus, but this can only take marks off; leave out the \
                 plus sign, or give the mark directly"
            )))
        }
        typed => parse_mark(typed.strip_prefix(['-', '−']).unwrap_or(typed), maximum, false)
            .map_err(|cause| Error::input(format!("the deduction {cause}"))),
    }
}

/// The error for taking back what was never done.
pub fn undone(was_there: bool, what: &str) -> Result<()> {
    if was_there { Ok(()) } else { Err(Error::input(format!("there is no {what} to undo"))) }
}
