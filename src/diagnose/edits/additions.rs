//! What was left out, where the rest of the source shows what it would be.

use super::Edit;
use super::EditKind::{Call, Missing, Returned};
use super::expressions::{JOINTS, sides, value_end};
use super::scopes::{FunctionSpan, Scopes, is_changed};
use super::source::{EditableSource, ONE_LEVEL, TokenSpan};
use super::values::answers;
use crate::prelude::*;

/// Each call with those that are often forgotten after it.
const FOLLOWED_BY: [(&str, &[&str]); 7] = [
    ("stream", &["distinct", "sorted"]),
    ("map", &["distinct", "sorted"]),
    ("nextLine", &["trim", "toLowerCase"]),
    ("readLine", &["trim", "toLowerCase"]),
    ("input", &["strip", "lower"]),
    ("readline", &["strip", "lower"]),
    ("iter", &["rev"]),
];
/// Each way to print, with how it ends a line.
const LINE_ENDS: [(&str, &str); 3] = [
    ("printf", "printf(\"\\n\")"),
    ("putchar", "putchar('\\n')"),
    ("System", "System.out.println()"),
];
/// A table that lacks more rows than this follows no pattern.
const MOST_ABSENT_ROWS: usize = 4;

pub fn all(scopes: &Scopes<'_, '_>) -> Vec<Edit> {
    let source = scopes.source;
    let mut edits = Vec::new();
    for at in source.logic() {
        edits.extend([rows(source, at), calls(source, at), clauses(scopes, at)].concat());
    }
    for &at in &scopes.variables {
        edits.extend([tests_of_unread(scopes, at), updates(scopes, at)].concat());
    }
    for function in &scopes.functions {
        edits.extend([last_return(scopes, function), empty_case(scopes, function)].concat());
    }
    edits
}

/// The end of a line of output, after a block or before a function's last `return`.
pub fn line_ends(scopes: &Scopes<'_, '_>) -> impl Iterator<Item = Edit> {
    let source = scopes.source;
    let printing = LINE_ENDS.iter().find(|(word, _)| source.all().any(|at| source.at(at) == *word));
    let places = source.all().filter(move |&at| {
        let is_last = matches!(source.at(at + 1), "return" | "}")
            && scopes
                .function_at(at)
                .is_some_and(|it| source.tokens[at].inside == Some(it.body.start - 1));
        let ends_block = source.at(at) == "}" && source.at(at + 1) != "else";
        (is_last || ends_block) && scopes.function_at(at).is_some()
    });
    // Only the last is reached once, so it is the likeliest.
    let places = places.collect_vec().into_iter().rev();
    places.filter_map(move |at| Some(source.add_line(Missing, at, at, printing?.1)))
}

/// In a table of pairs, such as steps on a grid: the other pairs of the same values.
fn rows(source: &EditableSource<'_>, open: usize) -> Vec<Edit> {
    let Some(close) = source.tokens[open].partner.filter(|&it| it > open) else {
        return Vec::new();
    };
    let starts = std::iter::successors(Some(open + 1), |&it| Some(source.skip(it) + 1));
    let pair = |start: usize| {
        let end = source.tokens[start].partner.filter(|&it| it > start + 1)?;
        let (first, second) = source.text_of(&(start + 1..end)).split(',').collect_tuple()?;
        Some((first.trim().parse::<i32>().ok()?, second.trim().parse::<i32>().ok()?))
    };
    let pairs: Option<Vec<_>> = starts.take_while(|&it| it < close).map(pair).collect();
    let Some(pairs) = pairs.filter(|it| it.len() > 2) else { return Vec::new() };
    let values = pairs.iter().flat_map(|&(first, second)| [first, second]).unique().collect_vec();
    let all = values.iter().copied().cartesian_product(values.iter().copied());
    let absent = all.filter(|it| !pairs.contains(it)).take(MOST_ABSENT_ROWS + 1).collect_vec();
    let last = close - 1 - usize::from(source.before(close) == ",");
    let (opening, closing) = (source.at(open + 1), source.at(last));
    // A row's place may decide which of several answers is found first.
    let ends = (open + 1..=last)
        .rev()
        .filter(|&it| source.tokens[it].inside == Some(open) && source.at(it) == closing);
    let row = |(end, (first, second)): (usize, &(i32, i32))| {
        source.append(Missing, end, format!(", {opening}{first}, {second}{closing}"))
    };
    ends.cartesian_product(&absent).filter(|_| absent.len() <= MOST_ABSENT_ROWS).map(row).collect()
}

