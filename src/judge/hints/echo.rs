//! Console logs: outputs that differ only in whether, or where, they show the typed input.

use super::{Evidence, lines};
use crate::judge::compare;
use crate::prelude::*;

pub fn explain(evidence: &Evidence<'_>) -> Option<Hint> {
    if evidence.input.trim_ascii().is_empty() {
        None
    } else if evidence.is_echoed {
        extra_echo(evidence).or_else(|| misplaced_echo(evidence))
    } else {
        missing_echo(evidence)
    }
}

/// A line of input, and its offset in the text that it is shown among.
#[derive(Clone, Copy)]
struct Typed<'a> {
    line: &'a [u8],
    at: usize,
}

fn missing_echo(evidence: &Evidence<'_>) -> Option<Hint> {
    let Evidence { input, expected, output, .. } = *evidence;
    let typed = find_echo(expected, output, input);
    // A program that leaves part of its answer out may, by chance, leave out a line of the input.
    let goes_on = !output[typed.first()?.at..].trim_ascii().is_empty();
    let follows_a_prompt = |it: &Typed<'_>| output[..it.at].last().is_some_and(|it| *it != b'\n');
    let is_whole = typed.len() >= lines(input).count() || typed.iter().any(follows_a_prompt);
    let text = "The output is right, except that the expected one is a console log, which also \
                shows the echo of each line that is typed. The program need not print that.";
    (goes_on && is_whole && evidence.would_pass(&with_echo(output, &typed)))
        .then(|| forgiven_by("echo_input = true", text))
}

/// The output shows the input once more than the expected one does.
fn extra_echo(evidence: &Evidence<'_>) -> Option<Hint> {
    let Evidence { input, expected, output, .. } = *evidence;
    let typed = find_echo(output, expected, input);
    let first = typed.iter().map(|it| it.line.trim_ascii()).find(|line| !line.is_empty())?;
    // Input that is put into a pattern is no longer itself.
    if evidence.rules().mode == CompareMode::Regex
        || !compare::matches(&with_echo(expected, &typed), output, evidence.rules())
    {
        return None;
    }
    if without_echo(expected, input, false).1.len() < typed.len() {
        let text = "The output is right, except that it shows the echo of each line that is \
                    typed, and the expected one does not.";
        return Some(forgiven_by("echo_input = false", text));
    }
    let text = format!(
        "The program prints its input back, such as \"{}\". The console shows what is typed \
         already, so it appears twice.",
        snippet(first)
    );
    Some(Hint::new("repeated-input", true, text))
}

/// The program prints the right text, but not at the right moments.
fn misplaced_echo(evidence: &Evidence<'_>) -> Option<Hint> {
    let Evidence { input, expected, output, .. } = *evidence;
    [true, false].into_iter().find_map(|has_own_lines| {
        let (printed, actual) = without_echo(output, input, has_own_lines);
        let wanted = find_echo(expected, &printed, input);
        if wanted.len() != actual.len() || !evidence.would_pass(&with_echo(&printed, &wanted)) {
            return None;
        }
        let (wanted, actual) = wanted.iter().zip(&actual).find(|(a, b)| a.at != b.at)?;
        let between = &printed[wanted.at.min(actual.at)..wanted.at.max(actual.at)];
        let shown = snippet(lines(between).last()?);
        Some(if actual.at < wanted.at {
            let text = format!(
                "The text is right, but \"{shown}\" appears only after the line that it should \
                 come before was read. Flush each prompt before reading, and read no line \
                 until it is needed."
            );
            Hint::new("late-prompt", true, text)
        } else {
            let text = format!(
                "The text is right, but \"{shown}\" appears before the line that it should \
                 follow was read. Read each answer straight after its prompt."
            );
            Hint::new("early-prompt", true, text)
        })
    })
}

fn forgiven_by(setting: &str, text: &str) -> Hint {
    Hint { forgiven_by: Some(setting.to_owned()), ..Hint::new("echo", true, text) }
}

