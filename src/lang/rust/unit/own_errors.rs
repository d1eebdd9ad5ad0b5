//! Finds the errors that tests have with no student's code at all, which are the course's.

use super::blame::file_of;
use super::compiler::{CrateKind, TestCompiler};
use super::items::text_of;
use super::protocol;
use crate::lang::rust::site::CompilerRun;
use crate::lang::rust::test_plan::PlannedTests;
use crate::lang::rust::transcript::RustcMessage;
use crate::prelude::*;

/// Errors about types, arguments and fields that no absent item brings about. A method that is not
/// found is none of them, since a student's trait could give it.
const TELLING: [&str; 12] = [
    "E0057", "E0061", "E0063", "E0277", "E0308", "E0369", "E0560", "E0600", "E0608", "E0609",
    "E0610", "E0614",
];

/// Its file, line and words.
type ErrorPlace = (RelPath, usize, String, Option<String>);

pub struct OwnErrors(BTreeSet<ErrorPlace>);

impl OwnErrors {
    /// Leaves the student's files empty on the disk.
    pub fn of(
        compiler: &TestCompiler<'_>,
        program: &Program,
        parts: &[&PlannedTests],
        files: &FileSet,
        (edition, std): (&str, &str),
    ) -> Result<Self, Fault> {
        let mut found = BTreeSet::new();
        for PlannedTests { file, .. } in parts {
            let mut alone = files.clone();
            for (_, bytes) in alone.iter_mut().filter(|it| !program.provided.contains(it.0)) {
                *bytes = Arc::default();
            }
            let text = format!("{}\n{}", text_of(files, file), protocol::probes(std));
            alone.insert(file.clone(), text.as_bytes().into());
            compiler.write(&alone)?;
            if let CompilerRun::Refused(said) =
                compiler.run(file, CrateKind::TestsAlone, edition)?
            {
                found.extend(said.errors().filter_map(place_of));
            }
        }
        Ok(Self(found))
    }

    pub fn could_have(error: &RustcMessage) -> bool {
        place_of(error).is_some()
    }

    pub fn has(&self, error: &RustcMessage) -> bool {
        place_of(error).is_some_and(|it| self.0.contains(&it))
    }
}

fn place_of(error: &RustcMessage) -> Option<ErrorPlace> {
    error.code().filter(|code| TELLING.contains(code))?;
    let span = error.spans.iter().find(|it| it.is_primary)?;
    let call = span.with_calls().last()?;
    Some((file_of(call)?, call.line_start, error.message.clone(), span.label.clone()))
}
