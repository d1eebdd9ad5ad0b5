//! Checks a problem's suite against the reference and against known right and wrong solutions.

mod cases;
mod filing;
mod solutions;
mod trial;

pub use cases::Guess;
pub use filing::ACCEPTED;
pub use solutions::programs_in;
use solutions::{KnownSolution, Solutions};
use trial::Examiner;
pub use trial::{CaseResult, Role, Trial};

use crate::author::hunt::{Budget, Oracle, Validator};
use crate::author::leniency;
use crate::intake;
use crate::prelude::*;
use crate::runner::{Engine, Suite};

/// A right solution with less room than this could time out on a slower machine.
const SAFE_MARGIN: f64 = 3.0;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub id: String,
    pub marks: Marks,
    pub cases: Vec<String>,
    /// How many of them are unit tests.
    #[serde(skip)]
    pub unit_tests: usize,
    /// `None` without a validator.
    pub valid_inputs: Option<usize>,
    /// The reference, then right solutions, then wrong ones; only those that could be run.
    pub solutions: Vec<Trial>,
    pub slowest: Option<Slowest>,
    pub commonest_output: Option<Guess>,
    pub findings: Vec<Finding>,
}

/// The run of a right solution that came closest to its time limit.
#[derive(Debug, Serialize)]
pub struct Slowest {
    pub solution: String,
    pub case: String,
    pub cpu_ms: u64,
    pub limit_ms: u64,
    pub margin: f64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Failure,
    Warning,
}

impl Finding {
    fn failure(text: String) -> Self {
        Self { severity: Severity::Failure, text: printable(&text) }
    }

    fn warning(text: String) -> Self {
        Self { severity: Severity::Warning, ..Self::failure(text) }
    }
}

/// With a `budget`, each known solution is hunted too.
pub fn audit(engine: &Engine, problem: &Problem, budget: Option<Budget>) -> Result<Audit> {
    let solutions =
        problem.solutions.as_deref().map(Solutions::load).transpose()?.unwrap_or_default();
    // A broken library or driver is the course's mistake, not a finding about its suite.
    intake::load_provided(problem, &intake::load_libraries(&problem.libraries)?)?;
    let mut audit = Audit {
        id: problem.id.clone(),
        marks: problem.marks.clone(),
        cases: problem.cases.iter().map(|case| case.name.clone()).collect(),
        unit_tests: problem.cases.len() - problem.output_tests().count(),
        ..Audit::default()
    };
    if let Some(suite) = audit.unless_broken(Suite::load(engine, problem))? {
        audit.check_cases(engine, &suite)?;
        audit.check_solutions(engine, &suite, &solutions, budget)?;
        audit.check_margin();
    }
    audit.findings.sort_by_key(|finding| finding.severity);
    Ok(audit)
}

/// Runs the solution at `path` as one of a Kattis package's accepted ones, or says why it is not.
pub fn try_accepted(suite: &Suite<'_>, path: &Path) -> Result<Result<Trial, Finding>> {
    let known = KnownSolution::at(path, Some(&ACCEPTED));
    let outcome = Examiner { suite, hunting: None }.examine_known(Role::Right, &known)?;
    Ok(outcome.and_then(|mut trial| trial.findings.pop().map_or(Ok(trial), Err)))
}

