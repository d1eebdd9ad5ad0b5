//! The names that a piece of a suite uses, and what each of them could mean.

use super::items::{Atoms, starts_with, trees};
use crate::lang::lexer::is_in_word;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum WordRole {
    /// After a dot, or after a path that is no module of the suite's.
    Member,
    /// Called by its bare name.
    Call,
    Any,
}

/// With the names that its format strings capture, and without its own variables. `modules` are the
/// words that may name one of the suite's.
pub fn used_in<'a>(atoms: Atoms<'a>, modules: &HashSet<&str>) -> Vec<(&'a str, WordRole)> {
    let variables = variables(atoms);
    let is_elsewhere = is_a_foreign_import(atoms, modules);
    let usage = |at: usize| {
        let (name, after) = (atoms[at].word()?, &atoms[at + 1..]);
        let usage = match &atoms[..at] {
            [.., owner, first, second] if (first.text, second.text) == (":", ":") => {
                let is_own = modules.contains(owner.text) || owner.text.starts_with('$');
                if is_own { WordRole::Any } else { WordRole::Member }
            }
            [.., first, second] if second.text == "." && first.text != "." => WordRole::Member,
            [.., last] if last.text == "fn" => return None,
            [.., last] if is_elsewhere && matches!(last.text, "{" | ",") => WordRole::Member,
            _ if starts_with(after, &["("]) => WordRole::Call,
            _ if starts_with(after, &["!"]) || starts_with(after, &[":", ":"]) => WordRole::Any,
            _ if variables.contains(name) => return None,
            _ => WordRole::Any,
        };
        Some((name, usage))
    };
    let strings = atoms.iter().filter_map(|atom| atom.string());
    let holes = strings.flat_map(|it| it.split('{').skip(1).filter_map(|it| it.split('}').next()));
    let captured = holes.flat_map(|it| it.split(|c| c == '$' || !is_in_word(c)));
    let captured = captured.filter(|it| !variables.contains(it)).map(|it| (it, WordRole::Any));
    (0..atoms.len()).filter_map(usage).chain(captured).collect()
}

fn is_a_foreign_import(atoms: Atoms<'_>, modules: &HashSet<&str>) -> bool {
    starts_with(atoms, &["use"]) && !atoms.iter().any(|it| modules.contains(it.text))
}

/// Those of a `let` or a `for`, and parameters.
fn variables<'a>(atoms: Atoms<'a>) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for (at, atom) in atoms.iter().enumerate() {
        let rest = &atoms[at + 1..];
        match atom.text {
            "let" | "for" => {
                let pattern = trees(rest)
                    .take_while(|it| !matches!(it[0].text, "=" | ":" | ";" | "in" | "{"));
                names.extend(pattern.flatten().filter_map(|it| it.word()));
            }
            "fn" => {
                let parameters = trees(rest).take(2).find(|it| it[0].text == "(");
                let pairs = parameters.unwrap_or_default().windows(3);
                let named = pairs.filter(|it| it[1].text == ":" && it[2].text != ":");
                names.extend(named.filter_map(|it| it[0].word()));
            }
            _ => {}
        }
    }
    names.retain(|it| it.starts_with(char::is_lowercase));
    names
}
