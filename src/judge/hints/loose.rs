//! Near misses under `contains`, `numbers` and `regex`, where the usual hints would not be true.

use super::Evidence;
use super::format::{Relaxation, describe};
use crate::judge::compare;
use crate::prelude::*;

pub fn explain(evidence: &Evidence<'_>) -> Option<Hint> {
    let rules = evidence.rules();
    match rules.mode {
        CompareMode::Numbers if rules.float_tolerance.is_some() => extra_numbers(evidence),
        CompareMode::Numbers => {
            forgiven(evidence, Relaxation::Order).or_else(|| extra_numbers(evidence))
        }
        CompareMode::Contains => forgiven(evidence, Relaxation::Case).or_else(|| spacing(evidence)),
        _ => forgiven(evidence, Relaxation::Case),
    }
}

fn forgiven(evidence: &Evidence<'_>, relaxation: Relaxation) -> Option<Hint> {
    let (rules, forgiven_by) = (evidence.rules(), Some(relaxation.setting().to_owned()));
    let looser = relaxation.apply(rules);
    (looser != rules && compare::matches(evidence.expected, evidence.output, looser))
        .then(|| Hint { forgiven_by, ..describe(&[relaxation]) })
}

/// Only likely, since the others may as well be wrong answers.
fn extra_numbers(evidence: &Evidence<'_>) -> Option<Hint> {
    let text = "The expected numbers are all there, among others. A number in a prompt, a label \
                or debugging output counts too.";
    compare::has_all(evidence.expected, evidence.output, evidence.rules())
        .then(|| Hint::new("extra-numbers", false, text))
}

fn spacing(evidence: &Evidence<'_>) -> Option<Hint> {
    let [expected, output] = [evidence.expected, evidence.output].map(single_spaced);
    compare::matches(&expected, &output, evidence.rules()).then(|| describe(&[Relaxation::Spacing]))
}

fn single_spaced(text: &[u8]) -> Vec<u8> {
    let spaces = text.iter().map(|byte| if *byte == b'\t' { b' ' } else { *byte });
    spaces.dedup_by(|a, b| [*a, *b] == *b"  ").collect()
}