fn calls(source: &EditableSource<'_>, at: usize) -> Vec<Edit> {
    let known = FOLLOWED_BY.iter().filter(|it| it.0 == source.at(at) && source.at(at + 1) == "(");
    let call = |name| source.append(Call, source.skip(at + 1) - 1, format!(".{name}()"));
    known.flat_map(|it| it.1).map(call).collect()
}

/// What one part of a condition asks of a variable, asked too of one that heads a later part.
fn clauses(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let (source, joint) = (scopes.source, scopes.source.at(at));
    let Some((left, right)) = JOINTS.contains(&joint).then(|| sides(source, at)).flatten() else {
        return Vec::new();
    };
    let next = |part: &TokenSpan| {
        (source.at(part.end) == joint).then(|| sides(source, part.end)).flatten().map(|it| it.1)
    };
    let later = std::iter::successors(Some(right), next).unique_by(|it| source.at(it.start));
    let is_plain = |part: &TokenSpan| part.len() > 1 && source.is_name(part.start);
    let add = |part: TokenSpan| {
        let (name, test) =
            (source.at(part.start), &source.text_of(&left)[source.at(left.start).len()..]);
        source.replace(Missing, part.start..part.start + 1, format!("{name}{test} {joint} {name}"))
    };
    let others = later.filter(|it| is_plain(it) && source.at(it.start) != source.at(left.start));
    others.filter(|_| is_plain(&left)).map(add).collect()
}

/// A variable that is set and never read, as one more part of a later condition.
fn tests_of_unread(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let source = scopes.source;
    let joints = if source.has_braces { &JOINTS[..2] } else { &JOINTS[2..] };
    let tests = scopes.after_unread(at).filter(|&it| matches!(source.before(it), "if" | "while"));
    let ends = tests.map(|it| {
        value_end(source, it + usize::from(source.at(it) == "(" && !source.ends_line(it))) - 1
    });
    let add = |(end, joint)| source.append(Missing, end, format!(" {joint} {}", source.at(at)));
    ends.cartesian_product(joints).map(add).collect()
}

/// For a counter or flag that never changes: its update, after or instead of a branch's first step.
fn updates(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let (source, name) = (scopes.source, scopes.source.at(at));
    let [yes, no] = source.truth_values();
    let update = match (source.at(at + 1), source.at(at + 2)) {
        ("=", "0") => format!("{name} += 1"),
        ("=", value) if value == yes => format!("{name} = {no}"),
        ("=", value) if value == no => format!("{name} = {yes}"),
        _ => return Vec::new(),
    };
    let is_stuck = scopes.uses(at).all(|it| it == at || !is_changed(source, it));
    let Some(function) = scopes.function_at(at).filter(|_| is_stuck) else { return Vec::new() };
    let later =
        source.statements().into_iter().filter(|it| it.start > at && it.end <= function.body.end);
    let mut edits = Vec::new();
    for (above, statement) in later.tuple_windows() {
        if matches!(source.at(statement.start), "return" | "break" | "continue") {
            edits.push(source.replace(
                Missing,
                statement.clone(),
                format!("{update}{}", source.statement_end()),
            ));
        }
        if matches!(source.at(above.end - 1), "{" | ":") {
            edits.push(source.add_line(Missing, above.end - 1, statement.start, &update));
        }
    }
    edits
}

/// For a function that can run off its end.
fn last_return(scopes: &Scopes<'_, '_>, function: &FunctionSpan) -> Vec<Edit> {
    let (source, body) = (scopes.source, &function.body);
    let is_outermost =
        |at| source.starts_line(at) && source.indentation(at) == source.indentation(body.start);
    if body.clone().any(|at| source.at(at) == "return" && is_outermost(at)) {
        return Vec::new();
    }
    let add = |it| source.add_line(Returned, body.end - 1, body.start, &format!("return {it}"));
    answers(scopes, function, body.end - 1).into_iter().map(add).collect()
}

/// An answer for an empty list, before all else.
fn empty_case(scopes: &Scopes<'_, '_>, function: &FunctionSpan) -> Vec<Edit> {
    let (source, start) = (scopes.source, function.body.start);
    let mut edits = Vec::new();
    for list in
        scopes.collections(function).into_iter().filter(|_| function.gives_an_answer(source))
    {
        let Some(length) = scopes.length_of(list) else { continue };
        let test = match source.has_braces {
            true => format!("if ({length} == 0) "),
            false => format!("if {length} == 0:\n{}{ONE_LEVEL}", source.indentation(start)),
        };
        let add = |it| source.add_line(Missing, start - 1, start, &format!("{test}return {it}"));
        edits.extend(["0", list, source.truth_values()[1]].map(add));
    }
    edits
}