impl Audit {
    pub fn trials(&self, role: Role) -> impl Iterator<Item = &Trial> {
        self.solutions.iter().filter(move |trial| trial.role == role)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    fn check_cases(&mut self, engine: &Engine, suite: &Suite<'_>) -> Result<()> {
        if suite.problem.has_only_unit_tests() {
            return Ok(());
        }
        self.add(cases::duplicates(suite));
        self.add(leniency::warnings(suite.problem).map(Finding::warning));
        let validator = Validator::of(&suite.judge);
        if let Some(validator) = self.unless_broken(validator)?.flatten() {
            let invalid = cases::invalid_inputs(engine, suite, &validator)?;
            let inputs = suite.problem.output_tests().filter(|test| test.has(CaseFile::Input));
            self.valid_inputs = Some(inputs.count() - invalid.len());
            self.add(invalid);
        }
        self.commonest_output = cases::commonest_output(engine, suite)?;
        let is_too_good =
            |guess: &&Guess| guess.passed > 1 && &guess.marks + &guess.marks > self.marks;
        if let Some(Guess { marks, .. }) = self.commonest_output.as_ref().filter(is_too_good) {
            let text = format!(
                "always printing the same output earns {marks} of {}; add cases with other answers",
                self.marks
            );
            self.add([Finding::warning(text)]);
        }
        Ok(())
    }

    fn check_solutions(
        &mut self,
        engine: &Engine,
        suite: &Suite<'_>,
        solutions: &Solutions,
        budget: Option<Budget>,
    ) -> Result<()> {
        let problem = suite.problem;
        let oracle = match budget.map(|_| Oracle::lack(problem)) {
            Some(None) => self.unless_broken(Oracle::new(engine, problem))?,
            lack => {
                self.add(lack.flatten().map(Finding::warning));
                None
            }
        };
        let examiner = Examiner { suite, hunting: oracle.as_ref().zip(budget) };
        let reference = problem.reference.as_ref().map(|tool| examiner.examine_reference(tool));

        let right = solutions.right.iter().map(|known| (Role::Right, known));
        let known: Vec<_> =
            right.chain(solutions.wrong.iter().map(|known| (Role::Wrong, known))).collect();
        let others = engine.map(&known, |_, (role, known)| examiner.examine_known(*role, known));
        for outcome in reference.into_iter().chain(others) {
            match outcome? {
                Ok(trial) => self.add_trial(trial),
                Err(finding) => self.add([finding]),
            }
        }
        if solutions.wrong.is_empty() {
            let is_filed = solutions.right.iter().any(|known| known.filing.is_some());
            let text = format!(
                "with no wrong solution, nothing shows that the tests catch a bug; put some in {}/ under the `solutions` folder",
                if is_filed { "wrong_answer" } else { "wrong" }
            );
            self.add([Finding::warning(text)]);
        }
        self.add(solutions.unknown.iter().map(|name| {
            Finding::warning(format!("{name}/ is left out, because its name is no known verdict"))
        }));
        Ok(())
    }

    /// A warning and no more, since times depend on the machine and its load.
    fn check_margin(&mut self) {
        let right = self.solutions.iter().filter(|trial| trial.role != Role::Wrong);
        let runs = right.flat_map(|trial| trial.cases.iter().map(move |case| (trial, case)));
        self.slowest =
            runs.min_by(|a, b| a.1.margin().total_cmp(&b.1.margin())).map(|(trial, case)| {
                Slowest {
                    solution: trial.name.clone(),
                    case: case.name.clone(),
                    cpu_ms: case.cpu_ms,
                    limit_ms: case.limit_ms,
                    margin: (case.margin() * 10.0).floor() / 10.0,
                }
            });
        if let Some(Slowest { solution, case, .. }) =
            self.slowest.as_ref().filter(|run| run.margin < SAFE_MARGIN)
        {
            let text = format!(
                "{solution} has less than {SAFE_MARGIN} times the time that it needs on {case}; raise `time_limit`"
            );
            self.add([Finding::warning(text)]);
        }
    }

    /// A broken file or program of the instructor's is a finding, and the audit goes on without it.
    fn unless_broken<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        Ok(input_error_as_text(result)?.map_err(|why| self.add([Finding::failure(why)])).ok())
    }

    fn add_trial(&mut self, mut trial: Trial) {
        self.add(std::mem::take(&mut trial.findings));
        self.solutions.push(trial);
    }

    fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            if !self.findings.contains(&finding) {
                self.findings.push(finding);
            }
        }
    }
}

/// Parts what the instructor can mend from the grader's own faults.
fn input_error_as_text<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Error::Input(why)) => Ok(Err(why)),
        Err(fault) => Err(fault),
    }
}
