//! Results that have their marks, but are worth a look.

use super::Urgency;
use super::concern::{Affected, Concern};
use crate::prelude::*;
use crate::report::languages::{OddOnes, by_language, failing_on_warnings};
use crate::report::pages::overview::roll::{Party, Roll};
use crate::score::Class;

type Sign = fn(&ProblemRecord) -> bool;

const SIGNS: [(&str, &str, Sign); 3] = [
    (
        "near the time limit",
        "passed, but so slowly that another machine might time them out.",
        ProblemRecord::is_near_limit,
    ),
    (
        "wrong, yet passes",
        "every test passes, but the hunt found an input that they get wrong.",
        ProblemRecord::passes_but_is_wrong,
    ),
    (
        "also found",
        "the runs showed faults, such as leaks, that cost no marks.",
        ProblemRecord::has_notes,
    ),
];

/// Problems of which the same is true are told together.
pub fn all(class: &Class<'_>, roll: &Roll<'_>) -> Vec<Concern> {
    let mut found = Vec::new();
    for problem in &class.assignment.problems {
        let results = class.open_results().filter(|it| it.record.id == problem.id);
        let open: BTreeMap<usize, _> = results.map(|it| (it.submission, it.record)).collect();
        let mut add = |tag, heading: &str, parties: Vec<(Party, String)>| {
            found.push(((tag, heading.to_owned(), parties), problem.id.clone()));
        };
        for (tag, heading, applies) in SIGNS {
            let showing = open.iter().filter(|(_, record)| applies(record));
            add(
                tag,
                heading,
                showing.map(|(at, _)| (roll.waiting_on(*at), String::new())).collect(),
            );
        }
        let with_details = |odd: OddOnes, lead: &str| {
            let waiting = odd.students.into_iter().filter(|(at, _)| open.contains_key(at));
            waiting.map(|(at, detail)| (roll.waiting_on(at), format!("{lead}{detail}"))).collect()
        };
        if let Some(odd) = failing_on_warnings(&class.record, problem) {
            let heading = format!("these fail {}.", odd.what);
            add("only warnings", &heading, with_details(odd, "Would have scored "));
        }
        for odd in by_language(&class.record, problem) {
            add("language", &format!("{}.", odd.what), with_details(odd, "Handed in: "));
        }
    }
    found.retain(|((.., parties), _)| !parties.is_empty());
    let concerns = grouped(found).into_iter().map(|((tag, heading, parties), problems)| {
        let affected = |(party, reason)| Affected { reason, ..Affected::new(party) };
        let affected = parties.into_iter().map(affected).collect();
        Concern { problems, ..Concern::new(Urgency::Notable, tag, &heading, affected) }
    });
    concerns.collect()
}
