//! Sets each of a case's expected files against the reference's answer.

use super::answer::ReferenceRun;
use super::{OutputState, Review};
use crate::config::{as_expected, expected_file, read_all_expected};
use crate::judge::compare;
use crate::lang::Session;
use crate::prelude::*;
use crate::runner::{Judge, Question, Written, check_expected, check_size};

/// One for each expected file that the case has, or should have.
pub fn standings<'a>(
    test: &'a OutputTest,
    answer: &ReferenceRun,
    judge: &Judge<'_>,
    session: &mut Session,
) -> Result<Vec<Review<'a>>> {
    let (problem, execution) = (judge.problem, &answer.execution);
    let saved = read_all_expected(problem, test)?;
    let is_hand_written = problem.comparison.mode.is_hand_written();
    if is_hand_written {
        check_expected(problem, test, &answer.given, &saved)?;
    }
    let mut case = Reviewer { test, question: answer.given.question(), judge, session };
    let mut reviews = Vec::new();
    // `output` is where the file's text comes from, and what it holds now.
    let mut add = |path, state: OutputState, output: Option<(Written<'_>, &[u8])>| {
        let too_large = output.and_then(|(written, saved)| {
            check_size(test, &answer.given, written, state.to_write().unwrap_or(saved)).err()
        });
        let warnings = too_large.into_iter().map(str::to_owned).collect();
        reviews.push(Review { test, path, state, warnings });
    };

    // Beside named outputs, having no `NAME.out` is a choice.
    if saved.output.is_some() || saved.files.is_empty() {
        let mut path = test.place_for(CaseFile::Output);
        if problem.layout == SuiteLayout::Kattis && saved.output.is_none() {
            path.set_extension("ans");
        }
        match judge.output(execution).or((answer.status != 0).then_some(&[])) {
            Some(output) => {
                let state = case.stream(Written::Stdout, &saved.output, output)?;
                let saved = saved.output.as_deref().unwrap_or_default();
                add(path, state, Some((Written::usual(&problem.io), saved)));
            }
            None => {
                let how = "It did not write the output file.".to_owned();
                add(test.place().to_owned(), OutputState::ReferenceFailed(how), None);
            }
        }
    }
    for name in &answer.given.io.outputs {
        let output = &execution.files[name];
        let state = match saved.files.get(name) {
            Some(file) if *file.saved.bytes == **output && !is_hand_written => OutputState::Current,
            // An empty file only names an output.
            Some(file) if !file.saved.bytes.is_empty() || is_hand_written => {
                let made = expected_file(problem, name, DataFile::new(output.clone()));
                case.against(Written::file(name, file), file.compared(), made.compared(), output)?
            }
            _ => OutputState::Missing { output: output.clone() },
        };
        let saved = saved.files.get(name).map(ExpectedFile::compared).unwrap_or_default();
        add(
            test.place_for(CaseFile::Outputs).join(name),
            state,
            Some((Written::Text(name), saved)),
        );
    }
    if let Some(state) = case.status(answer.status) {
        add(test.place_for(CaseFile::Status), state, None);
    }
    let is_worth_saving = !execution.stderr.is_empty() && !is_hand_written;
    if problem.io.check_stderr && (saved.stderr.is_some() || is_worth_saving) {
        let state = case.stream(Written::Stderr, &saved.stderr, &execution.stderr)?;
        let saved = saved.stderr.as_deref().unwrap_or_default();
        add(test.place_for(CaseFile::Stderr), state, Some((Written::Stderr, saved)));
    }
    Ok(reviews)
}

struct Reviewer<'r, 'j> {
    test: &'r OutputTest,
    question: Question<'r>,
    judge: &'r Judge<'j>,
    session: &'r mut Session,
}

impl Reviewer<'_, '_> {
    fn stream(
        &mut self,
        written: Written<'_>,
        saved: &Option<Vec<u8>>,
        output: &[u8],
    ) -> Result<OutputState> {
        let output = as_expected(self.judge.problem, output.to_vec());
        match saved {
            Some(saved) => self.against(written, saved, &output, &output),
            None if self.judge.problem.comparison.mode.is_hand_written() => {
                let printed = excerpt(&output, 10, 200);
                Ok(OutputState::Unwritten { printed })
            }
            None => Ok(OutputState::Missing { output }),
        }
    }

    /// `saved` and `output` are as they are compared, and `to_save` as it would be written.
    fn against(
        &mut self,
        written: Written<'_>,
        saved: &[u8],
        output: &[u8],
        to_save: &[u8],
    ) -> Result<OutputState> {
        let (comparison, is_binary) =
            (self.judge.problem.comparison, matches!(written, Written::Binary(_)));
        if comparison.mode.is_hand_written() && !is_binary {
            return Ok(
                compare::failure(saved, output, comparison).map_or(OutputState::Current, disagrees)
            );
        }
        // An editor's tidying does not make a file stale, unless the comparison would notice it.
        let exact = is_binary || comparison.mode == CompareMode::Exact;
        let mode = if exact { CompareMode::Exact } else { CompareMode::Lines };
        let rules = Comparison { mode, ..Comparison::default() };
        let Some(difference) = compare::difference(saved, output, rules) else {
            return Ok(OutputState::Current);
        };
        let difference = Some(difference).filter(|_| !is_binary);
        if !self.judge.problem.keeps_outputs_of(self.test) {
            let line = difference.map(|it| it.line);
            return Ok(OutputState::Stale { output: Some(to_save.to_vec()), line });
        }
        let layout = self.judge.problem.layout;
        let mut objection = |expected, output| {
            self.judge.objection_to(self.session, self.question, written, expected, output)
        };
        let mut failure = objection(saved, output)?;
        // Both ways round, since a checker may judge an output without reading the answer. A Kattis
        // answer need not be an output at all.
        if failure.is_none() && layout == SuiteLayout::Plain {
            failure = objection(output, saved)?;
        }
        Ok(match failure {
            None => OutputState::Current,
            Some(failure) => disagrees(Failure { difference, ..failure }),
        })
    }

    /// `None` where there is no such file, and no need of one.
    fn status(&self, status: i32) -> Option<OutputState> {
        let test = self.test;
        let output = format!("{status}\n").into_bytes();
        let is_kept = self.judge.problem.keeps_outputs_of(test);
        let is_said = test.has(CaseFile::Status) || (is_kept && test.has_expected());
        Some(match test.status {
            Some(saved) if saved == status => {
                return test.has(CaseFile::Status).then_some(OutputState::Current);
            }
            Some(saved) if is_said && is_kept => OutputState::Disagrees {
                message: format!("It exited with status {status}, and the test expects {saved}."),
                difference: None,
            },
            Some(_) if is_said => {
                OutputState::Stale { output: (status != 0).then_some(output), line: None }
            }
            _ => OutputState::Missing { output },
        })
    }
}

fn disagrees(Failure { message, difference, .. }: Failure) -> OutputState {
    OutputState::Disagrees { message, difference }
}
