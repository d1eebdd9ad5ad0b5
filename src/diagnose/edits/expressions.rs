//! Edits within an expression: operators, constants, bounds, conditions and the order of values.

use super::EditKind::{Bound, Condition, Constant, Operator, Order};
use super::source::{EditableSource, TokenSpan, is_type};
use super::{Edit, EditKind};
use crate::prelude::*;

/// Each token with those that are mistaken for it, the likeliest first.
const MISTAKEN: [(&str, &str); 40] = [
    ("<", "<= > >= == !="),
    ("<=", "< >= > == !="),
    (">", ">= < <= == !="),
    (">=", "> <= < == !="),
    ("==", "!= <= >= < >"),
    ("!=", "== < > <= >="),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("is", "=="),
    ("+", "- *"),
    ("-", "+"),
    ("*", "+ /"),
    ("/", "// * %"),
    ("//", "/ %"),
    ("%", "/ //"),
    ("++", "--"),
    ("--", "++"),
    ("+=", "= -="),
    ("-=", "+= ="),
    ("*=", "+= ="),
    ("..", "..="),
    ("..=", ".."),
    ("true", "false"),
    ("false", "true"),
    ("True", "False"),
    ("False", "True"),
    ("break", "continue"),
    ("continue", "break"),
    ("while", "if"),
    ("elif", "if"),
    ("min", "max"),
    ("max", "min"),
    ("print", "println"),
    ("println", "print"),
    ("append", "extend"),
    ("extend", "append"),
    ("pop", "remove"),
    ("remove", "pop"),
];
const COMPARISONS: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "..", "..="];
pub const JOINTS: [&str; 4] = ["&&", "||", "and", "or"];
const BOTH: [&str; 2] = ["&&", "and"];
/// What a value stands between, beside brackets and joints.
const DIVIDERS: [&str; 12] =
    [",", ";", ":", "=", "{", "if", "elif", "while", "return", "else", "for", "+="];

pub fn all(source: &EditableSource<'_>) -> Vec<Edit> {
    let kinds = [operators, constants, bounds, conditions, orders];
    source.logic().flat_map(|at| kinds.iter().flat_map(move |kind| kind(source, at))).collect()
}

fn operators(source: &EditableSource<'_>, at: usize) -> Vec<Edit> {
    let (token, next) = (source.at(at), source.at(at + 1));
    let is_binary =
        at > 0 && (source.ends_value(at - 1) || source.syntax.is_keyword(source.before(at)));
    let is_tight = source.gap_before(at).is_empty();
    let others = match token {
        "<" if is_tight && is_type(source.before(at)) => "",
        ">" if is_tight && (is_type(source.before(at)) || source.before(at) == "<") => "",
        "-" | "!" | "not" if token == "not" || at == 0 || !source.ends_value(at - 1) => {
            let Some(next) = source.tokens.get(at + 1) else { return Vec::new() };
            let place = source.tokens[at].place.start..next.place.start;
            return vec![Edit { kind: Operator, place, text: String::new() }];
        }
        "*" | "+" if !is_binary => "",
        "=" if is_in_condition(source, at) => "==",
        "==" if !is_in_condition(source, at) => "= != <= >= < >",
        "=" if source.is_name(at.wrapping_sub(1)) && source.starts_line(at - 1) => "+=",
        "in" if is_in_condition(source, at) && source.before(at) != "not" => {
            return vec![source.replace(Operator, at..at + 1, "not in")];
        }
        "if" if source.before(at) == "else" => return vec![source.remove(Operator, at - 1..at)],
        "if" if source.starts_line(at) && source.syntax.is_keyword("elif") => "elif while",
        "if" if source.starts_line(at) => "while",
        "print" | "println" if !source.has_braces || (next != "(" && next != "!") => "",
        _ => MISTAKEN.iter().find(|(own, _)| *own == token).map_or("", |(_, others)| others),
    };
    let others = others.split_whitespace().filter(|it| *it != source.syntax.line_comment);
    others.map(|other| source.replace(Operator, at..at + 1, other)).collect()
}

/// Whether its line tests something.
fn is_in_condition(source: &EditableSource<'_>, at: usize) -> bool {
    let line = source.tokens[..at].iter().rev().take_while(|it| it.line == source.tokens[at].line);
    line.take_while(|it| it.text != ";").any(|it| matches!(it.text, "if" | "elif" | "while"))
}

fn constants(source: &EditableSource<'_>, at: usize) -> Vec<Edit> {
    let Ok(number) = source.at(at).parse::<i32>().map(i64::from) else { return Vec::new() };
    let is_offset = at > 1 && matches!(source.before(at), "+" | "-") && source.ends_value(at - 2);
    let dropped = |at: usize| {
        let place = source.tokens[at - 2].place.end..source.tokens[at].place.end;
        Edit { kind: Bound, place, text: String::new() }
    };
    let mut edits = Vec::new();
    if is_offset {
        // Whoever counts from the wrong number does so for every value on the line.
        let line = (at..source.tokens.len()).take_while(|&it| it == at || !source.starts_line(it));
        let alike = line
            .filter(|&it| (source.before(it), source.at(it)) == (source.before(at), source.at(at)));
        edits.push(dropped(at));
        edits.extend(source.together(alike.map(dropped)));
        let start = value_start(source, at);
        if source.is_bracketed(at)
            && source.before(at) == "-"
            && source.tokens[at].inside.map(|it| it + 1) == Some(start)
        {
            // The first where the last was taken.
            edits.push(source.replace(Constant, start..at + 1, "0"));
        }
    }
    let others = [number + 1, number - 1, 0, 1].into_iter().unique().filter(|&other| {
        other != number && (other > 0 || !is_offset) && (other >= 0 || source.before(at) != "-")
    });
    let others = others.map(|other| source.replace(Constant, at..at + 1, other.to_string()));
    edits.into_iter().chain(others).collect()
}

