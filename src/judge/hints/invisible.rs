//! Characters that cannot be seen: extra, missing, or standing in for another.

use itertools::EitherOrBoth;

use super::Evidence;
use crate::judge::compare;
use crate::prelude::*;

const ESCAPE: char = '\u{1B}';

/// Names the first, if such characters are all that is wrong.
pub fn explain(evidence: &Evidence<'_>) -> Option<Hint> {
    let tails = evidence.tails();
    let [expected, output] = [tails.expected, tails.actual].map(|text| str::from_utf8(text).ok());
    let (expected, output) = expected.zip(output)?;
    if !expected.contains(is_hidden) && !output.contains(is_hidden) {
        return None;
    }
    let what = line_by_line(evidence).or_else(|| anywhere(evidence, expected, output))?;
    let text = format!("{what}. Apart from invisible characters, the output is right.");
    Some(Hint::new("invisible-characters", true, text))
}

/// A place where two lines differ, and one of them has nothing to see.
struct Slip<'a> {
    wanted: Option<&'a str>,
    printed: Option<&'a str>,
}

impl Slip<'_> {
    /// The end of a sentence about a line.
    fn describe(&self) -> String {
        match (self.printed.map(name), self.wanted.map(name)) {
            (Some(printed), Some(wanted)) => format!("has {printed} in place of {wanted}"),
            (Some(printed), None) => format!("has {printed}"),
            (None, wanted) => format!("lacks {}", wanted.unwrap_or_default()),
        }
    }
}

/// Mends each line after the expected one, and sees whether that passes.
fn line_by_line(evidence: &Evidence<'_>) -> Option<String> {
    let (tails, rules) = (evidence.tails(), evidence.rules());
    let lines = |text| compare::lines(text, rules).map(|it| str::from_utf8(it).unwrap_or_default());
    let pairs = lines(tails.expected).zip_longest(lines(tails.actual));
    let (mut mended, mut first) = (String::new(), None);
    for (number, (wanted, printed)) in (1..).zip(pairs.map(EitherOrBoth::or_default)) {
        let slip = mend(wanted, printed, &mut mended);
        first = first.or(slip.map(|slip| (number, slip)));
        mended.extend((rules.mode != CompareMode::Exact).then_some('\n'));
    }
    let (number, slip) = first?;
    evidence
        .would_pass(&[tails.head, mended.as_bytes()].concat())
        .then(|| format!("Line {} {}", tails.lines_before() + number, slip.describe()))
}

/// Adds `printed` to `mended` with each slip put right, and gives the first.
fn mend<'a>(wanted: &'a str, printed: &'a str, mended: &mut String) -> Option<Slip<'a>> {
    if wanted == printed || !(wanted.contains(is_hidden) || printed.contains(is_hidden)) {
        mended.push_str(printed);
        return None;
    }
    let seen = |line| units(line).filter(|unit| !unit.starts_with(is_hidden)).count();
    // The line with less to see has invisible characters in place of some of the other's.
    let (wanted_seen, printed_seen) = (seen(wanted), seen(printed));
    let mut stand_ins = wanted_seen.abs_diff(printed_seen);
    let (mut wanted, mut printed) = (units(wanted).peekable(), units(printed).peekable());
    let mut first = None;
    while wanted.peek().or(printed.peek()).is_some() {
        let pair = [wanted.peek().copied(), printed.peek().copied()];
        let [hides_wanted, hides_printed] =
            pair.map(|it| it.is_some_and(|it| it.starts_with(is_hidden)));
        if pair[0] == pair[1] || !(hides_wanted || hides_printed) {
            wanted.next();
            mended.extend(printed.next());
            continue;
        }
        let stands_in = hides_wanted != hides_printed
            && hides_printed == (printed_seen < wanted_seen)
            && stand_ins > 0
            && pair.iter().all(|unit| unit.is_some_and(|unit| unit.chars().count() == 1));
        stand_ins -= usize::from(stands_in);
        let slip = Slip {
            wanted: wanted.next_if(|_| hides_wanted || stands_in),
            printed: printed.next_if(|_| hides_printed || stands_in),
        };
        mended.extend(slip.wanted);
        first = first.or(Some(slip));
    }
    first
}

/// For lines that a loose comparison pairs otherwise: takes such characters out of both outputs.
fn anywhere(evidence: &Evidence<'_>, expected: &str, output: &str) -> Option<String> {
    let tails = evidence.tails();
    let ways: [fn(&str) -> bool; 3] =
        [|unit| unit.starts_with(char::is_whitespace), |_| false, |unit| !unit.starts_with(ESCAPE)];
    ways.into_iter().find(|is_a_space| {
        let [expected, output] = [expected, output].map(|text| {
            let plain = units(text).map(|unit| match unit.starts_with(is_hidden) {
                true if is_a_space(unit) => " ",
                true => "",
                false => unit,
            });
            [tails.head, plain.collect::<String>().as_bytes()].concat()
        });
        compare::matches(&expected, &output, evidence.rules())
    })?;

    let hidden = |text| units(text).filter(|unit| unit.starts_with(is_hidden));
    let [wanted, printed] = [expected, output].map(|text| hidden(text).counts());
    let Some(extra) = hidden(output).find(|unit| printed.get(unit) > wanted.get(unit)) else {
        let missing = hidden(expected).find(|unit| wanted.get(unit) > printed.get(unit))?;
        return Some(format!("The output lacks {}", name(missing)));
    };
    if wanted.contains_key(extra) {
        return Some(format!("The output has {} more often than it should", name(extra)));
    }
    let line = tails.lines_before() + output.lines().take_while(|it| !it.contains(extra)).count();
    Some(format!("Line {} has {}", line + 1, name(extra)))
}

/// Tabs and line endings are left to the hints about spacing.
fn is_hidden(c: char) -> bool {
    !matches!(c, ' '..='~' | '\n' | '\r' | '\t') && is_invisible(c)
}

/// Single characters, and a terminal's control sequences such as `ESC [ 3 1 m`.
fn units(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let after_code = text.strip_prefix("\u{1B}[").and_then(|code| {
            code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
                .strip_prefix(|c: char| c.is_ascii_alphabetic())
        });
        let rest = after_code.or_else(|| text.strip_prefix(|_| true))?;
        let unit = &text[..text.len() - rest.len()];
        text = rest;
        Some(unit)
    })
}

fn name(unit: &str) -> String {
    let Some(c) = unit.chars().next().filter(|c| is_hidden(*c)) else {
        return if unit == " " { "a space".to_owned() } else { format!("\"{}\"", visible(unit)) };
    };
    let known = match c {
        '\0' => ", often a char that was never set".to_owned(),
        ESCAPE if unit.len() > 1 => {
            format!(", the start of the colour code {}", snippet(&unit.as_bytes()[1..]))
        }
        '\u{A0}' | '\u{202F}' => ", a no-break space".to_owned(),
        '\u{200B}' => ", a zero-width space".to_owned(),
        '\u{FEFF}' => ", a byte-order mark".to_owned(),
        _ => String::new(),
    };
    format!("an invisible character (U+{:04X}{known})", u32::from(c))
}