/// Where lines of `input` would have to go in `printed` to make `log`. It is a guess, to be checked.
fn find_echo<'a>(log: &[u8], printed: &[u8], input: &'a [u8]) -> Vec<Typed<'a>> {
    // A line may fit both. To try each way for each such line would take quadratic time.
    let [one, other] =
        [true, false].map(|prefers_printed| align(log, printed, input, prefers_printed));
    if one.0 <= other.0 { one.1 } else { other.1 }
}

/// Also gives the number of lines of `log` that were neither printed nor typed.
fn align<'a>(
    log: &[u8],
    printed: &[u8],
    input: &'a [u8],
    prefers_printed: bool,
) -> (usize, Vec<Typed<'a>>) {
    let mut misfits = 0;
    let (mut input, mut typed) = (answers(input).peekable(), Vec::new());
    let mut printed_lines = whole_lines(printed);
    // What is left of the printed line begins at `at`; its text and its ending stop at the others.
    let (mut at, mut text_end, mut line_end) = (0, 0, 0);
    for logged in whole_lines(log.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(log)) {
        if at == line_end {
            let line = printed_lines.next().unwrap_or_default();
            (text_end, line_end) = (at + line.trim_ascii_end().len(), at + line.len());
        }
        let is_printed = at < line_end && printed[at..text_end.max(at)] == *logged.trim_ascii_end();
        let prompt = input.peek().and_then(|(text, _)| prompt_length(logged, text, &printed[at..]));
        match prompt.filter(|_| !(is_printed && prefers_printed)) {
            Some(length) => {
                at += length;
                typed.extend(input.next().map(|(_, line)| Typed { line, at }));
            }
            None => {
                at = line_end;
                misfits += usize::from(!is_printed);
            }
        }
    }
    (misfits, typed)
}

/// How much of `printed` comes before `typed`, if the two make the line `logged`.
fn prompt_length(logged: &[u8], typed: &[u8], printed: &[u8]) -> Option<usize> {
    let text = logged.trim_ascii_end();
    let prompt = text.strip_suffix(typed)?;
    let (start, rest) = printed.split_at_checked(prompt.len())?;
    // Before an empty answer, the log may have lost the space that ends the prompt.
    let spaces = |text: &[u8], most| text.iter().take(most).take_while(|it| **it == b' ').count();
    let most = match typed.is_empty() && !prompt.is_empty() {
        true => spaces(&logged[text.len()..], usize::MAX).max(1),
        false => 0,
    };
    start.eq_ignore_ascii_case(prompt).then(|| prompt.len() + spaces(rest, most))
}

fn with_echo(printed: &[u8], typed: &[Typed<'_>]) -> Vec<u8> {
    let (mut log, mut from) = (Vec::new(), 0);
    for &Typed { line, at } in typed {
        log.extend_from_slice(&printed[std::mem::replace(&mut from, at)..at]);
        log.extend_from_slice(line.strip_suffix(b"\n").unwrap_or(line));
        log.push(b'\n');
    }
    log.extend_from_slice(&printed[from..]);
    log
}

/// Takes each line of `input` from the first place where it could be the echo.
fn without_echo<'a>(log: &[u8], input: &'a [u8], has_own_lines: bool) -> (Vec<u8>, Vec<Typed<'a>>) {
    let (mut input, mut printed, mut typed) = (answers(input).peekable(), Vec::new(), Vec::new());
    for logged in whole_lines(log) {
        let prompt = input.peek().and_then(|(text, _)| logged.trim_ascii_end().strip_suffix(*text));
        match prompt.filter(|prompt| !has_own_lines || prompt.is_empty()) {
            Some(prompt) => {
                printed.extend_from_slice(prompt);
                typed.extend(input.next().map(|(_, line)| Typed { line, at: printed.len() }));
            }
            None => printed.extend_from_slice(logged),
        }
    }
    (printed, typed)
}

/// Each line's text, and the whole line.
fn answers(input: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    whole_lines(input).map(|line| (line.trim_ascii_end(), line))
}

fn whole_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}
