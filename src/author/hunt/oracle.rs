//! The instructor's side of a hunt: inputs, whether they are fair, and their answers.
//!
//! One oracle serves a whole class, so each input is generated, validated and answered once.

use super::Find;
use crate::config::{as_expected, as_input, read_input};
use crate::lang::Session;
use crate::prelude::*;
use crate::runner::{
    Engine, Judge, Question, Request, Runnable, Stimulus, how_it_ended, tool_limits,
};
use crate::threads::Memo;

const VALID: Ending = Ending::Exited(42);
const INVALID: Ending = Ending::Exited(43);
/// Larger inputs and answers are made again when needed, to bound memory.
const MOST_REMEMBERED_BYTES: usize = 64 << 10;

/// The generator's last two arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub seed: u32,
    pub size: u32,
}

#[derive(Clone)]
pub enum Ruling {
    /// The reference's output.
    Fair(Arc<[u8]>),
    /// The validator's reason.
    Refused(String),
    /// It is a hidden test, which feedback must not give away.
    Secret,
}

pub struct Oracle<'a> {
    pub(super) problem: &'a Problem,
    pub judge: Judge<'a>,
    generator: Helper<'a>,
    reference: Helper<'a>,
    validator: Option<Validator<'a>>,
    hidden: HashSet<Digest>,
    inputs: Memo<Recipe, Result<Arc<[u8]>>>,
    answers: Memo<Digest, Result<Arc<[u8]>>>,
    rulings: Memo<Digest, Result<Ruling>>,
}

impl<'a> Oracle<'a> {
    /// Why `problem` cannot be hunted, if it cannot.
    pub fn lack(problem: &Problem) -> Option<String> {
        Self::tools(problem).err().map(|error| error.to_string())
    }

    fn tools(problem: &Problem) -> Result<(&Tool, &Tool)> {
        if problem.has_only_unit_tests() {
            return Err(Error::input(format!(
                "{} has only unit tests, and a hunt does not apply to those: it varies a \
                 program's input and compares the output with the reference's",
                problem.id
            )));
        }
        let lacks = |what: &str, fix: &str| {
            Error::input(format!("{} has no {what}, which a hunt needs; {fix}", problem.id))
        };
        let reference = problem.reference.as_ref().ok_or_else(|| {
            lacks("reference", "hunting is for the instructor, who sets `reference` in grader.toml")
        })?;
        let generator = problem.generator.as_ref().ok_or_else(|| {
            lacks("generator", "set `generator` to a program that prints an input for SEED SIZE")
        })?;
        let id = &problem.id;
        if problem.comparison.mode.is_hand_written() {
            return Err(Error::input(format!(
                "{id} cannot be hunted: with its `compare`, a person writes what is expected, and \
                 the reference's output cannot stand in for that"
            )));
        }
        let is_like_a_hunt = |test: &OutputTest| {
            test.has_only_input() && (test.has(CaseFile::Output) || test.outputs.is_empty())
        };
        if !problem.steps.is_empty() && !problem.output_tests().any(is_like_a_hunt) {
            return Err(Error::input(format!(
                "{id} cannot be hunted: a hunt varies only the input and judges only the usual \
                 output, and every test of {id} has its own arguments, files or output files"
            )));
        }
        Ok((reference, generator))
    }

