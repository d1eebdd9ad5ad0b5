//! Judges each of the outputs of one run, and joins what is wrong with them.

use std::borrow::Cow;
use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::judge::Judge;
use super::request::Question;
use crate::judge::compare::{self, HeadStart};
use crate::lang::Session;
use crate::prelude::*;

/// One of a run's outputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written<'a> {
    Stdout,
    Text(&'a str),
    Binary(&'a str),
    Stderr,
}

/// As [`Failure::outputs`] has it.
impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::Text(name) | Self::Binary(name) => f.write_str(&shown(name)),
            Self::Stderr => f.write_str("standard error"),
        }
    }
}

impl<'a> Written<'a> {
    /// What `NAME.out` stands for.
    pub fn usual(io: &'a ProgramIo) -> Self {
        io.output_file.as_deref().map_or(Self::Stdout, Self::Text)
    }

    pub fn file(name: &'a str, expected: &ExpectedFile) -> Self {
        if expected.text.is_some() { Self::Text(name) } else { Self::Binary(name) }
    }

    /// `None` for a stream.
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Text(name) | Self::Binary(name) => Some(name),
            Self::Stdout | Self::Stderr => None,
        }
    }

    /// What it holds after a program that only reads: the echo of the input, or a file as it was given.
    pub fn head_start<'q>(self, io: &ProgramIo, question: Question<'q>) -> Cow<'q, [u8]> {
        let Question { input, data, .. } = question;
        match self.name() {
            Some(name) if io.input_file.as_deref() == Some(name) => input.into(),
            Some(name) => {
                let file = RelPath::new(name).and_then(|path| data.get(&path));
                file.map(|it| Cow::from(&*it.bytes)).unwrap_or_default()
            }
            None if self == Self::Stderr || !io.echo_input => Cow::default(),
            None if input.is_empty() || input.ends_with(b"\n") => input.into(),
            None => [input, b"\n"].concat().into(),
        }
    }
}

/// One output, judged.
pub(super) struct Judged<'a> {
    pub written: Written<'a>,
    pub expected: &'a [u8],
    /// `None` for a file that the program did not write.
    pub output: Option<&'a [u8]>,
    pub failure: Option<Failure>,
    /// It is right, and would be if the program did nothing, so it has no part in the credit.
    is_free: bool,
}

