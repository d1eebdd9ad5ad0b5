//! Expands a call of a `macro_rules!` macro, just well enough to see the tests that it makes.

use super::items::{Atoms, atoms, first_tree, inside, items, starts_with, trees};
use crate::prelude::*;

/// A fragment of the call, under its name in the rule and its turn in each repetition around it.
struct Fragment<'a> {
    name: &'a str,
    turns: Vec<usize>,
    atoms: Atoms<'a>,
}

/// `rules` is the inside of the macro's definition. `None` if no rule is seen to fit.
pub fn expand(rules: &str, input: Atoms<'_>) -> Option<String> {
    let rules = atoms(rules);
    trees(&rules).filter(|tree| tree.len() > 1).tuples().find_map(|(pattern, body)| {
        let (mut fragments, mut text) = (Vec::new(), String::new());
        fit(inside(pattern), input, &[], &mut fragments).filter(|rest| rest.is_empty())?;
        write(inside(body), &[], &fragments, &mut text);
        Some(text)
    })
}

/// If `pattern` starts as `$(a),*` does: what is repeated, the separator, and the rest.
fn repetition<'a>(pattern: Atoms<'a>) -> Option<[Atoms<'a>; 3]> {
    let (repeated, rest) =
        first_tree(pattern.get(1..).filter(|_| starts_with(pattern, &["$", "("]))?)?;
    let operator = rest.iter().take(3).position(|it| matches!(it.text, "*" | "+" | "?"))?;
    Some([inside(repeated), &rest[..operator], &rest[operator + 1..]])
}

/// Gives what is left of `input`.
fn fit<'a>(
    mut pattern: Atoms<'a>,
    mut input: Atoms<'a>,
    turns: &[usize],
    fragments: &mut Vec<Fragment<'a>>,
) -> Option<Atoms<'a>> {
    while let Some((tree, after)) = first_tree(pattern) {
        if let Some([repeated, separator, rest]) = repetition(pattern) {
            let operator = pattern[pattern.len() - rest.len() - 1].text;
            for turn in 0..if operator == "?" { 1 } else { usize::MAX } {
                let (known, turns) = (fragments.len(), [turns, &[turn]].concat());
                let next =
                    if turn == 0 { Some(input) } else { fit(separator, input, &[], fragments) };
                match next.and_then(|next| fit(repeated, next, &turns, fragments)) {
                    Some(left) if left.len() < input.len() => input = left,
                    _ if turn == 0 && operator == "+" => return None,
                    _ => {
                        fragments.truncate(known);
                        break;
                    }
                }
            }
            pattern = rest;
        } else if let [name, colon, kind, rest @ ..] = pattern
            && name.text.starts_with('$')
            && colon.text == ":"
        {
            let length = fragment_length(kind.text, input, rest.first().map(|it| it.text))?;
            let (atoms, left) = input.split_at_checked(length)?;
            fragments.push(Fragment { name: name.text, turns: turns.to_vec(), atoms });
            (pattern, input) = (rest, left);
        } else {
            let (given, left) = first_tree(input).filter(|(it, _)| it[0].text == tree[0].text)?;
            fit(inside(tree), inside(given), turns, fragments).filter(|rest| rest.is_empty())?;
            (pattern, input) = (after, left);
        }
    }
    Some(input)
}

/// `follower` is what the rule has next.
fn fragment_length(kind: &str, input: Atoms<'_>, follower: Option<&str>) -> Option<usize> {
    let is_number =
        |at: usize| input.get(at).is_some_and(|it| it.text.starts_with(char::is_numeric));
    let is = |at: usize, text: &str| input.get(at).is_some_and(|it| it.text == text);
    match kind {
        "vis" if is(0, "pub") && is(1, "(") => Some(1 + first_tree(&input[1..])?.0.len()),
        "vis" => Some(usize::from(is(0, "pub"))),
        "ident" => input.first()?.word().filter(|_| !is_number(0)).map(|_| 1),
        "lifetime" => is(0, "'").then_some(2),
        "block" if !is(0, "{") => None,
        "tt" | "block" => Some(first_tree(input)?.0.len()),
        "item" => Some(items(input).first()?.atoms.len()),
        "literal" => {
            let at = usize::from(is(0, "-") || is(0, "b"));
            let is_one = is_number(at) || is(at, "true") || is(at, "false");
            let fraction = if is(at + 1, ".") && is_number(at + 2) { 2 } else { 0 };
            (is_one || input.get(at)?.string().is_some()).then_some(at + 1 + fraction)
        }
        _ => {
            let is_a_type = matches!(kind, "ty" | "path");
            let (mut at, mut angles, mut in_parameters) = (0, 0, false);
            for tree in trees(input) {
                let (text, follows) = (tree[0].text, |it| at > 0 && is(at - 1, it));
                let is_in_path = text == ":" && (follows(":") || is(at + 1, ":"));
                let ends = matches!(text, "," | ";")
                    || (text == "=" && is(at + 1, ">"))
                    || (kind != "expr" && at > 0 && Some(text) == follower && !is_in_path);
                match text {
                    _ if ends && angles == 0 && !in_parameters => break,
                    "<" if is_a_type || angles > 0 || follows(":") => angles += 1,
                    ">" if angles > 0 && !follows("-") => angles -= 1,
                    "|" => in_parameters = kind == "expr" && (at == 0 || follows("move")),
                    _ => {}
                }
                at += tree.len();
            }
            (at > 0).then_some(at)
        }
    }
}

fn write(mut body: Atoms<'_>, turns: &[usize], fragments: &[Fragment<'_>], text: &mut String) {
    let add = |atoms: Atoms<'_>, text: &mut String| {
        atoms.iter().for_each(|it| text.extend([it.text, " "]))
    };
    while let Some(first) = body.first() {
        let Some([repeated, separator, rest]) = repetition(body) else {
            let given =
                fragments.iter().find(|it| it.name == first.text && turns.starts_with(&it.turns));
            add(given.map_or(&body[..1], |it| it.atoms), text);
            body = &body[1..];
            continue;
        };
        let used = fragments.iter().filter(|it| repeated.iter().any(|atom| atom.text == it.name));
        let last = used.filter_map(|it| it.turns.strip_prefix(turns)?.first()).max();
        for turn in 0..last.map_or(0, |last| last + 1) {
            add(if turn == 0 { &[] } else { separator }, text);
            write(repeated, &[turns, &[turn]].concat(), fragments, text);
        }
        body = rest;
    }
}