    /// What the suite of `problem` tests and a hunt of it does not, if anything.
    pub fn blind_spot(problem: &Problem) -> Option<String> {
        let kinds = [
            CaseFile::Args,
            CaseFile::Files,
            CaseFile::Outputs,
            CaseFile::Status,
            CaseFile::Stderr,
        ];
        let used = kinds.into_iter().filter(|it| problem.output_tests().any(|test| test.has(*it)));
        let endings = unless_blank(&listed(used.map(|it| format!(".{}", it.ending()))));
        let units = problem.unit_tests.as_ref().map(|_| "the unit tests".to_owned());
        let untried = endings.map(|it| format!("the tests' {it}")).into_iter().chain(units);
        let untried = unless_blank(&untried.format(" or ").to_string())?;
        Some(format!(
            "the hunt of {} varies only the input and judges only the usual output, so it tries \
             nothing like {untried}",
            problem.id
        ))
    }

    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let (reference, generator) = Self::tools(problem)?;
        let hidden = problem
            .output_tests()
            .filter(|case| case.has(CaseFile::Input) && problem.hides(&case.name));
        let digest = |test: &OutputTest| read_input(problem, test).map(|it| digest_of_words(&it));
        let judge = Judge::new(engine, problem)?;
        Ok(Self {
            problem,
            reference: Helper::new(&judge, "reference", reference)?,
            generator: Helper::new(&judge, "generator", generator)?,
            validator: Validator::of(&judge)?,
            judge,
            hidden: hidden.map(digest).try_collect()?,
            inputs: Memo::new(),
            answers: Memo::new(),
            rulings: Memo::new(),
        })
    }

    pub(super) fn can_vouch(&self) -> bool {
        self.validator.is_some()
    }

    pub(super) fn generate(&self, session: &mut Session, recipe: Recipe) -> Result<Arc<[u8]>> {
        let input = self.inputs.get(&recipe, || {
            let Recipe { seed, size } = recipe;
            let args =
                [&self.generator.tool.args, &[seed, size].map(|n| n.to_string())[..]].concat();
            let io = ProgramIo { args, ..ProgramIo::default() };
            let run = self.generator.run(session, &io, b"", false)?;
            if run.ending != Ending::Exited(0) {
                let cause = format!("with seed {seed} and size {size}");
                return Err(self.generator.failed(&cause, &run, b""));
            }
            Ok(as_input(self.problem, run.stdout).into())
        })?;
        if input.len() > MOST_REMEMBERED_BYTES {
            self.inputs.forget(&recipe);
        }
        Ok(input)
    }

    pub(super) fn rule(&self, session: &mut Session, input: &[u8]) -> Result<Ruling> {
        let key = Digest::of(input);
        let ruling = self.rulings.get(&key, || {
            if !self.hidden.is_empty() && self.hidden.contains(&digest_of_words(input)) {
                return Ok(Ruling::Secret);
            }
            let refusal =
                self.validator.as_ref().map(|validator| validator.refusal(session, input));
            match refusal.transpose()?.flatten() {
                Some(reason) => Ok(Ruling::Refused(reason)),
                None => Ok(Ruling::Fair(self.usual_answer(session, input)?)),
            }
        })?;
        if matches!(&ruling, Ruling::Fair(answer) if answer.len() > MOST_REMEMBERED_BYTES) {
            self.rulings.forget(&key);
        }
        Ok(ruling)
    }

    /// The reference's output, whether or not the input is fair.
    pub(super) fn usual_answer(&self, session: &mut Session, input: &[u8]) -> Result<Arc<[u8]>> {
        let key = Digest::of(input);
        let answer = self.answers.get(&key, || Ok(self.answer(session, input, false)?.into()))?;
        if answer.len() > MOST_REMEMBERED_BYTES {
            self.answers.forget(&key);
        }
        Ok(answer)
    }

    fn answer(&self, session: &mut Session, input: &[u8], fresh: bool) -> Result<Vec<u8>> {
        let run = self.reference.run(session, &self.problem.io, input, fresh)?;
        match self.judge.output(&run).filter(|_| run.ending == Ending::Exited(0)) {
            Some(output) => Ok(as_expected(self.problem, output.to_vec())),
            None => Err(self.reference.failed("to give an output", &run, input)),
        }
    }

    pub(super) fn question<'q>(&'q self, input: &'q [u8]) -> Question<'q> {
        Question { input, data: &self.judge.data, checking: CaseChecking::USUAL }
    }

    /// Nobody is blamed for an input on which the reference itself would fail.
    pub(super) fn confirm(&self, session: &mut Session, find: &Find) -> Result<()> {
        let again = self.answer(session, &find.input, true)?;
        let question = self.question(&find.input);
        let Some(failure) = self.judge.objection(session, question, &find.expected, &again)? else {
            return Ok(());
        };
        let why = match *again == *find.expected {
            true => "the checker rejects its output",
            false => "its output changes from run to run",
        };
        let Helper { role, tool, .. } = &self.reference;
        let input = shown_input(&find.input);
        let cause = format!("{role} fails its own test: {why}. {}{input}", failure.message);
        Err(Error::in_file(&tool.path, cause))
    }

    pub(super) fn refuses_everything(&self, refusal: &str) -> Error {
        let Helper { role, tool, .. } = &self.generator;
        let cause = format!("the validator refuses every input from {role}: {refusal}");
        Error::in_file(&tool.path, cause)
    }
}

