//! What broken rules and style findings take from the marks for a problem's tests.

use super::{Flag, FlagKind};
use crate::prelude::*;

/// Each cost that the course sets, with what it is for. `None` if one of them is not known.
pub(super) fn code_costs(
    problem: &Problem,
    record: &ProblemRecord,
    flags: &mut Vec<Flag>,
) -> Option<Vec<(Marks, String)>> {
    let (id, rules) = (&problem.id, &problem.rules);
    let broken = rules.broken(&record.rules).collect_vec();
    let flag = |it: &&RuleCheck| Flag::new(FlagKind::Rule, format!("{id} {}", it.in_words()));
    flags.extend(broken.iter().map(flag));
    let cost = &rules.deduction * &Marks::from(broken.len());
    let mut costs = vec![(cost, count(broken.len(), "broken rule"))];

    let mut is_known = true;
    let mut outdated = |what: String, moves_marks: bool| {
        let text = format!("{id} has not been checked with {what}; grade it again");
        flags.push(Flag::new(FlagKind::Outdated, text));
        is_known &= !moves_marks;
    };
    if !rules.list.iter().all(|rule| record.rules.iter().any(|it| it.rule == *rule)) {
        outdated("today's rules".to_owned(), !rules.deduction.is_zero());
    }
    for checker in problem.style_checkers_of(record) {
        let Some(StyleScoring { per_finding, most }) = &checker.scoring else { continue };
        match checker.report_in(record).filter(|report| report.trouble.is_none()) {
            Some(StyleReport { total, .. }) => {
                let cost = (per_finding * &Marks::from(*total)).min(most.clone());
                costs.push((cost, format!("{} of {}", count(*total, "finding"), checker.id)));
            }
            None => outdated(format!("today's settings of {}", checker.id), true),
        }
    }
    costs.retain(|(cost, _)| !cost.is_zero());
    is_known.then_some(costs)
}
