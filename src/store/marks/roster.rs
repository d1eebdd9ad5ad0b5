//! An assignment's class list, and the course's, which serves those that have none.

use super::{FORMAT, MarksStore, parse};
use crate::config::TomlFile;
use crate::prelude::*;
use crate::score::Roster;
use crate::store::atomic;

const ROSTER: &str = "roster.toml";

impl MarksStore {
    /// The one in force. Zeros are always the assignment's own choice.
    pub fn roster(&self) -> Result<Roster> {
        let mut roster = self.own_roster()?;
        if roster.students.is_empty() {
            roster.students = self.course_roster()?;
        }
        Ok(roster)
    }

    pub fn own_roster(&self) -> Result<Roster> {
        parse(&self.open(ROSTER)?)
    }

    pub fn course_roster(&self) -> Result<Vec<Enrolled>> {
        Ok(parse::<Roster>(&TomlFile::read_or_empty(&self.course_roster, FORMAT)?)?.students)
    }

    pub fn update_roster(&self, change: impl FnOnce(&mut Roster) -> Result<()>) -> Result<()> {
        let _lock = self.lock()?;
        let source = self.open(ROSTER)?;
        let mut roster = parse(&source)?;
        change(&mut roster)?;
        Ok(atomic::write_durably(&source.path, source.rewritten(FORMAT, &roster))?)
    }

    pub fn set_course_roster(&self, students: Vec<Enrolled>) -> Result<()> {
        let source = TomlFile::read_or_empty(&self.course_roster, FORMAT)?;
        let text = source.rewritten(FORMAT, &Roster { students, zeros: false });
        Ok(atomic::write_durably(&source.path, text)?)
    }
}