/// Says whether an input is fair.
pub struct Validator<'a> {
    helper: Helper<'a>,
    io: ProgramIo,
    /// A Kattis package's validators refuse with any status, often by a failed assertion.
    may_crash: bool,
}

impl<'a> Validator<'a> {
    pub fn of(judge: &Judge<'a>) -> Result<Option<Self>> {
        let problem = judge.problem;
        let Some(tool) = &problem.validator else { return Ok(None) };
        let (args, input_file) = (tool.args.clone(), problem.io.input_file.clone());
        let io = ProgramIo { args, input_file, ..ProgramIo::default() };
        let may_crash = problem.layout == SuiteLayout::Kattis;
        Ok(Some(Self { helper: Helper::new(judge, "validator", tool)?, io, may_crash }))
    }

    /// Its reason for refusing `input`, or `None` if the input is valid.
    pub fn refusal(&self, session: &mut Session, input: &[u8]) -> Result<Option<String>> {
        self.refusal_with(session, input, &self.helper.data, &[])
    }

    /// The same for a test's input, with that test's files and settings.
    pub fn refusal_of(
        &self,
        session: &mut Session,
        test: &OutputTest,
        given: &Stimulus,
    ) -> Result<Option<String>> {
        self.refusal_with(session, &given.input, &given.data, &test.validator_args)
    }

    fn refusal_with(
        &self,
        session: &mut Session,
        input: &[u8],
        data: &DataFiles,
        more_args: &[String],
    ) -> Result<Option<String>> {
        let Helper { runnable, limits, .. } = &self.helper;
        let io = &ProgramIo { args: [&self.io.args, more_args].concat(), ..self.io.clone() };
        let request = Request { io, input, data, limits: *limits, fresh: false };
        let run = runnable.run_once_ever(session, request)?;
        let said =
            [&run.stderr, &run.stdout].into_iter().find(|text| !text.trim_ascii().is_empty());
        let reason = |shorten: fn(&[u8], usize, usize) -> String| {
            Ok(Some(said.map_or("no reason given".into(), |text| shorten(text, 3, 200))))
        };
        match run.ending {
            VALID => Ok(None),
            INVALID => reason(excerpt),
            Ending::Exited(_) | Ending::Signalled(_) if self.may_crash => reason(both_ends),
            _ => Err(self.helper.failed("to exit with 42 (valid) or 43 (invalid)", &run, input)),
        }
    }
}

/// One of the instructor's programs, with what is needed to name it when it fails.
struct Helper<'a> {
    role: String,
    tool: &'a Tool,
    runnable: Runnable<'a>,
    data: DataFiles,
    limits: Limits,
}

impl<'a> Helper<'a> {
    fn new(judge: &Judge<'a>, role: &str, tool: &'a Tool) -> Result<Self> {
        let (runnable, problem) = (judge.tool(role, tool)?, judge.problem);
        let role = format!("the {role} of {}", problem.id);
        Ok(Self {
            role,
            tool,
            runnable,
            data: judge.data.clone(),
            limits: tool_limits(problem.limits),
        })
    }

    fn run(
        &self,
        session: &mut Session,
        io: &ProgramIo,
        input: &[u8],
        fresh: bool,
    ) -> Result<Execution> {
        // The same seeds serve every student and every later hunt.
        let run = if fresh { Runnable::run } else { Runnable::run_once_ever };
        Ok(run(
            &self.runnable,
            session,
            Request { io, input, data: &self.data, limits: self.limits, fresh },
        )?)
    }

    fn failed(&self, what: &str, run: &Execution, input: &[u8]) -> Error {
        let how = how_it_ended(run.ending, self.limits);
        let stderr = excerpt(&run.stderr, 8, 200);
        let cause = format!("{} failed {what}. {how}\n{stderr}", self.role);
        Error::in_file(&self.tool.path, format!("{}{}", cause.trim_end(), shown_input(input)))
    }
}

fn shown_input(input: &[u8]) -> String {
    match input {
        [] => String::new(),
        _ => format!("\nThe input was:\n{}", excerpt(input, 20, 200)),
    }
}

/// The same for texts that differ only in spacing.
pub fn digest_of_words(text: &[u8]) -> Digest {
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    Digest::of(words.collect::<Vec<_>>().join(&b' '))
}
