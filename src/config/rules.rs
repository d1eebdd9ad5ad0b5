//! Checks a problem's `forbid`, `require` and `rule_deduction`.

use super::Table;
use super::file::ProblemTable;
use crate::prelude::*;

pub fn check(
    at: &Table<'_>,
    table: &ProblemTable,
    warnings: &mut Vec<String>,
) -> Result<CodeRules> {
    let mut list: Vec<CodeRule> = Vec::new();
    for (key, texts) in [("forbid", &table.forbid), ("require", &table.require)] {
        for text in texts.iter().map(|text| text.trim()) {
            let rule = CodeRule { text: text.to_owned(), is_required: key == "require" };
            if text.is_empty() {
                let cause = "a rule is empty; write a name or some code, such as \"sort\"";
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
