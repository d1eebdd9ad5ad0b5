//! Tells a unit test that a student failed from one that nobody could have passed.

use super::builds::Builds;
use super::sessions::TestSessions;
use super::suite::{BuildKind, Suite};
use crate::intake::load_one;
use crate::prelude::*;

impl Suite<'_> {
    /// Why the mark must wait, if a test that counts did not run for a reason that is the course's.
    /// Where the reference shows that the reason is the student's, the signs of doubt are dropped.
    pub(super) fn doubt_about(&self, cases: &mut [CaseRecord]) -> Option<Explanation> {
        for CaseRecord { name, failure, .. } in cases {
            let Some(failure) = failure.as_mut().filter(|it| never_ran(it)) else { continue };
            let is_needed = self.problem.groups.iter().any(|group| group.has(name));
            if !is_needed && self.problem.case(name).is_some_and(|case| case.weight.is_zero()) {
                failure.outside.clear();
                continue;
            }
            let remedy = |failure: &Failure| {
                let why = failure.message.trim_end_matches('.');
                format!("mend that test or give it weight 0, and grade again. {why}")
            };
            let Some(failures) = self.reference_failures.get_or_init(|| self.try_reference())
            else {
                if failure.outside.contains(&OutsideCause::Refused) {
                    let what = format!(
                        "The test {name} could not be run, and the cause may be a mistake in the \
                         course's set-up."
                    );
                    let or_ask = "name a `reference`, which would show whose mistake it is; or";
                    return Some(Explanation::new(what, &format!("{or_ask} {}", remedy(failure))));
                }
                continue;
            };
            if let Some(own) = failures.get(name).filter(|it| never_ran(it)) {
                let what = format!(
                    "The test {name} does not run on the course's own solution either. This is a \
                     mistake in the course's set-up."
                );
                return Some(Explanation::new(what, &remedy(own)));
            }
            failure.outside.clear();
        }
        None
    }

    fn try_reference(&self) -> Option<BTreeMap<String, Failure>> {
        let reference = load_one(&self.problem.reference.as_ref()?.path, &[]).ok()?;
        let is_unit = |kind: &BuildKind| *kind != BuildKind::Program;
        let builds = Builds::of_unit_tests(self, &reference);
        if builds.stopped.is_some() {
            return None;
        }
        let mut sessions = TestSessions::default();
        let steps = [false, true].into_iter().flat_map(|hidden| self.steps_that_are(hidden));
        let records = (steps.filter(|step| is_unit(&self.kind_of(*step))))
            .flat_map(|step| self.run(step, builds.get(self.kind_of(step)), &mut sessions, false));
        Some(records.filter_map(|case| Some((case.name, *case.failure?))).collect())
    }
}

/// Or it stopped with none of the student's code running.
fn never_ran(failure: &Failure) -> bool {
    use OutsideCause::{CrashInTests, Refused, Skipped, Unbuilt};
    failure
        .outside
        .iter()
        .any(|cause| matches!(cause, CrashInTests | Refused | Skipped | Unbuilt(_)))
}
