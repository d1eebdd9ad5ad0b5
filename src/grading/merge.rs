//! Joins a run with the results saved before it.

use jiff::Timestamp;

use crate::intake::Settlement;
use crate::prelude::*;

/// Why these students seem to be another class than the saved one, if they do.
pub fn why_unrelated(saved: &RunRecord, origin: &Origin, students: &[Identity]) -> Option<String> {
    let last = saved.origins.last().filter(|_| !saved.students.is_empty())?;
    let known: BTreeMap<&StudentId, &Identity> =
        saved.students.iter().map(|each| (&each.identity.id, &each.identity)).collect();
    let is_known = |student: &&Identity| {
        let same_name = |known: &&Identity| {
            known.name.is_none() || student.name.is_none() || known.name == student.name
        };
        known.get(&student.id).is_some_and(same_name)
    };
    let shared = students.iter().filter(is_known).count();
    let saved_names: Vec<&String> =
        (saved.origins.iter().filter(|each| each.layout == origin.layout))
            .filter_map(|each| each.lms_assignment.as_ref())
            .collect();
    if let Some((name, other)) = origin.lms_assignment.as_ref().zip(saved_names.last()) {
        if !saved_names.contains(&name) {
            return Some(format!(
                "it is a download of assignment {name:?}, and the saved results are of {other:?}"
            ));
        }

        if origin.facts.is_some_and(|facts| facts.unique_assignment) {
            return None;
        }
    }
    let same_place = saved.origins.iter().any(|each| each.path == origin.path);
    let related = shared == students.len()
        || (same_place && shared > 0)
        || shared * 2 > known.len().max(students.len());
    (!related).then(|| {
        let strangers = count(students.len() - shared, "student");
        format!("it would add {strangers} to the {} graded from {}", known.len(), last.path)
    })
}

/// What decides between a student's saved upload and a new one.
pub struct MergeRules<'a> {
    pub uploads: UploadRule,
    pub deadline: &'a dyn Fn(&StudentId) -> Option<Timestamp>,
    pub settlement: &'a dyn Fn(&StudentId) -> Settlement,
}

impl MergeRules<'_> {
    pub fn prefers_saved(&self, old: &StudentRecord, new: &StudentRecord) -> bool {
        // A download that holds the saved upload has already weighed it against the others.
        let has_weighed_it = match old.identity.upload() == new.identity.upload() {
            true => old.digest == new.digest || old.origin == new.origin,
            false => new.identity.uploads.contains(old.identity.upload()),
        };
        let due = (self.deadline)(&old.identity.id);
        let rank = |student: &StudentRecord| {
            let time = student.identity.submitted?;
            let is_on_time = due.is_none_or(|due| time <= due);
            Some((self.uploads == UploadRule::LatestOnTime && is_on_time, time))
        };
        !has_weighed_it && rank(old).zip(rank(new)).is_some_and(|(old, new)| old > new)
    }

    /// Uploads that only another download has may be the ones that met the cut-off.
    fn note_displaced(&self, other: &StudentRecord, counted: &mut StudentRecord) {
        let Identity { submitted, flagged_late, .. } = other.identity;
        let is_earlier = submitted < counted.identity.submitted
            || (counted.identity.flagged_late && !flagged_late);
        let name = other.identity.upload().to_owned();
        let last = is_earlier.then_some(DisplacedUpload { name, submitted, number: None });
        // An LMS may give all of a student's uploads one name.
        let is_known = |upload: &DisplacedUpload| {
            (counted.displaced.iter())
                .any(|it| it.name == upload.name && it.submitted == upload.submitted)
        };
        let elsewhere = (other.displaced.iter().cloned().chain(last))
            .filter(|upload| !is_known(upload))
            .map(|upload| DisplacedUpload { number: None, ..upload })
            .collect_vec();
        if !elsewhere.is_empty() && (self.settlement)(&counted.identity.id).upload.is_none() {
            counted.displaced.splice(0..0, elsewhere);
        }
    }

    /// Where a download lacks a student's earlier uploads, what it lacks may be in them.
    fn doubt_gaps(&self, old: &StudentRecord, new: &mut StudentRecord) {
        let Identity { id, uploads, submitted, .. } = &mut new.identity;
        if submitted.is_none() || old.identity.uploads.is_subset(uploads) {
            return;
        }
        uploads.extend(old.identity.uploads.iter().cloned());
        for problem in &mut new.problems {
            let is_gap = problem.status == Status::Missing
                || (problem.status == Status::CompileError && self.uploads == UploadRule::Overlay);
            let was_there =
                old.problem(&problem.id).is_some_and(|old| old.status != Status::Missing);
            if is_gap && was_there && !(self.settlement)(id).missing.contains(&problem.id) {
                problem.status = Status::NeedsAttention;
                let what = "Some of this work is only in an earlier download.";
                let remedy = "An instructor can put both downloads in one folder and grade that.";
                problem.message = Some(format!("{what} {remedy}"));
                problem.student_message = Some(what.to_owned());
            }
        }
    }
}

