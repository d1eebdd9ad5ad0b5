//! Signs that a problem's driver was forgotten. They count only if most of a class shows them.

use super::{Located, Search};
use crate::prelude::*;

/// Bounds what is kept of a submission full of spare classes.
const MOST_CLASSES: usize = 8;

impl Search<'_> {
    pub(super) fn signs_of_no_driver(&self, located: &Located) -> Vec<OutsideCause> {
        let (problem, submission) = (self.wanted.problem, self.submission);
        let is_settled = submission.confirmed_missing.contains(problem)
            || submission.chosen_mains.contains_key(problem);
        if self.is_driven || is_settled {
            return Vec::new();
        }
        let program = located.found_program();
        let mut signs = self.unrun_drivers(program);
        // Among programs with other names, the advice on choosing one is of more use.
        if signs.is_empty() && (program.is_some() || self.unclaimed_mains().is_empty()) {
            signs = self.uncalled_classes();
        }
        signs
    }

    fn unrun_drivers(&self, program: Option<&Program>) -> Vec<OutsideCause> {
        let wanted = self.wanted;
        let drivers = wanted.provided.entries.iter().filter(|entry| {
            entry.has_main
                && entry
                    .parts
                    .iter()
                    .any(|part| self.candidates.iter().any(|it| it.is_called(part)))
                && !wanted.other_mains.contains(&entry.names[0].as_str())
                && !program.is_some_and(|program| program.uses_provided(&entry.path))
        });
        drivers.map(|entry| OutsideCause::UnrunDriver(entry.names[0].clone())).collect()
    }

    fn uncalled_classes(&self) -> Vec<OutsideCause> {
        let has_a_start = self.candidates.iter().any(|each| match self.wanted.main {
            Some(main) => each.is_called(main),
            None => each.may_run(),
        });
        if has_a_start {
            return Vec::new();
        }
        let claimed = self.claimed_sources();
        let spare =
            self.select(|each| !(each.is_test || each.is_notes || claimed.contains(each.path)));
        let names = spare.into_iter().map(|each| snippet(each.names[0].as_bytes()));
        names.unique().take(MOST_CLASSES).map(OutsideCause::Uncalled).collect()
    }
}
