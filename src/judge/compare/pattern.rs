//! Reads an expected output as a regular expression that the whole output must match.

use super::difference::{LinePlace, between, listing, locate};
use super::matcher::{Matcher, PatternError};
use super::pieces::filled_lines;
use crate::prelude::*;

/// What shows that a pattern is not meant line for line.
const SPANNING: [&str; 3] = [r"\n", r"\s\S", r"\S\s"];

pub struct Pattern<'a> {
    lines: Vec<&'a [u8]>,
    ignore_case: bool,
}

impl<'a> Pattern<'a> {
    pub fn new(expected: &'a [u8], rules: Comparison) -> Self {
        Self { lines: filled_lines(expected), ignore_case: rules.ignore_case }
    }

    fn texts(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| String::from_utf8_lossy(line).into_owned())
    }

    fn whole(&self) -> Result<Arc<Matcher>, PatternError> {
        let is_laid_out = self.texts().any(|line| leading_flags(&line).contains('x'));
        // So that `yes|no` is a choice for its own line, not between the two halves of the file.
        let confine = |line: String| {
            let is_choice = !is_laid_out && line.contains('|') && Matcher::is_valid(&line);
            let (flags, rest) = line.split_at(leading_flags(&line).len());
            if is_choice { format!("{flags}(?:{rest})") } else { line }
        };
        Matcher::of(self.texts().map(confine).join("\n"), self.ignore_case)
    }

    /// Why it cannot be used, with the line, from 1.
    pub fn flaw(&self) -> Option<(usize, String)> {
        let PatternError { line, cause } = self.whole().err()?;
        // A size has no place, unless one line is too large by itself.
        let is_too_large =
            |text| Matcher::of(text, self.ignore_case).is_err_and(|it| it.line.is_none());
        Some((line.unwrap_or_else(|| self.texts().position(is_too_large).unwrap_or(0) + 1), cause))
    }

    /// The pattern may mention spaces and line breaks at the ends, or leave them out.
    pub fn matches(&self, actual: &[u8]) -> bool {
        let Ok(whole) = self.whole() else { return false };
        let trimmed = String::from_utf8_lossy(&filled_lines(actual).join(&b'\n')).into_owned();
        let printed = String::from_utf8_lossy(actual.strip_prefix(BOM).unwrap_or(actual));
        let printed = unix_newlines(&printed);
        let forms = [&trimmed, &format!("{trimmed}\n"), printed.trim_end_matches('\n'), &printed];
        forms.into_iter().unique().any(|form| whole.matches(form.as_bytes()))
    }

    /// `None` unless each line of the pattern stands for one line of the output.
    pub fn line_by_line(&self) -> Option<Vec<Arc<Matcher>>> {
        let mut flags: Vec<String> = Vec::new();
        let each = |line: String| {
            let own = leading_flags(&line).to_owned();
            let spans = own.contains(['s', 'x'])
                || line.contains("(?s")
                || SPANNING.iter().any(|sign| line.contains(sign));
            let regex = Matcher::of(format!("{}{line}", flags.concat()), self.ignore_case)
                .ok()
                .filter(|_| !spans);
            flags.retain(|earlier| *earlier != own);
            flags.push(own);
            regex
        };
        self.texts().map(each).collect()
    }

    /// Where the output leaves the pattern; `None` if it passes.
    pub fn mismatch(&self, actual: &[u8]) -> Option<(String, Difference)> {
        if self.matches(actual) {
            return None;
        }
        let printed = filled_lines(actual);
        let unlike = self.line_by_line().and_then(|each| self.first_unlike_line(&each, &printed));
        Some(unlike.unwrap_or_else(|| self.departure(&printed)))
    }

    fn first_unlike_line(
        &self,
        each: &[Arc<Matcher>],
        printed: &[&[u8]],
    ) -> Option<(String, Difference)> {
        let at = each.iter().zip(printed).take_while(|(it, line)| it.matches(line)).count();
        let (wanted, given, number) = (self.lines.get(at), printed.get(at), at + 1);
        let message = match (wanted.map(|it| snippet(it)), given) {
            (Some(wanted), Some(_)) => {
                format!("Line {number} does not match the pattern \"{wanted}\".")
            }
            (Some(wanted), None) => {
                let lines = count(at, "line");
                format!(
                    "The output has only {lines}; the next must match the pattern \"{wanted}\"."
                )
            }
            (None, Some(_)) => format!("The output goes on too long, at line {number}."),
            (None, None) => return None,
        };
        let fitting = |line| each.get(at).map_or(0, |it| it.fitting_start(line));
        let given = given.map(|line| LinePlace::new(line, fitting(line)));
        Some((message, between(at, wanted.map(|it| LinePlace::new(it, 0)), given, Vec::new())))
    }

    /// The point beyond which nothing could have made the output match.
    fn departure(&self, printed: &[&[u8]]) -> (String, Difference) {
        let text = printed.iter().flat_map(|line| [line, &b"\n"[..]]).collect_vec().concat();
        let (at, column) = locate(&text, self.whole().map_or(0, |it| it.fitting_start(&text)));
        let given = printed.get(at).map(|line| LinePlace::new(line, column));
        let message = match given {
            Some(_) => format!("The output stops matching the pattern at line {}.", at + 1),
            None => "The output ends without all that the pattern asks for.".to_owned(),
        };
        let diff = listing(
            self.lines.iter().copied(),
            printed.iter().copied().skip(at.min(printed.len().saturating_sub(3))),
        );
        let wanted = self.lines.join(&br"\n"[..]);
        (message, between(at, Some(LinePlace::new(&wanted, 0)), given, diff))
    }
}

/// Such as `(?i)`, which holds from there to the end of the file.
fn leading_flags(line: &str) -> &str {
    let is_flag = |c: char| c.is_ascii_alphabetic() || c == '-';
    let after =
        line.strip_prefix("(?").and_then(|it| it.trim_start_matches(is_flag).strip_prefix(')'));
    after.map_or("", |after| &line[..line.len() - after.len()])
}