/// The saved students with the new ones in their place, and a note for each new one passed over
/// because another download has the upload that counts.
pub fn merge(
    saved: &RunRecord,
    mut run: RunRecord,
    rules: &MergeRules<'_>,
) -> (RunRecord, Vec<String>) {
    let mut notes = Vec::new();
    let mut students: BTreeMap<StudentId, StudentRecord> =
        run.students.drain(..).map(|each| (each.identity.id.clone(), each)).collect();
    for old in &saved.students {
        let id = &old.identity.id;
        match students.get_mut(id) {
            Some(new) if !rules.prefers_saved(old, new) => {
                rules.note_displaced(old, new);
                rules.doubt_gaps(old, new);
                keep_findings(old, new);
            }
            passed_over => {
                let mut kept = old.clone();
                if let Some(new) = passed_over {
                    rules.note_displaced(new, &mut kept);
                    let origin = &old.origin;
                    notes.push(format!(
                        "{id} keeps the upload in {origin}, which is the one that counts"
                    ));
                }
                students.insert(id.clone(), kept);
            }
        }
    }
    run.students = students.into_values().collect();
    let still_used = |origin: &&Origin| {
        run.origins.iter().all(|new| new.path != origin.path)
            && run.students.iter().any(|student| student.origin == origin.path)
    };
    run.origins = saved.origins.iter().filter(still_used).chain(&run.origins).cloned().collect();
    keep_earlier_suites(saved, &mut run);
    (run, notes)
}

/// Those who were not graded again must still be shown the inputs that they ran on, and the
/// reference's times.
fn keep_earlier_suites(saved: &RunRecord, run: &mut RunRecord) {
    for (id, suite) in &mut run.suites {
        let same = saved.suites.get(id).filter(|old| old.digest == suite.digest);
        let times = same.and_then(|old| old.reference_times.clone());
        suite.reference_times = suite.reference_times.take().or(times);
        let results = run.students.iter().filter_map(|student| student.problem(id));
        let in_use: HashSet<Digest> = results.map(|result| result.suite).collect();
        suite.earlier = (saved.suites.get(id).into_iter().flat_map(SuiteRecord::versions))
            .filter(|old| old.digest != suite.digest && in_use.contains(&old.digest))
            .map(|old| SuiteRecord { earlier: Vec::new(), ..old.clone() })
            .collect();
    }
}

/// A hunt or a diagnosis holds for as long as the program, the tests and its basis are the same. The basis is
/// checked whenever a record is marked, so a hunt that has none cannot be kept.
fn keep_findings(old: &StudentRecord, new: &mut StudentRecord) {
    let program = |problem: &ProblemRecord| problem.program.as_ref()?.whole_digest;
    for problem in &mut new.problems {
        let is_alike =
            |old: &&ProblemRecord| old.suite == problem.suite && program(old) == program(problem);
        let Some(old) = old.problem(&problem.id).filter(is_alike) else { continue };
        let hunt = old.hunt.clone().filter(|hunt| hunt.basis.is_some());
        problem.hunt = problem.hunt.take().or(hunt);
        let is_as_it_was = old.status == problem.status && old.passed() == problem.passed();
        let diagnosis = old.diagnosis.clone().filter(|_| is_as_it_was);
        problem.diagnosis = problem.diagnosis.take().or(diagnosis);
    }
}
