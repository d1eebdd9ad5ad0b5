//! Checks that a problem's settings for comparing output make sense together.

use super::Table;
use super::file::ProblemTable;
use crate::prelude::*;

pub fn check(
    at: &Table<'_>,
    table: &ProblemTable,
    warnings: &mut Vec<String>,
) -> Result<Comparison> {
    let comparison = Comparison {
        mode: table.compare,
        ignore_case: table.ignore_case,
        ignore_punctuation: table.ignore_punctuation,
        float_tolerance: table.float_tolerance,
        tolerance_kind: table.tolerance_kind,
        any_order: table.any_order,
    };
    let exact = Comparison { mode: CompareMode::Exact, ..Comparison::default() };
    if table.float_tolerance.is_some_and(|tolerance| !(tolerance.is_finite() && tolerance >= 0.0)) {
        Err(at.error("float_tolerance", "the tolerance must be 0 or more, such as 1e-6"))
    } else if table.float_tolerance.is_none() && !table.tolerance_kind.is_either() {
        Err(at.error("tolerance_kind", "there is no `float_tolerance`; add one, such as 1e-6"))
    } else if table.checker.is_some() && comparison != Comparison::default() {
        let cause = "a checker alone decides what passes; remove it or the comparison settings";
        Err(at.error("checker", cause))
    } else if comparison.mode == CompareMode::Exact && comparison != exact {
        let cause = "\"exact\" forgives nothing; remove it or the other comparison settings";
        Err(at.error("compare", cause))
    } else if let Some((key, cause)) = misfit(comparison) {
        Err(at.error(key, format!("`{key}` {cause}")))
    } else if table.any_order && table.float_tolerance.is_some() {
        Err(at.error("any_order", "with `float_tolerance`, one line could match several; remove one setting, or use a checker"))
    } else if comparison.mode == CompareMode::Numbers {
        let about_words =
            [("ignore_case", table.ignore_case), ("ignore_punctuation", table.ignore_punctuation)];
        for (key, _) in about_words.into_iter().filter(|(_, is_set)| *is_set) {
            let message = format!("`{key}` does nothing, because \"numbers\" compares no words");
            warnings.push(at.source.describe(&at.keys(&[key]), message));
        }
        Ok(Comparison { ignore_case: false, ignore_punctuation: false, ..comparison })
    } else {
        Ok(comparison)
    }
}

/// A key that the mode cannot honour, and the rest of a sentence about it.
fn misfit(rules: Comparison) -> Option<(&'static str, String)> {
    let (mode, punctuation_fix) = match rules.mode {
        CompareMode::Contains => ("contains", "leave the punctuation out of the expected lines"),
        CompareMode::Regex => ("regex", "make the punctuation optional in the pattern"),
        _ => return None,
    };
    let settings = [
        ("ignore_punctuation", rules.ignore_punctuation, punctuation_fix),
        ("float_tolerance", rules.float_tolerance.is_some(), "use `compare = \"numbers\"`"),
        ("any_order", rules.any_order, "use `compare = \"lines\"` or a checker"),
    ];
    let (key, _, fix) = settings.into_iter().find(|(_, is_set, _)| *is_set)?;
    Some((key, format!("does not work with \"{mode}\"; remove it, or {fix}")))
}
