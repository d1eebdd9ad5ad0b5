//! Tells why a test failed: the assertion, its values, and the student's own line.

use super::items::{Atom, Atoms, arguments, atoms, inside, starts_with, text_of, words};
use super::preparing::{as_written, own_std};
use super::protocol::{ErrorStream, PanicRecord};
use crate::lang::unit::{UnitOutcome, UnitReport, quote};
use crate::paths::resolve;
use crate::prelude::*;

const LONGEST_TEXT: usize = 8000;

/// How the message starts for a test that failed without a panic.
pub const RETURNED: &str = "it returned the error";

/// Macros that panic without asserting anything.
const PLAIN_PANICS: [&str; 4] = ["panic", "unreachable", "todo", "unimplemented"];
/// What a value that is written out may have besides literals and the names of types.
const IN_LITERALS: &str = "true false vec as to_string to_owned to_vec into as_slice \
                           u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64";
const EXPECTED_NAMES: [&str; 2] = ["expect", "want"];
const ACTUAL_NAMES: [&str; 3] = ["actual", "got", "computed"];

pub struct Explainer<'a> {
    pub program: &'a Program,
    /// The tests' files, where they were not compiled as they are.
    pub sources: &'a BTreeMap<RelPath, String>,
    pub errors: &'a ErrorStream<'a>,
}

impl Explainer<'_> {
    pub fn unfinished(&self, blank: UnitReport, printed: &str) -> UnitReport {
        let own_line = self.errors.panics.iter().rev().find_map(|panic| self.own_line(panic));
        UnitReport {
            own_line,
            printed: bounded(printed),
            trace: bounded(&self.errors.plain),
            ..blank
        }
    }

    /// `name` is the harness's for the test, and `note` what that said of it.
    pub fn failed(
        &self,
        blank: UnitReport,
        name: &str,
        printed: &str,
        note: Option<&str>,
    ) -> UnitReport {
        let ErrorStream { panics, plain, .. } = self.errors;
        let last = panics.iter().rposition(|panic| panic.thread == name);
        let mut report = UnitReport {
            outcome: UnitOutcome::Threw,
            printed: bounded(&format!("{printed}{plain}")),
            ..blank
        };
        if let Some(at) = last {
            let panic = &panics[at];
            // The test may only have passed on the panic of a thread that it started.
            let threads = panics[..at].iter().rev().take_while(|it| it.thread.is_empty());
            report.own_line = [panic].into_iter().chain(threads).find_map(|it| self.own_line(it));
            self.add_panic(&mut report, panic);
        }
        if let Some(note) = note {
            let note = match last {
                Some(_) => note.lines().map(str::trim).join("\n"),
                None => "the test expects a panic, and there was none".to_owned(),
            };
            (report.outcome, report.message, report.values) = (UnitOutcome::Failed, note, None);
        } else if let Some((before, error)) =
            plain.rsplit_once("Error: ").filter(|_| last.is_none())
        {
            report.message = format!("{RETURNED} {}", error.trim_end());
            report.printed = bounded(&format!("{printed}{before}"));
        }
        report.message = bounded(&without_colours(&report.message));
        report
    }

    fn file(&self, name: &str) -> Option<RelPath> {
        RelPath::new(&resolve("", name)?).filter(|it| self.program.files.contains_key(it))
    }

    fn own_line(&self, panic: &PanicRecord<'_>) -> Option<Quote> {
        // A trace has the student's own names for their files, as all of standard error does.
        let callers = panic.callers.iter().map(|(name, line)| {
            (
                RelPath::new(name).and_then(|it| self.file(self.program.compiled_as(&it).as_str())),
                *line,
            )
        });
        [(self.file(panic.file), panic.line)].into_iter().chain(callers).find_map(|(file, line)| {
            quote(self.program, &file.filter(|it| !self.program.provided.contains(it))?, line)
        })
    }

    fn add_panic(&self, report: &mut UnitReport, panic: &PanicRecord<'_>) {
        let std = own_std(self.program);
        report.message = as_written(panic.message, &std);
        let Some(file) = self.file(panic.file).filter(|it| self.program.provided.contains(it))
        else {
            return;
        };
        if !self.program.tests.contains(&file) {
            let quotes_it = self.program.hidden.contains(&file)
                && panic.message.starts_with("assertion failed");
            report.message =
                if quotes_it { "assertion failed".to_owned() } else { report.message.clone() };
            return;
        }
        report.assertion = quote(self.program, &file, panic.line);
        let text =
            self.sources.get(&file).map_or(text_of(&self.program.files, &file), String::as_str);
        let atoms = atoms(text);
        let call = macro_at(text, &atoms, panic);
        if panic.message.starts_with("assertion")
            || call.is_some_and(|it| !PLAIN_PANICS.contains(&it[0].text))
        {
            report.outcome = UnitOutcome::Failed;
        }
        if let Some(condition) = report.message.strip_prefix("assertion failed: ") {
            report.message = condition.to_owned();
        }
        let Some((remark, left, right)) = sides(panic.message) else { return };
        let operands = call
            .filter(|it| it[0].text.ends_with("assert_eq"))
            .map(|it| arguments(inside(&it[2..])));
        report.values = operands
            .and_then(|it| left_is_expected(it.first()?, it.get(1)?, &std))
            .map(|is_left| {
                let (expected, actual) = if is_left { (left, right) } else { (right, left) };
                (bounded(expected), bounded(actual))
            });
        let told = match &report.values {
            Some((expected, actual)) => {
                format!("expected {}, but got {}", clip(expected, 80), clip(actual, 80))
            }
            None => format!("these should be equal\n left: {left}\nright: {right}"),
        };
        report.message = unless_blank(remark).into_iter().chain([told]).join(": ");
    }
}

