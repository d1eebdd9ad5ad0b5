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

/// A program that prints more than this has done more than give up.
const COMPLAINT_LINES: usize = 3;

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
    /// Those that the program or its runtime spoke of.
    pub fn stated_causes(&self) -> Vec<OutsideCause> {
        self.find_causes(false)
    }

    /// Also those that are guessed from its code, which take a whole class to bear out.
    pub fn causes(&self) -> Vec<OutsideCause> {
        self.find_causes(true)
    }

    fn find_causes(&self, may_guess: bool) -> Vec<OutsideCause> {
        if let Some(cause) = self.with_a_right_answer() {
            return vec![cause];
        }
        let Self { program, execution, io, .. } = *self;
        let crashed = execution.ending != Ending::Exited(0);
        let run = FailedRun { program, stderr: &execution.stderr, crashed, stopped_early: false };
        let language = lang::with_id(program.language);
        let mut causes = language.outside_causes(&run, io.args.len());
        let sources = lang::sources_in(program).collect_vec();
        let sources =
            sources.iter().map(|(_, it)| language.profile().syntax.tokens(it)).collect_vec();
        let (said, asked_for) =
            (lines_of([&execution.stderr, &execution.stdout]), self.asked_for());
        let named = self.absent_names(&asked_for, &sources);
        causes.extend(said.iter().any(|line| is_usage(line)).then_some(OutsideCause::Arguments));
        if !causes.iter().any(|cause| matches!(cause, OutsideCause::AbsentFile(_))) {
            causes.extend(reported_absent(&said, &named));
        }
        if may_guess && self.only_complains(&said) {
            let absent = named.iter().filter(|name| asked_for.contains(name));
            causes.extend(self.unmet_needs(&sources, absent));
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
            return Some(if io.echo_input {
                OutsideCause::UnwantedEcho
            } else {
                OutsideCause::Echo
            });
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

    /// It gave up by choice, with a few words that are no part of the answer, or none at all.
    fn only_complains(&self, said: &[String]) -> bool {
        let Self { program, execution, expected, .. } = *self;
        let Ending::Exited(status) = execution.ending else { return false };
        let words = |lines: &[String]| -> BTreeSet<String> {
            let words = lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphabetic()));
            words.filter(|word| word.len() > 1).map(String::from).collect()
        };
        let wanted = words(&lines_of(expected.output.iter().chain(&expected.stderr)));
        let is_brief = said.len() <= COMPLAINT_LINES && words(said).difference(&wanted).count() > 1;
        (said.is_empty() || is_brief)
            && execution.files.is_empty()
            && !lang::with_id(program.language).has_crashed(status, &execution.stderr)
    }

    /// What its code reads and the test does not give. Each student words the complaint differently.
    fn unmet_needs<'n>(
        &self,
        sources: &[Vec<Token<'_>>],
        absent: impl Iterator<Item = &'n String>,
    ) -> Vec<OutsideCause> {
        let language = lang::with_id(self.program.language);
        if self.io.args.is_empty() && sources.iter().any(|it| language.reads_arguments(it)) {
            return vec![OutsideCause::Arguments];
        }
        if !sources.iter().any(|it| language.reads_files(it)) {
            return Vec::new();
        }
        let absent = absent.cloned().map(OutsideCause::AbsentFile);
        let has_no_files = self.data.is_empty() && self.io.input_file.is_none();
        absent.chain(has_no_files.then_some(OutsideCause::UnnamedFile)).collect()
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

    /// The arguments and the first lines of input, any of which may be a file's name.
    fn asked_for(&self) -> Vec<String> {
        let input = opening(self.input);
        let typed = input.lines().take(2).map(str::trim);
        let names = self.io.args.iter().map(String::as_str).chain(typed);
        names.map(|name| paths::without_leading_dot(name).to_owned()).collect()
    }

    /// What looks like a file's name in the arguments, the first input or the code, and is not there.
    fn absent_names(&self, asked_for: &[String], sources: &[Vec<Token<'_>>]) -> Vec<String> {
        let literals = sources.iter().flatten().filter_map(|token| match token {
            Token::Text(text) => Some(paths::without_leading_dot(text)),
            _ => None,
        });
        (asked_for.iter().map(String::as_str).chain(literals))
            .filter(|name| is_file_name(name) && !self.knows(name))
            .unique()
            .take(MOST_NAMES)
            .map(String::from)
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
