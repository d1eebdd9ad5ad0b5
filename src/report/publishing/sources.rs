//! Hashes of all that the published files are made from.

use std::sync::LazyLock;

use crate::paths::file_facts;
use crate::prelude::*;
use crate::report::pages::quoted_sources;
use crate::score::{Class, StudentMarks};
use crate::store::ResultsFolder;
use crate::threads::map_each;

/// Taken once, since a marking page may outlive the file that it was started from.
static BINARY: LazyLock<Digest> = LazyLock::new(|| {
    let facts = std::env::current_exe().ok().and_then(|path| file_facts(&path));
    // A binary that cannot be told from another trusts only what this process published.
    let process = facts.is_none().then(|| (std::process::id(), std::time::SystemTime::now()));
    Digest::of_value(&(env!("CARGO_PKG_VERSION"), facts, process))
});

/// The binary, the settings, what the suites add to them, and the record.
pub fn shared(class: &Class<'_>) -> Digest {
    let Assignment { name, revision, problems, .. } = class.assignment;
    let suites = problems.iter().map(|problem| {
        let output_tests = problem.output_tests().map(|test| &test.name).collect_vec();
        let style = problem.style.iter().map(|checker| checker.digest).collect_vec();
        (&problem.id, &problem.cases, &problem.groups, output_tests, style)
    });
    let RunRecord { format, assignment, origins, suites: graded, students } = &class.record;
    // A few at a time, so that the record is never held twice.
    let students = map_each(&students.chunks(16).collect_vec(), Digest::of_value);
    let record = (format, assignment, origins, graded, students);
    Digest::of_value(&(*BINARY, name, revision, suites.collect_vec(), record))
}

/// Each submission's marks, its members, and the code that comments point into.
pub fn of_each(class: &Class<'_>, folder: &ResultsFolder) -> Result<Vec<Digest>> {
    let members = class.gradebook.members();
    let key = |&(student, marks): &(&StudentRecord, &StudentMarks)| {
        let members = members.get(&marks.id).into_iter().flatten();
        let members = members.map(|it| (&it.id, &it.name, &it.total, it.excused, &it.reason));
        let sources = quoted_sources(student, marks, folder)?;
        Ok(Digest::of_value(&(marks, members.collect_vec(), sources)))
    };
    map_each(&class.students().collect_vec(), key).into_iter().collect()
}
