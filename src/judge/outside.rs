//! Looks in one failure for a cause outside the program's code, such as a file that is not there.

use super::compare;
use crate::lang::{self, FailedRun, Token};
use crate::paths;
use crate::prelude::*;

/// How programs say that they could not open a file.
const TROUBLE: [&str; 11] = [
    "no such",
    "not found",
    "notfound",
    "not find",
    "not exist",
    "n't exist",
    "not open",
    "n't open",
    "not read",
    "unable to",
    "failed to",
];

/// Bounds what is read of each stream, and what is kept of a source full of names.
const BYTES_READ: usize = 4 << 10;
const MOST_NAMES: usize = 8;

/// One failed test, and all that it gave the program.
pub struct Circumstances<'a> {
    pub program: &'a Program,
    pub execution: &'a Execution,
    pub io: &'a ProgramIo,
    pub input: &'a [u8],
    pub data: &'a DataFiles,
    pub expected: &'a Expected,
    pub rules: Comparison,
    pub hints: &'a [Hint],
}

impl Circumstances<'_> {
    pub fn causes(&self) -> Vec<OutsideCause> {
        if let Some(cause) = self.with_a_right_answer() {
            return vec![cause];
        }
        let Self { program, execution, io, .. } = *self;
        let crashed = execution.ending != Ending::Exited(0);
        let run = FailedRun { program, stderr: &execution.stderr, crashed, stopped_early: false };
        let mut causes = lang::with_id(program.language).outside_causes(&run, io.args.len());
        let (said, named) = (lines_of([&execution.stderr, &execution.stdout]), self.absent_names());
        causes.extend(said.iter().any(|line| is_usage(line)).then_some(OutsideCause::Arguments));
        if !causes.iter().any(|cause| matches!(cause, OutsideCause::AbsentFile(_))) {
            causes.extend(reported_absent(&said, &named));
        }
        let is_on_purpose = self.is_about_an_error(&named);
        causes.extend(named.into_iter().map(OutsideCause::NamedFile));
        causes.retain(|cause| match cause {
            OutsideCause::AbsentFile(name) => !is_on_purpose && !self.knows(name),
            OutsideCause::UnnamedFile | OutsideCause::NamedFile(_) | OutsideCause::Arguments => {
                !is_on_purpose
            }
            _ => true,
        });
        causes.into_iter().sorted().dedup().collect()
    }

    /// The program has the answer, and gave it in another way than the test looks for.
    fn with_a_right_answer(&self) -> Option<OutsideCause> {
        let Self { program, execution, io, expected, .. } = *self;
        if self.hints.iter().any(|hint| hint.certain && hint.kind == "echo") {
            return Some(OutsideCause::Echo);
        }
        let Ending::Exited(status) = execution.ending else { return None };
        let wanted = expected.output.as_deref().filter(|_| expected.status == 0)?;
        let is_right = |output: &[u8]| compare::matches(wanted, output, self.rules);
        let file = io.output_file.as_ref().map(|name| execution.files.get(name));
        if status == 0 {
            let is_printed = file == Some(None) && !io.allow_stdout && is_right(&execution.stdout);
            return is_printed.then_some(OutsideCause::PrintedInstead);
        }
        let is_chosen = !lang::with_id(program.language).has_crashed(status, &execution.stderr);
        (is_chosen && is_right(file.flatten().unwrap_or(&execution.stdout)))
            .then_some(OutsideCause::ExitStatus(status))
    }

    /// Such a test may leave out a file or an argument on purpose.
    fn is_about_an_error(&self, named: &[String]) -> bool {
        let Expected { output, stderr, status, .. } = self.expected;
        let lines = lines_of(output.iter().chain(stderr));
        *status != 0
            || !reported_absent(&lines, named).is_empty()
            || lines.iter().any(|line| is_usage(line))
            || matches!(&lines[..], [only] if only.starts_with("error"))
    }

    /// Whether the test gives that file, or judges it.
    fn knows(&self, name: &str) -> bool {
        let ProgramIo { input_file, output_file, outputs, .. } = self.io;
        RelPath::new(name).is_some_and(|path| {
            let mut others = input_file.iter().chain(output_file).chain(outputs);
            self.data.contains_key(&path) || others.any(|other| other == path.as_str())
        })
    }

    /// What looks like a file's name in the arguments, the first input or the code, and is not there.
    fn absent_names(&self) -> Vec<String> {
        let profile = lang::with_id(self.program.language).profile();
        let sources = (self.program.files.iter())
            .filter(|(path, _)| profile.is_source(path.as_str()))
            .map(|(_, bytes)| String::from_utf8_lossy(bytes))
            .collect_vec();
        let literals = sources.iter().flat_map(|source| profile.syntax.tokens(source));
        let literals = literals.filter_map(|token| match token {
            Token::Text(text) => Some(text),
            _ => None,
        });
        let input = opening(self.input);
        let typed = input.lines().take(2).map(str::trim);
        (self.io.args.iter().map(String::as_str).chain(typed).chain(literals))
            .filter(|name| is_file_name(name) && !self.knows(name))
            .map(|name| name.strip_prefix("./").unwrap_or(name).to_owned())
            .unique()
            .take(MOST_NAMES)
            .collect()
    }
}

/// Those of the `named` files that `lines` say could not be opened.
fn reported_absent(lines: &[String], named: &[String]) -> Vec<OutsideCause> {
    let is_trouble = |line: &&String| {
        line.starts_with("error") || TROUBLE.iter().any(|words| line.contains(words))
    };
    let trouble = lines.iter().filter(is_trouble).collect_vec();
    let is_said = |words: &str| trouble.iter().any(|line| line.contains(&words.to_lowercase()));
    let mut absent = named.iter().filter(|name| is_said(name)).collect_vec();
    if absent.is_empty() && is_said("file") {
        if named.is_empty() {
            return vec![OutsideCause::UnnamedFile];
        }
        absent = named.iter().collect();
    }
    absent.into_iter().cloned().map(OutsideCause::AbsentFile).collect()
}

/// The first lines of each text that are not blank, in lower case.
fn lines_of<'a>(texts: impl IntoIterator<Item = &'a Vec<u8>>) -> Vec<String> {
    let all = texts.into_iter().map(|text| opening(text).to_lowercase()).join("\n");
    all.lines().filter_map(|line| unless_blank(line.trim())).collect()
}

fn opening(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(BYTES_READ)]).into_owned()
}

fn is_usage(line: &str) -> bool {
    line.starts_with("usage:")
}

fn is_file_name(text: &str) -> bool {
    let ending = paths::ending(text);
    let is_plain = |c: char| c.is_alphanumeric() || "._-/".contains(c);
    text.len() <= 100
        && text.chars().all(is_plain)
        && paths::stem(paths::file_name(text)).contains(char::is_alphanumeric)
        && (2..=4).contains(&ending.len())
        && ending.chars().all(|c| c.is_ascii_alphabetic())
        && !lang::is_source(text)
}
