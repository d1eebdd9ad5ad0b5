//! How a harness is asked to run tests, and what can be believed of its answer.
//!
//! Two tests of our own run around the course's, since the harness goes by the order of names. The
//! first takes a new random token from standard input, before any code of the student's is called.
//! The last prints it, and only the report that follows the token is read.

use crate::prelude::*;

const PROBES: &str = include_str!("probes.rs.txt");
pub const FIRST_PROBE: &str = "A0::start";
pub const LAST_PROBE: &str = "𪚥::end";

/// A record on standard error has these around it, and between its fields.
const OPENING: char = '\x01';
const CLOSING: char = '\x02';
const BETWEEN: char = '\x1f';

/// How a body that [`stub`] wrote begins, after its brace.
const STUB_MARK: &str = "/* unbuilt ";

/// For the end of a crate's root. `std` is the name that they give the standard library.
pub fn probes(std: &str) -> String {
    PROBES.replace("STD", std)
}

/// A body for a function that does not compile. It exits, since a panic could be caught or expected.
pub fn stub(std: &str, reason: usize) -> String {
    format!(
        "{{{STUB_MARK}{reason} */ ::{std}::eprint!(\"\\x01unbuilt\\x1f{reason}\\x02\"); ::{std}::process::exit(1) }}"
    )
}

/// The reason of the stub that `body` is, from after its brace.
pub fn stubbed_for(body: &str) -> Option<usize> {
    body.strip_prefix(STUB_MARK)?.split(' ').next()?.parse().ok()
}

pub fn arguments(tests: &[&str]) -> Vec<String> {
    let options =
        ["--exact", "--include-ignored", "--nocapture", "--test-threads=1", "--color=never"];
    options
        .iter()
        .chain(&[FIRST_PROBE, LAST_PROBE])
        .chain(tests)
        .map(|it| (*it).to_owned())
        .collect()
}

pub const LIST: [&str; 2] = ["--list", "--format=terse"];

/// The names that a harness printed when it was given [`LIST`].
pub fn listed_in(stdout: &str) -> impl Iterator<Item = &str> {
    stdout.lines().filter_map(|line| line.strip_suffix(": test"))
}

pub struct PanicRecord<'a> {
    pub thread: &'a str,
    pub file: &'a str,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// Files and lines, from the innermost. Only a build for tracing has them.
    pub callers: Vec<(&'a str, usize)>,
    pub message: &'a str,
}

/// As in `at ./src/lib.rs:4:9`.
fn place_in_trace(line: &str) -> Option<(&str, usize)> {
    let (_, number, file) = line.trim().strip_prefix("at ")?.rsplitn(3, ':').next_tuple()?;
    Some((file, number.parse().ok()?))
}

/// Standard error, taken apart.
#[derive(Default)]
pub struct ErrorStream<'a> {
    pub panics: Vec<PanicRecord<'a>>,
    /// The reason of the stub that was reached.
    pub unbuilt: Option<usize>,
    pub plain: String,
}

impl<'a> ErrorStream<'a> {
    pub fn read(stderr: &'a str) -> Self {
        let (mut stream, mut pieces) = (Self::default(), stderr.split(OPENING));
        stream.plain.extend(pieces.next());
        for piece in pieces {
            let (record, rest) = piece.split_once(CLOSING).unwrap_or((piece, ""));
            match record.splitn(7, BETWEEN).collect_vec()[..] {
                ["unbuilt", reason] => stream.unbuilt = reason.parse().ok(),
                ["panic", thread, file, line, column, trace, message] => {
                    let [line, column] = [line, column].map(|it| it.parse().unwrap_or_default());
                    let callers = trace.lines().filter_map(place_in_trace).collect();
                    stream.panics.push(PanicRecord {
                        thread,
                        file,
                        line,
                        column,
                        callers,
                        message,
                    });
                }
                _ => stream.plain.push_str(record),
            }
            stream.plain.push_str(rest);
        }
        stream
    }
}

/// The harness's own report.
pub struct HarnessReport<'a> {
    text: &'a str,
    failed: Vec<&'a str>,
}

impl<'a> HarnessReport<'a> {
    /// `None` unless the process went on to the end, ran `count` of the course's tests, and exited
    /// as its report says that it should.
    pub fn read(stdout: &'a str, token: &str, count: usize, ending: Ending) -> Option<Self> {
        let (text, totals) = stdout.split_once(token)?.1.split_once("\ntest result: ")?;
        let names = text.rsplit_once("\nfailures:\n").map_or("", |(_, names)| names);
        let failed = names.split_whitespace().collect_vec();
        let passed = (count + 2).checked_sub(failed.len())?;
        let (word, status) = if failed.is_empty() { ("ok", 0) } else { ("FAILED", 101) };
        let agrees =
            totals.starts_with(&format!("{word}. {passed} passed; {} failed;", failed.len()));
        (agrees && ending == Ending::Exited(status)).then_some(Self { text, failed })
    }

    pub fn has_failed(&self, test: &str) -> bool {
        self.failed.contains(&test)
    }

    /// What it says of a test that did not panic as it should have.
    pub fn note_on(&self, test: &str) -> Option<&'a str> {
        let (_, rest) = self.text.split_once(&format!("---- {test} stdout ----\nnote: "))?;
        rest.split("\n\n").next()?.split("\n---- ").next()
    }
}

/// What each of `tests` printed, for those that began, in the order in which they ran.
pub fn printed_by<'a>(stdout: &'a str, tests: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let (mut all, mut rest) = (Vec::<(&str, &str)>::new(), stdout);
    for test in tests.iter().copied().sorted().chain([LAST_PROBE]) {
        let headings = ["", " - should panic"].map(|kind| format!("\ntest {test}{kind} ... "));
        let Some((before, after)) = headings.iter().find_map(|it| rest.split_once(it)) else {
            continue;
        };
        if let Some((_, printed)) = all.last_mut() {
            *printed =
                before.strip_suffix("ok").or(before.strip_suffix("FAILED")).unwrap_or(before);
        }
        rest = after;
        all.extend((test != LAST_PROBE).then_some((test, after)));
    }
    all
}