/// Crates such as `pretty_assertions` colour their messages, wherever those go.
fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

fn bounded(text: &str) -> String {
    let end = text.floor_char_boundary(text.len().saturating_sub(LONGEST_TEXT / 2));
    match text.len() > LONGEST_TEXT {
        true => {
            format!("{}\n…\n{}", &text[..text.floor_char_boundary(LONGEST_TEXT / 2)], &text[end..])
        }
        false => text.to_owned(),
    }
}

/// The call of a macro at which the panic was, from the macro's name.
fn macro_at<'a>(text: &str, atoms: Atoms<'a>, panic: &PanicRecord<'_>) -> Option<Atoms<'a>> {
    let line: usize =
        text.split_inclusive('\n').take(panic.line.checked_sub(1)?).map(str::len).sum();
    // The compiler counts a tab as four columns.
    let mut column = 1;
    let (offset, _) = text[line..].char_indices().find(|(_, c)| {
        column +=
            if *c == '\t' { 4 } else { unicode_width::UnicodeWidthChar::width(*c).unwrap_or(1) };
        column > panic.column
    })?;
    let rest = &atoms[atoms.partition_point(|atom| atom.start < line + offset)..];
    let path = rest.iter().take_while(|it| it.word().is_some() || it.text == ":").count();
    rest.get(path.checked_sub(1)?..).filter(|call| starts_with(&call[1..], &["!"]))
}

/// From the message of `assert_eq!`: the test's own words, and the two values.
fn sides(message: &str) -> Option<(&str, &str, &str)> {
    let rest = message.strip_prefix("assertion `left == right` failed")?;
    let (remark, values) = rest.split_once("\n  left: ")?;
    let (left, right) = values.split_once("\n right: ")?;
    Some((remark.trim_start_matches(": "), left, right))
}

/// `None` unless the code shows which side is which.
fn left_is_expected(left: Atoms<'_>, right: Atoms<'_>, std: &str) -> Option<bool> {
    let is_named = |side: Atoms<'_>, names: &[&str]| {
        let first = words(side).next().unwrap_or_default().to_lowercase();
        !side.iter().any(|it| it.text == "(")
            && first.split('_').any(|part| names.iter().any(|it| part.starts_with(it)))
    };
    let is_literal = |side: Atoms<'_>| {
        let is_plain = |(at, atom): (usize, &Atom<'_>)| {
            let Some(word) = atom.word() else { return true };
            let is_a_type =
                word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
            let is_a_field =
                starts_with(&side[at + 1..], &[":"]) && !starts_with(&side[at + 1..], &[":", ":"]);
            let starts_bytes =
                word == "b" && side.get(at + 1).is_some_and(|it| it.string().is_some());
            let makes_a_string = at >= 3 && matches!(side[at - 3].text, "String" | "Vec");
            is_a_type
                || is_a_field
                || starts_bytes
                || makes_a_string
                || word == std
                || word.starts_with(char::is_numeric)
                || IN_LITERALS.split_whitespace().contains(&word)
        };
        side.iter().enumerate().all(is_plain)
    };
    let signs = [
        (is_named(left, &EXPECTED_NAMES), is_named(right, &EXPECTED_NAMES)),
        (is_literal(left), is_literal(right)),
        (is_named(right, &ACTUAL_NAMES), is_named(left, &ACTUAL_NAMES)),
    ];
    signs.into_iter().find(|(left, right)| left != right).map(|(left, _)| left)
}
