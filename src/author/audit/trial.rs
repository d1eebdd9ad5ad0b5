//! Runs one known solution on a suite.

use super::Finding;
use super::solutions::KnownSolution;
use crate::author::hunt;
use crate::author::hunt::{Budget, Oracle, Report};
use crate::prelude::*;
use crate::runner::{Runnable, Suite, TestSessions};
use crate::score::Formula;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Reference,
    Right,
    Wrong,
}

#[derive(Debug, Serialize)]
pub struct Trial {
    pub name: String,
    pub role: Role,
    pub marks: Marks,
    /// In the suite's order.
    pub cases: Vec<CaseResult>,
    pub hunt: Option<Hunt>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub limit_ms: u64,
    #[serde(skip)]
    message: String,
}

impl CaseResult {
    /// How many times over it could have run within its limit.
    pub fn margin(&self) -> f64 {
        self.limit_ms as f64 / self.cpu_ms.max(1) as f64
    }
}

impl Trial {
    pub fn failed(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Passed)
    }

    fn title(&self) -> String {
        title(self.role, &self.name)
    }
}

fn title(role: Role, name: &str) -> String {
    match role {
        Role::Reference => "the reference".to_owned(),
        Role::Right => format!("the right solution {name}"),
        Role::Wrong => format!("the wrong solution {name}"),
    }
}

pub struct Examiner<'e, 's, 'o> {
    pub suite: &'e Suite<'s>,
    pub hunting: Option<(&'e Oracle<'o>, Budget)>,
}

impl Examiner<'_, '_, '_> {
    /// One that cannot be run gives a finding instead: it has shown nothing about the suite.
    pub fn examine_known(
        &self,
        role: Role,
        known: &KnownSolution,
    ) -> Result<Result<Trial, Finding>> {
        let judge = &self.suite.judge;
        let submission = known.submission.as_ref().map_err(String::clone);
        let runnable = match submission.and_then(|files| hunt::only_program(files, judge)) {
            Ok(program) => judge.compile(program)?.map_err(|why| format!("it {why}")),
            Err(why) => Err(why),
        };
        let lost =
            |why| Finding::failure(format!("{} cannot be run: {why}", title(role, &known.name)));
        runnable.map_or_else(
            |why| Ok(Err(lost(why))),
            |it| self.examine(role, &known.name, &it).map(Ok),
        )
    }

    pub fn examine(&self, role: Role, name: &str, runnable: &Runnable<'_>) -> Result<Trial> {
        let (cases, records) = self.run(role, runnable)?;
        let formula = Formula::over(self.suite.problem, &records);
        let marks = formula.as_ref().map(Formula::marks).unwrap_or_default().rounded(2);
        let is_full = formula.is_none_or(|it| it.weight_earned() == it.possible);
        let mut trial =
            Trial { name: name.to_owned(), role, marks, cases, hunt: None, findings: Vec::new() };
        trial.findings.extend(self.judge_marks(&trial, is_full));
        if let Some((oracle, budget)) = self.hunting.filter(|_| role != Role::Reference) {
            match super::input_error_as_text(hunt::hunt(oracle, runnable, budget, 1))? {
                Ok(report) => {
                    trial.findings.extend(judge_hunt(&trial, &report));
                    trial.hunt = Some(report.record());
                }
                Err(why) => trial.findings.push(Finding::failure(why)),
            }
        }
        Ok(trial)
    }

    /// A right solution is timed, so it runs in a fresh process and never comes from the cache.
    fn run(
        &self,
        role: Role,
        runnable: &Runnable<'_>,
    ) -> Result<(Vec<CaseResult>, Vec<CaseRecord>), Fault> {
        let (mut sessions, mut results) = (TestSessions::default(), Vec::new());
        let mut records = Vec::new();
        for (index, step) in self.suite.problem.steps.iter().enumerate() {
            for record in self.suite.run(index, Ok(runnable), &mut sessions, role != Role::Wrong) {
                records.push(record.clone());
                let CaseRecord { name, verdict, cpu_ms, failure, .. } = record;
                let (message, limit_ms) =
                    (failure.unwrap_or_default().message, step.limits().cpu_ms);
                if verdict == Verdict::GraderFault {
                    return Err(Fault(message));
                }
                results.push(CaseResult { name, verdict, cpu_ms, limit_ms, message });
            }
        }
        results.sort_by(|a, b| a.name.cmp(&b.name));
        Ok((results, records))
    }

    fn judge_marks(&self, trial: &Trial, is_full: bool) -> Option<Finding> {
        let title = trial.title();
        if trial.role == Role::Wrong {
            let fix = "add a test that catches it, as `grader hunt --add` can";
            return is_full.then(|| Finding::failure(format!("{title} gets full marks; {fix}")));
        }
        let first = trial.failed().next()?;
        let others = unless_blank(&trial.failed().skip(1).map(|case| &case.name).join(", "));
        let others = others.map(|names| format!("\nIt also fails {names}.")).unwrap_or_default();
        let may_be_stale = trial.role == Role::Reference
            && first.verdict == Verdict::WrongOutput
            && !self.suite.problem.comparison.mode.is_hand_written();
        let fix =
            if may_be_stale { "\nIf the saved output is stale, run `grader regen`." } else { "" };
        let (name, message) = (&first.name, &first.message);
        Some(Finding::failure(format!("{title} fails {name}: {message}{others}{fix}")))
    }
}

fn judge_hunt(trial: &Trial, report: &Report) -> Vec<Finding> {
    let title = trial.title();
    let failure = match (trial.role, report.record().found) {
        (Role::Wrong, None) => Some(format!(
            "the hunt does not expose {title}; vary the generator's inputs more, or raise --budget"
        )),
        (Role::Right, Some(found)) => {
            Some(format!("the hunt exposes {title}: {}\n{}", found.message, found.input))
        }
        _ => None,
    };
    let doubts = report
        .doubts()
        .into_iter()
        .map(|doubt| Finding::warning(format!("in hunting {title}, {doubt}")));
    failure.map(Finding::failure).into_iter().chain(doubts).collect()
}
