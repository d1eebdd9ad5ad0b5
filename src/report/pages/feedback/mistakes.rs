//! The few distinct things that went wrong, costliest first.

use std::cmp::Reverse;

use crate::prelude::*;
use crate::report::gathering::{ToldFailure, by_cause};
use crate::report::pages::wording::{
    advice, capitalised, case_words, sentence, shown_words, status_words, verdict_words,
};
use crate::report::visibility::{CaseDetails, ShownProblem};

const MISSING_ADVICE: &str =
    "If you did hand it in, check the file's name and tell your instructor.";
const HIDDEN: &str = "Try cases that the other tests leave out, such as the smallest and the \
                      largest that the assignment allows.";

pub struct Mistake<'a> {
    pub problem: &'a Problem,
    /// Gives it its sign.
    pub verdict: Verdict,
    pub title: String,
    /// How many it cost.
    pub tests: usize,
    /// What is wrong, where that is known.
    pub lead: String,
    pub advice: Vec<&'static str>,
    pub example: Example<'a>,
}

pub enum Example<'a> {
    None,
    Compiler(&'a str),
    /// The simplest, without what the lead has said; then the rest.
    Tests(CaseDetails<'a>, Vec<CaseDetails<'a>>),
    Find(&'a Counterexample),
}

impl<'a> Mistake<'a> {
    /// `is_overridden` says that a person has given the problem its mark.
    pub fn all(problems: impl Iterator<Item = (ShownProblem<'a>, bool)>) -> Vec<Self> {
        let mut all = Vec::new();
        for (shown, is_overridden) in problems {
            all.extend(Self::of_whole(shown, is_overridden));
            all.extend(few_causes(shown).into_iter().map(|tests| Self::of_tests(shown, tests)));
            all.extend(Self::of_find(shown).into_iter().chain(Self::of_hidden(shown)));
            all.extend(Self::of_untried(shown));
        }
        // What has an example can be worked on at once.
        all.sort_by_key(|it| {
            (matches!(it.example, Example::None), it.verdict == Verdict::NotRun, Reverse(it.tests))
        });
        all
    }

    pub fn cost(&self) -> String {
        match self.example {
            Example::Find(_) => "cost no marks".to_owned(),
            _ => format!("cost {}", count(self.tests, "test")),
        }
    }

    /// One line for the list at the top: the lead or, failing that, the simplest example.
    pub fn gist(&self) -> String {
        let Example::Tests(simplest, _) = &self.example else { return self.lead.clone() };
        let CaseRecord { name, failure, .. } = &*simplest.record;
        match failure.as_ref().and_then(|failure| failure.difference.as_ref()) {
            _ if !self.lead.is_empty() => self.lead.clone(),
            Some(Difference { actual: Some(actual), expected: Some(expected), .. }) => {
                format!("In {name}, “{actual}” should be “{expected}”.")
            }
            _ => format!("The simplest example is {name}."),
        }
    }

    fn new(shown: ShownProblem<'a>, verdict: Verdict, title: &str, tests: usize) -> Self {
        Self {
            problem: shown.problem,
            verdict,
            title: capitalised(title),
            tests,
            lead: String::new(),
            advice: advice(verdict).into_iter().collect(),
            example: Example::None,
        }
    }

    fn of_whole(shown: ShownProblem<'a>, is_overridden: bool) -> Option<Self> {
        let (status, message) = (shown.status(), shown.message().unwrap_or_default());
        let tests = shown.problem.cases.len();
        let whole = Self::new(shown, Verdict::Crashed, status_words(status), tests);
        match status {
            Status::CompileError => Some(Self {
                lead: "No test could run. Mend the first error first: it often causes the rest."
                    .to_owned(),
                example: Example::Compiler(message),
                ..whole
            }),
            Status::Missing if !is_overridden => {
                Some(Self { lead: format!("{} {MISSING_ADVICE}", sentence(message)), ..whole })
            }
            _ => None,
        }
    }

    fn of_tests(shown: ShownProblem<'a>, tests: Vec<ToldFailure<'a>>) -> Self {
        let mut others = tests.into_iter().map(|test| test.details).collect_vec();
        let messages = others.iter().map(|it| it.record.failure.as_ref().map(|it| &it.message));
        let has_one_message = { messages }.all_equal();
        let (tests, mut simplest) = (others.len(), others.remove(0));
        let mistake =
            Self::new(shown, simplest.record.verdict, case_words(&simplest.record), tests);
        let lead = match simplest.record.to_mut().failure.as_deref_mut() {
            Some(Failure { unit: None, hints, .. }) if !hints.is_empty() => {
                let hint = hints.remove(0);
                format!("{} {}", hint.label(), hint.text)
            }
            Some(Failure { message, .. }) if has_one_message => message.clone(),
            _ => String::new(),
        };
        let CaseRecord { name, verdict, failure, .. } = &*simplest.record;
        // A unit test's name says what it checks, and its verdict says next to nothing.
        let is_unit = failure.as_ref().is_some_and(|it| it.unit.is_some());
        let title = match is_unit && *verdict == Verdict::WrongOutput {
            true => format!("{name} failed"),
            false => mistake.title,
        };
        Self { title, lead, example: Example::Tests(simplest, others), ..mistake }
    }

    fn of_find(shown: ShownProblem<'a>) -> Option<Self> {
        let found = shown.hunt()?.found.as_ref()?;
        Some(Self {
            lead: "This input was found to help you. It is not one of your tests.".to_owned(),
            example: Example::Find(found),
            ..Self::new(shown, found.verdict, "A small input that your program gets wrong", 0)
        })
    }

    fn of_untried(shown: ShownProblem<'a>) -> Option<Self> {
        let with = |verdict| shown.cases().filter(|case| case.verdict == verdict).count();
        let (tests, timeouts) = (with(Verdict::NotRun), count(with(Verdict::TimeLimit), "test"));
        (tests > 0).then(|| Self {
            lead: format!("Your program ran out of time on {timeouts}, which is where this course stops testing. The later tests were not run, and earn nothing."),
            ..Self::new(shown, Verdict::NotRun, verdict_words(Verdict::NotRun), tests)
        })
    }

    fn of_hidden(shown: ShownProblem<'a>) -> Option<Self> {
        let ran = shown.cases().filter(|case| case.verdict.is_of_a_run());
        let failed = ran.filter(|case| case.hidden && case.has_failed());
        let by_verdict = grouped(failed.map(|case| ((case.verdict, shown_words(&case)), ())));
        let counts = by_verdict.iter().map(|((_, words), all)| format!("{} {words}", all.len()));
        let verdicts = by_verdict.keys().map(|(verdict, _)| *verdict);
        let tests = by_verdict.values().map(Vec::len).sum();
        Some(Self {
            lead: format!("{}. Only their verdicts are shown.", counts.format(", ")),
            advice: [HIDDEN].into_iter().chain(verdicts.clone().filter_map(advice)).collect(),
            ..Self::new(shown, verdicts.min()?, "Hidden tests", tests)
        })
    }
}

/// Where nothing tells why an output is wrong or a limit was reached, each test would be a cause
/// of its own. Those are put together by their verdict.
fn few_causes(shown: ShownProblem<'_>) -> Vec<Vec<ToldFailure<'_>>> {
    let unexplained = |tests: &[ToldFailure<'_>]| {
        let CaseRecord { verdict, failure, .. } = &*tests[0].details.record;
        let is_bare = failure.as_ref().is_none_or(|it| it.hints.is_empty() && it.unit.is_none());
        (is_bare && *verdict != Verdict::Crashed).then_some(*verdict)
    };
    let mut causes: Vec<Vec<ToldFailure<'_>>> = Vec::new();
    for tests in by_cause(shown.problem, shown.cases()) {
        let own = unexplained(&tests);
        match causes.iter_mut().find(|other| own.is_some() && unexplained(other) == own) {
            Some(other) => other.extend(tests),
            None => causes.push(tests),
        }
    }
    causes
}
