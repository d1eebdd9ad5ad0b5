//! Checks that a test's expected files can tell a right program from a wrong one.

use super::outputs::Written;
use super::request::Stimulus;
use crate::judge::compare;
use crate::prelude::*;

/// What one of a run's outputs is compared with.
pub struct ExpectedOutput<'a> {
    pub written: Written<'a>,
    /// Which of the case's files it is, or is in.
    pub file: CaseFile,
    pub path: PathBuf,
    pub bytes: &'a [u8],
}

impl ExpectedOutput<'_> {
    pub fn is_text(&self) -> bool {
        !matches!(self.written, Written::Binary(_))
    }

    /// Whether it has a number that is not just the echo of one that is typed.
    pub fn wants_a_number(&self, given: &Stimulus) -> bool {
        let rules = Comparison { mode: CompareMode::Numbers, ..Comparison::default() };
        !compare::has_all(self.bytes, &self.echo(given), rules)
    }

    fn echo(&self, given: &Stimulus) -> Vec<u8> {
        let may_be_printed = self.written == Written::Stdout
            || (self.file == CaseFile::Output && given.io.allow_stdout);
        let echo = || Written::Stdout.head_start(&given.io, given.question()).into_owned();
        may_be_printed.then(echo).unwrap_or_default()
    }
}

pub fn each_expected<'a>(
    problem: &'a Problem,
    test: &'a OutputTest,
    expected: &'a Expected,
) -> impl Iterator<Item = ExpectedOutput<'a>> {
    let streams = [
        (Written::usual(&problem.io), CaseFile::Output, &expected.output),
        (Written::Stderr, CaseFile::Stderr, &expected.stderr),
    ];
    let streams = streams.into_iter().filter_map(|(written, file, text)| {
        Some(ExpectedOutput { written, file, path: test.place_for(file), bytes: text.as_deref()? })
    });
    streams.chain(expected.files.iter().map(|(name, file)| ExpectedOutput {
        written: Written::file(name, file),
        file: CaseFile::Outputs,
        path: test.place_for(CaseFile::Outputs).join(name),
        bytes: file.compared(),
    }))
}

/// Refuses expected files by which nobody could pass, or anybody would.
pub fn check_expected(
    problem: &Problem,
    test: &OutputTest,
    given: &Stimulus,
    expected: &Expected,
) -> Result<()> {
    let (mut asks_something, mut flaw) = (expected.status != 0, None);
    for output in each_expected(problem, test, expected) {
        let ExpectedOutput { written, path, bytes, .. } = &output;
        check_size(test, given, *written, bytes).map_err(in_file(path))?;
        compare::check_against_echo(path, bytes, &output.echo(given), problem.comparison)?;
        match output.is_text().then(|| compare::check_expected(path, bytes, problem.comparison)) {
            Some(Err(why)) => flaw = flaw.or(Some(why)),
            _ => asks_something = true,
        }
    }
    // One file may ask for nothing if the case does, but every pattern must be sound.
    flaw.filter(|_| !asks_something || problem.comparison.mode == CompareMode::Regex)
        .map_or(Ok(()), Err)
}

/// The echo, and what a file was given with, do not count against the limit.
pub fn check_size(
    test: &OutputTest,
    given: &Stimulus,
    written: Written<'_>,
    expected: &[u8],
) -> Result<(), &'static str> {
    let free = written.head_start(&given.io, given.question()).len();
    match expected.len().saturating_sub(free) as u64 > test.limits.output_bytes {
        true => {
            Err("it is larger than the output limit, so nobody could pass; raise `output_limit`")
        }
        false => Ok(()),
    }
}
