//! Runs one known solution on a suite.

use super::Finding;
use super::solutions::KnownSolution;
use crate::author::hunt;
use crate::author::hunt::{Budget, Oracle, Report};
use crate::intake;
use crate::prelude::*;
use crate::runner::{BuildKind, Builds, Runnable, Suite, TestSessions};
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

fn cannot_run(role: Role, name: &str, why: &str) -> Finding {
    Finding::failure(format!("{} cannot be run: {}", title(role, name), why.trim_end()))
}

fn left_out(role: Role, name: &str, why: &str) -> Finding {
    Finding::warning(format!("{} is left out: {}", title(role, name), why.trim_end()))
}

pub struct Examiner<'e, 's, 'o> {
    pub suite: &'e Suite<'s>,
    pub hunting: Option<(&'e Oracle<'o>, Budget)>,
}

/// One solution, built for each kind of test that the problem has.
struct BuiltSolution<'s> {
    program: Option<Runnable<'s>>,
    units: Builds<'s>,
}

impl<'s> Examiner<'_, 's, '_> {
    pub fn examine_reference(&self, tool: &Tool) -> Result<Result<Trial, Finding>> {
        let program = self.has_program().then(|| self.suite.judge.tool("reference", tool));
        let files =
            self.suite.problem.unit_tests.as_ref().map(|_| intake::load_one(&tool.path, &[]));
        let loaded = program.transpose().and_then(|program| Ok((program, files.transpose()?)));
        match super::input_error_as_text(loaded)? {
            Ok((program, files)) => {
                self.examine(Role::Reference, "reference", program, files.as_ref())
            }
            Err(why) => Ok(Err(Finding::failure(why))),
        }
    }

    /// One that cannot be run gives a finding instead: it has shown nothing about the suite.
    pub fn examine_known(
        &self,
        role: Role,
        known: &KnownSolution,
    ) -> Result<Result<Trial, Finding>> {
        let judge = &self.suite.judge;
        let files = known.submission.as_ref().map_err(String::clone);
        let find = |files| self.has_program().then(|| hunt::only_program(files, judge)).transpose();
        let found = files.clone().and_then(find);
        let program = match known.filing {
            Some(_) => match self.build_if_supported(found) {
                Ok(program) => program,
                Err(why) => return Ok(Err(left_out(role, &known.name, &why))),
            },
            None => match found {
                Ok(Some(it)) => judge.compile(it)?.map(Some).map_err(|why| format!("it {why}")),
                other => other.map(|_| None),
            },
        };
        let mut outcome = match program {
            Ok(program) => self.examine(role, &known.name, program, files.ok())?,
            Err(why) => Err(cannot_run(role, &known.name, &why)),
        };
        if let (Ok(trial), Some(filing)) = (&mut outcome, known.filing) {
            let verdicts = trial.failed().map(|case| case.verdict).collect_vec();
            let misfit = filing.misfit(&verdicts).map(|why| format!("{} {why}", trial.title()));
            trial.findings.extend(misfit.map(Finding::warning));
        }
        Ok(outcome)
    }

