//! One value in another's place: an element for its list, another type, another answer.

use super::Edit;
use super::EditKind::{Bound, Call, Index, Removed, Returned, Type, Variable};
use super::expressions::{sides, value_end};
use super::scopes::{FunctionSpan, Scopes};
use super::source::TokenSpan;
use crate::prelude::*;

const RETURNED_VARIABLES: usize = 3;
const NUMBER_TYPES: [(&str, &[&str]); 3] =
    [("int", &["long", "float", "double"]), ("float", &["double", "int"]), ("double", &["int"])];

pub fn all(scopes: &Scopes<'_, '_>) -> Vec<Edit> {
    let kinds = [returns, limits, indexes, calls, types];
    let places = scopes.source.logic();
    let edits = places.flat_map(|at| kinds.iter().flat_map(move |kind| kind(scopes, at)));
    edits.chain(scopes.variables.iter().flat_map(|&at| unread(scopes, at))).collect()
}

/// What a function might well return at this place.
pub fn answers(scopes: &Scopes<'_, '_>, function: &FunctionSpan, at: usize) -> Vec<String> {
    let source = scopes.source;
    if !function.gives_an_answer(source) {
        let has_a_status = source.before(function.parameters.start - 1) == "int";
        return has_a_status.then(|| "0".to_owned()).into_iter().collect();
    }
    let truths = source.truth_values();
    if function
        .body
        .clone()
        .any(|it| source.before(it) == "return" && truths.contains(&source.at(it)))
    {
        return truths.map(String::from).into();
    }
    let lengths = scopes.collections(function).into_iter().filter_map(|it| scopes.length_of(it));
    let variables = scopes.nearest(at).take(RETURNED_VARIABLES).map(String::from);
    ["0".to_owned()].into_iter().chain(lengths).chain(variables).collect()
}

fn returns(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let source = scopes.source;
    let function = (source.at(at) == "return").then(|| scopes.function_at(at)).flatten();
    let Some(function) = function else { return Vec::new() };
    let is_bare = source.ends_line(at) || source.at(at + 1) == ";";
    let span = at..if is_bare { at + 1 } else { value_end(source, at + 1) };
    let answers = answers(scopes, function, at).into_iter();
    answers.map(|it| source.replace(Returned, span.clone(), format!("return {it}"))).collect()
}

/// The length of what a counter indexes, where a number limits it.
fn limits(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let source = scopes.source;
    if at < 2 || !source.is_number(at) || source.before(at) != "<" {
        return Vec::new();
    }
    let indexes = scopes.uses(at - 2).filter(|&it| source.before(it) == "[" && it > at);
    let lists = indexes.filter(|it| source.is_name(it - 2)).map(|it| source.at(it - 2)).unique();
    let lengths = lists.filter_map(|it| scopes.length_of(it));
    lengths.map(|it| source.replace(Bound, at..at + 1, it)).collect()
}

fn indexes(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let source = scopes.source;
    let index = |after: usize, number: u8| source.append(Index, after, format!("[{number}]"));
    let is_a_grid = |it| source.at(it + 1) == "[" && source.at(source.skip(it + 1)) == "[";
    if source.at(at + 1) == "." && scopes.namesakes(at).any(is_a_grid) {
        return vec![index(at, 0)];
    }
    // Where types are declared, the compiler would have found the other slips.
    if source.has_braces {
        return Vec::new();
    }
    if source.at(at) == "[" && at > 0 && source.ends_value(at - 1) && !source.starts_line(at) {
        return vec![source.replace(Index, at..source.skip(at), "")];
    }
    let is_ordering = matches!(source.at(at), "<" | "<=" | ">" | ">=");
    let Some((left, right)) = is_ordering.then(|| sides(source, at)).flatten() else {
        return Vec::new();
    };
    let is_whole = |side: &&TokenSpan| {
        let last = side.end - 1;
        source.is_name(last) || (source.at(last) == "]" && !source.is_number(last - 1))
    };
    let wholes = [&left, &right].into_iter().filter(is_whole).collect_vec();
    let of_each = |number| source.together(wholes.iter().map(|side| index(side.end - 1, number)));
    let mut edits = [0, 1].into_iter().filter_map(of_each).collect_vec();
    // A counter, where the element that it counts was meant.
    let lists = scopes.function_at(at).map(|it| scopes.collections(it)).unwrap_or_default();
    for side in
        wholes.iter().filter(|it| scopes.uses(it.start).any(|it| source.at(it + 2) == "range"))
    {
        let element = |list| format!("{list}[{}]", source.text_of(side));
        edits.extend(lists.iter().map(|it| source.replace(Index, (*side).clone(), element(it))));
    }
    edits
}

