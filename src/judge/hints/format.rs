//! The right answer in the wrong form.

use super::Evidence;
use crate::judge::compare;
use crate::prelude::*;

/// Beyond this size of output, relaxations are tried singly.
const MOST_BYTES_FOR_COMBINING: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relaxation {
    Case,
    Spacing,
    Punctuation,
    Order,
}

impl Relaxation {
    const ALL: [Self; 4] = [Self::Case, Self::Spacing, Self::Punctuation, Self::Order];

    fn apply(self, rules: Comparison) -> Comparison {
        match self {
            Self::Case => Comparison { ignore_case: true, ..rules },
            Self::Spacing => Comparison { mode: CompareMode::Tokens, ..rules },
            Self::Punctuation => Comparison { ignore_punctuation: true, ..rules },
            Self::Order => Comparison { any_order: true, ..rules },
        }
    }

    fn kind(self) -> &'static str {
        match self {
            Self::Case => "letter-case",
            Self::Spacing => "spacing",
            Self::Punctuation => "punctuation",
            Self::Order => "line-order",
        }
    }

    fn setting(self) -> &'static str {
        match self {
            Self::Case => "ignore_case = true",
            Self::Spacing => "compare = \"tokens\"",
            Self::Punctuation => "ignore_punctuation = true",
            Self::Order => "any_order = true",
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Case => "Only letter case differs: check capitals and small letters.",
            Self::Spacing => "Only spacing differs: check spaces, tabs and line breaks.",
            Self::Punctuation => "Only punctuation differs: check full stops, commas and the like.",
            Self::Order => "The lines are right, but in the wrong order.",
        }
    }
}

const LINES_SETTING: &str = "compare = \"lines\"";

/// The fewest looser settings under which the output passes.
pub fn relaxation(evidence: &Evidence<'_>) -> Option<Hint> {
    let Evidence { expected, output, .. } = *evidence;
    let rules = evidence.rules();
    if rules.float_tolerance.is_none() && tally(expected) != tally(output) {
        return None;
    }
    let is_exact = rules.mode == CompareMode::Exact;
    let base = if is_exact { Comparison::default() } else { rules };
    let most = if output.len() > MOST_BYTES_FOR_COMBINING { 1 } else { Relaxation::ALL.len() };
    let passes = |chosen: &Vec<Relaxation>| {
        let looser = chosen.iter().fold(base, |rules, each| each.apply(rules));
        looser != rules && chosen.len() <= most && compare::matches(expected, output, looser)
    };
    let Some(chosen) = combinations().into_iter().find(passes) else {
        return misplaced_spaces(evidence);
    };

    let mut settings: Vec<&str> = chosen.iter().map(|each| each.setting()).collect();
    if is_exact && !chosen.contains(&Relaxation::Spacing) {
        settings.insert(0, LINES_SETTING);
    }
    // The settings allow no `any_order` beside a tolerance, and nothing beside a checker.
    let is_refused = evidence.comparison.is_none()
        || (chosen.contains(&Relaxation::Order) && rules.float_tolerance.is_some());
    Some(Hint { forgiven_by: (!is_refused).then(|| settings.join(", ")), ..describe(&chosen) })
}

/// Every choice of relaxations, the smallest first.
fn combinations() -> Vec<Vec<Relaxation>> {
    let mut choices = vec![Vec::new()];
    for relaxation in Relaxation::ALL {
        let with_it = |choice: &Vec<Relaxation>| [choice, &[relaxation][..]].concat();
        choices.extend(choices.iter().map(with_it).collect::<Vec<_>>());
    }
    choices.sort_by_key(Vec::len);
    choices
}

fn describe(chosen: &[Relaxation]) -> Hint {
    let kinds = chosen.iter().map(|each| each.kind()).join("-and-");
    match chosen {
        [] => Hint::new(
            "line-endings",
            true,
            "Only the ends of lines differ: a trailing space, a carriage return or the last newline.",
        ),
        [only] => Hint::new(only.kind(), true, only.advice()),
        _ => {
            let kind = kinds;
            Hint::new(&kind, true, format!("Only {} differ.", kind.replace('-', " ")))
        }
    }
}

/// How often each letter and digit occurs, which no relaxation changes.
fn tally(text: &[u8]) -> Vec<usize> {
    let mut counts = [0; 256];
    for &byte in text {
        counts[byte as usize] += 1;
    }
    let of = |byte: u8| counts[byte as usize];
    let letters = (b'a'..=b'z').map(|letter| of(letter) + of(letter.to_ascii_uppercase()));
    letters.chain((b'0'..=b'9').map(of)).collect()
}

/// Only likely, since `1 23` for `12 3` may be two wrong numbers.
fn misplaced_spaces(evidence: &Evidence<'_>) -> Option<Hint> {
    let [expected, output] = [evidence.expected, evidence.output]
        .map(|text| text.iter().filter(|byte| !byte.is_ascii_whitespace()));
    let text = "The characters are right, but a space or line break is missing or out of place.";
    expected.eq(output).then(|| Hint::new(Relaxation::Spacing.kind(), false, text))
}

/// A character that cannot be seen, without which the output passes.
pub fn invisible(evidence: &Evidence<'_>) -> Option<Hint> {
    let output = str::from_utf8(evidence.output).ok()?;
    let is_stray = |c: char| is_invisible(c) && !matches!(c, '\n' | '\r' | '\t');
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t');
    let plain = evidence.output.iter().position(|byte| !is_plain(byte))?;
    let (at, stray) = output[plain..].char_indices().find(|(_, c)| is_stray(*c))?;

    let uncoloured = without_colours(output);
    let spaced = uncoloured.replace(|c: char| is_stray(c) && c.is_whitespace(), " ");
    let passes = |text: &String| evidence.would_pass(text.replace(is_stray, "").as_bytes());
    if !passes(&spaced) && !passes(&uncoloured) {
        return None;
    }
    let line = output[..plain + at].matches('\n').count() + 1;
    let name = match stray {
        '\0' => ", often a char that was never set",
        '\u{1B}' => ", the start of a colour code",
        '\u{A0}' => ", a no-break space, often pasted from a handout",
        '\u{FEFF}' => ", a byte-order mark",
        _ => "",
    };
    let text = format!(
        "Line {line} has an invisible character, U+{:04X}{name}. Otherwise the output is right.",
        u32::from(stray)
    );
    Some(Hint::new("invisible-characters", true, text))
}

/// Drops a terminal's control sequences, such as `ESC [ 3 1 m`.
fn without_colours(text: &str) -> String {
    let mut parts = text.split("\u{1B}[");
    let first = parts.next().unwrap_or_default();
    let after_codes = parts.map(|part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(part)
    });
    std::iter::once(first).chain(after_codes).collect()
}
