//! A saved hunt or diagnosis holds only while the instructor's side of it stays the same.

use crate::config::read_data;
use crate::intake;
use crate::lang::NOT_PROVIDED;
use crate::prelude::*;

/// Covers all of a problem that decides whether an input is fair and an output wrong.
pub fn basis(problem: &Problem) -> Result<Digest> {
    let libraries = intake::load_supplies(problem)?;
    let provided = intake::load_provided(problem, &libraries)?;
    let line_endings = (problem.raw_files, problem.crlf_input);
    let settings = (&problem.comparison, &problem.limits, &problem.io, line_endings);
    let mut hash = Digest::builder("hunt").field(libraries.digest).value(&settings);
    hash = with_data(problem.languages.add_to(hash), &read_data(&problem.data)?);
    for (role, tool) in [
        ("reference", &problem.reference),
        ("generator", &problem.generator),
        ("validator", &problem.validator),
        ("checker", &problem.checker),
    ] {
        let Some(tool) = tool else { continue };
        let provided = if role == "reference" { &provided } else { &NOT_PROVIDED };
        let name = format!("the {role} of {}", problem.id);
        let program = intake::locate_reference(&name, tool, &libraries, provided)?;
        hash = hash.field(role).field(program.digest()).value(&tool.args);
    }
    Ok(hash.finish())
}

/// A diagnosis has a hunt and marks in it, and may quote any test that was not hidden.
pub fn diagnosis_basis(problem: &Problem, of_hunts: Option<Digest>) -> Digest {
    Digest::of_value(&(of_hunts, &problem.marks, &problem.cases, &problem.groups))
}

/// Whether there were any. A hunt that was saved without its basis stays until it is regraded.
pub fn drop_outdated(assignment: &Assignment, record: &mut RunRecord) -> bool {
    let mut has_dropped = false;
    for problem in &assignment.problems {
        let now = std::cell::LazyCell::new(|| basis(problem).ok());
        let for_diagnoses = std::cell::LazyCell::new(|| Some(diagnosis_basis(problem, *now)));
        let results = record.students.iter_mut().flat_map(|student| &mut student.problems);
        for result in results.filter(|result| result.id == problem.id) {
            let is_outdated = |hunt: &mut Hunt| hunt.basis.is_some() && hunt.basis != *now;
            has_dropped |= result.hunt.take_if(is_outdated).is_some();
            has_dropped |= result.diagnosis.take_if(|it| it.basis != *for_diagnoses).is_some();
        }
    }
    has_dropped
}