/// A method that is named but not called, or whose result is kept although it has none.
fn calls(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let source = scopes.source;
    if source.has_braces || source.before(at) != "." || !source.is_name(at) {
        return Vec::new();
    }
    let edit = match (source.at(at + 1), source.tokens.get(at + 1).and_then(|it| it.partner)) {
        ("(", _)
            if at > 3 && source.at(at - 3) == "=" && source.at(at - 4) == source.at(at - 2) =>
        {
            source.replace(Removed, at - 4..at - 1, source.at(at - 2))
        }
        ("(", _) => return Vec::new(),
        ("[", Some(end)) if end > at + 2 => {
            source.replace(Call, at + 1..end + 1, format!("({})", source.text_of(&(at + 2..end))))
        }
        _ => source.append(Call, at, "()"),
    };
    vec![edit]
}

fn types(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let source = scopes.source;
    if source.has_braces {
        let is_of_a_variable = scopes.variables.binary_search(&(at + 1)).is_ok();
        let others = NUMBER_TYPES.iter().filter(|it| it.0 == source.at(at) && is_of_a_variable);
        let others = others.flat_map(|it| it.1).filter(|_| !source.is_bracketed(at));
        return others.map(|it| source.replace(Type, at..at + 1, *it)).collect();
    }
    if source.ends_line(at) {
        return Vec::new();
    }
    let span = at + 1..value_end(source, at + 1);
    let (value, first) = (source.text_of(&span), source.at(span.start));
    let is_listed = matches!(first, "(" | "[") && source.skip(span.start) == span.end;
    let is_looped = || source.before(at.saturating_sub(1)) == "for";
    let others = match source.at(at) {
        "=" if is_listed => vec!["[]".to_owned()],
        "==" | "!=" if is_listed && span.len() == 2 => {
            let Some((list, _)) = sides(source, at) else { return Vec::new() };
            let test = format!("len({}) {} 0", source.text_of(&list), source.at(at));
            return vec![source.replace(Type, list.start..span.end, test)];
        }
        "+=" | "+" if is_listed && first == "(" && span.len() > 2 => {
            vec![format!("[{}]", source.text_of(&(span.start + 1..span.end - 1)))]
        }
        "+=" | "+" if source.is_name(span.start) => {
            vec![format!("[{value}]"), format!("({value},)")]
        }
        "in" if is_looped() && first != "range" => {
            vec![
                format!("range({value})"),
                format!("range(len({value}))"),
                format!("list({value})"),
            ]
        }
        "range" if is_listed && source.at(at + 2) != "len" && !value.contains(',') => {
            vec![format!("(len{value})")]
        }
        "return" if source.is_name(span.start) && span.len() == 1 => vec![format!("list({value})")],
        "list" | "tuple" | "set" | "str" | "int" if is_listed && span.len() > 2 => {
            let inner = source.text_of(&(span.start + 1..span.end - 1));
            return vec![source.replace(Type, at..span.end, inner)];
        }
        _ => Vec::new(),
    };
    others.into_iter().map(|it| source.replace(Type, span.clone(), it)).collect()
}

/// A variable that is set and never read was most likely meant where a later value is fetched.
fn unread(scopes: &Scopes<'_, '_>, at: usize) -> Vec<Edit> {
    let source = scopes.source;
    let fetch = |start: usize| match (source.at(start + 1), source.at(start + 3)) {
        ("[", _) => Some(start..source.skip(start + 1)),
        (".", "(") => Some(start..source.skip(start + 3)),
        _ => None,
    };
    let later = scopes.after_unread(at).filter(|&it| source.is_name(it));
    later.filter_map(fetch).map(|span| source.replace(Variable, span, source.at(at))).collect()
}
