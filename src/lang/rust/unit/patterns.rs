//! Keeps a constant or variant in a test's pattern from becoming a variable.
//!
//! In `matches!(n, LIMIT)`, a `LIMIT` that the student has not written would match anything.
//! `LIMIT::<>` means the same where it exists, and is an error where it does not.

use super::items::{Atom, Atoms, arguments, inside, starts_with, trees};

/// Goes after such a name.
pub const AS_PATH: &str = "::<> ";

/// The end of each name that stands alone in a pattern, and is written as no variable is.
pub fn ends_of_constants(atoms: Atoms<'_>) -> Vec<usize> {
    let patterns = (0..atoms.len()).flat_map(|at| patterns_at(atoms, at));
    let mut ends = Vec::new();
    for pattern in patterns.map(|it| before(it, &["if"])) {
        let text = |at: Option<usize>| at.and_then(|at| pattern.get(at)).map_or("", |it| it.text);
        for (at, atom) in pattern.iter().enumerate() {
            let is_alone = !matches!(text(Some(at + 1)), "(" | "{" | ":" | "!" | "<" | ">" | "@")
                && [text(at.checked_sub(2)), text(at.checked_sub(1))] != [":", ":"];
            ends.extend((is_alone && is_a_constant(atom)).then(|| atom.end()));
        }
    }
    ends.sort_unstable();
    ends.dedup();
    ends
}

/// One capital is a common name for a size.
fn is_a_constant(atom: &Atom<'_>) -> bool {
    atom.word().is_some_and(|it| it.starts_with(char::is_uppercase) && it.len() > 1 && it != "Self")
}

/// Those that can fail to match, of the expression that starts at `at`.
fn patterns_at<'a>(atoms: Atoms<'a>, at: usize) -> Vec<Atoms<'a>> {
    let rest = &atoms[at + 1..];
    match atoms[at].text {
        "match" => {
            trees(rest).find(|it| it[0].text == "{").map(inside).map(arms).unwrap_or_default()
        }
        "matches" | "assert_matches" if starts_with(rest, &["!"]) => {
            arguments(inside(&rest[1..])).into_iter().skip(1).take(1).collect()
        }
        "if" | "while" | "&" if starts_with(rest, &["let"]) => vec![before(&rest[1..], &["="])],
        "let" => {
            let statement = before(rest, &[";"]);
            let is_refutable = before(before(statement, &["else"]), &["if"]).len()
                < before(statement, &["if"]).len();
            Vec::from_iter(is_refutable.then(|| before(statement, &["="])))
        }
        _ => Vec::new(),
    }
}

fn arms(body: Atoms<'_>) -> Vec<Atoms<'_>> {
    let mut patterns = Vec::new();
    for mut part in arguments(body) {
        loop {
            let pattern = before(part, &["=", ">"]);
            let Some(value) = part.get(pattern.len() + 2..) else { break };
            patterns.push(pattern);
            // An arm that is a block needs no comma.
            let Some(block) = trees(value).next().filter(|it| it[0].text == "{") else { break };
            part = &value[block.len()..];
        }
    }
    patterns
}

/// Up to the first `texts` that no bracket encloses.
fn before<'a>(atoms: Atoms<'a>, texts: &[&str]) -> Atoms<'a> {
    let mut at = 0;
    for tree in trees(atoms) {
        if starts_with(&atoms[at..], texts) {
            break;
        }
        at += tree.len();
    }
    &atoms[..at]
}
