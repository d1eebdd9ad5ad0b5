//! Reads lines such as `FILE:LINE: MESSAGE`, with or without a column and a rule.

use super::raw::RawFinding;
use crate::prelude::*;

const SEVERITIES: [&str; 6] = ["error", "warning", "warn", "info", "style", "note"];

/// The findings about the files at `places`, and all the other lines.
pub fn read(text: &str, places: &[RelPath]) -> (Vec<RawFinding>, String) {
    let (mut given, mut rest) = (Vec::new(), String::new());
    for line in text.lines() {
        match places.iter().find_map(|place| located(line, place)) {
            // A compiler's note belongs to the finding before it.
            Some(it) if it.message.starts_with("note: ") && rule_in(&it.message).0.is_none() => {}
            Some(it) => {
                let (rule, message) = rule_in(&it.message);
                let (rule, message) = (rule.map(str::to_owned), message.to_owned());
                given.push(RawFinding { rule, message, ..it });
            }
            None => rest.extend([line, "\n"]),
        }
    }
    (given, rest)
}

/// The name is matched whole, so it may hold colons and spaces.
fn located(line: &str, place: &RelPath) -> Option<RawFinding> {
    let line = bracketed(line).map_or(line, |(_, rest)| rest);
    let line = line.trim_start_matches(['.', '/', '\\']);
    let (name, rest) = line.split_at_checked(place.as_str().len())?;
    let rest = rest.strip_prefix(':').filter(|_| name.replace('\\', "/") == place.as_str())?;
    let (number, rest) = rest.split_once(':')?;
    let column = rest.split_once(':').filter(|(column, _)| is_number(column));
    let message = unless_blank(column.map_or(rest, |(_, rest)| rest).trim())?;
    Some(RawFinding {
        rule: None,
        file: place.to_string(),
        line: Some(number.parse().ok()?),
        message,
    })
}

/// The rule, and the message without it.
fn rule_in(message: &str) -> (Option<&str>, &str) {
    let severity = message.split_once(": ").filter(|(word, _)| SEVERITIES.contains(word));
    let message = severity.map_or(message, |(_, rest)| rest);
    let code = || {
        let (word, rest) = message.split_once(' ')?;
        let word = word.trim_end_matches(':');
        let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
        // Ruff marks what it could mend itself.
        (digits.len() < word.len() && is_number(digits))
            .then(|| (word, rest.trim_start_matches("[*] ")))
    };
    let last = || {
        let (rest, rule) = message.strip_suffix(']')?.rsplit_once(" [")?;
        is_a_name(rule).then_some((rule, rest))
    };
    let found = code().or_else(last).or_else(|| bracketed(message));
    found.map_or((None, message), |(rule, rest)| (Some(rule), rest.trim()))
}

/// The name in `[NAME] …`, and the rest.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('[')?.split_once("] ").filter(|(name, _)| is_a_name(name))
}

fn is_a_name(text: &str) -> bool {
    text.contains(char::is_alphabetic) && !text.contains([' ', '[', ']'])
}
