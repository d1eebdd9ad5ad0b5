//! The right answer in the wrong form.

use std::cmp::Ordering;

use super::{Evidence, lines};
use crate::judge::compare;
use crate::prelude::*;

/// Beyond this size of output, relaxations are tried singly.
const MOST_BYTES_FOR_COMBINING: usize = 256 << 10;
const MOST_LEFTOVERS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relaxation {
    Case,
    Spacing,
    Punctuation,
    Order,
}

impl Relaxation {
    const ALL: [Self; 4] = [Self::Case, Self::Spacing, Self::Punctuation, Self::Order];

    pub fn apply(self, rules: Comparison) -> Comparison {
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

    pub fn setting(self) -> &'static str {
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
    let (rules, tails) = (evidence.rules(), evidence.tails());
    let [wanted, printed] = [tails.expected, tails.actual].map(ByteCounts::of);
    if !wanted.could_match(&printed, rules) {
        return None;
    }
    let is_exact = rules.mode == CompareMode::Exact;
    let base = if is_exact { Comparison::default() } else { rules };
    let most = if output.len() > MOST_BYTES_FOR_COMBINING { 1 } else { Relaxation::ALL.len() };
    // A tolerance reaches further once marks are gone, though they were the same in both.
    let marks_may_differ = rules.float_tolerance.is_none()
        || compare::signs(tails.expected) != compare::signs(tails.actual);
    let leftovers = leftovers(evidence);
    let passes = |chosen: &Vec<Relaxation>| {
        let looser = chosen.iter().fold(base, |rules, each| each.apply(rules));
        looser != rules
            && chosen.len() <= most
            && (marks_may_differ || !chosen.contains(&Relaxation::Punctuation))
            && leftovers.iter().all(|[missing, extra]| compare::matches(missing, extra, looser))
            && compare::matches(expected, output, looser)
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
    let mut hint = describe(&chosen);
    if chosen.contains(&Relaxation::Spacing) {
        hint.text += about_tabs(evidence);
    } else if is_exact && !chosen.is_empty() && !wanted.has_line_ends_of(&printed) {
        hint.text += " The ends of lines, which must match exactly, differ too.";
    }
    Some(Hint { forgiven_by: (!is_refused).then(|| settings.join(", ")), ..hint })
}

/// The missing and the extra lines, where any order will do and they are few. A relaxation that
/// does not pair these off need not be tried on the whole output.
fn leftovers(evidence: &Evidence<'_>) -> Option<[Vec<u8>; 2]> {
    let rules = Some(evidence.rules()).filter(|rules| rules.any_order)?;
    let compare::Unmatched { missing, extra } =
        compare::unmatched(evidence.expected, evidence.output, rules);
    let joined = |lines: Vec<(usize, &[u8])>| {
        lines.into_iter().map(|(_, line)| line).collect_vec().join(&b'\n')
    };
    (missing.len() + extra.len() <= MOST_LEFTOVERS).then(|| [missing, extra].map(joined))
}

/// A tab looks like spaces, so it has to be named.
fn about_tabs(evidence: &Evidence<'_>) -> &'static str {
    let tails = evidence.tails();
    let tabs = |text| lines(text).flatten().filter(|byte| **byte == b'\t').count();
    match tabs(tails.actual).cmp(&tabs(tails.expected)) {
        Ordering::Greater => " The output has a tab (U+0009) where none is expected.",
        Ordering::Less => " The output lacks a tab (U+0009) that is expected.",
        Ordering::Equal => "",
    }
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

pub fn describe(chosen: &[Relaxation]) -> Hint {
    let kinds = chosen.iter().map(|each| each.kind()).join("-and-");
    match chosen {
        [] => Hint::new(
            "line-endings",
            true,
            "Only the ends of lines differ: a trailing space, a carriage return or the last newline.",
        ),
        [only] => Hint::new(only.kind(), true, only.advice()),
        _ => Hint::new(&kinds, true, format!("Only {} differ.", kinds.replace('-', " "))),
    }
}

struct ByteCounts([usize; 256]);

impl ByteCounts {
    fn of(text: &[u8]) -> Self {
        let mut counts = [0; 256];
        for &byte in text {
            counts[byte as usize] += 1;
        }
        Self(counts)
    }

    fn has_line_ends_of(&self, other: &Self) -> bool {
        b"\r\n".iter().all(|byte| self.0[*byte as usize] == other.0[*byte as usize])
    }

    /// No hint here is about a letter, a digit or a sign such as `$` that is extra or missing.
    fn could_match(&self, other: &Self, rules: Comparison) -> bool {
        let agree = |bytes: &[u8]| {
            let count =
                |counts: &Self| bytes.iter().map(|it| counts.0[*it as usize]).sum::<usize>();
            count(self) == count(other)
        };
        let labels_agree = compare::LABEL_MARKS.iter().all(|mark| agree(&[*mark]));
        let text_agrees = (b'a'..=b'z').all(|letter| agree(&[letter, letter.to_ascii_uppercase()]))
            && (b'0'..=b'9').all(|digit| agree(&[digit]));
        (labels_agree || rules.ignore_punctuation)
            && (text_agrees || rules.float_tolerance.is_some())
    }
}

/// Only likely, since `1 23` for `12 3` may be two wrong numbers.
fn misplaced_spaces(evidence: &Evidence<'_>) -> Option<Hint> {
    let tails = evidence.tails();
    let [expected, output] = [tails.expected, tails.actual]
        .map(|text| text.iter().filter(|byte| !byte.is_ascii_whitespace()));
    let text = "The characters are right, but a space or line break is missing or out of place.";
    expected.eq(output).then(|| Hint::new(Relaxation::Spacing.kind(), false, text))
}
