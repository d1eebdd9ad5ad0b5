//! Checks a problem's `forbid`, `require` and `rule_deduction`.

use super::Table;
use super::file::ProblemTable;
use crate::lang;
use crate::prelude::*;

pub fn check(
    at: &Table<'_>,
    table: &ProblemTable,
    languages: &ProblemLanguages,
    warnings: &mut Vec<String>,
) -> Result<CodeRules> {
    let mut list: Vec<CodeRule> = Vec::new();
    for (key, texts) in [("forbid", &table.forbid), ("require", &table.require)] {
        for text in texts.iter().map(|text| text.trim()) {
            let rule = CodeRule { text: text.to_owned(), is_required: key == "require" };
            if let Some(cause) = why_never_found(&rule, languages) {
                return Err(at.error(key, cause));
            }
            match list.iter().find(|other| other.text == text) {
                None => list.push(rule),
                Some(other) if *other == rule => {}
                Some(_) => {
                    let text = visible(text);
                    return Err(at.error(key, format!("`{text}` is forbidden too; remove one")));
                }
            }
        }
    }
    if list.is_empty() && table.rule_deduction.is_some() {
        let message = "`rule_deduction` does nothing without `forbid` or `require`; add one";
        warnings.push(at.source.describe(&at.keys(&["rule_deduction"]), message));
    }
    let deduction = table.rule_deduction.clone().map(|it| it.0).unwrap_or_default();
    Ok(CodeRules { list, deduction })
}

/// A `require` must be possible in every language of the problem, and a `forbid` in one.
fn why_never_found(rule: &CodeRule, languages: &ProblemLanguages) -> Option<String> {
    if rule.text.is_empty() {
        return Some("a rule is empty; write a name or some code, such as \"sort\"".to_owned());
    }
    let accepted = lang::profiles().filter(|it| languages.accepts(it.id));
    let (blind, others): (Vec<_>, Vec<_>) =
        accepted.partition(|it| it.syntax.tokens(&rule.text).is_empty());
    (!blind.is_empty() && (rule.is_required || others.is_empty())).then(|| {
        format!(
            "`{}` is a comment in {}, and rules read only code; remove it, or set `languages`",
            visible(&rule.text),
            listed(blind.iter().map(|it| it.name))
        )
    })
}