/// One more or one less, where a value that ends here limits, indexes or answers.
fn bounds(source: &EditableSource<'_>, at: usize) -> Vec<Edit> {
    if !(source.is_name(at) || matches!(source.at(at), ")" | "]"))
        || value_end(source, at) != at + 1
    {
        return Vec::new();
    }
    let start = value_start(source, at);
    let is_compared = (start..at).any(|each| COMPARISONS.contains(&source.at(each)));
    let opening = source.tokens[at].inside.filter(|_| source.is_bracketed(at));
    let is_limit = opening.is_some_and(|it| source.at(it) == "[" || source.before(it) == "range");
    let is_given = matches!(source.before(start), "return" | "=") && start + 4 > at;
    let offsets = [" + 1", " - 1"].into_iter().filter(|_| is_compared || is_limit || is_given);
    offsets.map(|offset| source.append(Bound, at, offset)).collect()
}

/// One side of a condition, or one call of a chain, too many.
fn conditions(source: &EditableSource<'_>, at: usize) -> Vec<Edit> {
    if source.at(at) == "." && source.at(at + 2) == "(" && at > 0 {
        let call = at..source.skip(at + 2);
        let is_link = source.before(at) == ")" || matches!(source.at(call.end), "." | ")");
        return is_link.then(|| source.replace(EditKind::Call, call, "")).into_iter().collect();
    }
    let Some((left, right)) = sides(source, at).filter(|_| JOINTS.contains(&source.at(at))) else {
        return Vec::new();
    };
    let keep = |side| source.replace(Condition, left.start..right.end, source.text_of(side));
    let mut edits = vec![keep(&left), keep(&right)];
    if !BOTH.contains(&source.at(at)) {
        // `&&` binds tighter, so all that it joins is one side.
        let (mut start, mut end) = (left.start, right.end);
        while start > 1 && BOTH.contains(&source.before(start)) {
            start = value_start(source, start - 2);
        }
        while end + 1 < source.tokens.len() && BOTH.contains(&source.at(end)) {
            end = value_end(source, end + 1);
        }
        let keep = |side| source.replace(Condition, start..end, source.text_of(&side));
        edits.extend([start..at, at + 1..end].map(keep));
    }
    edits
}

/// Two arguments, elements or operands the wrong way round.
fn orders(source: &EditableSource<'_>, at: usize) -> Vec<Edit> {
    let can_swap = match source.at(at) {
        "," => source.tokens[at].inside.is_some() || !source.has_braces,
        joint => JOINTS.contains(&joint),
    };
    let sides = sides(source, at).filter(|(left, right)| {
        let is_declared = |side: &TokenSpan| side.len() > 1 && source.is_name(side.start + 1);
        can_swap && !is_declared(left) && !is_declared(right)
    });
    sides.map(|(left, right)| source.swap(Order, &left, &right)).into_iter().collect()
}

/// The values on either side of a token.
pub fn sides(source: &EditableSource<'_>, at: usize) -> Option<(TokenSpan, TokenSpan)> {
    let is_there = at > 0 && at + 1 < source.tokens.len();
    let is_value = |side: usize| !divides(source, side) && !matches!(source.at(side), "(" | "[");
    let closes = matches!(source.at(at + 1), ")" | "]" | "}");
    (is_there && is_value(at - 1) && !divides(source, at + 1) && !closes)
        .then(|| (value_start(source, at - 1)..at, at + 1..value_end(source, at + 1)))
}

fn divides(source: &EditableSource<'_>, at: usize) -> bool {
    DIVIDERS.contains(&source.at(at)) || JOINTS.contains(&source.at(at))
}

/// The first token of the value that holds this one, within its brackets.
fn value_start(source: &EditableSource<'_>, mut at: usize) -> usize {
    loop {
        at = source.tokens[at].partner.map_or(at, |partner| partner.min(at));
        let is_new_line = source.starts_line(at) && !source.is_bracketed(at);
        if at == 0
            || is_new_line
            || divides(source, at - 1)
            || source.tokens[at].inside == Some(at - 1)
        {
            return at;
        }
        at -= 1;
    }
}

/// Just past its last token.
pub fn value_end(source: &EditableSource<'_>, mut at: usize) -> usize {
    loop {
        at = source.skip(at);
        let is_over =
            at == source.tokens.len() || (source.starts_line(at) && !source.is_bracketed(at));
        if is_over || divides(source, at) || matches!(source.at(at), ")" | "]" | "}") {
            return at;
        }
    }
}
