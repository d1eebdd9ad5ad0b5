//! Reads an expected output as a regular expression that the whole output must match.

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Hir, Look};

use super::difference::{LinePlace, between, listing};
use super::pieces::{filled_lines, lines};
use crate::prelude::*;
use crate::threads::Memo;

const MOST_COMPILED_BYTES: usize = 32 << 20;
/// What shows that a pattern is not meant line for line.
const SPANNING: [&str; 3] = [r"\n", r"\s\S", r"\S\s"];

/// Compiling costs far more than matching, and a whole class meets the same patterns.
static COMPILED: LazyLock<Memo<(String, bool), Compiled>> = LazyLock::new(Memo::new);

/// An error is a line of the pattern, from 1, and what is wrong there.
type Compiled = Result<Arc<Regex>, (usize, String)>;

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

    fn whole(&self) -> Compiled {
        let is_laid_out = self.texts().any(|line| leading_flags(&line).contains('x'));
        // So that `yes|no` is a choice for its own line, not between the two halves of the file.
        let confine = |line: String| {
            let is_choice = !is_laid_out && line.contains('|') && parse(&line, false).is_ok();
            let (flags, rest) = line.split_at(leading_flags(&line).len());
            if is_choice { format!("{flags}(?:{rest})") } else { line }
        };
        compiled(self.texts().map(confine).join("\n"), self.ignore_case)
    }

    /// Why it cannot be used, with the line, from 1.
    pub fn flaw(&self) -> Option<(usize, String)> {
        let (line, cause) = self.whole().err()?;
        // A size has no place, unless one line is too large by itself.
        let is_to_blame =
            |text| compiled(text, self.ignore_case).is_err_and(|(_, own)| own == cause);
        let alone = || self.texts().position(is_to_blame).map_or(1, |at| at + 1);
        Some((if line == 0 { alone() } else { line }, cause))
    }

    /// The pattern may mention spaces and line breaks at the ends, or leave them out.
    pub fn matches(&self, actual: &[u8]) -> bool {
        let Ok(whole) = self.whole() else { return false };
        let trimmed = String::from_utf8_lossy(&filled_lines(actual).join(&b'\n')).into_owned();
        let printed = String::from_utf8_lossy(actual.strip_prefix(BOM).unwrap_or(actual));
        let printed = unix_newlines(&printed);
        let forms = [&trimmed, &format!("{trimmed}\n"), printed.trim_end_matches('\n'), &printed];
        forms.into_iter().unique().any(|form| whole.is_match(form))
    }

    /// `None` unless each line of the pattern stands for one line of the output.
    pub fn line_by_line(&self) -> Option<Vec<Arc<Regex>>> {
        let mut flags: Vec<String> = Vec::new();
        let each = |line: String| {
            let own = leading_flags(&line).to_owned();
            let spans = own.contains(['s', 'x'])
                || line.contains("(?s")
                || SPANNING.iter().any(|sign| line.contains(sign));
            let regex = compiled(format!("{}{line}", flags.concat()), self.ignore_case)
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
        let first_unlike = |each: Vec<Arc<Regex>>| {
            each.iter().zip(&printed).take_while(|(regex, line)| fits(regex, line)).count()
        };
        let located = self.line_by_line().map(first_unlike);
        let at = located.unwrap_or(0);
        let (wanted, given) = (self.lines.get(at), printed.get(at));
        let number = at + 1;
        let message = match (located, wanted, given) {
            (Some(_), Some(wanted), Some(_)) => {
                format!("Line {number} does not match the pattern \"{}\".", snippet(wanted))
            }
            (Some(_), Some(wanted), None) => format!(
                "The output has only {}; the next must match the pattern \"{}\".",
                count(at, "line"),
                snippet(wanted)
            ),
            (Some(_), None, Some(_)) => format!("The output goes on too long, at line {number}."),
            _ => "The output, taken as a whole, does not match the expected pattern.".to_owned(),
        };
        let whole = || listing(self.lines.iter().copied(), lines(actual, Comparison::default()));
        let diff = if located.is_none() { whole() } else { Vec::new() };
        let [wanted, given] = [wanted, given].map(|line| line.map(|line| LinePlace::new(line, 0)));
        Some((message, between(at, wanted, given, diff)))
    }
}

pub fn fits(regex: &Regex, line: &[u8]) -> bool {
    regex.is_match(&*String::from_utf8_lossy(line))
}

/// Such as `(?i)`, which holds from there to the end of the file.
fn leading_flags(line: &str) -> &str {
    let is_flag = |c: char| c.is_ascii_alphabetic() || c == '-';
    let after =
        line.strip_prefix("(?").and_then(|it| it.trim_start_matches(is_flag).strip_prefix(')'));
    after.map_or("", |after| &line[..line.len() - after.len()])
}

fn parse(pattern: &str, ignore_case: bool) -> Result<Hir, (usize, String)> {
    let mut parser = ParserBuilder::new().multi_line(true).case_insensitive(ignore_case).build();
    parser.parse(pattern).map_err(|error| {
        let (line, cause) = match &error {
            regex_syntax::Error::Parse(it) => (it.span().start.line, it.kind().to_string()),
            regex_syntax::Error::Translate(it) => (it.span().start.line, it.kind().to_string()),
            other => (1, other.to_string()),
        };
        let fix = "mend it, or put \\ before a character that should stand for itself";
        (line, format!("it is not a valid pattern: {cause}; {fix}"))
    })
}

/// An error's line is 0 if the pattern is too large.
fn compiled(pattern: String, ignore_case: bool) -> Compiled {
    let key = (pattern, ignore_case);
    COMPILED.get(&key, || {
        let parts = vec![Hir::look(Look::Start), parse(&key.0, ignore_case)?, Hir::look(Look::End)];
        let config = Regex::config()
            .nfa_size_limit(Some(MOST_COMPILED_BYTES))
            .which_captures(WhichCaptures::Implicit);
        let built = Regex::builder().configure(config).build_from_hir(&Hir::concat(parts));
        let cause = "the pattern is too large; use fewer lines or lower counts in { }, or write \
                     [a-z] and [0-9] for \\w and \\d";
        built.map(Arc::new).map_err(|_| (0, cause.to_owned()))
    })
}
