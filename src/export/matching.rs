//! Reading which row of the gradebook is a student's.

use crate::lms::LmsSheet;
use crate::prelude::*;
use crate::score::{Class, Directory};

/// Each of `given` is `STUDENT=KEY`. Gives the students' and the rows' own ids.
pub fn parse_matches(
    given: &[String],
    class: &Class<'_>,
    sheet: &LmsSheet,
) -> Result<Vec<(StudentId, String)>> {
    let directory = Directory::new(&class.gradebook);
    let parse = |given: &String| {
        let (student, key) = (given.rsplit_once('='))
            .ok_or_else(|| Error::input(format!("--match takes STUDENT=KEY, not `{given}`")))?;
        let found = directory.find(student).map_err(Error::input)?;
        let row = Enrolled::find(&sheet.students, key);
        let row =
            row.ok_or_else(|| sheet.sheet.error(format!("no single row has the id `{key}`")))?;
        Ok((found.id.clone(), row.id.0.clone()))
    };
    given.iter().map(parse).collect()
}