impl Judge<'_> {
    /// What `NAME.out` stands for: standard output, or the named file if the program wrote it.
    pub fn output<'e>(&self, execution: &'e Execution) -> Option<&'e [u8]> {
        let io = &self.problem.io;
        let Some(name) = &io.output_file else { return Some(&execution.stdout) };
        execution
            .files
            .get(name)
            .or(io.allow_stdout.then_some(&execution.stdout))
            .map(Vec::as_slice)
    }

    /// As [`Judge::objection`], for any kind of output.
    pub fn objection_to(
        &self,
        session: &mut Session,
        question: Question<'_>,
        written: Written<'_>,
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Failure>, Fault> {
        Ok(match (written, &self.checker) {
            (Written::Binary(_), None) => binary_objection(expected, output),
            // A checker is written for answers, and is not told which output it is given.
            (Written::Stderr, Some(_)) => compare::failure(expected, output, Comparison::default()),
            _ => self.objection(session, question, expected, output)?,
        })
    }

    /// Every output that `expected` speaks of, the usual one first.
    pub(super) fn judge_outputs<'e>(
        &'e self,
        session: &mut Session,
        question: Question<'_>,
        expected: &'e Expected,
        execution: &'e Execution,
    ) -> Result<Vec<Judged<'e>>, Fault> {
        let mut judge = |written, expected, output: Option<&'e [u8]>| -> Result<_, Fault> {
            let failure = match output {
                Some(output) => self.objection_to(session, question, written, expected, output)?,
                None => Some(because(format!("The program did not write the file {written}."))),
            };
            let judged = Judged { written, expected, output, failure, is_free: false };
            Ok(if self.problem.partial_credit { self.own_work(judged, question) } else { judged })
        };
        let (io, mut all) = (&self.problem.io, Vec::new());
        let file = |name: &str| execution.files.get(name).map(Vec::as_slice);
        if let Some(wanted) = expected.output.as_deref() {
            let name = io.output_file.as_deref();
            let name = name.filter(|name| !io.allow_stdout || file(name).is_some());
            // A program that rightly gives up need not leave an empty file.
            let unwritten = (expected.status != 0 && wanted.is_empty()).then_some(wanted);
            let output = self.output(execution).or(unwritten);
            let mut usual = judge(name.map_or(Written::Stdout, Written::Text), wanted, output)?;
            if io.allow_stdout && name.is_some() && usual.failure.is_some() {
                let printed = judge(Written::Stdout, wanted, Some(&execution.stdout))?;
                if printed.share() > usual.share() {
                    usual = printed;
                }
            }
            all.push(usual);
        }
        for (name, wanted) in &expected.files {
            let (saved, compared) = (&*wanted.saved.bytes, wanted.compared());
            // A copy of the saved file is right, whatever its encoding and line endings.
            let output = file(name).map(|output| if output == saved { compared } else { output });
            all.push(judge(Written::file(name, wanted), compared, output)?);
        }
        if let Some(wanted) = &expected.stderr {
            all.push(judge(Written::Stderr, wanted, Some(&execution.stderr))?);
        }
        Ok(all)
    }

    /// Leaves credit only for what the program itself produced.
    fn own_work<'e>(&self, mut judged: Judged<'e>, question: Question<'_>) -> Judged<'e> {
        let Judged { written, expected, output, .. } = judged;
        let (output, rules) = (output.unwrap_or_default(), self.problem.comparison);
        let whole = &*written.head_start(&self.problem.io, question);
        let had = if written == Written::Stdout { compare::typed_in(output, whole) } else { whole };
        match &mut judged.failure {
            None => {
                let is_text = !matches!(written, Written::Binary(_));
                judged.is_free = expected.is_empty()
                    || output == had
                    || (is_text && compare::matches(expected, had, rules));
            }
            Some(failure) if failure.credit.is_none() || whole.is_empty() => {}
            Some(failure) if self.checker.is_some() => {
                failure.credit = failure.credit.filter(|_| output != had);
            }
            Some(failure) => {
                let head_start = HeadStart { whole, had };
                failure.credit = compare::credit_beyond(head_start, expected, output, rules);
            }
        }
        judged
    }

    /// The first output's failure, which then speaks for all. `None` if all are right.
    pub(super) fn joined(&self, all: &[Judged<'_>], names_them: bool) -> Option<Failure> {
        let wrong = || all.iter().filter(|it| it.failure.is_some());
        let first = wrong().next()?;
        let mut failure = first.failure.clone()?;
        if !names_them {
            return Some(failure);
        }
        failure.outputs = wrong().map(|it| it.written.to_string()).collect();
        let subject = match first.written {
            Written::Stdout => "Standard output".to_owned(),
            Written::Stderr => "Standard error".to_owned(),
            file => format!("The file {file}"),
        };
        match first.output {
            None => {}
            Some([]) => failure.message = format!("{subject} is empty."),
            Some(_) => failure.message = format!("{subject} is wrong. {}", failure.message),
        }
        if failure.outputs.len() > 1 {
            failure.message += &format!(" Also wrong: {}.", listed(&failure.outputs[1..]));
        }
        failure.credit = mean(all).filter(|_| self.problem.partial_credit);
        Some(failure)
    }
}

impl Judged<'_> {
    fn share(&self) -> BigRational {
        let Credit { earned, out_of } = match &self.failure {
            None => Credit { earned: 1, out_of: 1 },
            Some(failure) => failure.credit.unwrap_or(Credit { earned: 0, out_of: 1 }),
        };
        BigRational::new(earned.into(), out_of.into())
    }
}

fn mean(all: &[Judged<'_>]) -> Option<Credit> {
    let shares = all.iter().filter(|it| !it.is_free).map(Judged::share).collect_vec();
    let mean = shares.iter().sum::<BigRational>() / BigInt::from(shares.len());
    let out_of = mean.denom().to_u64().unwrap_or(u64::MAX);
    let earned = (mean * BigInt::from(out_of)).to_integer().to_u64()?;
    (earned > 0).then_some(Credit { earned, out_of })
}

pub(super) fn because(message: String) -> Failure {
    Failure { message, ..Failure::default() }
}

fn binary_objection(expected: &[u8], output: &[u8]) -> Option<Failure> {
    let unlike = expected.iter().zip(output).position(|(wanted, given)| wanted != given);
    let place = unlike.map(|at| {
        format!("At offset {at} it has the byte 0x{:02X}, not 0x{:02X}.", output[at], expected[at])
    });
    let length = (expected.len() != output.len())
        .then(|| format!("It has {}, not {}.", count(output.len(), "byte"), expected.len()));
    unless_blank(&place.into_iter().chain(length).join(" ")).map(because)
}
