//! Tells a failed test in the lines of the test and of the student, without the framework's.

use crate::lang::lexer::is_in_word;
use crate::lang::simple_name;
use crate::lang::unit::{UnitOutcome, UnitReport, quote};
use crate::paths;
use crate::prelude::*;

const MOST_FRAMES: usize = 12;
const MOST_JDK_FRAMES: usize = 2;

/// A throwable, or one of its causes.
pub struct Thrown {
    pub class: String,
    pub message: String,
    /// Expected and actual.
    pub values: Option<(String, String)>,
    pub frames: Vec<StackFrame>,
}

pub struct StackFrame {
    pub class: String,
    pub method: String,
    pub file: String,
    pub line: usize,
}

/// `chain` is what was thrown, and then its causes.
pub fn explain(report: &mut UnitReport, chain: &[Thrown], program: &Program) {
    let Some(outermost) = chain.first() else { return };
    let placed = |thrown: &'_ Thrown| {
        thrown
            .frames
            .iter()
            .filter_map(|frame| Some((place(program, frame)?, frame.line)))
            .collect_vec()
    };
    let mut lines = chain.iter().rev().flat_map(placed);
    let own = lines.clone().find(|(place, _)| !program.provided.contains(place));
    report.own_line = own.and_then(|(place, line)| quote(program, place, line));
    // An assertion in a helper says less than the test's call of that helper.
    let in_tests = chain.iter().rev().map(placed).find_map(|all| {
        let mut in_tests = all.into_iter().filter(|(place, _)| program.tests.contains(place));
        if chain.len() > 1 { in_tests.next() } else { in_tests.next_back() }
    });
    report.assertion = in_tests.and_then(|(place, line)| quote(program, place, line));
    // A student's own `assert` is no verdict of the test's.
    if report.outcome == UnitOutcome::Failed
        && chain.len() == 1
        && own.is_some()
        && lines.next() == own
    {
        report.outcome = UnitOutcome::Threw;
    }
    // As when a row cannot be turned into the student's enum.
    let is_own = |word: &str| program.sources.iter().any(|path| paths::stem(path.as_str()) == word);
    let names_own_class =
        chain.iter().flat_map(|it| it.message.split(|c| !is_in_word(c))).any(is_own);
    let lacks_a_constant = outermost.frames.iter().any(|it| it.class.contains(".EnumSource"));
    if report.outcome == UnitOutcome::Refused
        && !outermost.frames.is_empty()
        && (names_own_class || lacks_a_constant)
    {
        report.outcome = UnitOutcome::Threw;
    }
    if report.outcome == UnitOutcome::Threw {
        let telling = chain.iter().find(|it| {
            !it.message.is_empty()
                || it.frames.first().is_some_and(|it| place(program, it).is_some())
        });
        report.message = headline(telling.unwrap_or(outermost), simple_name);
    } else {
        report.message.clone_from(&outermost.message);
        report.values = chain
            .iter()
            .find_map(|it| it.values.clone().or_else(|| values_in(&it.message)))
            .map(unquoted);
    }
    if report.outcome == UnitOutcome::Threw || own.is_some() {
        report.trace = chain.iter().map(|thrown| trace(thrown, program)).join("Caused by: ");
    }
}

/// The file of the program's that a frame is in.
fn place<'p>(program: &'p Program, frame: &StackFrame) -> Option<&'p RelPath> {
    let package = frame.class.rsplit_once('.').map_or("", |(package, _)| package);
    let place = RelPath::new(&paths::join(&package.replace('.', "/"), &frame.file))?;
    program.files.get_key_value(&place).map(|(place, _)| place)
}

fn headline(thrown: &Thrown, name: fn(&str) -> &str) -> String {
    [name(&thrown.class), thrown.message.trim()].into_iter().filter(|it| !it.is_empty()).join(": ")
}

/// As Java prints it, but with only the program's frames and the few of the JDK's above them.
fn trace(thrown: &Thrown, program: &Program) -> String {
    let is_the_jdks = |frame: &&StackFrame| {
        frame.class.starts_with("java.") && !frame.class.contains(".reflect.")
    };
    let above = thrown.frames.iter().take_while(is_the_jdks).collect_vec();
    let above =
        above[above.len().saturating_sub(MOST_JDK_FRAMES)..].iter().map(|it| (*it, &*it.file));
    let own = thrown
        .frames
        .iter()
        .filter_map(|frame| Some((frame, program.original(place(program, frame)?).file_name())));
    let line = |(StackFrame { class, method, line, .. }, file): (&StackFrame, &str)| {
        format!("\tat {class}.{method}({file}:{line})\n")
    };
    let frames: String = above.chain(own).map(line).dedup().take(MOST_FRAMES).collect();
    format!("{}\n{frames}", clip(&headline(thrown, |class| class), 1000))
}

/// AssertJ's later releases put quotes around strings.
fn unquoted((expected, actual): (String, String)) -> (String, String) {
    let inside = |value: &str| Some(value.strip_prefix('"')?.strip_suffix('"')?.to_owned());
    inside(&expected).zip(inside(&actual)).unwrap_or((expected, actual))
}

/// JUnit 4 gives most values only in its message.
fn values_in(message: &str) -> Option<(String, String)> {
    let (_, values) = message.strip_suffix('>')?.split_once("expected:<")?;
    let (expected, actual) = values.split("> but was:<").collect_tuple()?;
    Some((expected.to_owned(), actual.to_owned()))
}