    /// A package has solutions in many languages. The outer error says why this machine or course
    /// cannot tell whether one compiles, and the inner one that it does not.
    fn build_if_supported(
        &self,
        found: Result<Option<Program>, String>,
    ) -> Result<Result<Option<Runnable<'s>>, String>, String> {
        let Some(program) = found? else { return Ok(Ok(None)) };
        match self.suite.judge.build(program).map_err(|fault| fault.0)? {
            Ok(runnable) => Ok(Ok(Some(runnable))),
            Err(BuildFailure::NeedsAttention(why)) => Err(why.for_all),
            Err(why) => Ok(Err(format!("it does not compile:\n{why}"))),
        }
    }

    fn has_program(&self) -> bool {
        !self.suite.problem.has_only_unit_tests()
    }

    fn examine(
        &self,
        role: Role,
        name: &str,
        program: Option<Runnable<'s>>,
        files: Option<&Submission>,
    ) -> Result<Result<Trial, Finding>> {
        let units = files.map(|it| Builds::of_unit_tests(self.suite, it)).unwrap_or_default();
        match &units.stopped {
            Some((Status::GraderFault, why)) => Err(Fault::new(&why.for_all).into()),
            Some((Status::CompileError, why)) => {
                Ok(Err(cannot_run(role, name, &format!("it does not compile:\n{why}"))))
            }
            Some((_, why)) => Ok(Err(cannot_run(role, name, &why.to_string()))),
            None => self.try_out(role, name, &BuiltSolution { program, units }).map(Ok),
        }
    }

    fn try_out(&self, role: Role, name: &str, built: &BuiltSolution<'_>) -> Result<Trial> {
        let (cases, records) = self.run(role, built)?;
        let formula = Formula::over(self.suite.problem, &records);
        let marks = formula.as_ref().map(Formula::marks).unwrap_or_default().rounded(2);
        let is_full = formula.is_none_or(|it| it.weight_earned() == it.possible);
        let mut trial =
            Trial { name: name.to_owned(), role, marks, cases, hunt: None, findings: Vec::new() };
        trial.findings.extend(self.judge_marks(&trial, is_full));
        let hunting = self.hunting.filter(|_| role != Role::Reference);
        if let Some(((oracle, budget), runnable)) = hunting.zip(built.program.as_ref()) {
            match super::input_error_as_text(hunt::hunt(oracle, runnable, budget, 1))? {
                Ok(report) => {
                    trial.findings.extend(judge_hunt(&trial, &report, self.suite.problem));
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
        built: &BuiltSolution<'_>,
    ) -> Result<(Vec<CaseResult>, Vec<CaseRecord>), Fault> {
        let (mut sessions, mut results) = (TestSessions::default(), Vec::new());
        let mut records = Vec::new();
        for (index, step) in self.suite.problem.steps.iter().enumerate() {
            let build = match (self.suite.kind_of(index), &built.program) {
                (BuildKind::Program, Some(program)) => Ok(program),
                (kind, _) => built.units.get(kind),
            };
            let own = self.suite.run(index, build, &mut sessions, role != Role::Wrong);
            records.push(own.clone());
            for record in own {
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
        Ok((results, self.suite.as_counted(records).concat()))
    }

    fn judge_marks(&self, trial: &Trial, is_full: bool) -> Option<Finding> {
        let title = trial.title();
        if trial.role == Role::Wrong {
            let how = if self.has_program() { ", as `grader hunt --add` can" } else { "" };
            let fix = format!("add a test that catches it{how}");
            return is_full.then(|| Finding::failure(format!("{title} gets full marks; {fix}")));
        }
        let first = trial.failed().next()?;
        let others = unless_blank(&trial.failed().skip(1).map(|case| &case.name).join(", "));
        let others = others.map(|names| format!("\nIt also fails {names}.")).unwrap_or_default();
        let may_be_stale = trial.role == Role::Reference
            && first.verdict == Verdict::WrongOutput
            && self.suite.problem.output_tests().any(|test| test.name == first.name)
            && self.suite.problem.layout == SuiteLayout::Plain
            && !self.suite.problem.comparison.mode.is_hand_written();
        let fix =
            if may_be_stale { "\nIf the saved output is stale, run `grader regen`." } else { "" };
        let (name, message) = (&first.name, &first.message);
        Some(Finding::failure(format!("{title} fails {name}: {message}{others}{fix}")))
    }
}

fn judge_hunt(trial: &Trial, report: &Report, problem: &Problem) -> Vec<Finding> {
    let title = trial.title();
    // A bug that only unit tests catch may be out of any input's reach.
    let is_output = |case: &CaseResult| problem.output_tests().any(|test| test.name == case.name);
    let is_for_units = trial.failed().next().is_some() && !trial.failed().any(is_output);
    let failure = match (trial.role, report.record().found) {
        (Role::Wrong, None) if !is_for_units => Some(format!(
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
