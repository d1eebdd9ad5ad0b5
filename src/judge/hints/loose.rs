//! Near misses where only part of the output is compared, so that prompts are never to blame.

use super::Evidence;
use super::format::{Relaxation, describe};
use crate::judge::compare;
use crate::prelude::*;

pub fn explain(evidence: &Evidence<'_>) -> Option<Hint> {
    let Evidence { expected, output, .. } = *evidence;
    let rules = evidence.rules();
    let relaxation = match rules.mode {
        CompareMode::Numbers if rules.float_tolerance.is_some() => return None,
        CompareMode::Numbers => Relaxation::Order,
        _ => Relaxation::Case,
    };
    let looser = relaxation.apply(rules);
    if looser != rules && compare::matches(expected, output, looser) {
        let forgiven_by = Some(relaxation.setting().to_owned());
        return Some(Hint { forgiven_by, ..describe(&[relaxation]) });
    }
    let is_spacing = rules.mode == CompareMode::Contains
        && compare::matches(&single_spaced(expected), &single_spaced(output), rules);
    is_spacing.then(|| describe(&[Relaxation::Spacing]))
}

fn single_spaced(text: &[u8]) -> Vec<u8> {
    let spaces = text.iter().map(|byte| if *byte == b'\t' { b' ' } else { *byte });
    spaces.dedup_by(|a, b| [*a, *b] == *b"  ").collect()
}
