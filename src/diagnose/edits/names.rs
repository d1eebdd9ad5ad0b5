//! One variable in another's place, and names that are misspelt.

use super::Edit;
use super::EditKind::{Order, Spelling, Variable};
use super::scopes::{Scopes, is_changed, is_declared};
use super::source::EditableSource;
use crate::prelude::*;

const NEAREST_VARIABLES: usize = 8;

pub fn swapped(scopes: &Scopes<'_, '_>) -> Vec<Edit> {
    let (source, variables) = (scopes.source, &scopes.variables);
    let mut edits = Vec::new();
    for (place, &at) in variables.iter().enumerate().filter(|(_, at)| !is_declared(source, **at)) {
        let (line, own) = (source.tokens[at].line, source.at(at));
        let others = scopes.nearest(at).filter(|it| *it != own).take(NEAREST_VARIABLES);
        edits.extend(others.map(|it| source.replace(Variable, at..at + 1, it)));
        let later = variables[place + 1..].iter().take_while(|&&it| source.tokens[it].line == line);
        let later = later.filter(|&&it| source.at(it) != own && !is_declared(source, it)).take(2);
        edits.extend(later.map(|&it| source.swap(Order, &(at..at + 1), &(it..it + 1))));
    }
    edits
}

/// A name that a complaint quotes and that is never set, changed throughout its function.
pub fn renamed(scopes: &Scopes<'_, '_>, complaint: &str) -> Vec<Edit> {
    let (source, said) = (scopes.source, words(complaint));
    let mut edits = Vec::new();
    for &at in scopes.variables.iter().filter(|&&at| said.contains(source.at(at))) {
        let uses = scopes.uses(at).collect_vec();
        let is_given = |&it: &usize| is_declared(source, it) || is_changed(source, it);
        if uses.first() == Some(&at) && !uses.iter().any(is_given) {
            let rename = |name| {
                source.together(uses.iter().map(|&it| source.replace(Variable, it..it + 1, name)))
            };
            edits.extend(scopes.nearest(at).take(NEAREST_VARIABLES).filter_map(rename));
        }
    }
    edits
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').collect()
}

/// For the words that a complaint quotes, or that nothing else uses: those that they are nearly.
pub fn respelt(source: &EditableSource<'_>, complaint: &str) -> Vec<Edit> {
    let said = words(complaint);
    let uses = source.all().filter(|&at| source.is_name(at)).map(|at| source.at(at)).counts();
    let known = uses.keys().chain(&said).copied().chain(source.syntax.keywords.split(' '));
    let known: BTreeSet<&str> =
        known.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit())).collect();
    let mut edits = Vec::new();
    for at in source.all().filter(|&at| source.is_name(at)) {
        let own = source.at(at);
        if uses[own] > 1 && !(said.contains(own) && uses[own] <= 3) {
            continue;
        }
        let near = known.iter().filter(|other| is_nearly(own, other));
        let near = near.filter(|other| said.contains(own) || said.contains(*other));
        edits.extend(near.map(|other| source.replace(Spelling, at..at + 1, *other)));
        // A class is named with a capital, which the message cannot suggest.
        let mut letters = own.chars();
        let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters);
        let is_quoted = said.contains(own) && own.len() > 3;
        edits.extend(
            is_quoted.then(|| source.replace(Spelling, at..at + 1, String::from_iter(capitalised))),
        );
    }
    edits
}

fn is_nearly(one: &str, other: &str) -> bool {
    let slips = one.len().max(other.len()).div_ceil(4).min(2)
        - usize::from(one.len() < 3 && other.len() < 3);
    one != other
        && one.len().abs_diff(other.len()) <= slips
        && strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase()) <= slips
}
